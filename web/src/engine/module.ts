// The compiled engine, and the page's own instance of it. That one only reads text, which is always quick.

import init, * as engine from "../../generated/zpoly_web";
import address from "../../generated/zpoly_web_bg.wasm?url";
import type { Statement, Token, Vocabulary } from "./protocol";

export let module: WebAssembly.Module;
export let vocabulary: Vocabulary;

export async function loadModule(): Promise<void> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the engine did not arrive: status ${response.status}`);
  // Streaming needs a MIME type that not every static host sends.
  module = await WebAssembly.compile(await response.arrayBuffer());
  await init({ module_or_path: module });
  vocabulary = JSON.parse(engine.vocabulary());
}

export function statements(script: string): Statement[] {
  return JSON.parse(engine.statements(script));
}

/** The tokens of a text that starts inside so many braces. */
export function tokens(text: string, braces = 0): Token[] {
  return JSON.parse(engine.tokens(text, braces));
}
