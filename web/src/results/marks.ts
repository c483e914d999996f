// The points and arrows of a drawing. The engine names each in a `<title>`: `S[1, 2]`, `S[1, 2] → S[2, 2]`.

export interface Mark {
  element: SVGElement;
  title: string;
  /** The arrows that end and start here, each with the name of its other end. */
  incoming: Arrow[];
  outgoing: Arrow[];
}

export interface Arrow {
  element: SVGElement;
  other: string;
}

export interface Drawing {
  svg: SVGSVGElement;
  /** Points, cells and bars. */
  marks: Mark[];
  /** The name of each group that paints a tile. */
  tiles: Map<Node | null, string>;
}

/** Takes the titles out of the drawing, since the page has more to say than the browser's own tooltips. */
export function parseDrawing(text: string): Drawing {
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement as Element as SVGSVGElement;
  const marks: Mark[] = [];
  const tiles = new Map<Node | null, string>();
  const arrowsAt = new Map<string, Pick<Mark, "incoming" | "outgoing">>();
  const at = (point: string) => {
    const arrows = arrowsAt.get(point) ?? { incoming: [], outgoing: [] };
    arrowsAt.set(point, arrows);
    return arrows;
  };
  for (const node of svg.querySelectorAll("title")) {
    const [element, title] = [node.parentNode as SVGElement, node.textContent.trim()];
    node.remove();
    if (element.closest("[marker-end]")) {
      const [from = "", to = ""] = title.split(" → ");
      element.classList.add("arrow");
      at(from).outgoing.push({ element, other: to });
      at(to).incoming.push({ element, other: from });
    } else if (element.tagName === "g") {
      tiles.set(element, title);
    } else {
      // In a view of three dimensions, the title goes on with `in tile[...]`.
      marks.push({ element, title, ...at(title.replace(/ in .*/, "")) });
    }
  }
  return { svg, marks, tiles };
}

export function centre({ element }: Mark): DOMPoint {
  const { x, y, width, height } = element.getBoundingClientRect();
  return new DOMPoint(x + width / 2, y + height / 2);
}

/** The mark of least `cost`, which is given the way to it from `start`. An infinite cost rules it out. */
export function cheapest(
  marks: readonly Mark[],
  start: DOMPoint,
  cost: (dx: number, dy: number) => number,
): Mark | undefined {
  let best: Mark | undefined;
  let least = Infinity;
  for (const mark of marks) {
    const { x, y } = centre(mark);
    const own = cost(x - start.x, y - start.y);
    if (own < least) [best, least] = [mark, own];
  }
  return best;
}
