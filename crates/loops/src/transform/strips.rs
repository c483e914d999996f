//! Transformations that cut a loop into strips: an outer loop over the strips, and an inner one over
//! the iterations of each.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};

use super::full_tiles::spans;
use super::loops::Named;
use super::nest::{Level, Nest, UNROLL, edit, forget_claims};
use crate::forms::on_times;
use crate::tree::{Member, Node, Tree};

/// The loop over the strips of `level`.
fn strips(level: &Level, size: &Int, what: &str) -> Result<Level> {
    if !size.is_positive() {
        return Err(Error::invalid(format!("{what} must be 1 or more, not {size}")));
    }
    let schedule = level.member.schedule.then(&on_times(1, Row::var(0), size))?;
    Ok(Level { member: Member { schedule, ..level.member }, loop_type: None, ..level.clone() })
}

/// With `repeats`, the one size is for all loops up to the end of a permutable band, or else of the nest.
pub fn tile(tree: &Tree, first: &Named, sizes: &[Int], repeats: bool) -> Result<Tree> {
    edit(tree, first.place, |nest, start| {
        let available = nest.levels.len() - start;
        let in_band = (start..nest.levels.len()).take_while(|&level| nest.permutes(start, level)).count();
        let count = match (repeats, in_band) {
            (false, _) => sizes.len(),
            (true, 0) => available,
            (true, _) => in_band,
        };
        if count == 0 {
            return Err(Error::invalid("the list of tile sizes is empty"));
        }
        if count > available {
            let message = format!(
                "there are {count} sizes, but the perfect nest from `{}` inwards is only {available} deep",
                first.name
            );
            return Err(
                Error::invalid(message).with_help("`distribute` gives the statements of a loop their own loops")
            );
        }
        let mut tiles = Vec::new();
        for (level, size) in nest.levels[start..start + count].iter().zip(sizes.iter().cycle()) {
            tiles.push(strips(level, size, "a tile size")?);
        }
        // A loop may be parallel only thanks to outer loops, which now come inside its tile loop.
        if count > in_band {
            tiles[1..].iter_mut().for_each(Level::forget_flags);
        }
        nest.split_before(start);
        nest.levels.splice(start..start, tiles);
        Ok(())
    })
}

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
    edit(tree, target.place, |nest, level| {
        let outer = strips(&nest.levels[level], factor, "an unrolling factor")?;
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
