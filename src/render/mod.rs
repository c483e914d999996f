//! Values as text for people and programs: the output formats, tables and plots.
//!
//! | Job | Files |
//! |---|---|
//! | The choice of a format, and what all values have in it | `style`, `show` |
//! | One kind of value | `relations`, `rationals`, `functions`, `trees`, `lists`, `scop`, `sections` |
//! | One format | `for_people`, `sheet` (tables and CSV), `html`, `json`, `latex`, `classic`, `c`, `smtlib`, `plot`, `page` |
//!
//! Invariant: outside iscc's own notation, no control character of a user's text comes out as it is.

mod c;
mod classic;
mod for_people;
mod functions;
mod html;
mod json;
mod latex;
mod listing;
mod lists;
#[cfg(feature = "worksheet")]
pub mod page;
mod plot;
mod rationals;
mod relations;
mod scop;
mod sections;
mod sheet;
mod show;
mod smtlib;
mod style;
#[cfg(test)]
pub mod tests;
mod transcript;
mod trees;

use json::Object;
pub use scop::scop_report;
use sheet::{Cell, Detail, Sheet};
use show::{Show, json_object, no_form, own_sheets, sheets, written};
pub use style::{Format, Style};
pub use transcript::Transcript;

use crate::eval::{Shape, Value};
pub use zpoly_notation::prose::{counted, printable};
use zpoly_notation::readable::Spelling;
use zpoly_sets::error::Result;

impl Style {
    /// Whether [`render`] gives iscc's notation, which a terminal may wrap and highlight.
    #[cfg(feature = "cli")]
    pub fn gives_notation(self, value: &Value) -> bool {
        matches!(self.format, Format::Isl | Format::Readable)
            && !matches!(value, Value::View(_) | Value::Report(_) | Value::Scop(_) | Value::Assignment(_))
    }

    /// Tables are in the readable style wherever only people read them.
    fn glance(self) -> Detail {
        Detail::Glance(match self.format {
            Format::Readable | Format::Latex => Spelling::Readable,
            Format::Table if self.width.is_some() => Spelling::Readable,
            _ => Spelling::Isl,
        })
    }

    /// The notation of a value as an item of a list.
    #[cfg(feature = "cli")]
    pub fn item_text(self, value: &Value) -> Result<String> {
        if self.format == Format::Readable { for_people::text(value, self.width.is_some()) } else { value.text() }
    }
}

/// The text of a result, without the last newline.
pub fn render(value: &Value, style: Style) -> Result<String> {
    match (value, style.format) {
        (Value::View(view), _) if view.shape == Shape::Drawing => plot::as_svg(&view.value),
        (_, Format::Json) => Ok(json::on_one_line(&json_object(value)?)),
        (Value::View(view), Format::Csv) if view.shape == Shape::Plot => Err(no_form(value, Format::Csv)),
        (Value::View(view), _) if view.shape == Shape::Plot => plot::as_text(&view.value, style),
        (_, Format::Csv) => sheet::as_csv(&sheets(value, Detail::Whole)?),
        (Value::View(_), Format::Latex) => Ok(latex::tables(&sheets(value, style.glance())?)),
        (Value::View(_), _) => Ok(sheet::as_text(&sheets(value, style.glance())?, style)),
        (Value::Polynomial(count), Format::Isl) if let Some(number) = style.width.and(count.as_number()) => {
            Ok(number.to_string())
        }
        (Value::Report(_), _) | (_, Format::Isl) => value.result_text(),
        (_, Format::Readable) => for_people::result(value, style.width.is_some()),
        (_, Format::Table) => match &own_sheets(value, style.glance())?[..] {
            [] => Ok(printable(&value.result_text()?)),
            sheets => Ok(sheet::as_text(sheets, style)),
        },
        (_, Format::Smtlib) => smtlib::written(value)?.ok_or_else(|| no_form(value, Format::Smtlib)),
        (_, format) => written(value, format),
    }
}

/// What `write` puts in a file, without the last newline. A literal there loses nothing when it is read back.
pub fn file_contents(value: &Value, style: Style) -> Result<String> {
    match (value, style.format) {
        (Value::View(_), _) => render(value, style),
        (_, Format::Isl) => value.file_text(),
        (_, Format::Readable) if value.exact_text()? != value.text()? => value.file_text(),
        _ => render(value, style),
    }
}

/// What `table` shows, in HTML.
pub fn html_tables(value: &Value) -> Result<String> {
    Ok(html::tables(&sheets(value, Detail::Glance(Spelling::Readable))?))
}
