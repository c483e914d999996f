import { useSignalEffect } from "@preact/signals";
import { CircleHelp, Link, Settings } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { stopSlowWork } from "./engine/stopping";
import { SettingsDialog, ShareDialog } from "./pages/dialogs";
import { HelpDrawer, helpTopic } from "./pages/help";
import { Button } from "./parts/controls";
import { useLate } from "./parts/late";
import { announce, Toast } from "./parts/toast";
import { droppedFiles } from "./state/disk";
import { openFiles } from "./state/files";
import { opened } from "./state/library";
import { type ManualRoute, OFFLINE, route, worksheetAddress } from "./state/route";
import { unsaved } from "./state/storage";
import { WorksheetPage } from "./worksheet/page";

export function App() {
  const [dialog, setDialog] = useState<"share" | "settings">();
  const close = () => setDialog(undefined);
  const isDragging = useDroppedFiles();
  const sheet = opened.value?.sheet.value;
  useEffect(() => {
    addEventListener("keydown", onShortcut);
    addEventListener("beforeunload", (event) => unsaved.value.size > 0 && event.preventDefault());
  }, []);
  useSignalEffect(() => {
    const page = { worksheet: opened.value?.sheet.value.title, examples: "Examples", manual: "Manual", lost: "" };
    document.title = [page[route.value.page], "zpoly"].filter(Boolean).join(" · ");
  });

  return (
    <>
      <header class="header">
        <a class="brand" href="#/" aria-label="zpoly">
          <img src="icon.svg" alt="" width={26} height={26} />
          <span>zpoly</span>
        </a>
        <Navigation />
        <Button icon={CircleHelp} label="Help" look="icon" onClick={openHelp} />
        <Button icon={Settings} label="Settings" look="icon" onClick={() => setDialog("settings")} />
        {sheet && <Button icon={Link} label="Share" look="primary" onClick={() => setDialog("share")} />}
      </header>
      {unsaved.value.size > 0 && (
        <p class="notice is-urgent" role="alert">
          Your latest changes are not saved: the browser's storage is full or turned off. Download the script, keep a
          link from Share, or delete other worksheets.
        </p>
      )}
      <Page />
      {dialog === "share" && sheet && <ShareDialog sheet={sheet} onClose={close} />}
      {dialog === "settings" && <SettingsDialog onClose={close} />}
      {helpTopic.value !== undefined && <HelpDrawer topic={helpTopic.value} />}
      {isDragging && <div class="drop-zone">Drop a script, C files, one of Polly's files, or a folder</div>}
      <Toast />
    </>
  );
}

function openHelp(): void {
  helpTopic.value ??= "";
}

function onShortcut(event: KeyboardEvent): void {
  const isCommand = event.ctrlKey || event.metaKey;
  if (event.key === "F1") openHelp();
  else if (isCommand && event.key === ".") stopSlowWork();
  else if (isCommand && event.key === "s" && unsaved.value.size === 0) announce("Your work is saved as you type.");
  else return;
  event.preventDefault();
}

function Navigation() {
  const now = route.value;
  const current = now.page === "worksheet" && now.tourStep ? "tour" : now.page;
  const links = [
    ["worksheet", "Worksheet", worksheetAddress()],
    ["tour", "Tour", "tour/1"],
    ["examples", "Examples", "examples"],
    ["manual", "Manual", "manual"],
  ];
  return (
    <nav aria-label="Site">
      {links.map(([page, label, address]) => (
        <a key={page} href={`#/${address}`} aria-current={page === current ? "page" : undefined}>
          {label}
        </a>
      ))}
    </nav>
  );
}

function Page() {
  const now = route.value;
  switch (now.page) {
    case "worksheet":
      return opened.value ? <WorksheetPage open={opened.value} {...now} /> : null;
    case "examples":
      return <LateExamples />;
    case "manual":
      return <LateManual visit={now} />;
    case "lost":
      return (
        <main class="page lost">
          <h1>{now.title}</h1>
          <p>{now.advice}</p>
          <a href="#/">Go to your worksheet</a>
        </main>
      );
  }
}

function goOffline(): void {
  route.value = OFFLINE;
}

function LateExamples() {
  const module = useLate(() => import("./pages/examples"), goOffline);
  return module ? <module.ExamplesPage /> : null;
}

function LateManual({ visit }: { visit: ManualRoute }) {
  const module = useLate(() => import("./pages/manual"), goOffline);
  return module ? <module.Manual visit={visit} /> : null;
}

/** Opens the files that are dropped anywhere on the page, and tells whether some are being dragged over it. */
function useDroppedFiles(): boolean {
  const [isDragging, setDragging] = useState(false);
  useEffect(() => {
    addEventListener("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(true);
    });
    addEventListener("dragleave", ({ relatedTarget }) => relatedTarget === null && setDragging(false));
    addEventListener("drop", (event) => {
      setDragging(false);
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      void droppedFiles(event.dataTransfer).then(openFiles);
    });
  }, []);
  return isDragging;
}
