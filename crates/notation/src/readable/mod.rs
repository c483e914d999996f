//! Writes values in the style for people: `1 <= i <= n - 2`, `n * (n + 1)/2`, `[x] -> [x mod 4]`.
//!
//! It is still the notation, so zpoly reads all of it back, and isl its sets and maps.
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

use rustc_hash::FxHashMap;
use zpoly_sets::count::{Coordinates, Formula, Piece, Piecewise};
use zpoly_sets::error::Result;
use zpoly_sets::geometry::rational::Rational;
use zpoly_sets::set::{Case, Conjunct, FunctionMap, Name, Part as _, Relation, Space, Union};

use super::print::atoms::Atoms;
use super::print::dialect::{Dialect, Speller};
use super::print::function::Spelled;
use super::print::names::{Names, is_invented};
use super::print::{space_text, write_parameters, write_space};
use chains::Numbers;
use condition::condition;
use definitions::{Graph, graph};

/// Which of the two styles a table or a report uses for its formulas.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    Isl,
    Readable,
}

/// `[n] -> { clause; ... }`
fn literal(params: &[Name], clauses: &[String]) -> String {
    let mut out = String::new();
    write_parameters(&mut out, params);
    out + &if clauses.is_empty() { "{ }".into() } else { format!("{{ {} }}", clauses.join("; ")) }
}

fn clause(head: &str, condition: Option<String>) -> String {
    match (head, condition) {
        ("", condition) => format!(": {}", condition.as_deref().unwrap_or("true")),
        (head, Some(condition)) => format!("{head} : {condition}"),
        (head, None) => head.into(),
    }
}

pub fn union(union: &Union) -> Result<String> {
    let mut clauses = Vec::new();
    for part in union.normal_form()?.parts() {
        clauses.append(&mut relation(union.params(), part)?);
    }
    Ok(literal(union.params(), &clauses))
}

/// Disjuncts whose tuples read the same share a clause.
fn relation(params: &[Name], part: &Relation) -> Result<Vec<String>> {
    if part.disjuncts().is_empty() {
        return Ok(vec![clause(&space_text(params, part.space()), Some("false".into()))]);
    }
    let names = Names::new(params, part.space());
    let (mut groups, mut places) = (Vec::<(String, Vec<Conjunct>)>::new(), FxHashMap::default());
    for set in part.disjuncts() {
        let graph = graph(set, params.len(), part.outputs())?;
        let place = *places.entry(tuples(&graph, &names, part.space())).or_insert_with_key(|head| {
            groups.push((head.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(graph.condition);
    }
    groups.iter().map(|(head, sets)| Ok(clause(head, condition(sets, &names, Numbers::Integers)?))).collect()
}

/// A coordinate with a value keeps its name only if the user chose one for it alone.
fn tuples(graph: &Graph, names: &Names, space: &Space) -> String {
    let mut atoms = Atoms::new(names.dims(), graph.columns.floors(), 0);
    let mut out = String::new();
    write_space(&mut out, space, &mut |out, position, is_named| {
        let column = names.dims() - space.len() + position;
        let name = names.get(column);
        let Some(value) = &graph.values[column] else { return out.push_str(name) };
        if is_named && !is_invented(name, space, position) && !name.ends_with('\'') {
            out.extend([name, " = "]);
        }
        let value = atoms.shortened(value);
        *out += &Speller { names, atoms: &atoms, dialect: Dialect::Readable }.sum(&value);
    });
    out
}

/// A map whose outputs are all expressions.
pub fn function_map(function: &FunctionMap) -> Result<String> {
    let (params, mut clauses) = (function.map().params(), Vec::new());
    for (space, cases) in function.parts() {
        let Some((input, output)) = space.ends() else { continue };
        let (inputs, outputs) = (Space::set(input.clone()), Space::set(output.clone()));
        let names = Names::new(params, &inputs);
        for Case { domain, formulas } in cases {
            let mut atoms = Atoms::new(names.dims(), formulas.domain.floors(), 0);
            let mut head = space_text(params, &inputs) + " -> ";
            write_space(&mut head, &outputs, &mut |out, position, _| {
                let value = atoms.shortened(&formulas.values[position]);
                *out += &Speller { names: &names, atoms: &atoms, dialect: Dialect::Readable }.sum(&value);
            });
            clauses.push(clause(&head, condition(domain, &names, Numbers::Integers)?));
        }
    }
    Ok(literal(params, &clauses))
}

pub fn rational(rational: &Rational) -> Result<String> {
    let mut clauses = Vec::new();
    for region in rational.parts() {
        let names = Names::new(rational.params(), region.space());
        let head = space_text(rational.params(), region.space());
        for piece in region.disjuncts() {
            let rows = [Conjunct::new(piece.dims(), piece.system().clone())];
            clauses.push(format!("rat: {}", clause(&head, condition(&rows, &names, Numbers::Fractions)?)));
        }
    }
    Ok(literal(rational.params(), &clauses))
}

/// A polynomial or a fold.
pub fn function<T: Spelled>(function: &Piecewise<T>) -> Result<String> {
    piecewise(function, |value, names, space| {
        let arrow = if space.is_params() { String::new() } else { space_text(function.params(), space) + " -> " };
        Ok(arrow + &formula(value, names)?)
    })
}

/// The value of one piece.
pub fn formula(value: &impl Spelled, names: &Names) -> Result<String> {
    let candidates = value.functions().iter().map(|candidate| polynomial::text(candidate, names));
    let text = candidates.collect::<Result<Vec<_>>>()?.join(", ");
    Ok(value.fold_name().map(|name| format!("{name}({text})")).unwrap_or(text))
}

pub fn vertex(vertex: &Piecewise<Coordinates>) -> Result<String> {
    piecewise(vertex, |point, names, space| {
        let coordinates = point.functions().iter().map(|it| polynomial::text(it, names)).collect::<Result<Vec<_>>>()?;
        let mut out = String::new();
        write_space(&mut out, space, &mut |out, position, _| out.push_str(&coordinates[position]));
        Ok(out)
    })
}

fn piecewise<T: Formula>(
    function: &Piecewise<T>,
    head: impl Fn(&T, &Names, &Space) -> Result<String>,
) -> Result<String> {
    let mut clauses = Vec::new();
    for part in function.parts() {
        let names = Names::new(function.params(), &part.space);
        for Piece { domain, value } in &part.pieces {
            clauses.push(clause(&head(value, &names, &part.space)?, condition(domain, &names, Numbers::Integers)?));
        }
    }
    Ok(literal(function.params(), &clauses))
}
