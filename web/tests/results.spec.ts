import { expect, test } from "./playground";

const TRIANGLE = "T := [n] -> { S[i, j] : 0 <= j <= i < n };\n";

test("a value is text, mathematics or isl's notation, and can be copied", async ({ site, page }) => {
  await site.open(`${TRIANGLE}card T;`);
  const value = site.line(2).locator(".value");
  await expect(value).toHaveText("[n] -> { n * (n + 1)/2 : n >= 1 }");
  await page.getByRole("radio", { name: "Math" }).check();
  await expect(value.locator("math mfrac")).toHaveCount(1);
  await page.getByRole("radio", { name: "isl" }).check();
  await expect(value).toHaveText("[n] -> { (1/2 * n + 1/2 * n^2) : n > 0 }");
  const menu = site.button("Copy or save", site.line(2));
  await site.pick(menu, "Copy in isl's notation");
  await expect.poll(() => site.clipboard()).toBe(await value.textContent());
  await site.pick(menu, "Copy as LaTeX");
  await expect.poll(() => site.clipboard()).toContain("\\frac{");
  await site.append("\n1 / 4;\n([n] -> { n }) / ([n] -> { n + 2 });");
  await expect(site.line(3)).toHaveText("1/4 = 0.25");
  await expect(site.line(4).locator("output")).toHaveText("value 3/4 = 0.75");
});

test("tables are tables", async ({ site }) => {
  await site.open("table { [i] -> [2i] : 1 <= i <= 3 };\n{ A[4:5] };\ntable [n] -> { [n:n + 1] };");
  await expect(site.line(1).getByRole("cell")).toHaveText(["1", "2", "2", "4", "3", "6"]);
  await site.pick(site.button("Copy or save", site.line(2)), "Show as a table");
  await expect(site.line(2).getByRole("cell")).toHaveText(["4", "5"]);
  await site.line(3).getByRole("slider").fill("8");
  await expect(site.line(3).getByRole("table").last().getByRole("cell")).toHaveText(["8", "8", "8", "9"]);
  await site.append("\ntable { [1:3000] };");
  await site.button("2,800 more rows").click();
  await site.button("2,000 more rows").click();
  await expect(site.line(4).locator("td").last()).toHaveText("3000");
});

test("pictures and counts follow the sliders, and the slider that is held stays put", async ({ site }) => {
  await site.open(`${TRIANGLE}T;\ncard T;\n[n, m] -> { : n < m };\nlexmax T;`);
  const slider = site.line(3).getByRole("slider", { name: "n" });
  await expect(site.line(2).locator("output")).toHaveText("21 points");
  await site.idle();
  await slider.focus();
  const before = await slider.boundingBox();
  await slider.fill("9");
  await expect(site.line(2).locator("output")).toHaveText("45 points");
  await expect(site.line(3).locator("output")).toHaveText("value 45");
  // One more circle is in the legend.
  await expect(site.line(2).locator(".canvas circle")).toHaveCount(46);
  await expect
    .poll(async () => Math.abs(((await slider.boundingBox())?.y ?? NaN) - (before?.y ?? NaN)))
    .toBeLessThan(2);
  await expect(site.line(4).getByRole("slider")).toHaveCount(2);
  await expect(site.line(4).locator("output")).toHaveText("does not hold");
  await expect(site.line(5)).toContainText("{ S[i = 8, j = 8] }");

  const n = 10n ** 20n;
  await site.line(3).getByRole("textbox").fill(`${n}`);
  await expect(site.line(2).locator("output")).toHaveText(`${((n * (n + 1n)) / 2n).toLocaleString("en")} points`);
  await expect(site.line(2)).toContainText("too many to draw");
});

test("the value of an assignment unfolds", async ({ site }) => {
  await site.open(TRIANGLE);
  await expect(site.line(1)).toContainText("0 <= j <= i < n");
  await expect(site.line(1).getByRole("slider")).toHaveCount(0);
  await site.button("T", site.line(1)).click();
  await expect(site.line(1).locator(".canvas circle")).toHaveCount(22);
});

test("pointing at a point shows its coordinates, its tile and its dependences", async ({ site, page }) => {
  await site.open(`${TRIANGLE}plot (T, { S[i, j] -> S[i + 1, j] }, { S[i, j] -> tile[i // 2] });`);
  const tip = page.getByRole("tooltip");
  await site.line(2).locator(".canvas circle").nth(4).hover();
  await expect(tip).toHaveText(/^S\[2, 1\] in tile\[1\]from S\[1,\s1\]to S\[3,\s1\]$/);
  await expect(site.line(2).locator(".arrow.lit")).toHaveCount(2);
  await page.getByRole("application").press("ArrowUp");
  await expect(tip).toHaveText(/^S\[2, 2\] in tile\[1\]to S\[3,\s2\]$/);
});

test("a plot can be saved", async ({ site }) => {
  await site.open("plot { [i, j] -> [i + j] : 0 <= i, j < 3 };");
  const save = (item: string) => site.download(() => site.pick(site.button("Copy or save"), item));
  expect((await save("Save as SVG")).bytes.toString()).toMatch(/^<svg.*\[2, 2\] → 4/s);
  expect((await save("Save as PNG")).bytes.subarray(1, 4).toString()).toBe("PNG");
});

test("sliders of one name start together, and their fields show what holds", async ({ site }) => {
  await site.open("C := [n] -> { [i, j, k] : 0 <= k <= j <= i < n };\ncard C;\nplot C;");
  const [field, count] = [site.line(2).getByRole("textbox"), site.line(2).locator("output")];
  await expect(site.line(3).locator("output")).toHaveText("10 points");
  await expect(count).toHaveText("value 10");
  await field.fill("4");
  // As under a finger, the slider moves while the field keeps the focus.
  await site
    .line(2)
    .getByRole("slider")
    .evaluate((slider: HTMLInputElement) => {
      slider.value = "5";
      slider.dispatchEvent(new Event("input"));
    });
  await expect(count).toHaveText("value 35");
  await expect(field).toHaveValue("5");
  for (const text of ["1,000", "1.5"]) {
    await field.fill(text);
    await expect(field).toHaveAccessibleDescription(/whole number.*n is still 5/);
  }
  await field.blur();
  await expect(field).toHaveValue("5");
});
