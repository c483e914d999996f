//! Values as text for people and programs: the output formats, tables and plots.

use crate::error::{Error, Result};
use crate::eval::{Shape, Value};

/// What `--format` chooses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    #[default]
    Isl,
    Table,
    Json,
    Csv,
    Latex,
    Omega,
    Polylib,
    ExtPolylib,
    #[cfg_attr(feature = "cli", value(name = "C", alias = "c"))]
    C,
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
    pub fn gives_notation(self, value: &Value) -> bool {
        self.format == Format::Isl && !matches!(value, Value::View(_) | Value::Report(_))
    }
}

/// The text of a result, without the last newline.
pub fn render(value: &Value, style: Style) -> Result<String> {
    match (value, style.format) {
        (Value::View(view), _) => {
            let name = if view.shape == Shape::Table { "table" } else { "plot" };
            Err(Error::Invalid(format!("`{name}` is not built yet")))
        }
        (Value::Report(_), _) | (_, Format::Isl) => value.result_text(),
        (_, format) => Err(Error::Invalid(format!("the format {format:?} is not built yet"))),
    }
}
