// What a tab keeps while another tab or another page is in front.

import { type Signal, signal } from "@preact/signals";
import type { EditorMemory } from "../editor/editor";
import type { OpenSheet } from "../state/library";

interface Tab {
  editor: EditorMemory;
  shown: Signal<"report" | "optimized">;
  usesThreads: Signal<boolean>;
}

const tabs = new WeakMap<OpenSheet, Map<string | undefined, Tab>>();

/** The tab of a file, or without a name that of the script. */
export function tabOf(open: OpenSheet, name?: string): Tab {
  const own = tabs.get(open) ?? new Map<string | undefined, Tab>();
  const tab = own.get(name) ?? {
    editor: {},
    shown: signal<"report" | "optimized">("report"),
    usesThreads: signal(true),
  };
  tabs.set(open, own.set(name, tab));
  return tab;
}
