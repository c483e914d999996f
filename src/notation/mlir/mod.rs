//! MLIR's `affine_map` and `affine_set`, both ways. Its symbols are parameters.

mod reader;
#[cfg(test)]
mod tests;
mod writer;

pub use reader::{is_mlir, read};
pub use writer::{array, write_map, write_set};
