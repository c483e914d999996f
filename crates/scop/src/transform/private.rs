//! Privatisation: each iteration of a loop gets its own copy of a temporary.
//!
//! In `for (i ...) { t = ...; ... = t; }` all iterations use one cell `t[]`, which orders them although
//! no value passes between them. With the cells `t[i]` those dependences go. How many copies really
//! exist at a time is decided when the code is written.
//!
//! A *web* is a group of statements that pass values to each other through the variable. Each web gets
//! copies along the outer loops that none of its values crosses.
//!
//! P. Feautrier, "Array expansion", ICS 1988; P. Tu, D. Padua, "Automatic array privatization", LCPC 1993.

use zpoly_loops::flow::Accesses;
use zpoly_loops::tree::padded;
use zpoly_sets::budget;
use zpoly_sets::digraph::Digraph;
use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Relation, Space, Tuple, Union};
use zpoly_sets::solve::Context;
use zpoly_sets::sorting::Sorting;

use crate::model::Formula;
use crate::model::names::readable;
use crate::model::{Access, Action, Scop, name_of};
use crate::source::{Role, Scope, Source, Variable};

/// The copies of a variable for one web.
pub struct PrivateVariable {
    /// The array that holds them. Its first subscripts pick a copy.
    pub array: Tuple,
    /// The position of the variable in the [`Source`].
    pub variable: usize,
    /// The positions of the web's statements.
    pub statements: Vec<usize>,
    /// Each iteration of so many outer loops has a copy.
    pub depth: usize,
}

impl Scop {
    /// The SCoP with private temporaries, if it is from C. Others do not tell which variables are dead afterwards.
    pub fn privatized(&self) -> Result<Scop> {
        let Some(source) = self.source() else { return Ok(self.clone()) };
        let mut changed: Option<Scop> = None;
        let is_temporary = |variable: &&Variable| {
            matches!(variable.role, Role::Data)
                && !variable.is_live_out
                && (variable.sizes.is_empty() || variable.sizes.iter().all(Option::is_some) && !variable.is_flattened)
        };
        for variable in source.variables.iter().filter(is_temporary).filter(|_| self.private_variables().is_empty()) {
            let webs = self.webs(source, variable)?;
            for (number, (statements, depth)) in webs.iter().enumerate().filter(|(_, (_, depth))| *depth > 0) {
                let scop = changed.get_or_insert_with(|| self.draft());
                let is_taken = |name: &str| {
                    source.variables.iter().any(|other| other.name == name)
                        || scop.accessed_arrays().into_iter().any(|array| name_of(array) == name)
                };
                let name = match webs.len() {
                    1 => variable.name.clone(),
                    _ => readable(&format!("{}_{}", variable.name, number + 1), is_taken),
                };
                scop.arrays.retain(|array| array.name != name);
                for &statement in statements {
                    for access in scop.statements[statement].accesses.iter_mut().filter(|it| touches(it, variable)) {
                        expand(access, &name, *depth)?;
                    }
                }
            }
        }
        Ok(changed.unwrap_or_else(|| self.clone()))
    }

    /// The variables that [`privatized`](Scop::privatized) has given copies.
    pub fn private_variables(&self) -> Vec<PrivateVariable> {
        let Some(source) = self.source() else { return Vec::new() };
        let mut found: Vec<PrivateVariable> = Vec::new();
        for (position, statement) in self.statements.iter().enumerate() {
            for access in statement.live_accesses() {
                let is_original = |variable: &Variable| access.original.as_ref() == Some(&variable.name);
                let Some(variable) = source.variables.iter().position(is_original) else { continue };
                let (array, subscripts) = (access.array().clone(), source.variables[variable].sizes.len());
                match found.iter_mut().find(|known| known.array == array) {
                    Some(known) if known.statements.contains(&position) => {}
                    Some(known) => known.statements.push(position),
                    None => {
                        let depth = array.len() - subscripts;
                        found.push(PrivateVariable { array, variable, statements: vec![position], depth });
                    }
                }
            }
        }
        found
    }

    /// The webs of `variable`, each with the number of outer loops along which it can have copies.
    fn webs(&self, source: &Source, variable: &Variable) -> Result<Vec<(Vec<usize>, usize)>> {
        let uses = |at: &usize| self.statements[*at].live_accesses().any(|access| touches(access, variable));
        let users: Vec<usize> = (0..self.statements.len()).filter(uses).collect();
        let (flow, has_live_in) = self.values_in(variable, &users)?;
        let declared_depth = match variable.scope {
            Scope::Loop(own) => source.loops_outwards(own).count(),
            _ if has_live_in => return Ok(Vec::new()),
            _ => 0,
        };
        let user = |tuple: Option<&Tuple>| users.iter().position(|&at| self.statements[at].tuple() == tuple);
        let ends = |part: &Relation| user(part.space().input()).zip(user(part.space().output()));
        let mut arcs: Vec<(usize, usize)> = flow.parts().iter().filter_map(ends).collect();
        if !variable.sizes.is_empty() || declared_depth > 0 {
            arcs.extend((1..users.len()).map(|other| (0, other)));
        }
        let mut webs = Vec::new();
        for web in Digraph::new(users.len(), arcs.iter().flat_map(|&(a, b)| [(a, b), (b, a)])).components() {
            let loops: Vec<&[usize]> = web.iter().map(|&user| &source.statements[users[user]].loops[..]).collect();
            let is_shared = |&depth: &usize| loops.iter().all(|own| own.get(depth) == loops[0].get(depth));
            let mut depth = (0..loops[0].len()).take_while(is_shared).count();
            for part in flow.parts().iter().filter(|part| ends(part).is_some_and(|(from, _)| web.contains(&from))) {
                depth = first_crossed(part, depth)?;
            }
            webs.push((web.iter().map(|&user| users[user]).collect(), depth.max(declared_depth)));
        }
        webs.put_in_order();
        Ok(webs)
    }

    /// From the writes of `variable` to the reads that may get their values, and whether a read may get
    /// a value from before the SCoP.
    fn values_in(&self, variable: &Variable, users: &[usize]) -> Result<(Union, bool)> {
        let mut by_action = Action::ALL.map(|_| Union::default());
        let mut schedule = Union::default();
        for (at, statement) in users.iter().map(|&at| (at, &self.statements[at])) {
            for access in statement.live_accesses().filter(|access| touches(access, variable)) {
                let accesses = &mut by_action[access.action as usize];
                *accesses = accesses.union(&statement.within_domain(&access.relation)?);
            }
            if let Some(times) = self.times_of(at) {
                schedule = schedule.union(&statement.within_domain(times)?);
            }
        }
        let ([sinks, must_sources, may_sources], schedule) = (&by_action, &padded(&schedule));
        let (flow, unsourced) = Accesses { sinks, must_sources, may_sources, schedule }.flow_and_unsourced()?;
        Ok((flow.dependences(), !unsourced.is_empty()?))
    }
}

fn touches(access: &Access, variable: &Variable) -> bool {
    access.original.is_none() && name_of(access.array()) == variable.name
}

/// The first coordinate in which the ends of one of `pairs` differ, or else `depth`.
fn first_crossed(pairs: &Relation, mut depth: usize) -> Result<usize> {
    for set in pairs.disjuncts() {
        budget::check()?;
        let Some(mut set) = Context::new(set)? else { continue };
        for dim in 0..depth {
            let gap = Row::var(pairs.outputs().start + dim) - Row::var(pairs.inputs().start + dim);
            if !(set.implies(&gap)? && set.implies(&-gap)?) {
                depth = dim;
                break;
            }
        }
    }
    Ok(depth)
}

/// Redirects `access` to the array `name`, with the first `depth` counters as further subscripts in front.
fn expand(access: &mut Access, name: &str, depth: usize) -> Result<()> {
    let array = Tuple::flat(Some(name.into()), vec![None; depth + access.array().len()]);
    let expanded = |part: &Relation| {
        let (inputs, outputs) = (part.inputs().start, part.outputs().start);
        let space = Space::towards(part.space().input(), array.clone());
        part.map_disjuncts(space, |set| {
            let mut set = set.embedded(part.dims() + depth, part.placement(inputs, outputs + depth));
            (0..depth).for_each(|dim| set.add_equality(Row::var(outputs + dim) - Row::var(inputs + dim)));
            set
        })
    };
    let value = &access.relation.value;
    let relation = Formula::of(&Union::new(value.params().clone(), value.parts().iter().map(expanded).collect()))?;
    *access = Access { original: Some(access.original_name().into()), relation, is_scalar: false, ..access.clone() };
    Ok(())
}
