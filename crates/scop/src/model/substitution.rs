//! A SCoP at one size.
//!
//! The value replaces the parameter in the model. A C file still has the variable, so the SCoP remembers the value:
//! rewritten code tests it, and a saved session gives it again.

use std::sync::Arc;

use zpoly_loops::tree::Node;
use zpoly_notation::prose::printable;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Int;
use zpoly_sets::set::Union;

use super::{Formula, Origin, Scop, extents};

impl Scop {
    /// The SCoP with this value for a parameter, or for a variable in the size of an array.
    pub fn substituted(&self, name: &str, value: &Int) -> Result<Scop> {
        if !self.has_size(name) {
            let error = Error::invalid(format!("the SCoP has no parameter `{}`", printable(name)));
            let known = format!("it has {}", self.params().join(", "));
            return Err(if self.params().is_empty() { error } else { error.with_help(known) });
        }
        let mut scop = self.draft();
        let mut formulas = vec![&mut scop.context];
        formulas.extend(&mut scop.hoisted_loads);
        for statement in &mut scop.statements {
            formulas.extend(&mut statement.domain);
            formulas.extend(statement.accesses.iter_mut().map(|access| &mut access.relation));
        }
        if let Origin::Polly(record) = &mut scop.origin {
            let record = Arc::make_mut(record);
            formulas.extend(record.assumed_context.iter_mut().chain(&mut record.invalid_context));
        }
        let (root, times) = Arc::make_mut(&mut scop.schedule).parts_mut();
        substitute_in_tree(root, name, value)?;
        for formula in formulas.into_iter().chain(times) {
            *formula = Formula::of(&substituted(&formula.value, name, value)?)?;
        }
        for size in scop.arrays.iter_mut().flat_map(|array| &mut array.sizes) {
            *size = extents::with_value(size, self.written_name(name), value);
        }
        scop.fixed.push((name.into(), value.clone()));
        if scop.assumptions()?.intersect(&scop.context.value)?.is_empty()? {
            return Err(Error::invalid(format!("the SCoP does not describe its program for {name} = {value}"))
                .with_help("`context P` and `assumptions P` tell for which values it does"));
        }
        scop.with_loops_recovered()
    }

    /// Whether [`substituted`](Scop::substituted) takes this name.
    pub fn has_size(&self, name: &str) -> bool {
        let mut in_arrays = self.arrays.iter().flat_map(|array| &array.sizes).flat_map(|size| extents::names(size));
        self.params().iter().any(|param| **param == *name) || in_arrays.any(|variable| variable == name)
    }

    /// The size of an array in its C file, with the values that have been substituted.
    pub(crate) fn with_fixed_values(&self, size: &str) -> String {
        self.fixed
            .iter()
            .fold(size.into(), |size, (name, value)| extents::with_value(&size, self.written_name(name), value))
    }
}

/// `union` with this value for a parameter, if it has that. It keeps its empty spaces.
pub(super) fn substituted(union: &Union, name: &str, value: &Int) -> Result<Union> {
    match union.params().iter().position(|param| **param == *name) {
        Some(param) => Ok(union.substitute(param, value)?.or_spaces_of(union).with_empty_parts().into_owned()),
        None => Ok(union.clone()),
    }
}

/// The tree of a SCoP neither adds nor renames instances.
fn substitute_in_tree(node: &mut Node, name: &str, value: &Int) -> Result<()> {
    let unions = match node {
        Node::Band(band, _) => band.members.iter_mut().map(|it| &mut it.schedule).chain([&mut band.options]).collect(),
        Node::Sequence(branches) | Node::Set(branches) => branches.iter_mut().map(|it| &mut it.filter).collect(),
        Node::Filter(union, _) | Node::Context(union, _) | Node::Guard(union, _) => vec![union],
        Node::Leaf | Node::Mark(..) | Node::Extension(..) | Node::Expansion { .. } => Vec::new(),
    };
    for union in unions {
        *union = substituted(union, name, value)?;
    }
    node.children_mut().into_iter().try_for_each(|child| substitute_in_tree(child, name, value))
}
