//! Workloads with many floors and strides: tensor layouts and knapsacks.

use fastrand::Rng;

use crate::{Workload, join};

/// Counts the range of a layout that shuffles the digits of an index.
fn layout(rng: &mut Rng) -> String {
    let radices: Vec<usize> = (0..4).map(|_| rng.usize(2..=4)).collect();
    let mut order: Vec<usize> = (0..radices.len()).collect();
    rng.shuffle(&mut order);
    let digit = |position: usize| {
        let stride: usize = order[..position].iter().map(|&lower| radices[lower]).product();
        let place: usize = radices[..order[position]].iter().product();
        format!("{stride}*(floor(x/{place}) mod {})", radices[order[position]])
    };
    let size: usize = radices.iter().product();
    format!("card (ran {{ [x] -> [{}] : 0 <= x < {size} }});", join(order.len(), " + ", digit))
}

/// The best filling for each capacity, with two strides on the numbers of items.
fn knapsack(rng: &mut Rng) -> String {
    let weight = join(3, " + ", |item| format!("{}x{item}", rng.usize(1..=4)));
    let stride = |item: usize| format!("(x{item} + {}x{}) mod {} = 0", rng.usize(1..=3), item + 1, rng.usize(2..=4));
    format!("lexmax [n] -> {{ [x0, x1, x2] : x0, x1, x2 >= 0 and {weight} <= n and {} }};", join(2, " and ", stride))
}

pub fn workloads() -> Vec<Workload> {
    let repeated = |name: &str, script: fn(&mut Rng) -> String| {
        let mut rng = Rng::with_seed(1);
        Workload::new(name, join(50, "\n", |_| script(&mut rng)))
    };
    vec![repeated("layouts", layout), repeated("knapsacks", knapsack)]
}
