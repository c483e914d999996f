//! Workloads from application areas, on which a general method alone is slow or gives long answers.

use fastrand::Rng;

use crate::{Agreement, Workload, join};

/// The next address in a given bank and row of a memory.
fn address_fields(rng: &mut Rng) -> String {
    let (low, high) = (1 << rng.usize(4..8), 1 << rng.usize(10..14));
    let fields = format!("floor(a/{high}) mod 8 = {} and floor(a/{low}) mod 4 = {}", rng.usize(..8), rng.usize(..4));
    format!("lexmin {{ [x] -> [a] : a > x and {fields} }};")
}

/// The last sample that a chain of resamplers makes from each input.
fn rate_changes(rng: &mut Rng) -> String {
    let stage = |_| {
        let (up, down) = [(147, 160), (2, 3), (5, 4), (3, 7)][rng.usize(..4)];
        format!("{{ [j] -> [k] : 0 <= {up}k <= {down}j + {} }}", down - 1)
    };
    format!("lexmax ({});", join(3, " . ", stage))
}

fn fewest_coins(rng: &mut Rng) -> String {
    let paid = join(3, " + ", |coin| format!("{}x{coin}", 5 * coin + rng.usize(2..7)));
    format!("lexmin {{ [n] -> [k] : exists x0, x1, x2 : x0, x1, x2 >= 0 and {paid} = n and k = x0 + x1 + x2 }};")
}

/// Dataflow under a wavefront of tiles, which is spelt as zpoly prints it.
fn wavefront(rng: &mut Rng) -> String {
    let (size, skewed) = (4 << rng.usize(..4), ["t + x", "2t + x"][rng.usize(..2)]);
    format!(
        "S := [T, n] -> {{ S[t, x] -> [a, b, t, x] : 0 <= t < T and 0 < x < n and
            floor(({skewed})/{size}) = a - floor(t/{size}) and 0 <= {skewed} - {size}b < {size} }};
        W := {{ S[t, x] -> U[x] }} * (dom S); (last W before W under S)[0];"
    )
}

fn deep_nest(loops: usize) -> Workload {
    let [from, to] = ['a', 'b'].map(|name| join(loops - 1, ", ", |depth| format!("{name}{depth}")));
    let script = format!(
        "D := [n] -> {{ S[{}] }}; V := {{ S[i, {from}] -> S[i + 1, {to}] }} * (D -> D);
        map (schedule D respecting V minimizing V);",
        join(loops, ", ", |_| "0:n".into())
    );
    Workload::new(format!("schedule of {loops} loops"), script).with(Agreement::Open)
}

pub fn workloads() -> Vec<Workload> {
    let repeated = |name: &str, script: fn(&mut Rng) -> String| {
        let mut rng = Rng::with_seed(1);
        Workload::new(name, join(20, "\n", |_| script(&mut rng)))
    };
    vec![
        repeated("address fields", address_fields),
        repeated("rate changes", rate_changes),
        repeated("fewest coins", fewest_coins),
        repeated("tiled wavefronts", wavefront),
        deep_nest(16),
    ]
}
