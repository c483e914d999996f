//! The variables of a region, as a SCoP names and describes them.

use std::collections::{BTreeMap, BTreeSet};

use zpoly_notation::interpret::Read;
use zpoly_sets::error::Result;
use zpoly_sets::set::Params;

use super::cells::Shape;
use super::draft::{Draft, relevant_variables};
use super::overlaps::may_overlap;
use super::unit::Region;
use crate::from_c::syntax::{TypeKind, VariableId};
use crate::model::Action;
use crate::model::names::{is_readable, readable};
use crate::source::{Role, Scope, Variable};

/// Gives each thing a name that the notation can read and that no other has.
pub struct Namer<'a> {
    /// The identifiers of the file, which an invented name avoids.
    pub identifiers: &'a BTreeSet<String>,
    pub given: BTreeSet<String>,
}

impl Namer<'_> {
    pub fn name(&mut self, wanted: &str) -> String {
        let is_taken = |name: &str| self.given.contains(name) || self.identifiers.contains(name);
        let name = match (is_readable(wanted), self.given.contains(wanted)) {
            (true, false) => wanted.into(),
            (true, true) => {
                (1..).map(|number| format!("{wanted}_{number}")).find(|name| !is_taken(name)).unwrap_or_default()
            }
            (false, _) => readable(wanted, is_taken),
        };
        self.given.insert(name.clone());
        name
    }
}

/// The variables of a region in the order of their declarations, and their names in the SCoP.
pub struct Variables {
    pub all: Vec<VariableId>,
    pub names: BTreeMap<VariableId, String>,
    pub shapes: BTreeMap<VariableId, Shape>,
}

impl Variables {
    pub fn position(&self, variable: VariableId) -> Option<usize> {
        self.all.binary_search(&variable).ok()
    }
}

impl Draft<'_> {
    /// Those that the region names or declares, but for the ones that live inside a single statement.
    pub fn variables(&mut self) -> Read<Variables> {
        let mentioned = relevant_variables(self.program, &self.region).into_iter();
        let outer = mentioned.filter(|&variable| !self.region.contains(&self.declared(variable).token));
        let all: Vec<_> = outer.chain(self.locals.keys().copied()).collect::<BTreeSet<_>>().into_iter().collect();
        let mut namer = Namer { identifiers: &self.unit.file.identifiers, given: BTreeSet::new() };
        let (mut names, mut shapes) = (BTreeMap::new(), BTreeMap::new());
        for &variable in &all {
            let declared = self.declared(variable);
            let name = if self.is_counter(variable) {
                readable(&declared.name, |_| false)
            } else {
                namer.name(&declared.name)
            };
            names.insert(variable, name);
            shapes.insert(variable, self.shape(variable)?);
            if self.locals.contains_key(&variable) && declared.shadows.is_some_and(|outer| all.contains(&outer)) {
                self.note_obstacle(
                    declared.token,
                    &format!("`{}` hides another variable of the region", declared.name),
                );
            }
        }
        self.check_counters()?;
        Ok(Variables { all, names, shapes })
    }

    /// No statement stands for what a loop writes to its counter, so nothing outside the loop may read that.
    fn check_counters(&mut self) -> Read<()> {
        let accesses = self.statements.iter().flat_map(|statement| &statement.accesses);
        let strays: Vec<_> = accesses.filter(|access| self.is_counter(access.variable)).cloned().collect();
        for access in strays {
            let name = &self.declared(access.variable).name;
            if access.action == Action::Read {
                return Err(self
                    .program
                    .error(&access.tokens, format!("the counter `{name}` is read outside its loop")));
            }
            self.note_obstacle(access.tokens.start, &format!("a statement assigns to the counter `{name}`"));
        }
        Ok(())
    }

    fn written(&self) -> BTreeSet<VariableId> {
        let accesses = self.statements.iter().flat_map(|statement| &statement.accesses);
        accesses.filter(|access| access.action != Action::Read).map(|access| access.variable).collect()
    }

    /// See [`Source::overlaps`](crate::source::Source::overlaps).
    pub fn overlaps(&mut self, variables: &Variables) -> Vec<(usize, usize)> {
        let (written, mut pairs) = (self.written(), Vec::new());
        for (first, &a) in variables.all.iter().enumerate() {
            let declared = self.declared(a);
            let mut rows = declared.of_type.levels().skip(1);
            if !written.is_empty() && rows.any(|row| matches!(row.kind, TypeKind::Pointer(_)) && !row.is_restrict) {
                let cause = format!("the rows of `{}` are reached through pointers, and may overlap", declared.name);
                self.note_obstacle(self.region.start, &cause);
            }
            for (second, &b) in variables.all.iter().enumerate().skip(first + 1) {
                let is_written = written.contains(&a) || written.contains(&b);
                if is_written
                    && !self.is_counter(a)
                    && !self.is_counter(b)
                    && may_overlap(declared, self.declared(b), &self.region)
                {
                    pairs.push((first, second));
                }
            }
        }
        pairs
    }

    /// `kept` are the columns of `params`, and `loops` the loops that have statements.
    pub fn describe(
        &self,
        variable: VariableId,
        variables: &Variables,
        region: &Region,
        (params, kept): (&Params, &[usize]),
        loops: &[usize],
    ) -> Result<Variable> {
        let (declared, shape) = (self.declared(variable), &variables.shapes[&variable]);
        let is_seen = self.is_visible_outside(variable);
        let role = if self.is_counter(variable) {
            Role::Counter { final_value: is_seen.then(|| self.final_value(variable, params, kept)).transpose()? }
        } else if kept.iter().any(|&column| self.parameters[column] == variable) {
            Role::Parameter
        } else {
            Role::Data
        };
        let scope = match self.locals.get(&variable) {
            None => Scope::Outside,
            Some(around) => {
                let around = around.iter().flat_map(|&inner| self.loops[inner].outer.iter().copied().chain([inner]));
                let innermost = around.filter_map(|number| loops.binary_search(&number).ok()).next_back();
                innermost.map_or(Scope::Region, Scope::Loop)
            }
        };
        // If the region runs again, it can see what it left itself.
        let may_run_again = region.is_repeated || self.program.jumps.range(region.body.tokens.clone()).next().is_some();
        let is_kept = may_run_again && scope == Scope::Outside && matches!(role, Role::Data);
        Ok(Variable {
            name: variables.names[&variable].clone(),
            c_name: declared.name.to_string(),
            role,
            scope,
            element_type: declared.of_type.element().spelling.to_string(),
            element_size: declared.of_type.element().size(),
            sizes: shape.dimensions.iter().map(|dimension| dimension.text.clone()).collect(),
            is_flattened: shape.is_flattened,
            members: Vec::new(),
            element_range: declared.of_type.element().integer().map(|it| it.least()..=it.greatest()),
            can_be_copied: !declared.is_pointer()
                && !shape.is_flattened
                && shape.dimensions.iter().all(|it| it.text.is_some()),
            alignment: None,
            bytes: shape.dimensions.iter().fold(declared.of_type.element().size().map(Into::into), |bytes, it| {
                Some(bytes? * it.size.as_ref().filter(|size| size.is_constant())?.offset())
            }),
            has_address: true,
            is_live_out: is_seen || is_kept || declared.of_type.element().is_volatile,
        })
    }
}
