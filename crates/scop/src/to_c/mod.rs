//! Writes a SCoP from C as C again: new loops around the statements as they were written.
//!
//! | Job | Where |
//! |---|---|
//! | What each loop and each call of the generated program stands for | `plan` |
//! | Where the copies of temporaries live | `storage`, and `buffers` for those on the heap |
//! | The loops | `loops`, with `narrow`, `threads` and `work` |
//! | A statement, with its counters and temporaries | `instance` |
//! | Tests that the compiler sees what the reader saw | `premises` |
//! | Tests that the model holds for this run | `parameters` and `overlaps` |
//! | Added names and macros | `names`, `macros` |
//! | How large the added arithmetic gets | `magnitude` |
//! | The tests, the new loops and the original ones as one block | `region` |
//! | The file around the regions | `splice` |
//!
//! All of it is built as a tree of [`zpoly_notation::c`], and printed once. Bounds are computed in `long long`.
//! A statement's counters are declared with their own types just before its text, so that even a macro sees the
//! values that it saw before.

mod buffers;
mod instance;
mod loops;
mod macros;
mod magnitude;
mod names;
mod narrow;
mod overlaps;
mod parameters;
mod plan;
mod premises;
mod region;
mod splice;
mod storage;
mod threads;
mod work;

pub(crate) use magnitude::fits_long_long;
pub use splice::rewritten_file;
use zpoly_loops::codegen::{Input, generate};
use zpoly_loops::tree::Node;
use zpoly_notation::c::{Layout, iscc_code, printed};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::set::Union;

use super::model::Scop;
use super::source::Source;
use plan::Destination;

/// What the message starts with if no C can be written for a region.
pub(crate) const REFUSAL: &str = "the region cannot be rewritten, because ";

#[derive(Clone, Copy)]
pub struct Options {
    /// Whether parallel loops get threads.
    pub uses_openmp: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { uses_openmp: true }
    }
}

impl Scop {
    /// Loops for the present schedule, with the options `using`. They need to be right only for the parameters
    /// in `assuming`. Without options, a SCoP from C gets its own statements in them, and any other gets calls.
    pub fn code(&self, using: Option<&Union>, assuming: Option<&Union>) -> Result<String> {
        if self.source().is_some() && using.is_none() {
            return self.c_code(Options::default(), assuming);
        }
        let (tree, known) = (self.present_tree()?, self.context_with(assuming)?);
        let has_options = |node: &Node| matches!(node, Node::Band(band, _) if !band.options.parts().is_empty());
        let program = match using.is_none() && tree.root.any(&has_options) {
            true => generate(Input::Tree(&self.separated_tree()?), Some(&known))?,
            false => generate(Input::Map { schedule: &self.times()?, using }, Some(&known))?,
        };
        Ok(iscc_code(&program))
    }

    /// The C that can stand in place of the region, without indentation of its own. It needs to be right
    /// only for the parameters in `assuming`.
    pub fn c_code(&self, options: Options, assuming: Option<&Union>) -> Result<String> {
        let items = region::write(self, options, Destination::Screen { assuming })?;
        Ok(printed(&items, Layout::Braced { indentation: "" }).trim_end().into())
    }

    fn context_with(&self, assuming: Option<&Union>) -> Result<Union> {
        let context = &self.context.value;
        assuming.map_or_else(|| Ok(context.clone()), |known| known.intersect_params(context))
    }

    fn source_to_rewrite(&self) -> Result<&Source> {
        let unknown = || Error::invalid("the SCoP was not read from C, so the text of its statements is unknown");
        self.source().ok_or_else(unknown)
    }

    /// Why the region cannot be given other loops, whichever they are.
    pub(super) fn obstacle_to_rewriting(&self) -> Result<Option<String>> {
        let Some(source) = self.source() else { return Ok(None) };
        let is_garbled = |text: &str| text.contains(char::REPLACEMENT_CHARACTER) && text.contains(['"', '\'']);
        let garbled = source.statements.iter().find(|statement| is_garbled(&statement.text));
        let garbled = garbled.map(|statement| format!("line {} has a literal that is not in UTF-8", statement.line));
        match source.obstacle.clone().or(garbled).or_else(|| storage::obstacle(source)) {
            None => overlaps::obstacle(self, source),
            obstacle => Ok(obstacle),
        }
    }
}

fn refusal(cause: &str) -> Error {
    Error::invalid(format!("{REFUSAL}{cause}"))
}
