//! What `optimize` chooses.

use std::fs;
use std::path::Path;

use expect_test::{Expect, expect};
use zpoly::{Scop, ScopReader};
use zpoly_sets::budget;

fn read(name: &str, text: &str) -> Scop {
    ScopReader::new().parse(name, text).unwrap().remove(0)
}

fn remarks(scop: &Scop) -> String {
    scop.optimize().unwrap().to_string().lines().skip(1).map(|line| format!("{}\n", line.trim())).collect()
}

#[track_caller]
fn check(c: &str, expected: Expect) {
    expected.assert_eq(&remarks(&read("f.c", c)));
}

#[test]
fn the_kernels_of_the_benchmark_keep_their_transformations() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/kernels");
    let kernels = ["distances", "filter", "flat-product", "lu", "normal", "paths", "symmetrize", "wave"];
    let files = fs::read_dir(&folder).unwrap().filter(|it| it.as_ref().unwrap().path().extension().unwrap() == "c");
    assert_eq!(files.count(), kernels.len());
    let of_kernel = |name| format!("{name}\n{}", remarks(&Scop::read(folder.join(format!("{name}.c"))).unwrap()[0]));
    expect![[r#"
        distances
        S_0 (line 8): distributed; threads on a
        S_1 (line 10): distributed; tiled a, b, k by 64 x 64 x 256; threads on a; unrolled and jammed b, a by 4 x 4
        filter
        S_0, S_1 (line 8): fused on strips of 8 rows; unrolled and jammed y by 8; reordered to y, x
        flat-product
        S_0 (line 8): privatised dot; distributed; threads on i
        S_1 (line 10): privatised dot; distributed; tiled i, j, k by 64 x 256 x 64; threads on i; reordered to i, k, j; unrolled and jammed k, i by 4 x 4
        S_2 (line 11): privatised dot; distributed; threads on i
        lu
        S_0, S_1, S_2 (line 9): distributed; tiled k, i, j by 64 x 64 x 256; threads on a wavefront of i, j; reordered to i, k, j; unrolled and jammed k, i by 4 x 4
        normal
        S_0 (line 7): privatised row; distributed; threads on i
        S_1, S_2 (line 9): privatised row; distributed; fused on strips of 8 rows; unrolled and jammed i by 8; unrolled and jammed i by 4
        paths
        S_0 (line 9): unrolled and jammed i by 8
        symmetrize
        S_0 (line 8): tiled i, j by 64 x 64; threads on i
        wave
        S_0, S_1 (line 9): tiled t, 2t + i, 2t + j by 64 x 64 x 256; threads on a wavefront of 2t + i, 2t + j
    "#]]
    .assert_eq(&kernels.map(of_kernel).concat());
}

#[test]
fn a_stencil_on_a_few_planes_is_tiled_in_time() {
    check(
        "void f(int steps, int n, float U[3][n]) {
           for (int t = 1; t < steps; t++)
             for (int x = 1; x < n - 1; x++)
               U[(t + 1) % 3][x] = U[t % 3][x - 1] + U[t % 3][x + 1] - U[(t - 1) % 3][x];
         }",
        expect![[r#"
            S_0 (line 4): tiled t, t + x by 64 x 2048; threads on a wavefront of t, t + x
        "#]],
    );
    check(
        "void f(int steps, int n, double U[2][n][n]) {
           for (int t = 0; t < steps; t++)
             for (int y = 1; y < n - 1; y++)
               for (int x = 1; x < n - 1; x++)
                 U[1 - t % 2][y][x] = U[t % 2][y - 1][x] + U[t % 2][y + 1][x] + U[t % 2][y][x - 1] + U[t % 2][y][x + 1];
         }",
        expect![[r#"
            S_0 (line 5): tiled t, t + y, t + x by 64 x 64 x 256; threads on a wavefront of t + y, t + x
        "#]],
    );
}

#[test]
fn the_pieces_of_a_loop_that_runs_at_least_once_are_one_loop() {
    let jscop = r#"{ "name": "a---b", "context": "[n, m] -> { : }", "statements": [{
        "name": "Stmt",
        "domain": "[n, m] -> { Stmt[i0, i1] : 0 <= i0 < n and 0 <= i1 < m; Stmt[0, i1] : n <= 0 and 0 <= i1 < m; Stmt[i0, 0] : m <= 0 and 0 <= i0 < n }",
        "schedule": "[n, m] -> { Stmt[i0, i1] -> [i0, 0, i1] : i0 < n and i1 < m; Stmt[i0, i1] -> [0, 0, i1] : n <= 0; Stmt[i0, 0] -> [i0, 0, 0] : m <= 0 < n }",
        "accesses": [{ "kind": "write", "relation": "[n, m] -> { Stmt[i0, i1] -> A[i1, i0] : n > 0; Stmt[0, i1] -> A[i1, 0] : n <= 0 }" }]
    }] }"#;
    let scop = read("f.jscop", jscop);
    assert_eq!(scop.loops().unwrap(), ["Stmt.i0", "Stmt.i1"]);
    expect![[r#"
        Stmt: reordered to i1, i0; threads on i1
    "#]]
    .assert_eq(&remarks(&scop));
}

#[test]
fn remarks_spell_names_as_the_source_does() {
    check(
        "void f(int n, double A[restrict n][n], double Σ[restrict n]) {
           double π;
           #pragma scop
           for (int max = 0; max < n; max++)
             for (int θ = 0; θ < n; θ++) { π = A[θ][max]; größe: A[θ][max] = π * π; }
           for (int λ = 1; λ < n; λ++) Σ[λ] += Σ[λ - 1];
           #pragma endscop
         }",
        expect![[r#"
            S_0, größe (line 5): privatised π; reordered to θ, max; threads on θ
            S_2 (line 6): left as it is, because λ carries a dependence on Σ, and no legal order is better
        "#]],
    );
}

/// No skew of a useful size lets time be tiled across grids of different sizes, and the search has to see that soon.
#[test]
fn grids_of_several_sizes_take_little_work() {
    let nest = |size: usize, body: String| {
        format!("for (int y = 1; y < {size}; y++) for (int x = 1; x < {size}; x++) {body};\n")
    };
    let down = |k: usize| {
        nest(
            400 >> k,
            format!(
                "G{k}[y][x] = G{0}[2 * y - 1][2 * x] + G{0}[2 * y + 1][2 * x] + G{0}[2 * y][2 * x - 1] + G{0}[2 * y][2 * x + 1]",
                k - 1
            ),
        )
    };
    let up =
        |k: usize| nest(400 >> k, format!("G{k}[y][x] += G{0}[y / 2][x / 2] + G{0}[(y + 1) / 2][(x + 1) / 2]", k + 1));
    let cycle = [down(1), down(2), down(3), up(2), up(1), up(0)].concat();
    let arrays: String = (0..4).map(|k| format!("double G{k}[401][401];")).collect();
    let text = format!("{arrays} void f(int cycles) {{ for (int c = 0; c < cycles; c++) {{ {cycle} }} }}");
    let scop = read("f.c", &text);
    let remarks = budget::attempt(25_000, || Ok(scop.optimize().map(|it| it.to_string()))).unwrap().unwrap().unwrap();
    assert!(remarks.contains("threads on y"), "{remarks}");
}

#[test]
fn a_body_with_many_temporaries_gets_threads_and_can_be_stopped() {
    let chain = |length: usize| {
        let steps: String = (1..length).map(|k| format!("double t{k} = t{} * 2;", k - 1)).collect();
        let body = format!("double t0 = A[i]; {steps} A[i] = t{};", length - 1);
        read("f.c", &format!("void f(int n, double *A) {{ for (int i = 0; i < n; i++) {{ {body} }} }}"))
    };
    assert!(remarks(&chain(40)).ends_with("t9; threads on i\n"));
    // There is a poll for each temporary at least, so the work ends before it has seen them all.
    let long = chain(500);
    let is_stopped = |polls| budget::attempt(polls, || Ok(long.optimize().is_err())).unwrap() != Some(false);
    assert!(is_stopped(500));
}
