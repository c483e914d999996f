import { expect, repositoryFile, test } from "./playground";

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
