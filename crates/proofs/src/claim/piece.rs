//! The convex pieces of a set or a map, and the operations that a proof can follow.

use std::ops::Range;

use zpoly_notation::interpret::written::{Local, Sides, WrittenPiece};
use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Name, Space, Tuple, Union, without_existentials};

use super::{Conjunction, Constraint, Variable, View};

/// Each piece becomes a case of the proof.
const MOST_PIECES: usize = 10_000;

/// The points of a space whose coordinates extend to a solution of `body`.
#[derive(Clone)]
pub struct Piece {
    pub space: Space,
    /// The column of each coordinate.
    pub coordinates: Vec<usize>,
    pub body: Conjunction,
}

/// The part of a piece that another set can restrict.
#[derive(Clone, Copy)]
pub enum Side {
    Whole,
    Parameters,
    Domain,
    Range,
}

impl Piece {
    /// The columns are the parameters, the coordinates and the `locals`.
    fn new(params: &[Name], space: &Space, locals: Vec<Variable>, constraints: Vec<Constraint>) -> Piece {
        let names = space.input().into_iter().chain(space.output()).flat_map(Tuple::variables);
        let variables = params.iter().cloned().map(Variable::Parameter).chain(names.cloned().map(Variable::Unknown));
        let body = Conjunction { variables: variables.chain(locals).collect(), constraints };
        Piece { space: space.clone(), coordinates: (params.len()..params.len() + space.len()).collect(), body }
    }

    fn of_conjunct(params: &[Name], space: &Space, set: &Conjunct, source: &str) -> Piece {
        let floors = set.floors().iter().cloned().map(Variable::Floor);
        let locals = floors.chain(set.existential_columns().map(|_| Variable::Unknown(None))).collect();
        let rows =
            set.equalities().iter().map(|row| (row, true)).chain(set.inequalities().iter().map(|row| (row, false)));
        let constraints = rows.map(|(row, is_equality)| Constraint::new(Sides::of_row(row, is_equality), source));
        Piece::new(params, space, locals, constraints.collect())
    }

    /// The space that a set on this `side` has, and the positions of the coordinates that it restricts.
    fn side(&self, side: Side) -> Option<(Space, Range<usize>)> {
        let inputs = self.space.input().map_or(0, Tuple::len);
        Some(match side {
            Side::Whole => (self.space.clone(), 0..self.space.len()),
            Side::Parameters => (Space::params(), 0..0),
            Side::Domain => (Space::set(self.space.ends()?.0.clone()), 0..inputs),
            Side::Range => (Space::set(self.space.ends()?.1.clone()), inputs..self.space.len()),
        })
    }

    /// The columns that are shared if `other` starts with the coordinates that stand at `positions` here.
    pub(crate) fn shared_with(&self, other: &Piece, positions: Range<usize>) -> Vec<(usize, usize)> {
        other.coordinates.iter().copied().zip(self.coordinates[positions].iter().copied()).collect()
    }

    /// The same points without existentials, which cannot be negated. The engine turns them into floors.
    fn without_existentials(&self) -> Result<Vec<Piece>> {
        let is_used = self.body.used();
        let is_existential = |(column, variable): (usize, &Variable)| {
            matches!(variable, Variable::Unknown(_)) && is_used[column] && !self.coordinates.contains(&column)
        };
        if !self.body.variables.iter().enumerate().any(is_existential) {
            return Ok(vec![self.clone()]);
        }
        let source = self.body.constraints.iter().map(|it| &*it.source).find(|it| !it.is_empty()).unwrap_or("a set");
        let source = format!("{source}, with floors for its existentials");
        let points = View::of(&self.body, &self.coordinates).points(self.space.clone(), &self.body.system());
        let sets = without_existentials(points.disjuncts_in(&self.space))?;
        Ok(sets.iter().map(|set| Piece::of_conjunct(points.params(), &self.space, set, &source)).collect())
    }

    /// Appends pieces that together hold the points which none of `holes` has at these `positions`.
    fn carve(mut self, holes: &[&Piece], positions: &Range<usize>, rest: &mut Pieces) -> Result<()> {
        for (index, hole) in holes.iter().enumerate() {
            let (mut inside, shared) = (self.body.clone(), self.shared_with(hole, positions.clone()));
            inside.absorb(&hole.body, &shared);
            if inside.is_empty()? {
                continue;
            }
            let place = self.body.add_variables(&hole.body, &shared);
            for constraint in hole.body.constraints.iter().map(|constraint| constraint.remap(&place)) {
                for failure in constraint.failures() {
                    let mut outside = self.clone();
                    outside.body.constraints.push(failure);
                    outside.carve(&holes[index + 1..], positions, rest)?;
                }
                // The later pieces lie inside this constraint, so that no two overlap.
                self.body.constraints.push(constraint);
            }
            return Ok(());
        }
        rest.push(self)
    }
}

/// A union of pieces. They may be empty, or overlap.
#[derive(Clone, Default)]
pub struct Pieces(pub Vec<Piece>);

impl Pieces {
    /// The disjuncts of a value. If it has none, each of its spaces gets the constraint `0 >= 1`.
    pub fn of_union(union: &Union, source: &str) -> Pieces {
        let mut pieces = Vec::new();
        for part in union.parts() {
            let piece = |set| Piece::of_conjunct(union.params(), part.space(), set, source);
            pieces.extend(part.disjuncts().iter().map(piece));
        }
        if pieces.is_empty() {
            let never = Sides::of_row(&Row::constant(Int::MINUS_ONE), false);
            let never = Constraint::new(never, &format!("{source}, which was found empty when it was computed"));
            pieces.extend(union.spaces().iter().map(|space| Piece::new(&[], space, Vec::new(), vec![never.clone()])));
        }
        Pieces(pieces)
    }

    pub fn of_literal(params: &[Name], written: Vec<WrittenPiece>) -> Pieces {
        let mut pieces = Vec::new();
        for WrittenPiece { space, locals, conjunctions } in written {
            let variable = |local| match local {
                Local::Existential(name) => Variable::Unknown(name),
                Local::Floor(floor) => Variable::Floor(floor),
            };
            let locals: Vec<Variable> = locals.into_iter().map(variable).collect();
            for conjunction in conjunctions {
                let constraints = conjunction.into_iter().map(|sides| Constraint::new(sides, "")).collect();
                pieces.push(Piece::new(params, &space, locals.clone(), constraints));
            }
        }
        Pieces(pieces)
    }

    pub(super) fn push(&mut self, piece: Piece) -> Result<()> {
        budget::check()?;
        if self.0.len() >= MOST_PIECES {
            let help = "explain one space or one disjunct at a time, as `spaces` and `disjuncts` give them";
            return Err(Error::too_large(format!("the proof would have more than {MOST_PIECES} cases")).with_help(help));
        }
        self.0.push(piece);
        Ok(())
    }

    /// Gives `source` to the constraints that have none.
    pub fn named(mut self, source: &str) -> Pieces {
        let constraints = self.0.iter_mut().flat_map(|piece| &mut piece.body.constraints);
        constraints.filter(|it| it.source.is_empty()).for_each(|it| it.source = source.into());
        self
    }

    pub fn union(mut self, other: Pieces) -> Result<Pieces> {
        other.0.into_iter().try_for_each(|piece| self.push(piece)).map(|()| self)
    }

    /// The points whose `side` lies in `other`.
    pub fn restricted(&self, side: Side, other: &Pieces) -> Result<Pieces> {
        let mut both = Pieces::default();
        for piece in &self.0 {
            let Some((space, positions)) = piece.side(side) else { continue };
            for other in other.0.iter().filter(|other| other.space == space) {
                let mut piece = piece.clone();
                piece.body.absorb(&other.body, &piece.shared_with(other, positions.clone()));
                both.push(piece)?;
            }
        }
        Ok(both)
    }

    /// The points whose `side` does not lie in `other`.
    pub fn without(&self, side: Side, other: &Pieces) -> Result<Pieces> {
        let (holes, mut rest) = (other.without_existentials()?, Pieces::default());
        for piece in &self.0 {
            let Some((space, positions)) = piece.side(side) else { continue };
            let holes: Vec<&Piece> = holes.0.iter().filter(|hole| hole.space == space).collect();
            piece.clone().carve(&holes, &positions, &mut rest)?;
        }
        Ok(rest)
    }

    pub(crate) fn without_existentials(&self) -> Result<Pieces> {
        Ok(Pieces(self.0.iter().map(Piece::without_existentials).collect::<Result<Vec<_>>>()?.concat()))
    }

    /// Composition: this map first, then `next`.
    pub fn then(&self, next: &Pieces) -> Result<Pieces> {
        let mut composed = Pieces::default();
        for first in &self.0 {
            let Some((input, middle)) = first.space.ends() else { continue };
            for second in &next.0 {
                let Some((_, output)) = second.space.ends().filter(|(start, _)| *start == middle) else { continue };
                let (mut body, shared) =
                    (first.body.clone(), first.shared_with(second, input.len()..first.space.len()));
                let place = body.absorb(&second.body, &shared);
                let outputs = second.coordinates[middle.len()..].iter().map(|&column| place[column]);
                let coordinates = first.coordinates[..input.len()].iter().copied().chain(outputs).collect();
                composed.push(Piece { space: Space::map(input.clone(), output.clone()), coordinates, body })?;
            }
        }
        Ok(composed)
    }

    pub fn inverse(mut self) -> Pieces {
        for piece in &mut self.0 {
            if let Some((input, output)) = piece.space.ends() {
                piece.coordinates.rotate_left(input.len());
                piece.space = Space::map(output.clone(), input.clone());
            }
        }
        self
    }

    /// The domain or the range. The other coordinates become existentials.
    pub fn only(self, side: Side) -> Pieces {
        let only = |piece: Piece| {
            let (space, positions) = piece.side(side)?;
            Some(Piece { space, coordinates: piece.coordinates[positions].to_vec(), body: piece.body })
        };
        Pieces(self.0.into_iter().filter_map(only).collect())
    }
}
