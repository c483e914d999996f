//! The loop nests of a SCoP, which run one after the other, and what each costs.

use zpoly_loops::tree::Node;
use zpoly_sets::error::Result;
use zpoly_sets::set::{Relation, Union};
use zpoly_sets::sorting::Sorting;

use crate::analysis::{Counter, Size};
use crate::cache::{Cache, Method, Misses};
use crate::model::{Action, Scop};

/// An outermost loop, or the statements between two such loops.
pub struct Nest {
    /// Their positions in the SCoP.
    pub statements: Vec<usize>,
    /// The number of instances, to leading order.
    pub operations: Size,
    /// The number of cells of arrays that it touches, to leading order.
    pub footprint: Size,
}

impl Scop {
    /// In the order in which they run.
    pub fn nests(&self) -> Result<Vec<Nest>> {
        let (accesses, mut counter) = (self.accesses(&Action::ALL)?, Counter::new(self));
        let mut leading = |set: Option<&Union>| counter.size(set)?.map(|size| size.leading()).transpose();
        let mut nests = Vec::new();
        for statements in self.outermost_parts()? {
            let own = || statements.iter().map(|&position| &self.statements[position]);
            let instances = self.union_of(own().flat_map(|statement| &statement.domain));
            let of_array = |part: &Relation| (!part.outputs().is_empty()).then(|| part.clone());
            let cells = accesses.intersect_domain(&instances)?.range().filter_map(of_array);
            let footprint = leading(own().all(|statement| !statement.is_incomplete).then_some(&cells))?;
            nests.push(Nest { operations: leading(Some(&instances))?, footprint, statements });
        }
        Ok(nests)
    }

    /// The share of each of its [`nests`](Scop::nests) in its [`misses`](Scop::misses).
    pub fn misses_of_nests(&self, nests: &[Nest], cache: &Cache) -> Result<Vec<Misses>> {
        let parts: Vec<Vec<usize>> = nests.iter().map(|nest| nest.statements.clone()).collect();
        self.misses_of_parts(&parts, cache, Method::Quickest)
    }

    /// The statements of each nest. If a statement runs in several loops, those and all between them are one nest.
    fn outermost_parts(&self) -> Result<Vec<Vec<usize>>> {
        let tree = self.present_tree()?;
        let (mut parts, mut open) = (Vec::<Vec<usize>>::new(), vec![(tree.domain.clone(), &*tree.root)]);
        let mut follows_loop = true;
        while let Some((instances, node)) = open.pop() {
            if let Node::Sequence(branches) | Node::Set(branches) = node {
                for branch in branches.iter().rev() {
                    open.push((instances.intersect(&branch.filter)?, &branch.child));
                }
                continue;
            }
            let tuples = instances.parts().iter().filter_map(|part| part.space().output());
            let mut own: Vec<usize> = tuples.filter_map(|tuple| self.position_of(tuple)).collect();
            if own.is_empty() {
                continue;
            }
            let has_loop = node.has_loop();
            let alone = if has_loop || follows_loop { parts.len() } else { parts.len() - 1 };
            let first = parts.iter().position(|part| part.iter().any(|it| own.contains(it))).unwrap_or(alone);
            own.extend(parts.drain(first..).flatten());
            own.put_in_order();
            own.dedup();
            parts.push(own);
            follows_loop = has_loop;
        }
        Ok(parts)
    }
}
