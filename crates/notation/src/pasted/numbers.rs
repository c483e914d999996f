//! The number at the start of a listed line, and where it ends if the line's own text starts with digits.

use super::listing::Damage;

/// No line number has more digits.
const MOST_DIGITS: usize = 9;

/// A line that starts with digits.
pub struct Line<'a> {
    /// Counted from 0, in the listing.
    pub index: usize,
    pub whole: &'a str,
    /// The bytes before the digits.
    pub indent: usize,
    pub digits: &'a str,
    pub rest: &'a str,
}

impl<'a> Line<'a> {
    /// Some browsers write `L12:`.
    pub fn of(index: usize, whole: &'a str) -> Option<Line<'a>> {
        let unindented = whole.trim_start();
        let start = unindented.strip_prefix('L').unwrap_or(unindented);
        let rest = start.trim_start_matches(|it: char| it.is_ascii_digit());
        let digits = &start[..start.len() - rest.len()];
        let is_name = start.len() < unindented.len() && (!rest.starts_with(':') || rest.starts_with(":="));
        (!digits.is_empty() && !is_name).then_some(Line {
            index,
            whole,
            indent: whole.len() - start.len(),
            digits,
            rest,
        })
    }

    /// What all its digits say, unless that is too much for a line number.
    pub fn number(&self) -> Option<u32> {
        self.readings().next().filter(|(length, _)| *length == self.digits.len()).map(|(_, number)| number)
    }

    /// Whether there are only integers before its end or its comment, as in a matrix.
    pub fn has_only_integers(&self) -> bool {
        let code = self.rest.split('#').next().unwrap_or_default();
        let is_integer = |word: &str| {
            let digits = word.strip_prefix('-').unwrap_or(word);
            !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
        };
        !code.starts_with('-') && code.split_whitespace().all(is_integer)
    }

    /// Each length that its number could have, the longest first, with the number.
    fn readings(&self) -> impl Iterator<Item = (usize, u32)> {
        (1..=self.digits.len().min(MOST_DIGITS)).rev().filter_map(|it| Some((it, self.digits[..it].parse().ok()?)))
    }

    fn damage(&self, cause: &'static str) -> Damage {
        Damage { line: self.index + 1, cause }
    }
}

/// How many digits the number of each line has. Unless the numbers `are_set_apart` from the text, `152 + 3` may be
/// line 15, and only the neighbours can tell.
pub fn number_lengths(lines: &[Line], are_set_apart: bool) -> Result<Vec<usize>, Damage> {
    if !are_set_apart && let Some(lengths) = without_gaps(lines) {
        return Ok(lengths);
    }
    // From the last line up, each number is as long as it can be below the next one.
    let mut numbers: Vec<(usize, u32)> = Vec::with_capacity(lines.len());
    for line in lines.iter().rev() {
        let fits = |&(length, number): &(usize, u32)| {
            numbers.last().is_none_or(|next| number < next.1) && (length == line.digits.len() || !are_set_apart)
        };
        numbers.push(line.readings().find(fits).ok_or(line.damage("has a number that is out of order"))?);
    }
    numbers.reverse();
    for (position, line) in lines.iter().enumerate().skip(1).filter(|_| !are_set_apart) {
        let (previous, (length, number)) = (numbers[position - 1].1, numbers[position]);
        let is_confirmed = numbers.get(position + 1).is_some_and(|next| next.1 == number + 1);
        if !is_confirmed && line.readings().any(|(other, shorter)| other < length && shorter > previous) {
            return Err(line.damage("does not show where its number ends; put a space after the numbers"));
        }
    }
    Ok(numbers.into_iter().map(|(length, _)| length).collect())
}

/// The lengths for which each number is one more than the last, if there are such. Most lines have to use all
/// their digits, since 10, 20 and 30 are not 1, 2 and 3 before a 0.
fn without_gaps(lines: &[Line]) -> Option<Vec<usize>> {
    lines.first()?.readings().find_map(|(_, first)| {
        let length = |(line, wanted): (&Line, u32)| line.readings().find(|it| it.1 == wanted).map(|it| it.0);
        let lengths: Vec<usize> = lines.iter().zip(first..).map(length).collect::<Option<_>>()?;
        let unsplit = lines.iter().zip(&lengths).filter(|(line, length)| line.digits.len() == **length).count();
        (2 * unsplit >= lines.len()).then_some(lengths)
    })
}
