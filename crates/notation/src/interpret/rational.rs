//! Reads `rat:` sets and maps.

use zpoly_sets::budget;
use zpoly_sets::geometry::rational::{Rational, RationalRelation};
use zpoly_sets::set::Union;
use zpoly_sets::solve::{Polyhedron, System};

use super::condition::Condition;
use super::context::Read;
use super::scope::Reader;
use crate::syntax::{Problem, Span};

impl Reader<'_, '_> {
    /// Reads a literal in which some piece is rational. The others stand for their integer points.
    pub fn rational(mut self) -> Read<Rational> {
        let (mut parts, mut integer_parts) = (Vec::new(), Vec::new());
        for piece in &self.literal.pieces {
            if !piece.rational {
                integer_parts.push(self.relation(piece)?);
                continue;
            }
            let (space, condition) = self.piece(piece)?;
            let (dims, width) = (self.params.len() + space.len(), self.locals.width());
            if (dims..width).any(|column| self.locals.floor(column).is_some()) {
                return Err(not_rational(piece.span, "`floor`, `ceil`, `mod` or a stride").into());
            }
            let mut pieces = Vec::new();
            for system in restrict(vec![System::default()], &condition, piece.span)? {
                pieces.extend(Polyhedron::shadow(width, system, dims..width)?);
            }
            parts.push(RationalRelation::new(space, pieces));
        }
        let params = self.finish();
        let points = Rational::with_points_of(&Union::new(params.clone(), integer_parts))?;
        Ok(Rational::new(params, parts).union(&points))
    }
}

/// The parts of `systems` where `condition` holds. Each existential has a column of its own.
fn restrict(mut systems: Vec<System>, condition: &Condition, span: Span) -> Read<Vec<System>> {
    budget::check()?;
    match condition {
        Condition::Zero(row) => systems.iter_mut().for_each(|system| system.equalities.push(row.clone())),
        Condition::NonNegative(row) => systems.iter_mut().for_each(|system| system.inequalities.push(row.clone())),
        Condition::All(parts) => return parts.iter().try_fold(systems, |systems, part| restrict(systems, part, span)),
        Condition::Any(branches) => {
            let each = branches.iter().map(|branch| restrict(systems.clone(), branch, span));
            return Ok(each.collect::<Read<Vec<_>>>()?.concat());
        }
        Condition::Neither(parts) => {
            return parts.iter().try_fold(systems, |systems, part| restrict(systems, &part.clone().negated(), span));
        }
        Condition::Exists(_, body) => return restrict(systems, body, span),
        Condition::NotExists(..) => return Err(not_rational(span, "`not exists` or `forall`").into()),
    }
    Ok(systems)
}

fn not_rational(span: Span, what: &str) -> Problem {
    Problem::new(span, format!("a `rat:` piece cannot hold {what}"))
        .with_help("leave out `rat:` for the integer points")
}
