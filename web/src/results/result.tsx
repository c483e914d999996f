// One result: its value, its sliders, and its picture or table.

import { ChartScatter, ChevronRight, Copy, Download, Ellipsis, Sigma, Table2 } from "lucide-preact";
import { useContext, useState } from "preact/hooks";
import type { Figure, Result, Shape, Slider } from "../engine/protocol";
import { Button } from "../parts/controls";
import { Menu, type MenuItem } from "../parts/menu";
import { Coloured } from "../parts/text";
import { copy } from "../parts/toast";
import { download } from "../state/disk";
import { MessageBox } from "./message";
import { downloadAsPng, Picture } from "./picture";
import { countInWords, ParameterSlider } from "./sliders";
import { IsStale } from "./staleness";
import { Tables } from "./tables";
import { type ShownFigure, useFigure } from "./use-figure";
import { isText, Value } from "./value";

/** A longer text of the value at the sliders' positions is no help. */
const LONGEST_INSTANCE = 200;

export function ResultView({ result }: { result: Result }) {
  const { name, kind, isl, sliders } = result;
  const [chosen, setChosen] = useState<Shape>();
  const [isOpen, setOpen] = useState(false);
  /** Whether it comes from `plot` or `table`, which leave no choice. */
  const isView = result.picture !== undefined || result.tables !== undefined;
  const isFolded = name !== undefined && !isView && !isOpen && (chosen ?? "none") === "none";
  const figure = useFigure(isFolded ? undefined : result, chosen);
  const canChoose = sliders !== undefined && !isView;

  const toggle = (shape: Shape) => setChosen(figure?.shape === shape ? "none" : shape);
  const toggleFold = () => {
    setOpen(isFolded);
    setChosen(undefined);
  };
  const tableLabel = figure?.shape === "table" ? "Hide the table" : "Show as a table";
  const tableItem = canChoose && { icon: Table2, label: tableLabel, run: () => toggle("table") };

  return (
    <div class={isFolded ? "result is-folded" : "result"} aria-busy={figure?.isPending}>
      <div class="result-body">
        {!isView && (
          <div class={isText(kind) ? "value is-block" : "value"}>
            {name !== undefined && (
              <button type="button" class="variable" aria-expanded={!isFolded} onClick={toggleFold}>
                <ChevronRight size={13} />
                {name}
              </button>
            )}
            {isl === undefined ? <span class="words">a large {kind}</span> : <Value result={result} />}
            {result.decimal && <span class="remark"> {result.decimal}</span>}
          </div>
        )}
        {result.picture && <Picture svg={result.picture} />}
        {result.tables && <Tables tables={result.tables} />}
        {figure && <FigureView figure={figure} sliders={sliders ?? []} />}
      </div>
      <div class="result-actions">
        {canChoose && (
          <Button
            icon={ChartScatter}
            label="Picture"
            look="icon"
            isPressed={figure?.shape === "picture"}
            onClick={() => toggle("picture")}
          />
        )}
        {isl !== undefined && <ExportMenu result={result} figure={figure} more={tableItem} />}
      </div>
    </div>
  );
}

function FigureView({ figure, sliders }: { figure: Figure; sliders: Slider[] }) {
  const { counts, text, picture, tables, refusal } = figure;
  return (
    <>
      <div class="sliders">
        {sliders.map((slider) => (
          <ParameterSlider key={slider.name} slider={slider} />
        ))}
        <output>{counts?.map(countInWords).join(", ")}</output>
      </div>
      {sliders.length > 0 && !picture && !tables && text && text.length <= LONGEST_INSTANCE && (
        <div class="value instance">
          <Coloured text={text} />
        </div>
      )}
      {refusal && <MessageBox message={refusal} />}
      {picture && <Picture svg={picture} />}
      {tables && <Tables tables={tables} />}
    </>
  );
}

function ExportMenu({ result, figure, more }: { result: Result; figure?: ShownFigure; more: MenuItem | false }) {
  const isStale = useContext(IsStale);
  return <Menu icon={Ellipsis} label="Copy or save" items={() => [...exportItems(result, figure, isStale), more]} />;
}

function exportItems(result: Result, figure: ShownFigure | undefined, isStale: boolean): MenuItem[] {
  const { name = "plot", kind, isl, latex } = result;
  const picture = result.picture ?? figure?.picture;
  const tables = (figure?.tables ?? result.tables)?.map((table) => table.latex).join("\n\n");
  const items: MenuItem[] = [];
  const label = isText(kind) ? "Copy" : "Copy in isl's notation";
  if (isl) items.push({ icon: Copy, label, run: () => copy(isl, "the value") });
  if (latex) items.push({ icon: Sigma, label: "Copy as LaTeX", run: () => copy(latex, "the formula") });
  const ofFigure: MenuItem[] = [];
  if (tables) ofFigure.push({ icon: Sigma, label: "Copy the table as LaTeX", run: () => copy(tables, "the table") });
  if (picture) {
    ofFigure.push({ icon: Download, label: "Save as SVG", run: () => download(`${name}.svg`, picture) });
    ofFigure.push({ icon: Download, label: "Save as PNG", run: () => downloadAsPng(`${name}.png`, picture) });
  }
  return [
    ...items.map((item) => ({ ...item, isDisabled: isStale })),
    ...ofFigure.map((item) => ({ ...item, isDisabled: isStale || figure?.isPending })),
  ];
}
