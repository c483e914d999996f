//! Finds a short proof that some inequalities have no integer solution.
//!
//! If they have no rational one either, a single sum says so. Otherwise their polyhedron is thin in some direction, as
//! each one without an integer point is. Its two ends in that direction are rounded inwards, and what lies between
//! them is split. Each split leaves fewer values along the direction, and the last value leaves a dimension fewer, so
//! the search ends.
//!
//! Rows are assumed on the way down and justified on the way back. So one that nothing uses costs no step.

mod directions;
mod farkas;

use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::solve::{System, Tableau};
use zpoly_sets::sorting::Sorting;

use directions::thinnest;
use farkas::{Combination, contradiction};

/// A longer proof is of no use to anyone.
const MOST_STEPS: usize = 100_000;
/// A proof of this many steps is short enough not to look for another.
const FEW_STEPS: usize = 3;
/// The work for what would only shorten a proof.
const POLLS_TO_SHORTEN: u64 = 20_000;

/// The rest of a proof. It refers to rows by their positions on the search's stack.
pub enum Refutation {
    Contradiction(Combination),
    /// A sum, which once rounded is the row at `position`.
    Cut {
        sum: Combination,
        position: usize,
        rest: Box<Refutation>,
    },
    /// The row at `position` is `row` in the first branch, and its negation in the second.
    Split {
        row: Row,
        position: usize,
        branches: Box<[Refutation; 2]>,
    },
}

impl Refutation {
    pub fn uses(&self, position: usize) -> bool {
        let is_in = |sum: &Combination| sum.iter().any(|(used, _)| *used == position);
        match self {
            Refutation::Contradiction(sum) => is_in(sum),
            Refutation::Cut { sum, rest, .. } => is_in(sum) || rest.uses(position),
            Refutation::Split { branches, .. } => branches.iter().any(|branch| branch.uses(position)),
        }
    }

    fn steps(&self) -> usize {
        match self {
            Refutation::Contradiction(_) => 1,
            Refutation::Cut { rest, .. } => 1 + rest.steps(),
            Refutation::Split { branches, .. } => 1 + branches[0].steps() + branches[1].steps(),
        }
    }
}

/// A proof that no integer point makes all `rows` 0 or more. The caller knows that none does.
pub fn refute(rows: &[Row]) -> Result<Refutation> {
    let search = |rows: &[Row]| Search::new(rows).refute();
    if Tableau::of(&System::of_inequalities(rows.to_vec()))?.is_none() {
        return search(rows);
    }
    // Rows that play no part would lead the search into idle splits. But they may also offer a shortcut.
    let core = core(rows)?;
    let sparing = search(&core)?;
    if sparing.steps() <= FEW_STEPS || core == rows {
        return Ok(sparing);
    }
    let shorter = budget::attempt(POLLS_TO_SHORTEN, || search(rows))?;
    Ok(shorter.filter(|other| other.steps() < sparing.steps()).unwrap_or(sparing))
}

/// `rows`, with `0 >= 0` in the place of each one without which there is still no integer point.
fn core(rows: &[Row]) -> Result<Vec<Row>> {
    let (mut core, mut positions) = (rows.to_vec(), Vec::from_iter(0..rows.len()));
    positions.order_by_cached_key(|&position| complexity(&rows[position]));
    for position in positions.into_iter().rev() {
        core[position] = Row::zero();
        let point = budget::attempt(POLLS_TO_SHORTEN, || System::of_inequalities(core.clone()).find_point())?;
        if !matches!(point, Some(None)) {
            core[position] = rows[position].clone();
        }
    }
    Ok(core)
}

/// Orders rows from the easiest to read.
fn complexity(row: &Row) -> (usize, Int) {
    (row.columns().count(), row.magnitude())
}

struct Search {
    /// The given rows, and then those that are assumed on the way to the present branch.
    rows: Vec<Row>,
    /// For each of them, whether the proof shows it already.
    is_shown: Vec<bool>,
    given: usize,
    steps: usize,
}

impl Search {
    fn new(rows: &[Row]) -> Search {
        Search { rows: rows.to_vec(), is_shown: vec![false; rows.len()], given: rows.len(), steps: 0 }
    }

    fn refute(&mut self) -> Result<Refutation> {
        budget::check()?;
        let Some(mut tableau) = Tableau::of(&System::of_inequalities(self.rows.clone()))? else {
            return Ok(Refutation::Contradiction(self.combination(None)?));
        };
        let slab = thinnest(&self.rows, &mut tableau)?;
        let (least, most) = (slab.least.ceil(), slab.most.floor());
        let mut cuts = Vec::new();
        cuts.extend((!slab.least.is_integer()).then(|| &slab.form - &least));
        cuts.extend((!slab.most.is_integer() && least <= most).then(|| -&slab.form + &most));
        let split = (least < most).then(|| -&slab.form + &(least + most).div_floor(&Int::from(2)));
        self.after_cuts(&cuts, split)
    }

    fn after_cuts(&mut self, cuts: &[Row], split: Option<Row>) -> Result<Refutation> {
        let Some((cut, others)) = cuts.split_first() else {
            return match split {
                Some(row) => self.split(row),
                None => self.refute(),
            };
        };
        let (position, rest) =
            (self.rows.len(), self.assuming(cut.clone(), &|it| it.after_cuts(others, split.clone()))?);
        if !rest.uses(position) {
            return Ok(rest);
        }
        Ok(Refutation::Cut { sum: self.combination(Some(cut))?, position, rest: Box::new(rest) })
    }

    /// A branch that does without its assumption is the whole proof.
    fn split(&mut self, row: Row) -> Result<Refutation> {
        let (position, then) = (self.rows.len(), self.assuming(row.clone(), &Search::refute)?);
        if !then.uses(position) {
            return Ok(then);
        }
        let otherwise = self.assuming(row.complement(), &Search::refute)?;
        if !otherwise.uses(position) {
            return Ok(otherwise);
        }
        Ok(Refutation::Split { row, position, branches: Box::new([then, otherwise]) })
    }

    fn assuming(&mut self, row: Row, rest: &dyn Fn(&mut Search) -> Result<Refutation>) -> Result<Refutation> {
        self.rows.push(row);
        self.is_shown.push(false);
        let refutation = rest(self);
        self.rows.pop();
        self.is_shown.pop();
        refutation
    }

    /// A sum of the rows that rounds to `goal`, or without one is a contradiction. It prefers the rows that
    /// the proof shows anyway, and then the given ones, which cost no step.
    fn combination(&mut self, goal: Option<&Row>) -> Result<Combination> {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return Err(Error::too_large(format!("the proof would have more than {MOST_STEPS} steps")));
        }
        let mut order = Vec::from_iter(0..self.rows.len());
        order.order_by_cached_key(|&at| (!self.is_shown[at], at >= self.given, complexity(&self.rows[at])));
        let denial = goal.map(Row::complement);
        let rows: Vec<&Row> = denial.iter().chain(order.iter().map(|&at| &self.rows[at])).collect();
        let place = |(index, factor): (usize, Int)| Some((order[index.checked_sub(denial.iter().len())?], factor));
        let mut sum: Combination = contradiction(&rows)?.into_iter().filter_map(place).collect();
        let common = sum.iter().fold(Int::ZERO, |common, (_, factor)| common.gcd(factor));
        for (position, factor) in &mut sum {
            (self.is_shown[*position], *factor) = (true, factor.div_floor(&common));
        }
        sum.put_in_order();
        Ok(sum)
    }
}
