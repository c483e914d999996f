import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

export { expect };

export const ENDLESS = "while True do spin := 1; end;";

export function repositoryFile(path: string): string {
  return readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
}

/** Writes files into the test's own folder, and gives their paths. */
export function onDisk(files: Record<string, string | Buffer>): string[] {
  return Object.entries(files).map(([name, contents]) => {
    const path = base.info().outputPath(name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents);
    return path;
  });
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

  /** Drops files and folders of this computer, as a user does. */
  async drop(...files: string[]) {
    const session = await this.page.context().newCDPSession(this.page);
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await session.send("Input.dispatchDragEvent", {
        type,
        x: 200,
        y: 300,
        data: { items: [], files, dragOperationsMask: 1 },
      });
    }
  }

  async follow(link: string) {
    await this.page.getByRole("navigation", { name: "Site" }).getByRole("link", { name: link }).click();
  }

  async script(): Promise<string> {
    return (await this.editor.locator(".cm-line").allTextContents()).join("\n");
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
