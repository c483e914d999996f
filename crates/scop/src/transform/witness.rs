//! A pair of instances that shows an order to be wrong, or a loop not to be parallel.

use zpoly_loops::transform::counter_name;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Tuple, Union, lex_positive};

use crate::example::Example;
use crate::legality::Validity;
use crate::model::{Scop, name_of};
use crate::timed_pairs::TimedPairs;

/// What is asked of the times of a dependence's source and sink.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wrong {
    /// The sink is not later.
    OutOfOrder,
    /// They differ in the last coordinate alone.
    Carried,
    /// They differ in the last coordinate alone, where the sink is earlier.
    Backwards,
}

pub struct Witness {
    /// Such as `a read-after-write dependence on A`.
    dependence: String,
    /// The source and the sink.
    ends: [(Tuple, Vec<Int>); 2],
    /// The values of the parameters, as the end of a sentence.
    condition: String,
}

impl Wrong {
    /// The parts of `pairs` that are wrong in this way, given the `gaps` between their times.
    fn among(self, mut pairs: Conjunct, gaps: &[Row]) -> Vec<Conjunct> {
        let delays: Vec<Row> = gaps.iter().map(|gap| -gap).collect();
        let Some((last, outer)) = gaps.split_last().filter(|_| self != Wrong::OutOfOrder) else {
            return lex_positive(pairs, &delays, true);
        };
        outer.iter().for_each(|gap| pairs.add_equality(gap.clone()));
        let signs = [Some(last.complement()), (self == Wrong::Carried).then(|| last - 1)];
        let signed = |sign| {
            let mut pairs = pairs.clone();
            pairs.add_inequality(sign);
            pairs
        };
        signs.into_iter().flatten().map(signed).collect()
    }
}

impl Validity {
    /// A dependence whose ends have wrong `times`, which are all of one length.
    pub(crate) fn witness(&self, times: &Union, wrong: Wrong) -> Result<Option<Witness>> {
        let times = self.context.aligned(times).1.intersect_params(&self.context)?;
        let conflicts = self.conflicts.iter().filter(|_| wrong == Wrong::Carried);
        for demand in self.dependences.iter().chain(conflicts) {
            let (times, pairs) = times.aligned(&demand.pairs);
            for part in pairs.parts() {
                let Some((source, sink)) = part.space().ends() else { continue };
                let TimedPairs { sets, gaps, .. } = TimedPairs::new(part, &times)?;
                let sets = sets.into_iter().flat_map(|set| wrong.among(set, &gaps)).filter_map(Conjunct::simplified);
                if let Some(mut point) = Example::among(&sets.collect::<Vec<_>>(), pairs.params())? {
                    let ends = [source, sink].map(|tuple| (tuple.clone(), point.values(tuple.len())));
                    let dependence = demand.description.clone();
                    return Ok(Some(Witness { dependence, ends, condition: point.condition }));
                }
            }
        }
        Ok(None)
    }
}

impl Witness {
    /// The dependence and its pair, with the lines of the statements if `scop` is from C.
    pub fn described(&self, scop: Option<&Scop>) -> String {
        let [source, sink] = self.ends.each_ref().map(|(statement, values)| {
            let named = |(dim, value)| format!("{} = {value}", counter_name(statement, dim));
            let counters: Vec<String> = values.iter().enumerate().map(named).collect();
            let line = scop.and_then(|scop| scop.line_of(statement)).map(|line| format!(" on line {line}"));
            format!("{}[{}]{}", name_of(statement), counters.join(", "), line.unwrap_or_default())
        });
        format!("{}: {source} has to run before {sink}{}", self.dependence, self.condition)
    }
}

impl Scop {
    /// The line of the C file on which a statement starts.
    pub(crate) fn line_of(&self, statement: &Tuple) -> Option<usize> {
        Some(self.source()?.statements[self.position_of(statement)?].line)
    }
}
