import { render } from "preact";
import { App } from "./app";
import { loadModule } from "./engine/module";
import { followAddress } from "./state/route";
import { followOpenSheet } from "./worksheet/page";

try {
  await loadModule();
  await followAddress();
  followOpenSheet();
  document.getElementById("splash")?.remove();
  render(<App />, document.body);
} catch (error) {
  document.querySelector("#splash p")?.replaceChildren(`zpoly could not start. Try to reload the page. (${error})`);
}
