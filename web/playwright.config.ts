import { defineConfig } from "@playwright/test";
import { executable } from "./node/browsers";

const port = 4791;
// A path of its own shows that the site works wherever a host puts it.
const baseURL = `http://localhost:${port}/some/folder/`;

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    baseURL,
    // A new window for each test would take most of the time. Storage is cleared between tests.
    reuseContext: true,
    viewport: { width: 1280, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: executable("chromium") },
  },
  webServer: { command: `npx vite preview --port ${port} --strictPort --base /some/folder/`, url: baseURL },
});
