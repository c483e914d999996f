//! Functions as expressions of C, which use the macros `floord`, `min` and `max` as generated loops do.

mod fractions;

use std::slice::from_ref;

use fractions::is_always_integer;
use zpoly_notation::c::{Expression, IndexWriter, Infix, Prefix, identifiers, polynomial};
use zpoly_notation::print::atoms::{Atoms, Division, XorAs};
use zpoly_notation::print::dialect::sides;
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

/// `(condition) ? (value) : ... : 0`, or `NAN` at the end for a function that is undefined there.
pub fn function<T: Spelled>(function: &Piecewise<T>) -> Result<String> {
    let mut otherwise = if function.is_partial() { no_number("NAN") } else { Expression::number(0) };
    let part = match function.parts() {
        [] => return Ok(otherwise.to_string()),
        [only] => only,
        parts => return Err(several_spaces(Format::C, parts.len(), function.params(), &parts[0].space)),
    };
    let names: Vec<_> = c_names(function.params(), &part.space).into_iter().map(Expression::word).collect();
    let mut cases = Vec::new();
    for piece in &part.pieces {
        budget::check()?;
        let candidates = piece.value.functions().iter().map(|candidate| quasi(candidate, &piece.domain, &names));
        let candidates = candidates.collect::<Result<Vec<_>>>()?.into_iter();
        let fold = piece.value.fold_name().unwrap_or_default();
        let Some(value) = candidates.reduce(|a, b| Expression::call(fold, [a, b])) else { continue };
        let test = match &piece.domain[..] {
            sets if sets.iter().any(Conjunct::is_universe) => {
                otherwise = value;
                break;
            }
            [only] => Some(condition(only, &names)),
            sets => Expression::joined(Infix::Or, sets.iter().map(|set| condition(set, &names).parenthesized())),
        };
        cases.extend(test.map(|test| [test.parenthesized(), value.parenthesized()]));
    }
    Ok(Expression::Choice(cases, Box::new(otherwise)).to_string())
}

/// The value of a function on `space`, or `{a, b}` for several outputs. A comment has its domain.
pub fn index_expressions(params: &[Name], space: &Space, pieces: &[FunctionPiece]) -> Result<String> {
    let Some((last, earlier)) = pieces.split_last() else {
        return Err(Error::invalid("the map is empty, so it has no index expressions"));
    };
    let names = Names::given(c_names(params, space));
    let mut cases = vec![Vec::new(); last.values.len()];
    for piece in earlier {
        let test = test(&piece.domain, &names);
        cases.iter_mut().zip(values(piece, &names)?).for_each(|(cases, value)| cases.push([test.clone(), value]));
    }
    let choice = |(cases, otherwise)| Expression::Choice(cases, Box::new(otherwise));
    let mut outputs: Vec<_> = cases.into_iter().zip(values(last, &names)?).map(choice).collect();
    let expression = if outputs.len() == 1 { outputs.remove(0) } else { Expression::Braces(outputs) };
    let domain =
        normal_form(&coalesce(&pieces.iter().filter_map(|it| it.domain.clone().simplified()).collect::<Vec<_>>())?)?;
    let condition = readable::condition::condition(&domain, &names, Numbers::Integers)?;
    Ok(expression.to_string() + &condition.map(|condition| format!(" /* where {condition} */")).unwrap_or_default())
}

/// An identifier for each parameter and coordinate.
fn c_names(params: &[Name], space: &Space) -> Vec<String> {
    let names = Names::new(params, space);
    identifiers(&(0..names.dims()).map(|column| names.get(column)).collect::<Vec<_>>())
}

fn values(piece: &FunctionPiece, names: &Names) -> Result<Vec<Expression>> {
    let (atoms, values) = Atoms::of_formulas(&piece.domain, &piece.values, from_ref(&piece.domain), XorAs::Operator);
    let (mut natural, mut expressions) = (Vec::new(), Vec::new());
    for value in &values {
        add_natural_atoms(value, &atoms, &piece.domain, &mut natural)?;
        let has_shifts = value.columns().any(|column| atoms.xor(column).is_some());
        expressions.push(IndexWriter { names, atoms: &atoms, natural: &natural, has_shifts }.sum(value));
    }
    Ok(expressions)
}

/// Lists the atoms in `row`, at any depth, whose numerators are never negative on `domain`.
fn add_natural_atoms(row: &Row, atoms: &Atoms, domain: &Conjunct, natural: &mut Vec<usize>) -> Result<()> {
    for column in row.columns() {
        for operand in atoms.xor(column).iter().flat_map(|xor| &xor.operands) {
            add_natural_atoms(operand, atoms, domain, natural)?;
        }
        let Some(atom) = atoms.get(column).filter(|_| !natural.contains(&column)) else { continue };
        add_natural_atoms(&atom.operand, atoms, domain, natural)?;
        // The numerator of a digit has other digits in it, which the domain has no columns for.
        let is_natural_digit = |(digit, factor): (usize, Int)| {
            let is_remainder = atoms.get(digit).is_some_and(|atom| atom.division == Division::Remainder);
            digit < domain.width() || factor.is_positive() && (is_remainder || natural.contains(&digit))
        };
        let mut negative = domain.clone();
        negative.add_inequality(atom.numerator.truncated(domain.width()).complement());
        if atom.numerator.terms().all(is_natural_digit) && negative.simplified().map_or(Ok(true), |it| it.is_empty())? {
            natural.push(column);
        }
    }
    Ok(())
}

/// The test for a piece of an index expression.
fn test(set: &Conjunct, names: &Names) -> Expression {
    let mut atoms = Atoms::new(set.dims(), set.floors(), 0);
    all_constraints(set, &mut |row| {
        let (greater, lesser) = sides(&atoms.shortened(row));
        let writer = IndexWriter { names, atoms: &atoms, natural: &[], has_shifts: false };
        [writer.sum(&greater), writer.sum(&lesser)]
    })
}

fn condition(set: &Conjunct, names: &[Expression]) -> Expression {
    let columns = with_floors(names, set.floors());
    all_constraints(set, &mut |row| [polynomial(&Polynomial::from(row), &columns), Expression::number(0)])
}

/// The constraints of `set`, each as a comparison of its two `sides`.
fn all_constraints(set: &Conjunct, sides: &mut dyn FnMut(&Row) -> [Expression; 2]) -> Expression {
    let equalities = set.equalities().iter().map(|row| (row, Infix::Equal));
    let comparisons =
        equalities.chain(set.inequalities().iter().map(|row| (row, Infix::AtLeast))).map(|(row, sign)| {
            let [left, right] = sides(row);
            left.infix(sign, right)
        });
    Expression::joined(Infix::And, comparisons).unwrap_or(Expression::number(1))
}

/// One division comes last. It is one of integers only if the value is an integer all over `domain`.
fn quasi(function: &Quasi, domain: &[Conjunct], names: &[Expression]) -> Result<Expression> {
    if let Some(infinity) = function.infinity() {
        let size = no_number(if infinity.sign() == 0 { "NAN" } else { "INFINITY" });
        return Ok(if infinity.sign() < 0 { size.prefixed(Prefix::Minus) } else { size });
    }
    let denominator = function.polynomial().denominator();
    let numerator = polynomial(function.polynomial(), &with_floors(names, function.floors()));
    let divisor = match denominator.is_one() {
        true => return Ok(numerator),
        false if is_always_integer(function, domain)? => Expression::Number(denominator.clone()),
        false => Expression::word(format!("{denominator}.0L")),
    };
    Ok(numerator.parenthesized().infix(Infix::Over, divisor))
}

/// `NAN` or `INFINITY`. These are of type `float`, to which the other arms of a `?:` would be rounded.
fn no_number(name: &str) -> Expression {
    Expression::word(name).cast("long double")
}

/// The expression of each column.
fn with_floors(names: &[Expression], floors: &[Floor]) -> Vec<Expression> {
    let mut columns = names.to_vec();
    for floor in floors {
        let numerator = polynomial(&Polynomial::from(&floor.numerator), &columns);
        columns.push(Expression::call("floord", [numerator, Expression::Number(floor.denominator.clone())]));
    }
    columns
}

pub fn string(text: &str) -> String {
    Expression::string(text).to_string()
}
