//! Writes values in the style for people: `1 <= i <= n - 2`, `n * (n + 1)/2`, `[x] -> [x mod 4]`.
//!
//! It is still the notation, so zpoly reads all of it back, and isl the sets and maps that have no `xor`.
//!
//! | Job | Files |
//! |---|---|
//! | Coordinates as expressions | `definitions` |
//! | Constraints | `chains`, and `condition` for `and`, `or` and `exists` |
//! | Polynomials | `polynomial`, `factors` |
//! | Expressions with floors and `mod` | `print::atoms`, `print::dialect` |

pub mod chains;
pub mod condition;
pub mod definitions;
mod factors;
mod polynomial;

use std::slice::from_ref;

use rustc_hash::FxHashMap;
use zpoly_sets::count::{Coordinates, Formula, Piece, Piecewise, Quasi};
use zpoly_sets::error::Result;
use zpoly_sets::geometry::rational::Rational;
use zpoly_sets::set::{Case, Conjunct, FunctionMap, Name, Part as _, Relation, Space, Union};

use super::print::atoms::{Atoms, XorAs};
use super::print::dialect::{Dialect, Speller};
use super::print::function::Spelled;
use super::print::literal::Literal;
use super::print::names::{Names, is_invented};
use super::print::phrase::Phrase;
use super::print::sink::{Group, Role, Sign, Sink, join};
use super::print::{write_parameters, write_space, write_variables};
use chains::Numbers;
use definitions::{Graph, graph_or_layout};

/// The two styles of the notation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    Isl,
    Readable,
}

pub fn phrase(value: Literal) -> Result<Phrase> {
    match value {
        Literal::Union(value) => union(value),
        Literal::FunctionMap(value) => function_map(value),
        Literal::Rational(value) => rational(value),
        Literal::Polynomial(value) => function(value),
        Literal::Fold(value) => function(value),
        Literal::Vertex(value) => vertex(value),
    }
}

/// `[n] -> { clause; ... }`
fn literal(params: &[Name], clauses: &[Phrase]) -> Phrase {
    Phrase::of(|out| {
        write_parameters(out, params);
        out.open(Group::Literal);
        join(out, Sign::Semicolon, clauses, Sink::append);
        out.put(Role::Close(Group::Literal), if clauses.is_empty() { "}" } else { " }" });
    })
}

/// `head : condition`. A set of parameters has no head, and so always shows a condition.
fn clause(mut head: Phrase, condition: Option<Phrase>) -> Phrase {
    if head.text().is_empty() {
        head.put(Role::Sign(Sign::SuchThat), ": ");
        head.append(&condition.unwrap_or_else(|| constant("true")));
    } else if let Some(condition) = condition {
        head.sign(Sign::SuchThat);
        head.append(&condition);
    }
    head
}

fn constant(word: &str) -> Phrase {
    Phrase::of(|out| out.put(Role::Constant, word))
}

/// `S[i, j] -> A[k]`
fn variables(space: &Space, names: &Names) -> Phrase {
    Phrase::of(|out| write_variables(out, space, names))
}

fn union(union: &Union) -> Result<Phrase> {
    let mut clauses = Vec::new();
    for part in union.parts() {
        clauses.append(&mut relation(union.params(), part)?);
    }
    Ok(literal(union.params(), &clauses))
}

/// Disjuncts whose tuples read the same share a clause.
fn relation(params: &[Name], part: &Relation) -> Result<Vec<Phrase>> {
    let names = Names::new(params, part.space());
    if part.disjuncts().is_empty() {
        return Ok(vec![clause(variables(part.space(), &names), Some(constant("false")))]);
    }
    let (mut groups, mut places) = (Vec::<(Phrase, Vec<Conjunct>)>::new(), FxHashMap::default());
    for set in part.disjuncts() {
        let graph = graph_or_layout(set, part)?;
        let head = tuples(&graph, &names, part.space());
        let place = *places.entry(head.text().to_owned()).or_insert(groups.len());
        if place == groups.len() {
            groups.push((head, Vec::new()));
        }
        groups[place].1.push(graph.condition);
    }
    groups
        .into_iter()
        .map(|(head, sets)| Ok(clause(head, condition::phrase(&sets, &names, Numbers::Integers)?)))
        .collect()
}

/// A coordinate with a value shows its name too, as in `[j = 2i]`, unless zpoly invented the name or had to prime it.
fn tuples(graph: &Graph, names: &Names, space: &Space) -> Phrase {
    let values = Vec::from_iter(graph.values.iter().map(|value| value.clone().unwrap_or_default()));
    let (atoms, values) = Atoms::of_formulas(&graph.columns, &values, from_ref(&graph.condition), XorAs::Function);
    let mut out = Phrase::default();
    write_space(&mut out, space, &mut |out, position, is_named| {
        let column = names.dims() - space.len() + position;
        let name = names.get(column);
        if graph.values[column].is_none() {
            return out.put(Role::Variable, name);
        } else if is_named && !is_invented(name, space, position) && !name.ends_with('\'') {
            out.put(Role::Variable, name);
            out.sign(Sign::Equal);
        }
        Speller { names, atoms: &atoms, dialect: Dialect::Readable }.write_sum(out, &values[column]);
    });
    out
}

/// A map whose outputs are all expressions.
fn function_map(function: &FunctionMap) -> Result<Phrase> {
    let (params, mut clauses) = (function.map().params(), Vec::new());
    for (space, cases) in function.parts() {
        let Some((input, output)) = space.ends() else { continue };
        let (inputs, outputs) = (Space::set(input.clone()), Space::set(output.clone()));
        let names = Names::new(params, &inputs);
        for Case { domain, formulas } in cases {
            let (atoms, values) = Atoms::of_formulas(&formulas.domain, &formulas.values, domain, XorAs::Function);
            let speller = Speller { names: &names, atoms: &atoms, dialect: Dialect::Readable };
            let mut head = variables(&inputs, &names);
            head.sign(Sign::Arrow);
            write_space(&mut head, &outputs, &mut |out, position, _| speller.write_sum(out, &values[position]));
            clauses.push(clause(head, condition::phrase(domain, &names, Numbers::Integers)?));
        }
    }
    Ok(literal(params, &clauses))
}

fn rational(rational: &Rational) -> Result<Phrase> {
    let mut clauses = Vec::new();
    for region in rational.parts() {
        let names = Names::new(rational.params(), region.space());
        for piece in region.disjuncts() {
            let rows = [Conjunct::new(piece.dims(), piece.system().clone())];
            let condition = condition::phrase(&rows, &names, Numbers::Fractions)?;
            clauses.push(Phrase::of(|out| {
                out.sign(Sign::Rational);
                out.append(&clause(variables(region.space(), &names), condition));
            }));
        }
    }
    Ok(literal(rational.params(), &clauses))
}

/// A polynomial or a fold.
fn function<T: Spelled>(function: &Piecewise<T>) -> Result<Phrase> {
    piecewise(function, |value, names, space| {
        let formula = fold(value.fold_name(), value.functions(), names)?;
        Ok(if space.is_params() { formula } else { Phrase::joined(Sign::Arrow, &[variables(space, names), formula]) })
    })
}

/// The value of one piece.
pub fn formula(value: &impl Spelled, names: &Names) -> Result<String> {
    fold(value.fold_name(), value.functions(), names).map(Phrase::into_text)
}

/// `max(a, b)`, or without a name just the one candidate.
fn fold(name: Option<&str>, candidates: &[Quasi], names: &Names) -> Result<Phrase> {
    let candidates = Phrase::joined(Sign::Comma, &polynomials(candidates, names)?);
    let Some(name) = name else { return Ok(candidates) };
    Ok(Phrase::of(|out| {
        out.put(Role::Word, name);
        out.append(&candidates.enclosed(Group::Parentheses));
    }))
}

fn polynomials(functions: &[Quasi], names: &Names) -> Result<Vec<Phrase>> {
    functions.iter().map(|function| polynomial::phrase(function, names)).collect()
}

fn vertex(vertex: &Piecewise<Coordinates>) -> Result<Phrase> {
    piecewise(vertex, |point, names, space| {
        let coordinates = polynomials(point.functions(), names)?;
        Ok(Phrase::of(|out| write_space(out, space, &mut |out, position, _| out.append(&coordinates[position]))))
    })
}

/// A literal, in which `head` gives what each piece has before its constraints.
fn piecewise<T: Formula>(
    function: &Piecewise<T>,
    head: impl Fn(&T, &Names, &Space) -> Result<Phrase>,
) -> Result<Phrase> {
    let mut clauses = Vec::new();
    for part in function.parts() {
        let names = Names::new(function.params(), &part.space);
        for Piece { domain, value } in &part.pieces {
            let head = head(value, &names, &part.space)?;
            clauses.push(clause(head, condition::phrase(domain, &names, Numbers::Integers)?));
        }
    }
    Ok(literal(function.params(), &clauses))
}
