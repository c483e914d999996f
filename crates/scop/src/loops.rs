//! The loops that a schedule implies, the distances of dependences along them, and which are parallel.
//!
//! A position of the time that is constant for each statement of a group splits the group; any
//! other is a loop around it. A dependence is *carried* by the first position at which the times
//! of its ends differ, and a loop that carries none is parallel.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use zpoly_loops::tree::padded;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Relation, Tuple, Union, lex_positive};
use zpoly_sets::solve::Context;

use super::model::{DependenceKind, Scop, name_of};
use super::source::Scope;
use super::timed_pairs::TimedPairs;

/// A SCoP's loops and its dependence graph.
pub struct Nest {
    /// Each loop comes before those inside it.
    pub loops: Vec<Loop>,
    pub edges: Vec<Edge>,
}

pub struct Loop {
    /// Its position in the time.
    pub level: usize,
    /// How many loops are around it.
    pub depth: usize,
    pub statements: Vec<Tuple>,
    /// The kinds and arrays of the dependences that it carries.
    pub carried: Vec<(DependenceKind, Tuple)>,
    /// Its position among the loops of the source, if the SCoP is from C and still has its original order.
    pub source: Option<usize>,
    /// The variables that are declared inside it. Each iteration has its own, so they carry nothing.
    private: Vec<String>,
}

/// The dependences of one kind through one array between two statements. They are not empty in the context.
pub struct Edge {
    pub kind: DependenceKind,
    pub array: Tuple,
    pub pairs: Relation,
    /// The distance vectors. Each has one entry for each loop around both statements.
    pub distances: BTreeSet<Vec<Distance>>,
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

impl Edge {
    /// The names of the source and of the sink.
    pub fn statements(&self) -> [&str; 2] {
        [self.pairs.space().input(), self.pairs.space().output()].map(|tuple| tuple.map_or("", name_of))
    }
}

impl Loop {
    /// The arrays through which it carries dependences.
    pub fn carriers(&self) -> Vec<&str> {
        let mut arrays: Vec<_> = self.carried.iter().map(|(_, array)| name_of(array)).collect();
        arrays.dedup();
        arrays
    }

    /// Whether its iterations may run in any order.
    pub fn is_parallel(&self) -> bool {
        self.carried.is_empty()
    }

    /// Whether only reductions keep it from being parallel.
    pub fn is_reduction(&self) -> bool {
        !self.is_parallel() && self.carried.iter().all(|(kind, _)| *kind == DependenceKind::Reduction)
    }
}

impl Scop {
    pub fn nest(&self) -> Result<Nest> {
        let dependences = self.dependences_by_array()?;
        let schedule = padded(&self.schedule()?);
        let mut nest = Nest { loops: loops(self, &schedule), edges: Vec::new() };
        for around in &mut nest.loops {
            self.find_in_source(around);
        }
        let schedule = schedule.intersect_params(&self.context.value)?;
        for dependence in dependences.iter() {
            for pairs in dependence.pairs.coalesce()?.parts() {
                let (kind, array) = (dependence.kind, dependence.array.clone());
                nest.add(Edge { kind, array, pairs: pairs.clone(), distances: BTreeSet::new() }, &schedule)?;
            }
        }
        Ok(nest)
    }

    /// Tells a loop which one of the source it is. Gives `None` if it is none.
    fn find_in_source(&self, around: &mut Loop) -> Option<()> {
        let (source, _) =
            self.source().zip(self.tree.as_ref()).filter(|(it, tree)| Arc::ptr_eq(&it.tree.root, &tree.root))?;
        let statement = self.position_of(around.statements.first()?)?;
        let own = *source.statements[statement].loops.iter().find(|&&it| source.loops[it].position == around.level)?;
        let is_inside = |inner: usize| source.loops_outwards(inner).any(|it| it == own);
        let private = source.variables.iter().filter(|it| matches!(it.scope, Scope::Loop(inner) if is_inside(inner)));
        (around.source, around.private) = (Some(own), private.map(|variable| variable.name.clone()).collect());
        Some(())
    }
}

impl Nest {
    /// Finds the distances of `edge`, and notes it on the loops that carry it.
    fn add(&mut self, mut edge: Edge, schedule: &Union) -> Result<()> {
        let Some((source, sink)) = edge.pairs.space().ends() else { return Ok(()) };
        let surrounds = |around: &&mut Loop| around.statements.contains(source) && around.statements.contains(sink);
        let mut common: Vec<&mut Loop> = self.loops.iter_mut().filter(surrounds).collect();
        let TimedPairs { sets: timed, gaps, .. } = TimedPairs::new(&edge.pairs, schedule)?;
        if timed.is_empty() {
            // The context leaves these statements no instance, and so no time.
            return Ok(());
        }
        let gaps: Vec<Row> = common.iter().map(|around| gaps[around.level].clone()).collect();
        for piece in timed.into_iter().flat_map(|set| lex_positive(set, &gaps, true)).filter_map(Conjunct::simplified) {
            let Some(vector) = distances(&piece, &gaps)? else { continue };
            let carrier = vector.iter().position(|distance| *distance != Distance::Exactly(Int::ZERO));
            let cause = (edge.kind, edge.array.clone());
            let is_new = |around: &Loop| {
                !around.carried.contains(&cause) && around.private.iter().all(|name| name != name_of(&edge.array))
            };
            if let Some(carrier) = carrier.filter(|&carrier| is_new(common[carrier])) {
                common[carrier].carried.push(cause);
            }
            edge.distances.insert(vector);
        }
        if !edge.distances.is_empty() {
            self.edges.push(edge);
        }
        Ok(())
    }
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

/// The loops of `schedule`, as yet without their dependences.
fn loops(scop: &Scop, schedule: &Union) -> Vec<Loop> {
    let times = scop.live_statements().filter_map(|statement| schedule.parts_from(statement.tuple()?).first());
    let mut loops = Vec::new();
    let mut open = vec![(times.collect::<Vec<_>>(), 0, 0)];
    while let Some((group, level, depth)) = open.pop() {
        if group.first().is_none_or(|times| level == times.outputs().len()) {
            continue;
        }
        let mut by_constant = BTreeMap::<_, Vec<_>>::new();
        group.iter().for_each(|&times| by_constant.entry(constant(times, level)).or_default().push(times));
        if by_constant.contains_key(&None) {
            let statements = group.iter().filter_map(|times| times.space().input().cloned()).collect();
            loops.push(Loop { level, depth, statements, carried: Vec::new(), source: None, private: Vec::new() });
            open.push((group, level + 1, depth + 1));
        } else {
            open.extend(by_constant.into_values().rev().map(|part| (part, level + 1, depth)));
        }
    }
    loops
}

/// The value of a position of the time, if equalities fix it to the same one in each disjunct.
fn constant(times: &Relation, level: usize) -> Option<Int> {
    let dim = times.outputs().start + level;
    let mut values = times.disjuncts().iter().map(|set| {
        let mut equalities = set.equalities().iter();
        equalities.find(|row| row.linear() == Row::var(dim)).map(|row| -row.offset())
    });
    let first = values.next()??;
    values.all(|value| value.as_ref() == Some(&first)).then_some(first)
}
