//! Values as text for people and programs: the output formats, tables and plots.
//!
//! Every value has a JSON object and a table, made from its text. A kind of value that has more to
//! show implements [`Show`] in a file of its own here, and gets a line in [`shown`].
//!
//! | Job | Files |
//! |---|---|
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
mod smtlib;
#[cfg(test)]
pub mod tests;
mod transcript;
mod trees;

use json::Object;
pub use scop::scop_report;
use sheet::{Cell, Detail, Sheet};
pub use transcript::Transcript;

use crate::error::{Error, Result};
use crate::eval::{Shape, Value};
pub use crate::notation::prose::{counted, printable};
use crate::notation::readable::Spelling;
use crate::set::{Name, Space};

/// How results are written: what `--format` chooses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// isl's notation, as iscc prints it.
    #[default]
    Isl,
    /// The same notation, arranged for people.
    Readable,
    /// A table with borders.
    Table,
    /// One JSON object on one line.
    Json,
    /// A table as comma-separated values.
    Csv,
    /// A formula for LaTeX.
    Latex,
    /// The Omega calculator's notation.
    Omega,
    /// PolyLib's matrices.
    Polylib,
    /// PolyLib's matrices, with the numbers of each kind of column.
    ExtPolylib,
    /// An expression or statements in C.
    C,
    /// MLIR's `affine_map` and `affine_set`.
    Mlir,
    /// A `define-fun` of SMT-LIB for each space.
    Smtlib,
}

/// How results are to look. The default suits a pipe or a file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub format: Format,
    /// The number of columns, if the text goes to a terminal.
    pub width: Option<usize>,
    /// Whether the text may hold escape codes for colours.
    pub colour: bool,
}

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

impl Format {
    /// The name that `--format` takes.
    pub fn name(self) -> &'static str {
        match self {
            Format::Isl => "isl",
            Format::Readable => "readable",
            Format::Table => "table",
            Format::Json => "json",
            Format::Csv => "csv",
            Format::Latex => "latex",
            Format::Omega => "omega",
            Format::Polylib => "polylib",
            Format::ExtPolylib => "ext-polylib",
            Format::C => "C",
            Format::Mlir => "mlir",
            Format::Smtlib => "smtlib",
        }
    }
}

/// What a kind of value shows beyond its text.
trait Show {
    /// Its tables. With none, the table is one cell that holds the text.
    fn sheets(&self, _detail: Detail) -> Result<Vec<Sheet>> {
        Ok(Vec::new())
    }

    /// Adds to its JSON object, which already has `type` and `text`.
    fn describe(&self, _object: &mut Object) -> Result<()> {
        Ok(())
    }

    /// Its form in `latex`, `omega`, `polylib`, `ext-polylib`, `C` or `mlir`, if it has one. A literal needs
    /// none for `latex`, which can typeset its text.
    fn written(&self, _format: Format) -> Result<Option<String>> {
        Ok(None)
    }
}

fn shown(value: &Value) -> Option<&dyn Show> {
    Some(match value {
        Value::Set(union) | Value::Map(union) => union,
        Value::FunctionMap(function) => function,
        Value::List(items) => items,
        Value::Polynomial(function) => function,
        Value::Fold(function) => function,
        Value::Vertex(vertex) => vertex,
        Value::RationalSet(rational) | Value::RationalMap(rational) => rational,
        Value::Tree(tree) => tree,
        Value::Scop(scop) => scop,
        Value::Assignment(verdict) => &**verdict,
        _ => return None,
    })
}

/// The text of a result, without the last newline.
pub fn render(value: &Value, style: Style) -> Result<String> {
    match (value, style.format) {
        (Value::View(view), _) if view.shape == Shape::Drawing => plot::as_svg(&view.value),
        (_, Format::Json) => json::line(value),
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

/// What `table` shows, in HTML.
pub fn html_tables(value: &Value) -> Result<String> {
    Ok(html::tables(&sheets(value, Detail::Glance(Spelling::Readable))?))
}

fn own_sheets(value: &Value, detail: Detail) -> Result<Vec<Sheet>> {
    match value {
        Value::View(view) => sheets(&view.value, detail),
        _ => shown(value).map_or(Ok(Vec::new()), |kind| kind.sheets(detail)),
    }
}

/// The tables of any value. There is at least one.
fn sheets(value: &Value, detail: Detail) -> Result<Vec<Sheet>> {
    let mut sheets = own_sheets(value, detail)?;
    if sheets.is_empty() {
        sheets.push(Sheet::new([value.kind().noun()], vec![vec![Cell::spelled(value, detail.spelling())?]]));
    }
    Ok(sheets)
}

/// The value in the notation of another program.
fn written(value: &Value, format: Format) -> Result<String> {
    let own = shown(value).map(|kind| kind.written(format)).transpose()?.flatten();
    let text = match (value, format) {
        _ if own.is_some() => own,
        (Value::String(text), Format::Latex) => Some(format!("\\text{{{}}}", latex::escaped(text))),
        (Value::Boolean(_), Format::Latex) => Some(format!("\\mathrm{{{}}}", value.text()?)),
        (Value::Boolean(truth), Format::Mlir) => Some(truth.to_string()),
        (Value::String(text), Format::Mlir) => Some(format!("\"{}\"", printable(text).replace('\\', "\\\\"))),
        (Value::Fraction(it), Format::C) => Some(format!("{}.0/{}", it.numerator(), it.denominator())),
        (Value::String(text), Format::C) => Some(c::string(text)),
        (Value::Integer(_) | Value::Boolean(_) | Value::String(_), _) => Some(printable(&value.text()?)),
        (_, Format::Latex) => latex::literal(&for_people::text(value, true)?),
        _ => None,
    };
    text.ok_or_else(|| no_form(value, format))
}

fn several_spaces(format: Format, count: usize, params: &[Name], first: &Space) -> Error {
    let help = format!("pick one, as in `X * {{ {} }}`", listing::space_text(params, first));
    Error::invalid(format!("the format `{}` holds one space, and this value has {count}", format.name()))
        .with_help(help)
}

fn no_form(value: &Value, format: Format) -> Error {
    let kind = if matches!(value, Value::View(_)) { "a plot or a table".into() } else { value.kind().described() };
    let help = "the formats `isl`, `table` and `json` can show every value";
    Error::invalid(format!("the format `{}` has no form for {kind}", format.name())).with_help(help)
}
