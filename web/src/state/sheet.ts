// A worksheet, as it is stored and as a link holds it. Both have to keep opening, so a new field must be optional.

import * as v from "valibot";

const File = v.object({
  name: v.string(),
  text: v.string(),
  encoding: v.optional(v.picklist(["utf-8-bom", "utf-16le", "utf-16be", "windows-1252"])),
});

export const Sheet = v.object({
  title: v.string(),
  // The editor counts a line end as one character.
  script: v.pipe(
    v.string(),
    v.transform((text) => text.replace(/\r\n?/g, "\n")),
  ),
  files: v.optional(v.array(File), []),
  /** The file whose tab is in front, if the script's is not. */
  shownFile: v.optional(v.string()),
  /** The positions of the sliders that were moved, by the names of their parameters. */
  positions: v.optional(v.array(v.tuple([v.string(), v.pipe(v.string(), v.regex(/^-?\d{1,400}$/))])), []),
});
export type Sheet = v.InferOutput<typeof Sheet>;

export function newSheet(fields: v.InferInput<typeof Sheet>): Sheet {
  return v.parse(Sheet, fields);
}
