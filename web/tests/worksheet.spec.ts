import { expect, test } from "./playground";

test("results follow the typing, and an edit reaches the statements that depend on it", async ({ site, page }) => {
  await site.visit("new");
  await site.editor.pressSequentially("N := 10;\ncard { [i] : 0 <= i < N };");
  await expect(site.line(2)).toHaveText("10");
  await page.keyboard.press("Control+Home");
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("0");
  await expect(site.line(2)).toHaveText("100");
  await page.keyboard.press("Shift+Control+K");
  await expect(site.line(1)).toContainText("N is not declared");
});

test("each result is level with its statement, however tall those above it are, and Tab leads to it", async ({
  site,
  page,
}) => {
  await site.open(
    `plot { [0:4, 0:4] };\n"${"a long line ".repeat(20)}";\n# a comment\n1;\n2; 3;\n${"4;\n".repeat(300)}5;`,
  );
  await site.idle();
  const offset = async (line: number, text: string) => {
    const statement = await site.editor.getByText(text, { exact: true }).locator("..").boundingBox();
    return Math.abs(((await site.line(line).boundingBox())?.y ?? NaN) - (statement?.y ?? NaN));
  };
  await expect.poll(() => offset(4, "1")).toBeLessThan(1);
  await expect(site.line(5)).toHaveText("23");
  await site.editor.press("Control+End");
  await expect.poll(() => offset(306, "5")).toBeLessThan(1);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Tab");
  await expect(site.line(305)).toBeFocused();
  await page.keyboard.press("Shift+Tab");
  await expect(site.editor).toBeFocused();
  await page.setViewportSize({ width: 900, height: 900 });
  await expect.poll(() => offset(306, "5")).toBeLessThan(1);
});

test("errors and warnings are underlined in place, with their hints", async ({ site, page }) => {
  await site.open(
    'Domain := { [1] };\n"😀"; X := lexmin Domian;\n{ [1] } + { [2] } * { [2] };\nX;\nf(x) := x + y;\nf(1);',
  );
  await expect(page.locator(".cm-lintRange-error")).toHaveText(["Domian", "y"]);
  await expect(page.locator(".cm-lintRange-warning")).toHaveText("*");
  await expect(site.line(2)).toContainText("did you mean Domain?");
  await expect(site.line(4)).toHaveText("needs a value that failed above");
  await expect(site.line(6)).toContainText("called at line 6");
  await page.locator(".cm-lintRange-error").first().hover();
  await expect(page.locator(".cm-tooltip-lint")).toContainText("did you mean Domain?");
  await site.editor.press("Control+Home");
  await page.keyboard.insertText("# moved down\n");
  await expect(site.line(7)).toContainText("called at line 7");
  await expect(page.locator(".cm-lintRange-error")).toHaveText(["Domian", "y"]);
});

test("colours, completion and help come from the engine", async ({ site, page }) => {
  await site.open("Domain := { S[i] :\n  exists k : i = 2k and 0 <= i < 9 }; # even\n");
  await expect(site.editor.locator(".tuple")).toHaveText("S");
  await expect(site.editor.locator(".keyword")).toHaveText(["exists", "and"]);
  await site.editor.press("Control+End");
  for (const [typed, word] of [
    ["lexma", "lexmax"],
    [" Dom", "Domain"],
  ] as const) {
    await page.keyboard.type(typed);
    await expect(page.getByRole("option", { selected: true })).toContainText(word);
    await page.getByRole("option", { selected: true }).click();
  }
  await expect(site.line(3)).toContainText("S[i = 8]");
  await site.editor.getByText("lexmax").hover();
  await expect(page.locator(".explanation")).toContainText("lexmax set → set");
  await page.keyboard.press("Home");
  await page.keyboard.press("F1");
  await expect(page.getByRole("dialog")).toContainText("lexmax map → map");
  await page.getByRole("searchbox").fill("isl_set_project_out");
  await expect(page.locator(".help")).toContainText("project_out");
  await page.getByRole("searchbox").fill("farkas");
  await page.getByRole("dialog").getByRole("link", { name: "Farkas coefficients" }).click();
  await expect(page.getByRole("heading", { name: "Farkas coefficients" })).toBeInViewport();
});

test("a loop that prints very much shows only the start", async ({ site }) => {
  await site.open("for k in 1..5000 do k; end;\n10^5000;");
  await expect(site.line(1)).toContainText("and 4,800 more results");
  await site.line(2).getByRole("button", { name: "more characters" }).click();
  await expect(site.line(2)).toHaveText(`1${"0".repeat(5000)}`);
});

test("the gaps beside tall results leave the text alone", async ({ site, page }) => {
  await site.open("plot { [0] };\n\nplot { [1] };\nplot { [2] };\n");
  await expect(page.getByRole("application")).toHaveCount(3);
  // Text that arrives without keys, as from a phone, makes the editor read its lines back from the page.
  await site.append("1;\nplot { [3] };");
  await expect(page.getByRole("application")).toHaveCount(4);
  await page.keyboard.insertText("\n2;");
  await page.keyboard.press("Control+Home");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.insertText("3;");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Home");
  await page.keyboard.press("Backspace");
  const saved = await site.download(() => site.pick(site.button("Worksheets"), "Download the script"));
  expect(saved.bytes.toString()).toBe("plot { [0] };\n3;plot { [1] };\nplot { [2] };\n1;\nplot { [3] };\n2;");
});

test("after any edits, the results are those of running the script from its start", async ({ site }) => {
  let seed = 1;
  const below = (bound: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % bound;
  };
  const name = () => (["a", "b", "c"] as const)[below(3)] ?? "a";
  const statement = () => ({ target: below(3) > 0 ? name() : undefined, operand: name(), addend: below(4) });
  const statements = Array.from({ length: 8 }, statement);
  await site.visit("new");
  for (let round = 0; round < 15; round++) {
    statements.splice(below(statements.length), below(2), ...Array.from({ length: below(3) }, statement));
    const values = { a: 100, b: 200, c: 300 };
    const expected = statements.map(({ target, operand, addend }) => {
      const value = values[operand] + addend;
      if (target) values[target] = value;
      return `${target ?? ""}${value}`;
    });
    const lines = statements.map(
      ({ target, operand, addend }) => `${target ? `${target} := ` : ""}${operand} + ${addend};`,
    );
    await site.editor.fill(["a := 100; b := 200; c := 300;", ...lines].join("\n"));
    await site.idle();
    await expect(site.page.locator(".results > li")).toHaveText(["a100b200c300", ...expected]);
  }
});

test("a set can be typed over several lines, and Enter takes only a likely completion", async ({ site, page }) => {
  await site.open("Rows := 4;\n");
  await site.editor.press("Control+End");
  const typeAndEnter = async (text: string) => {
    await page.keyboard.type(text);
    await expect(page.getByRole("option", { name: "Rows" })).toBeVisible();
    // A list that has just opened takes no keys.
    await page.waitForTimeout(100);
    await page.keyboard.press("Enter");
  };
  await typeAndEnter("card { [row] : 0 <= row");
  await page.keyboard.type("< Rows };\ncard ({\n[1]\n});\n");
  await typeAndEnter("Ro");
  await page.keyboard.type(";");
  expect(await site.script()).toBe("Rows := 4;\ncard { [row] : 0 <= row\n< Rows };\ncard ({\n[1]\n});\nRows;");
  await expect(site.line(2)).toHaveText("4");
});
