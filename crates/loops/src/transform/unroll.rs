//! Unrolling, which cuts a loop into strips and replaces the loop over each strip by copies of its body.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Int;

use super::full_tiles::spans;
use super::loops::Named;
use super::nest::{Level, Nest, UNROLL, edit, forget_claims};
use super::tile::strips;
use crate::tree::{Node, Tree};

pub fn unroll_completely(tree: &Tree, target: &Named) -> Result<Tree> {
    if spans(&target.place.times.range(), target.place.depth)?.is_none() {
        return Err(Error::unbounded(format!("no constant limits the number of iterations of `{}`", target.name))
            .with_help(format!("give a factor: `unroll(..., \"{}\", 4)`", target.name)));
    }
    edit(tree, target.place, |nest, level| {
        nest.levels[level].loop_type = Some(UNROLL.into());
        Ok(())
    })
}

/// With `jams`, the copies move inside all the loops that they contain.
pub fn unroll(tree: &Tree, target: &Named, factor: &Int, jams: bool) -> Result<Tree> {
    if !factor.is_positive() {
        return Err(Error::invalid(format!("an unrolling factor must be 1 or more, not {factor}")));
    }
    edit(tree, target.place, |nest, level| {
        let outer = strips(&nest.levels[level], factor)?;
        let mut copies = Level { loop_type: Some(UNROLL.into()), ..std::mem::replace(&mut nest.levels[level], outer) };
        let was_parallel = copies.member.coincident;
        copies.forget_flags();
        if !jams {
            nest.split_before(level + 1);
            nest.levels.insert(level + 1, copies);
            return Ok(());
        }
        if !was_parallel {
            let last_kept = (level..nest.levels.len()).take_while(|&inner| nest.permutes(level, inner)).last();
            nest.levels[last_kept.unwrap_or(level) + 1..].iter_mut().for_each(Level::forget_flags);
            forget_claims(&mut nest.body);
        }
        jam(&mut nest.body, &copies);
        Ok(())
    })
}

/// Puts `copies` around each largest part of `node` that has no loop.
fn jam(node: &mut Node, copies: &Level) {
    if node.has_loop() {
        node.children_mut().into_iter().for_each(|child| jam(child, copies));
    } else {
        *node = Nest { levels: vec![copies.clone()], body: std::mem::replace(node, Node::Leaf) }.into_node();
    }
}
