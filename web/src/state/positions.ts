// Where the sliders stand. All sliders of one name are one: they start at the same value, and move together.

import { computed, signal } from "@preact/signals";
import type { Result, Slider } from "../engine/protocol";
import { opened } from "./library";

/** As text, so that an edit which changes no slider draws nothing anew. */
const proposals = signal("[]");
const firstProposals = computed<Slider[]>(() => JSON.parse(proposals.value));

/** Each result proposes where its sliders start. That of a plot counts first, and that of an assignment last. */
export function chooseStarts(results: readonly Result[]): void {
  const rank = ({ picture, name }: Result) => (picture === null ? 0 : name === undefined ? 1 : 2);
  const first = new Map<string, Slider>();
  for (const { sliders = [] } of results.toSorted((a, b) => rank(a) - rank(b))) {
    for (const slider of sliders) if (!first.has(slider.name)) first.set(slider.name, slider);
  }
  proposals.value = JSON.stringify([...first.values()]);
}

/** The worksheet's slider of this name. */
export function shared(slider: Slider): Slider {
  return firstProposals.value.find(({ name }) => name === slider.name) ?? slider;
}

export function positionOf(slider: Slider): string {
  return opened.value?.sheet.value.positions.find(([name]) => name === slider.name)?.[1] ?? shared(slider).initial;
}

export function move(name: string, position: bigint): void {
  const others = opened.value?.sheet.value.positions.filter(([known]) => known !== name) ?? [];
  opened.value?.arrange({ positions: [...others, [name, `${position}`]] });
}
