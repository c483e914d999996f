// The script, and each statement's result beside it.

import { Prec } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { align, gaps } from "../editor/alignment";
import { assistance } from "../editor/assistance";
import { moveCursor, underline, useEditor } from "../editor/editor";
import { zpolyLanguage } from "../editor/languages";
import type { Entry } from "../engine/entries";
import type { Runner } from "../engine/runner";
import { EntryView } from "../results/entry";
import type { OpenSheet } from "../state/library";
import { tabOf } from "./tabs";

/** Statements that share a line share a row. */
interface Row {
  id: number;
  from: number;
  to: number;
  firstLine: number;
  lastLine: number;
  entries: Entry[];
}

function rowsOf(entries: readonly Entry[]): Row[] {
  const rows: Row[] = [];
  for (const entry of entries) {
    const { id, from, to, firstLine, lastLine } = entry;
    const last = rows.at(-1);
    if (last?.lastLine === firstLine) Object.assign(last, { to, lastLine }).entries.push(entry);
    else rows.push({ id, from, to, firstLine, lastLine, entries: [entry] });
  }
  return rows;
}

export function ScriptPane({ open, runner }: { open: OpenSheet; runner: Runner }) {
  const list = useRef<HTMLOListElement>(null);
  const isAligning = useRef(false);
  const rows = useComputed(() => rowsOf(runner.entries.value));
  const script = useComputed(() => open.sheet.value.script);
  const cursorLine = useSignal(0);
  const viewport = useSignal({ from: 0, to: 0 });
  /** A row is drawn once it has come near the screen, and then stays. */
  const [seen] = useState(() => new Set<number>());

  const { view, parent } = useEditor({
    label: "Script",
    text: script.value,
    memory: tabOf(open).editor,
    onEdit: (script) => open.edit({ script }),
    extensions: () => [
      zpolyLanguage,
      gaps,
      assistance(() => open.sheet.value.files.map(({ name }) => name)),
      Prec.low(keymap.of([{ key: "Tab", run: goToResult }])),
      placeholder("Type a statement, such as  card { [i] : 0 <= i < 10 };"),
      EditorView.updateListener.of(({ view, state, docChanged, geometryChanged }) => {
        cursorLine.value = view.hasFocus ? state.doc.lineAt(state.selection.main.head).number : 0;
        const { from, to } = view.viewport;
        if (from !== viewport.peek().from || to !== viewport.peek().to) viewport.value = { from, to };
        if (geometryChanged && !isAligning.current) queueMicrotask(() => layOut(docChanged));
      }),
    ],
  });

  /** The results come after the script in the page, so Tab would lead to the first of them. */
  function goToResult({ state }: EditorView): boolean {
    const line = state.doc.lineAt(state.selection.main.head).number;
    const row = rows.peek().findLast(({ firstLine }) => firstLine <= line);
    const element = list.current?.querySelector<HTMLElement>(`[data-id="${row?.id}"]`);
    element?.focus();
    return Boolean(element);
  }

  function returnToScript(event: KeyboardEvent) {
    if (event.target !== event.currentTarget || event.key !== "Tab" || !event.shiftKey) return;
    event.preventDefault();
    view.focus();
  }

  function layOut(followsCursor = false) {
    if (!list.current) return;
    const elements = new Map(Array.from(list.current.querySelectorAll("li"), (it) => [Number(it.dataset.id), it]));
    const anchors = rows.peek().flatMap(({ id, from, to }) => {
      const element = elements.get(id);
      return element && to <= view.state.doc.length ? [{ element, from, to }] : [];
    });
    // A slider that makes a picture above it grow must stay under the pointer.
    const held = list.current.querySelector<HTMLElement>("li:is(:focus-within, :active)");
    const heldAt = held?.getBoundingClientRect().top ?? 0;
    isAligning.current = true;
    align(view, anchors, list.current.offsetLeft === 0);
    isAligning.current = false;
    const shift = (held?.getBoundingClientRect().top ?? 0) - heldAt;
    if (shift !== 0) list.current.closest(".pane")?.scrollBy(0, shift);
    // A new line may have landed below a gap.
    if (followsCursor && view.hasFocus) view.dispatch({ scrollIntoView: true });
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => layOut());
    for (const row of list.current?.children ?? []) observer.observe(row);
    layOut();
    return () => observer.disconnect();
  });
  useLayoutEffect(() => {
    viewport.value = view.viewport;
    if (view.state.doc.length === 0) view.focus();
  }, [view]);
  useSignalEffect(() => {
    const messages = runner.entries.value.flatMap((entry) => (entry.isCurrent ? entry.messages : []));
    // The editor takes no changes while it reports one.
    queueMicrotask(() => underline(view, messages));
  });

  for (const { id, from, to } of rows.value) if (from <= viewport.value.to && to >= viewport.value.from) seen.add(id);
  const isHalted = runner.isHalted.value;
  return (
    <div class="script">
      <div class="script-editor" ref={parent} />
      <ol
        class="results"
        ref={list}
        aria-label="Results"
        aria-busy={!isHalted && runner.entries.value.some((it) => !it.isCurrent)}
      >
        {rows.value
          .filter(({ id }) => seen.has(id))
          .map(({ id, firstLine, lastLine, entries }) => (
            <li
              key={id}
              data-id={id}
              tabIndex={-1}
              onKeyDown={returnToScript}
              aria-label={`Line ${firstLine}`}
              aria-current={firstLine <= cursorLine.value && cursorLine.value <= lastLine}
            >
              {entries.map((entry) => (
                <EntryView
                  key={entry.id}
                  entry={entry}
                  isRunning={runner.running.value === entry.id}
                  isHalted={isHalted}
                  onRetry={() => runner.retry(entry.id)}
                  onLocate={(position) => moveCursor(view, position)}
                />
              ))}
            </li>
          ))}
      </ol>
    </div>
  );
}
