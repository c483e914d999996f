//! The distance vectors of the dependences: how many iterations of each loop lie between source and sink.

use std::collections::BTreeSet;
use std::fmt;

use zpoly_loops::forms::whole_spaces;
use zpoly_loops::transform::Loops;
use zpoly_loops::tree::timeless;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Relation, Tuple, Union, lex_positive};
use zpoly_sets::solve::Context;

use crate::dependences::TimedPairs;
use crate::model::{DependenceKind, Scop, name_of};

/// The dependences of one kind through one array between two statements. They are not empty in the context.
pub struct Distances {
    pub kind: DependenceKind,
    pub array: Tuple,
    pub pairs: Relation,
    /// Each has one entry for each loop around both instances.
    pub vectors: BTreeSet<Vec<Distance>>,
}

/// How many iterations of a loop lie between source and sink.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Distance {
    Exactly(Int),
    /// Whether it can be negative, zero and positive.
    Signs([bool; 3]),
}

impl fmt::Display for Distance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Distance::Exactly(distance) => return write!(f, "{distance}"),
            Distance::Signs([false, false, true]) => "+",
            Distance::Signs([false, true, true]) => "0+",
            Distance::Signs([true, false, false]) => "-",
            Distance::Signs([true, true, false]) => "0-",
            Distance::Signs(_) => "*",
        })
    }
}

impl Distances {
    /// The names of the source and of the sink.
    pub fn statements(&self) -> [&str; 2] {
        [self.pairs.space().input(), self.pairs.space().output()].map(|tuple| tuple.map_or("", name_of))
    }
}

/// The instances in a loop, or in the whole SCoP.
struct Body {
    /// From those instances, within the context, to the iterations of the loops around them.
    times: Union,
    /// Whether it has all instances of its statements.
    is_whole: bool,
}

impl Scop {
    pub fn distances(&self) -> Result<Vec<Distances>> {
        let (dependences, tree) = (self.dependences_by_array()?, self.present_tree()?);
        let (loops, everywhere, mut bodies) = (Loops::of(&tree)?, timeless(&tree.domain), Vec::new());
        for times in loops.all().iter().rev().map(|place| &place.times).chain([&everywhere]) {
            let inside = times.domain();
            let is_whole = tree.domain.intersect(&whole_spaces(&inside))?.is_subset(&inside)?;
            let times = self.context.value.aligned(times).1.intersect_params(&self.context.value)?;
            bodies.push(Body { times, is_whole });
        }
        let mut found = Vec::new();
        for dependence in dependences.iter() {
            for pairs in dependence.pairs.coalesce()?.parts() {
                let vectors = vectors(self.union([pairs.clone()]), &bodies)?;
                let (kind, array) = (dependence.kind, dependence.array.clone());
                found.extend((!vectors.is_empty()).then(|| Distances { kind, array, pairs: pairs.clone(), vectors }));
            }
        }
        Ok(found)
    }
}

/// The vector of each of `pairs` in the first of `bodies` that holds both its instances.
fn vectors(mut pairs: Union, bodies: &[Body]) -> Result<BTreeSet<Vec<Distance>>> {
    let mut vectors = BTreeSet::new();
    for body in bodies {
        let Some((source, sink)) = pairs.parts().first().and_then(|part| part.space().ends()) else { break };
        if [source, sink].iter().any(|statement| body.times.parts_from(statement).is_empty()) {
            continue;
        }
        let TimedPairs { sets, gaps, .. } =
            TimedPairs::new(&pairs.with_params(body.times.params()).parts()[0], &body.times)?;
        for piece in sets.into_iter().flat_map(|set| lex_positive(set, &gaps, true)).filter_map(Conjunct::simplified) {
            vectors.extend(distances(&piece, &gaps)?);
        }
        if body.is_whole {
            break;
        }
        let inside = body.times.domain();
        pairs = pairs.subtract(&inside.pairs(&inside)?)?;
    }
    Ok(vectors)
}

/// The distance that each of the forms `gaps` takes on `set`; `None` if that is empty.
fn distances(set: &Conjunct, gaps: &[Row]) -> Result<Option<Vec<Distance>>> {
    let Some(mut context) = Context::new(set)? else { return Ok(None) };
    let Some(point) = context.point()?.cloned() else { return Ok(None) };
    let distance = |gap: &Row| {
        let value = gap.at(&point);
        if context.implies(&(gap - &value))? && context.implies(&(-gap + &value))? {
            return Ok(Distance::Exactly(value));
        }
        let mut level = context.clone();
        let can_be_zero = level.assume_zero(gap.clone())? && !level.is_empty()?;
        Ok(Distance::Signs([context.admits(&gap.complement())?, can_be_zero, context.admits(&(gap - 1))?]))
    };
    gaps.iter().map(distance).collect::<Result<_>>().map(Some)
}
