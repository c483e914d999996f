import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

export { expect };

export const ENDLESS = "while True do spin := 1; end;";

export function repositoryFile(path: string): string {
  return readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
}

export function linkAddress(sheet: object): string {
  return `link/${gzipSync(JSON.stringify({ title: "Test", ...sheet })).toString("base64url")}`;
}

export class Playground {
  readonly editor: Locator;

  constructor(readonly page: Page) {
    this.editor = page.getByRole("textbox", { name: "Script", exact: true });
  }

  async visit(address: string) {
    await this.page.goto(`./#/${address}`);
    await expect(this.page.getByRole("navigation", { name: "Site" })).toBeVisible();
  }

  async open(script: string, rest: object = {}) {
    await this.visit(linkAddress({ script, ...rest }));
  }

  async idle() {
    await expect(this.page.locator("[aria-busy=true]")).toHaveCount(0);
  }

  /** The results of the statements that start on a line. */
  line(number: number): Locator {
    return this.page.getByRole("listitem", { name: `Line ${number}`, exact: true });
  }

  button(name: string, within: Locator | Page = this.page): Locator {
    return within.getByRole("button", { name, exact: true });
  }

  async pick(menu: Locator, item: string) {
    await menu.click();
    await this.page.getByRole("menuitem", { name: item }).click();
  }

  async append(text: string) {
    await this.editor.press("Control+End");
    await this.page.keyboard.insertText(text);
  }

  async download(action: () => Promise<void>) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
  }

  async chooseFiles(files: Record<string, string | Buffer>) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button("Open a file").click()]);
    await chooser.setFiles(
      Object.entries(files).map(([name, it]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(it) })),
    );
  }

  async setting(option: string) {
    await this.button("Settings").click();
    await this.page.getByRole("radio", { name: option, exact: true }).check();
    await this.page.keyboard.press("Escape");
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}

/** Every test also checks that the page throws nothing, and asks for nothing outside its own folder. */
export const test = base.extend<{ site: Playground }>({
  site: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(`${error.stack}`));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on(
      "request",
      (it) => it.url().startsWith(`${baseURL}`) || /^(blob|data):/.test(it.url()) || faults.push(it.url()),
    );
    await use(new Playground(page));
    expect(faults).toEqual([]);
  },
});
