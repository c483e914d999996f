//! Joins lines of Fortran into one, without comments and with `;` between the statements.

use zpoly_sets::error::{Error, Result};

pub fn joined(text: &str) -> Result<String> {
    let (mut joined, mut quote, mut is_continued) = (String::new(), None, false);
    for line in text.lines().map(str::trim_end) {
        let start = line.trim_start();
        if start.is_empty() || start.starts_with('!') {
            continue;
        }
        // An `&` at the start continues the line before, even in the middle of a word.
        let line = start.strip_prefix('&').unwrap_or_else(|| {
            if !joined.is_empty() {
                joined += if is_continued { " " } else { "; " };
            }
            start
        });
        let code = without_comment(line, &mut quote).trim_end();
        is_continued = code.ends_with('&');
        joined += code.strip_suffix('&').unwrap_or(code);
    }
    if is_continued {
        let last = joined.rsplit(';').next().unwrap_or_default().trim();
        return Err(Error::invalid(format!("`{last} &` is continued, but no line follows"))
            .with_help("a comment takes the rest of its line, so leave it out when you join lines"));
    }
    Ok(joined)
}

/// `quote` is the mark that opened a string which has not ended yet.
fn without_comment<'a>(line: &'a str, quote: &mut Option<char>) -> &'a str {
    for (place, character) in line.char_indices() {
        match (character, *quote) {
            ('!', None) => return &line[..place],
            ('\'' | '"', None) => *quote = Some(character),
            (_, Some(mark)) if character == mark => *quote = None,
            _ => {}
        }
    }
    line
}

/// A text with the same verdict that fits in one of zpoly's strings, which hold no line end and no `"`.
pub fn quotable(text: &str, joined: &str) -> String {
    if !text.contains(['\n', '"']) {
        return text.into();
    }
    let mut quote = None;
    let requoted = joined.chars().map(|character| match (character, quote) {
        ('\'' | '"', None) => {
            quote = Some(character);
            '\''
        }
        (_, Some(mark)) if character == mark => {
            quote = None;
            '\''
        }
        ('\'' | '"', Some(_)) => '`',
        _ => character,
    });
    requoted.collect()
}
