import { EditorView } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";

/** The reference for a button that may go away while it has the focus. The editor in front then gets the focus. */
export function useVanishingButton() {
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const element = button.current;
    return () => {
      if (document.activeElement === element) queueMicrotask(rescueFocus);
    };
  }, []);
  return button;
}

function rescueFocus(): void {
  if (document.activeElement !== document.body) return;
  const editor = document.querySelector<HTMLElement>(".panes > :not([inert]) .cm-editor");
  // On a touch screen, the editor would bring up the keyboard.
  if (editor && !matchMedia("(pointer: coarse)").matches) EditorView.findFromDOM(editor)?.focus();
  else document.querySelector<HTMLElement>("main")?.focus({ preventScroll: true });
}
