//! Small pieces of text for people to read.

const CHARACTERS_A_POLL: usize = 1 << 16;

/// The text with each control character spelt out, so that it cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for (position, character) in text.chars().enumerate() {
        if position % CHARACTERS_A_POLL == CHARACTERS_A_POLL - 1 {
            zpoly_sets::budget::checkpoint();
        }
        if character.is_control() && !matches!(character, '\n' | '\t') {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// `1 point`, `2 points`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
