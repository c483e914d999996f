import { useEffect, useState } from "preact/hooks";

/** A module that is no part of the first load, once it has arrived. */
export function useLate<Module>(load: () => Promise<Module>, onFailure: () => void): Module | undefined {
  const [module, setModule] = useState<Module>();
  useEffect(() => void load().then(setModule, onFailure), []);
  return module;
}
