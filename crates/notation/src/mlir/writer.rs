//! Writes sets and functions as MLIR's attributes. One attribute holds one conjunct, so several
//! make an array.

use std::slice::from_ref;

use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Name, Space, normal_form, without_existentials};
use zpoly_sets::solve::FunctionPiece;

use super::names::theirs;
use crate::print::atoms::{Atoms, XorAs};
use crate::print::dialect::{Dialect, Speller};
use crate::print::names::{Names, is_invented};
use crate::print::phrase::Phrase;
use crate::print::sink::Role;
use crate::prose::printable;

/// The points of `disjuncts`, which lie in `space`.
pub fn write_set(params: &[Name], space: &Space, disjuncts: &[Conjunct]) -> Result<String> {
    let writer = Writer::new(params, space);
    let sets = without_existentials(&normal_form(disjuncts)?)?;
    let sets = sets.iter().map(|set| writer.set(set)).collect::<Result<Vec<_>>>()?;
    Ok(if sets.is_empty() { format!("affine_set<{} : (1 == 0)>", writer.header) } else { alone_or_array(sets) })
}

/// A function on `domain`. MLIR's maps are defined everywhere, so a comment has the domain of a piece.
pub fn write_map(params: &[Name], domain: &Space, pieces: &[FunctionPiece]) -> Result<String> {
    let writer = Writer::new(params, domain);
    let map = |piece: &FunctionPiece| {
        let (atoms, values) =
            Atoms::of_formulas(&piece.domain, &piece.values, from_ref(&piece.domain), XorAs::Parities);
        let results = values.iter().map(|value| writer.sum(&atoms, value)).collect::<Result<Vec<_>>>()?.join(", ");
        let map = format!("affine_map<{} -> ({results})>", writer.header);
        Ok(if piece.domain.is_universe() { map } else { format!("{map} // where {}", writer.set(&piece.domain)?) })
    };
    Ok(alone_or_array(pieces.iter().map(map).collect::<Result<_>>()?))
}

fn alone_or_array(mut attributes: Vec<String>) -> String {
    if attributes.len() == 1 { attributes.remove(0) } else { array(&attributes, !attributes.is_empty()) }
}

/// `[a, b]`. A map may end in a comment, so with `one_a_line` each comma starts a line.
pub fn array(items: &[String], one_a_line: bool) -> String {
    if one_a_line { format!("[ {}\n]", items.join("\n, ")) } else { format!("[{}]", items.join(", ")) }
}

pub fn integer(number: &Int) -> Result<String> {
    let text = number.to_string();
    check_fit(&text).map(|()| text)
}

fn check_fit(number: &str) -> Result<()> {
    number.parse::<i64>().map(drop).map_err(|_| Error::too_large(format!("{number} does not fit in MLIR's 64 bits")))
}

pub fn string(text: &str) -> String {
    format!("\"{}\"", printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

struct Writer {
    names: Names<'static>,
    /// `(d0, d1)[n]`
    header: String,
}

impl Writer {
    fn new(params: &[Name], space: &Space) -> Writer {
        let ours = Names::new(params, space);
        let is_taken = |name: &str| (0..ours.dims()).any(|column| ours.get(column) == name);
        let name = |column: usize| match (ours.get(column), column.checked_sub(params.len())) {
            (name, Some(position)) if is_invented(name, space, position) && !is_taken(&format!("d{position}")) => {
                format!("d{position}")
            }
            (name, _) => theirs(name),
        };
        let names: Vec<String> = (0..ours.dims()).map(name).collect();
        let (symbols, dimensions) = names.split_at(params.len());
        let symbols = if symbols.is_empty() { String::new() } else { format!("[{}]", symbols.join(", ")) };
        Writer { header: format!("({}){symbols}", dimensions.join(", ")), names: Names::given(names) }
    }

    fn sum(&self, atoms: &Atoms, row: &Row) -> Result<String> {
        budget::check()?;
        let speller = Speller { names: &self.names, atoms, dialect: Dialect::Mlir };
        let sum = Phrase::of(|out| speller.write_sum(out, row));
        sum.whole().pieces().filter(|(role, _)| *role == Role::Integer).try_for_each(|(_, it)| check_fit(it))?;
        Ok(sum.into_text())
    }

    fn spelled(&self, set: &Conjunct, rows: &[Row], may_negate: bool) -> Result<Vec<String>> {
        let mut atoms = Atoms::new(set.dims(), set.floors(), 0);
        let spelled = |row: &Row| {
            let mut row = atoms.shortened(row);
            if may_negate && row.terms().all(|(_, coefficient)| coefficient.is_negative()) {
                row.negate();
            }
            self.sum(&atoms, &row)
        };
        rows.iter().map(spelled).collect()
    }

    fn set(&self, set: &Conjunct) -> Result<String> {
        let equalities = self.spelled(set, set.equalities(), true)?.into_iter().map(|side| side + " == 0");
        let inequalities = self.spelled(set, set.inequalities(), false)?.into_iter().map(|side| side + " >= 0");
        let constraints = equalities.chain(inequalities).collect::<Vec<_>>().join(", ");
        Ok(format!("affine_set<{} : ({})>", self.header, if set.is_universe() { "0 == 0" } else { &constraints }))
    }
}
