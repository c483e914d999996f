import type { LucideIcon } from "lucide-preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

export interface MenuItem {
  icon: LucideIcon;
  label: string;
  note?: string;
  startsGroup?: boolean;
  isDisabled?: boolean;
  run(): void;
}

interface Props {
  icon: LucideIcon;
  label: string;
  /** It is asked only while the menu is open. */
  items(): (MenuItem | false)[];
}

const MARGIN = 8;

export function Menu({ icon: Icon, label, items }: Props) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const menu = useRef<HTMLDivElement>(null);
  const [isOpen, setOpen] = useState(false);
  const shown = isOpen ? items().filter((item) => item !== false) : [];

  useLayoutEffect(() => {
    if (!menu.current || !button.current || !isOpen) return;
    const { left, top, bottom } = button.current.getBoundingClientRect();
    const { offsetWidth, offsetHeight, style } = menu.current;
    style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - offsetWidth - MARGIN))}px`;
    style.top = `${bottom + offsetHeight < innerHeight - MARGIN ? bottom + 4 : Math.max(MARGIN, top - offsetHeight - 4)}px`;
    menu.current.querySelector("button")?.focus();
  }, [isOpen]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Tab") menu.current?.hidePopover();
    const buttons = Array.from(menu.current?.querySelectorAll("button") ?? []);
    const now = buttons.indexOf(event.target as HTMLButtonElement);
    const next = { ArrowDown: (now + 1) % buttons.length, ArrowUp: now - 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    buttons.at(next)?.focus();
  }

  function choose(item: MenuItem) {
    if (item.isDisabled) return;
    menu.current?.hidePopover();
    item.run();
  }

  return (
    <>
      <button
        type="button"
        class="button icon"
        ref={button}
        title={label}
        aria-label={label}
        aria-haspopup="menu"
        popovertarget={id}
      >
        <Icon size={16} />
      </button>
      <div
        id={id}
        ref={menu}
        class="menu"
        role="menu"
        popover="auto"
        onToggle={({ newState }) => setOpen(newState === "open")}
        onKeyDown={onKeyDown}
      >
        {shown.map((item, index) => (
          <button
            type="button"
            role="menuitem"
            key={index}
            class={item.startsGroup ? "starts-group" : ""}
            aria-disabled={item.isDisabled || undefined}
            onClick={() => choose(item)}
          >
            <item.icon size={16} />
            <span>{item.label}</span>
            {item.note && <small>{item.note}</small>}
          </button>
        ))}
      </div>
    </>
  );
}
