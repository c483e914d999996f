// The work that keeps the user waiting, which is what the Stop button ends.

import { computed, signal } from "@preact/signals";

/** After so many milliseconds the user is told that something is running. */
const NOTICEABLE = 250;

const stoppers = signal<readonly (() => void)[]>([]);
export const isAnySlow = computed(() => stoppers.value.length > 0);

export function stopSlowWork(): void {
  for (const stop of stoppers.peek()) stop();
}

/** Offers `stop` to the user if the work lasts. The result is to be called when the work ends. */
export function offerStop(stop: () => void): () => void {
  const timer = setTimeout(() => {
    stoppers.value = [...stoppers.peek(), stop];
  }, NOTICEABLE);
  return () => {
    clearTimeout(timer);
    if (stoppers.peek().includes(stop)) stoppers.value = stoppers.peek().filter((other) => other !== stop);
  };
}
