// Completion, and help on the word under the pointer or the cursor. The words are those of the operator table.

import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  closeCompletion,
  selectedCompletion,
  selectedCompletionIndex,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { type EditorState, type Extension, Prec } from "@codemirror/state";
import { type EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { type ComponentChild, render } from "preact";
import { statements, tokens, vocabulary } from "../engine/module";
import type { Use } from "../engine/protocol";
import { helpTopic, Uses } from "../pages/help";

const MOST_USES = 4;
/** The type of a completion for a word that may be just what the user means, such as `row` beside a variable `Rows`. */
const GUESS = "guess";

export function toElement(content: ComponentChild): HTMLElement {
  const element = document.createElement("div");
  render(content, element);
  return element;
}

function explanation(uses: Use[]): HTMLElement {
  const more = uses.length - MOST_USES;
  return toElement(
    <div class="explanation">
      <Uses uses={uses.slice(0, MOST_USES)} />
      <p>
        <kbd>F1</kbd> shows {more > 0 ? `${more} more, and ` : ""}an example
      </p>
    </div>,
  );
}

function complete(context: CompletionContext, fileNames: () => string[]): CompletionResult | null {
  const { state, pos } = context;
  const before = state.sliceDoc(0, pos);
  const all = statements(before);
  const typed = tokens(before.slice(all.at(-1)?.from ?? 0));
  const [kind, text] = typed.at(-1) ?? ["space", ""];
  if (kind === "comment" || kind === "number") return null;
  if (kind === "string") {
    const isPath = /\b(read|source|parse_file)[ (]*"[^"]*$/.test(state.sliceDoc(state.doc.lineAt(pos).from, pos));
    return isPath ? { from: pos - text.length + 1, options: fileNames().map((label) => ({ label })) } : null;
  }
  const word = kind === "name" || kind === "keyword" ? text : "";
  const count = (sign: string) => typed.filter(([, text]) => text === sign).length;
  const isInLiteral = count("{") > count("}");
  // The names in a literal are mostly the user's own, and short.
  if (!context.explicit && word.length < (isInLiteral ? 3 : 2)) return null;

  const targets = new Set(all.flatMap(({ target }) => target ?? []));
  const variables = Array.from(targets, (label): Completion => ({ label, detail: "variable", boost: 1 }));
  const operators = vocabulary.statements
    .filter(({ word }) => /^\w/.test(word) && !targets.has(word))
    .map(({ word, uses }): Completion => {
      const [first] = uses;
      return { label: word, detail: first?.usage.replace(word, "").trim(), info: first && (() => explanation(uses)) };
    });
  const words = isInLiteral ? vocabulary.literals.map((label) => ({ label })) : operators;
  const mayBeWhole = isInLiteral || typed.slice(0, -1).some(([, earlier]) => earlier === word);
  const options = [...variables, ...words]
    .filter(({ label }) => label.toLowerCase().includes(word.toLowerCase()))
    .map((option) =>
      context.explicit || (!mayBeWhole && option.label.startsWith(word)) ? option : { ...option, type: GUESS },
    );
  // With nothing to add, Enter should start a new line.
  return options.some(({ label }) => label === word) && !context.explicit ? null : { from: pos - word.length, options };
}

/** Enter takes a guess only if the user has gone to it. Otherwise the key goes on to start a new line. */
function dropGuess(view: EditorView): boolean {
  if (selectedCompletion(view.state)?.type === GUESS && selectedCompletionIndex(view.state) === 0)
    closeCompletion(view);
  return false;
}

/** The operator at a position, with its uses. */
function operatorAt(state: EditorState, position: number, side: -1 | 1) {
  const { from, to, name } = syntaxTree(state).resolveInner(position, side);
  const entry = vocabulary.statements.find(({ word }) => word === state.sliceDoc(from, to));
  if (!entry?.uses.length || !["keyword", "sign", "name"].includes(name)) return undefined;
  const start = statements(state.sliceDoc(0, to)).at(-1)?.from ?? 0;
  const before = state.sliceDoc(start, from);
  return before.lastIndexOf("{") > before.lastIndexOf("}") ? undefined : { from, to, ...entry };
}

export function assistance(fileNames: () => string[]): Extension {
  return [
    Prec.highest(keymap.of([{ key: "Enter", run: dropGuess }])),
    autocompletion({ override: [(context) => complete(context, fileNames)], icons: false }),
    hoverTooltip((view, position, side) => {
      const found = operatorAt(view.state, position, side);
      return found ? { pos: found.from, end: found.to, create: () => ({ dom: explanation(found.uses) }) } : null;
    }),
    keymap.of([
      {
        key: "F1",
        run({ state }) {
          const { head } = state.selection.main;
          const found = operatorAt(state, head, 1) ?? operatorAt(state, head, -1);
          helpTopic.value = selectedCompletion(state)?.label ?? found?.word ?? "";
          return true;
        },
      },
    ]),
  ];
}
