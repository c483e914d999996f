//! The closure of a finite map, by a search of its graph from each node.

use std::collections::BTreeMap;

use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};
use crate::set::{Conjunct, Points, Relation, Space, Tuple, Union, points};
use crate::solve::System;

/// The most pairs to list for a map that is given by formulas. The closure is a list too, of up to the
/// square of that.
const FEW_PAIRS: usize = 64;

/// The space, the parameters and the coordinates of a point.
type Node<'a> = (&'a Tuple, Vec<Int>, Vec<Int>);

/// Whether each disjunct is one pair.
pub fn is_listed(map: &Union) -> bool {
    let is_pair = |part: &Relation, set: &Conjunct| {
        set.width() == set.dims() && set.equalities().len() == part.space().len() && !set.mentions(part.params())
    };
    map.parts().iter().all(|part| part.disjuncts().iter().all(|set| is_pair(part, set)))
}

/// `None` if the map is infinite, or too large to list.
pub fn closure(map: &Union) -> Result<Option<Union>> {
    let is_parametric = map.parts().iter().any(|part| part.disjuncts().iter().any(|set| set.mentions(part.params())));
    let params = if is_parametric { map.params().clone() } else { [].into() };
    let Some(successors) = graph(map, params.len())? else { return Ok(None) };
    let nodes: Vec<&Node> = successors.keys().collect();
    let indices = |targets: &Vec<Node>| targets.iter().filter_map(|node| nodes.binary_search(&node).ok()).collect();
    let edges: Vec<Vec<usize>> = successors.values().map(indices).collect();
    let mut parts = BTreeMap::<_, Vec<Conjunct>>::new();
    for (start, (input, setting, from)) in nodes.iter().enumerate() {
        budget::check()?;
        let ends: Vec<&Node> = reachable(&edges, start).map(|end| nodes[end]).collect();
        for run in ends.chunk_by(|a, b| is_next(a, b)) {
            let (output, _, to) = run[0];
            parts.entry((*input, *output)).or_default().push(segment([&setting[..], from, to].concat(), run.len()));
        }
    }
    let parts =
        parts.into_iter().map(|((a, b), pairs)| Relation::new(Space::map(a.clone(), b.clone()), params.len(), pairs));
    Ok(Some(Union::new(params.clone(), parts.collect()).with_params(map.params()).into_owned()))
}

/// Whether `b` is one past `a` in its last coordinate, and otherwise the same.
fn is_next(a: &Node, b: &Node) -> bool {
    let ends = a.2.split_last().zip(b.2.split_last());
    a.0 == b.0 && ends.is_some_and(|((low, front), (high, same))| front == same && low + 1 == *high)
}

/// `len` points from `first` on, along the last coordinate. Fewer disjuncts coalesce sooner.
fn segment(first: Vec<Int>, len: usize) -> Conjunct {
    let dims = first.len();
    let point = Conjunct::of_point(dims, &Row::from_coefficients(first));
    let Some((last, others)) = point.equalities().split_last().filter(|_| len > 1) else { return point };
    let inequalities = vec![last.clone(), -last + &Int::from(len - 1)];
    point.with_system(System { equalities: others.to_vec(), inequalities }).with_witness(point.witness().cloned())
}

/// The successors of each node, which has values for the first `params` parameters.
fn graph(map: &Union, params: usize) -> Result<Option<BTreeMap<Node<'_>, Vec<Node<'_>>>>> {
    let mut successors = BTreeMap::<Node, Vec<Node>>::new();
    for part in map.parts() {
        let Some((input, output)) = part.space().ends() else { continue };
        let unused = params..part.params().end;
        let sets: Vec<_> =
            part.disjuncts().iter().filter_map(|set| set.project_out(unused.clone()).simplified()).collect();
        let Points::All(pairs) = points(&sets, FEW_PAIRS.max(sets.len()))? else { return Ok(None) };
        for pair in pairs {
            let (setting, ends) = pair.split_at(params);
            let (from, to) = ends.split_at(input.len());
            let target = (output, setting.to_vec(), to.to_vec());
            successors.entry(target.clone()).or_default();
            successors.entry((input, setting.to_vec(), from.to_vec())).or_default().push(target);
        }
    }
    Ok(Some(successors))
}

/// The nodes that one or more edges lead to from `start`.
fn reachable(edges: &[Vec<usize>], start: usize) -> impl Iterator<Item = usize> {
    let (mut is_reached, mut open) = (vec![false; edges.len()], edges[start].clone());
    while let Some(node) = open.pop() {
        if !std::mem::replace(&mut is_reached[node], true) {
            open.extend(&edges[node]);
        }
    }
    (0..edges.len()).filter(move |&node| is_reached[node])
}
