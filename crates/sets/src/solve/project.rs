//! Exact projection: rewrites a conjunct with existentials as a union of conjuncts with only floors,
//! which is what negation, counting and loop generation need.
//!
//! Exact shadows go first, with the redundant rows pruned after each. An existential that has steep bounds of
//! its own gives a case for each. Another inexact elimination takes the dark shadow and the splinters if those
//! are few.
//! Otherwise the existentials get a reduced basis, and parametric integer programming finds
//! where they have a value, one independent group at a time. If it needs cuts, some more splinters will do. If it
//! is slow, a bounded set is listed, and a set of numbers becomes [a ray for each residue](super::residues).

use super::integer_search::{drop_free_directions, reduced_basis, weights_by_width};
use super::omega::cheapest_elimination;
use super::residues::Residues;
use super::shadow::{Shadow, dark_shadow, real_shadow};
use super::{Conjunct, FunctionPiece, Loops, System};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};

/// The most rows and splinters that one inexact elimination may add.
const SHADOW_COST: usize = 1;
/// The same for one of two existentials that would need a cut. Each cut nests a floor and may call for the next,
/// whereas the one existential that a splinter leaves needs none.
const SHADOW_COST_BEFORE_CUTS: usize = 12;
/// A formula serves later steps better than a list, so integer programming always gets this much time.
const POLLS_BEFORE_LISTING: u64 = 10_000;
/// A longer list would be a burden to every later step.
const MOST_LISTED: usize = 20_000;
/// The same for rays, which later steps compare pair by pair.
const MOST_RESIDUES: usize = 2000;

impl Conjunct {
    /// Simplified conjuncts without existentials whose union is this set. They may overlap.
    pub fn without_existentials(&self) -> Result<Vec<Conjunct>> {
        self.projected_within(SHADOW_COST)
    }

    /// Uses shadows for every elimination that costs at most `cost`.
    pub(super) fn projected_within(&self, cost: usize) -> Result<Vec<Conjunct>> {
        if self.existentials == 0 {
            return Ok(vec![self.clone()]);
        }
        let (mut open, mut done) = (vec![(self.clone(), false)], Vec::new());
        while let Some((set, is_rebased)) = open.pop() {
            budget::check()?;
            let Some(set) = set.with_fewest_existentials()?.map(Conjunct::if_nonempty).transpose()?.flatten() else {
                continue;
            };
            if set.existentials == 0 {
                done.push(set);
            } else if let Some(cases) = set.cases_by_tightest_bound() {
                open.extend(cases.into_iter().map(|case| (case, is_rebased)));
            } else if let Some((dark, splinters)) = set.by_splinters(cost) {
                open.push((dark, is_rebased));
                open.extend(splinters.into_iter().map(|splinter| (splinter, false)));
            } else if !is_rebased {
                open.push((set.with_reduced_existentials(&vec![Int::ONE; set.inequalities().len()])?, true));
            } else {
                open.extend(set.with_one_group_solved()?.into_iter().map(|piece| (piece, false)));
            }
        }
        Ok(done)
    }

    /// The set [reduced](Conjunct::reduced), and without the existentials that are floors or have an exact shadow.
    pub fn with_fewest_existentials(mut self) -> Result<Option<Conjunct>> {
        loop {
            let Some(reduced) = self.reduced()? else {
                return Ok(None);
            };
            self = reduced;
            if self.existentials == 0
                || !(self.take_exact_shadow() || self.take_hidden_step()? || self.take_rounded_shadow())
            {
                return Ok(Some(self));
            }
        }
    }

    /// The dark shadow and the splinters of an existential, unless that adds more than `cost` rows and splinters.
    fn by_splinters(&self, cost: usize) -> Option<(Conjunct, Vec<Conjunct>)> {
        let (column, splinters) = cheapest_elimination(self.inequalities(), self.existential_columns(), cost)?;
        let mut dark = Conjunct { witness: None, ..self.clone() };
        dark_shadow(&mut dark.system.inequalities, column);
        let slice = |splinter: Row| {
            let mut slice = self.clone();
            slice.add_equality(splinter);
            slice
        };
        Some((dark, splinters.into_iter().map(slice).collect()))
    }

    fn take_exact_shadow(&mut self) -> bool {
        let shadows = self.existential_columns().map(|column| Shadow::of(self.inequalities(), column));
        let best = shadows.filter(|shadow| shadow.is_exact && !shadow.is_unused()).min_by_key(Shadow::growth);
        best.map(|shadow| real_shadow(&mut self.system.inequalities, shadow.column)).is_some()
    }

    /// Removes an existential that is a floor by the implied bounds, or has an exact shadow in another basis.
    /// Along a direction with an exact shadow, one step is never wider than the gap between two opposite rows. So it is a
    /// short vector once each row is scaled by that gap.
    fn take_hidden_step(&mut self) -> Result<bool> {
        let Some(mut tableau) = self.tableau()? else { return Ok(false) };
        if self.find_implied_floor(&mut tableau)? {
            return Ok(true);
        } else if self.existentials < 2 {
            return Ok(false);
        }
        let mut rebased = self.with_reduced_existentials(&weights_by_width(self.inequalities(), &mut tableau)?)?;
        let has_fewer = rebased.take_exact_shadow();
        if has_fewer {
            *self = rebased;
        }
        Ok(has_fewer)
    }

    /// The same set, after a change of the existentials that makes their weighted coefficients small.
    fn with_reduced_existentials(&self, weights: &[Int]) -> Result<Conjunct> {
        let (mut set, first) = (self.clone(), self.existential_columns().start);
        drop_free_directions(&mut set.system, first);
        let basis = reduced_basis(set.inequalities(), weights, first)?;
        for row in &mut set.system.inequalities {
            *row = row.truncated(first)
                + Row::from_terms(basis.iter().enumerate().map(|(index, vector)| (first + index, row.dot(vector))));
        }
        Ok(set)
    }

    /// The same points without the first group of existentials: by parametric integer programming,
    /// or as a list of runs or of rays if that takes less time. Of two existentials, splinters may take one instead.
    fn with_one_group_solved(&self) -> Result<Vec<Conjunct>> {
        let first = self.existential_columns().start;
        let group = self.system.linked_to(vec![first], &|column| column >= first);
        let (others, own) =
            self.split_off(&|row| row.last().is_some_and(|last| last >= first && !group.contains(&last)));
        let with_others = |piece: FunctionPiece| piece.domain.intersect(&others);
        if self.existentials == 2
            && let Some((dark, splinters)) = self.by_splinters(SHADOW_COST_BEFORE_CUTS)
        {
            return Ok(match own.lexmin_within(0, 0)? {
                Some(pieces) => pieces.into_iter().map(with_others).collect(),
                None => [vec![dark], splinters].concat(),
            });
        }
        let solve = || Ok(own.lexmin_of_slices(0)?.into_iter().flatten().map(with_others).collect());
        // Either list costs more to plan than most of these problems do to solve.
        if let Some(pieces) = budget::attempt(POLLS_BEFORE_LISTING, solve)? {
            return Ok(pieces);
        }
        let (mut quantified, plain) = self.split_off(&|row| row.uses_any(self.existential_columns()));
        quantified.remove_unused_floors();
        let solve_within =
            |polls: u64| if polls > POLLS_BEFORE_LISTING { budget::attempt(polls, solve) } else { Ok(None) };
        if let Some(residues) = Residues::of(&quantified, MOST_RESIDUES)? {
            if let Some(pieces) = solve_within(residues.polls())? {
                return Ok(pieces);
            }
            return Ok(residues.rays()?.iter().map(|ray| ray.intersect(&plain)).collect());
        } else if let Some(loops) = Loops::over(self)? {
            if let Some(pieces) = solve_within(loops.polls())? {
                return Ok(pieces);
            } else if let Some(runs) = self.as_runs(usize::MAX, MOST_LISTED)? {
                return Ok(runs);
            }
        }
        solve()
    }

    /// Two sets with the same columns: one with the rows that are `wanted`, and one with the others.
    /// If no existential is in both, this set is their intersection.
    fn split_off(&self, wanted: &dyn Fn(&Row) -> bool) -> (Conjunct, Conjunct) {
        let mut rest = self.system.clone();
        let take = |rows: &mut Vec<Row>| rows.extract_if(.., |row| wanted(row)).collect();
        let taken = System { equalities: take(&mut rest.equalities), inequalities: take(&mut rest.inequalities) };
        let with_rows = |system: System| {
            let existentials = system.width().saturating_sub(self.existential_columns().start);
            Conjunct { existentials, ..self.with_system(system) }
        };
        (with_rows(taken), with_rows(rest).with_witness(self.witness.clone()))
    }
}
