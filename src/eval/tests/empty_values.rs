//! A value keeps the spaces in which it has become empty.

use expect_test::expect;
use fastrand::Rng;
use zpoly_sets::testing::for_each_seed;

use super::run;
use crate::eval::parse_literal;

/// A literal in each of `spaces`, whose pieces are often empty, everything, or apart from those of another.
fn literal(rng: &mut Rng, spaces: &[&str]) -> String {
    let piece = |space: &&str| {
        let (a, b) = (rng.i64(-3..4), rng.i64(-3..4));
        let conditions =
            ["false".into(), "true".into(), format!("i < n + {a}"), format!("i > n + {a}"), format!("{a} <= i <= {b}")];
        format!("{space} : {}", conditions[rng.usize(..5)])
    };
    format!("[n] -> {{ {} }}", spaces.iter().map(piece).collect::<Vec<_>>().join("; "))
}

#[test]
fn the_laws_of_de_morgan_hold() {
    let kinds: [&[&str]; 4] = [&["[i]"], &["S[i]", "T[i, j]"], &["S[i] -> T[j]"], &["S[i] -> S[j]", "T[i] -> A[]"]];
    for_each_seed(80, |rng| {
        let spaces = kinds[rng.usize(..4)];
        let [a, b] = [(); 2].map(|()| literal(rng, spaces));
        let script = format!(
            "A := {a}; B := {b}; All := {{ {} }};
            assert complement (A * B) = complement A + complement B;
            assert complement (A + B) = complement A * complement B;
            assert complement (A - B) = complement A + B;
            assert complement complement A = A;
            assert complement (A - A) = All;
            assert complement lexmin coalesce (A * complement A) = All;",
            spaces.join("; ")
        );
        assert_eq!(run(&[], &script), "", "{script}");
    });
}

#[test]
fn every_operator_gives_an_empty_result_the_spaces_of_a_full_one() {
    let of_integers = "S + S; S * S; S % S; S cross S; S -> S; S << S; identity S; lexmax S; sample S; scan S; aff S; \
        poly S; simplify S; box S; M(S); lift S; argmax(S, Q); dom card M; dom (Q * S); dom (Q * card M); dom (M . Q); \
        M^-1; M . M; M^3; (M^+)[0]; (pow M)[0]; dom M; ran M; wrap M; unwrap wrap M; domain_map M; range_map M; deltas M; \
        deltas_map M; M cross M; zip (M cross M); M cross_range M; M * S; M ->* S; M >>= M; function M";
    let of_fractions = "R * R; R -> R; R cross R; N^-1; N . N; N(R); dom N; ran N; wrap N; deltas N; identity R; poly R; \
        N * R; N ->* R; N cross N; N cross_range N; domain_map N; coefficients R; lexmin R; sample R";
    let fractions = of_fractions.split("; ").map(|operation| format!("integers ({operation})"));
    for operation in of_integers.split("; ").map(String::from).chain(fractions) {
        let script = format!(
            "S := {{ A[0:1] }}; M := {{ A[i] -> A[i] : 0 <= i <= 1 }}; Q := {{ A[i] -> 1 }};
            R := {{ rat: A[0:1] }}; N := {{ rat: A[i] -> A[i] }}; Full := {operation};
            S := S - S; M := M - M; R := R * {{ rat: A[5] }}; N := N * R; Empty := {operation};
            assert complement Empty = Full + complement Full; Empty"
        );
        assert_eq!(run(&[], &script), "{  }\n", "{operation}");
    }
}

#[test]
fn spaces_that_meet_nothing_are_not_kept() {
    let script = "complement { }; complement ({ A[0]; B[0] } * { A[i] }); complement ({ A[0] } * { });
        complement ({ A[i] -> C[]; B[i] -> C[] } * { A[i] : false }); where { A[i] -> 0; B[i] -> i } + { 0 } = 0;";
    expect![[r#"
        «complement» this is empty and has no known space, so it has no complement (name the space, as in `{ S[i] : false }`)
        { A[i0] : i0 > 0 or i0 < 0 }
        { A[i0] }
        { A[i] -> C[] }
        { A[i]; B[i = 0] }
    "#]].assert_eq(&run(&[], script));
}

#[test]
fn the_exact_text_reads_back_as_itself() {
    let texts = [
        "{ S[i] : false }",
        "[n] -> { S[i] -> T[j] : false; T[0] -> T[n] }",
        "{ rat: B[x] : 2x = 1; rat: A[x] : false }",
        "{ [i] -> 0 : false }",
        "[n] -> { 0 : n > 0; undefined elsewhere }",
        "[n] -> { 0 : false; undefined elsewhere }",
        "[n] -> { min(n) : n > 0; undefined elsewhere }",
        "({ A[i0] : false; B[1] },)",
    ];
    for text in texts {
        assert_eq!(parse_literal("text", text).unwrap().exact_text().unwrap(), text);
    }
}

#[test]
fn many_spaces_survive_a_long_history() {
    let steps = (0..20).map(|k| format!("S{k}[i] -> A[{k}]")).collect::<Vec<_>>().join("; ");
    let script = format!(
        "W := {{ {steps} }}; D := W . W^-1; for k in 1..20 do D := D . D; end; length spaces D;
        length spaces complement (W . W^-1); E := W - W; for k in 1..1000 do E := E^-1; end; length spaces complement E"
    );
    assert_eq!(run(&[], &script), "20\n380\n20\n");
}
