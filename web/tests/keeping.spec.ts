import { expect, linkAddress, Playground, test } from "./playground";

const SHEET = { script: 'read "set.txt";', files: [{ name: "set.txt", text: "[n] -> { [0:n] }" }] };

test("the script, the files and the sliders survive a reload, and a link holds them all", async ({
  site,
  page,
  browser,
}) => {
  await site.visit(linkAddress(SHEET));
  await site.line(1).getByRole("slider").fill("11");
  await site.append('\n"é ≤ 😀";');
  const expectAll = async (shown: Playground) => {
    await expect(shown.line(1).locator("output")).toHaveText("12 points");
    await expect(shown.line(2)).toHaveText("é ≤ 😀");
  };
  await expect(page).toHaveURL(/#\/sheet\//);
  await page.reload();
  await expectAll(site);
  await page.goto("./");
  await expectAll(site);

  await site.button("Share").click();
  await expect(page.getByLabel("Link")).toHaveValue(/#\/link\//);
  await site.button("Copy").click();
  await expect(page.getByRole("dialog")).toContainText("Copied");
  const stranger = new Playground(await browser.newPage());
  await stranger.page.goto(await site.clipboard());
  await expectAll(stranger);
  await stranger.page.close();
});

test("a link never overwrites the user's own worksheet", async ({ site, page }) => {
  await site.visit("new");
  await site.editor.fill('"mine";');
  await page.getByLabel("Title").fill("Own");
  await site.open('"theirs";', { title: "Own" });
  await expect(site.line(1)).toHaveText("theirs");
  await site.append(" 1;");
  await site.pick(site.button("Worksheets"), "Delete this worksheet");
  await expect(site.line(1)).toHaveText("mine");
  await site.button("Undo").click();
  await expect(site.line(1)).toHaveText("theirs1");
  await site.button("Worksheets").click();
  await page.getByRole("menuitem", { name: "Own" }).last().click();
  await expect(site.line(1)).toHaveText("mine");
});

test("two tabs with one worksheet keep each other's edits, and each undoes only its own", async ({
  site,
  page,
  context,
}) => {
  await site.visit("new");
  await site.editor.fill("1;");
  await expect(page).toHaveURL(/#\/sheet\//);
  const other = new Playground(await context.newPage());
  await other.page.goto(page.url());
  await other.append("2;");
  await expect(site.editor).toHaveText("1;2;");
  await site.append("3;");
  await expect(other.editor).toHaveText("1;2;3;");
  await other.editor.press("Control+z");
  await expect(site.editor).toHaveText("1;3;");
});

test("full storage is reported, the work stays on the page, and it is saved once there is room", async ({
  site,
  page,
}) => {
  await site.visit("new");
  await site.editor.fill(`# ${"old ".repeat(100)}`);
  await expect(page).toHaveURL(/#\/sheet\//);
  const old = page.url();
  await site.visit("new");
  await expect(site.editor).not.toContainText("old");
  await page.evaluate(() => {
    for (let size = 1 << 22; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`${size}`, "x".repeat(size));
      } catch {}
    }
  });
  await site.editor.fill("6 * 7;");
  await expect(page.getByRole("alert")).toContainText("not saved");
  await page.getByRole("link", { name: "Examples" }).click();
  await page.getByRole("link", { name: "Worksheet", exact: true }).click();
  await expect(site.line(1)).toHaveText("42");
  await page.goto(old);
  await expect(site.editor).toContainText("old");
  await site.pick(site.button("Worksheets"), "Delete this worksheet");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.reload();
  await expect(site.line(1)).toHaveText("42");
});

test("a damaged link says so, and one with something after it opens", async ({ site, page }) => {
  for (const [index, tail] of [">", "?utm_source=x", ").", "&a=b/c"].entries()) {
    await site.visit(linkAddress({ script: `${index};` }) + tail);
    await expect(site.line(1)).toHaveText(`${index}`);
  }
  const huge = linkAddress({ script: " ".repeat(20 << 20) });
  for (const address of [linkAddress(SHEET).slice(0, -9), "link/%%", linkAddress({ script: 7 }), huge]) {
    await site.visit("examples");
    await site.visit(address);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("This link is damaged");
  }
});

test("text from a link or a file stays text", async ({ site, page }) => {
  const markup = "<b id=made>&amp;</b>";
  const script = `"${markup}";\ntable ("${markup}",);\nplot (("x", "${markup}"), (1, 2), (2, 3));\nread "${markup}?";\n("${markup}", 1);`;
  const files = [{ name: `${markup}.c`, text: `#pragma scop\n${markup}\n#pragma endscop\n` }];
  await site.open(script, { title: markup, files });
  await page.getByRole("radio", { name: "Math" }).check();
  await expect(site.line(5).locator("math")).toHaveCount(1);
  for (const line of [1, 2, 3, 4]) await expect(site.line(line)).toContainText(markup);
  await page.getByTitle(`${markup}.c`).click();
  await expect(page.locator(".findings .message")).toContainText(markup);
  await expect(page.locator("#made")).toHaveCount(0);
});
