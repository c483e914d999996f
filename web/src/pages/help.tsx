import { signal } from "@preact/signals";
import type { HelpBlock, Use } from "../engine/protocol";
import { useAnswer, viewer } from "../engine/use-answer";
import { Dialog } from "../parts/dialog";
import { useLate } from "../parts/late";
import { Coloured, Prose } from "../parts/text";

/** The help is open while there is one. */
export const helpTopic = signal<string | undefined>(undefined);

const MOST_SECTIONS = 6;
const KEYS = [
  ["F1", "Help on the word at the cursor"],
  ["Ctrl Space", "Complete a word"],
  ["F8", "Go to the next error"],
  ["Ctrl /", "Turn lines into comments, and back"],
  ["Ctrl .", "Stop the running statement"],
  ["Tab", "Take the completion, or go to the line's result"],
  ["← ↑ → ↓", "Move a slider, or go from point to point"],
];

function ask(topic: string | undefined): void {
  helpTopic.value = topic;
}

export function HelpDrawer({ topic }: { topic: string }) {
  const isOverview = topic.trim() === "";
  const { answer, isPending } = useAnswer(viewer, ["help", isOverview ? "notation" : topic]);
  const index = useAnswer(viewer, isOverview ? ["help", "operators"] : undefined);
  return (
    <Dialog title="Help" isDrawer onClose={() => ask(undefined)}>
      <input
        type="search"
        aria-label="Topic"
        placeholder="An operator, a name from isl, or a few words"
        autofocus
        value={topic}
        onInput={({ currentTarget }) => ask(currentTarget.value)}
      />
      <div class="help" aria-busy={isPending}>
        {isOverview && <h3>Notation</h3>}
        {answer?.blocks?.map((block, index) => (
          <Block key={index} block={block} />
        ))}
        {answer?.refusal && (
          <p class="remark">
            <Prose
              text={`No operator was found. ${answer.refusal.help?.match(/^did you mean.*/)?.[0].replace("d", "D") ?? ""}`}
            />
          </p>
        )}
        {!isOverview && <InTheManual query={topic} />}
        {isOverview && (
          <>
            {index.answer?.blocks?.map((block) => block.type === "entry" && <Area key={block.usage} area={block} />)}
            <h3>Keys</h3>
            <dl class="keys">
              {KEYS.map(([keys, meaning]) => (
                <div key={keys}>
                  <dt>
                    <kbd>{keys}</kbd>
                  </dt>
                  <dd>{meaning}</dd>
                </div>
              ))}
            </dl>
          </>
        )}
      </div>
    </Dialog>
  );
}

function InTheManual({ query }: { query: string }) {
  // Without a connection, the help on operators still works.
  const module = useLate(
    () => import("./found"),
    () => {},
  );
  if (!module) return null;
  return (
    <>
      <h3>In the manual</h3>
      <ul class="links">
        <module.Found query={query} most={MOST_SECTIONS} onChoose={() => ask(undefined)} />
      </ul>
    </>
  );
}

function Area({ area: { usage: title, meaning: words } }: { area: Use }) {
  return (
    <details>
      <summary>{title}</summary>
      <div class="chips">
        {words.split(", ").map((word) => (
          <button type="button" key={word} onClick={() => ask(word)}>
            {word}
          </button>
        ))}
      </div>
    </details>
  );
}

function Block({ block }: { block: HelpBlock }) {
  switch (block.type) {
    case "entry":
      return <Uses uses={[block]} />;
    case "heading":
      return <h3>{block.text}</h3>;
    case "prose":
      return (
        <p>
          <Prose text={block.text} />
        </p>
      );
    case "code":
      return (
        <pre class="code">
          <Coloured text={block.text.replace(/^> |^ {2}/gm, "")} />
        </pre>
      );
    case "output":
      return block.text ? <pre class="printed">{block.text}</pre> : null;
  }
}

export function Uses({ uses }: { uses: readonly Use[] }) {
  return (
    <dl class="uses">
      {uses.map(({ usage, meaning }, index) => (
        <div key={index}>
          <dt>{usage}</dt>
          <dd>
            <Prose text={meaning} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
