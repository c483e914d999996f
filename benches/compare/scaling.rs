//! Workloads at one and at ten times the size.

use fastrand::Rng;

use crate::loops::stencils;
use crate::{Workload, join};

fn spaces(count: usize) -> String {
    let first = join(count, "; ", |s| format!("S{s}[x] -> T{s}[x + {s}] : 0 <= x <= {s}"));
    let second = join(count, "; ", |s| format!("T{s}[x] -> U{s}[2x] : x >= 0"));
    format!("{{ {first} }} . {{ {second} }};")
}

/// Coalesces `count` random cells of a grid that has twice as many.
fn cells(count: usize, size: usize) -> String {
    let side = (2 * count).isqrt() + 1;
    let chosen = Rng::with_seed(1).choose_multiple(0..side * side, count);
    let cell = |index: usize| {
        let (x, y) = (chosen[index] / side * size, chosen[index] % side * size);
        format!("[{x}:{}, {y}:{}]", x + size - 1, y + size - 1)
    };
    format!("coalesce {{ {} }};", join(count, "; ", cell))
}

fn dimensions(count: usize) -> String {
    let tuple = join(count, ", ", |d| format!("x{d}"));
    let ordered = join(count - 1, " and ", |d| format!("0 <= x{d} <= x{} + 2 <= n", d + 1));
    let apart = join(count - 1, " and ", |d| format!("x{d} + x{} >= 3", d + 1));
    format!(
        "A := [n] -> {{ [{tuple}] : {ordered} }}; B := [n] -> {{ [{tuple}] : {apart} }}; A * B; A <= B; params (A * B);"
    )
}

fn constraints(count: usize) -> String {
    let mut rng = Rng::with_seed(1);
    let face = |_| format!("{} <= {}", join(3, " + ", |d| format!("{}x{d}", rng.i32(-50..=50))), rng.i32(5000..6000));
    format!("A := {{ [x0, x1, x2] : {} }}; A; lexmin A;", join(count, " and ", face))
}

fn power(exponent: usize) -> String {
    format!("Q := {{ [i] -> [(7i + 3*floor(i/5)) mod 101] : 0 <= i < 101 }}; (Q^{exponent})({{ [7] }});")
}

pub fn workloads() -> Vec<Workload> {
    let pair = |name: &str, size: usize, script: fn(usize) -> String| {
        [size, 10 * size].map(|size| (format!("scale: {size} {name}"), script(size)))
    };
    [
        pair("spaces", 100, spaces),
        pair("boxes", 100, |count| cells(count, 4)),
        pair("points", 100, |count| cells(count, 1)),
        pair("dimensions", 8, dimensions),
        pair("constraints", 100, constraints),
        pair("statements", 20, |count| stencils(count) + "last W before R under S;"),
        pair("compositions", 4, power),
    ]
    .concat()
}
