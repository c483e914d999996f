//! Writes `rat:` sets and maps.

use zpoly_sets::geometry::rational::Rational;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Name, Part, Space};
use zpoly_sets::solve::System;

use super::constraint::{Bound, Constraint, arrange, write_conjunction};
use super::names::{Columns, Names};
use super::sink::{Role, Sign, Sink};
use super::{write_literal, write_space};

pub fn write_rational(out: &mut impl Sink, rational: &Rational) {
    let pieces = rational.parts().iter().flat_map(|part| part.disjuncts().iter().map(|piece| (part.space(), piece)));
    write_literal(out, rational.params(), pieces, |out, (space, piece)| {
        write_piece(out, rational.params(), space, piece.system())
    });
}

fn write_piece(out: &mut impl Sink, params: &[Name], space: &Space, system: &System) {
    let names = Names::new(params, space);
    let columns = Columns { names: &names, floors: &[] };
    let defines = |row: &&Row| row.last().is_some_and(|last| last >= params.len() && row.get(last).is_one());
    let (definitions, equalities): (Vec<&Row>, Vec<&Row>) = system.equalities.iter().partition(defines);
    out.sign(Sign::Rational);
    write_space(out, space, &mut |out, position, is_named| {
        let column = params.len() + position;
        let Some(definition) = definitions.iter().find(|row| row.last() == Some(column)) else {
            return out.put(Role::Variable, names.get(column));
        };
        if is_named {
            out.put(Role::Variable, names.get(column));
            out.sign(Sign::Equal);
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
        out.sign(Sign::SuchThat);
        write_conjunction(out, columns, &constraints);
    }
}

/// Writes `x > 0` as `x >= 1`, since the two differ among fractions.
fn close(bound: &mut Option<Bound>, step: i64) {
    if let Some(bound) = bound.as_mut().filter(|bound| bound.is_strict) {
        *bound = Bound { value: &bound.value + step, is_strict: false };
    }
}
