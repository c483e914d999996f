//! Turns the templates of [`crate::features`] into text.

use fastrand::Rng;

pub fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.usize(..items.len())]
}

pub fn chance(rng: &mut Rng, percent: u32) -> bool {
    rng.u32(..100) < percent
}

/// Replaces each `«a¦b»` by one of its alternatives. They may nest.
pub fn choose(rng: &mut Rng, template: &str) -> String {
    let mut text = template.to_string();
    while let Some((head, tail)) = text.split_once('»') {
        let (head, alternatives) = head.rsplit_once('«').expect("a choice is opened before it is closed");
        let alternatives: Vec<&str> = alternatives.split('¦').collect();
        text = format!("{head}{}{tail}", pick(rng, &alternatives));
    }
    text
}

/// Replaces each `@word` for which `meaning` has a text.
pub fn substitute(template: &str, mut meaning: impl FnMut(&str) -> Option<String>) -> String {
    let mut pieces = template.split('@');
    let mut text = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let (word, rest) = piece.split_at(piece.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(piece.len()));
        text += &meaning(word).unwrap_or_else(|| format!("@{word}"));
        text += rest;
    }
    text
}

/// Indents lines by their braces, and drops the empty ones.
pub fn indent(code: &str) -> String {
    let (mut text, mut depth) = (String::new(), 0);
    for line in code.lines().map(str::trim_start).filter(|line| !line.is_empty()) {
        let level = if line.starts_with('#') { 0 } else { depth - usize::from(line.starts_with('}')) };
        text += &format!("{}{line}\n", "  ".repeat(level));
        depth = depth + line.matches('{').count() - line.matches('}').count();
    }
    text
}
