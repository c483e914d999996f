// The pages of `docs/`, and their examples as worksheets.

import { lexer, type Token } from "marked";
import readme from "../../../README.md?raw";
import { statements, tokens } from "../engine/module";
import { newSheet, type Sheet } from "../state/sheet";
import { filesNamedIn } from "./examples";

export interface ManualPage {
  name: string;
  title: string;
  blocks: Token[];
  /** The name of each heading in an address. That of a heading of signs may be empty. */
  anchors: Map<Token, string>;
}

/** One input of a transcript, and what it prints. */
export interface Exchange {
  input: string;
  output: string;
}

const SOURCES = import.meta.glob<string>("../../../docs/*.md", { query: "?raw", import: "default", eager: true });

/** In the order of the README's table of contents. */
export const PAGES: ManualPage[] = Object.entries(SOURCES)
  .map(([path, text]) => {
    const name = path.replace(/.*\/|\.md$/g, "");
    const row = readme.match(new RegExp(`^\\| \\[(.*?)\\]\\(docs/${name}\\.md\\)`, "m"));
    const title = row?.[1] ?? text.match(/^# (.*)/)?.[1] ?? name;
    const blocks = lexer(text);
    return { name, title, blocks, anchors: anchorsOf(blocks), rank: row?.index ?? readme.length };
  })
  .sort((a, b) => a.rank - b.rank);

/** As hosts of Markdown make them: without signs, and with a number if the name is taken. */
function anchorsOf(blocks: Token[]): Map<Token, string> {
  const anchors = new Map<Token, string>();
  const taken = new Set<string>();
  for (const block of blocks) {
    if (block.type !== "heading") continue;
    const words = `${block.text}`
      .toLowerCase()
      .replaceAll(" ", "-")
      .replace(/[^\w-]/g, "");
    let anchor = words;
    for (let repeats = 1; taken.has(anchor); repeats++) anchor = `${words}-${repeats}`;
    taken.add(anchor);
    anchors.set(block, anchor);
  }
  return anchors;
}

export function isTranscript(block: Token): block is Token & { text: string } {
  return block.type === "code" && block.lang === "zpoly";
}

/** An input starts with `> ` and goes on with `. `. */
export function exchanges(transcript: string): Exchange[] {
  return transcript.split(/^(?=> )/m).map((part) => {
    const input = part.match(/^> .*(\n\. .*)*/)?.[0] ?? "";
    return { input: input.replace(/^[>.] /gm, ""), output: part.slice(input.length).replace(/^\n|\n$/g, "") };
  });
}

/** The transcript with this number, after the statements of the page's earlier ones that it needs. */
export function manualExample(name: string, number: number): Sheet | undefined {
  const page = PAGES.find((page) => page.name === name);
  const scripts = page?.blocks.filter(isTranscript).map(({ text }) => exchanges(text).map(asStatement).join("\n"));
  const own = scripts?.[number - 1];
  if (!page || !scripts || own === undefined) return undefined;
  const needed = neededBy(own, scripts.slice(0, number - 1));
  const script = needed.length === 0 ? `${own}\n` : `# From earlier on the page:\n${needed.join("\n")}\n\n${own}\n`;
  return newSheet({ title: `${page.title}, example ${number}`, script, files: filesNamedIn(script) });
}

/** The last `;` of an input may be missing. */
function asStatement({ input }: Exchange): string {
  const last = statements(input).at(-1);
  return !last || input.includes(";", last.to) ? input : `${input.slice(0, last.to)};${input.slice(last.to)}`;
}

const ASSIGNED_OR_WRITTEN = /\w+(?= *:=)|(?<=write )"[^"]*"/g;

/** Goes back through the statements, and keeps those that define a name or write a file that is still wanted. */
function neededBy(script: string, earlier: string[]): string[] {
  const split = (text: string) =>
    statements(text).map(({ from, to, target }) => ({ target, text: text.slice(from, to) }));
  const own = split(script);
  const wanted = new Set<string>();
  const needed: string[] = [];
  for (const statement of [...earlier.flatMap(split), ...own].reverse()) {
    const { target, text } = statement;
    const made = target === null ? Array.from(text.matchAll(ASSIGNED_OR_WRITTEN), ([word]) => word) : [target];
    if (!own.includes(statement)) {
      if (!made.some((word) => wanted.has(word))) continue;
      needed.unshift(`${text};`);
    }
    if (target !== null) wanted.delete(target);
    for (const [kind, word] of tokens(text).slice(target === null ? 0 : 1)) if (kind !== "tuple") wanted.add(word);
  }
  return needed;
}
