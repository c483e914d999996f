//! Lists in each format: item by item.

use std::sync::Arc;

use super::{Cell, Detail, Format, Object, Sheet, Show, json, sheets, written};
use crate::budget;
use crate::error::Result;
use crate::eval::Value;
use crate::notation::mlir;
use crate::notation::readable::Spelling;
use crate::num::Int;

impl Show for Arc<[Value]> {
    /// Plain items, and lists of them, are the rows of one table. Other items have their own tables.
    fn sheets(&self, detail: Detail) -> Result<Vec<Sheet>> {
        if self.iter().all(|item| fields(item).iter().all(is_plain)) {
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
        object.insert("items".into(), self.iter().map(json::object).collect::<Result<_>>()?);
        Ok(())
    }

    fn written(&self, format: Format) -> Result<Option<String>> {
        let items = self.iter().map(|item| written(item, format)).collect::<Result<Vec<_>>>()?;
        Ok(Some(if format == Format::Mlir { mlir::array(&items) } else { format!("({})", items.join(", ")) }))
    }
}

fn is_plain(value: &Value) -> bool {
    matches!(value, Value::Integer(_) | Value::Boolean(_) | Value::String(_) | Value::Vertex(_))
}

fn fields(item: &Value) -> &[Value] {
    match item {
        Value::List(fields) => fields,
        _ => std::slice::from_ref(item),
    }
}

fn one_row_an_item(items: &[Value], spelling: Spelling) -> Result<Sheet> {
    let width = items.iter().map(|item| fields(item).len()).max().unwrap_or(1);
    let row = |(position, item): (usize, &Value)| {
        budget::check()?;
        let cells =
            (0..width).map(|field| fields(item).get(field).map_or(Ok(Cell::Empty), |it| Cell::spelled(it, spelling)));
        [Ok(Cell::Integer(Int::from(position)))].into_iter().chain(cells).collect()
    };
    let names = (0..width).map(|field| if width == 1 { "value".into() } else { format!("[{field}]") });
    Ok(Sheet::new(["item".into()].into_iter().chain(names), items.iter().enumerate().map(row).collect::<Result<_>>()?))
}
