import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./controls";

interface Props {
  title: string;
  /** Whether it stands at the side, at full height. */
  isDrawer?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, isDrawer, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class={isDrawer ? "drawer" : ""} aria-label={title} closedby="any" onClose={onClose}>
      <div class="dialog-title">
        <h2>{title}</h2>
        <Button icon={X} label="Close" look="icon" onClick={() => dialog.current?.close()} />
      </div>
      {children}
    </dialog>
  );
}
