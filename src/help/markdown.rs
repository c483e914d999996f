//! The part of Markdown that the manual uses: headings, paragraphs, lists, tables and blocks of code.

use super::block::Block;

/// A heading, and the text up to the next one.
pub struct Section<'a> {
    /// 1 for the title of the page.
    pub depth: usize,
    pub heading: &'a str,
    /// What a link to it has after the `#`.
    pub anchor: String,
    pub body: String,
}

pub fn sections(page: &str) -> Vec<Section<'_>> {
    let (mut sections, mut is_in_code) = (Vec::<Section>::new(), false);
    for line in page.lines() {
        is_in_code ^= line.starts_with("```");
        let words = line.trim_start_matches('#');
        if !is_in_code && line.starts_with('#') && words.starts_with(' ') {
            let anchor = anchor(words.trim(), &sections);
            sections.push(Section {
                depth: line.len() - words.len(),
                heading: words.trim(),
                anchor,
                body: String::new(),
            });
        } else if let Some(last) = sections.last_mut() {
            last.body.extend([line, "\n"]);
        }
    }
    sections
}

/// As hosts of Markdown make it: without signs, and with a number if it is taken.
fn anchor(heading: &str, earlier: &[Section]) -> String {
    let mut words = heading.to_lowercase().replace(' ', "-");
    words.retain(|letter| letter.is_alphanumeric() || letter == '-' || letter == '_');
    let (mut anchor, mut repeats) = (words.clone(), 0);
    while earlier.iter().any(|section| section.anchor == anchor) {
        repeats += 1;
        anchor = format!("{words}-{repeats}");
    }
    anchor
}

/// The sections of the page `file`, with an empty line between their parts.
pub fn blocks(file: &str, sections: &[Section]) -> Vec<Block> {
    let (mut blocks, gap) = (Vec::new(), || Block::Output(String::new()));
    let address = |target: &str| format!(" ({}{target})", if target.starts_with('#') { file } else { "" });
    for section in sections {
        blocks.extend([Block::Heading(section.heading.into()), gap()]);
        for (position, part) in section.body.split("```").enumerate() {
            if position % 2 == 1 {
                let line = |line: &str| {
                    if line.starts_with("> ") { Block::Code(line.into()) } else { Block::Output(line.into()) }
                };
                blocks.extend(part.lines().skip(1).chain([""]).map(line));
                continue;
            }
            for paragraph in part.split("\n\n").map(str::trim).filter(|paragraph| !paragraph.is_empty()) {
                let text = plain(paragraph, &address);
                let keeps_lines = ["|", "- ", "1. "].iter().any(|start| text.starts_with(start));
                blocks.extend([if keeps_lines { Block::Output(text) } else { Block::Prose(text) }, gap()]);
            }
        }
    }
    blocks.pop();
    blocks
}

/// The text without the marks of bold type, and with each link as its words and the `address` of its target.
pub fn plain(text: &str, address: &dyn Fn(&str) -> String) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("](")
        && let Some((target, after)) = after.split_once(')')
    {
        plain += before;
        let is_in_code = plain.matches('`').count() % 2 == 1;
        match plain.rfind('[').filter(|_| !is_in_code) {
            Some(start) => {
                plain.remove(start);
                plain += &address(target);
            }
            None => plain.extend(["](", target, ")"]),
        }
        rest = after;
    }
    plain += rest;
    let parts = plain.split('`').enumerate();
    parts.map(|(at, part)| if at % 2 == 0 { part.replace("**", "") } else { part.into() }).collect::<Vec<_>>().join("`")
}
