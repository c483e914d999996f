//! A parametric optimum as a table of lines, found from examples.
//!
//! An integer optimum lies near a vertex of the rational polyhedron: the constraints that meet there
//! have small slacks, and only finitely many combinations of them occur. Fixing all those slacks but
//! one leaves a line, on which the optimum is a single floor. So the search solves the problem for one
//! input, takes the line through that solution, and asks for an input at which the lines so far miss a
//! better point. When there is none, the table is proved complete.
//!
//! R. Gomory, "On the relation between integer and noninteger solutions to linear programs",
//! Proceedings of the National Academy of Sciences 53(2), 1965.

use super::{Conjunct, FunctionPiece, lex_positive, subtract, where_less};
use crate::budget;
use crate::error::Result;
use crate::num::Row;
use crate::sorting::Sorting;

/// A line is widened only as long as its formulas need no more floors than this.
const FEW_FLOORS: usize = 3;

/// A search that can be stopped at any poll, and goes on where it was.
pub(super) struct LineSearch {
    set: Conjunct,
    outputs: usize,
    lines: Vec<FunctionPiece>,
    /// The regions of inputs that are not proved yet, each with the best line so far.
    open: Vec<(Conjunct, Option<usize>)>,
    proved: Vec<FunctionPiece>,
}

impl LineSearch {
    /// For the least values of the last `outputs` dimensions. `set` has no existentials.
    pub fn new(set: &Conjunct, outputs: usize) -> LineSearch {
        let open = vec![(Conjunct::universe(set.dims() - outputs), None)];
        LineSearch { set: set.clone(), outputs, lines: Vec::new(), open, proved: Vec::new() }
    }

    pub fn is_finished(&self) -> bool {
        self.open.is_empty()
    }

    /// The optimum, on disjoint domains.
    pub fn finish(&mut self) -> Result<Vec<FunctionPiece>> {
        while let Some((region, best)) = self.open.last() {
            budget::check()?;
            let best = best.map(|best| &self.lines[best]);
            match input_with_better_point(&self.set, region, best)? {
                Some(input) => self.add(line_at(&self.set, &input, self.outputs)?)?,
                None => {
                    self.proved.extend(best.map(|best| best.on(region)));
                    self.open.pop();
                }
            }
        }
        Ok(self.proved.clone())
    }

    /// Gives `line` the inputs at which it is the best so far. If it fails, nothing has changed.
    fn add(&mut self, line: FunctionPiece) -> Result<()> {
        let (lines, mut open) = (&self.lines, Vec::new());
        for (region, best) in &self.open {
            let losses = best.map_or_else(|| vec![line.domain.clone()], |best| where_less(&line, &lines[best], false));
            open.extend(subtract(std::slice::from_ref(region), &losses)?.into_iter().map(|rest| (rest, *best)));
        }
        let defeats: Vec<Conjunct> = lines.iter().flat_map(|rival| where_less(rival, &line, true)).collect();
        let wins = subtract(std::slice::from_ref(&line.domain), &defeats)?;
        open.extend(wins.into_iter().map(|region| (region, Some(lines.len()))));
        self.open = open;
        self.lines.push(line);
        Ok(())
    }
}

/// An input in `region` at which `set` has a point that is less than `best`, or any point if there is no best yet.
fn input_with_better_point(set: &Conjunct, region: &Conjunct, best: Option<&FunctionPiece>) -> Result<Option<Row>> {
    let inputs = region.dims();
    let mut points = set.clone();
    points.absorb(region, |dim| dim);
    let cases = match best {
        Some(best) => {
            let columns = points.import_floors(&best.domain, |dim| dim);
            let gap = |(output, value): (usize, &Row)| value.remap(|column| columns[column]) - Row::var(output);
            lex_positive(points, &(inputs..).zip(&best.values).map(gap).collect::<Vec<_>>(), false)
        }
        None => vec![points],
    };
    for case in cases {
        if let Some(point) = case.find_point()? {
            return Ok(Some(point.truncated(inputs)));
        }
    }
    Ok(None)
}

/// The optimum on a line through the least point of `input`, which has one.
fn line_at(set: &Conjunct, input: &Row, outputs: usize) -> Result<FunctionPiece> {
    let inputs = set.dims() - outputs;
    let mut fibre = set.clone();
    (0..inputs).for_each(|dim| fibre.add_equality(Row::var(dim) - &input.get(dim)));
    let values = fibre.simplified().map_or(Ok(Vec::new()), |fibre| fibre.lexmin(set.dims()))?;
    let least = set.with_floor_values(&values.first().expect("the input has a point").at(&Row::zero()));
    let through_least = |fixed: &[Row]| {
        let mut slice = set.clone();
        fixed.iter().for_each(|row| slice.add_equality(row - &row.at(&least)));
        slice
    };
    let at_input = |pieces: Vec<FunctionPiece>| pieces.into_iter().find(|piece| piece.domain.obviously_holds(input));
    let mut fixed = tightest_rows(set, &least, inputs);
    let mut line = at_input(through_least(&fixed).lexmin(outputs)?).expect("the line passes through the least point");
    // Fixing fewer constraints widens the line to a plane, which covers more inputs. Do so while its formulas stay short.
    fixed.order_by_key(Row::last);
    for index in (0..fixed.len()).rev() {
        let row = fixed.remove(index);
        match through_least(&fixed).lexmin_within(outputs, 0)?.and_then(at_input) {
            Some(plane) if plane.domain.floors().len() <= FEW_FLOORS => line = plane,
            _ => fixed.insert(index, row),
        }
    }
    Ok(line)
}

/// The constraints with the least slack at `point` that, with the equalities, leave the unknowns one direction.
fn tightest_rows(set: &Conjunct, point: &Row, inputs: usize) -> Vec<Row> {
    let is_unknown = set.dependent_columns(inputs..set.dims());
    let mut basis: Vec<Row> = Vec::new();
    let mut is_independent = |row: &Row| {
        let mut direction = row.linear().filter_remap(|column| is_unknown[column].then_some(column));
        for (pivot, known) in basis.iter().filter_map(|known| Some((known.last()?, known))) {
            direction.eliminate(pivot, known);
        }
        let is_new = !direction.is_zero();
        basis.push(direction);
        is_new
    };
    set.equalities().iter().for_each(|row| _ = is_independent(row));
    let mut rows: Vec<Row> = set.flattened().inequalities;
    rows.order_by_cached_key(|row| row.at(point));
    rows.retain(is_independent);
    // Freeing a constraint that uses the inputs gives the line that covers the most of them.
    let moving = rows.iter().rposition(|row| row.columns().any(|column| !is_unknown[column]));
    if let Some(free) = moving.or(rows.len().checked_sub(1)) {
        rows.remove(free);
    }
    rows
}
