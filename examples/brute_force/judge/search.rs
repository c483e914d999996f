//! The integer points of some inequalities within a box, by halving the box.

use super::fraction::gcd;
use crate::trial::{Fault, Verdict};

/// The coefficients of a form, and then its constant.
pub type Row = Vec<i128>;
/// The least and the greatest value of each variable.
pub type Bounds = Vec<(i128, i128)>;

/// The values of the first `listed` variables for which the others can make no row negative.
pub fn solutions(rows: &[Row], bounds: Bounds, listed: usize) -> Verdict<Vec<Vec<i64>>> {
    search(rows, bounds.clone(), listed, 20_000)
        .or_else(|| search(&with_consequences(rows), bounds, listed, 2_000_000))
        .ok_or(Fault::Undecided("the answer has too many points, or they are too hard to find"))
}

/// The rows, and some that follow from them by Fourier-Motzkin elimination. Those have fewer
/// variables, so they shrink a box where the rows of a slanted polyhedron cannot.
fn with_consequences(rows: &[Row]) -> Vec<Row> {
    const MOST_PER_VARIABLE: usize = 200;
    let (mut all, mut open) = (rows.to_vec(), rows.to_vec());
    for variable in (0..rows.first().map_or(0, |row| row.len() - 1)).rev() {
        let bounds: Vec<Row> = open.extract_if(.., |row| row[variable] != 0).collect();
        let side = |sign| bounds.iter().filter(move |row| row[variable].signum() == sign);
        let sum = |low: &Row, high: &Row| {
            let entry = |(a, b): (&i128, &i128)| b.strict_mul(low[variable]).strict_sub(a.strict_mul(high[variable]));
            primitive(low.iter().zip(high).map(entry).collect())
        };
        let mut sums: Vec<Row> = side(1).flat_map(|low| side(-1).map(|high| sum(low, high))).collect();
        sums.retain(|row| row.iter().all(|entry| entry.abs() < 1 << 40));
        // Of parallel rows the tightest comes first, and stays.
        sums.sort_by_cached_key(|row| (row.iter().rev().skip(1).map(|a| a.abs()).sum::<i128>(), row.clone()));
        sums.dedup_by(|a, b| a.iter().zip(b).rev().skip(1).all(|(a, b)| a == b));
        sums.truncate(MOST_PER_VARIABLE);
        all.extend_from_slice(&sums);
        open.append(&mut sums);
    }
    all
}

/// The same integer points, with coefficients that have no common divisor.
fn primitive(row: Row) -> Row {
    let divisor = row.iter().rev().skip(1).copied().fold(0, gcd).max(1);
    row.iter().map(|entry| entry.div_euclid(divisor)).collect()
}

/// `None` if it takes more than so many boxes.
fn search(rows: &[Row], bounds: Bounds, listed: usize, most_boxes: usize) -> Option<Vec<Vec<i64>>> {
    let mut found: Vec<Vec<i64>> = Vec::new();
    let mut boxes = vec![bounds];
    for _ in 0..most_boxes {
        let Some(mut bounds) = boxes.pop() else { return Some(found) };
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
    None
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
