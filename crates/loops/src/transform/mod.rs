//! The classic loop transformations, on schedule trees.
//!
//! | Job | Where |
//! |---|---|
//! | The loops of a tree, and their names | `loops` |
//! | Changing perfectly nested loops | `nest` |
//! | New functions for the same loops | `affine` |
//! | Tiles | `tile` |
//! | Unrolling | `unroll`, with `full_tiles` |
//! | Loops that join or part | `fusion` |
//!
//! A tree knows no dependences, so nothing here checks that a new order is legal. But if it is, the
//! flags `permutable` and `coincident` are as true as before: those that might not be are taken back.
//!
//! M. Wolfe, "High Performance Compilers for Parallel Computing", Addison-Wesley, 1996.

mod affine;
mod full_tiles;
mod fusion;
mod loops;
mod nest;
mod tile;
mod unroll;

pub use full_tiles::{separate_full_tiles, spans};
pub use loops::{Loops, TreeLoop, counter_name};
pub use nest::{Level, Nest, UNROLL};
pub use tile::{TileSizes, tile, with_permutable_bands};

use zpoly_sets::error::Result;
use zpoly_sets::num::Int;

use super::tree::Tree;

/// A change to some loops, which are given by their [names](loops).
#[derive(Clone, Copy, Debug)]
pub enum Transformation<'a> {
    Interchange(&'a str, &'a str),
    /// Adds a multiple of the second loop to the first.
    Skew(&'a str, &'a str, &'a Int),
    /// Delays the statement in the name, or else all in the loop, by so many iterations.
    Shift(&'a str, &'a Int),
    Reverse(&'a str),
    Fuse(&'a str, &'a str),
    Distribute(&'a str),
    /// Tiles the loop and those perfectly nested in it: one for each size, or all up to the end of a permutable band.
    Tile(&'a str, TileSizes<'a>),
    /// Unrolls by a factor, or else completely.
    Unroll(&'a str, Option<&'a Int>),
    UnrollAndJam(&'a str, &'a Int),
    /// Makes the first loop run through the diagonals of all loops up to the second.
    Wavefront(&'a str, &'a str),
    Parallelize(&'a str),
}

impl Transformation<'_> {
    pub fn apply(self, tree: &Tree) -> Result<Tree> {
        let loops = Loops::of(tree)?;
        let find = |name| loops.find(name);
        match self {
            Self::Interchange(a, b) => affine::interchange(tree, &find(a)?, &find(b)?),
            Self::Skew(a, b, factor) => affine::skew(tree, &find(a)?, &find(b)?, factor),
            Self::Shift(a, delay) => affine::shift(tree, &find(a)?, delay),
            Self::Reverse(a) => affine::reverse(tree, &find(a)?),
            Self::Wavefront(a, b) => affine::wavefront(tree, &find(a)?, &find(b)?),
            Self::Parallelize(a) => affine::parallelize(tree, &find(a)?),
            Self::Fuse(a, b) => fusion::fuse(tree, &loops, &find(a)?, &find(b)?),
            Self::Distribute(a) => fusion::distribute(tree, &find(a)?),
            Self::Tile(a, sizes) => tile::tile_from(tree, &find(a)?, sizes),
            Self::Unroll(a, None) => unroll::unroll_completely(tree, &find(a)?),
            Self::Unroll(a, Some(factor)) => unroll::unroll(tree, &find(a)?, factor, false),
            Self::UnrollAndJam(a, factor) => unroll::unroll(tree, &find(a)?, factor, true),
        }
    }

    /// What it does, as the subject of a sentence.
    pub fn description(self) -> String {
        match self {
            Self::Interchange(a, b) => format!("interchanging `{a}` and `{b}`"),
            Self::Skew(a, b, _) => format!("skewing `{a}` by `{b}`"),
            Self::Shift(a, delay) => format!("shifting `{a}` by {delay}"),
            Self::Reverse(a) => format!("reversing `{a}`"),
            Self::Fuse(a, b) => format!("fusing `{a}` and `{b}`"),
            Self::Distribute(a) => format!("distributing `{a}`"),
            Self::Tile(a, _) => format!("tiling from `{a}` inwards"),
            Self::Unroll(a, _) => format!("unrolling `{a}`"),
            Self::UnrollAndJam(a, _) => format!("unrolling and jamming `{a}`"),
            Self::Wavefront(a, b) => format!("a wavefront of `{a}` and `{b}`"),
            Self::Parallelize(a) => format!("running `{a}` in parallel"),
        }
    }
}
