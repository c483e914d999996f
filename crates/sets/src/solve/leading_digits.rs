//! The floors of an output that may be minimised before it.
//!
//! `floor(a/64)` never falls as `a` rises, so the least `a` also gives the least pair `(floor(a/64), a)`.
//! With its floors in front, the most significant first, an output is a number written in digits. Each digit
//! then tends to have an exact shadow, and the optimum follows without a cut: this is how one finds the
//! next address in a bank, or the year of a day.

use super::Conjunct;
use crate::num::{Int, Ratio, Row};
use crate::sorting::Sorting;

/// How a column follows the last output that it depends on, while the earlier outputs stand still.
#[derive(Clone)]
struct Trend {
    output: usize,
    /// The mean change for a step of that output; `None` if the column may both rise and fall.
    slope: Option<Ratio>,
}

/// Another order of a problem's [unknowns](super::unknowns::Unknowns) that has the same least outputs.
pub(super) struct DigitOrder {
    /// Each unknown as a form in the new ones.
    pub unknowns: Vec<Row>,
    /// How many of the new unknowns are outputs or their digits. They come first.
    pub leading: usize,
}

impl Conjunct {
    /// `None` if no floor follows an output in one direction.
    pub(super) fn digit_order(&self, outputs: usize) -> Option<DigitOrder> {
        let trends: Vec<Trend> = self.trends(outputs).into_iter().flatten().collect();
        let digit = |unknown: usize| trends.get(unknown).and_then(|trend| Some((trend.output, trend.slope.as_ref()?)));
        let count = trends.len() + self.existentials;
        let (mut order, hidden): (Vec<usize>, Vec<usize>) = (0..count).partition(|&unknown| digit(unknown).is_some());
        let leading = order.len();
        if leading == outputs {
            return None;
        }
        let size = |slope: &Ratio| (-slope).max(slope.clone());
        order.order_by_cached_key(|&unknown| {
            digit(unknown).map(|(output, slope)| (output, unknown < outputs, size(slope)))
        });
        let mut unknowns = vec![Row::zero(); count];
        for (place, unknown) in order.into_iter().chain(hidden).enumerate() {
            let falls = digit(unknown).is_some_and(|(_, slope)| slope.signum() < 0);
            unknowns[unknown] = if falls { -Row::var(place) } else { Row::var(place) };
        }
        Some(DigitOrder { unknowns, leading })
    }

    /// For each dimension and floor, its trend if it depends on an output.
    fn trends(&self, outputs: usize) -> Vec<Option<Trend>> {
        let of_dim =
            |dim: usize| Some(Trend { output: dim.checked_sub(self.dims - outputs)?, slope: Some(Int::ONE.into()) });
        let mut trends: Vec<Option<Trend>> = (0..self.dims).map(of_dim).collect();
        for floor in &self.floors {
            let terms = floor.numerator.terms().filter_map(|(column, factor)| Some((trends[column].as_ref()?, factor)));
            let trend = terms.clone().map(|(trend, _)| trend.output).max().map(|output| {
                let slopes = terms
                    .filter(|(trend, _)| trend.output == output)
                    .map(|(trend, factor)| Some(trend.slope.as_ref()? * Ratio::new(factor, floor.denominator.clone())));
                let sum = slopes.reduce(|a, b| a.zip(b).filter(|(a, b)| a.signum() == b.signum()).map(|(a, b)| a + b));
                Trend { output, slope: sum.flatten() }
            });
            trends.push(trend);
        }
        trends
    }
}
