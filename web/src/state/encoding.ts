// Files keep their encoding, since the bytes of a string in C are part of the program.

import type { Bytes, TextFile } from "../engine/protocol";

const MARK = "\ufeff";
const MARKED: Record<string, "utf-16le" | "utf-16be"> = { "255,254": "utf-16le", "254,255": "utf-16be" };
const latin1 = new TextDecoder("windows-1252");

/** A file in UTF-8, in UTF-16 with a byte-order mark, or else in Windows' Latin 1. */
export function decode(bytes: Uint8Array): Omit<TextFile, "name"> {
  const encoding = MARKED[bytes.subarray(0, 2).join()];
  try {
    const text = new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
    return text.startsWith(MARK) ? { text: text.slice(1), encoding: encoding ?? "utf-8-bom" } : { text };
  } catch {
    return { text: latin1.decode(bytes), encoding: "windows-1252" };
  }
}

/** The bytes that `decode` was given, if the text is unchanged. A new character that Latin 1 lacks is in UTF-8. */
export function encode({ text, encoding }: Omit<TextFile, "name">): Uint8Array<ArrayBuffer> {
  const utf8 = new TextEncoder();
  switch (encoding) {
    case undefined:
      return utf8.encode(text);
    case "utf-8-bom":
      return utf8.encode(MARK + text);
    case "windows-1252": {
      const all = latin1.decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));
      const bytesOf = (letter: string) => (all.includes(letter) ? all.indexOf(letter) : [...utf8.encode(letter)]);
      return Uint8Array.from([...text].flatMap(bytesOf));
    }
    default: {
      const marked = MARK + text;
      const units = new DataView(new ArrayBuffer(2 * marked.length));
      for (let at = 0; at < marked.length; at++)
        units.setUint16(2 * at, marked.charCodeAt(at), encoding === "utf-16le");
      return new Uint8Array(units.buffer);
    }
  }
}

export function unpack(bytes: Bytes): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(bytes, (letter) => letter.charCodeAt(0));
}
