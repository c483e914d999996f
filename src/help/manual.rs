//! The pages of `docs/` as help. A topic names one as the manual's own links do: `c.md`, or `c.md#premises`.

use std::cmp::Reverse;

use zpoly_sets::sorting::Sorting;

use super::block::Block;
use super::markdown::{Section, blocks, plain, sections};
use super::words::{has, mentions};

/// The name and the text of each page, which `build.rs` finds. The playground's engine has none.
pub static PAGES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/pages.rs"));

const MOST_FOUND: usize = 5;
/// In characters.
const LONGEST_EXCERPT: usize = 150;

/// A page, or one of its sections with those under it.
pub fn page(address: &str) -> Option<Vec<Block>> {
    let (file, anchor) = address.split_once('#').unwrap_or((address, ""));
    let all = sections(PAGES.iter().find(|(name, _)| *name == file.trim_start_matches("docs/"))?.1);
    let first = all.iter().position(|section| anchor.is_empty() || section.anchor == anchor)?;
    let under = all[first + 1..].iter().take_while(|section| section.depth > all[first].depth).count();
    Some(blocks(file, &all[first..=first + under]))
}

/// One line for each page.
pub fn contents() -> Option<Vec<Block>> {
    let line = |&(file, text): &(&str, &str)| {
        Block::Output(format!("  :help {file:<20}{}", text.lines().next().unwrap_or_default().trim_start_matches("# ")))
    };
    (!PAGES.is_empty()).then(|| PAGES.iter().map(line).collect())
}

/// The sections that have all of the `wanted` stems: first those with the most in their heading, and then those that
/// mention them most often.
pub fn search(wanted: &[String]) -> Vec<Block> {
    let mut found = Vec::new();
    for &(file, text) in PAGES {
        for section in sections(text) {
            let count = |stem: &String| mentions(section.heading, stem) + mentions(&section.body, stem);
            if let Some(rarest @ 1..) = wanted.iter().map(count).min() {
                found.push(((wanted.iter().filter(|stem| has(section.heading, stem)).count(), rarest), file, section));
            }
        }
    }
    found.order_by_key(|&(score, ..)| Reverse(score));
    let entries = found.iter().take(MOST_FOUND).map(|(_, file, section)| Block::Entry {
        usage: if section.depth == 1 { format!(":help {file}") } else { format!(":help {file}#{}", section.anchor) },
        meaning: format!("{}: {}", section.heading, excerpt(section, wanted)),
    });
    (!found.is_empty()).then(|| Block::Prose("In the manual:".into())).into_iter().chain(entries).collect()
}

/// The first of the sentences and cells of tables that have the most of the `wanted` stems.
fn excerpt(section: &Section, wanted: &[String]) -> String {
    let prose = section.body.split("```").step_by(2).collect::<Vec<_>>().join("\n\n");
    let prose = plain(&prose, &|_| String::new()).replace("\n\n", " | ").replace('\n', " ");
    let sentences = prose.split("| ").flat_map(|cell| cell.split_inclusive(". ")).map(str::trim);
    let missed = |sentence: &&str| wanted.iter().filter(|stem| !has(sentence, stem)).count();
    let best = sentences.filter(|sentence| !sentence.is_empty()).min_by_key(missed).unwrap_or_default();
    match best.char_indices().nth(LONGEST_EXCERPT) {
        Some((end, _)) => format!("{} …", best[..end].rsplit_once(' ').map_or(&best[..end], |(start, _)| start)),
        None => best.into(),
    }
}
