// Keeps the axes and the legend of a drawing readable when the page shrinks it. Their letters grow back, and an axis
// then keeps only as many numbers as it has room for.

/** In pixels on the screen. */
const SMALLEST_LETTERS = 11;
const STRIDES = [1, 2, 5, 10, 20, 50];
/** A name moves in steps of a quarter of a letter. */
const MOST_STEPS = 12;

/** Changes a drawing that stands in the page. The result changes it back. */
export function enlargeLettering(svg: SVGSVGElement): () => void {
  const size = Number.parseFloat(getComputedStyle(svg).fontSize);
  const wanted = SMALLEST_LETTERS / (svg.getScreenCTM()?.a || 1);
  if (wanted <= size) return () => {};

  const undos: (() => void)[] = [];
  const set = (element: Element, name: string, value: string | number) => {
    const old = element.getAttribute(name);
    undos.push(() => (old === null ? element.removeAttribute(name) : element.setAttribute(name, old)));
    element.setAttribute(name, `${value}`);
  };
  const { width, height } = svg.viewBox.baseVal;
  const growth = wanted - size;
  // The engine draws the legend last. Labels inside the plot have a size of their own, and no room to grow.
  const legend = svg.lastElementChild as SVGGElement;
  const labels = [...svg.querySelectorAll<SVGTextElement>("text:not([font-size])")].filter(
    (it) => !legend.contains(it),
  );
  const axes = new Map<string | null, SVGTextElement[]>();
  for (const label of labels) {
    const anchor = label.getAttribute("text-anchor");
    set(label, "font-size", wanted);
    // A label grows away from its axis.
    const isBelow = Number(label.getAttribute("y")) > height / 2;
    set(label, "dy", growth * (anchor !== "middle" ? 0.35 : isBelow ? 0.75 : 0));
    if (/^\W?\d/.test(label.textContent.trim())) axes.set(anchor, [...(axes.get(anchor) ?? []), label]);
  }
  for (const numbers of axes.values()) for (const label of crowded(numbers, wanted / 2)) set(label, "display", "none");
  // The name of an axis gives way to the numbers.
  for (const name of labels.filter((label) => label.hasAttribute("font-style"))) {
    const [side, length] = name.getAttribute("text-anchor") === "middle" ? ["y", height] : ["x", width];
    const isInTheWay = () => [...axes.values()].flat().some((it) => meet(name.getBBox(), it.getBBox(), wanted / 4));
    const start = Number(name.getAttribute(side));
    const step = Math.sign(start - length / 2) * (wanted / 4);
    for (let steps = 1; steps <= MOST_STEPS && isInTheWay(); steps++) set(name, side, start + steps * step);
  }

  const key = legend.getBBox();
  const scale = Math.max(1, Math.min(wanted / size, (width - key.x) / key.width));
  if (key.width > 0)
    set(legend, "transform", `matrix(${scale} 0 0 ${scale} ${key.x * (1 - scale)} ${key.y * (1 - scale) + growth})`);
  const all = svg.getBBox();
  set(svg, "viewBox", `${all.x} ${all.y} ${all.width} ${all.height}`);
  set(svg, "width", all.width);
  set(svg, "height", all.height);
  return () => {
    for (const undo of undos.toReversed()) undo();
  };
}

/** The numbers of an axis that have to go, so that the others are round and have a `gap` between them. */
function crowded(numbers: SVGTextElement[], gap: number): SVGTextElement[] {
  const boxes = numbers.map((label) => label.getBBox());
  const fits = (stride: number) => boxes.every((box, at) => !meet(box, boxes[at + stride], gap));
  const stride = STRIDES.find(fits) ?? numbers.length;
  const values = numbers.map((label) => Number(label.textContent));
  const step = stride * ((values[1] ?? Number.NaN) - (values[0] ?? Number.NaN));
  const round = Math.max(
    0,
    values.findIndex((value) => value % step === 0),
  );
  return numbers.filter((_, at) => (at - round) % stride !== 0);
}

/** Whether the boxes overlap, or stand side by side with less than `gap` between them. */
function meet(a: DOMRect, b: DOMRect | undefined, gap: number): boolean {
  return (
    b !== undefined &&
    a.x < b.x + b.width + gap &&
    b.x < a.x + a.width + gap &&
    a.y < b.y + b.height &&
    b.y < a.y + a.height
  );
}
