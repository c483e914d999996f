//! Names from a program that the notation cannot read, such as `max` or `n$x`.

use zpoly_notation::read_text;
use zpoly_sets::budget;

/// Whether `name` has only the letters that the notation allows.
pub fn is_plain(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Whether `name` can stand for a parameter and for a tuple.
pub fn is_readable(name: &str) -> bool {
    is_plain(name) && read_text(&format!("[{name}] -> {{ {name}[i'] : i' < {name} }}")).is_ok()
}

/// `name` with `_` for each strange letter, and then as many more as make it readable and not taken.
pub fn readable(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut spelling = String::new();
    for letter in name.chars() {
        match letter {
            '0'..='9' if spelling.is_empty() => spelling.extend(['_', letter]),
            _ if letter.is_ascii_alphanumeric() || letter == '_' => spelling.push(letter),
            _ if letter.is_ascii() => spelling.push('_'),
            // Its number keeps names apart that differ only in such letters.
            _ => spelling.push_str(&format!("_{:x}", u32::from(letter))),
        }
    }
    // Once the budget has run out nothing reads, and the caller's next poll fails too.
    while (!is_readable(&spelling) && budget::check().is_ok()) || is_taken(&spelling) {
        spelling.push('_');
    }
    spelling
}
