//! A point that refutes a claim, with each constraint evaluated at it.

use zpoly_notation::interpret::written::Sides;
use zpoly_notation::print::sink::{Role, Sign, Sink, join};
use zpoly_sets::num::Row;

use super::listing::Listing;
use super::{Explanation, Line, words};
use crate::claim::Piece;

impl Explanation {
    /// Shows the constraints of `piece` at `point`, which has a value for each variable that is no floor.
    pub(super) fn add_witness(&mut self, title: &str, piece: &Piece, mut point: Row) {
        for (column, floor) in piece.body.floors() {
            point.set(column, floor.at(&point));
        }
        let mut listing = Listing::of(&piece.inlined());
        let point = Row::from_coefficients(listing.origins.iter().map(|&column| point.get(column)));
        let values: Vec<_> = listing.names().into_iter().zip(0..).map(|(name, at)| (name, point.get(at))).collect();
        let mut place = words(if values.is_empty() { "Everywhere" } else { "At " });
        join(&mut place, Sign::Comma, &values, |out, (name, value)| {
            out.put(Role::Variable, name);
            out.sign(Sign::Equal);
            out.integer(value);
        });
        place.put(Role::Plain, ":");
        for (sides, source) in listing.given() {
            let [left, right] = [&sides.left, &sides.right].map(|side| Row::constant(side.at(&point)));
            let mut remark = listing.spelled(&Sides { left, sign: sides.sign, right });
            let holds = sides.rows().iter().all(|row| !row.at(&point).is_negative());
            let formula = listing.spelled(&sides);
            if holds && listing.lines.iter().any(|line| line.formula == formula) {
                continue;
            }
            remark.put(Role::Plain, if holds { " holds" } else { " FAILS" });
            remark.put(Role::Plain, if source.text().is_empty() { "" } else { "; " });
            remark.append(&source);
            listing.add(0, formula, remark);
        }
        let mut heading = Line::sentence("A witness: ");
        heading.remark.append(&listing.heading(title).remark);
        self.add_paragraph(heading);
        self.lines.push(Line { remark: place, ..Line::default() });
        self.lines.append(&mut listing.lines);
        self.witness = Some(values);
    }
}
