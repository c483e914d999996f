import { expect, onDisk, repositoryFile, test } from "./playground";

const KERNEL = repositoryFile("scripts/scops/columns.c");

test("a dropped C file gets its report and its optimised code, which follow its text", async ({ site, page }) => {
  await site.visit("new");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "k.c"));
    return transfer;
  }, KERNEL);
  await site.editor.dispatchEvent("drop", { dataTransfer });
  const loops = page.getByRole("table", { name: "Loops" });
  await expect(loops.getByRole("row").nth(1)).toContainText("parallel");

  await page.getByRole("radio", { name: "Optimised code" }).check();
  const fast = await site.download(() => site.button("Download k-fast.c").click());
  expect(fast.bytes.toString()).toContain("#pragma omp parallel");
  await page.getByLabel("Use threads").uncheck();
  await expect(page.locator(".findings pre")).not.toContainText("#pragma omp parallel");

  await page.getByRole("radio", { name: "Report" }).check();
  const editor = page.getByRole("textbox", { name: "k.c" });
  await editor.fill(KERNEL.replace("A[i - 1][j]", "A[i][j - 1]"));
  await expect(loops.getByRole("row").nth(1)).toContainText("in order");
  await editor.fill(KERNEL.replace("A[i - 1][j]", "A[i - 1][j] ]"));
  await expect(page.locator(".file .cm-lintRange-error")).toHaveText("]");
  await site.button("Script").click();
  await expect(site.editor).not.toContainText("pragma");
});

test("`read`, `parse_file` and `source` see opened files, and what `write` makes can be downloaded", async ({
  site,
  page,
}) => {
  await site.open(
    '(parse_file "k.c")[0];\nP := read "h.jscop";\nsource "lib.iscc";\nwrite "out/set.txt" { [two + 0] };\nread "out/set.txt";',
  );
  await expect(site.line(1)).toContainText("drop it on this page");
  const jscop = repositoryFile("scripts/scops/horner.jscop");
  await site.chooseFiles({ "k.c": KERNEL, "h.jscop": jscop, "lib.iscc": "two := 2;" });
  await expect(site.line(1)).toContainText("S[j, i]");
  await expect(site.line(2)).toContainText("SCoP");
  await expect(site.line(5)).toContainText("{ [2] }");
  const written = await site.download(() => site.button("Download out/set.txt").click());
  expect([written.name, written.bytes.toString()]).toEqual(["set.txt", "{ [2] }\n"]);

  await site.button("h.jscop").click();
  await expect(page.getByRole("table", { name: "Dependences" })).toBeVisible();
  await site.button("Remove h.jscop").click();
  await expect(site.line(2)).toContainText("no such file");
  await site.button("Undo").click();
  await site.button("Script").click();
  await expect(site.line(2)).toContainText("SCoP");
});

test("a script opens however it was saved, and a binary file is refused", async ({ site, page }) => {
  await site.visit("new");
  const text = '"é";\r\nunknown;\r\n';
  const encoded = [Buffer.from(`\ufeff${text}`), Buffer.from(`\ufeff${text}`, "utf16le"), Buffer.from(text, "latin1")];
  for (const [index, bytes] of encoded.entries()) {
    await site.chooseFiles({ [`script${index}.iscc`]: bytes });
    await expect(page.getByLabel("Title")).toHaveValue(`script${index}`);
    await expect(site.line(1)).toHaveText("é");
    await expect(page.locator(".cm-lintRange-error")).toHaveText("unknown");
  }
  await site.chooseFiles({ "a.out": Buffer.from([127, 69, 0, 0]) });
  await expect(page.getByText("Cannot open a.out: it is binary")).toBeVisible();
});

const sized = (include: string) =>
  `#include ${include}\n#ifndef N\n#define N 100\n#endif\nvoid f(double A[N]) {\n#pragma scop\nfor (int i = 0; i < N; i++) A[i] = 0;\n#pragma endscop\n}\n`;

test("a dropped header is found however it is included, and stays behind its kernel", async ({ site, page }) => {
  const findings = page.locator(".findings");
  await site.visit("new");
  await site.drop(...onDisk({ "config.h": "#define N 77\n", "k.c": sized("<config.h>") }));
  await expect(findings).toContainText("N is 77");
  await page.getByRole("textbox", { name: "k.c" }).fill(sized('"inc/sizes.h"'));
  await expect(findings).toContainText("drop it on this page");
  await site.drop(...onDisk({ "sizes.h": "#define N 55\n" }));
  await expect(findings).toContainText("N is 55");
  await site.button("config.h").click();
  await expect(findings).toContainText("can use this header");
  await site.idle();
  await expect(findings.locator(".message")).toHaveCount(0);

  await site.visit("new");
  const project = {
    "p/inc/config.h": "#define N 33\n",
    "p/src/m.c": sized("<config.h>"),
    "p/m.o": "\0",
    "p/.git/HEAD": "",
  };
  onDisk(project);
  await site.drop(test.info().outputPath("p"));
  await expect(findings).toContainText("N is 33");
  await expect(page.getByText("Cannot open p/m.o")).toBeVisible();
  await expect(page.locator(".tabs > [title^='p/']")).toHaveCount(2);
});

test("a download has the latest edit, in the bytes and the line ends of the file", async ({ site, page }) => {
  const text = `const char *name = "café";\n${KERNEL}`.replaceAll("\n", "\r\n");
  await site.open('write "out.c" optimize (read "k.c");');
  await site.chooseFiles({ "k.c": Buffer.from(text, "latin1") });
  const saved = async (name: string) => (await site.download(() => site.button(`Download ${name}`).click())).bytes;
  expect((await saved("out.c")).toString("latin1")).toContain('"café"');
  await site.button("k.c").click();
  await page.getByRole("radio", { name: "Optimised code" }).check();
  await expect(page.locator(".findings pre")).toContainText('"café"');
  await page.getByRole("textbox", { name: "k.c" }).press("Control+Home");
  await page.keyboard.insertText("int übrig;");
  expect((await saved("k-fast.c")).toString("latin1")).toMatch(/^int übrig;const char \*name = "café";\r\n/);
  expect(await saved("k.c")).toEqual(Buffer.from(`int übrig;${text}`, "latin1"));
  for (const bytes of [Buffer.from("\ufeff// é"), Buffer.from("\ufeff// é", "utf16le")]) {
    await site.chooseFiles({ [`${bytes.length}.txt`]: bytes });
    expect(await saved(`${bytes.length}.txt`)).toEqual(bytes);
  }
});

test("a tab keeps its undo history and its settings, and a late Undo keeps what was typed", async ({ site, page }) => {
  const files = [{ name: "k.c", text: KERNEL }];
  await site.open("1;", { files, shownFile: "k.c" });
  const editor = page.getByRole("textbox", { name: "k.c" });
  await editor.press("Control+Home");
  await page.keyboard.insertText("/* mine */");
  await page.getByRole("radio", { name: "Optimised code" }).check();
  await page.getByLabel("Use threads").uncheck();
  await site.button("Script").click();
  await site.button("k.c").click();
  await expect(page.getByLabel("Use threads")).not.toBeChecked();
  await editor.press("Control+z");
  await expect(editor).not.toContainText("mine");

  await site.button("Remove k.c").click();
  await site.follow("Manual");
  await site.follow("Worksheet");
  await site.append("2;");
  await site.button("Undo").click();
  await page.reload();
  await expect(editor).toContainText("#pragma scop");
  await expect(page.locator(".script-editor .cm-content")).toHaveText("1;2;");
});

test("a file that is dropped on the tour or the manual joins the user's worksheet", async ({ site, page }) => {
  const [first = "", second = ""] = onDisk({ "a.txt": "{ [1] }", "b.txt": "{ [2] }" });
  await site.visit("tour/1");
  await site.drop(first);
  await expect(page).toHaveURL(/#\/sheet\//);
  const address = page.url();
  await site.follow("Manual");
  await expect(page.getByRole("heading", { name: "Tutorial" })).toBeVisible();
  await site.drop(second);
  await expect(page).toHaveURL(address);
  await expect(page.locator(".tabs button")).toHaveText(["Script", "a.txt", "b.txt", ""]);
});
