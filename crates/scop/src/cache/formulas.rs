//! Capacity misses from the reuse distances: an access misses if its distance is at least the lines of the cache.
//!
//! The work is a list of small jobs, so that it can stop and go on later.

use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::Int;
use zpoly_sets::set::{Relation, Union};

use super::trace::{Reference, Trace};
use super::{distance, threshold};

pub struct Formulas<'a> {
    trace: &'a Trace,
    lines: &'a Int,
    jobs: Vec<Job<'a>>,
    /// Those of each part in the jobs that are done.
    misses: Vec<Int>,
    /// The polls that have been granted and not yet used, and how many the next turn waits for.
    credit: u64,
    needed: u64,
}

enum Job<'a> {
    FindPrevious(&'a Reference),
    /// One piece of the previous moments of a reference.
    Count(&'a Reference, Union),
}

impl<'a> Formulas<'a> {
    pub fn new(trace: &'a Trace, lines: &'a Int) -> Formulas<'a> {
        let jobs = trace.references.iter().map(Job::FindPrevious).collect();
        Formulas { trace, lines, jobs, misses: vec![Int::ZERO; trace.parts], credit: 0, needed: 0 }
    }

    /// The capacity misses of each part. If the polls run out, only the present job is lost.
    pub fn finish(&mut self) -> Result<Vec<Int>> {
        while let Some(job) = self.jobs.last() {
            let mut further = Vec::new();
            match *job {
                Job::FindPrevious(reference) => {
                    let pieces = distance::previous_moments(self.trace, reference)?;
                    further.extend(pieces.into_iter().map(|piece| Job::Count(reference, piece)));
                }
                Job::Count(reference, ref piece) => {
                    let lines = distance::lines_since(self.trace, piece)?;
                    let moments: Vec<_> =
                        piece.domain().parts().iter().flat_map(Relation::disjuncts).cloned().collect();
                    self.misses[reference.part] += threshold::count_above(&lines, &moments, self.lines)?;
                }
            }
            self.jobs.pop();
            self.jobs.append(&mut further);
        }
        Ok(self.misses.clone())
    }

    /// Grants so many more polls, and gives the misses if they were enough. Turns grow, so that any job fits in one.
    pub fn advance(&mut self, polls: u64) -> Result<Option<Vec<Int>>> {
        self.credit += polls;
        if self.credit < self.needed {
            return Ok(None);
        }
        self.needed = self.credit + self.credit / 2;
        budget::attempt(std::mem::take(&mut self.credit), || self.finish())
    }
}
