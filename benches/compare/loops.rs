//! Workloads that analyse a chain of stencil sweeps inside a time loop.

use crate::{Agreement, Workload, join};

/// Defines the domain `D`, the schedule `S`, the reads `R` and the writes `W`.
/// Sweep `s` reads array `s` around a cell and writes the next array; the last writes the first.
pub fn stencils(sweeps: usize) -> String {
    let each = |piece: &dyn Fn(usize) -> String| {
        format!("[n, m] -> {{ {} }}", join(sweeps, "; ", |s| format!("S{s}[t, i, j] {}", piece(s))))
    };
    let domain = each(&|_| ": 0 <= t < m and 0 < i < n and 0 < j < n".into());
    let schedule = each(&|s| format!("-> [t, {s}, i, j]"));
    let reads = ["i - 1, j", "i + 1, j", "i, j - 1"].map(|cell| each(&|s| format!("-> A{s}[{cell}]"))).join(" + ");
    let writes = each(&|s| format!("-> A{}[i, j]", (s + 1) % sweeps));
    format!("D := {domain}; S := {schedule} * D; R := ({reads}) * D; W := {writes} * D;\n")
}

pub fn workloads() -> Vec<Workload> {
    let tiled = "T := S . { [t, s, i, j] -> [floor(t/8), floor((i + 2t)/32), floor((j + 2t)/32), t, s, i, j] };";
    let conflicts = "V := ((W . (R^-1)) + (R . (W^-1)) + (W . (W^-1))) * (S << S);";
    let workload = |name: &str, sweeps, questions: &str| {
        Workload::new(name, join(sweeps, "\n", |count| stencils(count + 1) + questions))
    };
    vec![
        workload("dependences by lexmax", 8, "(lexmax (((R . (W^-1)) * (S >> S)) . S)) . (S^-1);"),
        workload("dataflow", 8, "last W before R under S; last W any R before W under S;"),
        workload("legality of tiling", 4, &format!("{tiled} {conflicts} V <= (T << T); params (V - (T << T));")),
        workload("footprints", 4, "card D; card (ran (R + W)); card ((S >> S) . W);"),
        workload("schedule", 4, &format!("{conflicts} schedule D respecting V minimizing V;")).with(Agreement::Open),
        workload("codegen", 4, &format!("{tiled} codegen T;")).with(Agreement::Open),
    ]
}
