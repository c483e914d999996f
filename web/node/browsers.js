import { execFileSync } from "node:child_process";

/** The system's Chromium, so that Playwright need not download one. */
export const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
