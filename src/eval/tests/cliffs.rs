//! Small inputs that only one of the engine's guards keeps from taking minutes. Work is counted in polls.

use expect_test::expect;
use zpoly_sets::budget;
use zpoly_sets::testing::for_each_seed;

use super::run;

/// What `script` prints, which has to take at most so many `polls`.
#[track_caller]
fn within(polls: u64, script: &str) -> String {
    let printed = budget::attempt(polls, || Ok(run(&[], script))).unwrap().unwrap();
    assert!(!printed.contains('«'), "{printed}");
    printed
}

fn join(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(item)).join(separator)
}

#[test]
fn a_slanted_sliver_gets_a_basis_of_its_own() {
    let script = "empty { [a, b, c] : 0 <= a <= 1 and 1 - 10^15a <= 1000000007b - 618033989c <= 3 + 10^15a
                    and 1 - 10^15*(1 - a) <= 414213562b + 1000000009c <= 3 + 10^15*(1 - a) };";
    assert_eq!(within(5000, script), "True\n");
}

#[test]
fn a_large_finite_map_is_not_listed_for_its_closure() {
    within(50_000, "{ [i] -> [(7i + 3*floor(i/5)) mod 1009] : 0 <= i < 1009 }^+;");
}

#[test]
fn a_long_chain_of_guards_does_not_nest() {
    let statements = join(300, "; ", |s| format!("S{s}[] -> [{s}] : n >= {s}"));
    within(30_000, &format!("codegen [n] -> {{ {statements} }};"));
}

#[test]
fn a_bound_gives_up_on_the_sign_of_a_huge_expansion() {
    let (params, sum) = (join(6, ", ", |p| format!("p{p}")), "p0 - p1 + p2 - p3 + p4 - p5");
    within(100_000, &format!("ub [{params}] -> {{ [i] -> i * ({sum})^6 : -1 <= i <= 1 and 0 <= {params} <= 20 }};"));
}

#[test]
fn the_vertices_of_a_large_box_are_only_sampled() {
    let (sides, a, b) = (join(8, ", ", |_| "0:n".into()), "a1, a2, a3, a4, a5, a6, a7", "b1, b2, b3, b4, b5, b6, b7");
    let script = format!(
        "D := [n] -> {{ S[{sides}]; T[{sides}] }}; V := {{ S[i, {a}] -> T[i, {b}] }} * (D -> D);
         legal(V, map (schedule D respecting V minimizing V));"
    );
    assert_eq!(within(100_000, &script), "True\n");
}

#[test]
fn floors_that_add_nothing_go() {
    let script = "{ [x] -> [(x mod 38305) mod 53075] };
                  [m] -> { [i] : 3*floor(floor((2i - m + 2)/4)/2) >= i };
                  { [i] : (i + 2^63) mod 2^64 - 2^63 > 5 } * { [i] : -2^31 <= i < 2^31 };";
    expect![[r#"
        { [x] -> [o0] : (-x + o0) mod 38305 = 0 and 0 <= o0 <= 38304 }
        [m] -> { [i] : 3*floor((2 - m + 2i)/8) >= i }
        { [i] : 6 <= i <= 2147483647 }
    "#]]
    .assert_eq(&within(1000, script));
}

#[test]
fn a_deep_nest_is_sampled_along_its_axes() {
    let (sides, [a, b]) = (join(16, ", ", |_| "0:n".into()), ['a', 'b'].map(|x| join(15, ", ", |k| format!("{x}{k}"))));
    let script = format!(
        "D := [n] -> {{ S[{sides}] }}; V := {{ S[i, {a}] -> S[i + 1, {b}] }} * (D -> D);
         legal(V, map (schedule D respecting V minimizing V));"
    );
    assert_eq!(within(30_000, &script), "True\n");
}

/// Checks that `lexmin` and `lexmax` of `map` are the elements that no other beats, at the inputs in `window`.
#[track_caller]
fn assert_optima_are_unbeaten(map: &str, window: &str) {
    let script = format!(
        "M := {map}; W := {window}; N := M * W; R := ran N;
         (lexmin M) * W = N - (N . (R << R)); (lexmax M) * W = N - (N . (R >> R));"
    );
    assert_eq!(run(&[], &script), "True\nTrue\n", "{script}");
}

#[test]
fn a_ceiling_on_the_first_output_splits_no_optimum() {
    let owners = "[n] -> { [p, q] -> [i] : 0 <= i < n and p = floor(i/8) mod 6 and q = floor((7i + 4)/8) mod 8 }";
    assert!(within(200_000, &format!("lexmin {owners};")).len() < 2400);
    for_each_seed(6, |rng| {
        let [a, b, c] = [(); 3].map(|()| rng.i64(2..6));
        let map =
            format!("{{ [n, p] -> [i, j] : 0 <= {a}i <= n and 0 <= j <= 3 and ({b}i + {c}j) mod 7 + i mod 3 = p }}");
        assert_optima_are_unbeaten(&map, "{ [-1:12, 0:8] }");
    });
}

#[test]
fn an_optimum_with_existentials_is_as_short_as_with_floors() {
    let fewest = |coins: &str| {
        format!("{{ [n] -> [k] : exists a, b, c, d : a, b, c, d >= 0 and {coins} = n and k = a + b + c + d }}")
    };
    assert!(within(200_000, &format!("lexmin {};", fewest("9a + 12b + 15c + 23d"))).len() < 2000);
    within(8000, &format!("lexmin {};", fewest("4a + 9b + 20c + 21d")));
    assert_optima_are_unbeaten(&fewest("3a + 5b + 8c + 11d"), "{ [0:20] }");
}

#[test]
fn the_equalities_of_an_optimum_spare_its_cuts() {
    // The tiles decide when `Z` reads, so they stay in the schedule.
    let script = "D := [T, n] -> { S[0:T, 0:n] }; W := { S[t, x] -> U[x] } * D;
        O := ({ S[t, x] -> [t//16 + (2t + x)//16, (2t + x)//16, t, x] } * D) + { Z[] -> [1, 0, -1, 0] };
        F := (last W before (W + { Z[] -> U[0] }) under O)[0] ->* D;
        F = { S[t, x] -> S[t + 1, x] } * (D -> D); F;";
    let printed = within(50_000, script);
    assert!(printed.starts_with("True") && printed.len() < 1200, "{printed}");
}

#[test]
fn a_legal_tiling_adds_no_case_to_dataflow() {
    let script = "D := [T, n] -> { S[0:T, 0:n] }; W := { S[t, x] -> U[x] } * D; R := { S[t, x] -> U[x - 1:x + 1] } * D;
        (last W before R under ({ S[t, x] -> [t//16 + (2t + x)//64, (2t + x)//64, t, x] } * D))[0];";
    expect![[r#"
        [T, n] -> { S[t, x] -> S[t' = t, x' = 1 + x] : 0 <= t <= T and 0 <= x < n; S[t, x] -> S[t' = 1 + t, x'] : 0 <= t < T and x <= n and x' >= 0 and -1 + x <= x' <= x }
    "#]].assert_eq(&within(1500, script));
}

#[test]
fn a_few_splinters_spare_the_cuts_of_a_projection() {
    let script = "A := [n] -> { [a, k] : exists i, j : a = 2i + j - 1 and 0 <= i < n and j < k < i and j mod 365 < n };
        Rest := [n] -> { [a, k] : 0 <= k < n and a < k } - A; Rest;
        Box := { [-400:5, 0:3] };
        for n in 1..4 do
            assert substitute(Rest, \"n\", n) * Box = ({ [a, k] : a < k < n } * Box) - substitute(A, \"n\", n);
        end;";
    within(20_000, script);
}

#[test]
fn a_plain_disjunct_spares_the_optimum_of_those_that_it_beats() {
    let script = "lexmin [n, m] -> { [i, j] : -2 <= i <= 3 and -2 <= j <= n;
        [i, j] : 0 <= i <= n and 0 <= j - i - m <= 2 and (25209j - 2) mod 41757 + j - i < 9440 };";
    assert_eq!(within(30_000, script), "[n, m] -> { [i = -2, j = -2] : n >= -2 }\n");
}

#[test]
fn short_counts_stay_short() {
    let script = "card [n] -> { [x, y, z] : x, y, z >= 0 and x + y + z = floor(n/4) };
        sum [m] -> { [i] -> i * ((ceil((2i + m)/5) + i) mod 2) : 1 <= i <= 3 };
        { [t] -> [floor(t/3600) mod 24, floor(t/60) mod 60, t mod 60] }^-1({ [h, m, 12] : 9 <= h < 17 and m mod 15 = 0 });";
    expect![[r#"
        [n] -> { (1 + 3/2 * floor((n)/4) + 1/2 * floor((n)/4)^2) : n >= 0 }
        [m] -> { (5 + 3 * floor((m)/5) + floor((1 + m)/5) + 2 * floor((3 + m)/5) - 2 * floor((1 + m)/10) - 6 * floor((5 + m)/10) - 4 * floor((8 + m)/10)) }
        { [t] : (t) mod 900 = 12 and (53988 + t) mod 86400 <= 28799 }
    "#]].assert_eq(&within(3000, script));
}

#[test]
fn a_count_keeps_existentials_whose_projection_has_many_floors() {
    let script = "F := ([n] -> { [x] -> [u] : 0 <= u - 12x < 7 and u mod 60 < n })
            . ([n] -> { [x] -> [u] : exists a : 0 <= a < 3 and u = x + 3a - 3 and 0 <= u < n });
        Count := card (F^-1); Count;
        for n in 0..9 do assert substitute(Count, \"n\", n) = card (substitute(F, \"n\", n)^-1); end;";
    assert!(within(100_000, script).len() < 1200);
}

#[test]
fn an_optimum_stops_rounding_before_its_floors_multiply() {
    let map = "{ [i, j] -> [k, x] : 0 <= i <= 3 and -2 <= j <= -1 and -1 <= k <= 0 and x = -k - 1
                 and 3*floor((2*abs(ceil((3x + i)/2)) - x + 2k + j - 1)/3) - x + 2j <= -4 }";
    within(10_000, &format!("lexmax {map};"));
    assert_optima_are_unbeaten(map, "{ [0:3, -2:-1] }");
}

#[test]
fn an_optimum_in_many_cases_is_coalesced() {
    let layer =
        |taps, at| format!("([n] -> {{ [x] -> [u] : exists a : 0 <= a < {taps} and u = {at} and 0 <= u < n }})");
    let layers = [layer(7, "2x + 4a - 1"), layer(5, "2x + 2a"), layer(2, "3x + 2a - 2")].join(" . ");
    let script = format!("F := {layers}; lexmax ({{ T[p] -> [x] : 8p <= x < 8p + 8 }} . F);");
    assert!(within(50_000, &script).len() < 800);
}

#[test]
fn many_coins_get_a_ray_for_each_residue() {
    let paid = "{ [n] : exists a, b, c, d, e, f : a, b, c, d, e, f >= 0 and n = 61a + 73b + 89c + 101d + 127e + 151f }";
    let mut is_paid = vec![true];
    for n in 1..2000 {
        is_paid.push([61, 73, 89, 101, 127, 151].iter().any(|&coin| n >= coin && is_paid[n - coin]));
    }
    let gaps = is_paid.iter().filter(|&&is_paid| !is_paid).count();
    assert_eq!(within(400_000, &format!("card ({{ [n] : n >= 0 }} - {paid});")), format!("{{ {gaps} }}\n"));
}

#[test]
fn a_bounded_set_with_many_existentials_is_listed() {
    let sums = "{ [i] : exists a, b, c, d, e : 0 <= a, b, c, d, e < 6 and i = 37a + 59b + 101c + 131d + 173e }";
    within(40_000, &format!("{{ [0:3000] }} - {sums};"));
}

#[test]
fn a_count_with_nested_floors_is_sliced() {
    let rows = "[n, m] -> { [i, j] -> [k] : n <= i <= 2 and m <= j < 0 and 0 <= k + 1 - 2*max((2j + i - m + 1) mod 3, j + 2i - 2) <= 2 }";
    within(20_000, &format!("card (ran {rows});"));
}

#[test]
fn a_box_keeps_the_quantifiers_of_a_side_that_is_hard_to_project() {
    let set =
        "{ [i, j, k] : 0 <= 5i + 3j <= n and 0 <= 7j - 4k <= m and 0 <= 3k + 2i <= n + m and (i + j + k) mod 5 = 1 }";
    within(30_000, &format!("box [n, m] -> {set};"));
}

#[test]
fn a_closure_ignores_the_parameters_of_many_steps() {
    let steps = join(7, "; ", |k| format!("[i, j] -> [a, j + {}] : a > i + p{k} and p{k} > 0", k + 1));
    let params = join(7, ", ", |k| format!("p{k}"));
    assert!(within(200_000, &format!("[{params}] -> {{ {steps} }}^+;")).len() < 20_000);
}

#[test]
fn a_closure_gives_up_a_shadow_with_too_many_rows() {
    let steps = "[i, j] -> [k, i + 2n - k] : 2 <= i <= 4 and 0 <= j <= n and k = j + n + 2 and 2(i + 2n - k) + j <= 7;
                 [i, j] -> [n - j, 1] : 0 <= i <= n and 1 <= 2i + j <= 3 and 3n - j <= 15";
    within(10_000, &format!("[n] -> {{ {steps} }}^+;"));
}

#[test]
fn a_quotient_keeps_a_divisor_with_many_zeros() {
    let script = "[n, m] -> { n * (n * m - 720) : 0 < n, m < 999 } / [n, m] -> { n * m - 720 };";
    assert!(within(50_000, script).len() < 200);
}

#[test]
fn loops_are_fused_only_if_their_dependences_stay_close() {
    let is_fused = |distance: i64| {
        let script = format!(
            "D := [n] -> {{ S[0:n]; T[0:n] }}; V := {{ S[i] -> T[i]; S[i] -> T[i + {distance}] }} * (D -> D);
             O := map (schedule D respecting V minimizing V);
             not empty (((O << O) * {{ T[i] -> S[j] }}));"
        );
        within(5000, &script)
    };
    assert_eq!([3, 100].map(is_fused), ["True\n", "False\n"]);
}
