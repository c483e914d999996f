import { Download, Locate, RotateCw } from "lucide-preact";
import { useContext, useMemo } from "preact/hooks";
import type { Entry } from "../engine/entries";
import type { Outcome, WrittenFile } from "../engine/protocol";
import { Button } from "../parts/controls";
import { counted } from "../parts/text";
import { download } from "../state/disk";
import { decode, unpack } from "../state/encoding";
import { MessageBox } from "./message";
import { imageAddress } from "./picture";
import { ResultView } from "./result";
import { IsStale } from "./staleness";

interface Props {
  entry: Entry;
  isRunning: boolean;
  isHalted: boolean;
  onRetry(): void;
  onLocate(position: number): void;
}

/** All that one statement has to show. */
export function EntryView({ entry, isRunning, isHalted, onRetry, onLocate }: Props) {
  const { outcome, messages, isCurrent, wasInterrupted } = entry;
  // The same nodes are not drawn again, which keeps typing cheap.
  const products = useMemo(() => outcome && <Products outcome={outcome} />, [outcome]);
  return (
    <div class={isCurrent ? "entry" : "entry is-stale"}>
      <IsStale value={!isCurrent}>{products}</IsStale>
      {messages.map((message, index) => (
        <MessageBox key={index} message={message}>
          {wasInterrupted ? (
            <Button icon={RotateCw} label="Run again" onClick={onRetry} />
          ) : (
            <Button icon={Locate} label="Go to the place" look="icon" onClick={() => onLocate(message.from)} />
          )}
        </MessageBox>
      ))}
      {outcome?.hasFailed && messages.length === 0 && <p class="remark">needs a value that failed above</p>}
      {!outcome && <p class="remark">{isRunning ? "running…" : isHalted ? "not run" : "waiting…"}</p>}
      {outcome && isQuiet(outcome) && /^assert\b/.test(entry.source) && <span class="verdict true">holds</span>}
      {isRunning && <span class="progress" />}
    </div>
  );
}

function isQuiet({ hasFailed, results }: Outcome): boolean {
  return !hasFailed && results.length === 0;
}

function Products({ outcome: { results, hidden, written } }: { outcome: Outcome }) {
  return (
    <>
      {results.map((result, index) => (
        <ResultView key={index} result={result} />
      ))}
      {hidden > 0 && <p class="remark">and {counted(hidden, "more result")}</p>}
      {written.map((file) => (
        <Written key={file.name} file={file} />
      ))}
    </>
  );
}

function Written({ file: { name, bytes } }: { file: WrittenFile }) {
  const isStale = useContext(IsStale);
  const drawing = useMemo(() => bytes.startsWith("<svg") && imageAddress(decode(unpack(bytes)).text), [bytes]);
  return (
    <div class="written">
      <Button
        icon={Download}
        label={`Download ${name}`}
        isDisabled={isStale}
        onClick={() => download(name, unpack(bytes))}
      />
      {drawing && <img src={drawing} alt={`The drawing in ${name}`} />}
    </div>
  );
}
