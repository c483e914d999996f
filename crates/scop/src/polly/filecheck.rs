//! Finds the dumps in a text: its own lines, and those of each FileCheck prefix.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

/// The directives that tell how to run a test, and are no part of what it expects.
const COMMANDS: [&str; 5] = ["RUN", "REQUIRES", "XFAIL", "UNSUPPORTED", "COM"];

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
        let (index, suffix, rest) = match directive(whole) {
            None => (0, "", whole),
            Some((prefix, suffix, _)) if suffix == "NOT" || COMMANDS.contains(&prefix) => continue,
            Some((prefix, suffix, rest)) => (*by_prefix.entry(prefix).or_insert(listings.len()), suffix, rest),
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

/// The prefix, the suffix and the rest of a line such as `; CHECK-NEXT: rest`.
fn directive(line: &str) -> Option<(&str, &str, &str)> {
    let comment = line.trim_start().strip_prefix([';', '/', '#'])?;
    let (word, rest) = comment.trim_start_matches([';', '/']).split_once(':')?;
    let word = word.trim_start();
    if word.is_empty() || !word.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_')) {
        return None;
    }
    Some(match word.rsplit_once('-') {
        Some((prefix, suffix @ ("NEXT" | "DAG" | "LABEL" | "SAME" | "NOT" | "EMPTY"))) => (prefix, suffix, rest),
        _ => (word, "", rest),
    })
}

/// Whether an expected line holds a regular expression, `{{...}}`, or a variable, `[[NAME]]`.
pub fn has_pattern(text: &str) -> bool {
    text.contains("{{") || text.split_once("[[").is_some_and(|(_, rest)| rest.contains("]]"))
}
