//! The notations of other tools.

use zpoly_notation::syntax::{Span, Word};
use zpoly_notation::{cute, mlir};
use zpoly_scop::polly::read_dependences;
use zpoly_sets::error::Result;
use zpoly_sets::set::Union;

use super::Area;
use crate::eval::Value;
use crate::eval::failure::{At, Outcome, problem};
use crate::eval::scop_files::in_file;

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Other notations",
    conversions: &[],
    rows: &[
        row!(["mlir"], (text: String) -> Any, Value::of_mlir(text)?,
             "The `affine_map` or `affine_set` in a text of MLIR, or the list of them. Symbols are parameters.",
             "mlir \"affine_map<(d0)[s0] -> (d0 floordiv 4 + s0)>\""),
        row!(["layout"], (text: String) -> Map, cute::read_layout(text)?,
             "A CuTe shape and stride, as the map from each index to its offset.", "layout \"(4,2):(2,1)\""),
    ],
};

impl Value {
    /// What `read` gives for MLIR, or for Polly's dependences; `None` for another file.
    pub(in crate::eval) fn of_foreign_file(name: Word, text: &str) -> Option<Outcome<Value>> {
        if mlir::is_mlir(name.text, text) {
            return Some(Value::of_mlir(text).at(name.span));
        }
        let region = |maps: Vec<Union>| Value::one_or_list(maps.into_iter().map(Value::Map).collect());
        Some(match read_dependences(text)? {
            Ok(regions) => Ok(Value::one_or_list(regions.into_iter().map(region).collect())),
            Err(error) => Err(in_file(name, text, problem(error, Span::default())).into()),
        })
    }

    /// The one affine map or set in `text`, or the list of several.
    fn of_mlir(text: &str) -> Result<Value> {
        let value = |union: Union| {
            let is_map = union.parts().iter().any(|part| part.space().input().is_some());
            if is_map { Value::Map(union) } else { Value::Set(union) }
        };
        Ok(Value::one_or_list(mlir::read(text)?.into_iter().map(value).collect()))
    }
}
