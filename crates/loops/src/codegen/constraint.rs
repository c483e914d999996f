//! Single constraints, and how to move them between sets whose floors stand in different columns.

use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::Conjunct;
use zpoly_sets::solve::{Context, System};

/// `row = 0` or `row >= 0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraint {
    pub row: Row,
    pub is_equality: bool,
}

impl Constraint {
    pub fn inequality(row: Row) -> Constraint {
        Constraint { row, is_equality: false }
    }

    pub fn half_spaces(&self) -> impl Iterator<Item = Row> + use<> {
        [self.row.clone()].into_iter().chain(self.is_equality.then(|| -&self.row))
    }

    pub fn holds_in(&self, context: &mut Context) -> Result<bool> {
        Ok(context.implies(&self.row)? && (!self.is_equality || context.implies(&-&self.row)?))
    }

    pub fn obviously_holds_in(&self, context: &mut Context) -> Result<bool> {
        Ok(context.obviously_implies(&self.row)? && (!self.is_equality || context.obviously_implies(&-&self.row)?))
    }
}

/// Adds the constraints to the context. Returns `false` if that leaves no rational point.
pub fn assume<'a>(context: &mut Context, constraints: impl IntoIterator<Item = &'a Constraint>) -> Result<bool> {
    for Constraint { row, is_equality } in constraints {
        if !if *is_equality { context.assume_zero(row.clone())? } else { context.assume(row.clone())? } {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The constraints as a set of their own, simplified; `None` if that shows it to be empty.
pub fn export(context: &Context, constraints: &[Constraint]) -> Option<Conjunct> {
    if constraints.is_empty() {
        return Some(Conjunct::universe(0));
    }
    let rows = |wanted| constraints.iter().filter(|it| it.is_equality == wanted).map(|it| it.row.clone()).collect();
    context.set().with_system(System { equalities: rows(true), inequalities: rows(false) }).simplified()
}

/// The constraints of `set` in the columns of `context`, where dimension `d` stands for `value(d)`.
pub fn import(context: &mut Context, set: &Conjunct, value: &dyn Fn(usize) -> Row) -> Result<Vec<Constraint>> {
    let kinds = (0..).map(|index| index < set.equalities().len());
    let constraint = |(row, is_equality)| Ok(Constraint { row: translate(context, set, row, value)?, is_equality });
    set.system().rows().zip(kinds).map(constraint).collect()
}

/// A row over `source` in the columns of `context`, where dimension `d` stands for `value(d)`.
pub fn translate(context: &mut Context, source: &Conjunct, row: &Row, value: &dyn Fn(usize) -> Row) -> Result<Row> {
    let mut result = Row::constant(row.offset());
    for (column, coefficient) in row.terms() {
        let term = match column.checked_sub(source.dims()).map(|index| &source.floors()[index]) {
            None => value(column),
            Some(floor) => {
                let numerator = translate(context, source, &floor.numerator, value)?;
                context.floor_of(numerator, floor.denominator.clone())?
            }
        };
        result.add_scaled(&coefficient, &term);
    }
    Ok(result)
}

/// The numerators of the floors that `row` uses.
fn numerators<'a>(set: &'a Conjunct, row: &Row) -> impl Iterator<Item = &'a Row> {
    row.columns().filter_map(|column| Some(&set.floors()[column.checked_sub(set.dims())?].numerator))
}

/// Whether `row` uses `dim`, directly or inside a floor.
pub fn depends_on(set: &Conjunct, row: &Row, dim: usize) -> bool {
    row.uses(dim) || has_floor_of(set, row, dim)
}

/// Whether `row` uses a floor that depends on `dim`.
pub fn has_floor_of(set: &Conjunct, row: &Row, dim: usize) -> bool {
    row.width() > set.dims() && numerators(set, row).any(|numerator| depends_on(set, numerator, dim))
}

/// Whether `row` can be a loop bound for `dim`: it uses `dim`, and only outside floors.
pub fn is_bound(set: &Conjunct, row: &Row, dim: usize) -> bool {
    row.uses(dim) && !has_floor_of(set, row, dim)
}

/// The last dimension that `row` depends on.
pub fn innermost(set: &Conjunct, row: &Row) -> Option<usize> {
    numerators(set, row).map(|numerator| innermost(set, numerator)).fold(row.last_before(set.dims()), Ord::max)
}
