//! Builds the new tree from the outside in.

use zpoly_loops::forms::whole_spaces;
use zpoly_loops::transform::{Level, Nest, UNROLL};
use zpoly_loops::tree::{Band, Branch, Member, Node};
use zpoly_sets::budget;
use zpoly_sets::error::Result;

use super::fusion::{Cluster, fused};
use super::group::{Axis, Group};
use super::order::{self, Order, best_innermost};
use super::remarks::{Notes, Remarks};
use super::{Means, Options, tiles};
use crate::dependences::Direction;
use crate::machine::{LONG_SHARE, SHORT_SHARE, WORTH_THREADS};

pub struct Builder<'a> {
    options: &'a Options,
    means: Means,
    notes: Notes,
}

/// What is around a group.
#[derive(Clone)]
struct Place {
    loops: Vec<Member>,
    /// Whether a tile or a strip keeps the group's data in a cache.
    is_in_cache: bool,
    wants_threads: bool,
    may_unroll: bool,
}

impl Place {
    fn inside(&self, levels: &[Level]) -> Place {
        let loops = self.loops.iter().chain(levels.iter().map(|level| &level.member)).cloned().collect();
        let wants_threads = self.wants_threads && !levels.iter().any(|level| level.member.coincident);
        Place { loops, wants_threads, ..*self }
    }
}

impl<'a> Builder<'a> {
    pub fn new(options: &'a Options, means: Means) -> Builder<'a> {
        Builder { options, means, notes: Notes::default() }
    }

    pub fn build(mut self, group: &Group) -> Result<(Node, Remarks)> {
        let (wants_threads, may_unroll) = (self.options.uses_threads, self.means >= Means::RegisterTiles);
        let root = self.sequence(group, &Place { loops: Vec::new(), is_in_cache: false, wants_threads, may_unroll })?;
        Ok((root, self.notes.into_remarks()))
    }

    /// Distributes `group` as far as possible, and fuses again what belongs together.
    fn sequence(&mut self, group: &Group, place: &Place) -> Result<Node> {
        budget::check()?;
        let mut clusters: Vec<Cluster> = Vec::new();
        for members in group.components() {
            let part = group.subgroup(&members);
            let may_tile = !place.is_in_cache && self.means >= Means::Tiles;
            let tiles = if may_tile { tiles::choose(&part.tied(), self.options.tile_size.as_ref())? } else { None };
            let order = if tiles.is_some() { Order::default() } else { order::choose(&part, place.may_unroll)? };
            let next = Cluster { members, tiles, order, takes_turns: false };
            let both = clusters.last().map(|last| fused(group, last, &next, place.is_in_cache)).transpose()?.flatten();
            clusters.truncate(clusters.len() - usize::from(both.is_some()));
            clusters.push(both.unwrap_or(next));
        }
        let mut branches = Vec::new();
        for cluster in clusters {
            let part = group.subgroup(&cluster.members);
            self.notes.distribution(group, &cluster.members);
            let child = match &cluster.tiles {
                Some(tiles) => self.tiled(&part.tied(), tiles.clone(), place)?,
                None => self.untiled(&part, &cluster, place)?,
            };
            if place.loops.is_empty() {
                self.notes.end_nest(&part)?;
            }
            branches.push(Branch { filter: whole_spaces(&part.instances()), child });
        }
        Ok(if branches.len() > 1 {
            Node::Sequence(branches)
        } else {
            branches.pop().map_or(Node::Leaf, |only| only.child)
        })
    }

    /// Threads go to a parallel tile loop, or else to the tiles of a wavefront.
    fn tiled(&mut self, group: &Group, mut tiles: Vec<Axis>, place: &Place) -> Result<Node> {
        self.notes.tiles(group, &tiles);
        let (mut threaded, mut wavefront) = (None, None);
        if place.wants_threads && is_worth_threads(group) {
            let directions = tiles.iter().map(|axis| group.direction(axis)).collect::<Result<Vec<_>>>()?;
            if let Some(parallel) = directions.iter().position(|direction| *direction == Direction::Parallel) {
                tiles[..=parallel].rotate_right(1);
                threaded = Some(0);
            } else if tiles.len() > 1 {
                // A thick outermost loop is often time, which has few tiles.
                wavefront = Some(usize::from(tiles.len() > 3 || tiles.len() == 3 && tiles[0].size > SHORT_SHARE));
                threaded = wavefront.map(|outer| outer + 1);
            }
        }
        let (mut levels, mut inside) = (Vec::new(), group.clone());
        for (at, axis) in tiles.iter().enumerate() {
            let summed = &tiles[at..=at + usize::from(wavefront == Some(at))];
            let member = Member { schedule: group.schedule(summed), coincident: threaded == Some(at) };
            let permutes_with_outer = wavefront.is_none() || !member.coincident;
            levels.push(Level { is_permutable: true, permutes_with_outer, ..Level::new(member) });
            inside = inside.inside(axis)?;
        }
        if let Some(at) = threaded {
            self.notes.threads(group, &tiles[wavefront.unwrap_or(at)..=at]);
        }
        levels[0].permutes_with_outer = false;
        let place = Place { is_in_cache: true, wants_threads: false, ..place.inside(&levels) };
        let body = self.in_tile(&inside, &place)?;
        Ok(Nest { levels, body }.into_node())
    }

    /// Statements with fewer loops, such as the division by a pivot, run in only a few tiles. The other tiles
    /// get loops of their own, which those statements do not hold back.
    fn in_tile(&mut self, group: &Group, place: &Place) -> Result<Node> {
        let (deepest, components) = (group.deepest(), group.components());
        let is_mixed = |members: &Vec<usize>| {
            members.iter().any(|it| deepest.contains(it)) && members.iter().any(|it| !deepest.contains(it))
        };
        if !(place.may_unroll && group.depth() > 2 && components.iter().any(is_mixed)) {
            return self.sequence(group, place);
        }
        let (main, tiles) = (group.subgroup(&deepest), Band::of(place.loops.clone()).times_of(&group.instances())?);
        let mixed_tiles = tiles.subtract_domain(&main.instances())?.range();
        let pure = tiles.intersect_domain(&main.instances())?.subtract_range(&mixed_tiles)?.domain().coalesce()?;
        if pure.is_empty()? || pure.parts().iter().any(|part| part.disjuncts().len() > 1) {
            return self.sequence(group, place);
        }
        let rest = group.instances().subtract(&pure)?.coalesce()?;
        let pure = Branch { child: self.sequence(&main.restricted(&pure)?, place)?, filter: pure };
        let notes = self.notes.clone();
        let rest = Branch { child: self.sequence(&group.restricted(&rest)?, place)?, filter: rest };
        self.notes = notes;
        Ok(Node::Sequence(vec![pure, rest]))
    }

    fn untiled(&mut self, group: &Group, cluster: &Cluster, place: &Place) -> Result<Node> {
        let Order { loops, unrolled, .. } = &cluster.order;
        if loops.is_empty() && unrolled.is_empty() {
            return Ok(Node::Leaf);
        }
        if let Some(next) = loops.first()
            && let Some(shares) = self.shares_for_threads(group, next, place)?
        {
            self.notes.threads(group, std::slice::from_ref(&shares));
            let levels =
                vec![Level::new(Member { schedule: group.schedule(std::slice::from_ref(&shares)), coincident: true })];
            let body = self.untiled(&group.inside(&shares)?, cluster, &place.inside(&levels))?;
            return Ok(Nest { levels, body }.into_node());
        }
        self.notes.order(group, cluster);
        let (mut levels, mut inside) = (Vec::new(), group.clone());
        for (at, axis) in loops.iter().chain(unrolled).enumerate() {
            let place = place.inside(&levels);
            // Threads for an innermost loop would have to start anew in each iteration around it.
            let has_work = is_worth_threads(&inside)
                && (place.loops.is_empty() || inside.depth() > 1 && at + 1 < loops.len().max(2));
            let coincident = place.wants_threads
                && has_work
                && inside.is_long(axis)
                && inside.direction(axis)? == Direction::Parallel;
            if coincident {
                self.notes.threads(&inside, std::slice::from_ref(axis));
            }
            let member = Member { schedule: group.schedule(std::slice::from_ref(axis)), coincident };
            levels.push(Level { loop_type: (at >= loops.len()).then(|| UNROLL.into()), ..Level::new(member) });
            inside = inside.inside(axis)?;
        }
        let mut place = place.inside(&levels);
        if cluster.takes_turns {
            (place.is_in_cache, place.wants_threads) = (true, false);
        }
        Ok(Nest { body: self.sequence(&inside, &place)?, levels }.into_node())
    }

    /// If the `next` loop is not parallel but one inside is, strips of that one can go outside all others.
    fn shares_for_threads(&self, group: &Group, next: &Axis, place: &Place) -> Result<Option<Axis>> {
        if !place.wants_threads
            || group.depth() < 2
            || !is_worth_threads(group)
            || group.direction(next)? == Direction::Parallel
        {
            return Ok(None);
        }
        let lead = group.deepest()[0];
        for axis in group.common_loops() {
            if group.is_long(&axis) && group.direction(&axis)? == Direction::Parallel {
                let is_innermost =
                    best_innermost(group, lead)?.is_some_and(|it| group.counters(&axis, lead).contains(&it));
                let size = if is_innermost { LONG_SHARE } else { SHORT_SHARE };
                return Ok(Some(axis.strips(self.options.tile_size.clone().unwrap_or(size.into()))));
            }
        }
        Ok(None)
    }
}

/// Whether the group may get threads, and may have enough instances. What depends on parameters is tested at run time.
fn is_worth_threads(group: &Group) -> bool {
    group.obstacle_to_threads().is_none() && group.members.iter().any(|member| member.iterations() > WORTH_THREADS)
}
