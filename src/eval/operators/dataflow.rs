//! Dataflow: the sources of accesses.

use super::Area;
use crate::operations::dataflow::Sinks;

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Dataflow",
    conversions: &[],
    rows: &[
        // These come first, since a tree that stands for its map loses its domain.
        row!(["last before under"], (must: Map, sinks: Map, order: Tree) -> (Map, Map),
             Sinks::under_tree(sinks, order)?.last_sources(must)?,
             "As under a map, for the instances in the tree's domain.",
             r#"last { S[i] -> A[i] } before { S[i] -> A[i - 1] } under { "domain": "{ S[0:8] }", child: { schedule: "[{ S[i] -> [(i)] }]" } }"#),
        row!(["any before under"], (may: Map, sinks: Map, order: Tree) -> Map,
             Sinks::under_tree(sinks, order)?.all_sources(may)?,
             "As under a map, for the instances in the tree's domain.",
             r#"any { S[i] -> x[] } before { S[i] -> x[] } under { "domain": "{ S[0:8] }", child: { schedule: "[{ S[i] -> [(i)] }]" } }"#),
        row!(["last any before under"], (must: Map, may: Map, sinks: Map, order: Tree) -> Map,
             Sinks::under_tree(sinks, order)?.possible_sources(must, may)?,
             "As under a map, for the instances in the tree's domain.",
             r#"last { S[3] -> x[] } any { S[i] -> x[] } before { S[i] -> x[] } under { "domain": "{ S[0:8] }", child: { schedule: "[{ S[i] -> [(i)] }]" } }"#),
        row!(["last before under"], (must: Map, sinks: Map, schedule: Map) -> (Map, Map),
             Sinks::under_map(sinks, schedule).last_sources(must)?,
             "For each access of the second map, the last earlier instance of the first that accesses the same cell; \
              and the accesses that have none. The third map is the schedule.",
             "last { S[i] -> A[i] } before { S[i] -> A[i - 1] } under { S[i] -> [i] : 0 <= i < 9 }"),
        row!(["any before under"], (may: Map, sinks: Map, schedule: Map) -> Map,
             Sinks::under_map(sinks, schedule).all_sources(may)?,
             "For each access of the second map, all earlier instances of the first that access the same cell.",
             "any { S[i] -> x[] } before { S[i] -> x[] } under { S[i] -> [i] : 0 <= i < 9 }"),
        row!(["last any before under"], (must: Map, may: Map, sinks: Map, schedule: Map) -> Map,
             Sinks::under_map(sinks, schedule).possible_sources(must, may)?,
             "The `last` source, and the `any` sources since. `any` may also stand first.",
             "last { S[3] -> x[] } any { S[i] -> x[] } before { S[6] -> x[] } under { S[i] -> [i] }"),
    ],
};
