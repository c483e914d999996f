//! A formula over rows, and its disjunctive normal form.
//!
//! The rows use the columns of a piece: its dimensions, then its [`Locals`] in the order of the
//! text. A conjunct gets only the floors that its own constraints use. An existential is a further
//! dimension until its scope is done, and is then projected out.

use std::ops::Range;

use rustc_hash::FxHashMap;
use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Floor, subtract};
use zpoly_sets::solve::System;

/// From this many disjuncts on, a conjunction drops the empty ones before it multiplies them again.
const PRUNE_FROM: usize = 32;
/// From this many conjunctions on, their union is negated by subtraction.
const SUBTRACT_FROM: usize = 4;

#[derive(Clone, Debug)]
pub enum Condition {
    Zero(Row),
    NonNegative(Row),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    /// No part holds. De Morgan's laws would give exponentially many disjuncts that overlap, where
    /// subtraction gives disjoint ones.
    Neither(Vec<Condition>),
    /// With the columns of its variables. Any floors among them are skipped.
    Exists(Range<usize>, Box<Condition>),
    NotExists(Range<usize>, Box<Condition>),
}

impl Condition {
    pub const TRUE: Condition = Condition::All(Vec::new());
    pub const FALSE: Condition = Condition::Any(Vec::new());

    pub fn and(self, other: Condition) -> Condition {
        match self {
            Condition::All(mut parts) => {
                parts.push(other);
                Condition::All(parts)
            }
            _ => Condition::All(vec![self, other]),
        }
    }

    /// The complement among the integer points.
    pub fn negated(self) -> Condition {
        let each = |parts: Vec<Condition>| parts.into_iter().map(Condition::negated).collect();
        let is_conjunction = |part: &&Condition| matches!(part, Condition::All(_));
        match self {
            Condition::Zero(row) => {
                let below = Condition::NonNegative(row.complement());
                Condition::Any(vec![below, Condition::NonNegative((-row).complement())])
            }
            Condition::NonNegative(row) => Condition::NonNegative(row.complement()),
            Condition::All(parts) => Condition::Any(each(parts)),
            Condition::Any(parts) if parts.iter().filter(is_conjunction).count() >= SUBTRACT_FROM => {
                Condition::Neither(parts)
            }
            Condition::Any(parts) => Condition::All(each(parts)),
            Condition::Neither(parts) => Condition::Any(parts),
            Condition::Exists(variables, body) => Condition::NotExists(variables, body),
            Condition::NotExists(variables, body) => Condition::Exists(variables, body),
        }
    }
}

/// The columns of a piece after its dimensions: floors and existentials.
#[derive(Clone)]
pub struct Locals {
    dims: usize,
    /// `None` for an existential.
    floors: Vec<Option<Floor>>,
    columns: FxHashMap<(Row, Int), usize>,
}

impl Locals {
    pub fn new(dims: usize) -> Locals {
        Locals { dims, floors: Vec::new(), columns: FxHashMap::default() }
    }

    /// The number of columns so far.
    pub fn width(&self) -> usize {
        self.dims + self.floors.len()
    }

    pub fn add_existential(&mut self) {
        self.floors.push(None);
    }

    /// The column of `floor(numerator / denominator)`.
    pub fn add_floor(&mut self, numerator: Row, denominator: Int) -> usize {
        *self.columns.entry((numerator, denominator)).or_insert_with_key(|(numerator, denominator)| {
            self.floors.push(Some(Floor { numerator: numerator.clone(), denominator: denominator.clone() }));
            self.dims + self.floors.len() - 1
        })
    }

    /// The value of `floor(numerator / denominator)` if the numerator is a remainder that stays within one block,
    /// as in `(x mod 5) mod 7`. That no longer shows once the floors have their canonical spelling.
    pub fn fixed_quotient(&self, numerator: &Row, denominator: &Int) -> Option<Int> {
        let column = numerator.last()?;
        let inner = self.floor(column)?;
        let least = Some(numerator - inner.remainder(column)).filter(Row::is_constant)?.offset();
        let quotient = least.div_floor(denominator);
        ((least + &inner.denominator - 1).div_floor(denominator) == quotient).then_some(quotient)
    }

    /// The floor in `column`, if that is what it holds.
    pub fn floor(&self, column: usize) -> Option<&Floor> {
        self.floors.get(column.checked_sub(self.dims)?)?.as_ref()
    }

    /// Simplified conjuncts over the dimensions, whose union is where `condition` holds.
    pub fn disjuncts(&self, condition: &Condition) -> Result<Vec<Conjunct>> {
        Expansion { locals: self, places: vec![0; self.floors.len()] }.scope(condition, 0..0, self.dims)
    }

    /// False if `condition` plainly holds nowhere, whatever the existentials around it are.
    pub fn may_hold(&self, condition: &Condition) -> Result<bool> {
        let mut expansion = Expansion { locals: self, places: vec![0; self.floors.len()] };
        Ok(!expansion.scope(condition, self.dims..self.width(), self.dims)?.is_empty())
    }
}

struct Expansion<'a> {
    locals: &'a Locals,
    /// For each existential in scope, the dimension that stands for it.
    places: Vec<usize>,
}

impl Expansion<'_> {
    /// Where `exists variables : body` holds, over `dims` dimensions.
    fn scope(&mut self, body: &Condition, variables: Range<usize>, dims: usize) -> Result<Vec<Conjunct>> {
        let mut width = dims;
        for column in variables.filter(|&column| self.locals.floor(column).is_none()) {
            self.places[column - self.locals.dims] = width;
            width += 1;
        }
        let mut disjuncts = Vec::new();
        let count = if let Condition::All(parts) = body { parts.len() } else { 1 };
        let room = System::of_inequalities(Vec::with_capacity(count));
        for conjunct in self.restrict(vec![Conjunct::new(width, room)], body)? {
            budget::check()?;
            let conjunct = if width > dims { conjunct.project_out(dims..width) } else { conjunct };
            disjuncts.extend(conjunct.simplified());
        }
        Ok(disjuncts)
    }

    fn restrict(&mut self, mut conjuncts: Vec<Conjunct>, condition: &Condition) -> Result<Vec<Conjunct>> {
        // Plain constraints go first, so that each split starts from all that is known.
        let mut splits = Vec::new();
        self.add_constraints(&mut conjuncts, condition, &mut splits)?;
        let mut limit = PRUNE_FROM;
        for (index, split) in splits.into_iter().enumerate() {
            if index > 0 {
                conjuncts = conjuncts.into_iter().filter_map(Conjunct::simplified).collect();
            }
            if index > 0 && conjuncts.len() >= limit {
                conjuncts = without_empty(conjuncts)?;
                limit = PRUNE_FROM.max(2 * conjuncts.len());
            }
            let Some(dims) = conjuncts.first().map(Conjunct::dims) else { break };
            conjuncts = match split {
                Split::Either(branches) => {
                    let mut union = Vec::new();
                    for branch in branches {
                        budget::check()?;
                        union.extend(self.restrict(conjuncts.clone(), branch)?);
                    }
                    union
                }
                Split::Within(variables, body) => {
                    let scope = self.scope(body, variables, dims)?;
                    let pairs = conjuncts.iter().flat_map(|a| scope.iter().map(move |b| (a, b)));
                    pairs.map(|(a, b)| budget::check().map(|()| a.intersect(b))).collect::<Result<_>>()?
                }
                Split::Without(variables, body) => {
                    let kept: Vec<_> = conjuncts.into_iter().filter_map(Conjunct::simplified).collect();
                    subtract(&kept, &self.scope(body, variables, dims)?)?
                }
            };
        }
        Ok(conjuncts)
    }

    fn add_constraints<'c>(
        &self,
        conjuncts: &mut [Conjunct],
        condition: &'c Condition,
        splits: &mut Vec<Split<'c>>,
    ) -> Result<()> {
        match condition {
            Condition::Zero(row) | Condition::NonNegative(row) => {
                for conjunct in conjuncts {
                    budget::check()?;
                    let row = self.translate(row, conjunct, &mut Vec::new());
                    if matches!(condition, Condition::Zero(_)) {
                        conjunct.add_equality(row);
                    } else {
                        conjunct.add_inequality(row);
                    }
                }
            }
            Condition::All(parts) => parts.iter().try_for_each(|part| self.add_constraints(conjuncts, part, splits))?,
            Condition::Exists(variables, body) => splits.push(Split::Within(variables.clone(), body)),
            Condition::Any(branches) => splits.push(Split::Either(branches)),
            Condition::Neither(parts) => splits.extend(parts.iter().map(|part| Split::Without(0..0, part))),
            Condition::NotExists(variables, body) => splits.push(Split::Without(variables.clone(), body)),
        }
        Ok(())
    }

    /// `row` in the columns of `conjunct`, which gets the floors that it needs. `known` pairs the
    /// floors met so far with their columns there.
    fn translate(&self, row: &Row, conjunct: &mut Conjunct, known: &mut Vec<(usize, usize)>) -> Row {
        let dims = self.locals.dims;
        if row.width() <= dims {
            return row.clone();
        }
        let mut translated = row.truncated(dims);
        for (column, coefficient) in row.terms().filter(|(column, _)| *column >= dims) {
            let target = match (self.locals.floor(column), known.iter().find(|(from, _)| *from == column)) {
                (None, _) => self.places[column - dims],
                (_, Some(&(_, target))) => target,
                (Some(floor), None) => {
                    let numerator = self.translate(&floor.numerator, conjunct, known);
                    let target = conjunct.add_floor(Floor { numerator, denominator: floor.denominator.clone() });
                    known.push((column, target));
                    target
                }
            };
            translated.add_term(target, &coefficient);
        }
        translated
    }
}

/// A part of a conjunction that can turn one conjunct into several.
enum Split<'c> {
    Either(&'c [Condition]),
    Within(Range<usize>, &'c Condition),
    Without(Range<usize>, &'c Condition),
}

fn without_empty(conjuncts: Vec<Conjunct>) -> Result<Vec<Conjunct>> {
    let mut kept = Vec::new();
    for conjunct in conjuncts {
        if !conjunct.is_empty()? {
            kept.push(conjunct);
        }
    }
    Ok(kept)
}
