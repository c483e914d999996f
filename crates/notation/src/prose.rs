//! Small pieces of text for people to read.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Ratio};

const CHARACTERS_A_POLL: usize = 1 << 16;
const MOST_PLACES: usize = 100_000;
/// The digits of a decimal that only gives an idea of a fraction.
const SIGNIFICANT_DIGITS: usize = 6;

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

/// `number`, rounded to so many decimal places. Halves go away from zero.
pub fn decimal(number: &Ratio, places: &Int) -> Result<String> {
    let out_of_range = || Error::invalid(format!("the number of places has to lie between 0 and {MOST_PLACES}"));
    places.to_usize().filter(|&places| places <= MOST_PLACES).map(|it| rounded(number, it)).ok_or_else(out_of_range)
}

fn rounded(number: &Ratio, places: usize) -> String {
    let (twice, denominator) = (number.numerator().abs() * Int::from(10).pow(places) * 2, number.denominator());
    let units = (twice + denominator).div_floor(&(denominator * 2));
    let digits = units.to_string();
    let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
    let (whole, fraction) = digits.split_at(digits.len() - places);
    let sign = if number.signum() < 0 && !units.is_zero() { "-" } else { "" };
    format!("{sign}{whole}{}{fraction}", if places > 0 { "." } else { "" })
}

/// A decimal that gives an idea of a fraction, and whether it is exact.
pub fn approximation(number: &Ratio) -> (String, bool) {
    let [above, below] = [number.numerator().abs(), number.denominator().clone()].map(|part| part.to_string().len());
    let places = (SIGNIFICANT_DIGITS + below).saturating_sub(above).max(1);
    let is_exact = Int::from(10).pow(places).is_multiple_of(number.denominator());
    let text = rounded(number, places);
    (if is_exact { text.trim_end_matches('0').into() } else { text }, is_exact)
}
