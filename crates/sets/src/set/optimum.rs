//! The lexicographic minimum and maximum of some disjuncts, as a function.
//!
//! [Each disjunct](super::disjunct_optimum) gives candidates, and [the least of them](super::candidates) is the minimum.
//! A maximum is the minimum of the mirror image.

use std::ops::Range;

use super::candidates::{Candidates, least_of};
use super::disjunct_optimum::{DisjunctSearch, Method};
use super::{Conjunct, Function, FunctionPiece};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extreme {
    Least,
    Greatest,
}

impl Function {
    /// The extreme values of the `outputs`, the last dimensions, as a function of the other dimensions.
    pub fn optimum(disjuncts: &[Conjunct], outputs: Range<usize>, extreme: Extreme) -> Result<Function> {
        OptimumSearch::new(disjuncts, outputs, extreme).finish(&DisjunctSearch::finish)
    }
}

/// The search for an optimum. If it is stopped, it goes on where it was, by the same method or another.
pub(super) struct OptimumSearch<'a> {
    /// The disjuncts that have no candidates yet.
    rest: &'a [Conjunct],
    /// For the first of them.
    current: Option<DisjunctSearch>,
    outputs: Range<usize>,
    extreme: Extreme,
    groups: Vec<Candidates>,
}

impl<'a> OptimumSearch<'a> {
    pub fn new(disjuncts: &'a [Conjunct], outputs: Range<usize>, extreme: Extreme) -> OptimumSearch<'a> {
        OptimumSearch { rest: disjuncts, current: None, outputs, extreme, groups: Vec::new() }
    }

    /// Whether [`Method::Lines`] could still differ from cuts.
    pub fn may_need_lines(&self) -> bool {
        self.rest.iter().any(|set| set.existentials() == 0)
    }

    pub fn finish_by(&mut self, method: Method) -> Result<Function> {
        self.finish(&|disjunct| disjunct.finish_by(method))
    }

    fn finish(&mut self, solve: &dyn Fn(&mut DisjunctSearch) -> Result<Vec<Candidates>>) -> Result<Function> {
        while let [set, rest @ ..] = self.rest {
            let current = match (&mut self.current, self.extreme) {
                (Some(current), _) => current,
                (none, Extreme::Least) => none.insert(DisjunctSearch::new(set, self.outputs.len())?),
                (none, Extreme::Greatest) => {
                    none.insert(DisjunctSearch::new(&set.reflected(self.outputs.clone()), self.outputs.len())?)
                }
            };
            self.groups.append(&mut solve(current)?);
            (self.rest, self.current) = (rest, None);
        }
        let mut pieces = least_of(&mut self.groups)?;
        if self.extreme == Extreme::Greatest {
            pieces = pieces.into_iter().map(FunctionPiece::negated).collect();
        }
        Ok(Function { pieces })
    }
}
