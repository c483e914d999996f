//! Visits the points of a small bounded conjunct by plain nested loops, one for each column.
//!
//! No solver runs inside the loops: a column goes from the greatest to the least of the bounds
//! that the columns before it give. That costs tens of nanoseconds a step, however many floors
//! and existentials there are, and the number of steps can be told beforehand. An operation that
//! needs the points gives its symbolic method as much time, and then runs the loops.

use super::integer_search::{reduced_basis, weights_by_width};
use super::omega::Trail;
use super::{Conjunct, System, Tableau};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Ratio, Row};
use crate::sorting::Sorting;

/// Loops with more steps than this would run for seconds.
const MOST_STEPS: u64 = 1 << 25;
/// About this many steps take the time of one poll of a symbolic method.
pub(super) const STEPS_PER_POLL: u64 = 16;

/// Nested loops over the integer points of a polytope.
pub struct Loops {
    levels: Vec<Level>,
    /// The dimensions of the conjunct as forms in the loops' columns; `None` if they are the first columns.
    coordinates: Option<Vec<Row>>,
    dims: usize,
    steps: u64,
}

struct Level {
    column: usize,
    range: (Int, Int),
    /// Each says `factor * x + rest >= 0`, where `rest` uses the columns of the outer loops.
    bounds: Vec<(Int, Row)>,
}

impl Loops {
    /// `None` if a column of `set` has no bound, or the loops would take too long.
    pub fn over(set: &Conjunct) -> Result<Option<Loops>> {
        let system = set.flattened();
        let Some(plain) = Loops::of_system(&system, (0..set.width()).collect(), set.dims)? else { return Ok(None) };
        let reduced = Loops::in_reduced_basis(system, set.dims)?;
        let best = reduced.filter(|reduced| reduced.steps < plain.steps).unwrap_or(plain);
        Ok((best.steps <= MOST_STEPS).then_some(best))
    }

    /// As many polls as take about the time of these loops.
    pub fn polls(&self) -> u64 {
        self.steps / STEPS_PER_POLL
    }

    /// Calls `visit` with each point, once for each value of the existentials, until it returns `false`.
    /// Tells whether it saw them all.
    pub fn for_each(&self, mut visit: impl FnMut(Row) -> Result<bool>) -> Result<bool> {
        run(&self.levels, &mut Row::zero(), &mut |point| {
            visit(match &self.coordinates {
                Some(forms) => Row::from_coefficients(forms.iter().map(|form| form.at(point))),
                None => point.truncated(self.dims),
            })
        })
    }

    /// The loops over the `columns` of `system`, in the better of two orders.
    fn of_system(system: &System, columns: Vec<usize>, dims: usize) -> Result<Option<Loops>> {
        let Some(mut tableau) = Tableau::of(system)? else {
            let never = Level { column: 0, range: (Int::ONE, Int::ZERO), bounds: Vec::new() };
            return Ok(Some(Loops { levels: vec![never], coordinates: None, dims, steps: 0 }));
        };
        let mut ranges = Vec::new();
        for column in columns {
            let (Some(least), Some(most)) = tableau.integer_range(&Row::var(column))? else { return Ok(None) };
            ranges.push((column, (least, most)));
        }
        let rows: Vec<Row> = system.half_spaces().filter(|row| !row.is_constant()).collect();
        ranges.order_by_key(|(_, (least, most))| most - least);
        let short_first = nest(&rows, ranges.clone())?;
        ranges.reverse();
        let long_first = nest(&rows, ranges)?;
        let (levels, steps) = if long_first.1 < short_first.1 { long_first } else { short_first };
        Ok(Some(Loops { levels, coordinates: None, dims, steps }))
    }

    /// The loops in coordinates along which a thin or strided polytope is about a box.
    fn in_reduced_basis(mut system: System, dims: usize) -> Result<Option<Loops>> {
        let mut trail = Trail::default();
        let is_solvable = system.eliminate_equalities(&mut trail).and_then(|()| system.merge_inequalities()).is_some();
        let Some(mut tableau) = Tableau::of(&system)?.filter(|_| is_solvable) else { return Ok(None) };
        let weights = weights_by_width(&system.inequalities, &mut tableau)?;
        let basis = reduced_basis(&system.inequalities, &weights, 0)?;
        let rebased = |row: &Row| Row::from_coefficients(basis.iter().map(|vector| row.dot(vector))) + &row.offset();
        let coordinates = (0..dims).map(|dim| rebased(&trail.form_of(dim))).collect();
        let loops = Loops::of_system(&system.map_rows(rebased), (0..basis.len()).collect(), dims)?;
        Ok(loops.map(|loops| Loops { coordinates: Some(coordinates), ..loops }))
    }
}

/// Orders the loops, and estimates their steps. The next column is the one whose range the outer
/// loops cut down the most, and among equals the first in `open`.
fn nest(rows: &[Row], mut open: Vec<(usize, (Int, Int))>) -> Result<(Vec<Level>, u64)> {
    let mut slabs = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        budget::check()?;
        let opposites = rows[..index].iter().filter(|other| row.is_opposite(other));
        slabs.extend(opposites.map(|other| (row, row.offset() + other.offset() + 1)));
    }
    let mut is_open = vec![false; open.iter().map(|(column, _)| column + 1).max().unwrap_or(0)];
    open.iter().for_each(|(column, _)| is_open[*column] = true);
    let (mut levels, mut rounds, mut steps) = (Vec::new(), Ratio::ONE, Int::ZERO);
    loop {
        budget::check()?;
        let closes = |row: &Row, column: usize| row.uses(column) && row.columns().all(|c| c == column || !is_open[c]);
        let outlook = |(index, (column, (least, most))): (usize, &(usize, (Int, Int)))| {
            let whole = Ratio::from((most - least + 1).max(Int::ONE));
            let cuts = slabs.iter().filter(|(row, _)| closes(row, *column));
            let values = cuts.map(|(row, width)| Ratio::new(width.clone(), row.get(*column).abs()));
            let values = values.fold(whole.clone(), Ratio::min);
            (values > Ratio::ONE, &values / &whole, index, values)
        };
        let Some((.., index, values)) = open.iter().enumerate().map(outlook).min() else {
            return Ok((levels, steps.to_i64().map_or(u64::MAX, i64::unsigned_abs)));
        };
        let (column, range) = open.remove(index);
        let solved = |row: &Row| (row.get(column), row - Row::from_terms([(column, row.get(column))]));
        let bounds = rows.iter().filter(|row| closes(row, column)).map(solved).collect();
        levels.push(Level { column, range, bounds });
        is_open[column] = false;
        rounds = (&rounds * &values).max(Ratio::ONE);
        steps += rounds.ceil();
    }
}

fn run(levels: &[Level], point: &mut Row, visit: &mut dyn FnMut(&Row) -> Result<bool>) -> Result<bool> {
    let Some((level, inner)) = levels.split_first() else { return visit(point) };
    let (mut value, mut last) = level.range.clone();
    for (factor, rest) in &level.bounds {
        if factor.is_positive() {
            value = value.max(-rest.at(point).div_floor(factor));
        } else {
            last = last.min(rest.at(point).div_floor(&-factor));
        }
    }
    while value <= last {
        budget::check()?;
        point.set(level.column, value.clone());
        if !run(inner, point, visit)? {
            return Ok(false);
        }
        value += 1;
    }
    Ok(true)
}
