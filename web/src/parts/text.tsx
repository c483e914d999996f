import { highlightCode } from "@lezer/highlight";
import type { ComponentChild } from "preact";
import { useMemo } from "preact/hooks";
import { cLanguage, highlighter, zpolyLanguage } from "../editor/languages";

/** A longer text stays plain. */
const LONGEST_COLOURED = 30_000;

export function Coloured({ text, language = "zpoly" }: { text: string; language?: "zpoly" | "c" }) {
  return useMemo(() => {
    if (text.length > LONGEST_COLOURED) return <>{text}</>;
    const parts: ComponentChild[] = [];
    const tree = (language === "c" ? cLanguage : zpolyLanguage).parser.parse(text);
    const add = (part: string, classes?: string) => parts.push(classes ? <span class={classes}>{part}</span> : part);
    highlightCode(text, tree, highlighter, add, () => add("\n"));
    return <>{parts}</>;
  }, [text, language]);
}

/** A sentence in which code stands between backquotes. */
export function Prose({ text }: { text: string }) {
  return (
    <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}</>
  );
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
