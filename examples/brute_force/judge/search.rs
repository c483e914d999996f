//! The integer points of some inequalities within a box, by halving the box.

use crate::trial::{Fault, Verdict};

/// The coefficients of a form, and then its constant.
pub type Row = Vec<i128>;
/// The least and the greatest value of each variable.
pub type Bounds = Vec<(i128, i128)>;

const MOST_BOXES: usize = 2_000_000;

/// The values of the first `listed` variables for which the others can make no row negative.
pub fn solutions(rows: &[Row], bounds: Bounds, listed: usize) -> Verdict<Vec<Vec<i64>>> {
    let mut found: Vec<Vec<i64>> = Vec::new();
    let mut boxes = vec![bounds];
    for _ in 0..MOST_BOXES {
        let Some(mut bounds) = boxes.pop() else { return Ok(found) };
        // The listed variables are fixed first, so the boxes of one solution follow each other.
        let is_known = |last: &Vec<i64>| last.iter().zip(&bounds).all(|(&x, &range)| range == (x.into(), x.into()));
        if found.last().is_some_and(is_known) || !shrink(rows, &mut bounds) {
            continue;
        }
        let width = |&variable: &usize| bounds[variable].1 - bounds[variable].0;
        let widest = |variables: std::ops::Range<usize>| variables.max_by_key(width).filter(|it| width(it) > 0);
        if let Some(variable) = widest(0..listed).or_else(|| widest(listed..bounds.len())) {
            let middle = (bounds[variable].0 + bounds[variable].1).div_euclid(2);
            let mut upper_half = bounds.clone();
            (bounds[variable].1, upper_half[variable].0) = (middle, middle + 1);
            boxes.extend([upper_half, bounds]);
        } else if rows.iter().all(|row| greatest_value(row, &bounds) >= 0) {
            found.push(bounds[..listed].iter().map(|range| range.0 as i64).collect());
        }
    }
    Err(Fault::Undecided("the answer has too many points, or they are too hard to find"))
}

fn greatest_value(row: &Row, bounds: &Bounds) -> i128 {
    let terms = row.iter().zip(bounds).map(|(&a, &(low, high))| a.strict_mul(if a > 0 { high } else { low }));
    terms.fold(row[bounds.len()], i128::strict_add)
}

/// Cuts off the values that some row rules out on its own. False if none are left.
fn shrink(rows: &[Row], bounds: &mut Bounds) -> bool {
    for _ in 0..4 {
        let mut has_changed = false;
        for row in rows {
            let slack = greatest_value(row, bounds);
            if slack < 0 {
                return false;
            }
            for (&a, (low, high)) in row.iter().zip(bounds.iter_mut()) {
                if a != 0 && a.abs().strict_mul(*high - *low) > slack {
                    if a > 0 {
                        *low = *high - slack / a
                    } else {
                        *high = *low + slack / -a
                    }
                    has_changed = true;
                }
            }
        }
        if !has_changed {
            break;
        }
    }
    true
}
