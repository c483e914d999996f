//! Values as text for people and programs: the output formats, tables and plots.
//!
//! | Job | Files |
//! |---|---|
//! | The choice of a format, and what all values have in it | `style`, `show` |
//! | One kind of value | `relations`, `rationals`, `functions`, `quotients`, `trees`, `lists`, `explanations`, `scop`, `sections` |
//! | One format | `sheet` (tables and CSV), `html`, `json`, `latex`, `classic`, `c`, `smtlib`, `plot`, `page` |
//!
//! The calculator's own notation is in `eval::printing`.
//!
//! Invariant: outside iscc's own notation, no control character of a user's text comes out as it is.

mod c;
mod classic;
mod explanations;
mod functions;
mod html;
mod json;
mod latex;
mod listing;
mod lists;
#[cfg(feature = "worksheet")]
pub mod page;
mod plot;
mod quotients;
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
#[cfg(feature = "cli")]
pub use scop::{CacheModel, Extras, scop_report_with};
use sheet::{Cell, Detail, Sheet};
use show::{Show, json_object, no_form, own_sheets, sheets, written};
pub use style::{Format, Style};
pub use transcript::Transcript;

use crate::eval::{Manner, Shape, Value};
use zpoly_notation::print::sink::{Role, Sink};
use zpoly_notation::prose::approximation;
pub use zpoly_notation::prose::{counted, printable};
use zpoly_notation::readable::Spelling;
use zpoly_sets::error::Result;

impl Style {
    /// Whether [`render`] gives iscc's notation, which a terminal may wrap and highlight.
    #[cfg(feature = "cli")]
    pub fn gives_notation(self, value: &Value) -> bool {
        matches!(self.format, Format::Isl | Format::Readable)
            && !matches!(
                value,
                Value::View(_) | Value::Report(_) | Value::Explanation(_) | Value::Scop(_) | Value::Assignment(_)
            )
    }

    /// Tables are in the readable style wherever only people read them.
    fn glance(self) -> Detail {
        Detail::Glance(match self.format {
            Format::Readable | Format::Latex => Spelling::Readable,
            Format::Table if self.width.is_some() => Spelling::Readable,
            _ => Spelling::Isl,
        })
    }

    /// How the notation is written in this style. Only a terminal gets bare numbers.
    pub fn manner(self) -> Manner {
        match self.format {
            Format::Readable => Manner { spelling: Spelling::Readable, has_bare_numbers: self.width.is_some() },
            _ => Manner::ISL,
        }
    }

    /// Writes a result in the notation. At a terminal, a count that is a number shows as one in isl's style too,
    /// and a comment beside a fraction has its decimal.
    pub fn write_notation(self, out: &mut dyn Sink, value: &Value) -> Result<()> {
        let is_lone_count = self.width.is_some() && matches!(value, Value::Polynomial(_));
        let manner = self.manner();
        value.write_result(out, Manner { has_bare_numbers: manner.has_bare_numbers || is_lone_count, ..manner })?;
        if let (Value::Fraction(fraction), Some(_)) = (value, self.width) {
            let (digits, is_exact) = approximation(fraction);
            out.put(Role::Source, &format!("  # {}{digits}", if is_exact { "" } else { "about " }));
        }
        Ok(())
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
        (Value::Explanation(explanation), Format::Isl | Format::Readable) if let Some(width) = style.width => {
            Ok(explanations::at_a_glance(explanation, width))
        }
        (Value::Report(_), _) | (_, Format::Isl | Format::Readable) => {
            let mut text = String::new();
            style.write_notation(&mut text, value).map(|()| text)
        }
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
