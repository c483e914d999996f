//! Reads and writes `rat:` sets and maps.

use super::condition::Condition;
use super::constraint::{Bound, Constraint, arrange, write_conjunction, write_separated};
use super::names::{Columns, Names};
use super::print::{write_parameters, write_space};
use super::reader::{Read, Reader};
use super::syntax::{Literal, Problem, Span};
use crate::analysis::rational::{Rational, Region};
use crate::budget;
use crate::num::Row;
use crate::set::{Name, Space, Union};
use crate::solve::{Polyhedron, System};

/// Reads a literal in which some piece is rational. The others stand for their integer points.
pub(super) fn read_rational<'r>(literal: &'r Literal<'r>, mut reader: Reader<'r, '_>) -> Read<Rational> {
    let (mut regions, mut integer_parts) = (Vec::new(), Vec::new());
    for piece in &literal.pieces {
        if piece.value.is_some() {
            return Err(not_rational(piece.span, "a polynomial").into());
        }
        if !piece.rational {
            integer_parts.push(reader.relation(piece)?);
            continue;
        }
        let (space, condition) = reader.piece(piece)?;
        let (dims, width) = (reader.params.len() + space.len(), reader.locals.width());
        if (dims..width).any(|column| reader.locals.floor(column).is_some()) {
            return Err(not_rational(piece.span, "`floor`, `ceil`, `mod` or a stride").into());
        }
        let mut pieces = Vec::new();
        for system in restrict(vec![System::default()], &condition, piece.span)? {
            pieces.extend(Polyhedron::shadow(width, system, dims..width)?);
        }
        regions.push(Region { space, pieces });
    }
    let params = reader.finish();
    let points = Rational::with_points_of(&Union::new(params.clone(), integer_parts))?;
    Ok(Rational::new(params, regions).union(&points)?)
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
        Condition::Exists(_, body) => return restrict(systems, body, span),
        Condition::NotExists(..) => return Err(not_rational(span, "`not exists`").into()),
    }
    Ok(systems)
}

fn not_rational(span: Span, what: &str) -> Problem {
    Problem::new(span, format!("a `rat:` piece cannot hold {what}"))
        .with_help("leave out `rat:` for the integer points")
}

pub fn write_rational(out: &mut String, rational: &Rational) {
    write_parameters(out, rational.params());
    out.push_str("{ ");
    let pieces = rational.regions().iter().flat_map(|region| region.pieces.iter().map(|piece| (&region.space, piece)));
    write_separated(out, "; ", pieces, |out, (space, piece)| {
        write_piece(out, rational.params(), space, piece.system())
    });
    out.push_str(" }");
}

fn write_piece(out: &mut String, params: &[Name], space: &Space, system: &System) {
    let names = Names::new(params, space);
    let columns = Columns { names: &names, floors: &[] };
    let defines = |row: &&Row| row.last().is_some_and(|last| last >= params.len() && row.get(last).is_one());
    let (definitions, equalities): (Vec<&Row>, Vec<&Row>) = system.equalities.iter().partition(defines);
    out.push_str("rat: ");
    write_space(out, space, &mut |out, position, is_named| {
        let column = params.len() + position;
        let Some(definition) = definitions.iter().find(|row| row.last() == Some(column)) else {
            return out.push_str(names.get(column));
        };
        if is_named {
            out.extend([names.get(column), " = "]);
        }
        columns.write_affine(out, &(Row::var(column) - *definition));
    });
    let mut constraints = arrange(columns, equalities, &system.inequalities);
    for constraint in &mut constraints {
        if let Constraint::Between(lower, _, upper) = constraint {
            close(lower, 1);
            close(upper, -1);
        }
    }
    if !constraints.is_empty() || space.is_params() {
        out.push_str(" : ");
        write_conjunction(out, columns, &constraints);
    }
}

/// Writes `x > 0` as `x >= 1`, since the two differ among fractions.
fn close(bound: &mut Option<Bound>, step: i64) {
    if let Some(bound) = bound.as_mut().filter(|bound| bound.is_strict) {
        *bound = Bound { value: &bound.value + step, is_strict: false };
    }
}
