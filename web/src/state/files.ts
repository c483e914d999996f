// Files from the user's computer, and back to it.

import type { TextFile } from "../engine/protocol";
import { announce } from "../parts/toast";
import { type OpenSheet, opened } from "./library";
import { create } from "./route";
import { newSheet } from "./sheet";

const MOST_MEGABYTES = 4;

/** The text of a file in UTF-8, in UTF-16 with a byte-order mark, or else in Windows' Latin 1. */
async function read(file: File): Promise<TextFile> {
  if (file.size > MOST_MEGABYTES << 20) throw new Error(`it is larger than ${MOST_MEGABYTES} MB`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()] ?? "utf-8";
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    text = new TextDecoder("windows-1252").decode(bytes);
  }
  if (text.includes("\0")) throw new Error("it is binary, or lacks its byte-order mark");
  return { name: file.name, text };
}

/** A script opens as a new worksheet, unless another one names it. Other files join the worksheet. */
export async function openFiles(chosen: Iterable<File>): Promise<void> {
  const files: TextFile[] = [];
  for (const file of [...chosen]) {
    await read(file).then(
      (text) => files.push(text),
      (error: Error) => announce(`Cannot open ${file.name}: ${error.message}.`),
    );
  }
  const open = opened.value;
  const isNamed = ({ name }: TextFile, texts: string[]) => texts.some((text) => text.includes(`"${name}"`));
  const scriptsBeside = (own: TextFile) => files.filter((file) => file !== own).map((file) => file.text);
  const script = files.find(
    (file) =>
      /\.(iscc|zpoly|in)$/i.test(file.name) && !isNamed(file, [open?.sheet.value.script ?? "", ...scriptsBeside(file)]),
  );
  const [first] = files;
  if (script) {
    const others = files.filter((file) => file !== script);
    create(newSheet({ title: stem(script.name), script: script.text, files: others }));
  } else if (first && open) {
    // A script that was waiting for the file stays in front.
    addFiles(open, files, isNamed(first, [open.sheet.value.script]) ? undefined : first.name);
  } else if (first) {
    create(newSheet({ title: stem(first.name), script: "", files, shownFile: first.name }));
  }
}

function addFiles(open: OpenSheet, added: TextFile[], shownFile: string | undefined): void {
  const { files } = open.sheet.value;
  const replaced = files.filter((file) => added.some(({ name }) => name === file.name));
  open.edit({ files: [...files.filter((file) => !replaced.includes(file)), ...added], shownFile });
  if (replaced.length === 0) return;
  const names = replaced.map((file) => file.name).join(", ");
  announce(`Replaced ${names}.`, () => addFiles(open, replaced, shownFile));
}

export function removeFile(open: OpenSheet, file: TextFile): void {
  open.edit({ files: open.sheet.value.files.filter(({ name }) => name !== file.name), shownFile: undefined });
  announce(`Removed ${file.name}.`, () => addFiles(open, [file], file.name));
}

export function chooseFiles(): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => openFiles(input.files ?? []);
  input.click();
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function stem(path: string): string {
  return baseName(path).replace(/\.[^.]*$/, "");
}

export function download(path: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: baseName(path) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
