import { execFileSync } from "node:child_process";

/**
 * The system's browser, so that none has to be downloaded. `$CHROMIUM` or `$FIREFOX` names another.
 * @param {"chromium" | "firefox-esr"} name
 */
export function executable(name) {
  const chosen = name === "chromium" ? process.env.CHROMIUM : process.env.FIREFOX;
  return chosen ?? execFileSync("which", [name], { encoding: "utf8" }).trim();
}
