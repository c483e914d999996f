import { useId, useLayoutEffect, useState } from "preact/hooks";
import type { Count, Slider } from "../engine/protocol";
import { move, positionOf, shared } from "../state/positions";

function wholeNumber(text: string): bigint | undefined {
  const plain = text.trim().replace("−", "-");
  return /^[-+]?\d{1,400}$/.test(plain) ? BigInt(plain) : undefined;
}

export function ParameterSlider({ slider }: { slider: Slider }) {
  const { name, steps } = slider;
  const position = BigInt(positionOf(slider));
  const remark = useId();
  // What is being typed, which may be no number. A touch on a slider leaves the focus in the field, so any move ends it.
  const [draft, setDraft] = useState<string>();
  useLayoutEffect(() => setDraft((text) => (wholeNumber(text ?? "") === position ? text : undefined)), [position]);
  const isInvalid = draft !== undefined && wholeNumber(draft) === undefined;
  // A typed number may lie beyond the ends. Then the slider moves there.
  const [lastLeast, setLastLeast] = useState<bigint>();
  const covers = (least: bigint) => least <= position && position <= least + BigInt(steps);
  const least =
    [lastLeast, BigInt(shared(slider).least)].find((it) => it !== undefined && covers(it)) ??
    position - BigInt(steps >> 1);

  function onSlide(offset: string) {
    setLastLeast(least);
    move(name, least + BigInt(offset));
  }

  function onType(text: string) {
    setDraft(text);
    setLastLeast(undefined);
    const number = wholeNumber(text);
    if (number !== undefined) move(name, number);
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
        aria-invalid={isInvalid}
        aria-describedby={isInvalid ? remark : undefined}
        value={draft ?? `${position}`}
        onInput={({ currentTarget }) => onType(currentTarget.value)}
        onBlur={() => setDraft(undefined)}
      />
      {isInvalid && (
        <small id={remark} role="alert">
          Type a whole number in plain digits. {name} is still {`${position}`}.
        </small>
      )}
    </div>
  );
}

export function countInWords({ of, number, decimal }: Count): string {
  const grouped = /^-?\d+$/.test(number) ? BigInt(number).toLocaleString("en") : number.replace("infty", "∞");
  if (of === "value") return `value ${grouped} ${decimal ?? ""}`.trim();
  if (of === "condition") return number === "0" ? "does not hold" : "holds";
  return `${number === "infty" ? "infinitely many" : grouped} ${number === "1" ? of.slice(0, -1) : of}`;
}
