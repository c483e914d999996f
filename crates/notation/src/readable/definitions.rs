//! Finds the coordinates that the earlier ones determine, so that they can be written as expressions.
//!
//! | Constraints | Definition |
//! |---|---|
//! | `y = e` | `e` |
//! | `e - d < d*y <= e` | `floor(e/d)` |
//! | `(y - e) mod d = 0 and l <= y < l + d` | `l + (e - l) mod d` |
//! | The same with `l <= c*y < l + c*d` | `e - d*floor((c*e - l)/(c*d))` |
//!
//! The coordinates are taken from the last to the first, and each definition is substituted at once,
//! which often brings the next one to light: so the digits of a number are found one by one.

use std::borrow::Cow;
use std::ops::Range;

use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Case, Conjunct, Floor, Relation, normal_form};

/// A conjunct as the values of some dimensions, and a condition on the others.
pub struct Graph {
    /// It has no constraints, only the floors of the values.
    pub columns: Conjunct,
    /// One for each dimension. None of them uses a dimension that has a value.
    pub values: Vec<Option<Row>>,
    pub condition: Conjunct,
}

/// The [`graph`] of a disjunct of `part`. If that is a layout, each output has a value, whatever the constraints look like.
pub fn graph_or_layout(set: &Conjunct, part: &Relation) -> Result<Graph> {
    match layout(set, part)? {
        Some(graph) => Ok(graph),
        None => graph(set, part.params().end, part.outputs()),
    }
}

fn layout(set: &Conjunct, part: &Relation) -> Result<Option<Graph>> {
    let first = part.outputs().start;
    let case = if part.inputs().is_empty() { None } else { Case::of_layout(set, first)? };
    let Some(Case { domain, formulas }) = case else { return Ok(None) };
    let Ok([domain]) = <[Conjunct; 1]>::try_from(normal_form(&domain)?) else { return Ok(None) };
    let mut found = graph(&domain.embedded(set.dims(), |dim| dim), part.params().end, 0..0)?;
    // An input that has a value loses its name.
    let is_used = |dim| formulas.domain.mentions(dim..dim + 1) || formulas.values.iter().any(|value| value.uses(dim));
    if (0..first).any(|dim| found.values[dim].is_some() && is_used(dim)) {
        return Ok(None);
    }
    let columns = found.columns.import_floors(&formulas.domain, |dim| dim);
    for (output, value) in found.values[first..].iter_mut().zip(&formulas.values) {
        *output = Some(value.remap(|column| columns[column]));
    }
    Ok(Some(found))
}

/// Takes `set` in normal form. Only the `outputs` get values with floors, and parameters get none.
pub fn graph(set: &Conjunct, parameters: usize, outputs: Range<usize>) -> Result<Graph> {
    let mut condition = set.clone();
    let mut found = Vec::new();
    for dim in (parameters..set.dims()).rev() {
        budget::check()?;
        let mut extended = Cow::Borrowed(&condition);
        let value = match by_equality(&condition, dim) {
            None if outputs.contains(&dim) && set.existentials() == 0 => {
                by_bounds(&mut extended, dim).or_else(|| by_stride(&mut extended, dim))
            }
            value => value,
        };
        if let Some(value) = value
            && let Some(rest) = without(&extended, dim, &value)?
        {
            found.push((dim, extended.floors().to_vec(), value));
            condition = rest;
        }
    }
    let (mut columns, mut values) = (Conjunct::universe(set.dims()), vec![None; set.dims()]);
    for (dim, floors, value) in found.into_iter().rev() {
        values[dim] = Some(imported(&mut columns, &floors, &values, &value));
    }
    Ok(Graph { columns, values, condition })
}

/// Whether `row` uses only dimensions before `dim`, also inside its floors, and no existential.
fn precedes(set: &Conjunct, row: &Row, dim: usize) -> bool {
    let mut is_early: Vec<bool> = Vec::new();
    let holds = |row: &Row, is_early: &[bool]| {
        row.columns()
            .all(|column| column < dim || column >= set.dims() && is_early.get(column - set.dims()) == Some(&true))
    };
    for floor in set.floors() {
        is_early.push(holds(&floor.numerator, &is_early));
    }
    holds(row, &is_early)
}

/// `row` as `coefficient * dim + rest`, if the rest precedes `dim`.
fn split(set: &Conjunct, row: &Row, dim: usize) -> Option<(Int, Row)> {
    let mut rest = row.uses(dim).then(|| row.clone())?;
    let coefficient = rest.take(dim);
    precedes(set, &rest, dim).then_some((coefficient, rest))
}

fn by_equality(set: &Conjunct, dim: usize) -> Option<Row> {
    let mut equalities = set.equalities().iter().filter_map(|row| split(set, row, dim));
    equalities.find(|(coefficient, _)| coefficient.is_unit()).map(|(sign, rest)| rest.scaled(&-sign))
}

/// Each lower bound `coefficient * dim + rest >= 0` that has an opposite one, with the number of
/// values that the two allow.
fn ranges(set: &Conjunct, dim: usize) -> Vec<(Int, Row, Int)> {
    let range = |lower: &Row| {
        let (coefficient, rest) = split(set, lower, dim).filter(|(coefficient, _)| coefficient.is_positive())?;
        let upper = set.inequalities().iter().find(|upper| upper.is_opposite(lower))?;
        Some((coefficient, rest, lower.offset() + upper.offset() + 1))
    };
    set.inequalities().iter().filter_map(range).collect()
}

fn by_bounds(set: &mut Cow<Conjunct>, dim: usize) -> Option<Row> {
    let (step, rest, _) = ranges(set, dim).into_iter().find(|(step, _, width)| width == step)?;
    Some(set.to_mut().floor_of(rest.complement() + &step, step))
}

fn by_stride(set: &mut Cow<Conjunct>, dim: usize) -> Option<Row> {
    let ranges = ranges(set, dim);
    let (residue, modulus, step, below) = set.equalities().iter().find_map(|row| {
        let mut multiple = row.clone();
        let modulus = multiple.take(row.last().filter(|&last| last >= set.dims())?).abs();
        // The other terms add up to a multiple of the last coefficient.
        let (coefficient, mut rest) = split(set, &multiple, dim)?;
        let common = coefficient.gcd(&modulus);
        if !rest.content().gcd(&rest.offset()).is_multiple_of(&common) {
            return None;
        }
        rest.divide(&common);
        let modulus = modulus.div_floor(&common);
        let (_, inverse, _) = coefficient.div_floor(&common).extended_gcd(&modulus);
        let (step, below, _) = ranges.iter().find(|(step, _, width)| *width <= step * &modulus)?;
        Some((rest.scaled(&-inverse), modulus, step, below))
    })?;
    let laps = set.to_mut().floor_of(residue.scaled(step) + below, step * &modulus);
    Some(residue - &laps.scaled(&modulus))
}

/// What is left of `set` once `value` stands for `dim`; `None` if that is no simpler.
fn without(set: &Conjunct, dim: usize, value: &Row) -> Result<Option<Conjunct>> {
    let uses = |rows: &[Row]| rows.iter().filter(|row| row.uses(dim)).count();
    let is_in_floor = set.floors().iter().any(|floor| floor.numerator.uses(dim));
    if uses(set.equalities()) == 1 && uses(set.inequalities()) == 0 && !is_in_floor {
        if set.existentials() > 0 {
            let projection = set.project_out(dim..dim + 1).simplified();
            return Ok(projection.map(|rest| rest.embedded(set.dims(), |other| other + usize::from(other >= dim))));
        }
        let mut system = set.system().clone();
        system.equalities.retain(|row| !row.uses(dim));
        return Ok(Some(set.with_system(system)));
    }
    if set.existentials() > 0 {
        return Ok(None);
    }
    let (mut rest, mut values) = (Conjunct::universe(set.dims()), vec![None; set.dims()]);
    values[dim] = Some(imported(&mut rest, set.floors(), &values, value));
    for row in set.equalities() {
        let row = imported(&mut rest, set.floors(), &values, row);
        rest.add_equality(row);
    }
    for row in set.inequalities() {
        let row = imported(&mut rest, set.floors(), &values, row);
        rest.add_inequality(row);
    }
    let rest = normal_form(rest.simplified().as_slice())?.pop();
    Ok(rest.filter(|rest| rest.existentials() == 0 && size(rest) <= size(set)))
}

/// The number of variables in the text of the constraints.
fn size(set: &Conjunct) -> usize {
    let mut sizes = vec![1; set.dims()];
    let size = |row: &Row, sizes: &[usize]| row.columns().map(|column| sizes[column]).fold(0, usize::saturating_add);
    for floor in set.floors() {
        sizes.push(size(&floor.numerator, &sizes).saturating_add(1));
    }
    set.system().rows().map(|row| size(row, &sizes)).fold(0, usize::saturating_add)
}

/// `row`, whose floors are `floors`, in the columns of `target`, with the `values` of dimensions put in.
fn imported(target: &mut Conjunct, floors: &[Floor], values: &[Option<Row>], row: &Row) -> Row {
    let dims = values.len();
    let mut images: Vec<Row> = Vec::new();
    let image = |row: &Row, images: &[Row]| {
        row.terms().fold(Row::constant(row.offset()), |sum, (column, coefficient)| match values.get(column) {
            Some(None) => sum + Row::var(column).scaled(&coefficient),
            Some(Some(value)) => sum + value.scaled(&coefficient),
            None => sum + images[column - dims].scaled(&coefficient),
        })
    };
    let mut is_used = vec![false; floors.len()];
    for index in (0..floors.len()).rev() {
        let used_by_later = (index + 1..floors.len()).any(|it| is_used[it] && floors[it].numerator.uses(dims + index));
        is_used[index] = row.uses(dims + index) || used_by_later;
    }
    for (floor, is_used) in floors.iter().zip(is_used) {
        let value = is_used.then(|| target.floor_of(image(&floor.numerator, &images), floor.denominator.clone()));
        images.push(value.unwrap_or_default());
    }
    image(row, &images)
}
