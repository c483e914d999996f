import { Play } from "lucide-preact";
import { Marked, type Token } from "marked";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { EXAMPLES } from "../content/examples";
import { exchanges, isTranscript, type ManualPage, PAGES } from "../content/manual";
import { Coloured } from "../parts/text";
import { go, type ManualRoute } from "../state/route";
import { Found } from "./found";

/** The other files that pages link to. */
const ASSETS = import.meta.glob<string>(["../../../docs/*.{svg,png,iscc}", "../../../grammar.pest"], {
  query: "?url&no-inline",
  import: "default",
  eager: true,
});
const MOST_FOUND = 30;

/** The address on this site for a link in a page, if there is one. */
function addressOf(href: string, page: string): string | undefined {
  if (/^https?:/.test(href)) return href;
  const [path = "", heading] = href.split("#");
  const name = path.replace(/.*\/|\.(md|iscc)$/g, "") || page;
  if (path === "" || (path.endsWith(".md") && PAGES.some((it) => it.name === name))) {
    return `#/manual/${name}${heading ? `/${heading}` : ""}`;
  }
  if (path.includes("scripts/") && EXAMPLES.some((it) => it.name === name)) return `#/example/${name}`;
  return ASSETS[path.startsWith("../") ? `../../${path}` : `../../../docs/${path}`];
}

function markdownFor({ name: page, anchors }: ManualPage): Marked {
  return new Marked({
    renderer: {
      html: ({ text }) => text.replaceAll("<", "&lt;"),
      heading(block) {
        const { tokens, depth } = block;
        return `<h${depth} id="heading-${anchors.get(block)}">${this.parser.parseInline(tokens)}</h${depth}>`;
      },
      link({ href, tokens }) {
        const [address, text] = [addressOf(href, page), this.parser.parseInline(tokens)];
        return address ? `<a href="${address}">${text}</a>` : text;
      },
      image: ({ href, text }) => `<img src="${addressOf(href, page)}" alt="${text.replaceAll('"', "&quot;")}">`,
    },
  });
}

interface Place {
  scrollTop?: number;
  query: string;
}

/** Where the reader was at each entry of the browser's history, so that Back leads there. */
const places = new Map<number, Place>();

function placeOfThisEntry(query: string): Place {
  if (!history.state?.entry) history.replaceState({ entry: Math.random() }, "");
  const place = places.get(history.state.entry) ?? { query };
  places.set(history.state.entry, place);
  return place;
}

export function Manual({ visit }: { visit: ManualRoute }) {
  const { name, heading } = visit;
  const page = PAGES.find((page) => page.name === name);
  const scroller = useRef<HTMLElement>(null);
  const [query, setQuery] = useState("");
  const place = useRef<Place>({ query });
  useLayoutEffect(() => {
    place.current = placeOfThisEntry(query);
    setQuery(place.current.query);
    const target = heading !== undefined && document.getElementById(`heading-${heading}`);
    if (target && place.current.scrollTop === undefined) target.scrollIntoView();
    else scroller.current?.scrollTo(0, place.current.scrollTop ?? 0);
  }, [visit]);
  const onScroll = () => {
    place.current.scrollTop = scroller.current?.scrollTop;
  };
  const onSearch = (query: string) => {
    place.current.query = query;
    setQuery(query);
  };
  const article = useMemo(() => (page ? <Article page={page} /> : <h1>The manual has no such page</h1>), [page]);

  return (
    <div class="manual">
      <nav class={query.trim() ? "contents is-searching" : "contents"} aria-label="Manual">
        <input
          type="search"
          aria-label="Search the manual"
          placeholder="Search"
          value={query}
          onInput={({ currentTarget }) => onSearch(currentTarget.value)}
        />
        <select aria-label="Page" value={name} onChange={({ currentTarget }) => go(`manual/${currentTarget.value}`)}>
          {PAGES.map(({ name, title }) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
        </select>
        <ul class="links">
          {query.trim() ? (
            <Found query={query} most={MOST_FOUND} />
          ) : (
            PAGES.map((other) => (
              <li key={other.name}>
                <a href={`#/manual/${other.name}`} aria-current={other === page ? "page" : undefined}>
                  {other.title}
                </a>
              </li>
            ))
          )}
        </ul>
      </nav>
      <main class="page" ref={scroller} onScroll={onScroll} onClickCapture={onScroll}>
        <article class="prose">{article}</article>
      </main>
    </div>
  );
}

function Article({ page }: { page: ManualPage }) {
  const markdown = markdownFor(page);
  let examples = 0;
  const view = (block: Token) => {
    if (isTranscript(block)) return <Transcript text={block.text} address={`#/try/${page.name}/${++examples}`} />;
    if (block.type === "code") {
      return (
        <pre class="code" tabIndex={0}>
          {block.lang === "c" ? <Coloured text={block.text} language="c" /> : block.text}
        </pre>
      );
    }
    return (
      <div
        class={`block-${block.type}`}
        tabIndex={block.type === "table" ? 0 : undefined}
        // The pages are part of the build, and their HTML is escaped.
        dangerouslySetInnerHTML={{ __html: markdown.parser([block], markdown.defaults) }}
      />
    );
  };
  return <>{page.blocks.filter(({ type }) => type !== "space").map(view)}</>;
}

function Transcript({ text, address }: { text: string; address: string }) {
  return (
    <div class="transcript">
      <pre class="code" tabIndex={0}>
        {exchanges(text).map(({ input, output }, index) => (
          <div key={index}>
            <div class="input">
              <Coloured text={input} />
            </div>
            {output && <div class="printed">{output}</div>}
          </div>
        ))}
      </pre>
      <a class="button" href={address}>
        <Play size={14} /> Open in the worksheet
      </a>
    </div>
  );
}
