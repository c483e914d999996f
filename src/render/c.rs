//! Expressions of C, which use the macros `floord`, `min` and `max` as generated loops do.

use super::{Format, several_spaces};
use crate::budget;
use crate::count::{Piecewise, Polynomial, Quasi};
use crate::error::Result;
use crate::notation::c_names::identifiers;
use crate::notation::print::function::Spelled;
use crate::notation::print::names::Names;
use crate::num::{Int, Row};
use crate::set::{Conjunct, Floor};

/// `condition ? (value) : ... : 0`
pub fn function<T: Spelled>(function: &Piecewise<T>) -> Result<String> {
    let part = match function.parts() {
        [] => return Ok("0".into()),
        [only] => only,
        parts => return Err(several_spaces(Format::C, parts.len(), function.params(), &parts[0].space)),
    };
    let names = Names::new(function.params(), &part.space);
    let names = identifiers(&(0..names.dims()).map(|column| names.get(column)).collect::<Vec<_>>());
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

fn condition(set: &Conjunct, names: &[String]) -> String {
    let columns = with_floors(names, set.floors());
    let equalities = set.equalities().iter().map(|row| affine(row, &columns) + " == 0");
    let inequalities = set.inequalities().iter().map(|row| affine(row, &columns) + " >= 0");
    equalities.chain(inequalities).collect::<Vec<_>>().join(" && ")
}

/// One division comes last, so that it is exact wherever the value is an integer.
fn quasi(function: &Quasi, names: &[String]) -> String {
    if let Some(infinity) = function.infinity() {
        return ["-INFINITY", "NAN", "INFINITY"][(infinity.sign() + 1) as usize].into();
    }
    let denominator = function.polynomial().denominator();
    let text = sum(function.polynomial(), &with_floors(names, function.floors()));
    if denominator.is_one() { text } else { format!("({text})/{denominator}") }
}

/// The expression of each column.
fn with_floors(names: &[String], floors: &[Floor]) -> Vec<String> {
    let mut columns = names.to_vec();
    for floor in floors {
        columns.push(format!("floord({}, {})", affine(&floor.numerator, &columns), floor.denominator));
    }
    columns
}

fn affine(row: &Row, columns: &[String]) -> String {
    sum(&Polynomial::quotient(row, &Int::ONE), columns)
}

/// The numerator of `polynomial`.
fn sum(polynomial: &Polynomial, columns: &[String]) -> String {
    let mut out = String::new();
    for (monomial, coefficient) in polynomial.terms() {
        out += match (out.is_empty(), coefficient.signum() < 0) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        let size = Some(coefficient.abs()).filter(|size| monomial.is_empty() || !size.is_one());
        let variables = monomial.iter().map(|&column| columns[column as usize].clone());
        out += &size.iter().map(Int::to_string).chain(variables).collect::<Vec<_>>().join(" * ");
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
