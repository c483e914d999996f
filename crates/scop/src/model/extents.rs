//! The sizes of arrays, which a SCoP keeps in the words of its file: `2 * n + 1` from C, `(zext i32 %n to i64)` from Polly.

use std::iter::Peekable;

use zpoly_sets::budget;
use zpoly_sets::num::Int;

/// The pieces of `whole`: names, numbers and single signs. A name keeps the `%` that LLVM puts before it.
/// After an operand, a `%` is C's remainder.
fn words(whole: &str) -> impl Iterator<Item = &str> {
    let is_letter = |letter: char| letter.is_alphanumeric() || "_.$".contains(letter);
    let (mut text, mut follows_operand) = (whole, false);
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let rest = &text[first.len_utf8()..];
        let starts_name = is_letter(first) || first == '%' && !follows_operand;
        let rest = if starts_name { rest.trim_start_matches(is_letter) } else { rest };
        let word = &text[..text.len() - rest.len()];
        if !first.is_whitespace() {
            follows_operand = starts_name && !is_cast(word, whole) || ")]".contains(first);
        }
        text = rest;
        Some(word)
    })
}

/// Whether it is one of the words by which LLVM widens an integer.
fn is_cast(word: &str, text: &str) -> bool {
    let is_type = word.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok());
    (text.contains("zext ") || text.contains("sext ")) && (is_type || ["zext", "sext", "to"].contains(&word))
}

fn as_name<'a>(word: &'a str, text: &str) -> Option<&'a str> {
    let is_name = word.starts_with(|first: char| first.is_alphabetic() || first == '_') && !is_cast(word, text);
    let of_llvm = word.strip_prefix('%').filter(|name| !name.is_empty());
    of_llvm.or((is_name && !text.contains(&format!("<{word}>"))).then_some(word))
}

/// The variables in a size.
pub fn names(text: &str) -> impl Iterator<Item = &str> {
    words(text).filter_map(|word| as_name(word, text))
}

/// The size with `number` for the variable `name`. It is a plain number if that was the last one.
pub fn with_value(text: &str, name: &str, number: &Int) -> String {
    // Polly's parameter for `%n.addr` is `n_addr`.
    let is_it = |word: &str| as_name(word, text).is_some_and(|own| own == name || own.replace('.', "_") == name);
    if !words(text).any(is_it) {
        return text.into();
    }
    let number = if number.is_negative() { format!("({number})") } else { number.to_string() };
    let text: String = words(text).map(|word| if is_it(word) { &number } else { word }).collect();
    value(&text).map_or(text, |value| value.to_string())
}

/// The value of a size that has only numbers, the four operations and `%`.
pub fn value(text: &str) -> Option<Int> {
    let text = text.replace("<nsw>", "").replace("<nuw>", "");
    let words: Vec<&str> = words(&text).filter(|word| !word.trim().is_empty() && !is_cast(word, &text)).collect();
    let mut rest = words.into_iter().peekable();
    sum(&mut rest).filter(|_| rest.next().is_none())
}

type Words<'a> = Peekable<std::vec::IntoIter<&'a str>>;

fn sum(words: &mut Words) -> Option<Int> {
    let mut total = product(words)?;
    while let Some(sign) = words.next_if(|word| ["+", "-"].contains(word)) {
        total = if sign == "+" { total + product(words)? } else { total - product(words)? };
    }
    Some(total)
}

fn product(words: &mut Words) -> Option<Int> {
    let mut total = operand(words)?;
    while let Some(sign) = words.next_if(|word| ["*", "/", "%"].contains(word)) {
        let factor = operand(words)?;
        total = match sign {
            "*" => total * factor,
            // How a negative number is divided depends on its type.
            _ if total.is_negative() || !factor.is_positive() => return None,
            "/" => total.div_floor(&factor),
            _ => total.mod_floor(&factor),
        };
    }
    Some(total)
}

fn operand(words: &mut Words) -> Option<Int> {
    budget::check().ok()?;
    match words.next()? {
        "-" => Some(-operand(words)?),
        "(" => sum(words).filter(|_| words.next() == Some(")")),
        octal if octal.len() > 1 && octal.starts_with('0') => None,
        digits => digits.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percent_sign_is_a_remainder_or_starts_a_name() {
        for (size, expected) in [
            ("4%n", "1"),
            ("4 %n", "1"),
            ("n+n%8", "6"),
            ("(n+1)%n", "1"),
            ("m%n", "m%3"),
            ("(2 * %n)", "6"),
            ("(1 + (zext i32 %n to i64))<nuw><nsw>", "4"),
        ] {
            assert_eq!(with_value(size, "n", &Int::from(3)), expected, "{size}");
        }
    }
}
