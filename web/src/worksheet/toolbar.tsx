import {
  Check,
  Download,
  FileCode,
  FilePlus,
  FileText,
  FileUp,
  FolderOpen,
  Menu as MenuIcon,
  Play,
  Plus,
  Square,
  Trash2,
} from "lucide-preact";
import type { Runner } from "../engine/runner";
import { isAnySlow, stopSlowWork } from "../engine/stopping";
import { Button, Choice } from "../parts/controls";
import { Menu, type MenuItem } from "../parts/menu";
import { counted } from "../parts/text";
import { announce } from "../parts/toast";
import { baseName, download } from "../state/disk";
import { chooseFiles } from "../state/files";
import { type OpenSheet, ownSheets, storeSheet } from "../state/library";
import { forgetWorksheet, go } from "../state/route";
import { changeSettings, settings } from "../state/settings";

export function Toolbar({ open, runner }: { open: OpenSheet; runner: Runner }) {
  const { title, files, shownFile } = open.sheet.value;
  const shortName = (name: string) =>
    files.some((other) => other.name !== name && baseName(other.name) === baseName(name)) ? name : baseName(name);
  const tab = (name: string | undefined) => (
    <button
      type="button"
      key={name ?? ""}
      title={name}
      aria-pressed={name === shownFile}
      onClick={() => open.arrange({ shownFile: name })}
    >
      {name === undefined ? <FileText size={15} /> : <FileCode size={15} />}
      {name === undefined ? "Script" : shortName(name)}
    </button>
  );
  return (
    <div class="toolbar">
      <div class="identity">
        <Menu icon={MenuIcon} label="Worksheets" items={() => menuItems(open)} />
        <input
          aria-label="Title"
          value={title}
          spellcheck={false}
          onInput={({ currentTarget }) => open.edit({ title: currentTarget.value })}
        />
      </div>
      <nav class="tabs" aria-label="Files">
        {[undefined, ...files.map(({ name }) => name)].map(tab)}
        <Button icon={Plus} label="Open a file" look="icon" onClick={() => chooseFiles("files")} />
      </nav>
      <Status runner={runner} />
      {!files.some(({ name }) => name === shownFile) && (
        <Choice
          label="How results are written"
          options={[
            ["text", "Text"],
            ["math", "Math"],
            ["isl", "isl"],
          ]}
          value={settings.value.view}
          onChange={(view) => changeSettings({ view })}
        />
      )}
    </div>
  );
}

function Status({ runner }: { runner: Runner }) {
  const messages = runner.entries.value.flatMap((entry) => entry.messages);
  const errors = messages.filter(({ severity }) => severity === "error").length;
  const running = runner.entries.value.find(({ id }) => id === runner.running.value);
  // A statement that has its result runs only to restore its variables.
  const doing = running ? `Running line ${running.firstLine}${running.isCurrent ? " again" : ""}` : "Working";
  return (
    <div class="status" role="status">
      {isAnySlow.value ? (
        <>
          <span class="where">{doing}</span>
          <Button icon={Square} label="Stop" look="danger" onClick={stopSlowWork} />
        </>
      ) : runner.isHalted.value ? (
        <>
          <span class="where">Stopped</span>
          <Button icon={Play} label="Continue" onClick={() => runner.resume()} />
        </>
      ) : errors > 0 ? (
        <span class="has-errors">{counted(errors, "error")}</span>
      ) : messages.length > 0 ? (
        <span class="has-warnings">{counted(messages.length, "warning")}</span>
      ) : (
        <span>
          <Check size={15} /> Ready
        </span>
      )}
    </div>
  );
}

function menuItems(open: OpenSheet): (MenuItem | false)[] {
  const { title, script } = open.sheet.value;
  const own = ownSheets();
  return [
    { icon: FilePlus, label: "New worksheet", run: () => go("new") },
    { icon: FileUp, label: "Open a script or a file…", run: () => chooseFiles("files") },
    { icon: FolderOpen, label: "Open a folder…", run: () => chooseFiles("folder") },
    {
      icon: Download,
      label: "Download the script",
      run: () => download(`${title.replaceAll("/", "-") || "script"}.iscc`, script),
    },
    own.some(({ key }) => key === open.key.value) && {
      icon: Trash2,
      label: "Delete this worksheet",
      run: () => remove(open),
    },
    ...own.map(({ key, sheet, edited }, index) => ({
      icon: key === open.key.value ? Check : FileText,
      label: sheet.title || "Untitled",
      note: new Date(edited).toLocaleString(undefined, {
        month: "short",
        day: "numeric",
        hour: "numeric",
        minute: "numeric",
      }),
      startsGroup: index === 0,
      run: () => go(key),
    })),
  ];
}

function remove({ key: { value: key }, sheet: { value: sheet } }: OpenSheet): void {
  if (key === undefined) return;
  storeSheet(key, undefined);
  forgetWorksheet();
  void go("");
  announce(`Deleted “${sheet.title}”.`, () => {
    storeSheet(key, sheet);
    void go(key);
  });
}
