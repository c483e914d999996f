//! Collects the results and the messages of one statement.

use serde_json::{Value as Json, json};
use zpoly_sets::budget;
use zpoly_sets::error::Result;

use super::messages::message;
use super::parameters::{Parameter, has_figure, parameters};
use crate::eval::{Frontend, Message, Shape, Value};
use crate::render::{Style, page};

/// A loop may print more results than a page can hold. The rest are only counted.
const MOST_RESULTS: usize = 200;
/// The work for what nobody asked to see: the value of an assignment, and the ranges of sliders.
const POLLS_FOR_EXTRAS: u64 = 100_000;

#[derive(Default)]
pub struct Outcome {
    pub has_failed: bool,
    results: Vec<Json>,
    hidden: usize,
    messages: Vec<Message>,
}

/// What messages call the statement at `depth`. No file has such a name.
pub fn script_name(depth: usize) -> String {
    format!("\"{depth}\"")
}

impl Outcome {
    /// Shows the value that an assignment gave to `name`, or only its kind if printing it takes long.
    pub fn preview(&mut self, name: &str, value: &Value) {
        let described = budget::attempt(POLLS_FOR_EXTRAS, || result(value)).ok().flatten();
        let mut result = described.unwrap_or_else(|| json!({ "kind": value.kind().noun() }));
        result["name"] = name.into();
        self.results.push(result);
    }

    /// `source_at` gives the text of the statement at a depth.
    pub fn into_json<'a>(
        self,
        source_at: &dyn Fn(usize) -> Option<&'a str>,
        written: Vec<Json>,
        changes_state: bool,
    ) -> Json {
        let placed = |it: &Message| {
            let depth = it.file.strip_prefix('"').and_then(|name| name.strip_suffix('"')?.parse().ok());
            let mut described = message(it, depth.and_then(source_at));
            described["depth"] = json!(depth);
            described
        };
        json!({
            "results": self.results,
            "hidden": self.hidden,
            "messages": self.messages.iter().map(placed).collect::<Json>(),
            "written": written,
            "hasFailed": self.has_failed,
            "changesState": changes_state,
        })
    }
}

impl Frontend for Outcome {
    fn show(&mut self, value: &Value, _label: Option<&str>) -> Result<()> {
        if self.results.len() < MOST_RESULTS {
            self.results.push(result(value)?);
        } else {
            self.hidden += 1;
        }
        Ok(())
    }

    fn file_contents(&self, value: &Value) -> Result<String> {
        crate::render::file_contents(value, Style::default())
    }

    fn report(&mut self, message: Message) {
        self.messages.push(message);
    }
}

fn result(shown: &Value) -> Result<Json> {
    let (value, shape) = match shown {
        Value::View(view) => (&*view.value, Some(view.shape)),
        _ => (shown, None),
    };
    let (text, formula) = page::readable_and_formula(value)?;
    let mut result = json!({
        "kind": value.kind().noun(),
        "isl": value.result_text()?,
        "latex": formula,
        "text": text,
    });
    if let Value::Fraction(fraction) = value {
        result["decimal"] = page::decimal(fraction).into();
    }
    let mut sliders = Vec::new();
    if has_figure(value) {
        let all = budget::attempt(POLLS_FOR_EXTRAS, || parameters(value))?.unwrap_or_default();
        sliders.extend(all.iter().filter(|parameter| parameter.is_open).map(Parameter::slider));
        result["sliders"] = json!(sliders);
    }
    match shape {
        None => {}
        Some(Shape::Table) => result["tables"] = page::tables(value)?,
        Some(Shape::Plot | Shape::Drawing) => match page::drawing(value) {
            Ok(drawing) => result["picture"] = drawing.into(),
            // The sliders will give the parameters their values.
            Err(_) if !sliders.is_empty() => result["picture"] = Json::Null,
            Err(error) => return Err(error),
        },
    }
    Ok(result)
}
