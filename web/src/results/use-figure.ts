// Decides what a result shows besides its text, and fetches that for the positions of its sliders.

import { useRef } from "preact/hooks";
import type { Figure, Result, Shape } from "../engine/protocol";
import { useAnswer, viewer } from "../engine/use-answer";
import { positionOf } from "../state/positions";

export interface ShownFigure extends Figure {
  shape: Shape;
  isPending: boolean;
}

/** `offer` is a picture that nobody asked for. It shows only if it is worth looking at. */
function wantedShape({ kind, sliders, picture, tables }: Result, chosen?: Shape): Shape | "offer" | undefined {
  if (!sliders || picture) return undefined;
  if (picture === null) return "picture";
  const hasSliders = sliders.length > 0;
  if (tables) return !hasSliders ? undefined : kind === "set" || kind === "map" ? "table" : "none";
  if (hasSliders) return chosen ?? "offer";
  return chosen === "none" ? undefined : chosen;
}

/** The figure of a result, if it has one to show. `chosen` is the shape that the user has asked for. */
export function useFigure(result: Result | undefined, chosen?: Shape): ShownFigure | undefined {
  const wanted = result && wantedShape(result, chosen);
  const shape = wanted === "offer" ? "picture" : wanted;
  const literal = result?.isl ?? "";
  const positions = JSON.stringify(Object.fromEntries(result?.sliders?.map((it) => [it.name, positionOf(it)]) ?? []));
  const { answer = {}, refusal, isPending } = useAnswer(viewer, shape && ["figure", literal, positions, shape]);

  // Once the picture of a value has been worth it, it stays, or it would flicker under a slider.
  const offer = useRef({ literal, isWorthIt: false });
  if (!isPending) {
    const isWorthIt = (offer.current.literal === literal && offer.current.isWorthIt) || isWorthLookingAt(answer);
    offer.current = { literal, isWorthIt };
  }
  if (!shape) return undefined;
  const isDeclined = wanted === "offer" && !offer.current.isWorthIt;
  return {
    shape: isDeclined ? "none" : shape,
    isPending,
    // In a list, the picture keeps an endless map to the sets beside it.
    counts: answer.counts?.filter(({ of, number }) => result?.kind !== "list" || of !== "pairs" || number !== "infty"),
    text: answer.text,
    picture: shape === "picture" && !isDeclined ? answer.picture : undefined,
    tables: shape === "table" ? answer.tables : undefined,
    refusal: refusal ?? (isDeclined ? undefined : answer.refusal),
  };
}

function isWorthLookingAt({ picture, counts = [] }: Figure): boolean {
  return picture !== undefined && !counts.some(({ of, number }) => of === "value" || Number(number) <= 1);
}
