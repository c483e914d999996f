import { signal } from "@preact/signals";
import { useVanishingButton } from "./focus";

const toast = signal<{ text: string; undo?: () => void } | undefined>(undefined);
let timer: number | undefined;

function dismiss(): void {
  toast.value = undefined;
}

/** Says what has happened, for a while. */
export function announce(text: string, undo?: () => void): void {
  toast.value = { text, undo };
  clearTimeout(timer);
  timer = window.setTimeout(dismiss, undo ? 20_000 : 2000 + 60 * text.length);
}

export function copy(text: string, what: string): void {
  // There is no clipboard on a page that comes over plain HTTP.
  Promise.resolve()
    .then(() => navigator.clipboard.writeText(text))
    .then(
      () => announce(`Copied ${what}.`),
      () => announce("The browser does not let this page copy. Select the text instead."),
    );
}

export function Toast() {
  const { text, undo } = toast.value ?? {};
  return (
    <div class="toast-place" role="status">
      {text && (
        <div class="toast">
          <span>{text}</span>
          {undo && <Undo undo={undo} />}
        </div>
      )}
    </div>
  );
}

function Undo({ undo }: { undo(): void }) {
  const button = useVanishingButton();
  const onClick = () => {
    dismiss();
    undo();
  };
  return (
    <button type="button" ref={button} onClick={onClick}>
      Undo
    </button>
  );
}
