import { initSync, Worksheet } from "../../generated/zpoly_web";
import { encode } from "../state/encoding";
import type { Call, Reply, Setup } from "./protocol";

const MEGABYTE = 2 ** 20;

self.onmessage = ({ data: { module, megabytes, files } }: MessageEvent<Setup>) => {
  const { memory } = initSync({ module });
  const worksheet = new Worksheet(megabytes);
  for (const file of files) worksheet.addFile(file.name, encode(file));

  function reply([method, ...operands]: Call): Reply {
    try {
      return { answer: JSON.parse(Reflect.apply(worksheet[method], worksheet, operands) ?? "null") };
    } catch (error) {
      const detail = String(error);
      const isFull = /out of memory|capacity overflow/.test(detail) || memory.buffer.byteLength > megabytes * MEGABYTE;
      return { trap: isFull ? "memory" : /call stack|recursion/i.test(detail) ? "stack" : "bug", detail };
    }
  }
  self.onmessage = ({ data }: MessageEvent<Call>) => self.postMessage(reply(data));
};
