//! The dependence graph: the statements, and the pairs that the outer loops have left unordered.

use zpoly_sets::budget;
use zpoly_sets::digraph::Digraph;
use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::parallel;
use zpoly_sets::set::{Conjunct, Relation, Space, Tuple, Union};

use super::dependence::{Dependence, Kind};
use super::edge::ConvexEdge;
use super::unscheduled::Unscheduled;

/// A statement: the instances in one space.
pub struct Vertex {
    pub tuple: Tuple,
    pub unscheduled: Unscheduled,
}

/// Dependences name the statements by their position.
pub struct Graph {
    pub params: usize,
    pub statements: Vec<Vertex>,
    pub edges: Vec<ConvexEdge>,
}

impl Graph {
    /// All three have the same parameters. Pairs that leave the domain do not count.
    pub fn new(domain: &Union, validity: &Union, proximity: &Union) -> Result<Graph> {
        let params = domain.params().len();
        let (mut statements, mut domains) = (Vec::new(), Vec::new());
        for part in domain.parts() {
            let instances = nonempty_disjuncts(part)?;
            if let Some(tuple) = part.space().output().filter(|_| !instances.is_empty()) {
                let unscheduled = Unscheduled::of_domain(&instances, params, tuple.len())?;
                statements.push(Vertex { tuple: tuple.clone(), unscheduled });
                domains.push(instances);
            }
        }
        let position = |tuple: &Tuple| statements.binary_search_by(|statement| statement.tuple.cmp(tuple)).ok();
        let ends = |space: &Space| Some([position(space.input()?)?, position(space.output()?)?]);
        let edges = parallel::map(&disjuncts_by_kind(validity, proximity), |&(part, pairs, kind)| {
            let mut edges = Vec::new();
            let Some([source, target]) = ends(part.space()) else { return Ok(edges) };
            for (from, to) in domains[source].iter().flat_map(|from| domains[target].iter().map(move |to| (from, to))) {
                budget::check()?;
                let mut pairs = pairs.clone();
                pairs.absorb(from, |dim| dim);
                pairs.absorb(to, |dim| if dim < params { dim } else { dim + part.inputs().len() });
                edges.extend(ConvexEdge::covering([source, target], kind, params, pairs)?);
            }
            Ok(edges)
        })?;
        Ok(Graph { params, statements, edges: edges.into_iter().flatten().collect() })
    }

    pub fn dependences(&self) -> impl Iterator<Item = &Dependence> + Clone {
        self.edges.iter().map(|edge| &edge.dependence)
    }

    /// Which statements must wait for which.
    pub fn precedence(&self) -> Digraph {
        let validity = self.dependences().filter(|dependence| dependence.kind.is_validity);
        Digraph::new(self.statements.len(), validity.map(|dependence| (dependence.source, dependence.target)))
    }

    /// The weakly connected components: groups of statements with no edge between them.
    pub fn weak_components(&self) -> Vec<Vec<usize>> {
        let arcs = self
            .dependences()
            .flat_map(|dependence| [(dependence.source, dependence.target), (dependence.target, dependence.source)]);
        Digraph::new(self.statements.len(), arcs).components()
    }

    /// The graph of each group, whose members are in rising order. The edges between groups go.
    pub fn split(self, groups: &[Vec<usize>]) -> Vec<Graph> {
        let mut places = vec![(0, 0); self.statements.len()];
        for (group, members) in groups.iter().enumerate() {
            members.iter().enumerate().for_each(|(position, &member)| places[member] = (group, position));
        }
        let empty = |_| Graph { params: self.params, statements: Vec::new(), edges: Vec::new() };
        let mut graphs: Vec<Graph> = groups.iter().map(empty).collect();
        for (statement, &(group, _)) in self.statements.into_iter().zip(&places) {
            graphs[group].statements.push(statement);
        }
        for mut edge in self.edges {
            let ((group, source), (other, target)) = (places[edge.dependence.source], places[edge.dependence.target]);
            if group == other {
                (edge.dependence.source, edge.dependence.target) = (source, target);
                graphs[group].edges.push(edge);
            }
        }
        graphs
    }

    /// Checks the sampled edges among `members` against these loops, each of which has a time for
    /// every member. Tells whether a sample has grown, so that the loops may be wrong.
    pub fn refine(&mut self, members: &[usize], loops: &[Vec<Row>]) -> Result<bool> {
        let mut has_grown = false;
        for edge in &mut self.edges {
            let dims = self.statements[edge.dependence.source].unscheduled.dims();
            let ends = [edge.dependence.source, edge.dependence.target].map(|end| members.binary_search(&end));
            let [Ok(source), Ok(target)] = ends else { continue };
            has_grown |= edge.refine(|dependence| {
                loops
                    .iter()
                    .map(|times| dependence.distance(self.params, dims, &times[source], &times[target]))
                    .collect()
            })?;
        }
        Ok(has_grown)
    }

    /// What is left to schedule inside these loops, each of which has a time for every statement.
    pub fn inside(mut self, loops: &[Vec<Row>]) -> Result<Graph> {
        let mut edges = Vec::new();
        for edge in std::mem::take(&mut self.edges) {
            let (dependence, dims) = (&edge.dependence, self.statements[edge.dependence.source].unscheduled.dims());
            let distance = |times: &Vec<Row>| {
                dependence.distance(self.params, dims, &times[dependence.source], &times[dependence.target])
            };
            let distances = loops.iter().map(distance).collect();
            edges.extend(edge.uncarried(distances)?);
        }
        for (statement, time) in loops.iter().flat_map(|times| times.iter().enumerate()) {
            self.statements[statement].unscheduled.add_loop(time, self.params);
        }
        Ok(Graph { edges, ..self })
    }
}

fn nonempty_disjuncts(part: &Relation) -> Result<Vec<Conjunct>> {
    let mut disjuncts = Vec::new();
    for set in part.disjuncts() {
        disjuncts.extend(set.clone().reduced()?.map(Conjunct::if_nonempty).transpose()?.flatten());
    }
    Ok(disjuncts)
}

/// Each disjunct of the two maps with its kind. One that both have is listed once.
fn disjuncts_by_kind<'a>(validity: &'a Union, proximity: &'a Union) -> Vec<(&'a Relation, &'a Conjunct, Kind)> {
    let mut disjuncts_by_kind = Vec::new();
    for (map, other, is_validity) in [(validity, proximity, true), (proximity, validity, false)] {
        for part in map.parts() {
            let others = other.disjuncts_in(part.space());
            for pairs in part.disjuncts() {
                let is_shared = others.contains(pairs);
                if is_validity || !is_shared {
                    disjuncts_by_kind.push((
                        part,
                        pairs,
                        Kind { is_validity, is_proximity: is_shared || !is_validity },
                    ));
                }
            }
        }
    }
    disjuncts_by_kind
}
