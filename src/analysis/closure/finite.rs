//! The closure of a finite map, by a search of its graph from each node.

use std::collections::BTreeMap;

use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};
use crate::set::{Conjunct, Points, Relation, Space, Tuple, Union, points};

/// The most pairs to list for a map that is given by formulas.
const FEW_PAIRS: usize = 64;

/// The space, the parameters and the coordinates of a point.
type Node<'a> = (&'a Tuple, Vec<Int>, Vec<Int>);

/// Whether each disjunct is one pair.
pub fn is_listed(map: &Union) -> bool {
    let is_pair = |part: &Relation, set: &Conjunct| {
        set.width() == set.dims() && set.equalities().len() == part.space().len() && !uses_parameters(part, set)
    };
    map.parts().iter().all(|part| part.disjuncts().iter().all(|set| is_pair(part, set)))
}

fn uses_parameters(part: &Relation, set: &Conjunct) -> bool {
    set.system().rows().chain(set.floors().iter().map(|floor| &floor.numerator)).any(|row| row.uses_any(part.params()))
}

/// `None` if the map is infinite, or too large to list.
pub fn closure(map: &Union) -> Result<Option<Union>> {
    let is_parametric = map.parts().iter().any(|part| part.disjuncts().iter().any(|set| uses_parameters(part, set)));
    let params = if is_parametric { map.params().clone() } else { [].into() };
    let Some(successors) = graph(map, params.len())? else { return Ok(None) };
    let nodes: Vec<&Node> = successors.keys().collect();
    let indices = |targets: &Vec<Node>| targets.iter().filter_map(|node| nodes.binary_search(&node).ok()).collect();
    let edges: Vec<Vec<usize>> = successors.values().map(indices).collect();
    let mut parts = BTreeMap::<_, Vec<Conjunct>>::new();
    for (start, (input, setting, from)) in nodes.iter().enumerate() {
        budget::check()?;
        for (output, _, to) in reachable(&edges, start).map(|end| nodes[end]) {
            let pair = [&setting[..], from, to].concat();
            parts
                .entry((*input, *output))
                .or_default()
                .push(Conjunct::of_point(pair.len(), &Row::from_coefficients(pair)));
        }
    }
    let parts =
        parts.into_iter().map(|((a, b), pairs)| Relation::new(Space::map(a.clone(), b.clone()), params.len(), pairs));
    Ok(Some(Union::new(params.clone(), parts.collect()).with_params(map.params()).into_owned()))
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
