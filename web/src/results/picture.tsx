// A drawing whose points answer to the pointer and to the arrow keys.

import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { download } from "../state/disk";
import { enlargeLettering } from "./lettering";
import { type Arrow, centre, cheapest, type Drawing, type Mark, parseDrawing } from "./marks";

/** The pointer may miss a point by so many pixels. */
const REACH = 20;
const MOST_NAMED = 6;
const DIRECTIONS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function Picture({ svg }: { svg: string }) {
  const drawing = useMemo(() => parseDrawing(svg), [svg]);
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLDivElement>(null);
  const [pointed, setPointed] = useState<Mark>();
  const mark = pointed && drawing.marks.includes(pointed) ? pointed : undefined;

  const width = useWidth(frame);
  useLayoutEffect(() => canvas.current?.replaceChildren(drawing.svg), [drawing]);
  useLayoutEffect(() => enlargeLettering(drawing.svg), [drawing, width]);
  useLayoutEffect(() => {
    const lit = mark ? [mark, ...mark.incoming, ...mark.outgoing] : [];
    for (const { element } of lit) element.classList.add("lit");
    return () => {
      for (const { element } of lit) element.classList.remove("lit");
    };
  }, [mark]);

  function onPointer({ target, clientX, clientY }: PointerEvent) {
    const withinReach = (dx: number, dy: number) => (Math.hypot(dx, dy) <= REACH ? Math.hypot(dx, dy) : Infinity);
    const hit = drawing.marks.find(({ element }) => element === target);
    setPointed(hit ?? cheapest(drawing.marks, new DOMPoint(clientX, clientY), withinReach));
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape") setPointed(undefined);
    const direction = DIRECTIONS[event.key];
    if (!direction) return;
    event.preventDefault();
    const [right, down] = direction;
    const ahead = (dx: number, dy: number) => {
      const along = dx * right + dy * down;
      return along > 0.5 ? along + 4 * Math.abs(dx * down - dy * right) : Infinity;
    };
    setPointed(mark ? (cheapest(drawing.marks, centre(mark), ahead) ?? mark) : drawing.marks[0]);
  }

  return (
    <div class="picture" ref={frame}>
      <div
        ref={canvas}
        class={mark ? "canvas is-pointing" : "canvas"}
        role="application"
        aria-label="Picture. The arrow keys go from point to point."
        tabIndex={0}
        onPointerMove={onPointer}
        onPointerDown={onPointer}
        onPointerLeave={({ pointerType }) => pointerType === "mouse" && setPointed(undefined)}
        onKeyDown={onKeyDown}
        onBlur={() => setPointed(undefined)}
      />
      <div aria-live="polite">{mark && <Tip mark={mark} drawing={drawing} />}</div>
    </div>
  );
}

function useWidth(element: RefObject<HTMLElement | null>): number | undefined {
  const [width, setWidth] = useState<number>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setWidth(element.current?.clientWidth));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return width;
}

function Tip({ mark, drawing }: { mark: Mark; drawing: Drawing }) {
  const tip = useRef<HTMLDivElement>(null);
  const { x, y } = centre(mark);
  const tile = document.elementsFromPoint(x, y).flatMap(({ parentNode }) => drawing.tiles.get(parentNode) ?? []);
  // It keeps clear of the neighbours, to which most arrows lead.
  useLayoutEffect(() => {
    const frame = tip.current?.offsetParent?.getBoundingClientRect();
    if (!tip.current || !frame) return;
    const { style, offsetWidth, offsetHeight } = tip.current;
    const fitsBeside = x + 48 + offsetWidth < frame.right;
    style.left = `${Math.max(0, fitsBeside ? x + 48 - frame.left : Math.min(x - frame.left - offsetWidth / 2, frame.width - offsetWidth))}px`;
    style.top = `${fitsBeside ? y - frame.top - offsetHeight / 2 : y - frame.top + 44}px`;
  });
  return (
    <div class="tip" role="tooltip" ref={tip}>
      <strong>{[mark.title, ...new Set(tile)].join(" in ")}</strong>
      <Ends word="from" arrows={mark.incoming} />
      <Ends word="to" arrows={mark.outgoing} />
    </div>
  );
}

function Ends({ word, arrows }: { word: string; arrows: Arrow[] }) {
  if (arrows.length === 0) return null;
  const names = arrows.slice(0, MOST_NAMED).map(({ other }) => other.replaceAll(" ", "\u00a0"));
  return (
    <p>
      <span>{word} </span>
      {names.join(", ")}
      {arrows.length > MOST_NAMED && ` and ${arrows.length - MOST_NAMED} more`}
    </p>
  );
}

/** An address under which an `<img>` shows a drawing, and can run nothing that is in it. */
export function imageAddress(svg: string): string {
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

export async function downloadAsPng(name: string, svg: string): Promise<void> {
  const image = Object.assign(new Image(), { src: imageAddress(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  download(name, await canvas.convertToBlob());
}
