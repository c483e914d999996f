import { Play } from "lucide-preact";
import { Marked, type Token } from "marked";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { EXAMPLES } from "../content/examples";
import { exchanges, isTranscript, type ManualPage, PAGES, slug } from "../content/manual";
import { Coloured } from "../parts/text";
import { go } from "../state/route";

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

function markdownFor(page: string): Marked {
  return new Marked({
    renderer: {
      html: ({ text }) => text.replaceAll("<", "&lt;"),
      heading({ tokens, depth, text }) {
        return `<h${depth} id="${slug(text)}">${this.parser.parseInline(tokens)}</h${depth}>`;
      },
      link({ href, tokens }) {
        const [address, text] = [addressOf(href, page), this.parser.parseInline(tokens)];
        return address ? `<a href="${address}">${text}</a>` : text;
      },
      image: ({ href, text }) => `<img src="${addressOf(href, page)}" alt="${text.replaceAll('"', "&quot;")}">`,
    },
  });
}

export function Manual({ name, heading }: { name: string; heading?: string }) {
  const page = PAGES.find((page) => page.name === name);
  const scroller = useRef<HTMLElement>(null);
  const [query, setQuery] = useState("");
  useLayoutEffect(() => {
    const target = heading && document.getElementById(heading);
    if (history.state?.scrollTop) scroller.current?.scrollTo(0, history.state.scrollTop);
    else if (target) target.scrollIntoView();
    else scroller.current?.scrollTo(0, 0);
  }, [name, heading]);
  // The way back from an example leads to the same place.
  const keepPlace = () => history.replaceState({ scrollTop: scroller.current?.scrollTop }, "");
  const article = useMemo(() => (page ? <Article page={page} /> : <h1>The manual has no such page</h1>), [page]);

  return (
    <div class="manual">
      <nav class={query.trim() ? "contents is-searching" : "contents"} aria-label="Manual">
        <input
          type="search"
          aria-label="Search the manual"
          placeholder="Search"
          value={query}
          onInput={({ currentTarget }) => setQuery(currentTarget.value)}
        />
        <select aria-label="Page" value={name} onChange={({ currentTarget }) => go(`manual/${currentTarget.value}`)}>
          {PAGES.map(({ name, title }) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
        </select>
        <ul>
          {query.trim() ? (
            <Found query={query} />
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
      <main class="page" ref={scroller} onClickCapture={keepPlace}>
        <article class="prose">{article}</article>
      </main>
    </div>
  );
}

const SECTIONS = PAGES.flatMap((page) => {
  const sections: { page: ManualPage; heading: string; text: string }[] = [];
  for (const block of page.blocks) {
    if (block.type === "heading") sections.push({ page, heading: block.text, text: "" });
    const last = sections.at(-1);
    if (last) last.text += block.raw.toLowerCase();
  }
  return sections;
});

/** The sections that have all the words, and first those that have one in their heading. */
function Found({ query }: { query: string }) {
  const words = query.toLowerCase().trim().split(/\s+/);
  const isNamed = ({ heading }: { heading: string }) =>
    Number(words.some((word) => heading.toLowerCase().includes(word)));
  const found = SECTIONS.filter(({ text }) => words.every((word) => text.includes(word))).sort(
    (a, b) => isNamed(b) - isNamed(a),
  );
  if (found.length === 0) return <li class="remark">Nothing was found.</li>;
  return (
    <>
      {found.slice(0, MOST_FOUND).map(({ page, heading }, index) => (
        <li key={index}>
          <a href={`#/manual/${page.name}/${slug(heading)}`}>
            {heading.replaceAll("`", "")} <small>{page.title}</small>
          </a>
        </li>
      ))}
    </>
  );
}

function Article({ page }: { page: ManualPage }) {
  const markdown = markdownFor(page.name);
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
