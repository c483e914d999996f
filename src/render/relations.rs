//! Sets and maps in each format, and their two kinds of table: of points and of disjuncts.

use std::ops::Range;

use rustc_hash::FxHashMap;
use zpoly_notation::print::constraint::{Constraint, Subject, arrange, write_conjunction};
use zpoly_notation::print::names::{Columns, Names};
use zpoly_notation::print::phrase::Phrase;
use zpoly_notation::print::sink::Sign;
use zpoly_notation::readable::Spelling;
use zpoly_notation::readable::chains::{Numbers, chains};
use zpoly_notation::readable::condition::conjunction;
use zpoly_notation::{index_map, mlir};
use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, FunctionMap, Points, Relation, Space, Union};
use zpoly_sets::solve::FunctionPiece;

use super::listing::{list, space_text, used_parameters};
use super::style::only_part;
use super::{Cell, Detail, Format, Object, Sheet, Show, c, classic, counted, json};

/// The most points that a table lists.
pub fn most_points(detail: Detail) -> usize {
    if detail == Detail::Whole { 200_000 } else { 1_000 }
}

impl Show for Union {
    fn sheets(&self, detail: Detail) -> Result<Vec<Sheet>> {
        let union = self.normal_form()?;
        let limit = most_points(detail);
        let (mut listed, mut room, mut are_too_many) = (Vec::new(), limit, false);
        for part in union.parts() {
            match list(part, room)? {
                Points::All(points) => {
                    room -= points.len();
                    listed.push(points);
                }
                Points::TooMany => (room, are_too_many) = (0, true),
                Points::Unbounded => return Ok(vec![disjunct_sheet(&union, "", detail.spelling())?]),
            }
        }
        match (are_too_many, detail) {
            (false, _) => Ok(vec![point_sheet(&union, listed)?]),
            (true, Detail::Glance(spelling)) => {
                Ok(vec![disjunct_sheet(&union, &format!(", with more than {limit} points"), spelling)?])
            }
            (true, Detail::Whole) => {
                Err(Error::invalid(format!("there are more than {limit} points, too many to list"))
                    .with_help("`--format table` shows their bounds instead"))
            }
        }
    }

    fn describe(&self, object: &mut Object) -> Result<()> {
        json::describe_union(&self.normal_form()?, object)
    }

    fn written(&self, format: Format) -> Result<Option<String>> {
        match format {
            Format::Omega | Format::Polylib | Format::ExtPolylib => {
                classic::written(&self.normal_form()?, format).map(Some)
            }
            Format::C | Format::Mlir => as_expressions(&self.normal_form()?, format, index_map::pieces),
            _ => Ok(None),
        }
    }
}

/// It is its map, but C and MLIR get its own formulas.
impl Show for FunctionMap {
    fn sheets(&self, detail: Detail) -> Result<Vec<Sheet>> {
        self.map().sheets(detail)
    }

    fn describe(&self, object: &mut Object) -> Result<()> {
        self.map().describe(object)
    }

    fn written(&self, format: Format) -> Result<Option<String>> {
        match (format, self.parts()) {
            (Format::C | Format::Mlir, [(_, cases)]) => {
                as_expressions(&self.map().normal_form()?, format, |_| Ok(index_map::of_cases(cases)))
            }
            _ => self.map().written(format),
        }
    }
}

/// A function in C or MLIR, or a set in MLIR.
fn as_expressions(
    union: &Union,
    format: Format,
    pieces: impl Fn(&Relation) -> Result<Vec<FunctionPiece>>,
) -> Result<Option<String>> {
    let (params, part) = (union.params(), &*only_part(union, format)?);
    let Some(domain) = part.space().input().map(|input| Space::set(input.clone())) else {
        return (format == Format::Mlir).then(|| mlir::write_set(params, part.space(), part.disjuncts())).transpose();
    };
    let write = if format == Format::Mlir { mlir::write_map } else { c::index_expressions };
    write(params, &domain, &pieces(part)?).map(Some)
}

/// The columns of a table, in which the variables of one name share a column.
#[derive(Default)]
struct Header {
    names: Vec<String>,
    places: FxHashMap<String, usize>,
}

impl Header {
    /// The column `space` if it is wanted, then the chosen parameters, the inputs and the outputs.
    fn new(union: &Union, has_space: bool, parameters: impl Fn(&Relation) -> Vec<usize>) -> Header {
        let mut header = Header::default();
        header.names.extend(has_space.then(|| "space".into()));
        let listed = |columns: Range<usize>| columns.collect::<Vec<_>>();
        type Group<'a> = &'a dyn Fn(&Relation) -> Vec<usize>;
        let groups: [Group; 3] = [&parameters, &|part| listed(part.inputs()), &|part| listed(part.outputs())];
        for group in groups {
            for part in union.parts() {
                let names = Names::new(union.params(), part.space());
                group(part).into_iter().for_each(|column| header.add(names.get(column)));
            }
        }
        header
    }

    fn add(&mut self, name: &str) {
        if !self.places.contains_key(name) {
            self.places.insert(name.into(), self.names.len());
            self.names.push(name.into());
        }
    }
}

/// One row a point, given the points of each part.
pub fn point_sheet(union: &Union, listed: Vec<Vec<Vec<Int>>>) -> Result<Sheet> {
    let only = match union.parts() {
        [only] if only.space().len() > 0 || !used_parameters(only).is_empty() => Some(only),
        _ => None,
    };
    let header = Header::new(union, only.is_none(), used_parameters);
    let mut rows = Vec::new();
    for (part, points) in union.parts().iter().zip(listed) {
        let names = Names::new(union.params(), part.space());
        let mut blank = vec![Cell::Empty; header.names.len()];
        if only.is_none() {
            blank[0] = space_cell(union, part);
        }
        let columns = used_parameters(part).into_iter().chain(part.params().end..part.dims());
        let places: Vec<_> = columns.map(|column| (column, header.places[names.get(column)])).collect();
        for point in points {
            budget::check()?;
            let mut row = blank.clone();
            places.iter().for_each(|&(column, place)| row[place] = Cell::Integer(point[column].clone()));
            rows.push(row);
        }
    }
    let is_map = union.parts().iter().any(|part| part.space().input().is_some());
    let mut title = counted(rows.len(), if is_map { "pair" } else { "point" });
    if let Some(part) = only.filter(|part| !part.space().is_params()) {
        title = format!("{title} in {}", space_text(union.params(), part.space()));
    }
    Ok(Sheet::new(header.names, rows).titled(title))
}

fn space_cell(union: &Union, part: &Relation) -> Cell {
    Cell::Text(if part.space().is_params() { "parameters".into() } else { space_text(union.params(), part.space()) })
}

/// One row a disjunct. The row is the conjunction of its cells, so nothing is lost.
fn disjunct_sheet(union: &Union, remark: &str, spelling: Spelling) -> Result<Sheet> {
    let mut header = Header::new(union, true, |_| Vec::new());
    let mut rows = Vec::new();
    let mut remainders = Vec::new();
    for part in union.parts() {
        let names = Names::new(union.params(), part.space());
        for set in part.disjuncts() {
            budget::check()?;
            let (variables, remainder) = match spelling {
                Spelling::Isl => sorted_constraints(part, set, &names),
                Spelling::Readable => sorted_chains(part, set, &names)?,
            };
            let mut row = vec![Cell::Empty; header.names.len()];
            row[0] = space_cell(union, part);
            for (column, phrases) in (part.params().end..).zip(variables) {
                let text = if phrases.is_empty() { "any".into() } else { phrases.join(", ") };
                row[header.places[names.get(column)]] = Cell::Text(text);
            }
            rows.push(row);
            remainders.push(remainder);
        }
    }
    if remainders.iter().any(|remainder| !remainder.is_empty()) {
        header.names.push("constraints".into());
        rows.iter_mut().zip(remainders).for_each(|(row, remainder)| row.push(remainder.into()));
    }
    let parameters =
        if union.params().is_empty() { String::new() } else { format!(" over [{}]", union.params().join(", ")) };
    let title = format!("{}{parameters}{remark}", counted(rows.len(), "disjunct"));
    Ok(Sheet::new(header.names, rows).titled(title))
}

/// The constraints whose last variable is each variable, and the others.
fn sorted_chains(part: &Relation, set: &Conjunct, names: &Names) -> Result<(Vec<Vec<String>>, String)> {
    let mut last_dims: Vec<usize> = (0..set.dims()).collect();
    for floor in set.floors() {
        last_dims.push(floor.numerator.columns().map(|column| last_dims[column]).max().unwrap_or(0));
    }
    let first = part.params().end;
    let (mut phrases, mut others) = (vec![Vec::new(); part.dims() - first], Vec::new());
    for chain in chains(set, names, Numbers::Integers)? {
        match last_dims.get(chain.subject).and_then(|dim| dim.checked_sub(first)) {
            Some(position) => phrases[position].push(chain.phrase().into_text()),
            None => others.push(chain),
        }
    }
    Ok((phrases, Phrase::joined(Sign::And, &conjunction(others, set.existentials(), names)?).into_text()))
}

/// The bounds and the stride of each variable in terms of the earlier ones, and the other constraints.
fn sorted_constraints(part: &Relation, set: &Conjunct, names: &Names) -> (Vec<Vec<String>>, String) {
    let columns = Columns { names, floors: set.floors() };
    let variables = part.params().end..part.dims();
    let mut phrases = vec![Vec::new(); variables.len()];
    let (mut strides, mut others) = (Vec::new(), Vec::new());
    for constraint in arrange(columns, set.equalities(), set.inequalities()) {
        let mut text = String::new();
        if variables.contains(&constraint.last_column()) {
            constraint.write(&mut text, columns);
            phrases[constraint.last_column() - variables.start].push(text);
        } else if let Some((column, step, offset)) = stride(&constraint, columns).filter(|it| variables.contains(&it.0))
        {
            columns.write_affine(&mut text, &offset);
            strides.push((column, format!("stride {step} offset {text}")));
        } else {
            others.push(constraint);
        }
    }
    strides.into_iter().for_each(|(column, text)| phrases[column - variables.start].push(text));
    let mut remainder = String::new();
    write_conjunction(&mut remainder, columns, &others);
    (phrases, remainder)
}

/// Reads `(c*x + e) mod d = r` as "`x` is `(r - e)/c` modulo `d`", if `c` has an inverse.
/// Gives the column of `x`, the stride `d` and the offset.
fn stride(constraint: &Constraint, columns: Columns) -> Option<(usize, Int, Row)> {
    let Constraint::Equal(Subject::Remainder(floor), remainder) = constraint else { return None };
    let floor = columns.floor(*floor)?;
    let (column, step) = (floor.numerator.last()?, &floor.denominator);
    let mut rest = remainder - &floor.numerator;
    let (divisor, inverse, _) = (-rest.take(column)).extended_gcd(step);
    let reduced = |value: Int| (value * &inverse).mod_floor(step);
    let mut offset = Row::from_terms(rest.terms().map(|(column, coefficient)| (column, reduced(coefficient))));
    offset.set_offset(reduced(rest.offset()));
    divisor.is_one().then(|| (column, step.clone(), offset))
}
