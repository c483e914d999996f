//! Reachability and components in a small directed graph.

use crate::budget;
use crate::error::Result;

/// A graph on the vertices `0..n`.
pub struct Digraph {
    successors: Vec<Vec<usize>>,
    predecessors: Vec<Vec<usize>>,
}

impl Digraph {
    pub fn new(vertices: usize, arcs: impl Iterator<Item = (usize, usize)>) -> Digraph {
        let mut graph = Digraph { successors: vec![Vec::new(); vertices], predecessors: vec![Vec::new(); vertices] };
        arcs.for_each(|(from, to)| graph.add_arc(from, to));
        graph
    }

    pub fn add_arc(&mut self, from: usize, to: usize) {
        self.successors[from].push(to);
        self.predecessors[to].push(from);
    }

    /// The vertices on the paths from one of `ends` to one of them, in rising order.
    pub fn between(&self, ends: &[usize]) -> Vec<usize> {
        let (after, before) = (reached(&self.successors, ends), reached(&self.predecessors, ends));
        (0..after.len()).filter(|&vertex| after[vertex] && before[vertex]).collect()
    }

    /// The strongly connected components. Each comes as late as the arcs between them and the
    /// order of the vertices allow.
    pub fn components(&self) -> Result<Vec<Vec<usize>>> {
        // Kosaraju's algorithm: a search along the predecessors finishes a source first.
        let (mut finished, mut is_seen) = (Vec::new(), vec![false; self.successors.len()]);
        for root in 0..is_seen.len() {
            budget::check()?;
            visit(&self.predecessors, root, &mut is_seen, &mut finished);
        }
        is_seen.fill(false);
        let mut components = Vec::new();
        for &root in finished.iter().rev() {
            let mut component = Vec::new();
            visit(&self.successors, root, &mut is_seen, &mut component);
            component.sort_unstable();
            components.extend((!component.is_empty()).then_some(component));
        }
        components.reverse();
        Ok(components)
    }
}

fn reached(neighbours: &[Vec<usize>], roots: &[usize]) -> Vec<bool> {
    let mut is_seen = vec![false; neighbours.len()];
    roots.iter().for_each(|&root| visit(neighbours, root, &mut is_seen, &mut Vec::new()));
    is_seen
}

/// A depth-first search, which lists the new vertices as it finishes them.
fn visit(neighbours: &[Vec<usize>], root: usize, is_seen: &mut [bool], finished: &mut Vec<usize>) {
    if std::mem::replace(&mut is_seen[root], true) {
        return;
    }
    let mut path = vec![(root, neighbours[root].iter())];
    while let Some((vertex, untried)) = path.last_mut() {
        match untried.find(|&&next| !is_seen[next]) {
            Some(&next) => {
                is_seen[next] = true;
                path.push((next, neighbours[next].iter()));
            }
            None => {
                finished.push(*vertex);
                path.pop();
            }
        }
    }
}
