//! MLIR's `affine_map` and `affine_set`, both ways. Its symbols are parameters.

mod names;
mod reader;
mod writer;

pub use reader::{is_mlir, read};
pub use writer::{array, integer, string, write_map, write_set};
