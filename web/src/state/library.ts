// The user's worksheets, and the one that is open.
//
// An example or a link opens as a worksheet without an id. The first edit stores it under a new one, so opening
// something never overwrites anything.

import { type Signal, signal } from "@preact/signals";
import * as v from "valibot";
import { Sheet } from "./sheet";
import { load, onForeignChange, store, storedKeys } from "./storage";

const Stored = v.object({ sheet: Sheet, edited: v.number() });
const OWN = "sheet/";

let lastSerial = 0;
/** A stored worksheet is one object however often it is opened. So what holds on to it, such as an Undo, is never behind. */
const byKey = new Map<string, OpenSheet>();

export class OpenSheet {
  /** Tells it from any other that was opened. */
  readonly serial = ++lastSerial;
  readonly sheet: Signal<Sheet>;
  /** Its key in the storage, which is also its address. */
  readonly key: Signal<string | undefined>;

  constructor(sheet: Sheet, key?: string) {
    this.sheet = signal(sheet);
    this.key = signal(key);
    if (key !== undefined) byKey.set(key, this);
  }

  /** A change to its contents, which makes it the user's own. */
  edit(change: Partial<Sheet>): void {
    if (this.key.value === undefined) {
      this.key.value = OWN + crypto.getRandomValues(new Uint32Array(1)).join();
      byKey.set(this.key.value, this);
      history.replaceState(null, "", `#/${this.key.value}`);
    }
    this.arrange(change);
  }

  /** A change to how it is looked at. */
  arrange(change: Partial<Sheet>): void {
    this.sheet.value = { ...this.sheet.value, ...change };
    if (this.key.value !== undefined) storeSheet(this.key.value, this.sheet.value);
  }
}

export const opened = signal<OpenSheet | undefined>(undefined);

/** The worksheet under `key`, which is `otherwise` if none is stored. */
export function openStored(key: string, otherwise?: Sheet): OpenSheet | undefined {
  const sheet = storedSheet(key) ?? otherwise;
  if (!sheet) return undefined;
  const open = byKey.get(key) ?? new OpenSheet(sheet, key);
  open.sheet.value = sheet;
  return open;
}

function storedSheet(key: string): Sheet | undefined {
  return load(key, Stored)?.sheet;
}

export function storeSheet(key: string, sheet: Sheet | undefined): void {
  store(key, sheet && { sheet, edited: Date.now() });
}

/** The latest first. */
export function ownSheets(): { key: string; sheet: Sheet; edited: number }[] {
  const own = storedKeys().flatMap((key) => {
    const stored = key.startsWith(OWN) && load(key, Stored);
    return stored ? [{ key, ...stored }] : [];
  });
  return own.sort((a, b) => b.edited - a.edited);
}

// Two tabs with one worksheet follow each other, or the later edit would undo the earlier.
onForeignChange((key) => byKey.has(key) && openStored(key));
