//! Which variables may share memory, by what their declarations promise.

use std::collections::BTreeSet;

use zpoly_sets::budget;
use zpoly_sets::error::Result;

use super::draft::Draft;
use super::members::Object;
use super::variables::Variables;
use crate::from_c::program::Storage;
use crate::from_c::types::{TypeKind, VariableId};
use crate::model::Action;
use crate::source::{Role, Scope, Variable};

/// How much is known of where a pointer points.
#[derive(Clone, Copy, PartialEq)]
enum Pointer {
    /// `restrict`: what is written through it or through another name is only reached by one of them.
    Restricted,
    /// A parameter that the function never changes. It cannot point to the function's own variables.
    Argument,
    /// It may point anywhere, and may even be derived from a restricted pointer.
    Arbitrary,
}

impl Draft<'_> {
    /// See [`Source::overlaps`](crate::source::Source::overlaps). A pointer that may itself be overwritten is
    /// added to `described`.
    pub fn overlaps(&mut self, variables: &Variables, described: &mut Vec<Variable>) -> Result<Vec<(usize, usize)>> {
        let accesses = || self.statements.iter().flat_map(|statement| &statement.accesses);
        let touched: BTreeSet<Object> = accesses().map(|access| access.object.clone()).collect();
        let writes = accesses().filter(|access| access.action != Action::Read).map(|access| access.object.clone());
        let written: BTreeSet<Object> = writes.chain(self.loops.iter().map(|around| around.counter.into())).collect();
        let has_data_writes = accesses().any(|access| access.action != Action::Read);
        let is_used =
            |(_, it): &(usize, &Object)| touched.contains(it) || self.declared(it.variable).of_type.is_number();
        let used: Vec<(usize, &Object)> = variables.all.iter().enumerate().filter(is_used).collect();
        let mut pairs = Vec::new();
        for &(first, a) in &used {
            if self.pointer(a.variable).is_none() {
                continue;
            }
            budget::check()?;
            let known = pairs.len();
            for &(second, b) in used.iter().filter(|(_, b)| b.variable != a.variable) {
                if (written.contains(a) || written.contains(b)) && self.may_overlap(a.variable, b.variable) {
                    pairs.push((first.min(second), first.max(second)));
                }
            }
            let declared = self.declared(a.variable);
            let has_plain_rows = declared.of_type.levels().skip(1).any(|row| row.is_pointer() && !row.is_restrict);
            if declared.of_type.has_row_pointers() && (has_data_writes && has_plain_rows || pairs.len() > known) {
                let words = format!("the rows of `{}`, which pointers lead to, overlap nothing", declared.name);
                self.note_untestable(self.region.start, words);
            }
        }
        // Bytes may be those of a pointer.
        let is_bytes = |it: &Object| self.levels(it).1.size() == Some(1) && self.pointer(it.variable).is_some();
        let writers: Vec<_> = used.iter().filter(|(_, it)| written.contains(it) && is_bytes(it)).collect();
        let pointers: BTreeSet<VariableId> = used.iter().map(|(_, it)| it.variable).collect();
        for pointer in pointers.into_iter().filter(|&it| self.may_be_redirected(it)) {
            let open = writers.iter().filter(|(_, it)| !self.declared(it.variable).is_restricted());
            let new: Vec<_> = open.map(|(writer, _)| (*writer, described.len())).collect();
            described.extend((!new.is_empty()).then(|| self.pointer_itself(pointer)));
            pairs.extend(new);
        }
        Ok(pairs.into_iter().collect::<BTreeSet<_>>().into_iter().collect())
    }

    /// Whether the variable is a pointer that something other than an assignment to it can change.
    pub fn may_be_redirected(&self, variable: VariableId) -> bool {
        let declared = self.declared(variable);
        let is_exposed = declared.storage == Storage::Static || declared.is_address_taken;
        declared.is_pointer() && is_exposed && !declared.of_type.is_const
    }

    fn pointer_itself(&self, variable: VariableId) -> Variable {
        let c_name = self.declared(variable).name.to_string();
        Variable {
            name: format!("{c_name}_itself"),
            element_type: format!("__typeof__({c_name})"),
            c_name,
            role: Role::Data,
            scope: Scope::Outside,
            members: Vec::new(),
            element_size: None,
            element_range: None,
            sizes: Vec::new(),
            is_flattened: false,
            is_live_out: true,
            can_be_copied: false,
            alignment: None,
            bytes: None,
            has_address: true,
        }
    }

    fn pointer(&self, variable: VariableId) -> Option<Pointer> {
        let declared = self.declared(variable);
        let mut rows = declared.of_type.levels().skip(1).filter(|level| level.is_pointer()).peekable();
        if rows.peek().is_some() {
            let is_restricted = declared.is_restricted() && rows.all(|row| row.is_restrict);
            return Some(if is_restricted { Pointer::Restricted } else { Pointer::Arbitrary });
        }
        declared.is_pointer().then(|| match declared.storage {
            _ if declared.is_restricted() => Pointer::Restricted,
            Storage::Parameter if !self.place.may_change(self.program, variable) => Pointer::Argument,
            _ => Pointer::Arbitrary,
        })
    }

    /// Whether the memory that `pointer` leads to may overlap that of `other`, given that one of them is written.
    fn may_overlap(&self, pointer: VariableId, other: VariableId) -> bool {
        let (through, object) = (self.declared(pointer), self.declared(other));
        let is_in_reach = match (self.pointer(pointer), self.pointer(other)) {
            (Some(Pointer::Restricted), Some(kind)) | (Some(kind), Some(Pointer::Restricted)) => {
                return kind == Pointer::Arbitrary;
            }
            (_, Some(_)) => return true,
            (Some(Pointer::Argument), _) => object.storage == Storage::Static,
            (Some(Pointer::Arbitrary), _) => self.is_reachable(other) && !self.region.contains(&object.token),
            _ => false,
        };
        // C lets a number be accessed only as its own type or as bytes.
        let is_other_type = match (&through.of_type.element().kind, &object.of_type.kind) {
            _ if through.is_assumed || object.is_assumed => false,
            (TypeKind::Integer(through), TypeKind::Integer(own)) => through.bits != own.bits && through.bits != 8,
            (TypeKind::Integer(through), TypeKind::Floating(_)) => through.bits != 8,
            (TypeKind::Floating(_), TypeKind::Integer(_)) => true,
            _ => false,
        };
        is_in_reach && !object.of_type.element().is_const && !is_other_type
    }
}
