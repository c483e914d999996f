//! Tables for a web page or a notebook.

use super::{Cell, Sheet, printable};

/// One `<table>` a sheet.
pub fn tables(sheets: &[Sheet]) -> String {
    sheets.iter().map(table).collect::<Vec<_>>().join("\n")
}

fn table(sheet: &Sheet) -> String {
    let line = |cells: String| format!("<tr>{cells}</tr>\n");
    let cell = |cell: &Cell| match cell {
        Cell::Empty => "<td></td>".into(),
        Cell::Integer(number) => format!("<td style=\"text-align: right\">{number}</td>"),
        Cell::Text(_) => format!("<td style=\"text-align: left\">{}</td>", text(&cell.text())),
    };
    let (rows, note) = sheet.cut();
    let caption = sheet.title.as_ref().map_or(String::new(), |title| format!("<caption>{}</caption>\n", text(title)));
    let header = line(sheet.columns.iter().map(|name| format!("<th>{}</th>", text(name))).collect());
    let body: String = rows.iter().map(|row| line(row.iter().map(cell).collect())).collect();
    let note = note.map_or(String::new(), |note| format!("\n<p>{}</p>", text(&note)));
    format!("<table>\n{caption}<thead>{header}</thead>\n<tbody>\n{body}</tbody>\n</table>{note}")
}

/// A user's text. A notebook would take what stands between two `$` for a formula, but not inside `<code>`.
fn text(text: &str) -> String {
    let escaped = printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("<code style=\"white-space: pre-wrap\">{escaped}</code>")
}
