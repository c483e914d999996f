//! Affine scheduling: an order for statement instances that respects their dependences, in loops that
//! can be tiled and run in parallel.
//!
//! The tree grows from the root. Statements that no dependence joins become the children of a set node.
//! The others are grouped into a sequence of clusters ([`fusion`]). Each cluster gets a permutable band
//! ([`pluto`]) or, if it has none, one loop that carries dependences ([`feautrier`]). The same then
//! happens inside, with the pairs that those loops have not ordered.
//!
//! This ends, because a band raises the rank of a statement's schedule, a carrying loop lowers the
//! dimension of an edge, and a set or a sequence splits the statements. At a leaf no validity pair is
//! left.

mod dependence;
mod edge;
mod equal_coefficients;
mod feautrier;
mod fusion;
mod graph;
mod null_space;
mod outer_band;
mod pluto;
mod sample;
mod unknowns;
mod unscheduled;

pub use self::outer_band::outer_band;

use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Row;
use zpoly_sets::set::{Relation, Space, Union};

use self::graph::{Graph, Vertex};
use self::pluto::Loops;
use super::forms;
use super::tree::{Band, Branch, Member, Node, Tree};

/// A tree over `domain` that runs each `validity` pair in order and keeps the `proximity` pairs close.
/// A pair of an instance with itself, or with one outside the domain, is ignored.
pub fn schedule(domain: &Union, validity: &Union, proximity: &Union) -> Result<Tree> {
    let (instances, _) = domain.aligned(validity);
    let (instances, proximity) = instances.aligned(proximity);
    let graph = Graph::new(&instances, &validity.with_params(instances.params()), &proximity)?;
    let root = if graph.statements.is_empty() { Node::Leaf } else { Builder { instances: &instances }.node(graph)? };
    Ok(Tree::new(instances.into_owned(), root))
}

struct Builder<'a> {
    instances: &'a Union,
}

impl Builder<'_> {
    fn node(&self, mut graph: Graph) -> Result<Node> {
        budget::check()?;
        let weak_components = graph.weak_components();
        if weak_components.len() > 1 {
            let branch =
                |component: Graph| Ok(Branch { filter: self.filter(&component), child: self.node(component)? });
            return Ok(Node::Set(graph.split(&weak_components).into_iter().map(branch).collect::<Result<_>>()?));
        }
        let (groups, bands): (Vec<_>, Vec<_>) =
            fusion::clusters(&mut graph)?.into_iter().map(|cluster| (cluster.members, cluster.loops)).unzip();
        let mut branches = Vec::new();
        for (cluster, loops) in graph.split(&groups).into_iter().zip(bands) {
            branches.push(Branch { filter: self.filter(&cluster), child: self.cluster(cluster, loops)? });
        }
        Ok(if branches.len() == 1 { branches.remove(0).child } else { Node::Sequence(branches) })
    }

    /// The tree of a cluster, which starts with these permutable loops if there are any.
    fn cluster(&self, mut graph: Graph, mut loops: Loops) -> Result<Node> {
        let permutable = !loops.times.is_empty();
        if !permutable {
            if graph.dependences().all(|dependence| !dependence.kind.is_validity) {
                return Ok(Node::Leaf);
            }
            loops.times.push(feautrier::carrying_loop(&mut graph)?.ok_or_else(|| unorderable(&graph.statements))?);
        }
        let member = |(depth, times): (usize, &Vec<Row>)| Member {
            schedule: self.function(&graph.statements, times),
            coincident: depth < loops.parallel,
        };
        let band =
            Band { members: loops.times.iter().enumerate().map(member).collect(), permutable, ..Band::default() };
        Ok(Node::Band(band, Box::new(self.node(graph.inside(&loops.times)?)?)))
    }

    fn filter(&self, graph: &Graph) -> Union {
        let all = |statement: &Vertex| Relation::universe(Space::set(statement.tuple.clone()), graph.params);
        self.instances.with_parts(graph.statements.iter().map(all))
    }

    /// The map that gives each statement its time.
    fn function(&self, statements: &[Vertex], times: &[Row]) -> Union {
        let params = self.instances.params().len();
        let part = |(statement, time): (&Vertex, &Row)| forms::function(params, &statement.tuple, |_| time.clone());
        self.instances.with_parts(statements.iter().zip(times).map(part))
    }
}

fn unorderable(statements: &[Vertex]) -> Error {
    const LISTED: usize = 6;
    let name = |statement: &Vertex| format!("`{}`", statement.tuple.name().map_or("[...]", |name| name));
    let mut names: Vec<String> = statements.iter().take(LISTED).map(name).collect();
    names.extend((statements.len() > LISTED).then(|| format!("{} more", statements.len() - LISTED)));
    Error::no_schedule(format!("the demands on {} are cyclic, or no affine schedule meets them", names.join(", ")))
        .with_help("each pair of `respecting` goes from the earlier instance to the later one")
}
