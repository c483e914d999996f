// Brackets close themselves, and typing the closing one steps over it.
//
// CodeMirror forgets which closing brackets it has added when the cursor leaves their line. This remembers them for
// as long as they lie ahead, so that a set can be typed over several lines.

import { closeBrackets } from "@codemirror/autocomplete";
import { type Extension, MapMode, StateField } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

const added = StateField.define<readonly number[]>({
  create: () => [],
  update(before, transaction) {
    const { changes, newSelection } = transaction;
    const positions = before.flatMap((position) => changes.mapPos(position, 1, MapMode.TrackAfter) ?? []);
    if (transaction.isUserEvent("input.type")) {
      changes.iterChanges((_from, _to, start, _end, text) => {
        if (["()", "[]", "{}"].includes(`${text}`)) positions.push(start + 1);
      });
    }
    return positions.filter((position) => position >= newSelection.main.head);
  },
});

/** The typed bracket takes the place of the added one, and of the white space before it. */
const stepOver = EditorView.inputHandler.of((view, from, to, text) => {
  const { state } = view;
  const next = Math.min(...state.field(added));
  if (from !== to || next < from || next === Infinity || view.composing) return false;
  if (state.sliceDoc(from, next + 1).trimStart() !== text) return false;
  view.dispatch({
    changes: { from, to: next + 1, insert: text },
    selection: { anchor: from + 1 },
    userEvent: "input.type",
    scrollIntoView: true,
  });
  return true;
});

export const closers: Extension = [added, stepOver, closeBrackets()];
