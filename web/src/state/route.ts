// What the address after `#/` shows.
//
// | Address | Page |
// |---|---|
// | none | The latest worksheet |
// | `sheet/ID`, `new` | One of the user's, and an empty one |
// | `link/DATA`, `example/NAME`, `tour/STEP` | A worksheet from a link, from `scripts/`, and of the tour |
// | `try/PAGE/N` | An example of the manual, as a worksheet |
// | `examples`, `manual/PAGE/HEADING` | The gallery and the manual |

import { batch, signal } from "@preact/signals";
import { TOUR } from "../content/tour";
import { WELCOME } from "../content/welcome";
import { OpenSheet, opened, openStored, ownSheets } from "./library";
import { sheetInLink } from "./link";
import { newSheet, type Sheet } from "./sheet";

export type ManualRoute = { page: "manual"; name: string; heading?: string };
export type Route =
  | { page: "worksheet"; tourStep?: number; isFromLink?: boolean }
  | { page: "examples" }
  | ManualRoute
  | { page: "lost"; title: string; advice: string };

export const route = signal<Route>({ page: "examples" });
/** The address of the open worksheet, unless it is a step of the tour. */
let lastWorksheet: { address: string; open: OpenSheet } | undefined;

const NOWHERE: Route = { page: "lost", title: "There is no such page", advice: "Its address may be misspelt." };
const DAMAGED: Route = {
  page: "lost",
  title: "This link is damaged",
  advice: "It may have been cut short on its way. Ask for it again. Your own worksheets are as you left them.",
};
const FOREIGN: Route = {
  page: "lost",
  title: "This worksheet is not in this browser",
  advice: "It was deleted, or it is someone else's. To send a worksheet, use Share: that link holds all of it.",
};

export const OFFLINE: Route = {
  page: "lost",
  title: "This page did not arrive",
  advice: "Check the connection, and reload.",
};

export function go(address: string): Promise<void> {
  history.pushState(null, "", `#/${address}`);
  return followAddress();
}

/** Opens a worksheet as a new one of the user's. */
export function create(sheet: Sheet): void {
  const open = new OpenSheet(sheet);
  history.pushState(null, "", "#/new");
  open.edit({});
  show({ page: "worksheet" }, open);
}

/** Where the worksheet is that the user has left for another page. */
export function worksheetAddress(): string {
  return lastWorksheet?.open.key.value ?? lastWorksheet?.address ?? "";
}

/** The worksheet in front. On the tour and on other pages, it is the user's own that they have left, if any. */
export function worksheetForFiles(): OpenSheet | undefined {
  const last = lastWorksheet?.open;
  return last === opened.value || last?.key.value !== undefined ? last : undefined;
}

export function forgetWorksheet(): void {
  lastWorksheet = undefined;
}

export async function followAddress(): Promise<void> {
  const { hash } = location;
  // Mail and chat programs add a `>` or a query to an address.
  const address = hash.replace(/^#\/?/, "").replace(/([?&>]|%3E).*/i, "");
  const [shown, open] = await resolve(address).catch((): [Route] => [OFFLINE]);
  if (hash === location.hash) show(shown, open);
}

function show(shown: Route, open?: OpenSheet): void {
  if (open?.key.value !== undefined) history.replaceState(null, "", `#/${open.key.value}`);
  if (open && !("tourStep" in shown)) lastWorksheet = { address: location.hash.slice(2), open };
  batch(() => {
    route.value = shown;
    opened.value = open;
  });
}

async function resolve(address: string): Promise<[Route, OpenSheet?]> {
  const [kind, name = "", part] = address.split("/");
  const worksheet = (sheet: Sheet | undefined, otherwise: Route): [Route, OpenSheet?] =>
    sheet ? [{ page: "worksheet", isFromLink: kind === "link" }, new OpenSheet(sheet)] : [otherwise];
  switch (kind) {
    case "": {
      const [latest] = ownSheets();
      return latest ? resolve(latest.key) : worksheet(WELCOME, NOWHERE);
    }
    case "new":
      return worksheet(newSheet({ title: "Untitled", script: "" }), NOWHERE);
    case "sheet": {
      const open = openStored(address);
      return open ? [{ page: "worksheet" }, open] : [FOREIGN];
    }
    case "link":
      return worksheet(await sheetInLink(name), DAMAGED);
    case "example": {
      const { EXAMPLES } = await import("../content/examples");
      return worksheet(EXAMPLES.find((example) => example.name === name)?.sheet, NOWHERE);
    }
    case "try":
      return worksheet((await import("../content/manual")).manualExample(name, Number(part)), NOWHERE);
    case "tour": {
      const tourStep = Number(name || 1);
      const step = TOUR[tourStep - 1];
      return step ? [{ page: "worksheet", tourStep }, openStored(`tour/${tourStep}`, newSheet(step))] : [NOWHERE];
    }
    case "examples":
      return [{ page: "examples" }];
    case "manual":
      return [{ page: "manual", name: name || "tutorial", heading: part }];
    default:
      return [NOWHERE];
  }
}

addEventListener("hashchange", followAddress);
