//! The JSON of numbers, tables and constraints. `docs/output.md` lists the keys.

use std::fmt::{self, Write};

use serde_json::{Value as Json, json};
use zpoly_notation::print::names::Names;
use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Floor, Name, Relation, Tuple, Union};

use super::{Cell, Sheet};

pub type Object = serde_json::Map<String, Json>;

pub fn on_one_line(json: &Json) -> String {
    let mut line = Line(String::new());
    let _ = write!(line, "{json}");
    line.0
}

/// Takes JSON as it is being written, so that a long one can be stopped.
struct Line(String);

impl Write for Line {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        budget::checkpoint();
        // JSON itself lets the control characters from U+007F on stand as they are.
        text.chars().try_for_each(|character| match character.is_control() {
            true => write!(self.0, "\\u{:04x}", u32::from(character)),
            false => self.0.write_char(character),
        })
    }
}

/// A JSON number with every digit.
pub fn integer(number: &Int) -> Json {
    match number.to_i64() {
        Some(small) => small.into(),
        None => Json::Number(number.to_string().parse().expect("digits are a JSON number")),
    }
}

pub fn table(sheet: &Sheet) -> Json {
    let cell = |cell: &Cell| match cell {
        Cell::Empty => Json::Null,
        Cell::Integer(number) => integer(number),
        Cell::Text(text) => text.as_str().into(),
    };
    let rows: Json = sheet.rows.iter().map(|row| row.iter().map(cell).collect::<Json>()).collect();
    json!({ "title": sheet.title, "columns": sheet.columns, "rows": rows })
}

/// Adds the `parameters` and the `spaces` of a set or map, with its constraints as they stand.
pub fn describe_union(union: &Union, object: &mut Object) -> Result<()> {
    object.insert("parameters".into(), union.params().iter().map(|name| &**name).collect());
    let spaces = union.parts().iter().map(|part| relation(union.params(), part));
    object.insert("spaces".into(), spaces.collect::<Result<_>>()?);
    Ok(())
}

pub fn relation(params: &[Name], part: &Relation) -> Result<Json> {
    let names = Names::new(params, part.space());
    let disjuncts = part.disjuncts().iter().map(|set| budget::check().map(|()| disjunct(set)));
    Ok(json!({
        "input": part.space().input().map(|input| tuple(input, &names, part.inputs().start)),
        "output": part.space().output().map(|output| tuple(output, &names, part.outputs().start)),
        "disjuncts": disjuncts.collect::<Result<Json>>()?,
    }))
}

/// A tuple whose coordinates start at `column`.
fn tuple(this: &Tuple, names: &Names, column: usize) -> Json {
    let variables: Json = (column..column + this.len()).map(|column| names.get(column)).collect();
    let mut object = json!({ "name": this.name().map(|name| &**name), "variables": variables });
    if let Some((first, second)) = this.halves() {
        object["wraps"] = json!([tuple(first, names, column), tuple(second, names, column + first.len())]);
    }
    object
}

fn disjunct(set: &Conjunct) -> Json {
    let forms = |rows: &[Row]| rows.iter().map(|row| form(row, set.width())).collect::<Json>();
    json!({
        "floors": floors(set.floors(), set.width()),
        "existentials": set.existentials(),
        "equalities": forms(set.equalities()),
        "inequalities": forms(set.inequalities()),
    })
}

pub fn floors(floors: &[Floor], width: usize) -> Json {
    let floor =
        |it: &Floor| json!({ "numerator": form(&it.numerator, width), "denominator": integer(&it.denominator) });
    floors.iter().map(floor).collect()
}

/// `width` coefficients, then the constant.
fn form(row: &Row, width: usize) -> Json {
    (0..width).map(|column| row.get(column)).chain([row.offset()]).map(|entry| integer(&entry)).collect()
}
