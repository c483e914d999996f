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

use rustc_hash::{FxHashMap, FxHashSet};
use zpoly_loops::flow::Accesses;
use zpoly_loops::tree::padded;
use zpoly_sets::budget;
use zpoly_sets::digraph::Digraph;
use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Relation, Space, Tuple, Union};
use zpoly_sets::solve::Context;
use zpoly_sets::sorting::Sorting;

use crate::model::names::readable;
use crate::model::{Access, Action, Formula, Scop, name_of};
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
        if self.live_statements().flat_map(|it| it.live_accesses()).any(|access| access.original.is_some()) {
            return Ok(self.clone());
        }
        let users = self.users();
        let mut taken: FxHashSet<String> = source.variables.iter().map(|variable| variable.name.clone()).collect();
        let mut changed: Option<Scop> = None;
        for variable in source.variables.iter().filter(|variable| is_temporary(variable)) {
            budget::check()?;
            let Some(users) = users.get(&*variable.name) else { continue };
            let webs = self.webs(source, variable, users)?;
            for (number, (statements, depth)) in webs.iter().enumerate().filter(|(_, (_, depth))| *depth > 0) {
                let scop = changed.get_or_insert_with(|| self.draft());
                let name = match webs.len() {
                    1 => variable.name.clone(),
                    _ => readable(&format!("{}_{}", variable.name, number + 1), |name| taken.contains(name)),
                };
                scop.arrays.retain(|array| array.name != name);
                for &statement in statements {
                    for access in scop.statements[statement].accesses.iter_mut().filter(|it| touches(it, variable)) {
                        expand(access, &name, *depth)?;
                    }
                }
                taken.insert(name);
            }
        }
        Ok(changed.unwrap_or_else(|| self.clone()))
    }

    /// The variables that [`privatized`](Scop::privatized) has given copies.
    pub fn private_variables(&self) -> Vec<PrivateVariable> {
        let Some(source) = self.source() else { return Vec::new() };
        let data = source.variables.iter().enumerate().filter(|(_, variable)| matches!(variable.role, Role::Data));
        let variables: FxHashMap<&String, usize> =
            data.map(|(position, variable)| (&variable.name, position)).collect();
        let (mut found, mut by_array) = (Vec::new(), FxHashMap::default());
        for (position, statement) in self.statements.iter().enumerate() {
            for access in statement.live_accesses() {
                let Some(&variable) = access.original.as_ref().and_then(|name| variables.get(name)) else { continue };
                let array = access.array();
                let web = *by_array.entry(array).or_insert_with(|| {
                    let depth = array.len() - source.variables[variable].sizes.len();
                    found.push(PrivateVariable { array: array.clone(), variable, statements: Vec::new(), depth });
                    found.len() - 1
                });
                if found[web].statements.last() != Some(&position) {
                    found[web].statements.push(position);
                }
            }
        }
        found
    }

    /// For the name of each array or scalar, the positions of the statements that access it.
    fn users(&self) -> FxHashMap<&str, Vec<usize>> {
        let mut users = FxHashMap::<&str, Vec<usize>>::default();
        for (position, statement) in self.statements.iter().enumerate() {
            for access in statement.live_accesses() {
                let known = users.entry(name_of(access.array())).or_default();
                if known.last() != Some(&position) {
                    known.push(position);
                }
            }
        }
        users
    }

    /// The webs of `variable`, each with the number of outer loops along which it can have copies.
    fn webs(&self, source: &Source, variable: &Variable, users: &[usize]) -> Result<Vec<(Vec<usize>, usize)>> {
        let (flow, has_live_in) = self.values_in(variable, users)?;
        let declared_depth = match variable.scope {
            Scope::Loop(own) => source.loops_outwards(own).count(),
            _ if has_live_in => return Ok(Vec::new()),
            _ => 0,
        };
        let numbers: FxHashMap<_, usize> = users.iter().map(|&at| self.statements[at].tuple()).zip(0..).collect();
        let user = |tuple: Option<&Tuple>| numbers.get(&tuple).copied();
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
            for part in
                flow.parts().iter().filter(|part| ends(part).is_some_and(|(from, _)| web.binary_search(&from).is_ok()))
            {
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
        let (mut by_action, mut times) = (Action::ALL.map(|_| Vec::new()), Vec::new());
        for &position in users {
            budget::check()?;
            let statement = &self.statements[position];
            for access in statement.live_accesses().filter(|access| touches(access, variable)) {
                by_action[access.action as usize].extend_from_slice(statement.within_domain(&access.relation)?.parts());
            }
            if let Some(own) = self.times_of(position) {
                times.extend_from_slice(statement.within_domain(own)?.parts());
            }
        }
        let ([sinks, must_sources, may_sources], schedule) =
            (&by_action.map(|parts| self.union(parts)), &padded(&self.union(times)));
        let (flow, unsourced) = Accesses { sinks, must_sources, may_sources, schedule }.flow_and_unsourced()?;
        Ok((flow.dependences(), !unsourced.is_empty()?))
    }
}

/// Whether nothing needs its value after the region, and the new code can declare another like it.
fn is_temporary(variable: &Variable) -> bool {
    matches!(variable.role, Role::Data) && !variable.is_live_out && variable.can_be_copied && !variable.is_flattened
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
