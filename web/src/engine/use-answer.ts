import { effect } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { limits } from "../state/settings";
import { Engine, Interruption } from "./engine";
import type { Answer, Call, Refusal } from "./protocol";

/** Draws figures and finds help. It is apart from the script's engine, so sliders work while a statement runs. */
export const viewer = new Engine();
effect(() => {
  limits.value;
  viewer.configure([]);
});

export interface Asked<T> {
  /** The latest answer. It stays while the next is on its way. */
  answer?: T;
  refusal?: Refusal;
  isPending: boolean;
}

/** The answer to a call, which is made anew when it, the limits or `version` change. */
export function useAnswer<C extends Call>(engine: Engine, call: C | undefined, version?: unknown): Asked<Answer<C>> {
  const key = JSON.stringify([call, limits.value]);
  const [latest, setLatest] = useState<{ key: string; version: unknown; answer?: Answer<C>; refusal?: Refusal }>();
  useEffect(() => {
    if (!call) return;
    const abort = new AbortController();
    engine.call(call, abort.signal).then(
      // An answer that comes a little late still helps: the picture follows a slider that is being dragged.
      (answer) => setLatest({ key, version, answer }),
      (error) => {
        if (!(error instanceof Interruption)) throw error;
        if (error.cause !== "obsolete") setLatest({ key, version, refusal: error.refusal });
      },
    );
    return () => abort.abort();
  }, [engine, key, version]);
  const isPending = call !== undefined && (latest?.key !== key || latest.version !== version);
  return { answer: latest?.answer, refusal: latest?.refusal, isPending };
}
