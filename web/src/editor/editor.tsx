import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Annotation, type Extension } from "@codemirror/state";
import { drawSelection, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { PlacedMessage } from "../engine/entries";
import { MessageText } from "../results/message";
import { toElement } from "./assistance";
import { highlighter } from "./languages";

/** Marks a change that the user did not make in this editor. */
const fromOutside = Annotation.define<true>();

interface Options {
  label: string;
  text: string;
  /** Only those of the first call count. */
  extensions: () => Extension;
  onEdit(text: string): void;
}

/** An editor that holds `text`, and the reference to give to its parent. */
export function useEditor(options: Options) {
  const parent = useRef<HTMLDivElement>(null);
  const latest = useRef(options);
  latest.current = options;
  const [view] = useState(() => {
    const onUpdate = EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (docChanged && !transactions.some((it) => it.annotation(fromOutside))) latest.current.onEdit(`${state.doc}`);
    });
    return new EditorView({ doc: options.text, extensions: [options.extensions(), basics(options.label), onUpdate] });
  });

  useLayoutEffect(() => {
    parent.current?.append(view.dom);
    return () => view.destroy();
  }, [view]);
  useLayoutEffect(() => {
    const insert = view.state.toText(options.text);
    if (insert.eq(view.state.doc)) return;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, annotations: fromOutside.of(true) });
  }, [view, options.text]);
  return { view, parent };
}

function basics(label: string): Extension {
  return [
    lineNumbers(),
    history(),
    drawSelection(),
    highlightSpecialChars(),
    bracketMatching(),
    closeBrackets(),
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
