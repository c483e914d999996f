//! Values as text that reads back without loss.
//!
//! The printed text leaves out the spaces in which a value is empty, and whether a function is partial.

use zpoly_notation::print::exact::{write_exact_function, write_exact_rational, write_exact_union};
use zpoly_sets::budget;
use zpoly_sets::count::{Coordinates, Formula, Piecewise};
use zpoly_sets::error::Result;
use zpoly_sets::set::Extreme;

use super::value::Value;

/// No literal is rational without having a space, but these operations on spaces that do not meet are.
pub(super) const NO_RATIONAL_SET: &str = "{ rat: A[] -> [] }({ rat: [] })";
pub(super) const NO_RATIONAL_MAP: &str = "{ rat: A[] -> [] }^2";

impl Value {
    /// The literal that reads back with the same spaces, and as a partial function if this is one.
    /// For a value that has no literal, it is the printed text.
    pub fn exact_text(&self) -> Result<String> {
        budget::check()?;
        let mut text = String::new();
        match self {
            Value::Set(union) | Value::Map(union) => write_exact_union(&mut text, &union.normal_form()?),
            Value::FunctionMap(function) if function.parts().len() < function.map().spaces().len() => {
                write_exact_union(&mut text, &function.map().normal_form()?)
            }
            Value::RationalSet(rational) | Value::RationalMap(rational) => write_exact_rational(&mut text, rational),
            Value::Polynomial(function) => write_exact_function(&mut text, function, "0"),
            Value::Fold(function) => {
                let is_least = function.extreme() == Some(Extreme::Least);
                write_exact_function(&mut text, function, if is_least { "min(0)" } else { "max(0)" })
            }
            // As a set, a vertex with a fraction would read back as its integer points alone.
            Value::Vertex(vertex) if has_fraction(vertex) && is_rational_set(vertex) => {
                text = self.text()?.replacen("{ ", "{ rat: ", 1).replace("; ", "; rat: ");
            }
            Value::List(items) => {
                let items = items.iter().map(Value::exact_text).collect::<Result<Vec<_>>>()?;
                text = format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" });
            }
            _ => return self.text(),
        }
        Ok(text)
    }

    /// What `write` puts in a file in iscc's notation, without the last newline.
    pub fn file_text(&self) -> Result<String> {
        match self {
            Value::Tree(_) | Value::Procedure(_) | Value::Scop(_) | Value::Assignment(_) => self.result_text(),
            _ => self.exact_text(),
        }
    }
}

fn has_fraction(vertex: &Piecewise<Coordinates>) -> bool {
    vertex.pieces().flat_map(|piece| piece.value.functions()).any(|it| !it.polynomial().denominator().is_one())
}

fn is_rational_set(vertex: &Piecewise<Coordinates>) -> bool {
    vertex.pieces().flat_map(|piece| &piece.domain).all(|set| set.floors().is_empty())
}
