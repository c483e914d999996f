//! The value and the type of an integer or a character constant.

use zpoly_sets::num::Int;

use crate::from_c::types::IntegerType;

/// `None` for a floating number, and for anything unusual.
pub fn integer(text: &str) -> Option<(Int, IntegerType)> {
    if let Some(quoted) = text.strip_prefix('\'') {
        return Some((Int::from(i64::from(character(quoted.strip_suffix('\'')?)?)), IntegerType::INT));
    }
    let text = text.to_ascii_lowercase();
    let number = text.trim_end_matches(['u', 'l']);
    let suffix = &text[number.len()..];
    let (digits, radix) = match number.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0b", digits)) => (digits, 2),
        _ => (number, if number.starts_with('0') { 8 } else { 10 }),
    };
    let value: Int = u64::from_str_radix(digits, radix).ok()?.to_string().parse().ok()?;
    let is_allowed = |candidate: &IntegerType| {
        let has_right_sign =
            if candidate.is_signed { !suffix.contains('u') } else { suffix.contains('u') || radix != 10 };
        has_right_sign && (candidate.bits == 64 || !suffix.contains('l')) && value <= candidate.greatest()
    };
    let unsigned = IntegerType { is_signed: false, ..IntegerType::INT };
    let of_type = [IntegerType::INT, unsigned, IntegerType::LONG, IntegerType::SIZE].into_iter().find(is_allowed)?;
    Some((value, of_type))
}

fn character(text: &str) -> Option<u8> {
    match text.as_bytes() {
        [letter] | [b'\\', letter @ (b'\\' | b'\'' | b'"')] => Some(*letter),
        b"\\n" => Some(b'\n'),
        b"\\t" => Some(b'\t'),
        b"\\r" => Some(b'\r'),
        [b'\\', b'x', ..] => u8::from_str_radix(&text[2..], 16).ok().filter(u8::is_ascii),
        [b'\\', ..] => u8::from_str_radix(&text[1..], 8).ok().filter(u8::is_ascii),
        _ => None,
    }
}
