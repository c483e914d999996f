//! Dataflow: the sources of accesses.

use zpoly_loops::flow::{Accesses, Flow};
use zpoly_loops::tree::Tree;
use zpoly_sets::error::Result;
use zpoly_sets::set::Union;

use super::Area;

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Dataflow",
    conversions: &[],
    rows: &[
        // These come first, since a tree that stands for its map loses its domain.
        row!(["last before under"], (must: Map, sinks: Map, order: Tree) -> (Map, Map),
             last(must, &sinks.intersect_domain(&order.domain)?, &order.bounded_map()?)?,
             "As under a map, for the instances in the tree's domain.",
             r#"last { S[i] -> A[i] } before { S[i] -> A[i - 1] } under { "domain": "{ S[0:8] }", child: { schedule: "[{ S[i] -> [(i)] }]" } }"#),
        row!(["any before under"], (may: Map, sinks: Map, order: Tree) -> Map,
             flow_in_tree(&Union::default(), may, sinks, order)?.since,
             "As under a map, for the instances in the tree's domain.",
             r#"any { S[i] -> x[] } before { S[i] -> x[] } under { "domain": "{ S[0:8] }", child: { schedule: "[{ S[i] -> [(i)] }]" } }"#),
        row!(["last any before under"], (must: Map, may: Map, sinks: Map, order: Tree) -> Map,
             flow_in_tree(must, may, sinks, order)?.dependences(),
             "As under a map, for the instances in the tree's domain.",
             r#"last { S[3] -> x[] } any { S[i] -> x[] } before { S[i] -> x[] } under { "domain": "{ S[0:8] }", child: { schedule: "[{ S[i] -> [(i)] }]" } }"#),
        row!(["last before under"], (must: Map, sinks: Map, schedule: Map) -> (Map, Map),
             last(must, sinks, schedule)?,
             "For each access of the second map, the last earlier instance of the first that accesses the same cell; \
              and the accesses that have none. The third map is the schedule.",
             "last { S[i] -> A[i] } before { S[i] -> A[i - 1] } under { S[i] -> [i] : 0 <= i < 9 }"),
        row!(["any before under"], (may: Map, sinks: Map, schedule: Map) -> Map,
             flow(&Union::default(), may, sinks, schedule)?.since,
             "For each access of the second map, all earlier instances of the first that access the same cell.",
             "any { S[i] -> x[] } before { S[i] -> x[] } under { S[i] -> [i] : 0 <= i < 9 }"),
        row!(["last any before under"], (must: Map, may: Map, sinks: Map, schedule: Map) -> Map,
             flow(must, may, sinks, schedule)?.dependences(),
             "The `last` source, and the `any` sources since. `any` may also stand first.",
             "last { S[3] -> x[] } any { S[i] -> x[] } before { S[6] -> x[] } under { S[i] -> [i] }"),
    ],
};

fn flow(must_sources: &Union, may_sources: &Union, sinks: &Union, schedule: &Union) -> Result<Flow> {
    Accesses { sinks, must_sources, may_sources, schedule }.flow()
}

fn flow_in_tree(must_sources: &Union, may_sources: &Union, sinks: &Union, order: &Tree) -> Result<Flow> {
    flow(must_sources, may_sources, &sinks.intersect_domain(&order.domain)?, &order.bounded_map()?)
}

fn last(must_sources: &Union, sinks: &Union, schedule: &Union) -> Result<(Union, Union)> {
    let accesses = Accesses { sinks, must_sources, may_sources: &Union::default(), schedule };
    accesses.flow_and_unsourced().map(|(flow, unsourced)| (flow.last, unsourced))
}
