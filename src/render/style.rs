//! The choice of a format, and the refusal of the formats that hold only one space.

use std::borrow::Cow;

use zpoly_notation::print::space_text;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::set::{Name, Relation, Space, Union};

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

/// How results are to look. The default suits a pipe or a file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub format: Format,
    /// The number of columns, if the text goes to a terminal.
    pub width: Option<usize>,
    /// Whether the text may hold escape codes for colours.
    pub colour: bool,
}

/// The part of `union` that `format` is to write. Without any, it is an empty set of parameters.
pub fn only_part(union: &Union, format: Format) -> Result<Cow<'_, Relation>> {
    match union.parts() {
        [] => Ok(Cow::Owned(Relation::new(Space::params(), union.params().len(), Vec::new()))),
        [only] => Ok(Cow::Borrowed(only)),
        parts => Err(several_spaces(format, parts.len(), union.params(), parts[0].space())),
    }
}

pub fn several_spaces(format: Format, count: usize, params: &[Name], first: &Space) -> Error {
    let help = format!("pick one, as in `X * {{ {} }}`", space_text(params, first));
    Error::invalid(format!("the format `{}` holds one space, and this value has {count}", format.name()))
        .with_help(help)
}
