//! Expressions of C, which use the macros `floord`, `min` and `max` as generated loops do.

use super::Format;
use super::classic::several_spaces;
use crate::budget;
use crate::count::{Piecewise, Polynomial, Quasi};
use crate::error::Result;
use crate::notation::print::function::Spelled;
use crate::notation::print::names::{Columns, Names};
use crate::num::{Int, Ratio, Row};
use crate::set::Conjunct;

/// `condition ? (value) : ... : 0`
pub fn function<T: Spelled>(function: &Piecewise<T>) -> Result<String> {
    let part = match function.parts() {
        [] => return Ok("0".into()),
        [only] => only,
        parts => return Err(several_spaces(Format::C, parts.len(), function.params(), &parts[0].space)),
    };
    let names = Names::new(function.params(), &part.space);
    let mut out = String::new();
    for piece in &part.pieces {
        budget::check()?;
        let candidates = piece.value.functions().iter().map(|candidate| quasi(candidate, &names));
        let fold = piece.value.fold_name().unwrap_or_default();
        let value = candidates.reduce(|a, b| format!("{fold}({a}, {b})")).unwrap_or_default();
        if piece.domain.iter().any(Conjunct::is_universe) {
            return Ok(out + &value);
        }
        let cases: Vec<_> = piece.domain.iter().map(|set| condition(set, &names)).collect();
        let test = if cases.len() == 1 { cases.concat() } else { format!("({})", cases.join(") || (")) };
        out += &format!("({test}) ? ({value}) : ");
    }
    Ok(out + "0")
}

fn condition(set: &Conjunct, names: &Names) -> String {
    let columns = Columns { names, floors: set.floors() };
    let equalities = set.equalities().iter().map(|row| affine(row, columns) + " == 0");
    equalities
        .chain(set.inequalities().iter().map(|row| affine(row, columns) + " >= 0"))
        .collect::<Vec<_>>()
        .join(" && ")
}

/// One division comes last, so that it is exact wherever the value is an integer.
fn quasi(function: &Quasi, names: &Names) -> String {
    if let Some(infinity) = function.infinity() {
        return ["-INFINITY", "NAN", "INFINITY"][(infinity.sign() + 1) as usize].into();
    }
    let denominator = function.polynomial().denominator();
    let whole = function.polynomial().scaled(&Ratio::new(denominator.clone(), Int::ONE));
    let text = sum(&whole, Columns { names, floors: function.floors() });
    if denominator.is_one() { text } else { format!("({text})/{denominator}") }
}

fn affine(row: &Row, columns: Columns) -> String {
    sum(&Polynomial::quotient(row, &Int::ONE), columns)
}

/// The coefficients are integers.
fn sum(polynomial: &Polynomial, columns: Columns) -> String {
    let factor = |column: usize| match columns.floor(column) {
        Some(floor) => format!("floord({}, {})", affine(&floor.numerator, columns), floor.denominator),
        None => columns.names.get(column).replace('\'', "_prime"),
    };
    let mut out = String::new();
    for (monomial, coefficient) in polynomial.terms() {
        out += [[" + ", " - "], ["", "-"]][usize::from(out.is_empty())][usize::from(coefficient.signum() < 0)];
        let size = Some(coefficient.numerator().abs()).filter(|size| monomial.is_empty() || !size.is_one());
        let factors = size.iter().map(Int::to_string).chain(monomial.iter().map(|&column| factor(column as usize)));
        out += &factors.collect::<Vec<_>>().join(" * ");
    }
    if out.is_empty() { "0".into() } else { out }
}

/// A string literal.
pub fn string(text: &str) -> String {
    let escaped = |character: char| match character {
        // `?` could start a trigraph.
        '"' | '\\' | '?' => format!("\\{character}"),
        _ if character.is_control() => character.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
        _ => character.into(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
