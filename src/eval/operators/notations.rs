//! The notations of other tools.

use zpoly_notation::{cute, mlir};
use zpoly_sets::error::Result;
use zpoly_sets::set::Union;

use super::Area;
use crate::eval::Value;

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
    /// The one affine map or set in `text`, or the list of several.
    pub fn of_mlir(text: &str) -> Result<Value> {
        let value = |union: Union| {
            let is_map = union.parts().iter().any(|part| part.space().input().is_some());
            if is_map { Value::Map(union) } else { Value::Set(union) }
        };
        Ok(Value::one_or_list(mlir::read(text)?.into_iter().map(value).collect()))
    }
}
