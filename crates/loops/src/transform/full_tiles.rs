//! Keeps the tests out of unrolled code.
//!
//! The unrolled loops at the bottom of a nest form a small tile. At the edges of the domain some of its
//! points are missing, so each copy of the body would need a test. Here the *full* tiles get code of
//! their own, and only that is unrolled. Which tiles count as full is a guess that cannot make the code
//! wrong, since loop generation still adds each test that is needed.

use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Relation, Space, Tuple, Union};
use zpoly_sets::solve::Context;

use super::nest::{Level, Nest, UNROLL, band_of, edit_each, member_option};
use crate::tree::{Band, Branch, Node, Tree, time};

/// Tells from the times of some instances whether their last coordinate is a parallel loop.
pub type IsParallel<'a> = &'a dyn Fn(&Union) -> Result<bool>;

/// The tree with its full tiles apart. Only the iterations of parallel loops change their order.
pub fn separate_full_tiles(tree: &Tree, is_parallel: IsParallel) -> Result<Tree> {
    edit_each(tree, &mut |nest, outer, depth| separated(nest, outer, depth, is_parallel))
}

/// A better form of an innermost nest, if it ends in unrolled loops and has both full and other tiles.
fn separated(mut nest: Nest, outer: &Union, depth: usize, is_parallel: IsParallel) -> Result<Option<Node>> {
    let Some(last_loop) = nest.levels.iter().rposition(|level| !level.is_unrolled()) else { return Ok(None) };
    let mut inner = nest.levels.split_off(last_loop);
    if inner.len() == 1 || nest.body.has_loop() {
        return Ok(None);
    }
    inner[1..].iter_mut().for_each(Level::forget_flags);
    let tiles = band_of(&[&nest.levels[..], &inner[..1]].concat()).appended_to(outer.clone())?;
    let (points, length) = (band_of(&inner[1..]).appended_to(tiles.clone())?.range(), depth + last_loop + 1);
    let full = full_tiles(&points, length)?;
    if full.is_empty()? || tiles.range().is_subset(&full)? {
        return Ok(None);
    }
    let mut rolled: Vec<Level> = inner.iter().map(|level| Level { loop_type: None, ..level.clone() }).collect();
    nest.body = if is_parallel(&tiles)? {
        // The other tiles then get the long loop innermost too.
        rolled.rotate_left(1);
        let filters = [tiles.intersect_range(&full)?.domain(), tiles.subtract_range(&full)?.domain()];
        let branch = |(filter, levels)| Branch { filter, child: Nest { levels, body: nest.body.clone() }.into_node() };
        Node::Sequence(filters.into_iter().zip([inner, rolled]).map(branch).collect())
    } else {
        let options = isolating(&full, length - 1, rolled.len());
        Node::Band(Band { options, ..band_of(&rolled) }, Box::new(nest.body))
    };
    Ok(Some(nest.into_node()))
}

/// The options that unroll all members of a band but the first, where that is in `full`.
fn isolating(full: &Union, outer: usize, members: usize) -> Union {
    let isolate = Tuple::pair(Some("isolate".into()), time(outer), time(members));
    let region = full.filter_map(|part| {
        Some(part.map_disjuncts(Space::set(isolate.clone()), |set| set.embedded(set.dims() + members - 1, |dim| dim)))
    });
    let halves = (Tuple::flat(Some("isolate".into()), Vec::new()), Tuple::flat(Some(UNROLL.into()), vec![None]));
    let unrolled =
        (1..members).map(|member| member_option(Tuple::pair(None, halves.0.clone(), halves.1.clone()), member));
    region.union(&Union::new([].into(), unrolled.collect()))
}

/// The values of the first `length` coordinates at which `points` reach as far as they ever do, along
/// each other coordinate and along the diagonal.
fn full_tiles(points: &Union, length: usize) -> Result<Union> {
    let Some(spans) = spans(points, length)? else { return Ok(Union::default()) };
    let mut corners = points.clone();
    for along in (0..spans.len()).map(Some).chain([None]) {
        corners = corners.intersect(&points.filter_map(|part| {
            let first = part.params().len() + length;
            let steps = spans.iter().enumerate().filter(|(dim, _)| along.is_none_or(|along| along == *dim));
            let step = Row::from_terms(steps.map(|(dim, span)| (first + dim, span.clone())));
            Some(part.map_disjuncts(part.space().clone(), |set| moved_back(set, &step)))
        }))?;
    }
    let outer =
        |part: &Relation| Some(part.project_out(part.params().len() + length..part.dims(), Space::set(time(length))));
    corners.filter_map(outer).coalesce()
}

/// The points that are in `set` after this step.
fn moved_back(set: &Conjunct, step: &Row) -> Conjunct {
    let dims = set.dims();
    let mut both = set.embedded(2 * dims, |dim| dims + dim);
    (0..dims).for_each(|dim| both.add_equality(Row::var(dims + dim) - Row::var(dim) - &step.get(dim)));
    both.project_out(dims..2 * dims)
}

/// For each coordinate after the first `length`, how far apart two of `points` can be that agree on
/// those. `None` if no constant limits that.
pub fn spans(points: &Union, length: usize) -> Result<Option<Vec<Int>>> {
    let Some(part) = points.parts().first() else { return Ok(Some(Vec::new())) };
    let (first, count) = (part.params().len() + length, part.outputs().len() - length);
    let mut spans = vec![Int::ZERO; count];
    for (a, b) in part.disjuncts().iter().flat_map(|a| part.disjuncts().iter().map(move |b| (a, b))) {
        let mut pairs = a.embedded(part.dims() + count, |dim| dim);
        pairs.absorb(b, |dim| if dim < first { dim } else { dim + count });
        let Some(mut pairs) = Context::new(&pairs)? else { continue };
        if pairs.is_empty()? {
            continue;
        }
        for (span, dim) in spans.iter_mut().zip(first..) {
            let Some(least) = pairs.minimum(&(Row::var(dim) - Row::var(dim + count)))? else { return Ok(None) };
            *span = (-least).max(span.clone());
        }
    }
    Ok(Some(spans))
}
