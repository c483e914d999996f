// Sliders with the same name move together, in all of a worksheet.

import { useState } from "preact/hooks";
import type { Count, Slider } from "../engine/protocol";
import { opened } from "../state/library";

export function positionOf({ name, initial }: Slider): string {
  return opened.value?.sheet.value.positions.find(([known]) => known === name)?.[1] ?? initial;
}

function move(name: string, position: bigint): void {
  const others = opened.value?.sheet.value.positions.filter(([known]) => known !== name) ?? [];
  opened.value?.arrange({ positions: [...others, [name, `${position}`]] });
}

export function ParameterSlider({ slider }: { slider: Slider }) {
  const { name, steps } = slider;
  const position = BigInt(positionOf(slider));
  // What is being typed, which may be no number yet.
  const [draft, setDraft] = useState<string>();
  // A typed number may lie beyond the ends. Then the slider moves there.
  const [lastLeast, setLastLeast] = useState<bigint>();
  const covers = (least: bigint) => least <= position && position <= least + BigInt(steps);
  const least =
    [lastLeast, BigInt(slider.least)].find((it) => it !== undefined && covers(it)) ?? position - BigInt(steps >> 1);

  function onSlide(offset: string) {
    setLastLeast(least);
    move(name, least + BigInt(offset));
  }

  function onType(text: string) {
    setDraft(text);
    setLastLeast(undefined);
    if (/^-?\d{1,400}$/.test(text.trim())) move(name, BigInt(text));
  }

  return (
    <div class="slider">
      <var>{name}</var>
      <input
        type="range"
        aria-label={name}
        aria-valuetext={`${position}`}
        min={0}
        max={steps}
        value={Number(position - least)}
        onInput={({ currentTarget }) => onSlide(currentTarget.value)}
      />
      <input
        type="text"
        aria-label={`Value of ${name}`}
        style={{ width: `${Math.min(20, Math.max(2, (draft ?? `${position}`).length)) + 2}ch` }}
        value={draft ?? `${position}`}
        onInput={({ currentTarget }) => onType(currentTarget.value)}
        onBlur={() => setDraft(undefined)}
      />
    </div>
  );
}

export function countInWords({ of, number }: Count): string {
  const grouped = /^-?\d+$/.test(number) ? BigInt(number).toLocaleString("en") : number.replace("infty", "∞");
  if (of === "value") return `value ${grouped}`;
  if (of === "condition") return number === "0" ? "does not hold" : "holds";
  return `${number === "infty" ? "infinitely many" : grouped} ${number === "1" ? of.slice(0, -1) : of}`;
}
