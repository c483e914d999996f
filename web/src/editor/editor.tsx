import { acceptCompletion, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyField, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { type ChangeSpec, EditorState, type Extension, type StateEffect, Transaction } from "@codemirror/state";
import { drawSelection, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { PlacedMessage } from "../engine/entries";
import { MessageText } from "../results/message";
import { toElement } from "./assistance";
import { closers } from "./closers";
import { highlighter } from "./languages";

/** What outlives an editor: its text, cursor and undo history, and how far it was scrolled. */
export interface EditorMemory {
  state?: unknown;
  scroll?: StateEffect<unknown>;
}

interface Options {
  label: string;
  text: string;
  /** Of these two, only those of the first call count. */
  extensions: () => Extension;
  memory: EditorMemory;
  onEdit(text: string): void;
}

const KEPT_FIELDS = { history: historyField };

/** An editor that holds `text`, and the reference to give to its parent. */
export function useEditor(options: Options) {
  const parent = useRef<HTMLDivElement>(null);
  const latest = useRef(options);
  latest.current = options;
  const [view] = useState(() => {
    const onUpdate = EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (docChanged && !transactions.some((it) => it.annotation(Transaction.remote)))
        latest.current.onEdit(`${state.doc}`);
    });
    const { label, text, memory } = options;
    const config = { doc: text, extensions: [options.extensions(), basics(label), onUpdate] };
    const state = memory.state ? EditorState.fromJSON(memory.state, config, KEPT_FIELDS) : EditorState.create(config);
    return new EditorView({ state, scrollTo: memory.scroll });
  });

  useLayoutEffect(() => {
    const { memory } = options;
    parent.current?.append(view.dom);
    return () => {
      Object.assign(memory, { state: view.state.toJSON(KEPT_FIELDS), scroll: view.scrollSnapshot() });
      view.destroy();
    };
  }, [view]);
  useLayoutEffect(() => {
    const [before, after] = [`${view.state.doc}`, `${view.state.toText(options.text)}`];
    // The user has not made this change here, so it is not this editor's to undo.
    const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(false)];
    if (before !== after) view.dispatch({ changes: difference(before, after), annotations });
  }, [view, options.text]);
  return { view, parent };
}

/** It leaves the common start and end alone, and with them the cursor and the user's own edits. */
function difference(before: string, after: string): ChangeSpec {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}

function basics(label: string): Extension {
  return [
    lineNumbers(),
    history(),
    drawSelection(),
    highlightSpecialChars(),
    bracketMatching(),
    closers,
    search({ top: true }),
    syntaxHighlighting(highlighter),
    EditorView.lineWrapping,
    // The start of a result should show while its statement is typed.
    EditorView.scrollMargins.of(() => ({ bottom: 64 })),
    EditorView.contentAttributes.of({ "aria-label": label }),
    // The page opens dropped files. The editor would paste them.
    EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
    // Otherwise Tab leaves the editor, as it does any other control.
    keymap.of([{ key: "Tab", run: acceptCompletion }]),
    keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap, ...lintKeymap]),
  ];
}

export function underline(view: EditorView, messages: readonly PlacedMessage[]): void {
  const { length } = view.state.doc;
  const diagnostics = messages.map(
    (message): Diagnostic => ({
      from: Math.min(message.from, length),
      to: Math.min(message.to, length),
      severity: message.severity,
      message: message.text,
      renderMessage: () => toElement(<MessageText message={message} />),
    }),
  );
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

export function moveCursor(view: EditorView, position: number): void {
  view.dispatch({ selection: { anchor: Math.min(position, view.state.doc.length) }, scrollIntoView: true });
  view.focus();
}
