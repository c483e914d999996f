// Finds the sections of the manual that cover some words.

import { PAGES } from "./manual";

export interface Section {
  heading: string;
  /** The page, and the part of it that the section is in. */
  context: string;
  address: string;
  /** In lower case. */
  text: string;
}

const SECTIONS = PAGES.flatMap(({ name, title, blocks, anchors }) => {
  const sections: Section[] = [];
  let part = "";
  for (const block of blocks) {
    if (block.type === "heading") {
      if (block.depth < 3) part = block.text.replaceAll("`", "");
      const context = block.depth < 3 ? title : `${title} › ${part}`;
      sections.push({ heading: block.text, context, address: `#/manual/${name}/${anchors.get(block)}`, text: "" });
    }
    const last = sections.at(-1);
    if (last) last.text += block.raw.toLowerCase();
  }
  return sections;
});

/** The sections that have all the words: first the entries of such an operator, then those with a word in the heading. */
export function search(query: string): Section[] {
  const typed = query.toLowerCase().trim();
  const words = typed.split(/\s+/).map((word) => word.replace(/(?<=\w{3})s$/, ""));
  const score = (section: Section) => {
    const heading = section.heading.toLowerCase();
    return heading.includes(`\`${typed}\``) ? words.length + 1 : words.filter((word) => heading.includes(word)).length;
  };
  return SECTIONS.filter(({ text }) => words.every((word) => text.includes(word))).sort((a, b) => score(b) - score(a));
}
