//! The layouts of NVIDIA's CuTe, both ways, and the part of its algebra that is no operation on all maps.
//!
//! The sizes in a shape are the radices of an index, the first one fastest, and the offset is the sum of each digit times
//! its stride. Nesting only groups the digits.
//!
//! | Job | Where |
//! |---|---|
//! | A layout, its map and its text | `layout`, `swizzle` |
//! | From a text | `reader` |
//! | From a map | `finder` |
//! | Complement and right inverse | `algebra` |

mod algebra;
mod finder;
mod layout;
mod reader;
mod swizzle;

use zpoly_sets::error::Result;
use zpoly_sets::set::Union;

pub use algebra::{complement, right_inverse};

/// The map from each index to its offset.
pub fn read_layout(text: &str) -> Result<Union> {
    reader::read(text)?.with_one_index().map()
}

/// The map with one input for each top-level mode.
pub fn read_modes(text: &str) -> Result<Union> {
    reader::read(text)?.map()
}

/// `shape:stride`, with one top-level mode for each input if there are several.
pub fn write(map: &Union) -> Result<String> {
    finder::layout_of(map)?.text()
}
