//! Expressions of C, which use the macros `floord`, `min` and `max` as generated loops do.

use zpoly_notation::c_names::identifiers;
use zpoly_notation::print::atoms::Atoms;
use zpoly_notation::print::dialect::{Dialect, Speller, sides};
use zpoly_notation::print::function::Spelled;
use zpoly_notation::print::names::Names;
use zpoly_notation::readable;
use zpoly_notation::readable::chains::Numbers;
use zpoly_sets::budget;
use zpoly_sets::count::{Piecewise, Polynomial, Quasi};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Floor, Name, Space, coalesce, normal_form};
use zpoly_sets::solve::FunctionPiece;

use super::style::{Format, several_spaces};

/// `condition ? (value) : ... : 0`
pub fn function<T: Spelled>(function: &Piecewise<T>) -> Result<String> {
    let part = match function.parts() {
        [] => return Ok("0".into()),
        [only] => only,
        parts => return Err(several_spaces(Format::C, parts.len(), function.params(), &parts[0].space)),
    };
    let names = c_names(function.params(), &part.space);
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

/// The value of a function on `space`, or `{a, b}` for several outputs. A comment has its domain.
pub fn index_expressions(params: &[Name], space: &Space, pieces: &[FunctionPiece]) -> Result<String> {
    let Some(last) = pieces.last() else {
        return Err(Error::invalid("the map is empty, so it has no index expressions"));
    };
    let names = Names::given(c_names(params, space));
    let mut outputs = vec![String::new(); last.values.len()];
    for piece in pieces {
        let is_last = std::ptr::eq(piece, last);
        let test = test(&piece.domain, &names);
        for (output, value) in outputs.iter_mut().zip(values(piece, &names)?) {
            *output += &if is_last { value } else { format!("{test} ? {value} : ") };
        }
    }
    let expressions = if outputs.len() == 1 { outputs.concat() } else { format!("{{{}}}", outputs.join(", ")) };
    let domain =
        normal_form(&coalesce(&pieces.iter().filter_map(|it| it.domain.clone().simplified()).collect::<Vec<_>>())?)?;
    let condition = readable::condition::condition(&domain, &names, Numbers::Integers)?;
    Ok(expressions + &condition.map(|condition| format!(" /* where {condition} */")).unwrap_or_default())
}

/// An identifier for each parameter and coordinate.
fn c_names(params: &[Name], space: &Space) -> Vec<String> {
    let names = Names::new(params, space);
    identifiers(&(0..names.dims()).map(|column| names.get(column)).collect::<Vec<_>>())
}

fn values(piece: &FunctionPiece, names: &Names) -> Result<Vec<String>> {
    let mut atoms = Atoms::new(piece.domain.dims(), piece.domain.floors(), 0);
    let values: Vec<Row> = piece.values.iter().map(|value| atoms.shortened(value)).collect();
    let mut natural = Vec::new();
    for atom in atoms.iter() {
        let mut negative = piece.domain.clone();
        negative.add_inequality(atom.numerator.complement());
        if negative.simplified().map_or(Ok(true), |negative| negative.is_empty())? {
            natural.push(atom.numerator.clone());
        }
    }
    let speller = Speller { names, atoms: &atoms, dialect: Dialect::C { natural: &natural } };
    Ok(values.iter().map(|value| speller.sum(value)).collect())
}

/// The test for a piece of an index expression.
fn test(set: &Conjunct, names: &Names) -> String {
    let mut atoms = Atoms::new(set.dims(), set.floors(), 0);
    let rows = set.equalities().iter().map(|row| (row, "==")).chain(set.inequalities().iter().map(|row| (row, ">=")));
    let comparisons = rows.map(|(row, sign)| {
        let (greater, lesser) = sides(&atoms.shortened(row));
        let speller = Speller { names, atoms: &atoms, dialect: Dialect::C { natural: &[] } };
        format!("{} {sign} {}", speller.sum(&greater), speller.sum(&lesser))
    });
    if set.is_universe() { "1".into() } else { comparisons.collect::<Vec<_>>().join(" && ") }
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
    sum(&Polynomial::from(row), columns)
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
