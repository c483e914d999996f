import { CircleAlert, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Message, Refusal } from "../engine/protocol";
import { Prose } from "../parts/text";

type Said = Refusal & Partial<Pick<Message, "severity" | "trace">>;

const OPEN_IT = "open the file, or drop it on this page";

export function MessageText({ message: { text, help, trace } }: { message: Said }) {
  // A page has no command line, and no disk to look on.
  const hint = text.endsWith("no such file or folder") ? OPEN_IT : help?.replace("name its folder with `-I`", OPEN_IT);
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
