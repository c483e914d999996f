// What the engine answers. `src/worksheet/` in the core writes these shapes.

export interface Statement {
  from: number;
  to: number;
  /** The variable or the function that it defines. */
  target: string | null;
  /** The text to run. After a mistake it may go on beyond `to`. */
  source: string;
}

export type TokenClass = "keyword" | "name" | "tuple" | "space" | "comment" | "string" | "number" | "sign" | "stray";
export type Token = [TokenClass, string];

export interface Use {
  usage: string;
  meaning: string;
}

export interface Vocabulary {
  statements: { word: string; uses: Use[] }[];
  literals: string[];
}

export interface TextFile {
  name: string;
  text: string;
  /** How it was saved, unless that was plain UTF-8. */
  encoding?: "utf-8-bom" | "utf-16le" | "utf-16be" | "windows-1252";
}

/** The contents of a file, with one character for each byte. */
export type Bytes = string;

export interface WrittenFile {
  name: string;
  bytes: Bytes;
}

export interface Refusal {
  text: string;
  help: string | null;
}

export interface Message extends Refusal {
  severity: "error" | "warning";
  /** `FILE:LINE:COLUMN`. The file of a statement is its depth, in quotes. */
  place: string;
  /** The calls that led there, each with such a place. */
  trace: string[];
  /** The statement that `range` lies in, unless it is in a file. */
  depth?: number | null;
  range: [number, number] | null;
}

export interface Table {
  title: string | null;
  columns: { name: string; isNumeric: boolean }[];
  rows: string[][];
  latex: string;
}

/** Its numbers are strings, since they may be of any size. */
export interface Slider {
  name: string;
  initial: string;
  least: string;
  steps: number;
}

export interface Result {
  kind: string;
  /** The variable, if this is the value of an assignment. It has no texts if printing it takes long. */
  name?: string;
  isl?: string;
  text?: string;
  latex?: string | null;
  /** What stands after a fraction, such as `≈ 0.333`. */
  decimal?: string | null;
  /** Present if the value has a figure. */
  sliders?: Slider[];
  /** What `table` shows. */
  tables?: Table[];
  /** The SVG that `plot` draws, or `null` if that depends on the sliders. */
  picture?: string | null;
}

export interface Outcome {
  results: Result[];
  /** How many more results there were. */
  hidden: number;
  messages: Message[];
  written: WrittenFile[];
  hasFailed: boolean;
  /** Whether a later statement could tell that this one has run. */
  changesState: boolean;
}

export interface Count {
  of: "points" | "pairs" | "value" | "condition";
  number: string;
  decimal?: string | null;
}

export type Shape = "picture" | "table" | "none";

export interface Figure {
  counts?: Count[];
  /** The value at the positions of the sliders, if its counts do not say it all. */
  text?: string | null;
  picture?: string;
  tables?: Table[];
  refusal?: Refusal;
}

interface AboutFile {
  mistake?: Message;
  refusal?: Refusal;
}

export interface Report extends AboutFile {
  scops?: { summary: string; context: string; tables: Table[] }[];
}

export interface Optimized extends AboutFile {
  isC?: boolean;
  files?: Bytes[];
  remarks?: string[];
}

export type HelpBlock = ({ type: "entry" } & Use) | { type: "heading" | "prose" | "code" | "output"; text: string };

/** The methods of a worker's worksheet. A file that holds no SCoP gives `null`. */
export interface Methods {
  run(depth: number, source: string): Outcome;
  skip(depth: number, source: string): null;
  figure(literal: string, positions: string, shape: Shape): Figure;
  report(file: string): Report | null;
  optimized(file: string, usesThreads: boolean): Optimized | null;
  help(topic: string): { blocks?: HelpBlock[]; refusal?: Refusal };
}

export type Call = { [M in keyof Methods]: [M, ...Parameters<Methods[M]>] }[keyof Methods];
export type Answer<C extends Call> = ReturnType<Methods[C[0]]>;

/** The first message to a worker. All others are calls. */
export interface Setup {
  module: WebAssembly.Module;
  megabytes: number;
  files: readonly TextFile[];
}

export type Reply = { answer: unknown } | { trap: "memory" | "stack" | "bug"; detail: string };
