//! Which statements share their outermost loops.
//!
//! Each strongly connected component first gets a band of its own. Clusters that proximity edges
//! join are then fused, the most tightly joined first. To the integer program, a cluster is one
//! statement whose coordinates are the loops of its band, so the programs stay small.
//!
//! A fusion must keep every band's depth, and its outermost loop must bring the joined pairs
//! close together. It may cost a parallel loop only if all its loops do so and no more loops
//! come inside them: only then do the pairs really run close together.
//!
//! S. Verdoolaege, G. Janssens, "Scheduling for PPCG", report CW 706, KU Leuven, 2017.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::edge::{Demand, Link, value_at};
use super::freedom::Freedom;
use super::graph::Graph;
use super::pluto::{self, Loops};
use super::unknowns::distinct;
use crate::error::Result;
use crate::num::Row;

/// Pairs that are at most this many iterations apart are close.
const CLOSE: i64 = 4;

/// Statements, in rising order, with the band that they share.
#[derive(Default)]
pub struct Cluster {
    pub members: Vec<usize>,
    pub loops: Loops,
}

/// Clusters that may run in this order. One without loops is strongly connected.
pub fn clusters(graph: &mut Graph) -> Result<Vec<Cluster>> {
    loop {
        let (clusters, mut is_in_doubt) = (proposal(graph)?, false);
        for cluster in &clusters {
            is_in_doubt |= graph.refine(&cluster.members, &cluster.loops.times)?;
        }
        if !is_in_doubt {
            return Ok(clusters);
        }
    }
}

/// Clusters that suit the links, of which some may be only samples.
fn proposal(graph: &Graph) -> Result<Vec<Cluster>> {
    let mut precedence = graph.precedence();
    let mut fusion = Fusion { graph, clusters: Vec::new(), places: vec![(usize::MAX, 0); graph.statements.len()] };
    for members in precedence.components() {
        fusion.add_component(members)?;
    }
    let mut joins: Vec<_> = graph.edges.iter().filter(|edge| edge.link.demand.is_proximity).collect();
    joins.sort_by_key(|edge| {
        let [source, target] = fusion.ends(&edge.link);
        (Reverse(edge.weight()), source.abs_diff(target))
    });
    let mut tried = FxHashSet::default();
    for link in joins.iter().map(|edge| &edge.link) {
        let [source, target] = fusion.ends(link);
        if source == target || !tried.insert((source.min(target), source.max(target))) {
            continue;
        }
        // Whatever must run between the two has to join them.
        let members = precedence.between(&[link.source, link.target]);
        if fusion.try_fuse(&members)? {
            precedence.add_arc(link.source, link.target);
            precedence.add_arc(link.target, link.source);
        }
    }
    let take = |members: Vec<usize>| std::mem::take(&mut fusion.clusters[fusion.places[members[0]].0]);
    Ok(precedence.components().into_iter().map(take).collect())
}

struct Fusion<'a> {
    graph: &'a Graph,
    /// All clusters so far, with those that have since been fused.
    clusters: Vec<Cluster>,
    /// For each statement, its cluster and its position there.
    places: Vec<(usize, usize)>,
}

impl Fusion<'_> {
    fn ends(&self, link: &Link) -> [usize; 2] {
        [self.places[link.source].0, self.places[link.target].0]
    }

    fn add(&mut self, cluster: Cluster) {
        for (position, &member) in cluster.members.iter().enumerate() {
            self.places[member] = (self.clusters.len(), position);
        }
        self.clusters.push(cluster);
    }

    fn add_component(&mut self, members: Vec<usize>) -> Result<()> {
        let position = |statement: usize| members.binary_search(&statement).ok();
        let within =
            |link: &Link| Some(Link { source: position(link.source)?, target: position(link.target)?, ..link.clone() });
        let links: Vec<Link> = self.graph.links().filter_map(within).collect();
        let statements = members.iter().map(|&member| self.graph.statements[member].freedom.clone()).collect();
        let loops = pluto::band(self.graph.params, statements, &links)?;
        self.add(Cluster { members, loops });
        Ok(())
    }

    /// The times of a statement in the loops of its cluster.
    fn times(&self, statement: usize) -> impl Iterator<Item = &Row> {
        let (cluster, position) = self.places[statement];
        self.clusters[cluster].loops.times.iter().map(move |times| &times[position])
    }

    /// Fuses these statements, which are whole clusters, if that is worth it.
    fn try_fuse(&mut self, members: &[usize]) -> Result<bool> {
        let mut parts: Vec<usize> = members.iter().map(|&member| self.places[member].0).collect();
        parts.sort_unstable();
        parts.dedup();
        let freedoms: Vec<Freedom> = parts.iter().map(|&part| self.freedom(&self.clusters[part])).collect();
        if freedoms.iter().any(|freedom| freedom.dims() == 0) {
            return Ok(false);
        }
        let position = |cluster: usize| parts.binary_search(&cluster).ok();
        let between = |link: &Link| {
            let [source, target] = self.ends(link).map(position);
            self.between_bands(link, source?, target?)
        };
        let links: Vec<Link> = self.graph.links().filter_map(between).collect();
        let fused = pluto::band(self.graph.params, freedoms.clone(), &links)?;
        if !self.is_worthwhile(&parts, freedoms, &links, &fused) {
            return Ok(false);
        }
        let composed = |outer: &Vec<Row>| {
            let time = |&member: &usize| {
                self.composed(&outer[parts.partition_point(|&part| part < self.places[member].0)], member)
            };
            members.iter().map(time).collect()
        };
        let loops = Loops { times: fused.times.iter().map(composed).collect(), parallel: fused.parallel };
        self.add(Cluster { members: members.to_vec(), loops });
        Ok(true)
    }

    /// A cluster as one statement, which is no steeper than any of its members may be.
    fn freedom(&self, cluster: &Cluster) -> Freedom {
        let limits = cluster.members.iter().flat_map(|&member| self.graph.statements[member].freedom.limits());
        Freedom::full(vec![limits.flatten().min().cloned(); cluster.loops.times.len()])
    }

    /// The link in the coordinates of the bands at its ends, which get these numbers.
    /// Within a cluster only legality still matters.
    fn between_bands(&self, link: &Link, source: usize, target: usize) -> Option<Link> {
        let (params, dims) = (self.graph.params, self.graph.statements[link.source].freedom.dims());
        let (before, after) = (self.times(link.source), self.times(link.target));
        let (coordinates, demand): (Vec<Row>, _) = if source == target {
            let distances = before.zip(after).map(|(before, after)| link.distance(params, dims, before, after));
            (distances.collect(), link.demand.is_validity.then_some(Demand { is_validity: true, is_proximity: false })?)
        } else {
            (before.cloned().chain(after.map(|time| time.insert_columns(params, dims))).collect(), link.demand)
        };
        let image = |generator: &Row| {
            let mut image =
                if source == target { Row::zero() } else { generator.truncated(params).linear() + &generator.offset() };
            coordinates.iter().enumerate().for_each(|(dim, form)| image.set(params + dim, value_at(form, generator)));
            image
        };
        Some(Link { source, target, demand, generators: distinct(link.generators.iter().map(image)) })
    }

    fn is_worthwhile(&self, parts: &[usize], freedoms: Vec<Freedom>, links: &[Link], fused: &Loops) -> bool {
        let params = self.graph.params;
        let is_close = |times: &Vec<Row>| {
            links.iter().filter(|link| link.demand.is_proximity).all(|link| {
                let distance =
                    link.distance(params, freedoms[link.source].dims(), &times[link.source], &times[link.target]);
                link.generators.iter().all(|at| value_at(&distance, at).abs() <= at.offset() * CLOSE)
            })
        };
        let stays_parallel = |part: usize| {
            let mut freedom = freedoms[part].clone();
            fused.times[..fused.parallel].iter().for_each(|times| freedom.fix(&times[part].remove_columns(0..params)));
            freedom.dims() - freedom.rank() >= self.clusters[parts[part]].loops.parallel
        };
        freedoms.iter().all(|freedom| freedom.dims() <= fused.times.len())
            && is_close(&fused.times[0])
            && ((0..parts.len()).all(stays_parallel)
                || fused.times.iter().all(is_close) && parts.iter().all(|&part| self.is_innermost(part)))
    }

    /// Whether a cluster's band tells all instances of each member apart.
    fn is_innermost(&self, cluster: usize) -> bool {
        self.clusters[cluster].members.iter().all(|&member| {
            let mut freedom = self.graph.statements[member].freedom.clone();
            self.times(member).for_each(|time| freedom.fix(&time.remove_columns(0..self.graph.params)));
            freedom.rank() == 0
        })
    }

    /// A form on the loops of a statement's cluster, as a form on the statement's coordinates.
    fn composed(&self, outer: &Row, statement: usize) -> Row {
        let params = self.graph.params;
        let mut time = outer.truncated(params).linear() + &outer.offset();
        self.times(statement).enumerate().for_each(|(dim, inner)| time.add_scaled(&outer.get(params + dim), inner));
        time
    }
}
