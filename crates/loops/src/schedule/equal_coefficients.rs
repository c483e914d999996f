//! Coefficients of different statements that a loop has to make equal.
//!
//! If a loop may put no distance between `S[i]` and `T[i]` however large `i` grows, then `i` has the
//! same coefficient in both. Equal coefficients share an unknown, so a long cycle of statements gives
//! an integer program little wider than one statement does.

use zpoly_sets::digraph::Digraph;
use zpoly_sets::num::Row;

use super::dependence::Dependence;
use super::null_space::NullSpace;
use super::unscheduled::Unscheduled;

/// For each statement, the class of its coefficient of each parameter and then of each coordinate.
/// Coefficients of one class are equal.
pub fn classes(
    params: usize,
    statements: &[Unscheduled],
    dependences: &[Dependence],
    needs_zero_distance: impl Fn(&Dependence, &Row) -> bool,
) -> Vec<Vec<usize>> {
    let mut starts = vec![0];
    statements.iter().for_each(|statement| starts.push(starts[starts.len() - 1] + params + statement.dims()));
    let mut arcs = Vec::new();
    for dependence in dependences.iter().filter(|dependence| !dependence.is_self_dependence()) {
        let dims = [dependence.source, dependence.target].map(|end| statements[end].dims());
        for (source, target) in
            equal_columns(params, dims, dependence.generators.iter().filter(|at| needs_zero_distance(dependence, at)))
        {
            let (source, target) = (starts[dependence.source] + source, starts[dependence.target] + target);
            arcs.extend([(source, target), (target, source)]);
        }
    }
    let mut classes = vec![0; starts[statements.len()]];
    for (class, members) in Digraph::new(classes.len(), arcs).components().into_iter().enumerate() {
        members.into_iter().for_each(|member| classes[member] = class);
    }
    starts.windows(2).map(|ends| classes[ends[0]..ends[1]].to_vec()).collect()
}

/// The columns of source and target that are equal in every loop with the distance 0 at these generators.
fn equal_columns<'a>(params: usize, dims: [usize; 2], level: impl Iterator<Item = &'a Row>) -> Vec<(usize, usize)> {
    // The forms that the distance can be, with the constant in a last column.
    let constant = params + dims[0] + dims[1];
    let mut distances = NullSpace::full(constant + 1);
    level.for_each(|generator| distances.add_form(&(generator + Row::var(constant).scaled(&generator.offset()))));
    let is_equal = |&(source, target): &(usize, usize)| {
        distances.basis().iter().all(|form| match source < params {
            true => !form.uses(source),
            false => form.get(source) == -form.get(target + dims[0]),
        })
    };
    let coordinates = (params..params + dims[0]).flat_map(|from| (params..params + dims[1]).map(move |to| (from, to)));
    (0..params).map(|param| (param, param)).chain(coordinates).filter(is_equal).collect()
}
