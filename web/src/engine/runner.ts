// Keeps the outcome of each statement up to date with a script that is being edited.
//
// An outcome depends only on the statement's text and on the earlier statements that changed a variable or a file.
// Those are its *history*. Outcomes are kept in a tree with a branch for each history, so an edit runs only what it
// can affect. The worker holds the variables of one history, and is rewound or replayed to the one that is needed.
//
// Stop fails a new statement that is slow by itself, and the others go on. During a replay, or a run of many short
// statements, there is no such culprit. Then the run *halts*, and all outcomes stay.

import { signal } from "@preact/signals";
import { Engine, Interruption } from "./engine";
import { type Entry, entriesOf, placeMessages } from "./entries";
import type { Outcome, TextFile } from "./protocol";
import { offerStop } from "./stopping";

/** How many milliseconds after an edit the script runs. */
const TYPING_PAUSE = 200;
/** While statements run, the page hears of them only every so many milliseconds. */
const REPORT_INTERVAL = 100;
/** How many milliseconds an outcome is kept that the script no longer needs. */
const SHELF_LIFE = 60_000;

/** The outcomes after one history, by the statement's text. */
type Branch = Map<string, Known>;

interface Known {
  outcome: Outcome;
  wasInterrupted: boolean;
  /** What may follow, if the statement changes the state. */
  next: Branch;
  lastUsed: number;
}

/** A statement at its place in the tree. */
interface Step {
  entry: Entry;
  branch: Branch;
  depth: number;
}

export class Runner {
  readonly entries = signal<readonly Entry[]>([]);
  /** The id of the entry that is being run. */
  readonly running = signal<number | undefined>(undefined);
  /** Whether the statements that are not current wait for `resume` or an edit. */
  readonly isHalted = signal(false);

  private readonly engine = new Engine(() => {
    this.applied = [];
  });
  private root: Branch = new Map();
  private script: Entry[] = [];
  /** The statements up to the first whose outcome is unknown, and those of them that change the state. */
  private settled: Step[] = [];
  private history: Step[] = [];
  /** What the worker has run. */
  private applied: Known[] = [];
  private task?: { step: Step; abort: AbortController };
  private pause?: number;
  private report?: number;

  /** Forgets all outcomes, since the files or the limits have changed. */
  configure(files: readonly TextFile[]): void {
    this.root = new Map();
    this.engine.configure(files);
    this.startOver(TYPING_PAUSE);
  }

  open(script: string): void {
    this.script = entriesOf(script, []);
    this.startOver(0);
  }

  edit(script: string): void {
    this.script = entriesOf(script, this.script);
    this.startOver(TYPING_PAUSE);
  }

  /** Gives a statement that was interrupted another try. */
  retry(id: number): void {
    const step = this.settled.find(({ entry }) => entry.id === id);
    step?.branch.delete(step.entry.source);
    this.startOver(0);
  }

  resume(): void {
    this.startOver(0);
  }

  private halt(): void {
    this.isHalted.value = true;
    this.task?.abort.abort();
  }

  private startOver(delay: number): void {
    this.isHalted.value = false;
    this.unsettle();
    this.nextStep();
    this.publish();
    clearTimeout(this.pause);
    this.pause = window.setTimeout(() => {
      this.pause = undefined;
      const step = this.nextStep();
      if (!this.task) void this.work();
      else if (step?.branch !== this.task.step.branch || step.entry.source !== this.task.step.entry.source) {
        this.task.abort.abort();
      } else {
        this.task.step = step;
        this.publish();
      }
    }, delay);
  }

  private unsettle(): void {
    this.settled = [];
    this.history = [];
    for (const entry of this.script) entry.isCurrent = false;
  }

  /** Takes what it can from the tree, and gives what the worker has to run next. */
  private nextStep(): Step | undefined {
    for (const entry of this.script.slice(this.settled.length)) {
      const last = this.history.at(-1);
      const step = { entry, branch: (last && knownAt(last)?.next) ?? this.root, depth: this.history.length };
      const known = knownAt(step);
      if (!known) return this.history.find((earlier) => this.applied[earlier.depth] !== knownAt(earlier)) ?? step;
      known.lastUsed = Date.now();
      entry.isCurrent = true;
      entry.outcome = known.outcome;
      entry.wasInterrupted = known.wasInterrupted;
      entry.messages = placeMessages(known.outcome, entry, (depth) => this.history[depth]?.entry ?? entry);
      this.settled.push(step);
      if (known.outcome.changesState) this.history.push(step);
    }
    return undefined;
  }

  private async work(): Promise<void> {
    const withdrawStop = offerStop(() => this.halt());
    for (let step = this.nextStep(); step; step = this.nextStep()) {
      if (this.pause !== undefined || this.isHalted.peek()) break;
      this.report ??= window.setTimeout(() => this.publish(), REPORT_INTERVAL);
      this.task = { step, abort: new AbortController() };
      await this.perform(step, this.task.abort.signal);
    }
    withdrawStop();
    this.task = undefined;
    if (this.settled.length === this.script.length) {
      this.isHalted.value = false;
      this.prune();
    }
    this.publish();
  }

  private async perform(step: Step, abort: AbortSignal): Promise<void> {
    const { entry, branch, depth } = step;
    const remember = (outcome: Outcome, wasInterrupted: boolean) => {
      const known = { outcome, wasInterrupted, next: new Map(), lastUsed: Date.now() };
      branch.set(entry.source, known);
      return known;
    };
    let known = knownAt(step);
    try {
      if (known) await this.engine.call([known.wasInterrupted ? "skip" : "run", depth, entry.source], abort);
      else known = remember(await this.engine.call(["run", depth, entry.source], abort), false);
      this.applied.splice(depth, Infinity, known);
    } catch (error) {
      if (!(error instanceof Interruption)) throw error;
      // A halt gives a statement a moment to finish. One that has not done so is slow by itself.
      const reason = this.isHalted.peek() ? new Interruption("stop") : error;
      if (reason.cause === "obsolete") return;
      this.isHalted.value = known !== undefined;
      if (!known) remember(failure(reason, entry), true);
    }
  }

  private prune(): void {
    const oldest = Date.now() - SHELF_LIFE;
    const needed = new Set(this.settled.map(knownAt));
    for (const branch of new Set(this.settled.map((step) => step.branch))) {
      for (const [source, known] of branch) if (known.lastUsed < oldest && !needed.has(known)) branch.delete(source);
    }
  }

  private publish(): void {
    clearTimeout(this.report);
    this.report = undefined;
    this.running.value = this.task?.step.entry.id;
    this.entries.value = this.script.map((entry) => ({ ...entry }));
  }
}

function knownAt({ branch, entry }: Step): Known | undefined {
  return branch.get(entry.source);
}

function failure({ refusal, cause }: Interruption, entry: Entry): Outcome {
  const severity = cause === "stop" ? "warning" : "error";
  return {
    results: [],
    hidden: 0,
    messages: [{ ...refusal, severity, place: "", trace: [], range: null }],
    written: [],
    hasFailed: true,
    changesState: entry.target !== null,
  };
}
