import { CircleAlert, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Message, Refusal } from "../engine/protocol";
import { Prose } from "../parts/text";

type Said = Refusal & Partial<Pick<Message, "severity" | "trace">>;

export function MessageText({ message: { text, help, trace } }: { message: Said }) {
  const hint = help ?? (text.endsWith("no such file or folder") ? "open the file, or drop it on this page" : null);
  return (
    <div class="message-text">
      <p>
        <Prose text={text} />
      </p>
      {[...(trace ?? []), ...(hint ? [hint] : [])].map((line, index) => (
        <p class="hint" key={index}>
          <Prose text={line} />
        </p>
      ))}
    </div>
  );
}

/** An error, a warning, or without a severity a mere note. `children` are its buttons. */
export function MessageBox({ message, children }: { message: Said; children?: ComponentChildren }) {
  const { severity = "note" } = message;
  const Icon = severity === "warning" ? TriangleAlert : CircleAlert;
  return (
    <div class={`message ${severity}`}>
      <Icon size={16} role="img" aria-label={severity} />
      <MessageText message={message} />
      {children}
    </div>
  );
}
