import { gzipSync } from "node:zlib";
import type { Page, Response } from "@playwright/test";
import axe from "axe-core";
import { expect, test } from "./playground";

test("the first load is under 2.5 MB compressed", async ({ site, page }) => {
  const responses: Response[] = [];
  page.on("response", (response) => response.url().startsWith("http") && responses.push(response));
  await site.visit("");
  await expect(page.getByRole("application")).toBeVisible();
  await page.evaluate(() => document.fonts.ready);
  // The browser keeps no copy of a body as large as the engine.
  const size = async (it: Response) => gzipSync(await (await page.request.get(it.url())).body()).length;
  const total = (await Promise.all(responses.map(size))).reduce((sum, bytes) => sum + bytes);
  console.log(`The first load is ${(total / 1e6).toFixed(2)} MB with gzip.`);
  expect(responses.some((response) => response.url().endsWith(".wasm"))).toBe(true);
  expect(total).toBeLessThan(2_500_000);
});

test("it works from the keyboard alone", async ({ site, page }) => {
  const tabTo = async (role: "slider" | "application" | "button", name: string | RegExp) => {
    const target = page.getByRole(role, { name });
    await expect(target).toBeVisible();
    const isReached = () => target.evaluate((element) => element === document.activeElement);
    for (let presses = 0; presses < 30 && !(await isReached()); presses++) await page.keyboard.press("Tab");
    await expect(target).toBeFocused();
  };
  await site.visit("new");
  await expect(site.editor).toBeFocused();
  await page.keyboard.type("plot [n] -> { [i] : 0 <= i < n };");
  await site.idle();
  await tabTo("slider", "n");
  await page.keyboard.press("ArrowRight");
  await expect(page.locator("output")).toHaveText("7 points");
  await tabTo("application", /Picture/);
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("tooltip")).toHaveText("[1]");
  await tabTo("button", "Copy or save");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("menuitem").first()).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect.poll(() => site.clipboard()).toContain("\\le");
  await expect(site.button("Copy or save")).toBeFocused();
});

async function violations(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const found = await page.evaluate<axe.AxeResults>('axe.run({ runOnly: ["wcag2a", "wcag2aa"] })');
  return found.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 360],
] as const) {
  test(`in ${colorScheme} at ${width} pixels, each page fits and meets the WCAG checks`, async ({ site, page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const titles = {
      "": "Welcome",
      "tour/3": "Combining",
      "example/columns.c": "columns.c",
      examples: "Examples",
      "manual/library": /library/i,
    };
    for (const [address, title] of Object.entries(titles)) {
      await site.visit(address);
      await expect(page.locator("h1")).toContainText(title);
      await site.idle();
      expect(await violations(page), address).toEqual([]);
      const isTooWide = (element: Element) => element.scrollWidth > element.clientWidth;
      for (const frame of ["body", ".header nav", "main"])
        expect(await page.locator(frame).evaluate(isTooWide), `${frame} at ${address}`).toBe(false);
    }
    await expect(page.locator("html")).toHaveCSS("color-scheme", colorScheme);
  });
}

test("on a phone a result stands under its statement, and a chosen theme stays", async ({ site, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await site.open("plot { [0:2, 0:2] };\nnext := 1;");
  await expect(page.getByRole("application")).toBeVisible();
  const [first, result, second] = await Promise.all(
    [site.editor.getByText("plot"), site.line(1), site.editor.getByText("next")].map((it) => it.boundingBox()),
  );
  expect(result?.y).toBeGreaterThanOrEqual((first?.y ?? NaN) + (first?.height ?? NaN));
  expect(second?.y).toBeGreaterThanOrEqual((result?.y ?? NaN) + (result?.height ?? NaN));
  await site.setting("Dark");
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});

test("on a phone, axes can be read, a long formula scrolls, and nothing covers the work", async ({ site, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  const script =
    "plot [n] -> { [i, j] : 0 <= j <= i < n };\ncard [n, m] -> { [i, j, k] : 0 <= i < n and 0 <= 3j <= i + m and 0 <= 5k <= j };\n";
  await site.open(script, { positions: [["n", "24"]] });
  await expect(site.line(1).locator("output")).toHaveText("300 points");
  const numbers = await page
    .locator(".canvas text")
    .filter({ hasText: /^\s*\d+\s*$/, visible: true })
    .all();
  const boxes = await Promise.all(numbers.map((number) => number.boundingBox()));
  expect(boxes.length).toBeGreaterThan(8);
  for (const box of boxes) {
    expect(box?.height).toBeGreaterThan(11);
    const overlaps = (other: typeof box) =>
      box && other && Math.abs(other.x - box.x) < box.width && Math.abs(other.y - box.y) < box.height;
    expect(boxes.filter(overlaps)).toHaveLength(1);
  }

  await page.getByRole("radio", { name: "Math" }).check();
  const formula = site.line(2).locator(".formula:has(.katex)");
  await formula.focus();
  await page.keyboard.press("ArrowRight");
  await expect.poll(() => formula.evaluate((element) => element.scrollLeft)).toBeGreaterThan(0);

  await site.editor.press("Control+End");
  await page.keyboard.type("lexm");
  await expect(page.locator(".cm-completionInfo")).toBeAttached();
  await expect(page.locator(".cm-completionInfo")).toBeHidden();
  await page.getByRole("option", { name: "lexmin" }).click();

  await site.visit("tour/1");
  await page.getByRole("button", { name: "Points and sets" }).click();
  expect((await page.getByRole("region", { name: "Tour" }).boundingBox())?.height).toBeLessThan(60);
});
