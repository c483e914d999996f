//! Messages for text that the grammar cannot get past: a bracket left open, or a stray character.

use super::tokens::{Kind, Rule, Token};
use crate::notation::syntax::{Problem, Span};

/// Why the grammar could not go on at `position`, inside the rule that `opener` starts.
pub fn explain_stuck(text: &str, offset: usize, position: usize, opener: Option<&Token>) -> Problem {
    let (before, rest) = text.split_at(position);
    let found = rest.chars().next();
    let here = Span::new(offset + position, offset + position + found.map_or(0, char::len_utf8));
    let opened = opener.map(|token| (token, &text[token.span.start - offset..position]));
    match (found, opened) {
        (_, Some((token, inside))) if token.kind == Kind::Open(Rule::literal) && !inside.contains('{') => {
            let list = inside.trim_end();
            let span = Span::new(token.span.start, token.span.start + list.len());
            if found == Some('{') {
                return Problem::new(span, "`->` is missing after the parameters")
                    .with_help(format!("write `{list} -> {{ ... }}`"));
            }
            Problem::new(span, "a tuple cannot stand outside a literal")
                .with_help("write a set as `{ [i] : ... }`; an index into a list is a constant, as in `l[0]`")
        }
        (None | Some(')' | ']' | '}' | ';'), Some((token, inside))) => {
            let (opener, closer) = match token.kind {
                Kind::Open(Rule::parentheses | Rule::group) => ('(', ')'),
                Kind::Open(Rule::literal | Rule::mapping) => ('{', '}'),
                _ => ('[', ']'),
            };
            let start = token.span.start + inside.find(opener).unwrap_or(0);
            match found {
                Some(found) if found == closer => {
                    Problem::new(here, format!("something is missing before this `{found}`"))
                }
                Some(found @ (')' | ']')) if opener == '{' => {
                    Problem::new(here, format!("this `{found}` closes nothing"))
                }
                _ => Problem::new(Span::new(start, start + 1), format!("this `{opener}` is never closed")).with_help(
                    found.map_or(format!("add `{closer}`"), |found| format!("add `{closer}` before the `{found}`")),
                ),
            }
        }
        (Some(found @ (')' | ']' | '}')), None) => Problem::new(here, format!("this `{found}` closes nothing")),
        (Some('.'), _) if before.ends_with(|c: char| c.is_ascii_digit()) && !rest.starts_with("..") => {
            Problem::new(here, "numbers have no decimal point").with_help("write a fraction, as in `5/2`")
        }
        (found, _) => stray_character(here, found.unwrap_or(';'), rest),
    }
}

fn stray_character(span: Span, found: char, rest: &str) -> Problem {
    let shown = if found.is_control() { found.escape_default().to_string() } else { found.to_string() };
    let problem = Problem::new(span, format!("`{shown}` cannot stand here"));
    problem.with_help(match found {
        '/' if rest.starts_with("//") || rest.starts_with("/*") => "a comment starts with `#`",
        '/' => "division works only inside a literal, as in `{ [floor(7/2)] }`",
        '.' if rest.starts_with("..") => "write a range as `lo:hi` in a tuple, or as `lo <= i <= hi`",
        '.' => "constraints follow a `:`, as in `exists k : i = 2k`",
        '\'' | '“' | '”' | '‘' | '’' => "a string stands between plain `\"` quotes",
        '{' => "literals do not nest; combine them with operators such as `+` and `*`",
        '&' => "intersect sets with `*`",
        '\\' => "subtract sets with `-`",
        '|' => "unite sets with `+`",
        ':' => "assign with `:=`; constraints go inside the braces",
        '⌊' | '⌈' => "write `floor(...)` or `ceil(...)`",
        _ if found.is_alphabetic() && !found.is_ascii() => "a name consists of ASCII letters, digits and `_`",
        _ => "remove it, or check the brackets before it",
    })
}
