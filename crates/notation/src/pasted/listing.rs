//! A listing: a file with a number before each line, as a code browser, `cat -n` or `grep -n` shows it.
//!
//! The lines of a clean file can start with rising numbers too: `1 + 2;` and `2 * 3;` do, and a PolyLib matrix may
//! for a line or two. So a text counts as a listing only if it also shows something that no clean file has.

use super::Directive;
use super::numbers::{Line, number_lengths};
use crate::words::{PROGRAM_WORDS, is_name_start, joins_operands};

/// What may stand between a line's number and its text.
const MARKS: [char; 6] = [':', '|', '│', '→', '.', ')'];
/// What the rules above, between and below the lines of a listing are made of.
const RULE: [char; 9] = ['-', '=', '`', '─', '━', '┬', '┼', '┴', '│'];
const MOST_TITLE_LINES: usize = 5;

/// A listing without its title and its numbers.
pub struct Unnumbered {
    /// With spaces for the numbers and empty lines for the title, so that places are those in the listing.
    pub text: String,
    /// The file that was listed.
    pub original: String,
}

/// Why a listing cannot be read.
#[derive(Debug)]
pub struct Damage {
    /// Counted from 1, in the listing.
    pub line: usize,
    pub cause: &'static str,
}

impl std::fmt::Display for Damage {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "it is a listing with line numbers, but line {} {}", self.line, self.cause)
    }
}

/// Whether a script that starts with `text` is a listing. One or two statements such as `2 x;` are only mistakes.
pub fn starts_listing(text: &str) -> bool {
    let lines = rising_lines(text);
    let has_tab = |line: &Line| line.rest.starts_with('\t');
    let are_enough = match &lines[..] {
        [only] => has_tab(only) && only.indent > 0,
        [first, _] => has_tab(first) || first.number() == Some(1),
        _ => true,
    };
    are_enough && cannot_be_clean(&lines)
}

/// The text of a listing; `None` for any other text.
pub fn unnumbered(text: &str) -> Result<Option<Unnumbered>, Damage> {
    let first_lines = rising_lines(text);
    let is_lone_number = matches!(&first_lines[..], [only] if !only.rest.contains(['{', '\t']));
    if is_lone_number || !cannot_be_clean(&first_lines) {
        return Ok(None);
    }
    let (mut lines, mut strays) = (Vec::new(), Vec::new());
    for (index, line) in printed_lines(text).skip_while(|(index, _)| *index < first_lines[0].index) {
        match Line::of(index, line) {
            Some(line) => lines.push(line),
            None => strays.push(index),
        }
    }
    match strays.first() {
        Some(_) if lines.len() < 3 * strays.len() => Ok(None),
        Some(index) => Err(Damage { line: index + 1, cause: "has no number" }),
        None if lines.iter().all(|line| line.rest.trim().is_empty()) => Ok(None),
        None => without_gutter(&lines).map(Some),
    }
}

/// The lines that are neither blank nor a rule, each with its index.
fn printed_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.lines().enumerate().filter(|(_, line)| !line.chars().all(|it| it.is_whitespace() || RULE.contains(&it)))
}

/// The lines after the title, for as long as they start with rising numbers.
fn rising_lines(text: &str) -> Vec<Line<'_>> {
    let (mut lines, mut title_lines) = (Vec::<Line>::new(), 0);
    let mut previous = "";
    for (index, whole) in printed_lines(text) {
        match (Line::of(index, whole), &lines[..]) {
            (Some(line), []) => lines.push(line),
            (Some(line), [.., last]) if last.number() < line.number() => lines.push(line),
            // A title may start with a number too, such as a date.
            (Some(line), [first])
                if title_lines < MOST_TITLE_LINES && !first.has_only_integers() && is_title(previous) =>
            {
                (lines[0], title_lines) = (line, title_lines + 1);
            }
            (None, []) if title_lines < MOST_TITLE_LINES && is_title(whole) => title_lines += 1,
            _ => break,
        }
        previous = whole;
    }
    lines
}

/// A title is no statement, and it opens no bracket, literal or comment for the next lines to stand in.
fn is_title(line: &str) -> bool {
    let opens_literal = line.contains('{') || line.contains('<') && line.contains('[');
    !opens_literal
        && !opens_bracket(line)
        && !line.contains(';')
        && !line.contains(":=")
        && !line.contains("/*")
        && !line.ends_with('\\')
}

fn opens_bracket(line: &str) -> bool {
    line.matches(['(', '[']).count() > line.matches([')', ']']).count()
}

/// Whether the lines would be a mistake in any file that zpoly reads, if their numbers were part of it.
fn cannot_be_clean(lines: &[Line]) -> bool {
    // Integers in a row are a matrix. It has at most two lines before its rows, which start with 0 or 1.
    let integer_lines = lines.iter().take_while(|line| line.has_only_integers()).count();
    if integer_lines >= 3 || (1..lines.len()).contains(&integer_lines) {
        return true;
    }
    // Inside a literal, `2i` and `0:9` are right, and inside a bracket `3) + 1` is.
    let last_outside = lines.iter().position(|line| line.rest.contains(['{', '<', '\\']) || opens_bracket(line.rest));
    lines.iter().take(last_outside.map_or(usize::MAX, |last| last + 1)).any(is_no_calculation)
}

/// Whether what follows the line's number can follow no number in a statement.
fn is_no_calculation(line: &Line) -> bool {
    let rest = line.rest.trim_start();
    let (word, after) =
        rest.split_at(rest.find(|it: char| !it.is_ascii_alphanumeric() && it != '_').unwrap_or(rest.len()));
    match rest.bytes().next() {
        Some(first) if is_name_start(first) => !joins_operands(word) && !PROGRAM_WORDS.contains(&word),
        // A matrix with rows has more than two numbers.
        Some(b'0'..=b'9') => {
            line.number() > Some(0)
                && after.trim_start().starts_with(|next: char| !next.is_ascii_digit() && next != '#')
        }
        Some(b';') => Directive::of(rest).is_some(),
        _ => {
            rest.starts_with(['{', '[', '(', '"', ':', '|', '│', '→'])
                || [". ", ") ", "//", "/*"].iter().any(|it| rest.starts_with(it))
        }
    }
}

/// Takes the numbers off, with the mark and the space that all of them have after them.
fn without_gutter(lines: &[Line]) -> Result<Unnumbered, Damage> {
    let mut texts: Vec<&str> = lines.iter().map(|line| line.rest).collect();
    let has_mark = MARKS.iter().any(|&mark| {
        // `grep` marks the lines around a match with `-`.
        strip_all(&mut texts, &|text| text.trim_start().strip_prefix([mark, if mark == ':' { '-' } else { mark }]))
    });
    let has_space = strip_all(&mut texts, &|text| text.strip_prefix(char::is_whitespace));
    let lengths = number_lengths(lines, has_mark || has_space)?;
    let mut gutters = Vec::with_capacity(lines.len());
    for ((line, length), text) in lines.iter().zip(lengths).zip(&mut texts) {
        let gutter = line.whole.len() - text.len() - (line.digits.len() - length);
        gutters.push(line.whole[..gutter].chars().count());
        *text = &line.whole[gutter..];
    }
    // In YAML the indentation has a meaning, so there all lines have to move alike.
    if texts.iter().any(|text| text.starts_with("domain:")) {
        let narrowest = gutters.iter().zip(&texts).filter(|(_, text)| !text.is_empty()).map(|(it, _)| *it).min();
        gutters.fill(narrowest.unwrap_or(0));
    }
    let mut result = Unnumbered { text: String::new(), original: String::new() };
    let mut next_index = 0;
    for ((line, gutter), text) in lines.iter().zip(gutters).zip(texts) {
        // A backslash may continue a line in the middle of a word.
        let gutter = if result.text.ends_with("\\\n") { 0 } else { gutter };
        result.text.extend([&*"\n".repeat(line.index - next_index), &" ".repeat(gutter), text, "\n"]);
        result.original.extend([text, "\n"]);
        next_index = line.index + 1;
    }
    Ok(result)
}

/// Strips something from each text that is not blank, if all of those have it, and tells whether they do.
fn strip_all<'a>(texts: &mut [&'a str], strip: &dyn Fn(&'a str) -> Option<&'a str>) -> bool {
    let have_it = texts.iter().all(|text| text.trim().is_empty() || strip(text).is_some());
    if have_it {
        texts.iter_mut().for_each(|text| *text = strip(text).unwrap_or(""));
    }
    have_it
}
