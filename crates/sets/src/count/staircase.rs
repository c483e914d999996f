//! Solves a comparison one slice at a time, and joins the slices into few polygons.
//!
//! With `a` fixed, `a * b <= 100` is one run of values of `b`. The ends of the runs form a staircase, and a long
//! stretch of it is the rounding of one straight line. So the slices of such a stretch make one disjunct, such as
//! `9 <= a <= 12 and 0 < b and a + b <= 20`. Each stretch is made as long as it can be, which gives the fewest.
//!
//! I. Debled-Rennesson, J.-P. Reveillès, "A linear algorithm for segmentation of digital curves", IJPRAI 9(4), 1995.

use super::Polynomial;
use super::cells::Cell;
use super::roots::{Run, runs};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};

/// What is asked of a polynomial.
#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    AtLeastZero,
    Zero,
}

/// The points at which `form` lies in one of the `runs`.
pub struct Runs {
    form: Row,
    runs: Vec<Run>,
}

impl Runs {
    /// Where `polynomial` has this level, if it is affine or in one column.
    pub fn of(polynomial: &Polynomial, level: Level) -> Result<Option<Runs>> {
        let first = polynomial.columns().next().unwrap_or(0);
        let (form, coefficients) = if let Some(row) = polynomial.as_affine() {
            let (mut form, mut coefficients) = (row.linear(), vec![row.offset()]);
            if let Some(last) = row.last() {
                form.divide(&row.content());
                form.scale(&row.sign(last).into());
                coefficients.push(row.content() * i64::from(row.sign(last)));
            }
            (form, coefficients)
        } else if polynomial.columns().all(|column| column == first) {
            let mut coefficients = vec![Int::ZERO; polynomial.degree() + 1];
            polynomial.terms().iter().for_each(|(power, factor)| coefficients[power.len()] = factor.clone());
            (Row::var(first), coefficients)
        } else {
            return Ok(None);
        };
        let runs = runs(&coefficients, |sign| sign == 0 || sign > 0 && level == Level::AtLeastZero)?;
        Ok(Some(Runs { form, runs }))
    }

    /// The inequalities of each run.
    pub fn inequalities(&self) -> Vec<Vec<Row>> {
        let rows = |(start, end): &Run| {
            let from = start.iter().map(|start| &self.form - start);
            from.chain(end.iter().map(|end| -&self.form + end)).collect()
        };
        self.runs.iter().map(rows).collect()
    }

    /// Drops the runs and the ends that make no difference where the form lies in this range.
    fn clip(&mut self, (least, most): &Run) {
        let is_less = |a: &Option<Int>, b: &Option<Int>| a.as_ref().zip(b.as_ref()).is_some_and(|(a, b)| a < b);
        self.runs.retain(|(start, end)| !is_less(end, least) && !is_less(most, start));
        for (start, end) in &mut self.runs {
            start.take_if(|start| least.as_ref().is_some_and(|least| *start <= *least));
            end.take_if(|end| most.as_ref().is_some_and(|most| *end >= *most));
        }
        if self.runs == [(None, None)] {
            self.form = Row::zero();
        }
    }

    /// An upper bound on minus the form and one on the form, for each run.
    fn heights(&self) -> Vec<Option<Int>> {
        self.runs.iter().flat_map(|(start, end)| [start.as_ref().map(|start| -start), end.clone()]).collect()
    }
}

/// The inequalities of disjoint polygons that hold the points of `cell` at which its polynomial has this level.
/// `across` runs from `least` to `most` there. It is `None` if fixing that form does not leave plain [`Runs`].
pub fn sweep(cell: &Cell, across: &Row, (least, most): (&Int, &Int), level: Level) -> Result<Option<Vec<Vec<Row>>>> {
    // The last column of the form comes to stand for its value.
    let (Some(column), mut rest) = (across.last(), across.clone()) else { return Ok(None) };
    let factor = rest.take(column);
    let polynomial =
        cell.polynomial.clone().substituted(column, &Polynomial::quotient(&(Row::var(column) - rest), &factor))?;
    let other = polynomial.columns().find(|&other| other != column);
    let is_affine = polynomial.degree_in(|other| other != column) <= 1;
    if !is_affine && polynomial.columns().any(|used| used != column && Some(used) != other) {
        return Ok(None);
    }
    let (powers, whole) = (polynomial.coefficients(column), cell.tableau()?);
    let (mut stretches, mut position) = (Vec::<Stretch>::new(), least.clone());
    while position <= *most {
        budget::check()?;
        let slice = Polynomial::constant(position.clone().into()).plugged_into(powers.clone())?;
        let (Some(mut runs), mut tableau) = (Runs::of(&slice, level)?, whole.clone()) else { return Ok(None) };
        if !runs.runs.is_empty() && tableau.add_equality(&(across - &position))? {
            runs.clip(&tableau.integer_range(&runs.form)?);
            if !stretches.last_mut().is_some_and(|stretch| stretch.extend(&position, &runs)) {
                stretches.push(Stretch::new(&position, &runs));
            }
        }
        position += 1;
    }
    Ok(Some(stretches.iter().flat_map(|stretch| stretch.inequalities(across, level)).collect()))
}

/// Neighbouring slices whose runs end on straight lines.
struct Stretch {
    first: Int,
    last: Int,
    /// The form of their runs.
    form: Row,
    /// One for each of their [heights](Runs::heights).
    lines: Vec<Option<DigitalLine>>,
}

impl Stretch {
    fn new(position: &Int, runs: &Runs) -> Stretch {
        let line = |height: Option<Int>| Some(DigitalLine::through([position.clone(), height?]));
        let lines = runs.heights().into_iter().map(line).collect();
        Stretch { first: position.clone(), last: position.clone(), form: runs.form.clone(), lines }
    }

    /// Takes in one more slice if it fits, and tells whether it did.
    fn extend(&mut self, position: &Int, runs: &Runs) -> bool {
        let heights = runs.heights();
        if *position != &self.last + 1 || runs.form != self.form || heights.len() != self.lines.len() {
            return false;
        }
        let mut lines = Vec::with_capacity(heights.len());
        for (line, height) in self.lines.iter().zip(heights) {
            let is_open = line.is_none() && height.is_none();
            let longer = line.as_ref().zip(height).and_then(|(line, height)| line.extended([position.clone(), height]));
            if longer.is_none() && !is_open {
                return false;
            }
            lines.push(longer);
        }
        (self.last, self.lines) = (position.clone(), lines);
        true
    }

    fn inequalities(&self, across: &Row, level: Level) -> Vec<Vec<Row>> {
        // Any two solutions of an equation lie on a line, which tells the reader nothing.
        let is_pair = level == Level::Zero && self.last == &self.first + 1;
        let spans = match is_pair {
            true => vec![(&self.first, &self.first), (&self.last, &self.last)],
            false => vec![(&self.first, &self.last)],
        };
        let mut polygons = Vec::new();
        for (first, last) in spans {
            for ends in self.lines.chunks(2) {
                let mut rows = vec![across - first, -across + last];
                for (line, height) in ends.iter().zip([-&self.form, self.form.clone()]) {
                    rows.extend(line.iter().map(|it| across.scaled(&it.rise) - height.scaled(&it.run) - &it.least));
                }
                polygons.push(rows);
            }
        }
        polygons
    }
}

type Point = [Int; 2];

/// Points `[x, y]` with consecutive `x` and `y = floor((rise * x - least) / run)`. So the *remainder*
/// `rise * x - run * y - least` of each lies in `0..run`.
#[derive(Clone)]
struct DigitalLine {
    rise: Int,
    run: Int,
    least: Int,
    /// The first and the last point with the remainder 0, on which the line leans from above.
    upper: [Point; 2],
    /// The same for the remainder `run - 1`.
    lower: [Point; 2],
}

impl DigitalLine {
    fn through(point: Point) -> DigitalLine {
        let (least, ends) = (-&point[1], [point.clone(), point]);
        DigitalLine { rise: Int::ZERO, run: Int::ONE, least, upper: ends.clone(), lower: ends }
    }

    fn remainder(&self, [x, y]: &Point) -> Int {
        &self.rise * x - &self.run * y - &self.least
    }

    /// The line with one more point, if there is one. A point that is just outside tilts it.
    fn extended(&self, point: Point) -> Option<DigitalLine> {
        let (mut line, remainder) = (self.clone(), self.remainder(&point));
        let is_second = self.upper[0] == self.upper[1] && self.lower[0] == self.lower[1];
        let mut tilt = |from: &Point, remainder_after: fn(&Int) -> Int| {
            (line.run, line.rise) = (&point[0] - &from[0], &point[1] - &from[1]);
            line.least = &line.rise * &point[0] - &line.run * &point[1] - remainder_after(&line.run);
        };
        if is_second || remainder == -1 {
            tilt(&self.upper[0], |_| Int::ZERO);
            line.lower[0] = self.lower[1].clone();
        } else if remainder == self.run {
            tilt(&self.lower[0], |run| run - 1);
            line.upper[0] = self.upper[1].clone();
        } else if remainder.is_negative() || remainder > self.run {
            return None;
        }
        let remainder = line.remainder(&point);
        if remainder.is_zero() {
            line.upper[1] = point.clone();
        }
        if remainder + 1 == line.run {
            line.lower[1] = point;
        }
        Some(line)
    }
}
