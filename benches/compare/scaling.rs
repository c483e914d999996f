//! Workloads at one and at ten times the size.

use fastrand::Rng;

use crate::loops::stencils;
use crate::{Agreement, Workload, join};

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

/// A count with a piece for each row, all between parallel walls.
fn staircase(rows: usize) -> String {
    format!("card [n] -> {{ {} }};", join(rows, "; ", |row| format!("[{row}, i] : 0 <= i < n - {}", 3 * row)))
}

fn power(exponent: usize) -> String {
    format!("Q := {{ [i] -> [(7i + 3*floor(i/5)) mod 101] : 0 <= i < 101 }}; (Q^{exponent})({{ [7] }});")
}

/// Statements on one cycle, each with three dependences that transpose loops or reach whole rows.
fn dense_cycle(count: usize) -> String {
    let mut rng = Rng::with_seed(1);
    let domain = join(count, "; ", |s| format!("S{s}[t, i, j] : 0 <= t < m and 0 <= i, j < n"));
    let dependence = |index: usize| {
        let source = index / 3;
        let target = if index.is_multiple_of(3) { (source + 1) % count } else { rng.usize(..count) };
        let cell = ["i, j", "j, i", "i, j + 1", "i + 1, j", "i, k", "k, j"][rng.usize(..6)];
        format!("S{source}[t, i, j] -> S{target}[t + {}, {cell}]", usize::from(target <= source))
    };
    let dependences = join(3 * count, "; ", dependence);
    format!("D := [m, n] -> {{ {domain} }}; V := {{ {dependences} }} * (D -> D); schedule D respecting V minimizing V;")
}

fn script_loop(steps: usize) -> String {
    format!("A := {{ [0:9] }}; for k in 1..{steps} do A := {{ [i] -> [i + 1] }}(A) * {{ [i] : i >= k }} end; A;")
}

/// Reads a C file with so many loop nests, and finds its parallel loops.
fn c_file(nests: usize) -> String {
    let nest = |nest: usize| {
        let (from, to) = (nest % 7, (nest + 1) % 7);
        format!("for (int i = 1; i < n; i++) for (int j = 0; j < n; j++) A[{to}][i][j] = A[{from}][i - 1][j] + {nest};")
    };
    let body = join(nests, "\n", nest);
    let path = format!("{}/nests-{nests}.c", env!("CARGO_TARGET_TMPDIR"));
    let text = format!("void sweep(int n, double A[7][n][n]) {{\n#pragma scop\n{body}\n#pragma endscop\n}}\n");
    std::fs::write(&path, text).expect("cargo's scratch folder takes a file");
    format!("parallel_loops (read \"{path}\");")
}

/// The elements of a square of this side at which a quadratic count passes a threshold.
fn threshold(side: usize) -> String {
    let earlier = format!("{{ [i, j] -> [a, b] : 0 <= a <= i < {side} and 0 <= b <= j < {side} }}");
    format!("card (where (card {earlier}) > {});", side * side / 4)
}

/// The inverse of a layout that reverses so many bits, as an expression.
fn inverse_layout(bits: usize) -> String {
    let reversed = join(bits, " + ", |bit| format!("2^{}*(floor(x/2^{bit}) mod 2)", bits - 1 - bit));
    format!("function ({{ [x] -> [{reversed}] : 0 <= x < 2^{bits} }}^-1);")
}

pub fn workloads() -> Vec<Workload> {
    let pair = |name: &str, size: usize, script: fn(usize) -> String, agreement| {
        [size, 10 * size].map(|size| Workload::new(format!("scale: {size} {name}"), script(size)).with(agreement))
    };
    let pairs = [
        pair("spaces", 100, spaces, Agreement::Equal),
        pair("boxes", 100, |count| cells(count, 4), Agreement::Equal),
        pair("points", 100, |count| cells(count, 1), Agreement::Equal),
        pair("dimensions", 8, dimensions, Agreement::Equal),
        pair("constraints", 100, constraints, Agreement::Equal),
        pair("rows of a staircase", 40, staircase, Agreement::Equal),
        pair("statements", 20, |count| stencils(count) + "last W before R under S;", Agreement::Equal),
        pair("compositions", 4, power, Agreement::Equal),
        pair("statements on a dense cycle", 10, dense_cycle, Agreement::Open),
        pair("steps of a `for` loop", 1000, script_loop, Agreement::BeyondIscc),
        pair("loop nests in C", 10, c_file, Agreement::BeyondIscc),
        pair("rows under `where`", 100, threshold, Agreement::BeyondIscc),
        pair("bits in a `function`", 4, inverse_layout, Agreement::BeyondIscc),
    ];
    pairs.into_iter().flatten().collect()
}
