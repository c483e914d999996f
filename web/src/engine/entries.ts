// The statements of a script, each with what is known of it.

import { statements } from "./module";
import type { Message, Outcome, Statement } from "./protocol";

export interface Entry extends Statement {
  /** It stays the same while the statement is edited or moved. */
  id: number;
  /** Counted from 1. */
  firstLine: number;
  lastLine: number;
  /** The latest outcome. Unless it `isCurrent`, it is from before an edit, and only keeps the page still. */
  outcome?: Outcome;
  isCurrent: boolean;
  wasInterrupted: boolean;
  messages: PlacedMessage[];
}

/** A message with its place in the whole script, and a trace in the user's terms. */
export interface PlacedMessage extends Message {
  from: number;
  to: number;
}

let lastId = 0;

/** The statements of `script`. Each takes over from the `earlier` one at its place. */
export function entriesOf(script: string, earlier: readonly Entry[]): Entry[] {
  const found = statements(script);
  const shared = Math.min(found.length, earlier.length);
  let head = 0;
  while (head < shared && found[head]?.source === earlier[head]?.source) head++;
  let tail = 0;
  while (head + tail < shared && found.at(-1 - tail)?.source === earlier.at(-1 - tail)?.source) tail++;

  let line = 1;
  let passed = 0;
  const lineAt = (position: number) => {
    for (; passed < position; passed++) if (script[passed] === "\n") line++;
    return line;
  };
  return found.map((statement, index) => {
    const isInTail = index >= found.length - tail;
    const former = isInTail ? earlier.at(index - found.length) : index < earlier.length - tail ? earlier[index] : null;
    const before = former ?? { id: ++lastId, wasInterrupted: false, messages: [] };
    return {
      ...before,
      ...statement,
      firstLine: lineAt(statement.from),
      lastLine: lineAt(statement.to),
      isCurrent: false,
    };
  });
}

/** `entryAt` gives the statement that the engine ran at a depth. */
export function placeMessages(outcome: Outcome, own: Entry, entryAt: (depth: number) => Entry): PlacedMessage[] {
  const inWords = (text: string) =>
    text.replace(
      /"(\d+)":(\d+):\d+/,
      (_, depth, line) => `line ${entryAt(Number(depth)).firstLine + Number(line) - 1}`,
    );
  return outcome.messages.map((message) => {
    const owner = typeof message.depth === "number" ? entryAt(message.depth) : undefined;
    const elsewhere = message.place && owner !== own ? [`at ${message.place}`] : [];
    const [from, to] = message.range ?? [0, own.to - own.from];
    const start = (owner ?? own).from;
    return { ...message, trace: [...elsewhere, ...message.trace].map(inWords), from: start + from, to: start + to };
  });
}
