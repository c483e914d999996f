//! A line that quotes a value, pasted where a statement would start.
//!
//! | Line | Statement |
//! |---|---|
//! | `; CHECK-NEXT: new: [n] -> { S[i] };` | `[n] -> { S[i] }` |
//! | `; CHECK-NEXT: Domain :=` | none |
//! | `"domain" : "[n] -> { S[i] }",` | `[n] -> { S[i] }` |
//! | `"kind" : "read",` | `"read"` |
//!
//! No statement starts with a word or a string and then a lone `:`, so no script changes its meaning.

use super::lookahead::{Lookahead, Starved};
use crate::pasted::{Directive, is_in_prefix};
use crate::source::Span;

/// Positions are in the scanner's buffer.
pub struct QuotedLine {
    pub value: Option<Span>,
    pub end: usize,
}

/// The quoted line that starts at `ahead`, if one does.
pub fn quoted_line(mut ahead: Lookahead) -> Result<Option<QuotedLine>, Starved> {
    let (text, start) = (ahead.text, ahead.position);
    let is_space = |byte| matches!(byte, b' ' | b'\t');
    match text.as_bytes()[start] {
        b';' | b'/' => {
            ahead.take_while(|byte| matches!(byte, b';' | b'/'))?;
            ahead.take_while(is_space)?;
            ahead.take_while(is_in_prefix)?;
        }
        b'"' => {
            ahead.position += 1;
            ahead.take_while(is_in_prefix)?;
            if !ahead.eat("\"")? {
                return Ok(None);
            }
            ahead.take_while(is_space)?;
        }
        _ => return Ok(None),
    }
    if !ahead.eat(":")? || ahead.eat("=")? {
        return Ok(None);
    }
    let after_colon = ahead.position;
    let rest = ahead.take_while(|byte| byte != b'\n')?;
    let value = match Directive::of(&text[start..ahead.position]) {
        Some(directive) => literal_in(rest).filter(|_| !directive.is_command()),
        None if text[start..].starts_with('"')
            && let Some(value) = member_value(rest) =>
        {
            Some(value)
        }
        None => return Ok(None),
    };
    let value = value.map(|it| Span::new(after_colon + it.start, after_colon + it.end));
    Ok(Some(QuotedLine { value, end: ahead.position }))
}

/// The literal in a string of JSON, or else the string, if nothing but a comma follows it.
fn member_value(rest: &str) -> Option<Span> {
    let string = rest.trim_end().trim_end_matches([',', ';', ' ']);
    let inside = string.trim_start().strip_prefix('"')?.strip_suffix('"').filter(|inside| !inside.contains('"'))?;
    let start = string.len() - inside.len() - 1;
    let is_literal = inside.trim_start().starts_with(['[', '{']) && inside.contains('{');
    Some(if is_literal { Span::new(start, start + inside.len()) } else { Span::new(start - 1, string.len()) })
}

/// From the parameters before the first `{` to the last `}`. A line such as `Statements {` has no literal.
fn literal_in(rest: &str) -> Option<Span> {
    let brace = rest.find('{').filter(|&brace| !rest[brace + 1..].trim().is_empty())?;
    let parameters = rest[..brace].trim_end().strip_suffix("->").and_then(|before| before.rfind('['));
    let end = rest.rfind('}').filter(|&last| last > brace).map_or(rest.len(), |last| last + 1);
    Some(Span::new(parameters.unwrap_or(brace), end))
}
