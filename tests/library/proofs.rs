//! `explain`: its proofs on random sets, its checker on damaged proofs, and the form of its text.

use expect_test::{Expect, expect};
use fastrand::Rng;
use zpoly::{Calculator, Explanation, Format, Integer, Proof, ProofStep};
use zpoly_sets::testing::for_each_seed;

const PUGH: &str = "{ [x, y] : 27 <= 11x + 13y <= 45 and -10 <= 7x - 9y <= 4 }";
/// Few sets without a point are wide enough in every direction to need a split.
const WIDE: &str = "{ [x, y, z, u, v] : 5 <= -2x - y - 6z + u + 2v <= 16 and -10 <= x + 7y - 6z - 8u + 8v <= 2 and \
    -2 <= -5x + 2z + 2u - 9v <= 7 and -18 <= -6x + 6y + 5z + 7u + 8v <= -9 and -7 <= -8x - 4y + z + u + 8v <= 2 }";

fn form(rng: &mut Rng, names: &[&str], size: i64) -> String {
    let terms: Vec<String> = names.iter().map(|name| format!("{}{name}", rng.i64(-size..=size))).collect();
    format!("{} + {}", terms.join(" + "), rng.i64(-6..=6))
}

fn constraint(rng: &mut Rng) -> String {
    let (affine, modulus) = (form(rng, &["i", "j", "n"], 2), rng.i64(2..5));
    match rng.u32(..9) {
        0 => format!("({affine}) mod {modulus} = {}", rng.i64(0..modulus)),
        1 => format!("floor(({affine})/{modulus}) <= j"),
        2 => format!("(exists k : {affine} = {modulus}k and k <= i)"),
        3 => format!("(not exists k : {modulus}k = {affine})"),
        4 => format!("{affine} != i"),
        5 => format!("j < min({affine}, n)"),
        6 => format!("{affine} = j"),
        _ => format!("0 <= {affine}"),
    }
}

/// One or two pieces over `tuples`, whose variables are `i` and `j`.
fn literal(rng: &mut Rng, tuples: &str) -> String {
    let piece = |rng: &mut Rng| format!("{tuples} : {} and {}", constraint(rng), constraint(rng));
    format!("[n] -> {{ {} }}", (0..rng.u32(1..=2)).map(|_| piece(rng)).collect::<Vec<_>>().join("; "))
}

/// Thin slabs, which hold no integer point as a rule.
fn slabs(rng: &mut Rng) -> String {
    let names = &["a", "b", "c", "d", "e"][..rng.usize(2..=5)];
    let slab = |_| format!("0 <= {} <= {}", form(rng, names, 12), rng.i64(3..14));
    format!("{{ [{}] : {} }}", names.join(", "), names.iter().map(slab).collect::<Vec<_>>().join(" and "))
}

/// `explain` refuses where the constraints that it has followed do not give the engine's verdict.
fn explained(calculator: &mut Calculator, test: &str) -> Explanation {
    let explanation = calculator.explain(test).unwrap_or_else(|error| panic!("{test}: {error}"));
    let verdict = calculator.evaluate(test).unwrap().unwrap().try_into().unwrap();
    assert_eq!(explanation.verdict(), Some(verdict), "{test}");
    assert!(explanation.cases().iter().all(Proof::is_valid), "{test}");
    explanation
}

#[test]
fn true_claims_are_proved_and_false_ones_get_a_witness() {
    for_each_seed(60, |rng| {
        let (a, b, m) = (literal(rng, "[i, j]"), literal(rng, "[i, j]"), literal(rng, "[i] -> [j]"));
        let mut calculator = Calculator::new();
        calculator.run(&format!("A := {a}; B := {b}; M := {m}; L := {{ [i] : i mod 3 = 0 }}")).unwrap();
        let truths = [
            "empty ((A - B) * B)",
            "A * B <= A",
            "A + B >= B",
            "A = (A - B) + (A * B)",
            "M(L) <= ran M",
            "empty ((M ->- L) ->* L)",
        ];
        let truth = truths[rng.usize(..truths.len())];
        assert_eq!(explained(&mut calculator, truth).verdict(), Some(true), "{truth} for {a} and {b}");
        let others = [
            "empty (A * B)",
            "A <= B",
            "A = B",
            "A < A + B",
            "empty ((M . M^-1) * { [i] -> [i + 1] })",
            "dom (M - L) <= dom (M after M)",
        ];
        let test = others[rng.usize(..others.len())];
        let explanation = explained(&mut calculator, test);
        if explanation.verdict() == Some(false) && !test.contains(" < ") {
            assert!(explanation.witness().is_some(), "{test} for {a} and {b}");
        }
    });
}

#[test]
fn a_witness_lies_in_the_difference() {
    for_each_seed(30, |rng| {
        let mut calculator = Calculator::new();
        calculator.run(&format!("A := {}; B := {}", literal(rng, "[i, j]"), literal(rng, "[i, j]"))).unwrap();
        let explanation = explained(&mut calculator, "A <= B");
        let Some(witness) = explanation.witness() else { return };
        let value = |name| witness.iter().find(|(known, _)| *known == name).map_or(0.into(), |(_, it)| it.clone());
        let point = format!("[n] -> {{ [{}, {}] : n = {} }}", value("i"), value("j"), value("n"));
        assert_eq!(calculator.run(&format!("{point} <= A - B")).unwrap(), "True\n", "{explanation}");
    });
}

/// The list of steps at the end of a random branch.
fn some_branch<'a>(steps: &'a mut Vec<ProofStep>, rng: &mut Rng) -> &'a mut Vec<ProofStep> {
    if !matches!(steps.last(), Some(ProofStep::Split { .. })) {
        return steps;
    }
    let Some(ProofStep::Split { then, otherwise, .. }) = steps.last_mut() else { unreachable!() };
    some_branch(if rng.bool() { then } else { otherwise }, rng)
}

#[test]
fn the_checker_rejects_damaged_proofs() {
    let splits = std::cell::Cell::new(0);
    for_each_seed(120, |rng| {
        let set = if rng.u32(..8) == 0 { WIDE.into() } else { slabs(rng) };
        let explanation = explained(&mut Calculator::new(), &format!("empty {set}"));
        let Some(proof) = explanation.cases().pop().filter(|proof| proof.given.len() > 1) else { return };
        splits.set(splits.get() + usize::from(matches!(proof.steps.last(), Some(ProofStep::Split { .. }))));
        let last_sum = |proof: &mut Proof, rng: &mut Rng, damage: fn(&mut Vec<(usize, Integer)>)| {
            let Some(ProofStep::Sum(terms)) = some_branch(&mut proof.steps, rng).last_mut() else { unreachable!() };
            damage(terms)
        };
        for damage in 0..7 {
            let mut damaged = proof.clone();
            match damage {
                // The origin is a solution now, so no steps at all can be right.
                0 => damaged.given.iter_mut().for_each(|row| *row.last_mut().unwrap() = rng.i64(0..3).into()),
                1 => _ = some_branch(&mut damaged.steps, rng).pop(),
                2 => last_sum(&mut damaged, rng, |terms| terms.push((0, 0.into()))),
                3 => last_sum(&mut damaged, rng, |terms| terms.push((usize::MAX, 1.into()))),
                4 => last_sum(&mut damaged, rng, |terms| _ = terms.pop()),
                5 => last_sum(&mut damaged, rng, |terms| terms.extend([(0, 1.into()), (0, (-1).into())])),
                _ => _ = damaged.given[0].pop(),
            }
            assert!(!damaged.is_valid(), "damage {damage} to {proof:?}");
        }
    });
    assert!(splits.get() > 0);
}

#[test]
fn orders_of_random_stencils_are_explained() {
    for_each_seed(25, |rng| {
        let cell = |rng: &mut Rng| format!("A[{}i + {}, j + {}]", rng.i64(1..3), rng.i64(-1..2), rng.i64(-1..2));
        let accesses = |rng: &mut Rng| format!("{{ S[i, j] -> {}; T[i, j] -> {} }}", cell(rng), cell(rng));
        let order = "[n] -> { S[i, j] -> [i, 0, j] : 0 <= i, j < n; T[i, j] -> [i, 1, j] : 0 <= j <= i < n }";
        let mut calculator = Calculator::new();
        calculator.run(&format!("P := scop({order}, {}, {})", accesses(rng), accesses(rng))).unwrap();
        let times = ["[i, j, 0]", "[j, i, 0]", "[floor(i/2), i, -j]", "[i, 1, j]", "[i + j, i]"];
        let [first, second] = [(); 2].map(|()| times[rng.usize(..times.len())]);
        let schedule = format!("{{ S[i, j] -> {first}; T[i, j] -> {second} }}");
        explained(&mut calculator, &format!("parallel(P, \"{}\")", ["S.i", "S.j", "T.j"][rng.usize(..3)]));
        explained(&mut calculator, &format!("legal(P, {schedule})"));
        explained(&mut calculator, &format!("legal((dependences P)[0], {schedule})"));
        assert_eq!(explained(&mut calculator, "legal(P, tree P)").verdict(), Some(true));
    });
}

fn check(format: Format, statements: &str, expected: Expect) {
    let mut calculator = Calculator::new();
    calculator.set_format(format);
    expected.assert_eq(&calculator.run(statements).unwrap_or_else(|error| format!("{error}\n")));
}

#[test]
fn a_proof_has_a_form_for_programs_and_for_papers() {
    check(
        Format::Json,
        "explain empty { [x] : 0 < 3x < 3 }",
        expect![[r#"
        {"type":"explanation","text":"(1) 3x > 0\n(2) 3x < 3\n(3) x >= 1   (1): 3x >= 1, and x is an integer\n(4) 0 >= 1   (2) + 3 (3): a contradiction\nTrue: the set has no integer point.","verdict":true,"cases":[{"variables":["x"],"given":[[3,-1],[-3,2]],"steps":[{"sum":[[0,1]]},{"sum":[[1,1],[2,3]]}]}],"witness":null}
    "#]],
    );
    check(
        Format::Latex,
        "explain { [i_0] : i_0 mod 4 = 1 } <= { [j] : j != 0 }",
        expect![[r#"
        \begin{array}{l}
        {}\mathit{i\_0}\text{ in the left side but not in the right side} \\
        \begin{array}{rll}
        (1) & 4q \le \mathit{i\_0} & \quad q = \left\lfloor \frac{\mathit{i\_0}}{4} \right\rfloor\text{, so }\mathit{i\_0} \bmod 4 = \mathit{i\_0} - 4q \\
        (2) & \mathit{i\_0} < 4q + 4 & \quad  \\
        (3) & \mathit{i\_0} - 4q = 1 & \quad \text{from the left side} \\
        (4) & \mathit{i\_0} > -1 & \quad \text{breaks }\mathit{i\_0} \le -1\text{, from the right side} \\
        (5) & \mathit{i\_0} < 1 & \quad \text{breaks }\mathit{i\_0} \ge 1\text{, from the right side} \\
        (6) & q \ge 0 & \quad \text{(2) + (4)}\text{ eliminates }\mathit{i\_0}\text{: }4q \ge -3\text{, and }q\text{ is an integer} \\
        (7) & 0 \ge 1 & \quad \text{(3) + (5) + 4 (6)}\text{: a contradiction}
        \end{array} \\
        {} \\
        {}\text{True: each point of the left side is in the right side.}
        \end{array}
    "#]],
    );
    check(
        Format::Csv,
        "explain empty { [x, y] : 2x = 4y + 1 }",
        expect![[r#"
        step,constraint,reason
        1,2x = 4y + 1,
        2,x - 2y >= 1,"(1): 2x - 4y >= 1, and x - 2y is an integer"
        3,0 >= 1,'-(1) + 2 (2): a contradiction
        ,,True: the set has no integer point.
    "#]],
    );
}

#[test]
fn a_split_is_indented() {
    check(
        Format::Isl,
        &format!("explain empty {WIDE}"),
        expect![[r#"
         (1) -2x - y - 6z + u + 2v >= 5
         (2) -2x - y - 6z + u + 2v <= 16
         (3) x + 7y - 6z - 8u + 8v >= -10
         (4) x + 7y - 6z - 8u + 8v <= 2
         (5) -5x + 2z + 2u - 9v >= -2
         (6) -5x + 2z + 2u - 9v <= 7
         (7) -6x + 6y + 5z + 7u + 8v >= -18
         (8) -6x + 6y + 5z + 7u + 8v <= -9
         (9) -8x - 4y + z + u + 8v >= -7
        (10) -8x - 4y + z + u + 8v <= 2
        (11) x >= 0                           834 (2) + 3208 (4) + 8484 (6) + 289 (8) + 5839 (10) eliminates y, z, u, v: 89326x >= -88225, and x is an integer
        (12)   x <= 0                         suppose so
        (13)     y <= -1                      suppose so
        (14)     v <= -1                      (5) + 2 (10) + 11 (12) + 8 (13) eliminates x, y, z, u: 25v <= -2, and v is an integer
        (15)     3z + 4u >= -2                (2) + 27 (7) + 160 (11) + 163 (13) + 214 (14) eliminates x, y, v: 141z + 188u >= -125, and 3z + 4u is an integer
        (16)     0 >= 6                       17 (3) + (5) + 2 (7) + 131 (13) + 143 (14) + 30 (15): a contradiction
        (17)   y >= 0                         since (13) is impossible
        (18)   v >= 0                         2 (1) + 7 (3) + 54 (9) + 429 (11) + 169 (17) eliminates x, y, z, u: 492v >= -438, and v is an integer
        (19)   0 >= 52                        4 (1) + 47 (5) + 14 (8) + 159 (11) + 88 (17) + 527 (18): a contradiction
        (20) x >= 1                           since (12) is impossible
        (21) u >= 1                           394 (1) + 500 (5) + 225 (7) + 239 (9) + 6550 (20) eliminates x, y, z, v: 3208u >= 1797, and u is an integer
        (22) 0 >= 13                          23 (1) + 225 (3) + 550 (5) + 388 (9) + 5675 (20) + 289 (21): a contradiction
        True: the set has no integer point.
    "#]],
    );
}

#[test]
fn a_variable_is_followed_only_while_its_definition_holds() {
    check(
        Format::Isl,
        "k := 3; S := { [i] : k <= 2i <= k }; k := 5; explain empty S",
        expect![[r#"
        (1) 2i >= 3   from S
        (2) 2i <= 3   from S
        (3) i >= 2    (1): 2i >= 3, and i is an integer
        (4) 0 >= 1    (2) + 2 (3): a contradiction
        True: the set has no integer point.
    "#]],
    );
    check(
        Format::Isl,
        "k := 3; S := { [i] : 2i >= k }; k := 9; explain S <= { [i] : i > 1 }",
        expect![[r#"
        [i] in S but not in the right side
        (1) i >= 2   from S
        (2) i <= 1   breaks i > 1, from the right side
        (3) 0 >= 1   (1) + (2): a contradiction

        True: each point of S is in the right side.
    "#]],
    );
    check(
        Format::Isl,
        "D := { [i] : 0 < 2i < 2 }; E := D * { [0:9] }; D := { [i] : i < i }; explain empty E",
        expect![[r#"
            (1) 0 >= 1   from D, which was found empty when it was computed
            (2) 0 >= 1   (1): a contradiction
            True: the set has no integer point.
        "#]],
    );
}

#[test]
fn what_has_no_steps_is_refused() {
    for question in
        ["card { [0:3] }", "empty { rat: [x] : 1 <= 2x <= 1 }", "project({ [i, j] }, \"i\", \"j\")", "1 < 2"]
    {
        let error = Calculator::new().explain(question).unwrap_err();
        assert!(error.to_string().contains("`explain`") && error.help().is_some(), "{question}: {error}");
    }
}

#[test]
fn pictures_show_polygons_without_points_and_shadows() {
    let svg = |expression: &str| Calculator::new().evaluate(expression).unwrap().unwrap().to_svg().unwrap();
    for expression in [format!("plot {PUGH}"), format!("plot ({PUGH}, {{ }})"), format!("explain empty {PUGH}")] {
        assert!(svg(&expression).contains("11x + 13y") && svg(&expression).contains("Z\""), "{expression}");
    }
    let shadows = svg(&format!("explain project({PUGH}, \"x\")"));
    assert!(["real[y]", "dark[y]", "exact[y]", "set[y, x]"].iter().all(|name| shadows.contains(name)));
    check(
        Format::Isl,
        "plot [n] -> { rat: [x, y] : n = 3 and x, y >= 0 and 2x + 2y <= n }",
        expect![[r#"
          y
        2 ┤ ·               ·               ·
          │
          │
          │ ░
          │ ░░░
          │ ░░░░░░
        1 ┤ ●░░░░░░░░       ·               ·
          │ ░░░░░░░░░░░
          │ ░░░░░░░░░░░░░░
          │ ░░░░░░░░░░░░░░░░░
          │ ░░░░░░░░░░░░░░░░░░░
          │ ░░░░░░░░░░░░░░░░░░░░░░
        0 ┤ ●░░░░░░░░░░░░░░░●░░░░░░░░       ·
          └─┬───────────────┬───────────────┬─ x
            0               1               2
        ● [x, y]: 3 points
        ░ the rational points
          with n = 3
    "#]],
    );
    check(
        Format::Isl,
        "plot { rat: [1/2, 1/2] }",
        expect![[r#"
          i1
        1 ┤ ·               ·
          │
          │
          │         ░
          │
          │
        0 ┤ ·               ·
          └─┬───────────────┬─ i0
            0               1
        ● [i0, i1]: 0 points
        ░ the rational points
    "#]],
    );
    check(
        Format::Isl,
        "plot { rat: [x] -> [x/2] : 0 <= x <= 3 }",
        expect![[r#"
          o0
        2 ┤ ·               ·               ·               ·
          │
          │
          │                                              ░░░░
          │                                         ░░░░░░
          │                                    ░░░░░░
        1 ┤ ·               ·            ░░░●░░░            ·
          │                         ░░░░░░
          │                    ░░░░░░
          │              ░░░░░░░
          │         ░░░░░░
          │    ░░░░░░
        0 ┤ ●░░░            ·               ·               ·
          └─┬───────────────┬───────────────┬───────────────┬─ x
            0               1               2               3
        ● [x] -> [o0]: 2 points
        ░ the rational points
    "#]],
    );
    check(
        Format::Isl,
        "plot { rat: [x, y] : 1 <= 3x <= 2 }",
        expect![[r#"
        <input>:1:1: `[x, y]` has no end
    "#]],
    );
    check(
        Format::Isl,
        "plot [n] -> { rat: [x] : 1 <= 3x <= 2 and x <= n }",
        expect![[r#"
        <input>:1:1: the parameter `n` has no single value, so there is no one picture
    "#]],
    );
}
