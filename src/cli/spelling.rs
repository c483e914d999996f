//! Whether two printed lines say the same, though the values in them are spelt differently.
//!
//! A line is literals with other text between them. The literals are read back and compared by
//! their meaning, and the rest letter by letter. That covers lists, the lines of a schedule tree
//! and the sets that a message quotes.

use serde_json::Value as Json;
use zpoly_sets::num::Int;

use crate::eval::operators::equal;
use crate::eval::{Value, parse_literal};

/// A pair of braces with none inside it.
struct Literal<'a> {
    /// The text since the last literal, without this one's parameters.
    before: &'a str,
    /// `[n] -> `, or nothing.
    parameters: &'a str,
    /// What stands between the braces.
    pieces: &'a str,
}

pub fn say_the_same(old: &str, new: &str) -> bool {
    if let (Some((old_type, old)), Some((new_type, new))) = (json_result(old), json_result(new)) {
        return old_type == new_type && say_the_same(&old, &new);
    }
    let ((old, old_end), (new, new_end)) = (literals(old), literals(new));
    old_end == new_end
        && old.len() == new.len()
        && old.iter().zip(&new).all(|(old, new)| old.before == new.before && is_same_value(old, new))
}

/// The `type` and the `text` of a result in JSON, if that text is the whole value.
fn json_result(line: &str) -> Option<(String, String)> {
    let json: Json = serde_json::from_str(line).ok()?;
    let (kind, text) = (json["type"].as_str()?, json["text"].as_str()?);
    (kind != "table" && parse_literal("", text).is_ok()).then(|| (kind.into(), text.into()))
}

/// The literals of a line, and the text after the last.
fn literals(mut rest: &str) -> (Vec<Literal<'_>>, &str) {
    let mut found: Vec<Literal> = Vec::new();
    while let Some((open, close)) = innermost_braces(rest) {
        let (before, parameters) = match &rest[..open] {
            // The members of a band share their parameters: `[n] -> [{ ... }, { ... }]`.
            ", " if let Some(member) = found.last().filter(|last| last.is_band_member()) => (", ", member.parameters),
            text => split_parameters(text),
        };
        found.push(Literal { before, parameters, pieces: &rest[open + 1..close] });
        rest = &rest[close + 1..];
    }
    (found, rest)
}

fn innermost_braces(text: &str) -> Option<(usize, usize)> {
    let first = text.find('{')?;
    let close = first + text[first..].find('}')?;
    Some((text[..close].rfind('{')?, close))
}

/// Cuts `[n] -> ` off the end of `text`, and the bracket that opens a band.
fn split_parameters(text: &str) -> (&str, &str) {
    let text = text.strip_suffix('[').filter(|text| text.ends_with(['"', ' '])).unwrap_or(text);
    let start = text.strip_suffix("] -> ").and_then(|text| text.rfind('['));
    text.split_at(start.unwrap_or(text.len()))
}

impl Literal<'_> {
    fn is_band_member(&self) -> bool {
        self.before.ends_with("schedule: \"") || self.before == ", " && self.pieces.contains("] -> [(")
    }

    /// The tuple and the condition of each piece, if this is a vertex: `[(n)/2, (0)] : n >= 0`.
    fn as_vertex(&self) -> Option<Vec<(&str, &str)>> {
        let pieces = self.pieces.split(';').map(|piece| piece.split_at(piece.find(':').unwrap_or(piece.len())));
        let is_vertex = |tuple: &str| tuple.contains("[(") && !tuple.contains("floor") && !tuple.contains(" mod ");
        pieces.map(|piece| is_vertex(piece.0).then_some(piece)).collect()
    }

    fn denominators(&self) -> Vec<Int> {
        let pieces = self.as_vertex().unwrap_or_default();
        let tails = pieces.iter().flat_map(|(tuple, _)| tuple.split(")/").skip(1));
        tails.filter_map(|tail| tail.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()).collect()
    }

    /// A vertex reads back as its integer points, so its coordinates are first multiplied by `scale`.
    fn value(&self, scale: &Int) -> Option<Value> {
        let scaled = |(tuple, condition): (&str, &str)| tuple.replace('(', &format!("{scale}*(")) + condition;
        let pieces = match self.as_vertex() {
            _ if scale.is_one() => self.pieces.into(),
            vertex => vertex?.into_iter().map(scaled).collect::<Vec<_>>().join(";"),
        };
        parse_literal("", &format!("{}{{{pieces}}}", self.parameters)).ok()
    }
}

fn is_same_value(old: &Literal, new: &Literal) -> bool {
    if (old.parameters, old.pieces) == (new.parameters, new.pieces) {
        return true;
    }
    let scale = [old, new].into_iter().flat_map(Literal::denominators).fold(Int::ONE, |scale, next| scale.lcm(&next));
    // `{  }` is the empty value of every kind.
    let has_no_kind = [old, new].iter().any(|literal| literal.pieces.trim().is_empty());
    match (old.value(&scale), new.value(&scale)) {
        (Some(Value::Fold(old)), Some(Value::Fold(new))) => old.is_provably_equal(&new) == Ok(true),
        (Some(old), Some(new)) if has_no_kind || old.kind() == new.kind() => equal(&old, &new) == Ok(Some(true)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::say_the_same;

    #[track_caller]
    fn check(pairs: &[(&str, &str)], expected: bool) {
        for (a, b) in pairs {
            assert_eq!([say_the_same(a, b), say_the_same(b, a)], [expected; 2], "{a} against {b}");
        }
    }

    #[test]
    fn every_kind_of_value_may_be_respelt() {
        let pairs = [
            ("{ [0:3] }", "{ [i] : -1 < i < 4 }"),
            ("[n, m] -> { S[i] -> [n] }", "[n] -> { S[i] -> [j] : j = n }"),
            ("[n] -> {  : n > 0 }", "[n] -> {  : 2n >= 1 }"),
            ("{  }", "[n] -> { [i] -> [j] : false }"),
            ("[n] -> { (floor((n)/2) + floor((1 + n)/2)) }", "[n] -> { n }"),
            ("[n] -> { max(3, n) }", "[n] -> { max(n) : n >= 4; max(3) : n <= 3 }"),
            ("[n] -> { min(n, -n, 0) }", "[n] -> { min(-n, n) }"),
            ("[n] -> { max(n^2, (-1 + n^2)) }", "[n] -> { max(n^2) }"),
            ("{ rat: [x] : 0 <= 2x <= 1 }", "{ rat: [y] : 0 <= 4y <= 2 }"),
            ("([n] -> { [(n)/2] : n > 0 })", "([n] -> { [(n)/2] : n >= 2; [(1)/2] : n = 1 })"),
            ("(1, ({ [0]; [1] }, True), [n] -> { [n] })", "(1, ({ [0:1] }, True), [n] -> { [i = n] })"),
            ("False: only the left side holds { [i = 3] }", "False: only the left side holds { [3] }"),
            ("domain: \"{ S[i] : i > 0 }\"", "domain: \"{ S[i] : i >= 1 }\""),
            (
                "  schedule: \"[n] -> [{ S[i] -> [(i)] }, { S[i] -> [(n + floor((2i)/4))] }]\"",
                "  schedule: \"[n] -> [{ S[j] -> [(j)] }, { S[j] -> [(n + floor((j)/2))] }]\"",
            ),
            ("({ domain: \"{ A[0:1] }\" }, 2)", "({ domain: \"{ A[0]; A[1] }\" }, 2)"),
            (
                r#"{"type":"set","text":"{ [0:1] }","spaces":[1]}"#,
                r#"{"type":"set","text":"{ [0]; [1] }","spaces":[2]}"#,
            ),
        ];
        check(&pairs, true);
    }

    #[test]
    fn another_value_is_no_spelling() {
        let pairs = [
            ("{ [0:3] }", "{ [0:4] }"),
            ("{ A[0] }", "{ B[0] }"),
            ("{ [1] }", "{ rat: [1] }"),
            ("5", "{ 5 }"),
            ("({ [1] }, True)", "({ [1] }, False)"),
            ("({ [1] }, { [2] })", "({ [2] }, { [1] })"),
            ("({ [1] }, { [1] })", "({ [1] })"),
            ("({ [(1)/2] })", "({ [(1)/3] })"),
            ("({ [(1)/2] })", "({  })"),
            ("[n] -> { max(3, n) }", "[n] -> { max(n) }"),
            ("[n] -> { max(n^2, n) }", "[n] -> { max(n) }"),
            ("[n] -> { max(n) }", "[n] -> { min(n) }"),
            ("\"{ no set }\"", "\"{ no  set }\""),
            ("} {", "}{"),
            (r#"{"type":"SCoP","text":"f","size":1}"#, r#"{"type":"SCoP","text":"f","size":2}"#),
        ];
        check(&pairs, false);
    }
}
