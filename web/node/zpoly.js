// Runs a script from standard input through the WebAssembly build, one statement at a time as the page does.
// It prints in isl's notation, so that whatever checks the native program can check this one.
// Of `table X` and `plot X` it prints only `X`.

import { readFileSync } from "node:fs";
import { initSync, statements, Worksheet } from "../generated/zpoly_web.js";

initSync({ module: readFileSync(new URL("../generated/zpoly_web_bg.wasm", import.meta.url)) });
const worksheet = new Worksheet(4096);

/** @type {import("../src/engine/protocol").Statement[]} */
const script = JSON.parse(statements(readFileSync(0, "utf8")));
for (const [depth, { source }] of script.entries()) {
  /** @type {import("../src/engine/protocol").Outcome} */
  const outcome = JSON.parse(worksheet.run(depth, source));
  for (const { name, isl } of outcome.results) if (name === undefined) console.log(isl);
  for (const { severity, text } of outcome.messages) console.error(`${severity}: ${text}`);
  if (outcome.hasFailed) process.exitCode = 1;
}
