//! Coefficients of different statements that a loop has to make equal.
//!
//! If a loop may put no distance between `S[i]` and `T[i]` however large `i` grows, then `i` has
//! one coefficient in both. Tied coefficients share an unknown, so a long cycle of statements
//! gives an integer program little wider than one statement does.

use super::edge::Link;
use super::freedom::Freedom;
use crate::analysis::digraph::Digraph;
use crate::error::Result;
use crate::num::Row;

/// For each statement, the class of its coefficient of each parameter and then of each coordinate.
/// `is_level` tells at which generators the distance must be 0.
pub fn classes(
    params: usize,
    statements: &[Freedom],
    links: &[Link],
    is_level: impl Fn(&Link, &Row) -> bool,
) -> Result<Vec<Vec<usize>>> {
    let mut starts = vec![0];
    statements.iter().for_each(|statement| starts.push(starts[starts.len() - 1] + params + statement.dims()));
    let mut arcs = Vec::new();
    for link in links.iter().filter(|link| !link.is_loop()) {
        let dims = [link.source, link.target].map(|end| statements[end].dims());
        for (source, target) in ties(params, dims, link.generators.iter().filter(|at| is_level(link, at))) {
            let (source, target) = (starts[link.source] + source, starts[link.target] + target);
            arcs.extend([(source, target), (target, source)]);
        }
    }
    let mut classes = vec![0; starts[statements.len()]];
    for (class, members) in Digraph::new(classes.len(), arcs).components().into_iter().enumerate() {
        members.into_iter().for_each(|member| classes[member] = class);
    }
    Ok(starts.windows(2).map(|ends| classes[ends[0]..ends[1]].to_vec()).collect())
}

/// The columns of source and target that are equal in every loop with the distance 0 at these generators.
fn ties<'a>(params: usize, dims: [usize; 2], level: impl Iterator<Item = &'a Row>) -> Vec<(usize, usize)> {
    // The forms that the distance can be, with the constant in a last column.
    let constant = params + dims[0] + dims[1];
    let mut distances = Freedom::unlimited(constant + 1);
    level.for_each(|generator| distances.fix(&(generator + Row::var(constant).scaled(&generator.offset()))));
    let is_tied = |&(source, target): &(usize, usize)| {
        distances.directions().iter().all(|form| match source < params {
            true => !form.uses(source),
            false => form.get(source) == -form.get(target + dims[0]),
        })
    };
    let coordinates = (params..params + dims[0]).flat_map(|from| (params..params + dims[1]).map(move |to| (from, to)));
    (0..params).map(|param| (param, param)).chain(coordinates).filter(is_tied).collect()
}
