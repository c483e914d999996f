//! Splits pairs of statement instances by the first position at which their times differ.

use zpoly_notation::interpret::written::Sides;
use zpoly_notation::print::sink::Sign;
use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::Tuple;

use super::{Constraint, Piece, Pieces};

/// How the time of a pair's first instance compares with that of its second.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Earlier,
    NotEarlier,
    /// Earlier, but only by the last position: the loop there carries the pair.
    EarlierInLastLoop,
}

impl Pieces {
    /// The pairs whose `times`, which all have one length, are in this `order`. A pair without times is left out.
    /// A piece is split no further once it is empty.
    pub fn ordered(&self, order: Order, times: &Pieces, source: &str) -> Result<Pieces> {
        let mut found = Pieces::default();
        let times_of = |instances: Option<&Tuple>| {
            times.0.iter().filter(|time| time.space.input() == instances).collect::<Vec<_>>()
        };
        for pair in &self.0 {
            let (early, late) = (times_of(pair.space.input()), times_of(pair.space.output()));
            if !early.is_empty() && !late.is_empty() && pair.body.is_empty()? {
                found.push(pair.clone())?;
                continue;
            }
            for (first, second) in early.iter().flat_map(|first| late.iter().map(move |second| (first, second))) {
                let (timed, times) = pair.with_times([first, second]);
                timed.split(order, &times, source, &mut found)?;
            }
        }
        Ok(found)
    }
}

impl Piece {
    /// The pairs with a time for each instance, and for each position the two values that the times have there.
    fn with_times(&self, times: [&Piece; 2]) -> (Piece, Vec<[Row; 2]>) {
        let (mut timed, inputs) = (self.clone(), self.space.input().map_or(0, Tuple::len));
        let mut columns = Vec::new();
        for (time, positions) in times.into_iter().zip([0..inputs, inputs..self.space.len()]) {
            let (own, shared) = (positions.len(), self.shared_with(time, positions));
            let place = timed.body.absorb(&time.body, &shared);
            columns.extend(time.coordinates[own..].iter().map(|&column| place[column]));
        }
        let mut values: Vec<Row> = columns.iter().map(|&column| Row::var(column)).collect();
        for column in columns {
            if let Some(value) = timed.body.inline(column) {
                values.iter_mut().for_each(|other| other.substitute(column, &value));
            }
        }
        let (first, second) = values.split_at(values.len() / 2);
        (timed, first.iter().zip(second).map(|(a, b)| [a.clone(), b.clone()]).collect())
    }

    /// Positions at which both times are constants need no case: they only say which statement comes first.
    fn split(mut self, order: Order, times: &[[Row; 2]], source: &str, found: &mut Pieces) -> Result<()> {
        for (position, [left, right]) in times.iter().enumerate() {
            let compared = |sign| Constraint::new(Sides { left: left.clone(), sign, right: right.clone() }, source);
            let is_possible = |it: &Constraint| !it.is_constant() || it.holds_at(&Row::zero());
            let differ = compared(if order == Order::NotEarlier { Sign::Greater } else { Sign::Less });
            if is_possible(&differ) && (order != Order::EarlierInLastLoop || position + 1 == times.len()) {
                let mut decided = self.clone();
                decided.body.constraints.push(differ);
                found.push(decided)?;
            }
            let agree = compared(Sign::Equal);
            if !is_possible(&agree) || position + 1 == times.len() && order != Order::NotEarlier {
                return Ok(());
            }
            self.body.constraints.push(agree);
            if self.body.is_empty()? {
                return found.push(self);
            }
        }
        if order == Order::NotEarlier { found.push(self) } else { Ok(()) }
    }
}
