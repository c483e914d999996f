import { computed, effect, untracked } from "@preact/signals";
import { WELCOME } from "../content/welcome";
import { Runner } from "../engine/runner";
import { type OpenSheet, opened } from "../state/library";
import { chooseStarts } from "../state/positions";
import { limits } from "../state/settings";
import { Notice, TourCard } from "./banners";
import { FilePane } from "./file-pane";
import { ScriptPane } from "./script-pane";
import { Toolbar } from "./toolbar";

const runner = new Runner();

/** Keeps the runner on the open worksheet. */
export function followOpenSheet(): void {
  // As text, so that a worksheet with the same files keeps the outcomes and the worker.
  const fileList = computed(() => opened.value?.sheet.value.files ?? []);
  const files = computed(() => JSON.stringify([fileList.value, limits.value]));
  const script = computed(() => opened.value?.sheet.value.script ?? "");
  effect(() => {
    files.value;
    untracked(() => runner.configure(fileList.value));
  });
  let last: OpenSheet | undefined;
  effect(() => {
    const [open, text] = [opened.value, script.value];
    untracked(() => (open === last ? runner.edit(text) : runner.open(text)));
    last = open;
  });
  effect(() => chooseStarts(runner.entries.value.flatMap(({ outcome }) => outcome?.results ?? [])));
}

interface Props {
  open: OpenSheet;
  tourStep?: number;
  isFromLink?: boolean;
}

export function WorksheetPage({ open, tourStep, isFromLink = false }: Props) {
  const { title, files, shownFile } = open.sheet.value;
  const file = files.find(({ name }) => name === shownFile);
  return (
    <main class="worksheet" tabIndex={-1}>
      <h1 class="unseen">{title || "Untitled"}</h1>
      <Toolbar open={open} runner={runner} />
      {tourStep && <TourCard key={tourStep} open={open} number={tourStep} />}
      <Notice isFromLink={isFromLink} isWelcome={!isFromLink && title === WELCOME.title} />
      <div class="panes" key={open.serial}>
        {/* It stays behind a file, so that its results keep their place. */}
        <div class="pane" inert={file !== undefined}>
          <ScriptPane open={open} runner={runner} />
        </div>
        {file && <FilePane key={file.name} open={open} file={file} />}
      </div>
    </main>
  );
}
