// A whole worksheet in an address: JSON, gzip, and base 64 for URLs. It stands after the `#`, so no server sees it.

import * as v from "valibot";
import { unpack } from "./encoding";
import { Sheet } from "./sheet";

/** A short link may unpack to any size. */
const MOST_BYTES = 16 << 20;

export async function linkTo(sheet: Sheet): Promise<string> {
  const packed = new Blob([JSON.stringify(sheet)]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return new URL(`#/link/${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`, location.href).href;
}

/** The worksheet in the last part of a link, unless that is damaged. */
export async function sheetInLink(data: string): Promise<Sheet | undefined> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_BYTES) output.error();
      else output.enqueue(chunk);
    },
  });
  try {
    // A link in a sentence often takes the next sign along.
    const base64 = data
      .replace(/[^\w-].*/, "")
      .replaceAll("-", "+")
      .replaceAll("_", "/");
    const bytes = unpack(atob(base64));
    const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(limit);
    return v.parse(Sheet, await new Response(unpacked).json());
  } catch {
    return undefined;
  }
}
