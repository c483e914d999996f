// The browser's local storage. It writes at once, so a reload loses nothing, but it may be full or turned off.

import { signal } from "@preact/signals";
import * as v from "valibot";

const PREFIX = "zpoly/";

/** The keys whose latest values could not be stored. They are kept here until the page closes. */
export const unsaved = signal<ReadonlyMap<string, unknown>>(new Map());

export function load<S extends v.GenericSchema>(key: string, schema: S): v.InferOutput<S> | undefined {
  try {
    return v.parse(schema, unsaved.peek().get(key) ?? JSON.parse(localStorage.getItem(PREFIX + key) ?? "null"));
  } catch {
    return undefined;
  }
}

/** Stores a value, or removes the key if there is none. */
export function store(key: string, value: unknown): void {
  const others = [...unsaved.peek()].filter(([other]) => other !== key);
  // This change may make room for them.
  write([[key, value], ...others]);
}

function write(entries: [string, unknown][]): void {
  const failed = new Map<string, unknown>();
  for (const [key, value] of entries) {
    try {
      if (value === undefined) localStorage.removeItem(PREFIX + key);
      else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    } catch {
      if (value !== undefined) failed.set(key, value);
    }
  }
  unsaved.value = failed;
}

// Another tab may have made room.
addEventListener("storage", () => write([...unsaved.peek()]));

export function storedKeys(): string[] {
  const keys = new Set(unsaved.peek().keys());
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) keys.add(key.slice(PREFIX.length));
  } catch {
    // Storage is turned off, which the user hears about at the first edit.
  }
  return [...keys];
}

/** Calls `listener` with each key that another tab changes. */
export function onForeignChange(listener: (key: string) => void): void {
  addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && listener(key.slice(PREFIX.length)));
}
