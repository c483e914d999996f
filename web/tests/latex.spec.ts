import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { initSync, statements, Worksheet } from "../generated/zpoly_web";
import { TOUR } from "../src/content/tour";
import type { Outcome, Statement } from "../src/engine/protocol";
import { expect, onDisk, repositoryFile, test } from "./playground";

/** Names and text that TeX would take for commands. */
const AWKWARD = String.raw`
[n_1, _m, size2'] -> { S_0[i', x_, a__b] -> [_[i'] -> T1[x_]] : 0 <= i' < n_1 + _m and x_ mod 3 = size2' };
"# $ % & ~ _ ^ \ { } < > | -- é"; table (("a_b", "50%"), ("[x]", "*"), ("&", -1)); table { A_1[1:300] };`;

test("TeX compiles what the examples of all operators give as LaTeX", () => {
  initSync({ module: readFileSync(new URL("../generated/zpoly_web_bg.wasm", import.meta.url)) });
  const worksheet = new Worksheet(512);
  const examples = repositoryFile("docs/operators.md").match(/(?<=^> ).*/gm) ?? [];
  const [formulas, tables] = [new Set<string>(), new Set<string>()];
  for (const script of [AWKWARD, ...TOUR.map((step) => step.script), ...examples]) {
    for (const [depth, { source }] of (JSON.parse(statements(script)) as Statement[]).entries()) {
      const { results, hasFailed } = JSON.parse(worksheet.run(depth, source)) as Outcome;
      if (script === AWKWARD) expect(hasFailed, source).toBe(false);
      for (const result of results) {
        if (result.latex) formulas.add(`\\[ ${result.latex} \\]`);
        for (const table of result.tables ?? []) tables.add(table.latex);
      }
    }
  }
  expect(formulas.size).toBeGreaterThan(100);
  expect(tables.size).toBeGreaterThan(2);

  const body = [...formulas, ...tables].join("\n\n");
  const document = `\\documentclass{article}\n\\usepackage{amsmath}\n\\begin{document}\n${body}\n\\end{document}\n`;
  const [path = ""] = onDisk({ "all.tex": document });
  const options = ["-interaction=nonstopmode", "-no-shell-escape", path];
  const { error, status, stdout } = spawnSync("latex", options, { cwd: dirname(path), encoding: "utf8" });
  expect(error).toBeUndefined();
  expect(stdout.match(/^!.*(\n.*){3}/gm) ?? []).toEqual([]);
  expect(status).toBe(0);
});
