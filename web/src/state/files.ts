// The files of a worksheet: which worksheet an opened file joins, and which tab is then in front.

import type { TextFile } from "../engine/protocol";
import { announce } from "../parts/toast";
import { baseName, pickedFiles, stem } from "./disk";
import { type OpenSheet, opened } from "./library";
import { create, go, worksheetForFiles } from "./route";
import { newSheet } from "./sheet";

const REGION = /^\s*#\s*pragma\s+scop\b/m;

/** Whether the file is there only to be included. */
export function isHeader({ name, text }: TextFile): boolean {
  return /\.(h|hh|hpp|inc|def)$/i.test(name) && !REGION.test(text);
}

function isNamedIn(script: string, { name }: TextFile): boolean {
  return script.includes(`"${baseName(name)}"`) || script.includes(`/${baseName(name)}"`);
}

/** The file that the user most likely wants to see. */
function foremost(files: TextFile[]): TextFile | undefined {
  return (
    files.find(({ text }) => REGION.test(text)) ??
    files.find(({ name }) => /\.(c|i|jscop|dump)\b/i.test(baseName(name))) ??
    files.find((file) => !isHeader(file))
  );
}

/** A script opens as a new worksheet, unless another one names it. Other files join the user's worksheet. */
export function openFiles(files: TextFile[]): void {
  const open = worksheetForFiles();
  const ownScript = open?.sheet.value.script ?? "";
  const isNamed = (file: TextFile) =>
    isNamedIn(ownScript, file) || files.some((other) => other !== file && isNamedIn(other.text, file));
  const script = files.find((file) => /\.(iscc|zpoly)$|^[^/]*\.in$/i.test(file.name) && !isNamed(file));
  const front = foremost(files);
  const first = front ?? files[0];
  if (script) {
    const others = files.filter((file) => file !== script);
    create(newSheet({ title: stem(script.name), script: script.text, files: others }));
  } else if (first && open) {
    // A script or a kernel that was waiting for the file stays in front.
    const shownFile = !front ? open.sheet.value.shownFile : isNamedIn(ownScript, front) ? undefined : front.name;
    addFiles(open, files, shownFile);
    if (open !== opened.value) void go(`${open.key.value}`);
  } else if (first) {
    create(newSheet({ title: stem(first.name), script: "", files, shownFile: first.name }));
  }
}

export function chooseFiles(kind: "files" | "folder"): void {
  void pickedFiles(kind).then(openFiles);
}

function addFiles(open: OpenSheet, added: TextFile[], shownFile: string | undefined): void {
  const { files } = open.sheet.value;
  const replaced = files.filter((file) => added.some(({ name }) => name === file.name));
  open.edit({ files: [...files.filter((file) => !replaced.includes(file)), ...added], shownFile });
  if (replaced.length === 0) return;
  const names = replaced.map((file) => file.name).join(", ");
  announce(`Replaced ${names}.`, () => addFiles(open, replaced, shownFile));
}

/** `text` comes from the editor, whose lines end in LF. */
export function editFile(open: OpenSheet, name: string, text: string): void {
  const edited = (file: TextFile) => ({
    ...file,
    text: file.text.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text,
  });
  open.edit({ files: open.sheet.value.files.map((file) => (file.name === name ? edited(file) : file)) });
}

export function removeFile(open: OpenSheet, file: TextFile): void {
  open.edit({ files: open.sheet.value.files.filter(({ name }) => name !== file.name), shownFile: undefined });
  announce(`Removed ${file.name}.`, () => addFiles(open, [file], file.name));
}
