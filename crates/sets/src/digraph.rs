//! Strongly connected components and reachability, for graphs whose vertices are indices into a list.

use crate::sorting::Sorting;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Reversed, VisitMap};

/// A directed graph on the vertices `0..n`.
pub struct Digraph(DiGraph<(), (), usize>);

impl Digraph {
    pub fn new(vertices: usize, arcs: impl IntoIterator<Item = (usize, usize)>) -> Digraph {
        let mut graph = DiGraph::default();
        (0..vertices).for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(arcs);
        Digraph(graph)
    }

    pub fn add_arc(&mut self, from: usize, to: usize) {
        self.0.add_edge(from.into(), to.into(), ());
    }

    /// The vertices on the paths from one of `ends` to one of them, in rising order.
    pub fn between(&self, ends: &[usize]) -> Vec<usize> {
        let (mut after, mut before) = (Dfs::empty(&self.0), Dfs::empty(&self.0));
        for &end in ends {
            after.move_to(end.into());
            while after.next(&self.0).is_some() {}
            before.move_to(end.into());
            while before.next(Reversed(&self.0)).is_some() {}
        }
        let is_between =
            |vertex: &NodeIndex<usize>| after.discovered.is_visited(vertex) && before.discovered.is_visited(vertex);
        self.0.node_indices().filter(is_between).map(NodeIndex::index).collect()
    }

    /// The strongly connected components in topological order, each with its vertices in rising order.
    /// Where the arcs leave a choice, the order of the vertices decides.
    pub fn components(&self) -> Vec<Vec<usize>> {
        let sorted = |component: Vec<NodeIndex<usize>>| {
            let mut vertices: Vec<usize> = component.into_iter().map(NodeIndex::index).collect();
            vertices.put_in_order();
            vertices
        };
        kosaraju_scc(&self.0).into_iter().rev().map(sorted).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Digraph;

    #[test]
    fn components_follow_the_arcs_and_then_the_vertices() {
        let graph = Digraph::new(6, [(4, 1), (1, 4), (2, 1), (3, 1)]);
        assert_eq!(graph.components(), [vec![0], vec![2], vec![3], vec![1, 4], vec![5]]);
        assert_eq!(graph.between(&[3, 4]), [1, 3, 4]);
    }
}
