//! Combines values on overlapping domains into values on disjoint ones.
//!
//! The space is cut in two again and again, each time along the constraint that most of the
//! undecided terms share, until each term covers a cell or misses it. A constraint is skipped
//! where it only keeps a term from a layer on which that term is 0 anyway.

use rustc_hash::FxHashMap;

use crate::budget;
use crate::error::Result;
use crate::num::Row;
use crate::set::Conjunct;
use crate::solve::{Context, System};
use crate::sorting::Sorting;

/// With more parallel constraints than this, the cut goes through the middle of them.
const MANY_PARALLEL: usize = 8;

/// A value on a conjunct that has no existentials.
#[derive(Clone)]
pub struct Term<T> {
    pub set: Conjunct,
    pub value: T,
}

/// How to combine values of one type.
pub struct Overlay<'a, T> {
    /// Has to be associative and commutative.
    pub combine: &'a dyn Fn(&T, &T) -> Result<T>,
    /// Whether a value is known to make no difference where a row is 0.
    pub is_neutral_on: &'a dyn Fn(&T, &Row) -> Result<bool>,
}

/// A term that may cover part of a cell.
#[derive(Clone)]
struct Undecided {
    term: usize,
    /// The half-spaces that the cell may not lie in.
    rows: Vec<Row>,
    /// Whether the term has further constraints, on floors that the cell does not have yet.
    has_floors: bool,
}

struct Cell<T> {
    context: Context,
    /// That of the terms that cover the cell.
    value: Option<T>,
    undecided: Vec<Undecided>,
}

/// Where a cell lies with respect to a half-space.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    Inside,
    Outside,
    /// Inside, but for one layer.
    Overhanging,
    Across,
}

impl<T: Clone> Overlay<'_, T> {
    /// Terms on disjoint domains, each with the combined values of those of `terms` that hold there.
    pub fn of(&self, terms: Vec<Term<T>>) -> Result<Vec<Term<T>>> {
        let terms = self.with_distinct_sets(terms)?;
        let [first, _, ..] = &terms[..] else { return Ok(terms) };
        let dims = first.set.dims();
        let undecided = terms.iter().enumerate().map(|(term, Term { set, .. })| {
            let rows = set.system().half_spaces().filter(|row| row.width() <= dims).collect();
            Undecided { term, rows, has_floors: !set.floors().is_empty() }
        });
        let whole = Context::new(&Conjunct::universe(dims))?;
        let mut open =
            Vec::from_iter(whole.map(|context| Cell { context, value: None, undecided: undecided.collect() }));
        let mut results = Vec::new();
        while let Some(mut cell) = open.pop() {
            budget::check()?;
            self.decide(&mut cell, &terms)?;
            match (&cell.value, &cell.undecided[..]) {
                (_, []) => results.extend(cell.value.map(|value| Term { set: cell.context.into_set(), value })),
                (None, [only]) => {
                    let Term { set, value } = &terms[only.term];
                    results.push(Term { set: cell.context.into_set().intersect(set), value: value.clone() });
                }
                _ => cell.cut(&terms, &mut open)?,
            }
        }
        Ok(results)
    }

    fn with_distinct_sets(&self, terms: Vec<Term<T>>) -> Result<Vec<Term<T>>> {
        if terms.len() < 2 {
            return Ok(terms);
        }
        let (mut distinct, mut known) = (Vec::<Term<T>>::new(), FxHashMap::default());
        for Term { set, value } in terms {
            let Some(set) = set.reduced()? else { continue };
            let index = *known.entry(set.clone()).or_insert(distinct.len());
            match distinct.get_mut(index) {
                Some(earlier) => earlier.value = (self.combine)(&earlier.value, &value)?,
                None => distinct.push(Term { set, value }),
            }
        }
        Ok(distinct)
    }

    /// Drops the rows that hold on the cell and the terms that miss it, and takes in those that cover it.
    fn decide(&self, cell: &mut Cell<T>, terms: &[Term<T>]) -> Result<()> {
        let mut positions = FxHashMap::<Row, Position>::default();
        'terms: for mut term in std::mem::take(&mut cell.undecided) {
            let value = &terms[term.term].value;
            for index in (0..term.rows.len()).rev() {
                let row = &term.rows[index];
                let position = match positions.get(row) {
                    Some(&position) => position,
                    None => *positions.entry(row.clone()).or_insert(position(&mut cell.context, row)?),
                };
                if position == Position::Outside {
                    continue 'terms;
                }
                if position == Position::Inside
                    || position == Position::Overhanging && (self.is_neutral_on)(value, &(row + 1))?
                {
                    term.rows.swap_remove(index);
                }
            }
            if term.has_floors || !term.rows.is_empty() {
                cell.undecided.push(term);
            } else {
                cell.value =
                    Some(cell.value.as_ref().map_or_else(|| Ok(value.clone()), |sum| (self.combine)(sum, value))?);
            }
        }
        Ok(())
    }
}

fn position(context: &mut Context, row: &Row) -> Result<Position> {
    Ok(if context.obviously_implies(row)? {
        Position::Inside
    } else if !context.may_admit(row)? {
        Position::Outside
    } else if context.obviously_implies(&(row + 1))? {
        Position::Overhanging
    } else {
        Position::Across
    })
}

impl<T: Clone> Cell<T> {
    /// Puts the cell, or its two halves, back on `open`, with less left to decide.
    fn cut(mut self, terms: &[Term<T>], open: &mut Vec<Cell<T>>) -> Result<()> {
        if self.value.is_none() && self.shrink_to_shared_rows()? {
            open.push(self);
            return Ok(());
        }
        let Some((index, row)) = self.best_cut() else {
            let term = &mut self.undecided[0];
            let set = &terms[term.term].set;
            term.rows = self.context.import(set)?.half_spaces().filter(|row| row.width() > set.dims()).collect();
            term.has_floors = false;
            open.push(self);
            return Ok(());
        };
        let mut overlap = self.context.clone();
        if !overlap.assume_all(&System::of_inequalities(self.undecided[index].rows.clone()))? || overlap.is_empty()? {
            self.undecided.remove(index);
        } else if let Some(context) = self.context.case(row.complement())? {
            open.push(Cell { context, value: self.value.clone(), undecided: self.undecided.clone() });
            self.context.assume(row)?;
        } else {
            self.undecided.iter_mut().for_each(|term| term.rows.retain(|other| *other != row));
        }
        open.push(self);
        Ok(())
    }

    /// Assumes what all terms require, and tells whether that was anything.
    fn shrink_to_shared_rows(&mut self) -> Result<bool> {
        let weakest = |row: &Row| {
            self.undecided.iter().try_fold(row.clone(), |weakest, term| {
                Some(term.rows.iter().find(|other| other.is_parallel(row))?.clone().max(weakest))
            })
        };
        let shared = System::of_inequalities(self.undecided[0].rows.iter().filter_map(weakest).collect());
        if !self.context.assume_all(&shared)? {
            self.undecided.clear();
        }
        Ok(!shared.inequalities.is_empty())
    }

    /// The weakest row in the direction that most terms bound, after the index of a term that has it.
    fn best_cut(&self) -> Option<(usize, Row)> {
        let rows =
            self.undecided.iter().enumerate().flat_map(|(index, term)| term.rows.iter().map(move |row| (row, index)));
        let mut rows: Vec<(&Row, usize)> = rows.collect();
        rows.put_in_order();
        let parallel = rows.chunk_by(|a, b| a.0.is_parallel(b.0)).rev().max_by_key(|parallel| parallel.len())?;
        let is_many = parallel.chunk_by(|a, b| a.0 == b.0).count() > MANY_PARALLEL;
        let (row, index) = parallel[if is_many { parallel.len() / 2 } else { parallel.len() - 1 }];
        Some((index, row.clone()))
    }
}
