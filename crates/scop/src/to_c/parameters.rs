//! Tests of the parameters: that they are small enough for the new bounds, and meet what the model assumes.

use zpoly_loops::tree::time;
use zpoly_notation::c::{BlockItem, Expression, Infix, Prefix};
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Relation, Space, Union};

use super::magnitude::LARGEST_PARAMETER;
use super::names::Names;
use super::plan::Plan;
use crate::source::{Role, Source, Variable};

/// Tests that no parameter is beyond the [limit](Names::limit), where its type does not see to that.
pub fn sizes(source: &Source, names: &Names) -> Vec<BlockItem> {
    let (limit, mut tests) = (names.limit(), Vec::new());
    for variable in source.variables.iter().filter(|variable| matches!(variable.role, Role::Parameter)) {
        let (name, range) = (Expression::word(&*variable.c_name), variable.element_range.as_ref());
        let beyond = |sign, end: i64| name.clone().infix(sign, Expression::number(end));
        let above = range.is_none_or(|range| *range.end() > limit).then(|| beyond(Infix::Greater, limit));
        let below = range.is_none_or(|range| *range.start() < -limit).then(|| beyond(Infix::Less, -limit));
        tests.extend(Expression::joined(Infix::Or, above.into_iter().chain(below)).map(|test| names.unsafe_if(test)));
    }
    tests
}

/// Tests of the substituted values and of the model's assumptions. They are right only for parameters that have passed [`sizes`].
pub fn assumptions(plan: &Plan, names: &Names) -> Result<Vec<BlockItem>> {
    let (mut tests, ranges) = (Vec::new(), ranges(plan));
    for (name, value) in &plan.scop.fixed {
        let differs = |it: &Variable| {
            Expression::word(&*it.c_name).infix(Infix::Equal, Expression::number(value.clone())).prefixed(Prefix::Not)
        };
        tests.extend(parameter(plan.source, name).map(|variable| names.unsafe_if(differs(variable))));
    }
    for assumption in &plan.source.assumptions {
        let exceptions = ranges.subtract(&assumption.condition)?;
        tests.extend(names.for_each_point(&once_if(&exceptions)?, &ranges, &|_| names.set_safe(false))?);
    }
    Ok(tests)
}

/// The set that has one point for the parameters for which `set` has any.
pub fn once_if(set: &Union) -> Result<Union> {
    set.filter_map(|part| Some(part.project_out(part.params().end..part.dims(), Space::set(time(0))))).coalesce()
}

/// The values of the parameters for which the new loops may run.
pub fn tested_values(plan: &Plan) -> Result<Union> {
    ranges(plan).intersect_params(&plan.scop.context.value)?.intersect_params(&plan.scop.assumptions()?)?.coalesce()
}

fn parameter<'a>(source: &'a Source, name: &str) -> Option<&'a Variable> {
    source.variables.iter().find(|it| matches!(it.role, Role::Parameter) && it.name == name)
}

/// The values of their types that can pass [`sizes`].
fn ranges(plan: &Plan) -> Union {
    let (params, largest) = (plan.scop.params(), Int::from(LARGEST_PARAMETER));
    let mut set = Conjunct::universe(params.len());
    for (column, name) in params.iter().enumerate() {
        let range = parameter(plan.source, name).and_then(|variable| variable.element_range.clone());
        let (least, most) = range.map_or_else(|| (-&largest, largest.clone()), |range| range.into_inner());
        set.add_inequality(Row::var(column) - &least.max(-&largest));
        set.add_inequality(-Row::var(column) + &most.min(largest.clone()));
    }
    plan.scop.union([Relation::new(Space::params(), params.len(), set.simplified().into_iter().collect())])
}

/// The set `{ [value] }` for the `known` parameters, with 2^64 taken off what is too large for `long long`.
/// An assignment to a variable of an unsigned type adds it again.
pub fn as_long_long(values: &Union, known: &Union) -> Result<Union> {
    let (half, whole) = (Int::from(2).pow(63), Int::from(2).pow(64));
    let wrapped = |part: &Relation| {
        let (value, mut sets) = (part.outputs().start, Vec::new());
        for set in part.disjuncts() {
            let mut low = set.clone();
            low.add_inequality(-Row::var(value) + &(&half - 1));
            let mut high = set.embedded(value + 2, |dim| dim);
            high.add_inequality(Row::var(value) - &half);
            high.add_equality(Row::var(value) - Row::var(value + 1) - &whole);
            sets.extend([low, high.project_out(value..value + 1)].into_iter().filter_map(Conjunct::simplified));
        }
        Some(part.with_disjuncts(sets))
    };
    values.filter_map(wrapped).intersect_params(known)?.coalesce()
}
