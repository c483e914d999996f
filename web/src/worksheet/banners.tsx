import { ArrowLeft, ArrowRight, ChevronDown, RotateCcw } from "lucide-preact";
import { useState } from "preact/hooks";
import { TOUR } from "../content/tour";
import { Button } from "../parts/controls";
import { Prose } from "../parts/text";
import { announce } from "../parts/toast";
import type { OpenSheet } from "../state/library";
import { go } from "../state/route";

export function TourCard({ open, number }: { open: OpenSheet; number: number }) {
  const [isFolded, setFolded] = useState(false);
  const step = TOUR[number - 1];
  if (!step) return null;
  const isLast = number === TOUR.length;
  const restart = () => {
    const { script } = open.sheet.value;
    open.edit({ script: step.script });
    announce("This step is as it was at first.", () => open.edit({ script }));
  };
  return (
    <section class={isFolded ? "tour is-folded" : "tour"} aria-label="Tour">
      <div class="tour-text">
        <h2>
          <button type="button" aria-expanded={!isFolded} onClick={() => setFolded(!isFolded)}>
            <small>
              {number} of {TOUR.length}
            </small>
            {step.title}
            <ChevronDown size={18} />
          </button>
        </h2>
        <p>
          <Prose text={step.lesson} />
        </p>
        <p>
          <strong>Try it.</strong> <Prose text={step.task} />
        </p>
      </div>
      <div class="tour-buttons">
        {open.sheet.value.script !== step.script && (
          <Button icon={RotateCcw} label="Start this step again" look="icon" onClick={restart} />
        )}
        {number > 1 && <Button icon={ArrowLeft} label="Back" onClick={() => go(`tour/${number - 1}`)} />}
        <Button
          icon={ArrowRight}
          label={isLast ? "On to the examples" : "Next"}
          look="primary"
          onClick={() => go(isLast ? "examples" : `tour/${number + 1}`)}
        />
      </div>
    </section>
  );
}

/** Says what a worksheet is that is not yet the user's own. */
export function Notice({ isFromLink, isWelcome }: { isFromLink: boolean; isWelcome: boolean }) {
  if (isFromLink) return <p class="notice">This worksheet came from a link. An edit makes a copy beside your own.</p>;
  if (!isWelcome) return null;
  return (
    <p class="notice">
      New to integer sets? <a href="#/tour/1">Take the tour</a>. Have a loop in C? Drop the file here, or{" "}
      <a href="#/example/columns.c">see one</a>.
    </p>
  );
}
