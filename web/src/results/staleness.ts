import { createContext } from "preact";

/** Whether a result is from before an edit. It then only keeps the page still, and cannot be copied or saved. */
export const IsStale = createContext(false);
