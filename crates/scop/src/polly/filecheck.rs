//! Finds the dumps in a text: its own lines, and those of each FileCheck prefix.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use zpoly_notation::pasted::Directive;

/// A line that is not blank, without its indentation or its prefix.
pub struct Line<'a> {
    pub text: Cow<'a, str>,
    /// Where `text` starts in the file.
    pub offset: usize,
}

#[derive(Default)]
pub struct Listing<'a> {
    pub lines: Vec<Line<'a>>,
    /// Whether a FileCheck test expects these lines, which may then be cut short or hold patterns.
    pub is_expectation: bool,
}

/// First the lines without a prefix, then those of each prefix in the order of its first use.
pub fn listings(text: &str) -> Vec<Listing<'_>> {
    let mut listings = vec![Listing::default()];
    let mut by_prefix = FxHashMap::default();
    let mut end = 0;
    for whole in text.split_inclusive(['\n', '\r']) {
        end += whole.len();
        let (index, suffix, rest) = match Directive::of(whole) {
            None => (0, "", whole),
            Some(directive) if directive.suffix == "NOT" || directive.is_command() => continue,
            Some(Directive { prefix, suffix, rest }) => {
                (*by_prefix.entry(prefix).or_insert(listings.len()), suffix, rest)
            }
        };
        if index == listings.len() {
            listings.push(Listing { lines: Vec::new(), is_expectation: true });
        }
        let lines = &mut listings[index].lines;
        match (lines.last_mut(), rest.trim()) {
            (_, "") => {}
            (Some(last), more) if suffix == "SAME" => last.text.to_mut().extend([" ", more]),
            (_, text) => lines.push(Line { text: text.into(), offset: end - rest.trim_start().len() }),
        }
    }
    listings
}

/// Whether an expected line holds a regular expression, `{{...}}`, or a variable, `[[NAME]]`.
pub fn has_pattern(text: &str) -> bool {
    text.contains("{{") || text.split_once("[[").is_some_and(|(_, rest)| rest.contains("]]"))
}
