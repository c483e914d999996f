//! What the readers of other languages share: a limit on nesting, and the wording of a syntax error.

use pest::iterators::{Pair, Pairs};
use pest::{Parser, RuleType};
use zpoly_sets::error::{Error, Result};

/// Only brackets make their grammars recurse.
const DEEPEST: usize = 64;
/// How much of the text before a mistake is quoted.
const QUOTED: usize = 40;

/// Runs the grammar `G` on `text`, which messages call `subject`. Fails with the first pair that is a `mistake`.
pub fn parse_checked<'a, G: Parser<R>, R: RuleType>(
    rule: R,
    text: &'a str,
    subject: &str,
    mistake: fn(&Pair<R>) -> Option<Error>,
) -> Result<Pairs<'a, R>> {
    check_nesting(text, subject)?;
    let pairs = G::parse(rule, text).map_err(|error| Error::invalid(error.variant.message()))?;
    pairs.clone().flatten().find_map(|pair| mistake(&pair)).map_or(Ok(pairs), Err)
}

/// Refuses a text whose brackets would exhaust the stack.
fn check_nesting(text: &str, subject: &str) -> Result<()> {
    let mut depth = 0usize;
    for character in text.chars() {
        match character {
            '(' | '[' if depth == DEEPEST => {
                return Err(Error::too_large(format!("{subject} nests more than {DEEPEST} deep")));
            }
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

/// "expected `)` after `f(x`, but found `;`". At the end of the text, `found` is empty.
pub fn expected(wanted: &str, before: &str, found: &str) -> String {
    let before = before.trim();
    let quoted = before.char_indices().rev().nth(QUOTED).map_or(before, |(start, _)| &before[start..]);
    let place = if before.is_empty() { "at the start".into() } else { format!("after `{quoted}`") };
    match found {
        "" => format!("expected {wanted} {place}"),
        _ => format!("expected {wanted} {place}, but found `{}`", found.escape_debug()),
    }
}

/// The word or the one character at the start of `text`.
pub fn first_word(text: &str) -> &str {
    let end = text.find(|character: char| !character.is_alphanumeric() && character != '_').unwrap_or(text.len());
    &text[..text.ceil_char_boundary(end.max(1))]
}
