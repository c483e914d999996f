//! Farkas's lemma: inequalities without a rational solution have a sum that is a negative constant.
//!
//! Where no row of a conflict can be left out, its rows have just one linear dependence. That gives the factors.
//!
//! J. Gleeson and J. Ryan, "Identifying minimally infeasible subsystems of inequalities", ORSA Journal on
//! Computing 2(1), 1990.

use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::solve::Tableau;

/// The positions of some rows, each with a positive factor.
pub type Combination = Vec<(usize, Int)>;

/// A sum of `rows`, which have no rational solution, that is a negative constant. It prefers the earlier rows.
pub fn contradiction(rows: &[&Row]) -> Result<Combination> {
    let conflict = minimal_conflict(rows)?;
    // Each row gets a column of its own, which keeps count of it while the variables are eliminated.
    let width = rows.iter().map(|row| row.width()).max().unwrap_or(0);
    let mut open: Vec<Row> =
        conflict.iter().map(|&position| rows[position].linear() + Row::var(width + position)).collect();
    loop {
        budget::check()?;
        let pivot = open.pop().expect("the rows of a conflict depend on each other");
        let Some(column) = pivot.last_before(width) else {
            return Ok(pivot.terms().map(|(column, factor)| (column - width, factor.abs())).collect());
        };
        for row in &mut open {
            row.eliminate(column, &pivot);
            row.reduce();
        }
    }
}

/// The row whose addition leaves no point is needed. Those after it are not, so the search starts again with it first.
fn minimal_conflict(rows: &[&Row]) -> Result<Vec<usize>> {
    let (mut needed, mut known) = (Vec::new(), Tableau::default());
    loop {
        let (mut tableau, mut position) = (known.clone(), 0);
        while tableau.add_inequality(rows[position])? {
            position += 1;
        }
        needed.push(position);
        if !known.add_inequality(rows[position])? {
            return Ok(needed);
        }
    }
}
