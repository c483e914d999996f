import { readdirSync } from "node:fs";
import { TOUR } from "../src/content/tour";
import { expect, repositoryFile, test } from "./playground";

const namesIn = (folder: string, extension: string) =>
  readdirSync(new URL(`../../${folder}`, import.meta.url)).flatMap((file) =>
    file.endsWith(extension) ? file.slice(0, -extension.length) : [],
  );

test("every script of `scripts/` is an example, and every example runs", async ({ site, page }) => {
  await site.visit("examples");
  const addresses = await page
    .locator(".cards a")
    .evaluateAll((links) => links.map((it) => `${it.getAttribute("href")}`.slice(2)));
  expect(addresses).toEqual(expect.arrayContaining(namesIn("scripts", ".iscc").map((name) => `example/${name}`)));
  await site.setting("1 min");
  for (const address of addresses) {
    await site.visit(address);
    await site.idle();
    await expect(page.locator(".status"), address).toHaveText("Ready");
    await expect(page.locator(".findings .error"), address).toHaveCount(0);
  }
});

test("the tour has a picture at each step, keeps edits, and ends at the examples", async ({ site, page }) => {
  await site.visit("");
  await page.getByRole("link", { name: "Take the tour" }).click();
  await site.append('"mine";');
  for (let step = 1; step <= TOUR.length; step++) {
    await expect(page.getByRole("heading", { name: `${step} of ${TOUR.length}` })).toBeVisible();
    await expect(page.getByRole("application").last()).toBeVisible();
    await expect(page.locator(".status")).toHaveText("Ready");
    await site.button(step < TOUR.length ? "Next" : "On to the examples").click();
  }
  await expect(page.getByRole("heading", { name: "Examples" })).toBeVisible();
  await page.getByRole("link", { name: "Tour", exact: true }).click();
  await expect(site.editor).toContainText("mine");
  await site.button("Start this step again").click();
  await expect(site.editor).not.toContainText("mine");
});

test("the manual has every page of `docs/`, and its links lead to their headings", async ({ site, page }) => {
  const names = namesIn("docs", ".md");
  const headings = new Set(names.map((name) => `#/manual/${name}`));
  const links: string[] = [];
  for (const name of names) {
    await site.visit(`manual/${name}`);
    const title = repositoryFile(`docs/${name}.md`).match(/^# (.*)/)?.[1] ?? "";
    await expect(page.locator("h1")).toHaveText(title.replaceAll("`", ""));
    await expect(page.locator('article [src="undefined"], article a[href$=".md"]')).toHaveCount(0);
    for (const id of await page.locator("[id^=heading-]").evaluateAll((all) => all.map(({ id }) => id))) {
      headings.add(`#/manual/${name}/${id.slice("heading-".length)}`);
    }
    links.push(
      ...(await page
        .locator('article a[href^="#/manual/"]')
        .evaluateAll((all) => all.map((it) => `${it.getAttribute("href")}`))),
    );
  }
  expect(links.filter((link) => !headings.has(link))).toEqual([]);
  await expect(page.locator(".contents a")).toHaveCount(names.length);
});

test("the search leads to the very entry, and Back leads to the same place and search", async ({ site, page }) => {
  await site.visit("manual/operators");
  const [search, found] = [page.getByRole("searchbox"), page.locator(".contents a")];
  const entryAt = (address: string) => page.locator(`[id="heading-${address.split("/")[3]}"]`);
  const ids = await page.locator("article :is(h2, h3)").evaluateAll((all) => all.map(({ id }) => id));
  expect(new Set(ids).size).toBe(ids.length);
  for (const name of ["%", "->*", "lexmin"]) {
    await search.fill(name);
    for (const link of [found.first(), found.nth(1)]) {
      await expect(link).toContainText(name);
      const [, area] = `${await link.locator("small").textContent()}`.split(" › ");
      await link.click();
      const entry = entryAt(`${await link.getAttribute("href")}`);
      await expect(entry).toBeInViewport();
      await expect(entry.getByText(name, { exact: true })).toBeVisible();
      await expect(entry.locator("xpath=preceding::h2[1]")).toHaveText(`${area}`);
    }
  }

  const example = page.locator(".transcript a").nth(40);
  await example.click();
  await expect(site.editor).toBeVisible();
  await page.goBack();
  await expect(example).toBeInViewport();
  await expect(search).toHaveValue("lexmin");
  await search.fill("bank conflicts");
  await found.filter({ hasText: "Recipes" }).first().click();
  await expect(page.getByRole("heading", { name: "Recipes" })).toBeAttached();
  await page.goBack();
  await expect(example).toBeInViewport();
});

// Examples that build on earlier ones, and some that read files.
for (const name of ["tutorial", "c"]) {
  test(`the examples of the page \`${name}\` open with all that they need`, async ({ site, page }) => {
    const transcripts = repositoryFile(`docs/${name}.md`).match(/^```zpoly\n.*?^```/gms) ?? [];
    expect(transcripts.length).toBeGreaterThan(0);
    await site.visit(`manual/${name}`);
    await page.getByRole("link", { name: "Open in the worksheet" }).first().click();
    for (const [index, transcript] of transcripts.entries()) {
      if (index > 0) await site.visit(`try/${name}/${index + 1}`);
      await expect(page.getByLabel("Title")).toHaveValue(new RegExp(`example ${index + 1}$`));
      await site.idle();
      // A slider may do away with the error of a plot.
      if (!/^error/m.test(transcript)) await expect(page.locator(".status"), transcript).not.toContainText("error");
    }
  });
}
