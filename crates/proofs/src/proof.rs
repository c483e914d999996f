//! A proof that some inequalities have no integer solution, and its checker.
//!
//! Two rules are enough to refute every such system. A *sum* adds up rows with positive factors, divides by the gcd of
//! the coefficients and rounds the constant down. A *split* goes on once with a row and once with its negation.
//!
//! The checker is all that a reader has to trust. So it works on plain lists of integers, and shares nothing with
//! the search or the engine but the type of an integer.
//!
//! A. Schrijver, "On cutting planes", Annals of Discrete Mathematics 9, 1980.

use zpoly_sets::num::Int;

/// Each row is `[a1, ..., an, c]`, and means `a1 x1 + ... + an xn + c >= 0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    pub variables: Vec<String>,
    pub given: Vec<Vec<Int>>,
    /// Each adds a row to a list that starts as `given`. The last row of each branch is a contradiction.
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// The positions of earlier rows, each with its factor.
    Sum(Vec<(usize, Int)>),
    /// `row >= 0` for the steps of `then`, and `row <= -1` for those of `otherwise`. No step follows it.
    Split { row: Vec<Int>, then: Vec<Step>, otherwise: Vec<Step> },
}

/// Why something is no proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    RowOfWrongLength,
    NoSuchRow,
    FactorNotPositive,
    StepAfterSplit,
    NoContradiction,
}

impl Proof {
    pub fn check(&self) -> Result<(), Flaw> {
        let length = self.variables.len() + 1;
        if self.given.iter().any(|row| row.len() != length) {
            return Err(Flaw::RowOfWrongLength);
        }
        refutes(&self.steps, self.given.clone(), length)
    }
}

fn refutes(steps: &[Step], mut rows: Vec<Vec<Int>>, length: usize) -> Result<(), Flaw> {
    for (position, step) in steps.iter().enumerate() {
        match step {
            Step::Sum(terms) => rows.push(rounded(sum(terms, &rows, length)?)),
            Step::Split { .. } if position + 1 < steps.len() => return Err(Flaw::StepAfterSplit),
            Step::Split { row, .. } if row.len() != length => return Err(Flaw::RowOfWrongLength),
            Step::Split { row, then, otherwise } => {
                let mut negation: Vec<Int> = row.iter().map(|entry| -entry).collect();
                negation[length - 1] -= Int::ONE;
                refutes(then, [&rows[..], std::slice::from_ref(row)].concat(), length)?;
                rows.push(negation);
                return refutes(otherwise, rows, length);
            }
        }
    }
    match rows.last().and_then(|row| row.split_last()) {
        Some((constant, coefficients)) if constant.is_negative() && coefficients.iter().all(Int::is_zero) => Ok(()),
        _ => Err(Flaw::NoContradiction),
    }
}

fn sum(terms: &[(usize, Int)], rows: &[Vec<Int>], length: usize) -> Result<Vec<Int>, Flaw> {
    let mut total = vec![Int::ZERO; length];
    for (position, factor) in terms {
        if !factor.is_positive() {
            return Err(Flaw::FactorNotPositive);
        }
        for (total, entry) in total.iter_mut().zip(rows.get(*position).ok_or(Flaw::NoSuchRow)?) {
            *total += factor * entry;
        }
    }
    Ok(total)
}

fn rounded(row: Vec<Int>) -> Vec<Int> {
    let divisor = row[..row.len() - 1].iter().fold(Int::ZERO, |divisor, coefficient| divisor.gcd(coefficient));
    if divisor.is_zero() { row } else { row.iter().map(|entry| entry.div_floor(&divisor)).collect() }
}
