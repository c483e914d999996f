// Playwright cannot drive the system's Firefox, so Puppeteer does, through WebDriver BiDi.

import { type Browser, launch } from "puppeteer-core";
import { executable } from "../node/browsers";
import { ENDLESS, expect, linkAddress, repositoryFile, test } from "./playground";

let browser: Browser | undefined;
test.afterEach(() => browser?.close());

test("in Firefox, a link opens, results follow keys and sliders, Stop works, and all is kept", async ({ baseURL }) => {
  browser = await launch({ browser: "firefox", executablePath: executable("firefox-esr") });
  const [page = await browser.newPage()] = await browser.pages();
  const faults: unknown[] = [];
  page.on("pageerror", (error) => faults.push(error));
  await page.setViewport({ width: 1280, height: 900 });
  const textOf = (selector: string) =>
    expect.poll(() => page.$$eval(selector, (all) => all.map((it) => it.textContent).join("\n")), selector);
  const line = (number: number) => `.results [aria-label="Line ${number}"]`;

  const files = [{ name: "k.c", text: repositoryFile("scripts/scops/columns.c") }];
  await page.goto(
    `${baseURL}#/${linkAddress({ script: "T := [n] -> { [i, j] : 0 <= j <= i < n };\nplot T;\n", files })}`,
  );
  await textOf(`${line(2)} output`).toBe("21 points");
  await page.focus("input[type=range]");
  await page.keyboard.press("ArrowRight");
  await textOf(`${line(2)} output`).toBe("28 points");
  await page.hover(".canvas circle");
  await textOf(".tip").toBe("[0, 0]");

  await page.click(".cm-line:last-child");
  await page.keyboard.type(`${ENDLESS}\ncard T;`);
  await textOf(line(4)).toContain("waiting");
  await textOf(".status").toContain("Running line 3");
  await page.click('[aria-label="Stop"]');
  await textOf(line(4)).toContain("n * (n + 1)/2");
  await page.click(".toolbar .choice label:nth-child(2)");
  await textOf(`${line(4)} .katex annotation`).toContain("\\frac");
  await page.click(`${line(4)} [aria-haspopup]`);
  await textOf(".menu:popover-open").toContain("Copy as LaTeX");
  await page.keyboard.press("Escape");

  await page.click('[title="k.c"]');
  await textOf(".findings table").toContain("parallel");
  await page.reload();
  await textOf(".script-editor .cm-line:last-child").toBe("card T;");
  await page.click('[aria-label="Share"]');
  await expect.poll(() => page.$eval("dialog input", (input) => input.value)).toContain("#/link/");
  await page.keyboard.press("Escape");
  await page.click('a[href="#/manual"]');
  await textOf("article h1").toBe("Tutorial");
  expect(faults).toEqual([]);
});
