//! Workloads with many floors and strides: tensor layouts, linear layouts and knapsacks.

use fastrand::Rng;

use crate::agreement::Agreement;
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

/// A random invertible layout of Triton, in which each bit of the image depends on about half of all `bits`.
fn linear_layout(rng: &mut Rng, bits: usize) -> String {
    let mut images: Vec<u64> = (0..bits).map(|bit| 1 << bit).collect();
    for _ in 0..bits * bits {
        rng.shuffle(&mut images);
        images[0] ^= images[1];
    }
    let basis = |image: u64| format!("[{}, {}]", image >> (bits / 2), image % (1 << (bits / 2)));
    let bases = |images: &[u64]| join(images.len(), ", ", |bit| basis(images[bit]));
    let [lane, warp, register] = [&images[..5], &images[5..7], &images[7..]].map(bases);
    format!(r##"mlir "#ttg.linear<{{register = [{register}], lane = [{lane}], warp = [{warp}], block = []}}>""##)
}

/// Converts between two linear layouts, and checks the result.
fn conversion(bits: usize) -> Workload {
    let mut rng = Rng::with_seed(1);
    let [a, b] = [(); 2].map(|()| linear_layout(&mut rng, bits));
    let script = format!("A := {a}; B := {b}; C := A . (B^-1); assert (C . B) = A; assert bijective C; triton C;");
    Workload::new(format!("linear layouts of {bits} bits"), script).with(Agreement::BeyondIscc)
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
    vec![repeated("layouts", layout), conversion(10), conversion(20), repeated("knapsacks", knapsack)]
}
