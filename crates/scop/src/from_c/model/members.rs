//! Members of structures as arrays of their own: `B[r][c].v` is the cell `B_v[r, c]`.
//!
//! An access to a whole structure also touches each member of it that the region names.

use std::collections::BTreeSet;
use std::rc::Rc;

use zpoly_notation::interpret::Read;
use zpoly_sets::num::Int;

use super::draft::{Draft, DraftAccess};
use crate::from_c::affine::{Value, constant_value};
use crate::from_c::syntax::Expr;
use crate::from_c::types::{Type, TypeKind, VariableId};

/// A variable, or one member in all its structures.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Object {
    pub variable: VariableId,
    /// Each name on the way to the member, after how many subscripts.
    pub members: Vec<(usize, Rc<str>)>,
}

impl From<VariableId> for Object {
    fn from(variable: VariableId) -> Object {
        Object { variable, members: Vec::new() }
    }
}

impl<'a> Draft<'a> {
    /// Gives each member that the region names the accesses to the structures around it.
    pub fn spread_to_members(&mut self) -> BTreeSet<Object> {
        let accesses = self.statements.iter().flat_map(|statement| &statement.accesses);
        let named: BTreeSet<Object> =
            accesses.map(|it| it.object.clone()).filter(|it| !it.members.is_empty()).collect();
        for statement in &mut self.statements {
            let mut spread = Vec::new();
            for access in &statement.accesses {
                let Object { variable, members } = &access.object;
                let inner = named
                    .range(&access.object..)
                    .take_while(|it| it.variable == *variable && it.members.starts_with(members));
                let inner = inner.filter(|it| it.members.len() > members.len());
                spread.extend(inner.map(|object| DraftAccess { object: object.clone(), ..access.clone() }));
            }
            statement.accesses.extend(spread);
        }
        named
    }

    /// The type that each subscript of an object applies to, with whether its size bounds that subscript.
    /// Then the type of a cell.
    pub fn levels(&self, object: &Object) -> (Vec<(&'a Type, bool)>, &'a Type) {
        let declared = self.declared(object.variable);
        let (mut levels, mut of_type, mut is_bounded) = (Vec::new(), &declared.of_type, !declared.is_pointer());
        let mut members = object.members.iter();
        loop {
            levels.extend(of_type.levels().enumerate().map(|(depth, level)| (level, is_bounded || depth > 0)));
            let way = members.next().and_then(|(_, name)| self.program.member(of_type.element(), name));
            let Some(&(record, member)) = way.as_ref().and_then(|way| way.last()) else {
                return (levels, of_type.element());
            };
            // Programs allocate more room for the last member than it declares.
            let is_last = record.members.last().is_some_and(|last| last.name == member.name);
            of_type = &member.of_type;
            is_bounded = !(self.is_open_ended(of_type) || is_last && declared.is_pointer());
        }
    }

    /// Whether a member of this type is meant to go on past the end of its structure.
    pub fn is_open_ended(&self, of_type: &Type) -> bool {
        let TypeKind::Array(_, size) = &of_type.kind else { return false };
        size.as_ref().is_none_or(|size| constant_value(self.program, size).is_some_and(|size| size <= Int::ONE))
    }

    /// Such a member may reach into the next structure. So there must be only one, as in `p->data[i]`.
    pub fn check_open_end(
        &self,
        object: &Object,
        subscripts: &[Option<Value>],
        is_partial: bool,
        whole: &Expr,
    ) -> Read<()> {
        let declared = self.declared(object.variable);
        let is_first =
            |it: &Option<Value>| it.as_ref().is_some_and(|it| it.products.is_empty() && it.term == Int::ZERO.into());
        let mut mentions = self.program.mentions.range(self.region.clone()).filter(|(_, it)| **it == object.variable);
        let has_others = mentions.any(|(&token, _)| self.program.tokens[token + 1].is("["));
        if declared.is_pointer() && (is_partial || has_others || !subscripts.iter().all(is_first)) {
            let message = format!("{} may go on past the end of its structure", self.program.quoted(&whole.tokens));
            return Err(self.program.error(&whole.tokens, message));
        }
        Ok(())
    }
}
