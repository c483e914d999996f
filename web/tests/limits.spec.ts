import { ENDLESS, expect, test } from "./playground";

test("typing, completion and sliders go on while a statement runs, and Stop ends only that one", async ({
  site,
  page,
}) => {
  await site.visit("new");
  await site.setting("10 min");
  await site.editor.fill(`a := 6;\n[n] -> { [1:n] };\n${ENDLESS}\n`);
  await expect(page.getByText("Running line 3")).toBeVisible();
  await site.editor.pressSequentially("a * lengt");
  await page.getByRole("option", { name: "length" }).click();
  await site.editor.pressSequentially(" (1..7);");
  await site.line(2).getByRole("slider").fill("3");
  await expect(site.line(2).locator("output")).toHaveText("3 points");
  await expect(site.line(4)).toContainText("waiting");

  await site.button("Stop").click();
  await expect(site.line(3)).toContainText("stopped");
  await expect(site.line(4)).toHaveText("42");
  await expect(site.editor).toBeFocused();
  await site.button("Run again").click();
  await expect(page.getByText("Running line 3")).toBeVisible();
  await page.keyboard.press("Control+.");
  await expect(site.line(3)).toContainText("stopped");
});

test("an edit ends a statement that is no longer there", async ({ site }) => {
  await site.visit("new");
  await site.setting("10 min");
  await site.editor.fill(`a := 6;\n${ENDLESS}`);
  await expect(site.button("Stop")).toBeVisible();
  await site.editor.fill("a := 6;\na + 1;");
  await expect(site.line(2)).toHaveText("7");
});

test("the page goes on after the limit on time", async ({ site }) => {
  await site.visit("new");
  await site.setting("2 s");
  await site.editor.fill(`a := 6;\nb := do ${ENDLESS} 1 end;\nb;\na + 1;`);
  await expect(site.line(2)).toContainText("more than 2 s");
  await expect(site.line(3)).toHaveText("needs a value that failed above");
  await expect(site.line(4)).toHaveText("7");
});

test("the page goes on after the limit on memory, and after the end of the stack", async ({ site }) => {
  await site.visit("new");
  await site.setting("128 MB");
  const nested = `${"(".repeat(400)}a${")".repeat(400)}`;
  await site.editor.fill(`a := 6; s := "x";\nwhile True do s := s + s; end;\nf(n) := 1 + f(n + 1);\nf(0);\n${nested};`);
  await expect(site.line(2)).toContainText("more than 128 MB");
  await expect(site.line(4).getByRole("img", { name: "error" })).toBeVisible();
  await expect(site.line(5)).toHaveText("6");
});

test("a second Stop, during the replay, keeps all results, and a faded one cannot be copied", async ({
  site,
  page,
}) => {
  await site.visit("new");
  await site.setting("10 min");
  const script = `a := 6;\n${ENDLESS}\na + 1;`;
  await site.editor.fill(script.replace(ENDLESS, ""));
  await expect(site.line(3)).toHaveText("7");
  await site.editor.fill(script.replace("6", "8"));
  await site.button("Copy or save", site.line(3)).click();
  await expect(page.getByRole("menuitem", { name: "Copy in isl's notation" })).toBeDisabled();
  await page.keyboard.press("Escape");
  await expect(page.getByText("Running line 2")).toBeVisible();

  // The next worker gets no call, so its replay lasts for as long as the test needs.
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = (message) => {
      if (Array.isArray(message)) Worker.prototype.postMessage = postMessage;
    };
  });
  await site.button("Stop").click();
  await expect(page.getByText("Running line 1 again")).toBeVisible();
  await site.button("Stop").click();
  await expect(page.locator(".status")).toContainText("Stopped");
  await expect(site.line(1)).toHaveText("a8");
  await expect(site.line(2)).toContainText("stopped");
  await site.button("Continue").click();
  await expect(site.line(3)).toHaveText("9");
  await expect(site.editor).toBeFocused();
});

test("many short statements can be stopped too", async ({ site, page }) => {
  await site.open("for k in 1..10000 do x := k; end;\n".repeat(1000));
  await expect(page.locator(".status")).toContainText("Running line");
  await site.button("Stop").click();
  await expect(page.locator(".status")).toContainText("Stopped");
  await site.idle();
});
