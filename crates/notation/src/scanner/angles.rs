//! Tells the `<` and `>` that enclose a literal from those that compare.

use super::lookahead::{Lookahead, Starved};
use crate::words::{PROGRAM_WORDS, is_keyword, is_name_start, joins_operands};

/// After most words, `< A[0]; ...` compares with an item of the list `A`. After these it opens a literal.
const USUAL_OPERATORS: &[&str] =
    &["complement", "empty", "explain", "in", "integers", "plot", "simplify", "table", "why"];

/// Whether a `<` after `word`, which may be a variable or an operator, opens a literal. `ahead`
/// stands just after the `<`.
pub fn opens_literal(word: &str, mut ahead: Lookahead) -> Result<bool, Starved> {
    if matches!(ahead.skip_gap()?, Some(b'>' | b':')) {
        return Ok(true);
    }
    let name = ahead.take_name()?;
    match ahead.skip_gap()? {
        Some(b'[') => {}
        next => return Ok(next == Some(b':') && name.eq_ignore_ascii_case("rat")),
    }
    let mut is_index = !name.is_empty();
    while ahead.skip_gap()? == Some(b'[') {
        let inside = ahead.take_brackets()?.trim();
        is_index &= !inside.is_empty() && !inside.contains([',', ':']);
    }
    if ahead.eat_arrow()? {
        // `A < [n] -> { ... }` compares.
        return Ok(!matches!(ahead.skip_gap()?, Some(b'{' | b'<')));
    }
    Ok(match ahead.peek()? {
        Some(b'>' | b':' | b'|') => true,
        Some(b';') => !is_index || USUAL_OPERATORS.contains(&word),
        _ => !is_index,
    })
}

/// How far the current piece of a literal in angle brackets has come.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Progress {
    #[default]
    Tuples,
    /// Just after the `:`.
    Colon,
    /// In a constraint that has no comparison yet.
    LeftSide,
    Compared,
}

impl Progress {
    /// The state after `token`, which stands inside `depth` brackets of the piece.
    pub fn after(self, token: &str, depth: usize) -> Progress {
        let is_any = |words: &[&str]| words.iter().any(|word| token.eq_ignore_ascii_case(word));
        match (self, token) {
            (_, ";") if depth == 0 => Progress::Tuples,
            (Progress::Tuples, ":" | "|") if depth == 0 => Progress::Colon,
            (Progress::Tuples, _) => self,
            (_, "<" | ">" | "=" | "≤" | "⩽" | "≥" | "⩾" | "≠") => Progress::Compared,
            (_, ":" | "&" | "|" | "\\" | "∧" | "∨" | "⇒") | (Progress::Colon, "(") => Progress::LeftSide,
            _ if is_any(&["true", "false"]) => Progress::Compared,
            _ if self == Progress::Colon || is_any(&["and", "or", "implies"]) => Progress::LeftSide,
            _ => self,
        }
    }

    /// Whether a `>` outside the piece's brackets closes the literal. `ahead` stands just after it.
    pub fn closes_literal(self, mut ahead: Lookahead, in_program: bool) -> Result<bool, Starved> {
        if matches!(self, Progress::Tuples | Progress::Colon) {
            return Ok(true);
        }
        let is_longer_sign = !ahead.take_while(|byte| matches!(byte, b'>' | b'='))?.is_empty();
        Ok(match ahead.skip_gap()? {
            None | Some(b';' | b')' | b',' | b'<' | b'{') => true,
            _ if self == Progress::LeftSide || is_longer_sign => false,
            Some(byte) if is_name_start(byte) => {
                let word = ahead.take_name()?;
                is_keyword(word) || joins_operands(word) || in_program && PROGRAM_WORDS.contains(&word)
            }
            Some(byte) => !byte.is_ascii_digit(),
        })
    }
}
