//! A set of numbers as one ray for each residue.
//!
//! If a step of `p` leads from each number of a set to another, then the numbers with one residue modulo `p`
//! are all those from the least one on. So `p` optima describe the set, however many existentials it has.
//! For the sums that some coins can pay, `p` is the least coin, and the optima are the Apéry set.
//!
//! A. Nijenhuis, "A minimal-path algorithm for the money changing problem", American Mathematical Monthly 86(10), 1979.

use super::{Conjunct, Context};
use crate::error::Result;
use crate::num::{Int, Row};

/// About as many polls as the least number of one residue takes.
const POLLS_PER_RESIDUE: u64 = 100;

/// A conjunct that constrains one dimension, with a step that stays inside it.
pub(super) struct Residues<'a> {
    set: &'a Conjunct,
    /// The dimension, negated if the step lowers it.
    number: Row,
    period: usize,
}

impl<'a> Residues<'a> {
    /// `None` if the set constrains several dimensions, or has no step of at most `longest`.
    pub fn of(set: &'a Conjunct, longest: usize) -> Result<Option<Residues<'a>>> {
        let mut used = (0..set.dims).filter(|&dim| set.mentions(dim..dim + 1));
        let (Some(dim), None) = (used.next(), used.next()) else { return Ok(None) };
        let steps = Conjunct::new(set.width(), set.flattened().map_rows(Row::linear));
        for number in [Row::var(dim), -Row::var(dim)] {
            let onwards = Context::new(&steps)?.expect("a cone holds the origin").case(&number - 1)?;
            if let Some(period) = onwards.map(|mut steps| steps.minimum(&number)).transpose()?.flatten() {
                let period = period.to_usize().filter(|&period| period <= longest);
                return Ok(period.map(|period| Residues { set, number, period }));
            }
        }
        Ok(None)
    }

    /// As many polls as take about the time of [`Residues::rays`].
    pub fn polls(&self) -> u64 {
        self.period as u64 * POLLS_PER_RESIDUE
    }

    /// The set as disjoint conjuncts without existentials.
    pub fn rays(&self) -> Result<Vec<Conjunct>> {
        let (period, mut rays) = (Int::from(self.period), Vec::new());
        let Some(mut all) = Context::new(self.set)? else { return Ok(rays) };
        let quotient = all.floor_of(self.number.clone(), period.clone())?;
        for residue in (0..self.period).map(Int::from) {
            let mut class = all.clone();
            if !class.assume_zero(&self.number - quotient.scaled(&period) - &residue)? || class.is_empty()? {
                continue;
            }
            let mut ray = Conjunct::universe(self.set.dims);
            let own_quotient = ray.floor_of(self.number.clone(), period.clone());
            ray.add_equality(&self.number - own_quotient.scaled(&period) - &residue);
            if let Some(least) = class.minimum(&quotient)? {
                ray.add_inequality(&self.number - &(least * &period + &residue));
            }
            rays.push(ray);
        }
        Ok(rays)
    }
}
