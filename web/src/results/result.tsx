// One result: its value, its sliders, and its picture or table.

import { ChartScatter, ChevronRight, Copy, Download, Ellipsis, Sigma, Table2 } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import type { Figure, Result, Shape } from "../engine/protocol";
import { useAnswer, viewer } from "../engine/use-answer";
import { Button } from "../parts/controls";
import { Menu, type MenuItem } from "../parts/menu";
import { Coloured } from "../parts/text";
import { copy } from "../parts/toast";
import { download } from "../state/files";
import { MessageBox } from "./message";
import { downloadAsPng, Picture } from "./picture";
import { countInWords, ParameterSlider, positionOf } from "./sliders";
import { Tables } from "./tables";
import { Value } from "./value";

/** A longer text of the value at the sliders' positions is no help. */
const LONGEST_INSTANCE = 200;

export function ResultView({ result }: { result: Result }) {
  const { name, kind, isl, latex, sliders } = result;
  /** The user's choice, if there was one. */
  const [chosen, setChosen] = useState<Shape>();
  const isPlot = result.picture !== undefined;
  const isView = isPlot || result.tables !== undefined;
  const [isOpen, setOpen] = useState(false);
  const isFolded = name !== undefined && !isOpen && (chosen ?? "none") === "none";
  const toggleFold = () => {
    setOpen(isFolded);
    setChosen(undefined);
  };
  const hasSliders = Boolean(sliders?.length) && !isFolded && !result.picture && !result.tables;
  // A value with parameters shows its picture unasked, if that is worth looking at.
  const isOffer = chosen === undefined && hasSliders && !isPlot;
  const shape = isPlot || isOffer ? "picture" : isView || !sliders ? "none" : (chosen ?? "none");

  const positions = JSON.stringify(Object.fromEntries(sliders?.map((it) => [it.name, positionOf(it)]) ?? []));
  const isAsked = isl !== undefined && (hasSliders || (!isView && shape !== "none"));
  const asked = useAnswer(viewer, isAsked ? ["figure", isl, positions, shape] : undefined);
  const figure: Figure = isAsked ? (asked.answer ?? {}) : {};
  const isWorthIt = useFirstImpression(isl, asked.isPending ? undefined : figure);
  const isDeclined = isOffer && !isWorthIt;
  const picture = result.picture ?? (shape === "picture" && !isDeclined ? figure.picture : undefined);
  const tables = result.tables ?? (shape === "table" ? figure.tables : undefined);
  const refusal = isAsked && (asked.refusal ?? (isDeclined ? undefined : figure.refusal));
  // In a list, the picture keeps an endless map to the sets beside it.
  const counts = figure.counts?.filter(({ of, number }) => kind !== "list" || of !== "pairs" || number !== "infty");

  const isDrawn = shape === "picture" && !isDeclined;
  const items = (): (MenuItem | false)[] => [
    isl !== undefined && {
      icon: Copy,
      label: kind === "report" ? "Copy" : "Copy in isl's notation",
      run: () => copy(isl, "the value"),
    },
    Boolean(latex) && { icon: Sigma, label: "Copy as LaTeX", run: () => copy(latex ?? "", "the formula") },
    tables !== undefined && {
      icon: Sigma,
      label: "Copy the table as LaTeX",
      run: () => copy(tables.map((table) => table.latex).join("\n\n"), "the table"),
    },
    sliders !== undefined &&
      !isView && {
        icon: Table2,
        label: shape === "table" ? "Hide the table" : "Show as a table",
        run: () => setChosen(shape === "table" ? "none" : "table"),
      },
    picture !== undefined && {
      icon: Download,
      label: "Save as SVG",
      run: () => download(`${name ?? "plot"}.svg`, picture),
    },
    picture !== undefined && {
      icon: Download,
      label: "Save as PNG",
      run: () => downloadAsPng(`${name ?? "plot"}.png`, picture),
    },
  ];

  return (
    <div class={isFolded ? "result is-folded" : "result"} aria-busy={asked.isPending}>
      <div class="result-body">
        {!isView && (
          <div class={kind === "report" ? "value is-block" : "value"}>
            {name !== undefined && (
              <button type="button" class="variable" aria-expanded={!isFolded} onClick={toggleFold}>
                <ChevronRight size={13} />
                {name}
              </button>
            )}
            {isl === undefined ? <span class="words">a large {kind}</span> : <Value result={result} />}
          </div>
        )}
        {isAsked && (
          <div class="sliders">
            {sliders?.map((slider) => (
              <ParameterSlider key={slider.name} slider={slider} />
            ))}
            <output>{counts?.map(countInWords).join(", ")}</output>
          </div>
        )}
        {hasSliders && !picture && !tables && figure.text && figure.text.length <= LONGEST_INSTANCE && (
          <div class="value instance">
            <Coloured text={figure.text} />
          </div>
        )}
        {refusal && <MessageBox message={refusal} />}
        {picture !== undefined && <Picture svg={picture} />}
        {tables && <Tables tables={tables} />}
      </div>
      <div class="result-actions">
        {sliders && !isView && (
          <Button
            icon={ChartScatter}
            label="Picture"
            look="icon"
            isPressed={isDrawn}
            onClick={() => setChosen(isDrawn ? "none" : "picture")}
          />
        )}
        {isl !== undefined && <Menu icon={Ellipsis} label="Copy or save" items={items} />}
      </div>
    </div>
  );
}

/** Whether the first figure of a value had a picture of several points. Later ones do not count, or it would flicker. */
function useFirstImpression(value: string | undefined, figure: Figure | undefined): boolean {
  const first = useRef({ value: undefined as string | undefined, isWorthIt: false });
  if (figure?.counts && first.current.value !== value) {
    const isWorthIt =
      figure.picture !== undefined && !figure.counts.some(({ of, number }) => of === "value" || Number(number) <= 1);
    first.current = { value, isWorthIt };
  }
  return first.current.isWorthIt;
}
