//! Tests that variables which the model takes to be apart are so.
//!
//! C lays out cells in lexicographic order, so an array's footprint lies between its least and its greatest cell.
//! Their addresses are computed as unsigned integers. A cell that is accessed only under a condition on data may
//! lie outside its array, or behind a null pointer, and C does not allow a pointer to that.

use std::collections::{BTreeMap, BTreeSet};

use zpoly_loops::tree::time;
use zpoly_notation::c::{BlockItem, Expression, Infix};
use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::set::{Relation, Space, Union};

use super::names::{Names, variables};
use crate::model::{Action, Scop, name_of};
use crate::source::{Scope, Source, Variable};

/// The type of an address.
pub const ADDRESS: &str = "__UINTPTR_TYPE__";

/// The pairs to test. No pointer can aim at a variable that the region is yet to declare.
fn pairs(source: &Source) -> impl Iterator<Item = [usize; 2]> {
    let pairs = source.overlaps.iter().map(|&(a, b)| [a, b]);
    pairs.filter(|pair| pair.iter().all(|&position| source.variables[position].scope == Scope::Outside))
}

/// The least and the greatest cell of each variable in a pair, where they are known.
fn all_extremes(scop: &Scop, source: &Source) -> Result<BTreeMap<usize, Option<[Union; 2]>>> {
    let tested: BTreeSet<usize> = pairs(source).flatten().collect();
    let cells = if tested.is_empty() { Union::default() } else { scop.accesses(&Action::ALL)?.range() };
    tested.into_iter().map(|position| Ok((position, extremes(scop, &cells, &source.variables[position])?))).collect()
}

/// An array that may overlap another, and of which it is not known how far the region reaches into it.
pub fn obstacle(scop: &Scop, source: &Source) -> Result<Option<String>> {
    let extremes = all_extremes(scop, source)?;
    let unbounded = pairs(source).flat_map(|[a, b]| [[a, b], [b, a]]).find(|[own, _]| extremes[own].is_none());
    Ok(unbounded.map(|pair| pair.map(|position| &source.variables[position].c_name)).map(|[name, other]| {
        format!(
            "`{name}` may overlap `{other}`, and its subscripts have no known bounds; `restrict` would tell them apart"
        )
    }))
}

pub fn tests(scop: &Scop, source: &Source, names: &mut Names) -> Result<Vec<BlockItem>> {
    let (mut code, mut spans, context) = (Vec::new(), BTreeMap::new(), &scop.context.value);
    for (position, extremes) in all_extremes(scop, source)? {
        let variable = &source.variables[position];
        let Some([least, greatest]) = extremes.filter(|_| variable.has_address) else { continue };
        let [start, end] = ["start", "end"].map(|end| names.fresh(&format!("{}_{end}", variable.c_name)));
        code.push(variables(ADDRESS, [&start, &end].map(|name| (name.clone(), Expression::number(0)))));
        code.extend(
            names
                .for_each_point(&least, context, &|at| BlockItem::assignment(start.clone(), locate(variable, at).0))?,
        );
        code.extend(names.for_each_point(&greatest, context, &|at| {
            let (address, cell) = locate(variable, at);
            BlockItem::assignment(end.clone(), address.infix(Infix::Plus, size_of(cell)))
        })?);
        if !variable.sizes.is_empty() {
            // Cells that lie before address 0 have wrapped around.
            code.push(names.unsafe_if(end.clone().infix(Infix::Less, start.clone())));
        }
        spans.insert(position, [start, end]);
    }
    let less = |left: &Expression, right: &Expression| left.clone().infix(Infix::Less, right.clone());
    for [a, b] in pairs(source) {
        budget::check()?;
        let overlap = match [spans.get(&a), spans.get(&b)] {
            [Some([a_start, a_end]), Some([b_start, b_end])] => {
                less(a_start, b_end).infix(Infix::And, less(b_start, a_end))
            }
            // A scalar without an address cannot hold more bytes than it has.
            [Some([start, end]), None] | [None, Some([start, end])] => {
                let scalar = &source.variables[if spans.contains_key(&a) { b } else { a }];
                let (length, size) =
                    (end.clone().infix(Infix::Minus, start.clone()), size_of(Expression::word(&*scalar.c_name)));
                less(start, end).infix(Infix::And, length.infix(Infix::AtMost, size))
            }
            [None, None] => continue,
        };
        code.push(names.unsafe_if(overlap));
    }
    Ok(code)
}

fn size_of(operand: Expression) -> Expression {
    Expression::call("sizeof", [operand])
}

/// The address of the cell or row with these subscripts, and an expression of its type.
fn locate(variable: &Variable, subscripts: Vec<Expression>) -> (Expression, Expression) {
    let members = |position: usize| {
        let names = variable.members.iter().filter(|(after, _)| *after == position).map(|(_, name)| &**name);
        Some(names.collect::<Vec<_>>().join(".")).filter(|path| !path.is_empty())
    };
    let base = Expression::word(&*variable.c_name);
    let mut cell = members(0).into_iter().fold(base, |cell, path| cell.member(&path));
    if subscripts.is_empty() {
        return (cell.clone().address().cast(ADDRESS), cell);
    }
    let mut address = cell.clone().cast(ADDRESS);
    for (position, subscript) in subscripts.into_iter().enumerate() {
        // A flattened array has one subscript in C, and this one is a multiple of the sizes after it.
        let mut factors = vec![subscript];
        if variable.is_flattened {
            let sizes = variable.sizes[position + 1..].iter().flatten();
            factors.extend(sizes.map(|size| Expression::word(&**size).parenthesized()));
        } else if let Some(path) = members(position).filter(|_| position > 0) {
            let of_type = Expression::call("__typeof__", [cell.clone()]);
            let offset = Expression::call("__builtin_offsetof", [of_type, Expression::word(&*path)]);
            (address, cell) = (address.infix(Infix::Plus, offset), cell.member(&path));
        }
        if position == 0 || !variable.is_flattened {
            cell = cell.subscript(Expression::number(0));
        }
        if factors[0] != Expression::number(0) {
            let offset = factors.into_iter().fold(size_of(cell.clone()), |left, right| left.infix(Infix::Times, right));
            address = address.infix(Infix::Plus, offset);
        }
    }
    (address, cell)
}

/// The least and the greatest of the `cells` of `variable`. Where the last subscripts have no bounds these are
/// whole rows, if rows have a size. Otherwise there is no answer.
fn extremes(scop: &Scop, cells: &Union, variable: &Variable) -> Result<Option<[Union; 2]>> {
    if variable.sizes.is_empty() {
        let itself = scop.union([Relation::universe(Space::set(time(0)), scop.params().len())]);
        return Ok(Some([itself.clone(), itself]));
    }
    let is_its = |part: &Relation| part.space().output().is_some_and(|array| name_of(array) == variable.name);
    let cells = cells.filter_map(|part| is_its(part).then(|| part.clone()));
    let cells = cells.intersect_params(&scop.context.value)?.coalesce()?;
    let last_unsized = variable.sizes.iter().rposition(Option::is_none).unwrap_or(0);
    let fewest = if variable.is_flattened { variable.sizes.len() } else { last_unsized + 1 };
    for subscripts in (fewest..=variable.sizes.len()).rev() {
        let rows = cells.filter_map(|part| {
            Some(part.project_out(part.params().len() + subscripts..part.dims(), Space::set(time(subscripts))))
        });
        match rows.lexmin().and_then(|least| Ok([least, rows.lexmax()?])) {
            Err(Error::Unbounded(_)) => {}
            outcome => return outcome.map(Some),
        }
    }
    Ok(None)
}
