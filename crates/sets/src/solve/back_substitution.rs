//! The last step of a [lexmin](super::lexmin): each unknown gets its value from those before it.

use super::{Context, FunctionPiece, System};
use crate::error::{Error, Result};
use crate::num::{Int, Row};

/// How an unknown follows from the earlier ones.
#[derive(Clone)]
pub(super) enum Rule {
    Equal(Row),
    LeastAbove(Vec<Row>),
    /// It only has to exist, and it does.
    Projected,
    /// Integer programming decides it.
    Hard,
}

/// How the outputs of a problem follow from the values of its hard unknowns.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    /// For the unknowns that are minimised.
    pub rules: &'a [Rule],
    pub unknowns: usize,
    pub outputs: &'a [Row],
}

/// Extends `values` to all outputs, splitting the context where the greatest lower bound changes.
pub(super) fn apply_rules(
    plan: Plan,
    mut context: Context,
    mut hard: &[Option<Row>],
    mut values: Vec<Row>,
    solutions: &mut Vec<FunctionPiece>,
) -> Result<()> {
    let unbounded = || Error::unbounded("there is no optimum, because the set is unbounded in that direction");
    let in_context = |row: &Row, values: &[Row]| {
        let known = row.terms().take_while(|(column, _)| *column < values.len());
        known.fold(row.remove_columns(0..plan.unknowns), |sum, (unknown, factor)| sum + values[unknown].scaled(&factor))
    };
    while let Some(rule) = plan.rules.get(values.len()) {
        let value = match rule {
            Rule::Equal(value) => in_context(value, &values),
            Rule::Hard => hard.split_off_first().cloned().flatten().ok_or_else(unbounded)?,
            Rule::Projected => unreachable!("an unknown that is minimised keeps its bounds"),
            Rule::LeastAbove(rows) => {
                let bounds =
                    rows.iter().map(|row| LowerBound { factor: row.get(values.len()), rest: in_context(row, &values) });
                let mut cases = greatest_bounds(context, bounds.collect())?;
                let value;
                (context, value) = cases.pop().ok_or_else(unbounded)?;
                for (case, value) in cases {
                    apply_rules(plan, case, hard, [&values[..], &[value]].concat(), solutions)?;
                }
                value
            }
        };
        values.push(value);
    }
    let values = plan.outputs.iter().map(|form| in_context(form, &values)).collect();
    solutions.push(FunctionPiece { domain: context.into_set(), values });
    Ok(())
}

/// `factor * x + rest >= 0`
struct LowerBound {
    factor: Int,
    rest: Row,
}

impl LowerBound {
    /// The condition that this bound is at least as great as `other`.
    fn covers(&self, other: &LowerBound) -> Row {
        let mut row = other.rest.clone();
        row.combine(&self.factor, &-&other.factor, &self.rest);
        row
    }
}

/// Splits `context` into the cases in which each bound is the greatest, with its value rounded up.
fn greatest_bounds(mut context: Context, candidates: Vec<LowerBound>) -> Result<Vec<(Context, Row)>> {
    let mut bounds: Vec<LowerBound> = Vec::new();
    'candidates: for candidate in candidates {
        for index in (0..bounds.len()).rev() {
            if context.obviously_implies(&bounds[index].covers(&candidate))? {
                continue 'candidates;
            } else if context.obviously_implies(&candidate.covers(&bounds[index]))? {
                bounds.remove(index);
            }
        }
        bounds.push(candidate);
    }
    if let [only] = &bounds[..] {
        let value = -context.floor_of(only.rest.clone(), only.factor.clone())?;
        return Ok(vec![(context, value)]);
    }
    // Where bounds are equal, the one that is tried last counts as the greatest. A bound that is nowhere the greatest
    // is left out of the conditions of the later ones.
    let (mut cases, mut winners) = (Vec::new(), Vec::new());
    while let Some(bound) = bounds.pop() {
        let strictly = bounds.iter().map(|rival| rival.covers(&bound).complement());
        let mut conditions: Vec<Row> = strictly.chain(winners.iter().map(|winner| bound.covers(winner))).collect();
        conditions.iter_mut().for_each(Row::tighten);
        let mut case = context.clone();
        if case.assume_all(&System::of_inequalities(conditions))? && !case.is_empty()? {
            let value = -case.floor_of(bound.rest.clone(), bound.factor.clone())?;
            cases.push((case, value));
            winners.push(bound);
        }
    }
    Ok(cases)
}
