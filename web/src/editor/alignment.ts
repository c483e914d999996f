// Keeps each result level with its statement.
//
// The results are outside the editor, at absolute positions. Where one is taller than its statement, a gap in the
// editor pushes the following lines down. On a narrow screen the result goes under its statement, into that gap.

import { StateEffect, StateField } from "@codemirror/state";
import { BlockType, Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";

/** A result, and the part of the script that it belongs to. */
export interface Anchor {
  element: HTMLElement;
  from: number;
  to: number;
}

class Gap extends WidgetType {
  constructor(readonly height: number) {
    super();
  }

  override get estimatedHeight(): number {
    return this.height;
  }

  override eq(other: Gap): boolean {
    return other.height === this.height;
  }

  override ignoreEvent(): boolean {
    return false;
  }

  toDOM(): HTMLElement {
    const element = document.createElement("div");
    element.style.height = `${this.height}px`;
    return element;
  }
}

const setGaps = StateEffect.define<DecorationSet>();

export const gaps = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (gaps, { effects, changes }) => effects.find((it) => it.is(setGaps))?.value ?? gaps.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function align(view: EditorView, anchors: readonly Anchor[], isStacked: boolean): void {
  // After a change, the editor has only estimates for the heights of lines. This call makes it measure them.
  const measure = () => view.lineBlockAtHeight(0);
  measure();
  const top = (position: number) => view.lineBlockAt(position).top;
  const textBottom = (position: number) => {
    const line = view.lineBlockAt(position);
    return ((Array.isArray(line.type) && line.type.findLast((part) => part.type === BlockType.Text)) || line).bottom;
  };
  const wanted = anchors.flatMap(({ element, from, to }) => {
    const height = Math.round(element.offsetHeight - (isStacked ? 0 : textBottom(to) - top(from)));
    const gap = Decoration.widget({ widget: new Gap(height), block: true, side: 1 });
    return height > 0 ? [gap.range(view.state.doc.lineAt(to).to)] : [];
  });
  const present = view.state.field(gaps).iter();
  const isUnchanged = wanted.every(({ from, value }) => {
    const isSame = present.from === from && present.value?.eq(value);
    present.next();
    return isSame;
  });
  if (!isUnchanged || present.value) view.dispatch({ effects: setGaps.of(Decoration.set(wanted)) });
  measure();
  for (const { element, from, to } of anchors) {
    element.style.top = `${view.documentPadding.top + (isStacked ? textBottom(to) : top(from))}px`;
  }
}
