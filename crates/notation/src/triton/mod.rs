//! Triton's layouts, both ways. They are attributes of MLIR, so [`mlir`](crate::mlir) finds them in a text.
//!
//! A linear layout gives the image of each bit of its inputs, its *bases*, and combines them by exclusive or.

mod attributes;
mod bases;
mod finder;

use zpoly_sets::error::Result;
use zpoly_sets::set::Union;

pub(crate) use attributes::{Field, read};

/// The bases of a map that is linear over GF(2), as a `#ttg.linear`.
pub fn write(map: &Union) -> Result<String> {
    Ok(finder::bases_of(map)?.text())
}
