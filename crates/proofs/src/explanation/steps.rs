//! A refutation as a checked proof, and as lines for a reader.

use zpoly_notation::print::phrase::Phrase;
use zpoly_notation::print::sink::{Role, Sign, Sink, join};
use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};

use super::listing::{Listing, Reference, oriented, sum_text};
use super::words;
use crate::claim::Piece;
use crate::proof::{Proof, Step};
use crate::search::{Refutation, refute};

/// The proof that `piece` is empty, and the lines that show it. Constraints that it does not need are left out.
pub fn prove(piece: &Piece) -> Result<(Listing, Proof)> {
    let mut piece = piece.inlined();
    let mut listing = Listing::of(&piece);
    // Without a constraint there may be fewer floors and variables, and then a shorter proof.
    let (given, refutation) = loop {
        let given = listing.add_given();
        let refutation = refute(&given.iter().map(|(row, _)| row.clone()).collect::<Vec<_>>())?;
        let first = listing.lines.len() - piece.body.constraints.len();
        let is_used = |line: usize| (0..given.len()).any(|at| given[at].1.0 == line && refutation.uses(at));
        let (count, mut line) = (piece.body.constraints.len(), first);
        piece.body.constraints.retain(|_| {
            line += 1;
            is_used(line)
        });
        if piece.body.constraints.len() == count {
            break (given, refutation);
        }
        listing = Listing::of(&piece);
    };
    let variables = listing.names();
    let rows = given.iter().map(|(row, _)| entries(row, variables.len())).collect();
    let places = (0..given.len()).collect();
    let mut writer = Writer { listing, rows: given, places, width: variables.len() };
    let proof = Proof { steps: writer.steps(&refutation, 0)?, variables, given: rows };
    assert_eq!(proof.check(), Ok(()), "the search has found a wrong proof");
    Ok((writer.listing, proof))
}

/// `width` coefficients, then the constant.
fn entries(row: &Row, width: usize) -> Vec<Int> {
    (0..width).map(|column| row.get(column)).chain([row.offset()]).collect()
}

struct Writer {
    listing: Listing,
    /// The rows of the present branch, each with its line.
    rows: Vec<(Row, Reference)>,
    /// For each position on the search's stack, that among `rows`.
    places: Vec<usize>,
    width: usize,
}

impl Writer {
    fn steps(&mut self, mut refutation: &Refutation, depth: usize) -> Result<Vec<Step>> {
        let (start, mut steps) = (self.rows.len(), Vec::new());
        loop {
            budget::check()?;
            match refutation {
                Refutation::Cut { sum, position, rest } => {
                    steps.push(self.sum(sum, depth));
                    self.place_last(*position);
                    refutation = rest;
                }
                Refutation::Contradiction(sum) => {
                    steps.push(self.sum(sum, depth));
                    break;
                }
                Refutation::Split { row, position, branches } => {
                    let (number, then) = self.branch(row.clone(), *position, "suppose so", &branches[0], depth + 1)?;
                    let remark = format!("since ({number}) is impossible");
                    let (_, otherwise) = self.branch(row.complement(), *position, &remark, &branches[1], depth)?;
                    steps.push(Step::Split { row: entries(row, self.width), then, otherwise });
                    break;
                }
            }
        }
        self.rows.truncate(start);
        Ok(steps)
    }

    /// The number of the line that assumes `row`, and the steps from there.
    fn branch(
        &mut self,
        row: Row,
        position: usize,
        remark: &str,
        rest: &Refutation,
        depth: usize,
    ) -> Result<(usize, Vec<Step>)> {
        let number = self.listing.add(depth, self.listing.bound(&row), words(remark));
        self.rows.push((row, (number, false)));
        self.place_last(position);
        let steps = self.steps(rest, depth)?;
        self.rows.pop();
        Ok((number, steps))
    }

    fn place_last(&mut self, position: usize) {
        self.places.resize(self.places.len().max(position + 1), 0);
        self.places[position] = self.rows.len() - 1;
    }

    fn sum(&mut self, terms: &[(usize, Int)], depth: usize) -> Step {
        let terms: Vec<(usize, Int)> = terms.iter().map(|(at, factor)| (self.places[*at], factor.clone())).collect();
        let summands: Vec<_> = terms.iter().map(|(at, factor)| (&self.rows[*at], factor)).collect();
        let (row, remark) = self.listing.summed(&summands);
        let number = self.listing.add(depth, self.listing.bound(&row), remark);
        self.rows.push((row, (number, false)));
        Step::Sum(terms)
    }
}

impl Listing {
    /// The rounded sum of these rows, and how it comes about:
    /// `9 (1) + 13 (3) eliminates y: 190x >= 113, and x is an integer`.
    pub(super) fn summed(&self, summands: &[(&(Row, Reference), &Int)]) -> (Row, Phrase) {
        let mut sum = Row::zero();
        summands.iter().for_each(|((row, _), factor)| sum.add_scaled(factor, row));
        let references: Vec<_> = summands.iter().map(|((_, line), factor)| (*line, (*factor).clone())).collect();
        let mut remark = words(&sum_text(&references));
        let is_eliminated =
            |column: &usize| !sum.uses(*column) && summands.iter().any(|((row, _), _)| row.uses(*column));
        let eliminated: Vec<usize> = (0..self.body.variables.len()).filter(is_eliminated).collect();
        let mut rounded = sum.clone();
        rounded.tighten();
        if sum.is_constant() {
            remark.put(Role::Plain, if sum.offset().is_negative() { ": a contradiction" } else { ": always true" });
            return (rounded, remark);
        } else if !eliminated.is_empty() {
            remark.put(Role::Plain, " eliminates ");
            join(&mut remark, Sign::Comma, eliminated, |out, column| self.write_name(out, column));
        }
        if rounded != sum {
            remark.put(Role::Plain, ": ");
            remark.append(&self.bound(&sum));
        }
        if !sum.offset().is_multiple_of(&sum.content()) {
            remark.put(Role::Plain, ", and ");
            self.write_affine(&mut remark, &oriented(&rounded).0);
            remark.put(Role::Plain, " is an integer");
        }
        (rounded, remark)
    }
}
