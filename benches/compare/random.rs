//! Workloads of many small random questions.

use fastrand::Rng;

use crate::{Agreement, Workload, join};

const NAMES: [&str; 6] = ["n", "m", "i", "j", "k", "l"];

/// A form in the parameters and the first `dims` variables.
fn form(rng: &mut Rng, dims: usize) -> String {
    let terms =
        join(3, " + ", |_| format!("{}{}", [1, 1, -1, -1, 2, -3][rng.usize(..6)], NAMES[rng.usize(..dims + 2)]));
    format!("{terms} + {}", rng.i32(-6..=6))
}

/// The bounds of a loop nest, and `cuts` further constraints, of which a few are strides.
fn nest(rng: &mut Rng, dims: usize, cuts: usize) -> String {
    let bounds = join(dims, " and ", |dim| {
        format!("{} <= {} <= {}", rng.i32(-2..=2), NAMES[dim + 2], NAMES[rng.usize(..dim + 2)])
    });
    let cut = |_| match rng.usize(..8) {
        0 => format!(" and ({}) mod {} = 0", form(rng, dims), rng.i32(2..=4)),
        _ => format!(" and {} >= 0", form(rng, dims)),
    };
    bounds + &join(cuts, "", cut)
}

fn literal(rng: &mut Rng, tuple: &str, dims: usize, pieces: usize, cuts: usize) -> String {
    format!("[n, m] -> {{ {} }}", join(pieces, "; ", |_| format!("{tuple} : {}", nest(rng, dims, cuts))))
}

fn set(rng: &mut Rng, pieces: usize, cuts: usize) -> String {
    literal(rng, "S[i, j, k]", 3, pieces, cuts)
}

fn map(rng: &mut Rng) -> String {
    literal(rng, "S[i, j] -> T[k, l]", 4, 2, 2)
}

fn algebra(rng: &mut Rng) -> String {
    let [a, b, c] = [0; 3].map(|_| set(rng, 3, 2));
    format!("A := {a}; B := {b}; C := {c}; ((A - B) - C) = ((A - C) - B); (A * B) <= C;")
}

fn thin_polytope(rng: &mut Rng) -> String {
    let slab = |_| {
        let (terms, low) = (join(6, " + ", |dim| format!("{}{}", rng.i32(-25..=25), NAMES[dim])), rng.i32(-80..80));
        format!("{low} <= {terms} <= {}", low + rng.i32(8..50))
    };
    format!("sample {{ [{}] : {} }};", NAMES.join(", "), join(6, " and ", slab))
}

fn cut_and_coalesce(rng: &mut Rng) -> String {
    let cuts =
        join(7, " ", |_| format!("H := [n, m] -> {{ S[i, j, k] : {} >= 0 }}; A := (A - H) + (A * H);", form(rng, 3)));
    format!("A := {}; {cuts} coalesce A;", set(rng, 1, 0))
}

fn wrap_around(rng: &mut Rng) -> String {
    let [a, b] = [32, 64].map(|bits| {
        let half = 1u128 << (bits - 1);
        format!(
            "[n, m] -> {{ S[i] : 0 <= i < n < 2^31 and 0 <= m < 2^31 and ({} + {half}) mod {} < {half} + m }}",
            form(rng, 1),
            2 * half
        )
    });
    format!("A := {a}; B := {b}; A <= B; A - B;")
}

fn closure(rng: &mut Rng) -> String {
    let step = |_| format!("[i, j] -> [i + {}, j + {}] : 0 <= i < n and 0 <= j < n", rng.i32(1..=3), rng.i32(-1..=2));
    format!("[n] -> {{ {} }}^+;", join(2, "; ", step))
}

pub fn workloads() -> Vec<Workload> {
    let workload = |name: &str, count, case: fn(&mut Rng) -> String| {
        let mut rng = Rng::with_seed(1);
        Workload::new(name, join(count, "\n", |_| case(&mut rng)))
    };
    vec![
        workload("reading and printing", 500, |rng| map(rng) + ";"),
        workload("set algebra", 40, algebra),
        workload("lexmin", 200, |rng| format!("lexmin {};", map(rng))),
        workload("thin polytopes", 100, thin_polytope).with(Agreement::Samples),
        workload("coalesce", 60, cut_and_coalesce),
        workload("wrap-around", 150, wrap_around),
        workload("card", 150, |rng| format!("card {};", set(rng, 1, 2))),
        workload("closure", 60, closure).with(Agreement::Closures),
    ]
}
