//! One step of Fourier–Motzkin elimination as a textbook shows it, and what the Omega test adds for integers.
//!
//! W. Pugh, "A practical algorithm for exact array dependence analysis", Communications of the ACM 35(8), 1992.

use zpoly_notation::interpret::written::Sides;
use zpoly_notation::print::phrase::Phrase;
use zpoly_notation::print::sink::{Role, Sign, Sink};
use zpoly_notation::prose::counted;
use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Dimension, Name, subtract};
use zpoly_sets::solve::{Shadow, System, Tableau, dark_shadow, splinters};

use super::listing::{Listing, Reference, oriented, sum_text};
use super::picture::Depicted;
use super::{Explanation, Line, words};
use crate::claim::{Piece, Pieces, Variable};

/// With more splinters than this, only that is said of them.
const MOST_SPLINTERS: usize = 100_000;
/// Nobody reads more pairs of bounds.
const MOST_PAIRS: usize = 10_000;

impl Explanation {
    /// Eliminates a `dimension` from each of the `pieces` that has it. `params` are those that it counts.
    pub fn of_projection(pieces: &Pieces, dimension: &Dimension, params: &[Name]) -> Result<Explanation> {
        let column = |piece: &Piece| match dimension {
            Dimension::Parameter(index) => {
                piece.body.variables.iter().position(|it| *it == Variable::Parameter(params[*index].clone()))
            }
            Dimension::Variable(_) => Some(piece.coordinates[dimension.column(&piece.space)? - params.len()]),
        };
        let concerned: Vec<_> = pieces.0.iter().filter_map(|piece| Some((piece, column(piece)?))).collect();
        let mut explanation = Explanation::default();
        for (number, &(piece, column)) in (1..).zip(&concerned) {
            let listing = Listing::of(&piece.inlined());
            let Some(column) = listing.origins.iter().position(|&origin| origin == column) else { continue };
            if concerned.len() > 1 || listing.uses_nameless_coordinate() {
                let mut heading = Line::sentence(&format!("Piece {number} of {}: ", concerned.len()));
                heading.remark.append(&listing.heading("").remark);
                explanation.add_paragraph(heading);
            }
            let mut elimination = Elimination { listing, column, bounds: Default::default(), others: Vec::new() };
            let dark = elimination.run()?;
            explanation.depicted.push(Depicted::Shadows(piece.clone(), column, dark));
            explanation.lines.append(&mut elimination.listing.lines);
        }
        Ok(explanation)
    }

    /// Adds the last line of a projection.
    pub fn conclude_with(&mut self, projection: &Phrase) {
        let mut line = Line::sentence("The projection is ");
        line.remark.append(projection);
        self.add_paragraph(line);
    }
}

struct Elimination {
    listing: Listing,
    column: usize,
    /// The lower and the upper bounds of the variable.
    bounds: [Vec<(Row, Reference)>; 2],
    /// The rows without it.
    others: Vec<Row>,
}

impl Elimination {
    /// Writes all lines, and gives the dark shadow if that is not the real one.
    fn run(&mut self) -> Result<Option<Vec<Row>>> {
        let rows = self.sort_bounds();
        let pairs = self.bounds[0].len() * self.bounds[1].len();
        if pairs > MOST_PAIRS {
            return Err(Error::too_large(format!("the elimination has more than {MOST_PAIRS} pairs of bounds")));
        } else if pairs == 0 {
            self.say("There is no pair of a lower and an upper bound, so there is always a value for ", ".");
            return Ok(None);
        }
        self.say("The real shadow pairs each lower bound of ", " with each upper bound:");
        let real = self.real_shadow()?;
        if Shadow::of(&rows, self.column).is_exact {
            let cause = ", or a gap as wide as its coefficient.";
            self.say("The real shadow is exact: each pair has a bound with the coefficient 1 for ", cause);
            return Ok(None);
        }
        self.say("The dark shadow asks each pair for a gap that is sure to hold an integer ", ":");
        let dark = self.dark_shadow();
        self.splinters(&rows);
        self.compare(real, rows)?;
        Ok(Some(dark))
    }

    /// Adds a sentence with the variable's name in it.
    fn say(&mut self, before: &str, after: &str) {
        let mut line = Line::sentence(before);
        self.listing.write_name(&mut line.remark, self.column);
        line.remark.put(Role::Plain, after);
        self.listing.lines.push(line);
    }

    /// Lists the constraints, says of each what it does to the variable, and gives their rows.
    fn sort_bounds(&mut self) -> Vec<Row> {
        let given = self.listing.add_given();
        for (index, line) in self.listing.lines.iter_mut().enumerate() {
            let own = given.iter().filter(|(_, (number, _))| *number == index + 1);
            let mut remark = words(match own.map(|(row, _)| row.sign(self.column)).collect::<Vec<_>>()[..] {
                [0, ..] => "stays as it is",
                [1] => "a lower bound",
                [-1] => "an upper bound",
                _ => "a lower and an upper bound",
            });
            remark.put(Role::Plain, if line.remark.text().is_empty() { "" } else { "; " });
            remark.append(&line.remark);
            line.remark = remark;
        }
        for (row, reference) in &given {
            match row.sign(self.column) {
                0 => self.others.push(row.clone()),
                sign => self.bounds[usize::from(sign < 0)].push((row.clone(), *reference)),
            }
        }
        given.into_iter().map(|(row, _)| row).collect()
    }

    fn pairs(&self) -> Vec<[(Row, Reference); 2]> {
        let [lower, upper] = &self.bounds;
        lower.iter().flat_map(|low| upper.iter().map(move |high| [low.clone(), high.clone()])).collect()
    }

    /// Of rows that imply each other, the first stays.
    fn real_shadow(&mut self) -> Result<Vec<Row>> {
        let mut sums = Vec::new();
        for [low, high] in self.pairs() {
            let (a, b) = (low.0.get(self.column), -high.0.get(self.column));
            let common = a.gcd(&b);
            sums.push(self.listing.summed(&[(&low, &b.div_floor(&common)), (&high, &a.div_floor(&common))]));
        }
        let mut kept: Vec<Row> = sums.iter().map(|(row, _)| row.clone()).chain(self.others.iter().cloned()).collect();
        for (index, (row, remark)) in sums.iter_mut().enumerate().rev() {
            budget::check()?;
            kept.remove(index);
            let rest = Tableau::of(&System::of_inequalities(kept.clone()))?;
            match rest.map_or(Ok(false), |mut rest| rest.implies(row))? {
                true if !row.is_constant() => remark.put(Role::Plain, "; redundant"),
                true => {}
                false => kept.insert(index, row.clone()),
            }
        }
        for (row, remark) in sums {
            self.listing.add(0, self.listing.bound(&row), remark);
        }
        Ok(kept)
    }

    fn dark_shadow(&mut self) -> Vec<Row> {
        let mut dark = self.others.clone();
        for [(low, first), (high, second)] in self.pairs() {
            let (a, b) = (low.get(self.column), -high.get(self.column));
            let mut pair = vec![low, high];
            dark_shadow(&mut pair, self.column);
            pair[0].tighten();
            let (sum, gap) = (sum_text(&[(first, b.clone()), (second, a.clone())]), (&a - 1) * (&b - 1));
            let remark = format!("{sum}, with ({a} - 1)({b} - 1) = {gap} to spare");
            self.listing.add(0, self.listing.bound(&pair[0]), words(&remark));
            dark.append(&mut pair);
        }
        dark
    }

    /// One line for the splinters along each bound.
    fn splinters(&mut self, rows: &[Row]) {
        let Some(splinters) = splinters(rows, self.column, MOST_SPLINTERS) else {
            return self.say(&format!("More than {MOST_SPLINTERS} splinters hold the other points that have a "), ".");
        };
        self.say("Any other point that has a value for ", " lies on a splinter, close to a bound:");
        for run in splinters.chunk_by(|a, b| a - 1 == *b) {
            let (form, is_lower) = oriented(&run[0]);
            let mut ends =
                [&run[0], &run[run.len() - 1]].map(|row| if is_lower { -row.offset() } else { row.offset() });
            ends.rotate_left(usize::from(!is_lower));
            let [least, most]: [Int; 2] = ends;
            let mut formula = Phrase::default();
            if run.len() > 1 {
                formula.integer(&least);
                formula.sign(Sign::AtMost);
            }
            let sign = if run.len() > 1 { Sign::AtMost } else { Sign::Equal };
            formula.append(&self.listing.spelled(&Sides { left: form, sign, right: Row::constant(most) }));
            let bound = self.bounds.iter().flatten().find(|(row, _)| *row == run[0]).map_or(0, |(_, line)| line.0);
            self.listing.add(0, formula, words(&format!("{} along ({bound})", counted(run.len(), "splinter"))));
        }
    }

    /// Says whether the real shadow has a point that the projection lacks.
    fn compare(&mut self, real: Vec<Row>, rows: Vec<Row>) -> Result<()> {
        let width = self.listing.body.variables.len();
        let projected =
            |rows| Conjunct::new(width, System::of_inequalities(rows)).project_out(self.column..self.column + 1);
        let [real, exact] = [real, rows].map(|rows| Vec::from_iter(projected(rows).simplified()));
        let Some(point) = subtract(&real, &exact)?.first().map(Conjunct::find_point).transpose()?.flatten() else {
            self.say("Here each point of the real shadow has a value for ", ", so that is exact after all.");
            return Ok(());
        };
        let mut line = Line::sentence("The real shadow is not exact: ");
        for (position, column) in (0..width).filter(|&column| column != self.column).enumerate() {
            line.remark.put(Role::Plain, if position == 0 { "at " } else { ", " });
            self.listing.write_name(&mut line.remark, column);
            line.remark.sign(Sign::Equal);
            line.remark.integer(&point.get(position));
        }
        line.remark
            .put(Role::Plain, if width > 1 { " it holds, but no integer " } else { "it holds, but no integer " });
        self.listing.write_name(&mut line.remark, self.column);
        line.remark.put(Role::Plain, " fits.");
        self.listing.lines.push(line);
        Ok(())
    }
}
