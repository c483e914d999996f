//! An optimum is a partial function.

use expect_test::expect;
use zpoly_sets::testing::for_each_seed;

use super::run;
use crate::eval::parse_polynomial;

#[test]
fn optima_agree_with_brute_force_on_sets_that_may_be_empty() {
    for_each_seed(40, |rng| {
        let [start, slope, shift, level] = [(); 4].map(|()| rng.i64(-2..=2));
        let (stride, is_max) = (rng.i64(1..=3), rng.bool());
        let optimum = |n: i64| {
            let values = (start..n).filter(|i| (i + n) % stride == 0).map(|i| slope * i + (i + shift).div_euclid(2));
            if is_max { values.max() } else { values.min() }
        };
        let mut script = format!(
            "B := {}([n] -> {{ [i] : {start} <= i < n and (i + n) mod {stride} = 0 }}, {{ [i] -> {slope} * i + (i + {shift}) // 2 }});
            C := card [n] -> {{ [2:n] }}; Low := where B <= {level}; Mixed := 1 + 2 * B * C - C;
            at(Q, k) := do V := substitute(Q, \"n\", k); if empty dom V then \"none\" else number V end end;
            has(S, k) := not empty substitute(S, \"n\", k);",
            if is_max { "max" } else { "min" }
        );
        let mut expected = String::new();
        for n in -3..=5 {
            script += &format!("(at(B, {n}), at(B - B, {n}), at(Mixed, {n}), has(Low, {n}));");
            let count = (n - 1).max(0);
            expected += &match optimum(n) {
                Some(best) if best <= level => format!("({best}, 0, {}, True)\n", 1 + 2 * best * count - count),
                Some(best) => format!("({best}, 0, {}, False)\n", 1 + 2 * best * count - count),
                None => "(\"none\", \"none\", \"none\", False)\n".into(),
            };
        }
        assert_eq!(run(&[], &script), expected, "{script}");
    });
}

#[test]
fn no_optimum_is_no_number() {
    let script = "F := { [i] -> i }; Zero := min({ [0:8] }, F); None := min({ [0:-1] }, F);
        Zero; None; None + 1; Zero = None; Zero = 0; number None; None <= 5; floor None; sum (Zero, None);
        Least := min([n] -> { [0:n] }, F); Least; Least @ [n] -> { : -1 <= n <= 0 }; Least % [n] -> { : n > 3 };
        Least([n] -> { : n = 2 }); dom Least([n] -> { : n = -2 }); dom ([n] -> { max(n, 1) } + Least); dom (ub Least)[0];
        Least = [n] -> { 0 : n >= 0 }; F - Least; { [0]; undefined elsewhere };
        P := { [i] -> i : 0 <= i < 3; undefined elsewhere }; { [i] -> [i:i + 1] } . P; sum (0 * P); max({ [-9:1] }, -1 - P)";
    expect![[r#"
        { 0 }
        {  }
        {  }
        False
        True
        «number» this is undefined: an empty set has no optimum (`dom` gives the values of the parameters for which there is one)
        «<=» this is undefined: an empty set has no optimum (`dom` gives the values of the parameters for which there is one)
        «floor» this is undefined: an empty set has no optimum (`dom` gives the values of the parameters for which there is one)
        «sum» this is undefined: an empty set has no optimum (`dom` gives the values of the parameters for which there is one)
        [n] -> { 0 : n >= 0 }
        [n] -> { 0 : n = 0 }
        [n] -> { 0 }
        [n] -> { 0 : n = 2 }
        [n] -> {  }
        [n] -> {  : n >= 0 }
        [n] -> {  : n >= 0 }
        True
        [n] -> { [i] -> i : n >= 0 }
        «undefined elsewhere» only a polynomial or a fold can be `undefined elsewhere` (write its pieces first, as in `[n] -> { 0 : n > 0; undefined elsewhere }`)
        { [i] -> 1 : i = 0; [i] -> 3 : i = 1 }
        { 0 }
        { -1 }
    "#]].assert_eq(&run(&[], script));
}

#[test]
fn the_text_of_a_piecewise_affine_function_is_a_partial_function() {
    let texts = [
        "[n] -> { [(n - 1)] : n > 0 }",
        "[n] -> { [(0)] : n > 0; [((n)/2)] : n < 0 }",
        "{ S[i] -> [(floor((i)/2))] }",
        "[n] -> { [max(n, 0)] }",
        "[n] -> { [n] }",
        "{ [(NaN)] }",
        "[n] -> { n : n > 0 }",
    ];
    let read = texts.map(|text| parse_polynomial("text", text).unwrap().exact_text().unwrap() + "\n");
    expect![[r#"
        [n] -> { (-1 + n) : n > 0; undefined elsewhere }
        [n] -> { 0 : n > 0; 1/2 * n : n < 0; undefined elsewhere }
        { S[i] -> floor((i)/2); undefined elsewhere }
        [n] -> { n : n >= 0; 0 : n < 0; undefined elsewhere }
        [n] -> { n; undefined elsewhere }
        { NaN; undefined elsewhere }
        [n] -> { n : n > 0 }
    "#]]
    .assert_eq(&read.concat());
}
