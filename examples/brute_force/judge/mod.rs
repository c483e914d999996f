//! Reading zpoly's answers, and comparing them with what brute force expects.

mod answer;
mod c_program;
mod element;
mod fraction;
mod search;

use std::ops::RangeInclusive;

pub use answer::Answer;
pub use c_program::calls;
pub use element::{Element, Points, Values};
pub use fraction::Fraction;

use crate::operands::Known;
use crate::trial::{Fault, Trial, Verdict};

/// The coordinates among which the points of an answer are looked for.
pub type Window = RangeInclusive<i64>;

/// A window that reaches far beyond these elements.
pub fn window_around<'a>(elements: impl IntoIterator<Item = &'a Element>) -> Window {
    let reach = elements.into_iter().flat_map(Element::coordinates).map(i64::abs).max().unwrap_or(0);
    -4 * reach - 100..=4 * reach + 100
}

pub fn same_points(found: &Points, expected: &Points, sample: &[i64]) -> Verdict {
    found.symmetric_difference(expected).next().map_or(Ok(()), |element| {
        let fault = if found.contains(element) { "has" } else { "lacks" };
        Err(Fault::Wrong(format!("for the parameters {sample:?} it {fault} {element:?}")))
    })
}

/// Whether two functions agree. Each is 0 where it has no value.
pub fn same_values(found: &Values, expected: &Values, sample: &[i64]) -> Verdict {
    for element in found.keys().chain(expected.keys()) {
        let [found, expected] = [found, expected].map(|values| values.get(element).copied().unwrap_or(Fraction::ZERO));
        if found != expected {
            let place = format!("for the parameters {sample:?} at {element:?}");
            return Err(Fault::Wrong(format!("{place} it is {found:?}, not {expected:?}")));
        }
    }
    Ok(())
}

impl Trial {
    /// Calls `check` with each sample of the parameters, and what is known for it.
    pub fn for_samples<T>(&self, known: &Known<T>, mut check: impl FnMut(&[i64], &T) -> Verdict) -> Verdict {
        self.setting.samples.iter().zip(&known.at).try_for_each(|(sample, value)| check(sample, value))
    }

    pub fn check_points(&self, answer: &Answer, expected: &Known<Points>) -> Verdict {
        self.for_samples(expected, |sample, points| {
            same_points(&answer.points(sample, window_around(points))?, points, sample)
        })
    }

    /// The answer may be larger, and even infinite.
    pub fn check_superset(&self, answer: &Answer, subset: &Known<Points>) -> Verdict {
        self.for_samples(subset, |sample, points| same_points(&answer.among(sample, points)?, points, sample))
    }

    pub fn expect_points(&mut self, expected: &Known<Points>) -> Verdict {
        let answer = self.ask_or_reread(&expected.text)?;
        self.check_points(&answer, expected)
    }

    pub fn expect_values(&mut self, expected: &Known<Values>) -> Verdict {
        let answer = self.ask_or_reread(&expected.text)?;
        self.for_samples(expected, |sample, values| {
            same_values(&answer.values(sample, window_around(values.keys()))?, values, sample)
        })
    }
}
