// Files and folders from the user's computer, and files back to it.

import type { TextFile } from "../engine/protocol";
import { counted } from "../parts/text";
import { announce } from "../parts/toast";
import { decode } from "./encoding";

const MOST_MEGABYTES = 4;
const MOST_FILES = 500;

/** A file, with its path from the folder that was opened. */
type Chosen = [path: string, file: File];

/** The files of text in a drop. It has to be called during the event. */
export function droppedFiles({ items }: DataTransfer): Promise<TextFile[]> {
  const dropped = Array.from(items, (item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
  return textFiles(
    (async function* (): AsyncGenerator<Chosen> {
      for (const [entry, file] of dropped) {
        if (entry?.isDirectory) yield* filesUnder(entry);
        else if (file) yield [file.name, file];
      }
    })(),
  );
}

async function* filesUnder(entry: FileSystemEntry): AsyncGenerator<Chosen> {
  if (entry.isFile) {
    yield [entry.fullPath.slice(1), await new Promise((...ends) => (entry as FileSystemFileEntry).file(...ends))];
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const next = () => new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
  for (let batch = await next(); batch.length > 0; batch = await next()) {
    for (const inner of batch) if (!isHidden(inner.fullPath)) yield* filesUnder(inner);
  }
}

/** Such as what is under `project/.git/`. */
function isHidden(path: string): boolean {
  return /.\/\./.test(path);
}

/** Asks for files, or for a folder. If the user cancels, there is no answer. */
export async function pickedFiles(kind: "files" | "folder"): Promise<TextFile[]> {
  const input = document.createElement("input");
  Object.assign(input, { type: "file", multiple: true, webkitdirectory: kind === "folder" }).click();
  await new Promise((resolve) => input.addEventListener("change", resolve));
  const chosen = Array.from(input.files ?? [], (file): Chosen => [file.webkitRelativePath || file.name, file]);
  return textFiles(chosen.filter(([path]) => !isHidden(path)));
}

/** Tells the user of those that it leaves out. */
async function textFiles(source: Iterable<Chosen> | AsyncIterable<Chosen>): Promise<TextFile[]> {
  const chosen: Chosen[] = [];
  try {
    for await (const file of source) {
      if (chosen.push(file) > MOST_FILES) throw new Error(`there are more than ${MOST_FILES} files`);
    }
  } catch (error) {
    announce(`Nothing was opened: ${(error as Error).message}.`);
    return [];
  }
  const files: TextFile[] = [];
  const faults: string[] = [];
  for (const [name, file] of chosen) {
    await read(file).then(
      (contents) => files.push({ name, ...contents }),
      (error: Error) => faults.push(`Cannot open ${name}: ${error.message}.`),
    );
  }
  const others = faults.length > 1 ? ` ${counted(faults.length, "file")} in all are left out.` : "";
  if (faults.length > 0) announce(faults[0] + others);
  if (chosen.length === 0) announce("There is no file to open.");
  return files;
}

async function read(file: File): Promise<Omit<TextFile, "name">> {
  if (file.size > MOST_MEGABYTES << 20) throw new Error(`it is larger than ${MOST_MEGABYTES} MB`);
  const contents = decode(new Uint8Array(await file.arrayBuffer()));
  if (contents.text.includes("\0")) throw new Error("it is binary, or lacks its byte-order mark");
  return contents;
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
