//! Counts the points of a polytope by dynamic programming.
//!
//! The columns get their values in order. What the later columns may be depends only on the partial sums
//! of the constraints, and of those that go on alike only on the least. So all prefixes with the same such sums
//! are counted together. The cost follows the number of these states, which for tables with margins or sums
//! of many small terms is far below the number of points.

use rustc_hash::FxHashMap;

use super::loops::STEPS_PER_POLL;
use super::omega::Trail;
use super::{Conjunct, Tableau};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};

/// States with more sums than this in all would take hundreds of megabytes.
const MOST_SUMS: usize = 1 << 21;
/// Below this size, sums of a few terms cannot overflow.
const SMALL: i64 = 1 << 40;

/// The inequalities that agree from one column on: `sum + factor * x + later >= 0`, each with its own `sum`.
struct Tail {
    factor: i64,
    /// The least and the greatest value of `later`, which stands for the columns after this one.
    later: (i64, i64),
    /// The position of `later` among the tails of the next column.
    next: usize,
}

/// One column.
struct Level {
    range: (i64, i64),
    tails: Vec<Tail>,
    /// How many tails the next column has.
    next_tails: usize,
}

/// For each tail of a column, the least of its sums. Each comes with the number of prefixes that have it.
type States = FxHashMap<Vec<i64>, Int>;

impl Conjunct {
    /// The number of points, if the set is bounded, its numbers are small and its states are few.
    /// It has no existentials.
    pub fn tally(&self) -> Result<Option<Int>> {
        if !self.is_bounded()? {
            return Ok(None);
        }
        let mut system = self.flattened();
        let is_solvable = system.eliminate_equalities(&mut Trail::default()).and_then(|()| system.merge_inequalities());
        let Some(mut tableau) = Tableau::of(&system)?.filter(|_| is_solvable.is_some()) else {
            return Ok(Some(Int::ZERO));
        };
        let rows = &system.inequalities;
        let mut ranges = Vec::new();
        for column in (0..system.width()).filter(|&column| rows.iter().any(|row| row.uses(column))) {
            let (Some(least), Some(most)) = tableau.integer_range(&Row::var(column))? else { return Ok(None) };
            ranges.push((column, least, most));
        }
        let Some((levels, start)) = plan(rows, &ranges) else { return Ok(None) };
        let mut states = States::from_iter([(start, Int::ONE)]);
        for level in &levels {
            let Some(next) = level.advance(&states)? else { return Ok(None) };
            states = next;
        }
        Ok(Some(states.into_values().sum()))
    }
}

/// The levels of the columns with these `ranges`, and the first state; `None` if a number is not small.
fn plan(rows: &[Row], ranges: &[(usize, Int, Int)]) -> Option<(Vec<Level>, Vec<i64>)> {
    let small = |value: &Int| value.to_i64().filter(|value| (-SMALL..SMALL).contains(value));
    // After the last column all rows have the same tail, which is 0.
    let (mut levels, mut tail_of_row, mut extents) = (Vec::new(), vec![0; rows.len()], vec![(0, 0)]);
    for (column, least, most) in ranges.iter().rev() {
        let (mut tails, mut own_extents, mut known) = (Vec::new(), Vec::new(), FxHashMap::default());
        for (row, tail) in rows.iter().zip(&mut tail_of_row) {
            let (factor, next) = (row.get(*column), *tail);
            let (ends, later) = ([small(&(&factor * least))?, small(&(&factor * most))?], extents[next]);
            let factor = small(&factor)?;
            *tail = *known.entry((factor, next)).or_insert_with(|| {
                tails.push(Tail { factor, later, next });
                own_extents.push((later.0 + ends[0].min(ends[1]), later.1 + ends[0].max(ends[1])));
                tails.len() - 1
            });
        }
        levels.push(Level { range: (small(least)?, small(most)?), tails, next_tails: extents.len() });
        extents = own_extents;
    }
    levels.reverse();
    let mut start = vec![i64::MAX; extents.len()];
    for (row, tail) in rows.iter().zip(tail_of_row) {
        start[tail] = start[tail].min(small(&row.offset())?);
    }
    Some((levels, start))
}

impl Level {
    /// The states after this column; `None` if they are too many.
    fn advance(&self, states: &States) -> Result<Option<States>> {
        let (mut after, mut steps) = (States::default(), 0_u64);
        for (sums, count) in states {
            let (mut least, mut most) = self.range;
            for (sum, Tail { factor, later, .. }) in sums.iter().zip(&self.tails) {
                match factor.signum() {
                    1 => least = least.max(-(sum + later.1).div_euclid(*factor)),
                    -1 => most = most.min((sum + later.1).div_euclid(-factor)),
                    _ => {}
                }
            }
            for value in least..=most {
                steps += 1;
                if steps.is_multiple_of(STEPS_PER_POLL) {
                    budget::check()?;
                }
                let mut state = vec![i64::MAX; self.next_tails];
                for (sum, Tail { factor, later, next }) in sums.iter().zip(&self.tails) {
                    // A sum that no later column can make negative is as good as any larger one.
                    state[*next] = state[*next].min(sum + factor * value).min(-later.0);
                }
                *after.entry(state).or_insert(Int::ZERO) += count;
                if after.len() * self.next_tails > MOST_SUMS {
                    return Ok(None);
                }
            }
        }
        Ok(Some(after))
    }
}
