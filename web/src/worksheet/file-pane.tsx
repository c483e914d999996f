// One of the worksheet's files. Beside C or a file from Polly stand its report and its faster form.

import type { Signal } from "@preact/signals";
import { Copy, Download, Locate, Trash2 } from "lucide-preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { moveCursor, underline, useEditor } from "../editor/editor";
import { cLanguage, zpolyLanguage } from "../editor/languages";
import { Engine } from "../engine/engine";
import type { Optimized, Report, Table, TextFile } from "../engine/protocol";
import { useAnswer } from "../engine/use-answer";
import { Button, Choice } from "../parts/controls";
import { Coloured, Prose } from "../parts/text";
import { copy } from "../parts/toast";
import { MessageBox } from "../results/message";
import { Tables } from "../results/tables";
import { baseName, download, stem } from "../state/disk";
import { decode, encode, unpack } from "../state/encoding";
import { editFile, isHeader, removeFile } from "../state/files";
import type { OpenSheet } from "../state/library";
import { limits } from "../state/settings";
import { tabOf } from "./tabs";

const TYPING_PAUSE = 300;
const analyst = new Engine();

export function FilePane({ open, file }: { open: OpenSheet; file: TextFile }) {
  const { files } = open.sheet.value;
  const tab = tabOf(open, file.name);
  const [shown, usesThreads] = [tab.shown.value, tab.usesThreads.value];
  /** The files that the engine has. They lag behind the typing. */
  const [given, setGiven] = useState<{ files: readonly TextFile[] }>();
  useEffect(() => {
    const give = () => {
      analyst.configure(files);
      setGiven({ files });
    };
    const timer = setTimeout(give, given ? TYPING_PAUSE : 0);
    return () => clearTimeout(timer);
  }, [files, limits.value]);

  const report = useAnswer(analyst, given && shown === "report" ? ["report", file.name] : undefined, given);
  const optimized = useAnswer(
    analyst,
    given && shown === "optimized" ? ["optimized", file.name, usesThreads] : undefined,
    given,
  );
  const asked = shown === "report" ? report : optimized;
  const isStale = asked.isPending || given?.files !== files;
  // It is no mistake that a header has no loops.
  const hasNothingToSay = isHeader(file) && shown === "report" && !report.answer?.scops;
  const answer = hasNothingToSay ? null : asked.answer;
  const refusal = hasNothingToSay ? undefined : (asked.refusal ?? answer?.refusal);
  const mistake = answer?.mistake;

  const { view, parent } = useEditor({
    label: file.name,
    text: file.text,
    memory: tab.editor,
    onEdit: (text) => editFile(open, file.name, text),
    extensions: () =>
      isHeader(file) || /\.[chi]$/i.test(file.name)
        ? cLanguage
        : /\.(jscop|dump)\b/i.test(file.name)
          ? []
          : zpolyLanguage,
  });
  useLayoutEffect(() => {
    underline(view, mistake?.range ? [{ ...mistake, from: mistake.range[0], to: mistake.range[1] }] : []);
  }, [view, mistake]);

  return (
    <div class="file">
      <div class="file-editor" ref={parent} />
      <section class="findings" aria-label={`About ${file.name}`} aria-busy={isStale}>
        <div class="findings-bar">
          {answer !== null && (
            <Choice
              label="What to show"
              options={[
                ["report", "Report"],
                ["optimized", "Optimised code"],
              ]}
              value={shown}
              onChange={(chosen) => {
                tab.shown.value = chosen;
              }}
            />
          )}
          <span class="spring" />
          <Button
            icon={Download}
            label={`Download ${file.name}`}
            look="icon"
            onClick={() => download(file.name, encode(file))}
          />
          <Button icon={Trash2} label={`Remove ${file.name}`} look="icon" onClick={() => removeFile(open, file)} />
        </div>
        <div class={isStale ? "findings-body is-stale" : "findings-body"}>
          {answer === undefined && !refusal && <p class="remark">working…</p>}
          {refusal && <MessageBox message={{ ...refusal, severity: "error" }} />}
          {mistake && (
            <MessageBox message={{ ...mistake, trace: [`at ${mistake.place}`] }}>
              <Button
                icon={Locate}
                label="Go to the place"
                look="icon"
                onClick={() => moveCursor(view, mistake.range?.[0] ?? 0)}
              />
            </MessageBox>
          )}
          {shown === "report" && report.answer && <Findings report={report.answer} />}
          {shown === "optimized" && optimized.answer?.files && (
            <FasterForm name={file.name} optimized={optimized.answer} isStale={isStale} usesThreads={tab.usesThreads} />
          )}
          {answer !== undefined && (
            <p class="remark">
              <Prose text={howToUse(file)} />
            </p>
          )}
        </div>
      </section>
    </div>
  );
}

function howToUse(file: TextFile): string {
  if (isHeader(file)) return `The C files of this worksheet can use this header: \`#include "${baseName(file.name)}"\``;
  return `The script can use this file: \`${file.name.endsWith(".iscc") ? "source" : "X := read"} "${file.name}";\``;
}

/** What may run in parallel, and why not, comes first. */
function urgency({ title }: Table): number {
  return ["Dependences", "Loops"].findIndex((start) => title?.startsWith(start));
}

function Findings({ report }: { report: Report }) {
  return (
    <>
      {report.scops?.map(({ summary, context, tables }, index) => (
        <article key={index} class="scop">
          <h2>{summary}</h2>
          <p class="remark">
            Context: <code>{context}</code>
          </p>
          <Tables tables={tables.toSorted((a, b) => urgency(b) - urgency(a))} />
        </article>
      ))}
    </>
  );
}

interface FasterFormProps {
  name: string;
  optimized: Optimized;
  isStale: boolean;
  usesThreads: Signal<boolean>;
}

function FasterForm({ name, optimized, isStale, usesThreads }: FasterFormProps) {
  const { isC, files, remarks = [] } = optimized;
  const made = useMemo(() => files?.map(unpack).map((bytes) => ({ bytes, text: decode(bytes).text })) ?? [], [files]);
  const nameOf = (index: number) =>
    `${stem(name)}-fast${made.length > 1 ? `-${index + 1}` : ""}.${isC ? "c" : "jscop"}`;
  return (
    <>
      <ul class="remarks">
        {remarks.map((remark, index) => (
          <li key={index}>{remark}</li>
        ))}
      </ul>
      {made.map(({ bytes, text }, index) => (
        <div key={index}>
          <div class="code-bar">
            <Button
              icon={Download}
              label={`Download ${nameOf(index)}`}
              isDisabled={isStale}
              onClick={() => download(nameOf(index), bytes)}
            />
            <Button icon={Copy} label="Copy" isDisabled={isStale} onClick={() => copy(text, "the code")} />
            <label class="check">
              <input
                type="checkbox"
                checked={usesThreads.value}
                onChange={({ currentTarget }) => {
                  usesThreads.value = currentTarget.checked;
                }}
              />
              Use threads
            </label>
          </div>
          <pre class="code" tabIndex={0}>
            <Coloured text={text} language="c" />
          </pre>
        </div>
      ))}
    </>
  );
}
