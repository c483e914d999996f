//! The outlines and the colours of tiles.
//!
//! A. M. Andrew, "Another efficient algorithm for convex hulls in two dimensions", 1979.

use std::collections::{BTreeMap, BTreeSet};

use super::scene::Spot;
use crate::budget;
use crate::error::Result;

/// The corners of each tile's convex hull; `None` if a hull would take in a point that belongs
/// only to other tiles, as with a cyclic distribution.
pub fn outlines(tiles: &[Vec<Spot>]) -> Result<Option<Vec<Vec<Spot>>>> {
    let all: BTreeSet<Spot> = tiles.iter().flatten().copied().collect();
    let mut outlines = Vec::new();
    for tile in tiles {
        budget::check()?;
        let members: BTreeSet<Spot> = tile.iter().copied().collect();
        let corners = hull(&members);
        let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
        let is_inside = |&spot: &Spot| edges().all(|(&from, &to)| turn(from, to, spot) >= 0);
        let (Some(first), Some(last)) = (members.first(), members.last()) else { continue };
        if all.range(first..=last).any(|spot| !members.contains(spot) && is_inside(spot)) {
            return Ok(None);
        }
        outlines.push(corners);
    }
    Ok(Some(outlines))
}

/// For each tile in turn, the least number that no earlier tile beside it has.
pub fn colours(tiles: &[Vec<Spot>]) -> Vec<usize> {
    let mut painted = BTreeMap::new();
    let paint = |tile: &Vec<Spot>| {
        let beside = |&(x, y): &Spot| [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
        let taken: BTreeSet<usize> =
            tile.iter().flat_map(beside).filter_map(|spot| painted.get(&spot).copied()).collect();
        let colour = (0..).take_while(|colour| taken.contains(colour)).count();
        painted.extend(tile.iter().map(|&spot| (spot, colour)));
        colour
    };
    tiles.iter().map(paint).collect()
}

/// The corners, anticlockwise.
fn hull(spots: &BTreeSet<Spot>) -> Vec<Spot> {
    if spots.len() < 3 {
        return spots.iter().copied().collect();
    }
    [chain(spots.iter()), chain(spots.iter().rev())].concat()
}

/// One side of the hull, without its last corner.
fn chain<'a>(spots: impl Iterator<Item = &'a Spot>) -> Vec<Spot> {
    let mut chain: Vec<Spot> = Vec::new();
    for &spot in spots {
        while matches!(chain[..], [.., a, b] if turn(a, b, spot) <= 0) {
            chain.pop();
        }
        chain.push(spot);
    }
    chain.pop();
    chain
}

/// Positive if the path through `a`, `b` and `c` turns left.
fn turn(a: Spot, b: Spot, c: Spot) -> i64 {
    let [a, b, c] = [a, b, c].map(|(x, y)| (x as i64, y as i64));
    (b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0)
}

#[cfg(test)]
mod tests {
    use super::outlines;

    #[test]
    fn a_hull_that_would_hide_another_tile_is_not_drawn() {
        let square: Vec<_> = (0..3).flat_map(|x| (0..3).map(move |y| (x, y))).collect();
        let corners = vec![(0, 0), (2, 0), (2, 2), (0, 2)];
        assert_eq!(outlines(&[square, vec![(3, 1)]]), Ok(Some(vec![corners.clone(), vec![(3, 1)]])));
        assert_eq!(outlines(&[corners, vec![(1, 1)]]), Ok(None));
    }
}
