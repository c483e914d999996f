// zpoly's language for CodeMirror, on top of the grammar's own tokens, and C.

import { StreamLanguage } from "@codemirror/language";
import { c } from "@codemirror/legacy-modes/mode/clike";
import { tagHighlighter, tags } from "@lezer/highlight";
import { tokens } from "../engine/module";
import type { Token } from "../engine/protocol";

/** No token spans lines, so the open braces are all that a line needs to know. */
interface State {
  braces: number;
  line: Token[];
  next: number;
}

export const zpolyLanguage = StreamLanguage.define<State>({
  name: "zpoly",
  startState: () => ({ braces: 0, line: [], next: 0 }),
  copyState: (state) => ({ ...state }),
  token(stream, state) {
    if (stream.sol()) Object.assign(state, { line: tokens(stream.string, state.braces), next: 0 });
    const [kind, text] = state.line[state.next++] ?? ["stray", stream.string.slice(stream.pos)];
    stream.pos += text.length;
    if (text === "{") state.braces++;
    if (text === "}" && state.braces > 0) state.braces--;
    return kind === "space" ? null : kind === "name" && state.braces > 0 ? "dimension" : kind;
  },
  tokenTable: {
    tuple: tags.typeName,
    name: tags.variableName,
    dimension: tags.local(tags.variableName),
    sign: tags.operator,
    stray: tags.invalid,
  },
  languageData: {
    commentTokens: { line: "#" },
    closeBrackets: { brackets: ["(", "[", "{", '"'] },
    wordChars: "'",
  },
});

export const cLanguage = StreamLanguage.define(c);

export const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.meta], class: "keyword" },
  { tag: tags.typeName, class: "tuple" },
  { tag: tags.number, class: "number" },
  { tag: tags.string, class: "string" },
  { tag: tags.comment, class: "comment" },
  { tag: tags.operator, class: "sign" },
]);
