//! MLIR's `affine_map` and `affine_set`, both ways. Its symbols are parameters. The reader also finds Triton's layouts.

pub(crate) mod names;
mod reader;
mod writer;

pub use reader::{is_mlir, read, read_layout};
pub use writer::{array, integer, string, write_map, write_set};
