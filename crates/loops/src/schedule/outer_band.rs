//! The first band of a schedule alone, for a caller that arranges the loops inside it.

use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Tuple, Union};

use super::fusion;
use super::graph::Graph;

/// The deepest permutable band around all of `domain` that keeps the `dependences` short, as the forms of
/// each statement. It is empty if the statements are better off in separate loops. Both have the same
/// parameters.
pub fn outer_band(domain: &Union, dependences: &Union) -> Result<Vec<(Tuple, Vec<Row>)>> {
    let mut graph = Graph::new(domain, dependences, dependences)?;
    let [cluster] = &fusion::clusters(&mut graph)?[..] else { return Ok(Vec::new()) };
    let forms = |position: usize| cluster.loops.times.iter().map(|times| times[position].clone()).collect();
    Ok(graph.statements.iter().enumerate().map(|(position, it)| (it.tuple.clone(), forms(position))).collect())
}
