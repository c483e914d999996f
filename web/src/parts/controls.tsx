import type { LucideIcon } from "lucide-preact";
import { useId } from "preact/hooks";
import { useVanishingButton } from "./focus";

interface ButtonProps {
  icon: LucideIcon;
  label: string;
  /** `icon` shows the label only under the pointer. */
  look?: "plain" | "primary" | "danger" | "icon";
  isPressed?: boolean;
  /** It can still take the focus. */
  isDisabled?: boolean;
  onClick(): void;
}

export function Button({ icon: Icon, label, look = "plain", isPressed, isDisabled, onClick }: ButtonProps) {
  const button = useVanishingButton();
  const title = look === "icon" ? label : undefined;
  return (
    <button
      type="button"
      ref={button}
      class={`button ${look}`}
      title={title}
      aria-label={label}
      aria-pressed={isPressed}
      aria-disabled={isDisabled || undefined}
      onClick={isDisabled ? undefined : onClick}
    >
      <Icon size={16} />
      {look !== "icon" && <span>{label}</span>}
    </button>
  );
}

interface ChoiceProps<T> {
  label: string;
  options: readonly (readonly [value: T, text: string])[];
  value: T;
  onChange(value: T): void;
}

/** A row of options, of which one is chosen. */
export function Choice<const T>({ label, options, value, onChange }: ChoiceProps<T>) {
  const name = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {options.map(([option, text]) => (
        <label key={text}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {text}
        </label>
      ))}
    </div>
  );
}
