//! The optimizer on random nests, against running the instances one by one.

use std::cell::Cell;

use zpoly_sets::testing::for_each_seed;

use super::Options;
use crate::transform::tests::{history, random_scop};

#[test]
fn the_chosen_order_keeps_the_meaning() {
    let changed = Cell::new(0);
    for_each_seed(20, |rng| {
        let scop = random_scop(rng, 8);
        let options = Options { tile_size: rng.bool().then(|| 4.into()), uses_threads: true };
        let optimized = scop.optimized(&options).unwrap();
        changed.set(changed.get() + usize::from(!optimized.schedule_origin().is_as_written()));
        assert_eq!(history(&scop, &optimized.times().unwrap()), history(&scop, &scop.times().unwrap()));
    });
    assert!(changed.get() >= 10, "{changed:?}");
}
