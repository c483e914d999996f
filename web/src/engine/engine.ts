// A worker that answers calls in their order.
//
// A busy worker cannot be told anything without shared memory, which a static host does not allow. So the Stop
// button, the limits and a trap all end the same way: the worker is dropped, and the next call starts another.

import { settings } from "../state/settings";
import { module } from "./module";
import type { Answer, Call, Refusal, Reply, Setup, TextFile } from "./protocol";
import { offerStop } from "./stopping";
// Inline, so that a restart needs no network.
import InlineWorker from "./worker?worker&inline";

/** A call that nobody waits for may still finish in so many milliseconds, which saves its worker. */
const GRACE = 300;

type Cause = "stop" | "time" | "memory" | "stack" | "bug" | "load" | "obsolete";

/** Why a call has no answer. */
export class Interruption extends Error {
  readonly refusal: Refusal;

  constructor(
    override readonly cause: Cause,
    detail = "",
  ) {
    super(cause);
    const { seconds, megabytes } = settings.peek();
    const raise = "the limit is in the settings";
    const wordings: Record<Cause, Refusal> = {
      stop: { text: "stopped", help: null },
      obsolete: { text: "no longer needed", help: null },
      time: { text: `this took more than ${seconds} s`, help: raise },
      memory: { text: `this needs more than ${megabytes} MB of memory`, help: raise },
      stack: { text: "this goes too deep for the browser's stack", help: "the `zpoly` program has a larger one" },
      bug: { text: "internal error: this is a bug in zpoly", help: detail },
      load: { text: "the engine could not start", help: "try to reload the page" },
    };
    this.refusal = wordings[cause];
  }
}

export class Engine {
  private worker?: Worker;
  private files: readonly TextFile[] = [];
  private queue: Promise<unknown> = Promise.resolve();
  private reject?: (reason: Interruption) => void;

  /** `onRestart` is called whenever the worker's variables are lost. */
  constructor(private readonly onRestart?: () => void) {}

  /** Gives later calls these files, and the present memory limit. */
  configure(files: readonly TextFile[]): void {
    this.files = files;
    this.restart(new Interruption("obsolete"));
  }

  restart(reason: Interruption): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.onRestart?.();
    this.reject?.(reason);
  }

  /** The answer, or an `Interruption`. */
  call<C extends Call>(call: C, abort: AbortSignal): Promise<Answer<C>> {
    const answer = this.queue.then(() => this.perform(call, abort));
    this.queue = answer.catch(() => {});
    return answer as Promise<Answer<C>>;
  }

  private async perform(call: Call, abort: AbortSignal): Promise<unknown> {
    if (abort.aborted) throw new Interruption("obsolete");
    this.worker ??= this.start();
    const worker = this.worker;
    const timers: number[] = [];
    const after = (delay: number, action: () => void) => timers.push(window.setTimeout(action, delay));
    const giveUp = () => after(GRACE, () => this.restart(new Interruption("obsolete")));
    abort.addEventListener("abort", giveUp);
    after(1000 * settings.peek().seconds, () => this.restart(new Interruption("time")));
    const withdrawStop = offerStop(() => this.restart(new Interruption("stop")));
    try {
      return await new Promise((resolve, reject) => {
        this.reject = reject;
        worker.onmessage = ({ data }: MessageEvent<Reply>) =>
          "trap" in data ? this.restart(new Interruption(data.trap, data.detail)) : resolve(data.answer);
        worker.postMessage(call);
      });
    } finally {
      timers.forEach(clearTimeout);
      abort.removeEventListener("abort", giveUp);
      withdrawStop();
    }
  }

  private start(): Worker {
    const worker = new InlineWorker();
    worker.onerror = () => this.restart(new Interruption("load"));
    worker.postMessage({ module, megabytes: settings.peek().megabytes, files: this.files } satisfies Setup);
    return worker;
  }
}
