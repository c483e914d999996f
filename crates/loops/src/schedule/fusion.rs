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
use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::sorting::Sorting;

use super::dependence::{Dependence, Kind};
use super::graph::Graph;
use super::pluto::{self, Loops};
use super::unknowns::distinct;
use super::unscheduled::Unscheduled;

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
        let (clusters, mut has_grown) = (proposal(graph)?, false);
        for cluster in &clusters {
            has_grown |= graph.refine(&cluster.members, &cluster.loops.times)?;
        }
        if !has_grown {
            return Ok(clusters);
        }
    }
}

/// Clusters that are legal for the generators at hand, of which some may be only samples.
fn proposal(graph: &Graph) -> Result<Vec<Cluster>> {
    let mut precedence = graph.precedence();
    let mut fusion = Fusion { graph, clusters: Vec::new(), places: vec![(usize::MAX, 0); graph.statements.len()] };
    for members in precedence.components() {
        budget::check()?;
        fusion.add_component(members)?;
    }
    let mut joins: Vec<_> = graph.edges.iter().filter(|edge| edge.dependence.kind.is_proximity).collect();
    joins.order_by_key(|edge| {
        let [source, target] = fusion.ends(&edge.dependence);
        (Reverse(edge.weight()), source.abs_diff(target))
    });
    let mut tried = FxHashSet::default();
    for dependence in joins.iter().map(|edge| &edge.dependence) {
        let [source, target] = fusion.ends(dependence);
        if source == target || !tried.insert((source.min(target), source.max(target))) {
            continue;
        }
        budget::check()?;
        // Whatever must run between the two has to join them.
        let members = precedence.between(&[dependence.source, dependence.target]);
        if fusion.try_fuse(&members)? {
            precedence.add_arc(dependence.source, dependence.target);
            precedence.add_arc(dependence.target, dependence.source);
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
    fn ends(&self, dependence: &Dependence) -> [usize; 2] {
        [self.places[dependence.source].0, self.places[dependence.target].0]
    }

    fn add(&mut self, cluster: Cluster) {
        for (position, &member) in cluster.members.iter().enumerate() {
            self.places[member] = (self.clusters.len(), position);
        }
        self.clusters.push(cluster);
    }

    fn add_component(&mut self, members: Vec<usize>) -> Result<()> {
        let position = |statement: usize| members.binary_search(&statement).ok();
        let within = |dependence: &Dependence| {
            Some(Dependence {
                source: position(dependence.source)?,
                target: position(dependence.target)?,
                ..dependence.clone()
            })
        };
        let dependences: Vec<Dependence> = self.graph.dependences().filter_map(within).collect();
        let statements = members.iter().map(|&member| self.graph.statements[member].unscheduled.clone()).collect();
        let loops = pluto::band(self.graph.params, statements, &dependences)?;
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
        parts.put_in_order();
        parts.dedup();
        let bands: Vec<Unscheduled> = parts.iter().map(|&part| self.unscheduled(&self.clusters[part])).collect();
        if bands.iter().any(|unscheduled| unscheduled.dims() == 0) {
            return Ok(false);
        }
        let position = |cluster: usize| parts.binary_search(&cluster).ok();
        let between = |dependence: &Dependence| {
            let [source, target] = self.ends(dependence).map(position);
            self.between_bands(dependence, source?, target?)
        };
        let dependences: Vec<Dependence> = self.graph.dependences().filter_map(between).collect();
        let fused = pluto::band(self.graph.params, bands.clone(), &dependences)?;
        if !self.is_worthwhile(&parts, bands, &dependences, &fused) {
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

    /// A cluster as one statement, with the tightest limit on coefficients that any member has.
    fn unscheduled(&self, cluster: &Cluster) -> Unscheduled {
        let limits = cluster.members.iter().flat_map(|&member| self.graph.statements[member].unscheduled.limits());
        Unscheduled::full(vec![limits.flatten().min().cloned(); cluster.loops.times.len()])
    }

    /// The dependence in the coordinates of the bands at its ends, which get the numbers `source` and
    /// `target`. Within a cluster only validity still matters.
    fn between_bands(&self, dependence: &Dependence, source: usize, target: usize) -> Option<Dependence> {
        let (params, dims) = (self.graph.params, self.graph.statements[dependence.source].unscheduled.dims());
        let (before, after) = (self.times(dependence.source), self.times(dependence.target));
        let (coordinates, kind): (Vec<Row>, _) = if source == target {
            let distances = before.zip(after).map(|(before, after)| dependence.distance(params, dims, before, after));
            (
                distances.collect(),
                dependence.kind.is_validity.then_some(Kind { is_validity: true, is_proximity: false })?,
            )
        } else {
            (before.cloned().chain(after.map(|time| time.insert_columns(params, dims))).collect(), dependence.kind)
        };
        let image = |generator: &Row| {
            let mut image =
                if source == target { Row::zero() } else { generator.truncated(params).linear() + &generator.offset() };
            coordinates
                .iter()
                .enumerate()
                .for_each(|(dim, form)| image.set(params + dim, form.at_generator(generator)));
            image
        };
        Some(Dependence { source, target, kind, generators: distinct(dependence.generators.iter().map(image)) })
    }

    fn is_worthwhile(
        &self,
        parts: &[usize],
        bands: Vec<Unscheduled>,
        dependences: &[Dependence],
        fused: &Loops,
    ) -> bool {
        let params = self.graph.params;
        let is_close = |times: &Vec<Row>| {
            dependences.iter().filter(|dependence| dependence.kind.is_proximity).all(|dependence| {
                let distance = dependence.distance(
                    params,
                    bands[dependence.source].dims(),
                    &times[dependence.source],
                    &times[dependence.target],
                );
                dependence.generators.iter().all(|at| distance.at_generator(at).abs() <= at.offset() * CLOSE)
            })
        };
        let stays_parallel = |part: usize| {
            let mut unscheduled = bands[part].clone();
            fused.times[..fused.parallel].iter().for_each(|times| unscheduled.add_loop(&times[part], params));
            unscheduled.dims() - unscheduled.rank() >= self.clusters[parts[part]].loops.parallel
        };
        bands.iter().all(|unscheduled| unscheduled.dims() <= fused.times.len())
            && is_close(&fused.times[0])
            && ((0..parts.len()).all(stays_parallel)
                || fused.times.iter().all(is_close) && parts.iter().all(|&part| self.is_innermost(part)))
    }

    /// Whether a cluster's band tells all instances of each member apart.
    fn is_innermost(&self, cluster: usize) -> bool {
        self.clusters[cluster].members.iter().all(|&member| {
            let mut unscheduled = self.graph.statements[member].unscheduled.clone();
            self.times(member).for_each(|time| unscheduled.add_loop(time, self.graph.params));
            unscheduled.rank() == 0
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
