//! Values as expressions of the language, which is how `:save` keeps them.

use zpoly_sets::count::{Coordinates, Piecewise};
use zpoly_sets::error::Result;

use super::stored::{NO_RATIONAL_MAP, NO_RATIONAL_SET};
use super::value::Value;

impl Value {
    /// An expression on one line that gives this value, if the language has one.
    pub fn as_expression(&self) -> Result<Option<String>> {
        Ok(match self {
            Value::Report(_) | Value::Explanation(_) | Value::Procedure(_) => None,
            // A string has no escapes.
            Value::String(text) if text.contains(['"', '\n']) => None,
            Value::Scop(scop) => Some(format!("scop \"{}\"", scop.saved()?)),
            Value::Assignment(verdict) => Some(format!("section \"{}\"", verdict.assignment.text)),
            Value::Vertex(vertex) => vertex_lists(vertex)?.map(|lists| lists.join("[0] + ") + "[0]"),
            Value::FunctionMap(function) => {
                Some(format!("function({})", Value::Map(function.map().clone()).as_typed_literal()?))
            }
            Value::View(view) => {
                let word = view.shape.word();
                view.value.as_expression()?.map(|operand| format!("{word}({operand})"))
            }
            Value::List(items) => {
                let items = items.iter().map(Value::as_expression).collect::<Result<Option<Vec<_>>>>()?;
                items.map(|items| format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" }))
            }
            _ => Some(self.as_typed_literal()?),
        })
    }

    /// The exact text, unless that is an empty pair of braces, which would read back as a set.
    fn as_typed_literal(&self) -> Result<String> {
        let text = self.exact_text()?;
        let nothing = match self {
            Value::Map(_) => "{ }^-1",
            Value::RationalSet(_) => NO_RATIONAL_SET,
            Value::RationalMap(_) => NO_RATIONAL_MAP,
            _ => return Ok(text),
        };
        Ok(text.replace("{  }", nothing))
    }
}

/// A vertex has no literal, but each convex piece of it is the only vertex of a rational set.
fn vertex_lists(vertex: &Piecewise<Coordinates>) -> Result<Option<Vec<String>>> {
    let are_convex = vertex.pieces().all(|piece| matches!(&piece.domain[..], [only] if only.floors().is_empty()));
    let text = Value::Vertex(vertex.clone()).text()?;
    let (parameters, pieces) = text.trim_end_matches('}').split_once('{').unwrap_or_default();
    let list = |piece: &str| format!("(vertices {parameters}{{ rat: {} }})", piece.trim());
    Ok(are_convex.then(|| pieces.split(';').map(list).collect()))
}
