import katex from "katex";
import "katex/dist/katex.min.css";

export function typeset(latex: string, element: HTMLElement): void {
  katex.render(latex, element, { strict: false });
}
