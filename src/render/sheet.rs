//! Tables as data, and as text for a reader or for a spreadsheet.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Table, Width, presets};
use zpoly_notation::print::phrase::Run;
use zpoly_notation::print::sink::{Group, Sign};
use zpoly_notation::readable::Spelling;
use zpoly_sets::budget;
use zpoly_sets::count::Number;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Int;

use super::{Style, counted, printable};
use crate::eval::{Manner, Value};

/// A reader gets no more rows of one table.
const MOST_ROWS: usize = 200;
/// Text that is wrapped to fewer columns is too hard to read.
const NARROWEST_COLUMN: usize = 14;
/// A longer word may be broken.
const LONGEST_WORD: usize = 32;
/// The library counts the columns of a line in 16 bits, and its time to wrap one grows with the square of the length.
const LONGEST_LINE: usize = 4_000;

/// Who a table is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// A reader, who is better served by a summary of something large.
    Glance(Spelling),
    /// A program.
    Whole,
}

impl Detail {
    pub fn spelling(self) -> Spelling {
        match self {
            Detail::Glance(spelling) => spelling,
            Detail::Whole => Spelling::Isl,
        }
    }
}

pub struct Sheet {
    pub title: Option<String>,
    pub columns: Vec<String>,
    /// Each has one cell a column.
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone)]
pub enum Cell {
    Empty,
    Integer(Int),
    Text(String),
}

impl Cell {
    /// A count without parameters is a number here.
    pub fn spelled(value: &Value, spelling: Spelling) -> Result<Cell> {
        Ok(match value {
            _ if let Some(number) = value.bare_number() => number.into(),
            Value::String(text) => Cell::Text(text.to_string()),
            _ => {
                let mut text = String::new();
                value.write_result(&mut text, Manner::of(spelling))?;
                Cell::Text(text)
            }
        })
    }

    /// The clauses of a literal, one a line, without the parameters and braces that a table need not repeat.
    pub fn clauses(literal: &Value, spelling: Spelling) -> Result<Cell> {
        let phrase = literal.phrase(Manner::of(spelling))?;
        let inside = phrase.whole().find(Group::Literal).unwrap_or(phrase.whole());
        Ok(inside.items(&Sign::Semicolon).map(Run::text).collect::<Vec<_>>().join(";\n").trim().into())
    }

    /// The same for a literal as a file spells it.
    pub fn inside_braces(literal: &str) -> Cell {
        let inside = literal.split_once('{').and_then(|(_, rest)| rest.rsplit_once('}'));
        inside.map_or(literal, |(inside, _)| inside).trim().into()
    }

    pub fn one_piece_a_line(self) -> Cell {
        match self {
            Cell::Text(pieces) => pieces.replace("; ", ";\n").into(),
            other => other,
        }
    }

    /// The contents, safe for a terminal.
    pub fn text(&self) -> String {
        match self {
            Cell::Empty => String::new(),
            Cell::Integer(integer) => integer.to_string(),
            Cell::Text(text) => printable(text).replace('\t', "\\t"),
        }
    }
}

impl From<Number> for Cell {
    fn from(number: Number) -> Cell {
        match number {
            Number::Finite(ratio) if ratio.is_integer() => Cell::Integer(ratio.floor()),
            other => Cell::Text(other.to_string()),
        }
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Cell {
        if text.is_empty() { Cell::Empty } else { Cell::Text(text) }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Cell {
        text.to_owned().into()
    }
}

impl Sheet {
    pub fn new(columns: impl IntoIterator<Item = impl Into<String>>, rows: Vec<Vec<Cell>>) -> Sheet {
        Sheet { title: None, columns: columns.into_iter().map(Into::into).collect(), rows }
    }

    pub fn titled(self, title: impl Into<String>) -> Sheet {
        Sheet { title: Some(title.into()), ..self }
    }

    /// The rows that a reader gets, and a line about the others if there are any.
    pub fn cut(&self) -> (&[Vec<Cell>], Option<String>) {
        let (kept, rest) = self.rows.split_at(self.rows.len().min(MOST_ROWS));
        let note = || format!("... and {}; `--format csv` gives them all", counted(rest.len(), "more row"));
        (kept, (!rest.is_empty()).then(note))
    }

    pub fn is_numeric(&self, column: usize) -> bool {
        !self.rows.iter().any(|row| matches!(row[column], Cell::Text(_)))
    }
}

pub fn as_text(sheets: &[Sheet], style: Style) -> String {
    let text = |sheet: &Sheet| {
        let (rows, note) = sheet.cut();
        let body = (!rows.is_empty() || sheet.title.is_none())
            .then(|| grid(sheet, rows, style).unwrap_or_else(|| records(sheet, rows, style)));
        [sheet.title.as_deref().map(printable), body, note].into_iter().flatten().collect::<Vec<_>>().join("\n")
    };
    sheets.iter().map(text).collect::<Vec<_>>().join("\n\n")
}

fn empty_table(style: Style) -> Table {
    let mut table = Table::new();
    table.load_style(presets::UTF8_FULL_CONDENSED);
    if let Some(width) = style.width {
        table.set_content_arrangement(ContentArrangement::Dynamic).set_width(width.try_into().unwrap_or(u16::MAX));
    }
    table
}

/// Breaks the lines that are too long for the library to wrap.
fn fitted(text: String, style: Style) -> String {
    if style.width.is_none() || text.len() <= LONGEST_LINE {
        return text;
    }
    let (mut broken, mut column) = (String::new(), 0);
    for character in text.chars() {
        column = if character == '\n' { 0 } else { column + 1 };
        if column > LONGEST_LINE {
            broken.push('\n');
            column = 1;
        }
        broken.push(character);
    }
    broken
}

/// One column a column; `None` if they are too many for the width.
fn grid(sheet: &Sheet, rows: &[Vec<Cell>], style: Style) -> Option<String> {
    let mut table = empty_table(style);
    table.set_header(sheet.columns.iter().map(|name| fitted(printable(name), style)));
    table.add_rows(rows.iter().map(|row| row.iter().map(|cell| fitted(cell.text(), style))));
    let widths = table.column_max_content_widths();
    let mut least_width = 1;
    for (position, (column, &width)) in table.column_iter_mut().zip(&widths).enumerate() {
        let is_numeric = sheet.is_numeric(position);
        let least = if is_numeric { width } else { width.min(least_text_width(rows, position)) }.saturating_add(2);
        column.set_constraint(ColumnConstraint::LowerBoundary(Width::Fixed(least)));
        column.set_cell_alignment(if is_numeric { CellAlignment::Right } else { CellAlignment::Left });
        least_width += usize::from(least) + 1;
    }
    let width = style.width.unwrap_or(usize::MAX);
    if widths.iter().map(|&width| usize::from(width) + 3).sum::<usize>() >= width {
        // Rows may take several lines, so they need rules between them.
        table.load_style(presets::UTF8_FULL);
    }
    (least_width <= width).then(|| if style.colour { with_bold_heading(&table) } else { table.to_string() })
}

/// The library's own styles need a terminal's driver, which a browser does not have.
fn with_bold_heading(table: &Table) -> String {
    let mut lines: Vec<String> = table.lines().collect();
    for line in lines.iter_mut().skip(1).take_while(|line| line.starts_with('│')) {
        let cells = line.trim_matches('│').split('┆').map(|cell| format!("\x1b[1m{cell}\x1b[0m"));
        *line = format!("│{}│", cells.collect::<Vec<_>>().join("┆"));
    }
    lines.join("\n")
}

/// The width at which a column of text is still readable, and no name in it is broken.
fn least_text_width(rows: &[Vec<Cell>], column: usize) -> u16 {
    let longest_word = |row: &Vec<Cell>| row[column].text().split_whitespace().map(str::len).max();
    rows.iter().filter_map(longest_word).max().unwrap_or(0).clamp(NARROWEST_COLUMN, LONGEST_WORD) as u16
}

/// One block a row, with one line a column.
fn records(sheet: &Sheet, rows: &[Vec<Cell>], style: Style) -> String {
    let record = |row: &Vec<Cell>| {
        let mut table = empty_table(style);
        for (name, cell) in sheet.columns.iter().zip(row).filter(|(_, cell)| !matches!(cell, Cell::Empty)) {
            table.add_row([printable(name), cell.text()].map(|text| fitted(text, style)));
        }
        table.to_string()
    };
    rows.iter().map(record).collect::<Vec<_>>().join("\n")
}

/// A header line and the rows of each table, with an empty line between tables.
pub fn as_csv(sheets: &[Sheet]) -> Result<String> {
    let failed = |error: csv::Error| Error::invalid(error.to_string());
    let mut bytes = Vec::new();
    for sheet in sheets {
        if !bytes.is_empty() {
            bytes.push(b'\n');
        }
        let mut writer = csv::Writer::from_writer(&mut bytes);
        writer.write_record(sheet.columns.iter().map(|name| field(&name.as_str().into()))).map_err(failed)?;
        for row in &sheet.rows {
            budget::check()?;
            writer.write_record(row.iter().map(field)).map_err(failed)?;
        }
    }
    bytes.pop();
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// An apostrophe keeps a spreadsheet from running text as a formula.
fn field(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{}", cell.text()),
        _ => cell.text(),
    }
}
