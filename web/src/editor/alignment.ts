// Keeps each result level with its statement.
//
// The results are outside the editor, at absolute positions. Where one is taller than its statement, a gap in the
// editor pushes the following lines down. On a narrow screen the result goes under its statement, into that gap.

import { type Range, StateEffect, StateField, type Text } from "@codemirror/state";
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

/**
 * A gap under the line at a position. It belongs to the next line if there is one: when CodeMirror reads text back
 * from the page, as it does for a phone's keyboard, it loses a line break that follows a widget.
 */
function gapAfter(doc: Text, position: number, height: number): Range<Decoration> {
  const end = doc.lineAt(position).to;
  const isLast = end === doc.length;
  return Decoration.widget({ widget: new Gap(height), block: true, side: isLast ? 1 : -1 }).range(
    isLast ? end : end + 1,
  );
}

export function align(view: EditorView, anchors: readonly Anchor[], isStacked: boolean): void {
  // After a change, the editor has only estimates for the heights of lines. This call makes it measure them.
  const measure = () => view.lineBlockAtHeight(0);
  measure();
  /** Where the line at a position stands, without its gaps. */
  const textAt = (position: number) => {
    const line = view.lineBlockAt(position);
    return (Array.isArray(line.type) && line.type.find((part) => part.type === BlockType.Text)) || line;
  };
  const wanted = anchors.flatMap(({ element, from, to }) => {
    const height = Math.round(element.offsetHeight - (isStacked ? 0 : textAt(to).bottom - textAt(from).top));
    return height > 0 ? [gapAfter(view.state.doc, to, height)] : [];
  });
  const present = view.state.field(gaps).iter();
  const isUnchanged = wanted.every(({ from, value }) => {
    const isSame = present.from === from && present.value?.eq(value);
    present.next();
    return isSame;
  });
  if (!isUnchanged || present.value) view.dispatch({ effects: setGaps.of(Decoration.set(wanted, true)) });
  measure();
  for (const { element, from, to } of anchors) {
    element.style.top = `${view.documentPadding.top + (isStacked ? textAt(to).bottom : textAt(from).top)}px`;
  }
}
