//! What the function around a region may do with the region's variables.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use zpoly_sets::budget;
use zpoly_sets::error::Result;

use super::draft::Draft;
use super::unit::{Region, Unit};
use crate::from_c::preprocess::{Doubt, Subject};
use crate::from_c::program::{Program, Storage};
use crate::from_c::syntax::{Expr, ExprKind, Stmt, StmtKind};
use crate::from_c::token::{Tokens, keyword};
use crate::from_c::types::{TypeKind, VariableId};

/// A function, or the statements of a bare loop nest.
pub struct Surroundings<'a> {
    pub name: Option<&'a str>,
    pub body: &'a Stmt,
    /// The first token of the definition.
    pub start: usize,
    /// The doubts that may do anything, so that the rewritten code has to test them.
    pub unbounded: Vec<&'a Doubt>,
    /// The words that the compiler may see and zpoly does not, each with the tokens from its first place to its last.
    unseen: FxHashMap<&'a str, Tokens>,
    /// Whether a name in it may be a macro of a missing header, which could name any variable.
    has_unknown_macros: bool,
    /// The tokens of the calls that may be uses of such macros.
    pub unknown_calls: Vec<usize>,
    /// The stretches in which each variable is mentioned.
    lifetimes: FxHashMap<VariableId, Vec<Lifetime>>,
}

/// Tokens that start with an assignment to a scalar, so that nothing in them sees an earlier value.
struct Lifetime {
    tokens: Tokens,
    /// From the first to the last mention that is in no shorter lifetime, and is not that assignment.
    uses: Option<Tokens>,
}

fn extend(hull: &mut Option<Tokens>, more: Tokens) {
    let known = hull.get_or_insert(more.clone());
    *known = known.start.min(more.start)..known.end.max(more.end);
}

fn leaves(tokens: &Tokens, region: &Tokens) -> bool {
    tokens.start < region.start || tokens.end > region.end
}

impl<'a> Surroundings<'a> {
    pub fn new(unit: &'a Unit, name: Option<&'a str>, start: usize, body: &'a Stmt) -> Result<Surroundings<'a>> {
        let (program, tokens) = (&unit.program, &body.tokens);
        let (mut unseen, mut unbounded, mut tested) = (FxHashMap::default(), Vec::new(), FxHashSet::default());
        let doubts = unit.doubts.touching(tokens).into_iter().filter(|doubt| !doubt.governs(tokens));
        let doubts: Vec<&Doubt> = doubts.collect();
        let pragmas = unit.pragmas_at(tokens.start, tokens.end).map(|it| (&it.words, it.token..it.token));
        for (words, place) in doubts.iter().map(|it| (&it.unseen.words, it.tokens.clone())).chain(pragmas) {
            budget::check()?;
            // What stands between two tokens is outside a region that starts or ends there.
            let place = if place.is_empty() { place.start - 1..place.end + 1 } else { place };
            words.iter().for_each(|word| extend(unseen.entry(&**word).or_default(), place.clone()));
        }
        for doubt in doubts.into_iter().filter(|doubt| doubt.unseen.is_unbounded) {
            // One use tests a macro. A number that `-D` replaces is no danger outside the region.
            let is_needed = match doubt.subject {
                Subject::Expansion { is_number: true, .. } if doubt.unseen.words.is_empty() => false,
                Subject::Branches { .. } => true,
                _ => tested.insert(&doubt.macros),
            };
            unbounded.extend(is_needed.then_some(doubt));
        }
        let is_unknown =
            |name: &str| !program.functions.contains_key(name) && program.library_behaviour(name).is_none();
        let calls = program
            .calls
            .range(tokens.clone())
            .filter(|(_, name)| is_unknown(name) && !program.missing_headers.is_empty());
        let calls: Vec<(&usize, _)> = calls.collect();
        let is_called = |token: usize| {
            let name = &program.tokens[token];
            name.is_word()
                && keyword(&name.text).is_none()
                && program.tokens.get(token + 1).is_some_and(|next| next.is("("))
        };
        let has_unknown_names = program.undeclared.range(tokens.clone()).next().is_some() || !calls.is_empty();
        Ok(Surroundings {
            name,
            body,
            start,
            unbounded,
            unseen: unseen.into_iter().filter_map(|(word, hull)| Some((word, hull?))).collect(),
            has_unknown_macros: has_unknown_names && !program.missing_headers.is_empty(),
            unknown_calls: calls.into_iter().map(|(&token, _)| token).filter(|&token| is_called(token)).collect(),
            lifetimes: lifetimes(unit, body)?,
        })
    }
}

fn lifetimes(unit: &Unit, body: &Stmt) -> Result<FxHashMap<VariableId, Vec<Lifetime>>> {
    let (program, mut starts) = (&unit.program, FxHashMap::default());
    let can_jump = |word: &str| matches!(word, "goto" | "case" | "default") || word.ends_with("setjmp");
    if !program.tokens[body.tokens.clone()].iter().any(|token| can_jump(&token.text)) {
        find_assignments(unit, body, &mut starts);
    }
    // For each variable: all its lifetimes, of which the first is endless, and the positions of the open ones.
    let mut found: FxHashMap<VariableId, (Vec<Lifetime>, Vec<usize>)> = FxHashMap::default();
    for (&token, &variable) in program.mentions.range(body.tokens.clone()) {
        budget::check()?;
        let (all, open) =
            found.entry(variable).or_insert_with(|| (vec![Lifetime { tokens: 0..usize::MAX, uses: None }], vec![0]));
        while open.pop_if(|last| all[*last].tokens.end <= token).is_some() {}
        if let Some(&end) = starts.get(&token) {
            open.push(all.len());
            all.push(Lifetime { tokens: token..end, uses: None });
        } else {
            extend(&mut all[open[open.len() - 1]].uses, token..token + 1);
        }
    }
    Ok(found.into_iter().map(|(variable, (all, _))| (variable, all)).collect())
}

/// Notes the token of each scalar that a statement or the header of a loop assigns to, with the end of its lifetime.
fn find_assignments(unit: &Unit, outer: &Stmt, starts: &mut FxHashMap<usize, usize>) {
    let target = |statement: &Stmt| {
        let StmtKind::Expression(Expr { kind: ExprKind::Assign(None, target, value), .. }) = &statement.kind else {
            return None;
        };
        let (token, variable) = target.root().filter(|_| matches!(target.kind, ExprKind::Variable(_)))?;
        let is_fresh = !unit.program.mentioned_in(&value.tokens).any(|other| other == variable);
        (is_fresh && unit.doubts.touching(&(token..token + 1)).is_empty()).then_some(token)
    };
    if let StmtKind::For(header) = &outer.kind {
        starts.extend(target(&header.start).map(|token| (token, outer.tokens.end)));
    }
    for statements in outer.parts() {
        for statement in statements {
            starts.extend(target(statement).map(|token| (token, statements[statements.len() - 1].tokens.end)));
            find_assignments(unit, statement, starts);
        }
    }
}

impl Region<'_> {
    /// Whether the compiler may see code outside the region that names the variable, and that zpoly does not see.
    fn has_unseen_use(&self, program: &Program, variable: VariableId) -> bool {
        let places = self.surroundings.unseen.get(&*program.variables[variable].name);
        self.surroundings.has_unknown_macros || places.is_some_and(|places| leaves(places, &self.tokens()))
    }

    /// Whether the variable may have another value than the one that it got first.
    pub fn may_change(&self, program: &Program, variable: VariableId) -> bool {
        let declared = &program.variables[variable];
        let is_shared = declared.storage == Storage::Static || self.has_unseen_use(program, variable);
        declared.is_changed || is_shared && !declared.of_type.is_const
    }

    /// Whether `expression` has the same value, and the same meaning as text, wherever it could be written.
    pub fn is_unchanging(&self, program: &Program, expression: &Expr) -> bool {
        let is_steady = |variable: VariableId| {
            let declared = &program.variables[variable];
            declared.of_type.integer().is_some() && !declared.is_hidden && !self.may_change(program, variable)
        };
        let tokens = &expression.tokens;
        program.mentioned_in(tokens).all(is_steady) && program.calls.range(tokens.clone()).next().is_none()
    }

    /// The variables that it names, and those that give its arrays their sizes.
    pub fn relevant_variables(&self, program: &Program) -> BTreeSet<VariableId> {
        let mut variables: BTreeSet<_> = program.mentioned_in(&self.tokens()).collect();
        for variable in variables.clone() {
            for level in program.variables[variable].of_type.levels() {
                if let TypeKind::Array(_, Some(size)) = &level.kind
                    && self.is_unchanging(program, size)
                {
                    variables.extend(program.mentioned_in(&size.tokens));
                }
            }
        }
        variables
    }

    /// Whether it may run again, and then read what it has left in the variable.
    pub fn may_read_again(&self, program: &Program, variable: VariableId) -> bool {
        let (region, surroundings) = (self.tokens(), self.surroundings);
        let repeats = self.enclosing.iter().any(|outer| outer.is_loop())
            || program.jumps.range(surroundings.body.tokens.clone()).next().is_some();
        let enters = |it: &Lifetime| {
            it.tokens.start < region.start
                && it.uses.as_ref().is_some_and(|uses| uses.start < region.end && region.start < uses.end)
        };
        repeats && surroundings.lifetimes.get(&variable).is_some_and(|all| all.iter().any(enters))
    }
}

impl Draft<'_> {
    /// Whether a pointer that is made outside the region, or by a callee, may lead into the variable's memory.
    pub fn is_reachable(&self, variable: VariableId) -> bool {
        let declared = self.declared(variable);
        let is_in_scope = !self.region.contains(&declared.token);
        let escapes = declared.escapes && declared.is_mentioned_outside(&self.region)
            || self.place.has_unseen_use(self.program, variable) && !declared.is_register;
        declared.storage == Storage::Static || self.leaked.contains(&variable) || is_in_scope && escapes
    }

    /// Whether code outside the region can read what the region leaves in the variable.
    pub fn is_visible_outside(&self, variable: VariableId) -> bool {
        let (declared, region) = (self.declared(variable), &self.region);
        if region.contains(&declared.token) {
            let declares_it =
                |it: &Stmt| matches!(it.kind, StmtKind::Declaration(_)) && it.tokens.contains(&declared.token);
            let is_used = declared.is_mentioned_outside(region) || self.place.has_unseen_use(self.program, variable);
            return (is_used || self.leaked.contains(&variable)) && self.place.statements.iter().any(declares_it);
        }
        let sees_region = |it: &Lifetime| {
            it.tokens.start < region.end
                && region.start < it.tokens.end
                && it.uses.as_ref().is_some_and(|uses| leaves(uses, region))
        };
        let surroundings = self.place.surroundings;
        declared.is_pointer()
            || self.is_reachable(variable)
            || surroundings.name.is_none() && declared.is_mentioned_outside(region)
            || self.place.has_unseen_use(self.program, variable)
            || surroundings.lifetimes.get(&variable).is_some_and(|all| all.iter().any(sees_region))
    }
}
