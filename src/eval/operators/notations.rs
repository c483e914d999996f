//! The notations of other tools.

use zpoly_notation::syntax::{Span, Word};
use zpoly_notation::{cute, mlir, triton};
use zpoly_scop::from_c::index_map;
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
             "The `affine_map`, `affine_set` or layout of Triton in a text of MLIR, or the list of them. Symbols are parameters.",
             "mlir \"affine_map<(d0)[s0] -> (d0 floordiv 4 + s0)>\""),
        row!(["layout"], (text: String) -> Map, cute::read_layout(text)?,
             "A CuTe shape and stride, as the map from each index to its offset.", "layout \"(4,2):(2,1)\""),
        row!(["modes"], (text: String) -> Map, cute::read_modes(text)?,
             "A CuTe layout, with one coordinate for each top-level mode.", "modes \"(4,8):(8,1)\""),
        row!(["cute"], (m: Map) -> String, cute::write(m)?.into(),
             "The CuTe shape and stride of a layout, coalesced, and with a swizzle if it needs one.",
             "cute ((layout \"(4,2):(2,1)\")^-1)"),
        row!(["complement"], (m: Map, size: Integer) -> Map, cute::complement(m, size)?,
             "CuTe's complement: the increasing layout that, added to this one, covers so many offsets once.",
             "complement(layout \"4:2\", 8)"),
        row!(["right_inverse"], (m: Map) -> Map, cute::right_inverse(m)?,
             "CuTe's right inverse: the longest layout `R` with `L(R(k)) = k`.",
             "right_inverse (layout \"(4,2):(16,1)\")"),
        row!(["triton"], (m: Map) -> String, triton::write(m)?.into(),
             "The bases of a map that is linear over GF(2), as a layout of Triton.",
             "triton { [lane] -> [xor(lane, lane // 4, 2)] : 0 <= lane < 16 }"),
        row!(["index"], (s: Set, text: String) -> Map, index_map(s, text)?,
             "The map from the set to the value of an expression of C, such as a subscript from a kernel.",
             "index({ [row, col] : 0 <= row, col < 8 }, \"row << 3 | col\")"),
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
