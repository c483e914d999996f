// The scripts and the kernels of `scripts/`, as worksheets.

import type { TextFile } from "../engine/protocol";
import { newSheet, type Sheet } from "../state/sheet";

export interface Example {
  name: string;
  group: "script" | "kernel";
  /** The opening comment of a script, or the loops of a kernel. */
  summary: string;
  sheet: Sheet;
}

const FILES: TextFile[] = Object.entries(
  import.meta.glob<string>(["../../../scripts/*.iscc", "../../../scripts/scops/*"], {
    query: "?raw",
    import: "default",
    eager: true,
  }),
).map(([path, text]) => ({ name: path.replace("../../../scripts/", ""), text }));

/** The files of `scripts/` that a script names, from that folder or from the one above. */
export function filesNamedIn(script: string): TextFile[] {
  const underBothNames = FILES.flatMap((file) => [file, { ...file, name: `scripts/${file.name}` }]);
  return underBothNames.filter(({ name }) => script.includes(`"${name}"`));
}

function ofScript({ name: path, text }: TextFile): Example {
  const name = path.replace(".iscc", "");
  const title = name.replace(/^.|\bc\b/g, (letter) => letter.toUpperCase()).replaceAll("-", " ");
  const comment = (text.match(/^(# .*\n)+/)?.[0] ?? "").replace(/^# /gm, "").replaceAll("\n", " ").trim();
  return {
    name,
    group: "script",
    summary: comment,
    sheet: newSheet({ title, script: text, files: filesNamedIn(text) }),
  };
}

function ofKernel({ name: path, text }: TextFile): Example {
  const name = path.replace("scops/", "");
  const script = `# The report on ${name} is under its own tab. A script can ask more.\nP := read "${name}";\n\nparallel_loops P;\ncodegen P;\n`;
  const summary = name.endsWith(".c") ? text.slice(text.search(/^ *for \(/m)).replace(/^ {2}/gm, "") : text;
  const sheet = newSheet({ title: name, script, files: [{ name, text }], shownFile: name });
  return { name, group: "kernel", summary: summary.split("\n#")[0] ?? "", sheet };
}

export const EXAMPLES: Example[] = FILES.flatMap((file) => {
  if (file.name.endsWith(".iscc")) return [ofScript(file)];
  // A C file that only produced one of Polly's files has no region of its own.
  return !file.name.endsWith(".c") || file.text.includes("#pragma scop") ? [ofKernel(file)] : [];
});
