// Takes the picture of the built playground for the README and the manual.

import { chromium } from "@playwright/test";
import { preview } from "vite";
import { executable } from "./browsers.js";

const server = await preview();
const browser = await chromium.launch({ executablePath: executable("chromium") });
const page = await browser.newPage({ viewport: { width: 1120, height: 862 }, deviceScaleFactor: 1.5 });
await page.goto(`${server.resolvedUrls?.local[0]}`);
await page.getByRole("radio", { name: "Math" }).check();
await page.locator(".katex").first().waitFor();
await page.locator(".notice").evaluate((notice) => notice.remove());
await page.waitForLoadState("networkidle");
await page.locator(".canvas circle").nth(7).hover();
await page.screenshot({ path: "../docs/playground.png" });
await browser.close();
await server.close();
