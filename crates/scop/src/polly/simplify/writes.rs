//! The steps of simplification that look at the writes of one statement.
//!
//! Relations are compared as maps from instances to cells, within the domain and the context.

use rustc_hash::FxHashMap;
use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::set::{Tuple, Union};

use crate::model::{Action, Formula, Removal, Statement};

/// Polly forgets what will be overwritten in an array once that takes more disjuncts than this.
const MOST_DISJUNCTS: usize = 4;

/// Each list has one entry for each access.
pub struct Writes<'a> {
    statement: &'a mut Statement,
    values: &'a [Option<String>],
    cells: Vec<Union>,
}

impl<'a> Writes<'a> {
    pub fn new(statement: &'a mut Statement, values: &'a [Option<String>], context: &Union) -> Result<Writes<'a>> {
        let cells = statement
            .accesses
            .iter()
            .map(|access| statement.within_domain(&access.relation)?.intersect_params(context));
        Ok(Writes { cells: cells.collect::<Result<_>>()?, statement, values })
    }

    pub fn remove_empty(&mut self) -> Result<()> {
        for index in self.statement.live_order() {
            if self.action(index) != Action::Read && self.cells[index].is_empty()? {
                self.remove(index, Removal::EmptyWrite);
            }
        }
        Ok(())
    }

    /// Removes the writes whose cells are all written again before anything of the array is read.
    pub fn remove_overwritten(&mut self) -> Result<()> {
        // The cells that are certain to be written again, by array.
        let mut overwritten: FxHashMap<Tuple, Union> = FxHashMap::default();
        for index in self.backwards() {
            let later = overwritten.remove(self.array(index)).unwrap_or_default();
            if self.action(index) == Action::Read {
                continue;
            }
            let cells = self.cells[index].coalesce()?;
            if cells.is_subset(&later)? {
                self.remove(index, Removal::Overwritten);
            }
            let certain = if self.action(index) == Action::MustWrite { cells } else { Union::default() };
            if disjuncts(&later) + disjuncts(&certain) <= MOST_DISJUNCTS {
                overwritten.insert(self.array(index).clone(), later.union(&certain));
            }
        }
        Ok(())
    }

    /// Merges a write into a later one of the same value that, wherever both run, writes no other cell.
    pub fn coalesce(&mut self) -> Result<()> {
        let mut candidates: Vec<usize> = Vec::new();
        for index in self.backwards() {
            budget::check()?;
            let mut survivor = index;
            let is_eligible = self.action(index) == Action::MustWrite && self.values[index].is_some();
            for &later in candidates.iter().filter(|_| is_eligible) {
                if self.is_same_fact(index, later)
                    && self.cells[later].intersect_domain(&self.cells[index].domain())?.is_subset(&self.cells[index])?
                {
                    self.merge(index, later)?;
                    survivor = later;
                    break;
                }
            }
            let mut untouched = Vec::new();
            for later in candidates {
                if later != survivor && self.cells[later].intersect(&self.cells[index])?.is_empty()? {
                    untouched.push(later);
                }
            }
            candidates = untouched;
            candidates.extend(is_eligible.then_some(survivor));
        }
        Ok(())
    }

    fn merge(&mut self, index: usize, later: usize) -> Result<()> {
        self.remove(index, Removal::Coalesced);
        self.cells[later] = self.cells[later].union(&self.cells[index]).coalesce()?;
        let accesses = &mut self.statement.accesses;
        accesses[later].relation =
            Formula::of(&accesses[later].relation.value.union(&accesses[index].relation.value).coalesce()?)?;
        Ok(())
    }

    /// Removes the writes of a value to cells from which it has been read since the array was last written.
    pub fn remove_redundant(&mut self) -> Result<()> {
        let mut reads: Vec<usize> = Vec::new();
        for index in self.statement.live_order() {
            if self.action(index) == Action::Read {
                // A read of several cells, as for `X[I[i]]`, does not tell from which one its value comes.
                if self.values[index].is_some() && self.cells[index].is_single_valued()? {
                    reads.push(index);
                }
                continue;
            }
            let sources = reads.iter().filter(|&&read| self.is_same_fact(read, index));
            let known = sources.fold(Union::default(), |known, &read| known.union(&self.cells[read]));
            if self.action(index) == Action::MustWrite
                && self.has_known_place(index)
                && self.cells[index].is_subset(&known)?
            {
                self.remove(index, Removal::Redundant);
            }
            reads.retain(|&read| self.array(read) != self.array(index));
        }
        Ok(())
    }

    /// The live accesses from the last on, as long as their order is known.
    fn backwards(&self) -> Vec<usize> {
        self.statement.live_order().into_iter().rev().take_while(|&index| self.has_known_place(index)).collect()
    }

    /// A region runs its array accesses in any order, and any number of times.
    fn has_known_place(&self, index: usize) -> bool {
        !self.statement.is_region || self.statement.accesses[index].is_scalar
    }

    /// Whether both have the same array and are known to have the same value.
    fn is_same_fact(&self, a: usize, b: usize) -> bool {
        self.values[a].is_some() && self.values[a] == self.values[b] && self.array(a) == self.array(b)
    }

    fn action(&self, index: usize) -> Action {
        self.statement.accesses[index].action
    }

    fn array(&self, index: usize) -> &Tuple {
        self.statement.accesses[index].array()
    }

    fn remove(&mut self, index: usize, removal: Removal) {
        self.statement.accesses[index].removal = Some(removal);
    }
}

fn disjuncts(union: &Union) -> usize {
    union.parts().iter().map(|part| part.disjuncts().len()).sum()
}
