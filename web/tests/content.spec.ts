import { readdirSync } from "node:fs";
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
  for (let step = 1; step <= 6; step++) {
    await expect(page.getByRole("heading", { name: `${step} of 6` })).toBeVisible();
    await expect(page.getByRole("application").last()).toBeVisible();
    await expect(page.locator(".status")).toHaveText("Ready");
    await site.button(step < 6 ? "Next" : "On to the examples").click();
  }
  await expect(page.getByRole("heading", { name: "Examples" })).toBeVisible();
  await page.getByRole("link", { name: "Tour", exact: true }).click();
  await expect(site.editor).toContainText("mine");
  await site.button("Start this step again").click();
  await expect(site.editor).not.toContainText("mine");
});

test("the manual has every page of `docs/`, and its links stay on the site", async ({ site, page }) => {
  const names = namesIn("docs", ".md");
  for (const name of names) {
    await site.visit(`manual/${name}`);
    const title = repositoryFile(`docs/${name}.md`).match(/^# (.*)/)?.[1] ?? "";
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(title.replaceAll("`", ""));
    await expect(page.locator('article [src="undefined"], article a[href$=".md"]')).toHaveCount(0);
  }
  await expect(page.getByRole("navigation", { name: "Manual" }).getByRole("link")).toHaveCount(names.length);
  await page.getByRole("searchbox").fill("lexmin");
  await page
    .getByRole("navigation", { name: "Manual" })
    .getByRole("link", { name: "lexmin Operators" })
    .first()
    .click();
  await expect(page.getByRole("heading", { name: "lexmin" }).first()).toBeInViewport();
});

test("the way back from an example leads to the same place in the manual", async ({ site, page }) => {
  await site.visit("manual/tutorial");
  const last = page.getByRole("link", { name: "Open in the worksheet" }).last();
  await last.click();
  await expect(site.editor).toBeVisible();
  await page.goBack();
  await expect(last).toBeInViewport();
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
