//! Lists in each format: item by item.

use std::sync::Arc;

use zpoly_notation::mlir;
use zpoly_notation::readable::Spelling;
use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::Int;

use super::listing::{fields, with_heading};
use super::{Cell, Detail, Format, Object, Sheet, Show, json_object, sheets, written};
use crate::eval::Value;

impl Show for Arc<[Value]> {
    /// Plain items, and lists of them, are the rows of one table. Other items have their own tables.
    fn sheets(&self, detail: Detail) -> Result<Vec<Sheet>> {
        let is_row = |item: &Value| match fields(item) {
            [first, rest @ ..] if rest.iter().all(is_formula) && !rest.is_empty() => fields(first).iter().all(is_plain),
            cells => cells.iter().all(is_plain),
        };
        if self.iter().all(is_row) {
            return Ok(vec![one_row_an_item(self, detail.spelling())?]);
        }
        let mut all = Vec::new();
        for (position, item) in self.iter().enumerate() {
            budget::check()?;
            all.extend(sheets(item, detail)?.into_iter().map(|sheet| match &sheet.title {
                Some(title) => {
                    let title = format!("[{position}] {title}");
                    sheet.titled(title)
                }
                None => sheet.titled(format!("[{position}]")),
            }));
        }
        Ok(all)
    }

    fn describe(&self, object: &mut Object) -> Result<()> {
        object.insert("items".into(), self.iter().map(json_object).collect::<Result<_>>()?);
        Ok(())
    }

    fn written(&self, format: Format) -> Result<Option<String>> {
        let items = self.iter().map(|item| written(item, format)).collect::<Result<Vec<_>>>()?;
        Ok(Some(match format {
            Format::Mlir => mlir::array(&items, self.iter().any(has_set_or_map)),
            _ => format!("({})", items.join(", ")),
        }))
    }
}

fn has_set_or_map(value: &Value) -> bool {
    value.as_union().is_some() || matches!(value, Value::List(items) if items.iter().any(has_set_or_map))
}

fn is_plain(value: &Value) -> bool {
    matches!(value, Value::Integer(_) | Value::Boolean(_) | Value::String(_) | Value::Vertex(_))
        || value.bare_number().is_some()
}

/// Whether it may be what a sweep measures.
fn is_formula(value: &Value) -> bool {
    is_plain(value) || matches!(value, Value::Polynomial(_) | Value::Fold(_) | Value::Quotient(_))
}

/// A first row of strings is the heading. Rows of several cells are numbered only for programs, and only without one.
fn one_row_an_item(items: &[Value], spelling: Spelling) -> Result<Sheet> {
    let (heading, items) = with_heading(items);
    let heading = heading.unwrap_or_default();
    let width = items.iter().map(|item| fields(item).len()).max().unwrap_or(1).max(heading.len());
    let skipped = usize::from(width > 1 && (spelling == Spelling::Readable || !heading.is_empty()));
    let row = |(position, item): (usize, &Value)| {
        budget::check()?;
        let cells =
            (0..width).map(|field| fields(item).get(field).map_or(Ok(Cell::Empty), |it| Cell::spelled(it, spelling)));
        [Ok(Cell::Integer(Int::from(position)))].into_iter().chain(cells).skip(skipped).collect()
    };
    let name = |field: usize| match heading.get(field) {
        Some(name) => name.clone(),
        None if width == 1 => "value".into(),
        None => format!("[{field}]"),
    };
    let names = ["item".into()].into_iter().chain((0..width).map(name)).skip(skipped);
    Ok(Sheet::new(names, items.iter().enumerate().map(row).collect::<Result<_>>()?))
}
