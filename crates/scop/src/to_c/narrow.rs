//! An innermost loop that counts in the type of one of the source's counters.
//!
//! Compilers do not vectorise a loop whose subscripts come from cutting a `long long` down to an `int`,
//! since that might wrap around. So such a loop steps through the counter itself. If a statement runs with each
//! of its values, they all fit its type, and only the step after the last one is in doubt.

use std::ops::RangeInclusive;

use zpoly_loops::codegen::program::{Comparison, Condition, Loop, Sum, Term};
use zpoly_notation::c::Expression;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::Relation;

use super::names::Names;
use super::parameters::tested_values;
use super::plan::{Call, Plan};
use crate::source::Variable;

pub struct Narrow<'a> {
    pub name: Expression,
    pub counter: &'a Variable,
    /// The values of its type.
    pub range: &'a RangeInclusive<Int>,
    /// The counter in terms of the iterators: `direction` times the loop's own, plus `rest`.
    pub value: &'a Sum,
    pub direction: Int,
    pub rest: Sum,
    /// The counter's first value, and the bound that it does not pass.
    pub ends: [Sum; 2],
}

impl Plan<'_> {
    /// The variables that count the loops around a call, each with its value.
    pub fn counters<'s>(&self, (site, arguments): Call<'s>) -> impl Iterator<Item = (usize, &'s Sum)> {
        self.source.statements[site.statement].loops.iter().map(|&at| self.source.loops[at].counter).zip(arguments)
    }

    /// The counter that an innermost loop can step through, if there is one.
    pub fn narrow<'s>(&'s self, nest: &'s Loop, has_threads: bool, names: &Names) -> Result<Option<Narrow<'s>>> {
        let Some(Condition::Compare(_, comparison, bound)) = &nest.condition else { return Ok(None) };
        let last = bound.clone().plus(&-Int::ONE, &Int::from(i64::from(*comparison == Comparison::Less)).into());
        for (site, values) in nest.body.iter().filter_map(|node| self.call(node)) {
            for (coordinate, value) in values.iter().enumerate() {
                let original = &self.source.loops[self.source.statements[site.statement].loops[coordinate]];
                let counter = &self.source.variables[original.counter];
                let direction = Int::from(i64::from(original.step.signum()));
                let rest = value.clone().plus(&-&direction, &Term::Iterator(nest.iterator).into());
                let Some(range) = counter.element_range.as_ref().filter(|range| range.end().bits() <= 32) else {
                    continue;
                };
                if original.step.abs() != nest.step || rest.uses(nest.iterator) {
                    continue;
                }
                let is_int = *range.start() == i64::from(i32::MIN);
                let stays_within = |range: RangeInclusive<Int>| self.stays_within(site.statement, coordinate, range);
                let is_safe = if has_threads {
                    // OpenMP computes the number of iterations in the counter's type.
                    is_int && original.step.is_one() && stays_within(Int::ZERO..=Int::from(i64::MAX))?
                } else {
                    // The original loop takes that step too, and an `int` must not overflow. Other types may wrap.
                    is_int || stays_within(range.start() - &original.step..=range.end() - &original.step)?
                };
                if is_safe {
                    let name = match self.is_free(nest, counter, value) {
                        true => Expression::word(&*counter.c_name),
                        false => names.iterator(nest.iterator),
                    };
                    let ends =
                        [&nest.first, &last].map(|end| Sum::default().plus(&direction, end).plus(&Int::ONE, &rest));
                    return Ok(Some(Narrow { name, counter, range, value, direction, rest, ends }));
                }
            }
        }
        Ok(None)
    }

    /// Whether this coordinate of a statement is in `range` whenever the new loops run.
    fn stays_within(&self, statement: usize, coordinate: usize, range: RangeInclusive<Int>) -> Result<bool> {
        let instances =
            self.scop.union_of(&self.scop.statements[statement].domain).intersect_params(&tested_values(self)?)?;
        let inside = |part: &Relation| {
            let value = Row::var(part.outputs().start + coordinate);
            Some(part.map_disjuncts(part.space().clone(), |set| {
                let mut set = set.clone();
                set.add_inequality(&value - range.start());
                set.add_inequality(-&value + range.end());
                set
            }))
        };
        instances.is_subset(&instances.filter_map(inside))
    }

    /// Whether all in `nest` that has the name of `counter` is a counter of its type with this value.
    fn is_free(&self, nest: &Loop, counter: &Variable, value: &Sum) -> bool {
        self.calls(&nest.body, &|_| false).into_iter().all(|call| {
            let statement = &self.source.statements[call.0.statement];
            let mut namesakes =
                statement.mentions.iter().filter(|&&at| self.source.variables[at].c_name == counter.c_name);
            !statement.other_names.contains(&counter.c_name)
                && namesakes.all(|&at| {
                    self.source.variables[at].element_type == counter.element_type
                        && self.counters(call).any(|it| it == (at, value))
                })
        })
    }
}
