//! A pair of instances that shows an order to be wrong, or a loop not to be parallel.

use zpoly_loops::transform::counter_name;
use zpoly_loops::tree::time;
use zpoly_sets::error::Result;
use zpoly_sets::set::{Conjunct, Params, Space, Tuple, Union};

use super::example::Example;
use super::graph::Cause;
use crate::model::{Scop, name_of};

/// Pairs that all show it. One of them is picked only for a message.
pub struct Witness {
    pub cause: Cause,
    params: Params,
    space: Space,
    /// Over the parameters, the two instances and their two times. It is not empty.
    timed_pairs: Conjunct,
}

/// A pair in words.
pub(super) struct Pair {
    /// Such as `S[0, 3]`.
    pub instances: [String; 2],
    pub times: [String; 2],
    /// The values of the parameters, as the end of a sentence.
    pub condition: String,
}

impl Witness {
    /// The first of `sets` that is not empty. They are [timed pairs](super::TimedPairs) of the one part of `pairs`.
    pub(super) fn among(sets: Vec<Conjunct>, cause: &Cause, pairs: &Union) -> Result<Option<Witness>> {
        for set in sets {
            if let Some(timed_pairs) = set.if_nonempty()? {
                let (params, space) = (pairs.params().clone(), pairs.parts()[0].space().clone());
                return Ok(Some(Witness { cause: cause.clone(), params, space, timed_pairs }));
            }
        }
        Ok(None)
    }

    pub(super) fn pair(&self) -> Result<Pair> {
        let time = time((self.timed_pairs.dims() - self.params.len() - self.space.len()) / 2);
        let mut point = self.example()?;
        let instances = [self.space.input(), self.space.output()].map(|tuple| point.take(tuple));
        let times = [Some(&time); 2].map(|tuple| point.take(tuple));
        Ok(Pair { instances, times, condition: point.condition })
    }

    /// The dependence and a pair, with the names of the counters, and with lines if `scop` is from C.
    pub fn described(&self, scop: &Scop) -> Result<String> {
        let mut point = self.example()?;
        let instance = |statement: &Tuple| {
            let named = |(dim, value)| format!("{} = {value}", counter_name(statement, dim));
            let counters: Vec<String> = point.values(statement.len()).iter().enumerate().map(named).collect();
            let line = scop.line_of(statement).map(|line| format!(" on line {line}"));
            format!("{}[{}]{}", name_of(statement), counters.join(", "), line.unwrap_or_default())
        };
        let ends: Vec<String> = self.space.input().into_iter().chain(self.space.output()).map(instance).collect();
        Ok(format!("{}: {}{}", self.cause, ends.join(" has to run before "), point.condition))
    }

    fn example(&self) -> Result<Example> {
        let point = Example::among(std::slice::from_ref(&self.timed_pairs), &self.params)?;
        Ok(point.expect("a witness is not empty"))
    }
}
