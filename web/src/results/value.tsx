import { useEffect, useRef, useState } from "preact/hooks";
import type { Result } from "../engine/protocol";
import { Coloured, counted } from "../parts/text";
import { settings } from "../state/settings";

/** So many characters come at first. A longer formula is not typeset. */
const FIRST_PART = 3000;

/** No screen is too narrow for a formula of so many characters. */
const ALWAYS_FITS = 30;

/** Whether values of this kind are lines of text, and no notation. */
export function isText(kind: string): boolean {
  return kind === "report" || kind === "explanation";
}

/** A value in the view that the user has chosen. */
export function Value({ result: { kind, isl = "", text = "", latex } }: { result: Result }) {
  const { view } = settings.value;
  const [shown, setShown] = useState(FIRST_PART);
  if (kind === "boolean") return <span class={`verdict ${text.toLowerCase()}`}>{text}</span>;
  const isProse = kind === "string";
  if (view === "math" && !isProse && latex && text.length <= FIRST_PART) return <Formula latex={latex} text={text} />;

  const whole = isProse ? isl.slice(1, -1) : view === "isl" ? isl : text;
  const part = whole.slice(0, shown);
  const isC = kind === "report" && /\);$|^\s*for \(/m.test(part);
  const isPlain = isProse || kind === "SCoP" || kind === "assignment";
  return (
    <>
      <span class={isProse ? "words" : "notation"}>
        {kind === "explanation" ? (
          <Steps text={part} />
        ) : isPlain ? (
          part
        ) : (
          <Coloured text={part} language={isC ? "c" : "zpoly"} />
        )}
      </span>
      {whole.length > shown && (
        <button type="button" class="link" onClick={() => setShown(10 * shown)}>
          … {counted(whole.length - shown, "more character")}
        </button>
      )}
    </>
  );
}

/** A long step goes on with an indent, or its rest would pass for the next step. */
function Steps({ text }: { text: string }) {
  return (
    <>
      {text.split("\n").map((line, index) => (
        <span class="step" key={index}>{`${line}\n`}</span>
      ))}
    </>
  );
}

/** KaTeX is loaded when it is first needed. If it does not arrive or cannot set the formula, the `text` is shown. */
function Formula({ latex, text }: { latex: string; text: string }) {
  const element = useRef<HTMLSpanElement>(null);
  useEffect(() => {
    void import("./katex")
      .then(({ typeset }) => element.current && typeset(latex, element.current))
      .catch(() => element.current?.replaceChildren(text));
  }, [latex, text]);
  // A fraction cannot be broken, so a long one scrolls.
  return <span class="formula" ref={element} tabIndex={text.length > ALWAYS_FITS ? 0 : undefined} />;
}
