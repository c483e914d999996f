import { computed, effect, signal } from "@preact/signals";
import * as v from "valibot";
import { load, store } from "./storage";

export const SECONDS = [2, 10, 60, 600] as const;
export const MEGABYTES = [128, 512, 2048] as const;

const Settings = v.object({
  theme: v.fallback(v.picklist(["system", "light", "dark"]), "system"),
  view: v.fallback(v.picklist(["text", "math", "isl"]), "text"),
  seconds: v.fallback(v.picklist(SECONDS), 10),
  megabytes: v.fallback(v.picklist(MEGABYTES), 512),
});
type Settings = v.InferOutput<typeof Settings>;

export const settings = signal(load("settings", Settings) ?? v.parse(Settings, {}));
/** It changes when one of the limits does. */
export const limits = computed(() => `${settings.value.seconds} s, ${settings.value.megabytes} MB`);

export function changeSettings(change: Partial<Settings>): void {
  settings.value = { ...settings.value, ...change };
  store("settings", settings.value);
}

const darkness = matchMedia("(prefers-color-scheme: dark)");
const prefersDark = signal(darkness.matches);
darkness.onchange = () => {
  prefersDark.value = darkness.matches;
};
effect(() => {
  const { theme } = settings.value;
  document.documentElement.dataset.theme = theme !== "system" ? theme : prefersDark.value ? "dark" : "light";
});
