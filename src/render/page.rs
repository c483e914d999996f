//! Values for a page in a browser, which sets tables and formulas itself.

use serde_json::{Value as Json, json};

use super::listing::list;
pub use super::listing::used_parameters;
pub use super::plot::as_svg as drawing;
pub use super::plot::example::near;
use super::scop::Findings;
use super::{Cell, Detail, Format, Sheet, latex, printable, sheets, written};
use crate::eval::{Manner, Value};
use zpoly_notation::prose::approximation;
use zpoly_notation::readable::Spelling;
use zpoly_scop::Scop;
use zpoly_sets::error::Result;
use zpoly_sets::num::Ratio;
use zpoly_sets::set::Points;

/// A page can scroll through more rows than a terminal should print.
const MOST_POINTS: usize = 20_000;

/// The value in the readable style.
pub fn readable(value: &Value) -> Result<String> {
    Ok(value.phrase(Manner::FOR_PEOPLE)?.into_text())
}

/// The value in the readable style, and as a formula in LaTeX if it has one.
pub fn readable_and_formula(value: &Value) -> Result<(String, Option<String>)> {
    let phrase = value.phrase(Manner::FOR_PEOPLE)?;
    let formula = latex::formula(&phrase).or_else(|| written(value, Format::Latex).ok());
    Ok((phrase.into_text(), formula))
}

/// What stands after a fraction, such as `= 0.25` or `≈ 0.333`.
pub fn decimal(number: &Ratio) -> Option<String> {
    let (digits, is_exact) = (!number.is_integer()).then(|| approximation(number))?;
    Some(format!("{} {digits}", if is_exact { '=' } else { '≈' }))
}

/// What `table` shows.
pub fn tables(value: &Value) -> Result<Json> {
    let detail = if has_listable_points(value)? { Detail::Whole } else { Detail::Glance(Spelling::Readable) };
    Ok(sheets(value, detail)?.iter().map(table).collect())
}

/// Whether it is a set, a map or a function of no more than [`MOST_POINTS`].
fn has_listable_points(value: &Value) -> Result<bool> {
    let domain = match value.flagged().unwrap_or(value) {
        Value::View(view) => return has_listable_points(&view.value),
        Value::Set(union) | Value::Map(union) => union.clone(),
        Value::Polynomial(function) if function.params().is_empty() => function.domain(),
        Value::Fold(function) if function.params().is_empty() => function.domain(),
        Value::Quotient(function) if function.params().is_empty() => function.domain(),
        _ => return Ok(false),
    };
    let mut room = MOST_POINTS;
    for part in domain.parts() {
        let Points::All(points) = list(part, room)? else { return Ok(false) };
        room -= points.len();
    }
    Ok(true)
}

/// The tables of `zpoly scop`.
pub fn report_tables(scop: &Scop) -> Result<Json> {
    Ok(Findings::of(scop)?.sheets()?.iter().map(table).collect())
}

fn table(sheet: &Sheet) -> Json {
    let column = |(position, name): (usize, &String)| json!({ "name": printable(name), "isNumeric": sheet.is_numeric(position) });
    let rows = sheet.rows.iter().map(|row| row.iter().map(Cell::text).collect::<Json>());
    json!({
        "title": sheet.title.as_deref().map(printable),
        "columns": sheet.columns.iter().enumerate().map(column).collect::<Json>(),
        "rows": rows.collect::<Json>(),
        "latex": latex::tables(std::slice::from_ref(sheet)),
    })
}
