//! A SCoP's present order as a tree of bands and sequences.

use std::collections::BTreeMap;

use zpoly_loops::forms::{affine_form, coordinate, whole_spaces};
use zpoly_loops::tree::{Band, Branch, Member, Node, Tree, padded};
use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Row;
use zpoly_sets::set::Union;

use crate::model::Scop;

impl Scop {
    /// The tree that it was given. If it has none, or one that adds or renames instances, the loops
    /// that its times imply.
    pub fn present_tree(&self) -> Result<Tree> {
        let changes_instances = |node: &Node| matches!(node, Node::Extension(..) | Node::Expansion { .. });
        if let Some(tree) = self.tree.as_ref().filter(|tree| !tree.root.any(&changes_instances)) {
            return Ok(Tree { domain: self.domain(), root: tree.root.clone() });
        }
        if let Some(statement) = self.live_statements().find(|it| it.domain.is_none() || it.schedule.is_none()) {
            return Err(Error::invalid(format!("the SCoP does not say when `{}` runs", statement.name)));
        }
        let times = padded(&self.union_of(self.live_statements().flat_map(|statement| &statement.schedule)));
        Ok(Tree::new(self.domain(), node(&times, 0)?))
    }
}

/// The tree for `times` from `position` on. A position that is constant for each statement is a
/// sequence, and any other is a loop.
fn node(times: &Union, position: usize) -> Result<Node> {
    budget::check()?;
    if times.parts().first().is_none_or(|part| position == part.outputs().len()) {
        return Ok(Node::Leaf);
    }
    let mut by_constant = BTreeMap::<_, Vec<_>>::new();
    for part in times.parts() {
        let constant = affine_form(part, position).filter(Row::is_constant).map(|form| form.offset());
        by_constant.entry(constant).or_default().push(part.clone());
    }
    if by_constant.contains_key(&None) {
        let member = Member { schedule: coordinate(times, position), coincident: false };
        return Ok(Node::Band(Band::of(vec![member]), Box::new(node(times, position + 1)?)));
    }
    let mut branches = Vec::new();
    for times in by_constant.into_values().map(|parts| times.with_parts(parts)) {
        branches.push(Branch { filter: whole_spaces(&times.domain()), child: node(&times, position + 1)? });
    }
    Ok(if branches.len() == 1 { branches.remove(0).child } else { Node::Sequence(branches) })
}
