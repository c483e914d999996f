mod agreement;
mod assumptions;
mod caches;
mod optimizing;
mod saved;

use expect_test::expect;
use fastrand::Rng;
use zpoly::{Calculator, ScopReader};

use crate::polly::{HORNER, SUMS, dump, holds, run};

#[test]
fn dependences_skip_over_no_must_write_and_stop_at_no_may_write() {
    let text = dump(&[("a", &["W A[i]"], &[]), ("b", &["R A[i]", "M A[i]"], &[]), ("c", &["R A[i]", "W A[i]"], &[])]);
    let pairs = |pairs: &[&str]| {
        let pieces = pairs.iter().map(|pair| format!("Stmt_{}[i] -> Stmt_{}[i] : 0 <= i < 8", &pair[..1], &pair[1..]));
        format!("{{ {} }}", pieces.collect::<Vec<_>>().join("; "))
    };
    let (all, last) = (pairs(&["ab", "ac", "bc"]), pairs(&["bc"]));
    holds(&text, &[&format!("dependences P = ({all}, {last}, {all})"), "dom (may_writes P) = { Stmt_b[0:7] }"]);
}

#[test]
fn a_reduction_may_run_in_any_order_but_before_its_readers() {
    let schedule = |sum: &str| {
        format!("{{ Stmt_for_body[i] -> {sum}; Stmt_for_body4__TO__for_inc8[i] -> [1, i]; Stmt_for_body14[i] -> [2] }}")
    };
    let late_first = schedule("[0, i] : i > 0; Stmt_for_body[0] -> [3]");
    holds(
        SUMS,
        &[
            &format!("legal(P, {})", schedule("[0, -i]")),
            &format!("legal(P, {late_first}) = False"),
            &format!("legal(reschedule(P, {}), {late_first}) = False", schedule("[0]")),
        ],
    );
}

#[test]
fn a_schedule_is_legal_if_it_keeps_the_order_of_all_conflicts() {
    let (mut rng, mut verdicts) = (Rng::with_seed(7), [0, 0]);
    for _ in 0..120 {
        let mut pick = |choices: &[&'static str]| choices[rng.usize(..choices.len())];
        let cells = ["A[i, j]", "A[i - 1, j + 1]", "A[j, i]", "B[i]", "B[i + j]", "C[i, j]", "C[i, j - 1]", "D[i, j]"];
        let [a, b, c, d] = [(); 4].map(|()| pick(&cells));
        let times =
            ["i, j, 0", "i, j, 1", "j, i, 1", "i, -j, 0", "i, j", "i + j, i, 1", "floor(i/2), j, i", "i, j + 1, 0"];
        let [s, t] = [(); 2].map(|()| pick(&times));
        let padding = |time: &str| if time == "i, j" { ", 0" } else { "" };
        let script = format!(
            "D := [n] -> {{ S[i, j] : 0 <= i, j < n; T[i, j] : 0 <= j <= i < n }};
             O := {{ S[i, j] -> [i, j, 0]; T[i, j] -> [i, j, 1] }} * D;
             R := {{ S[i, j] -> {a}; T[i, j] -> {b} }}; W := {{ S[i, j] -> {c}; T[i, j] -> {d} }};
             N := {{ S[i, j] -> [{s}{}]; T[i, j] -> [{t}{}] }};
             legal(scop(O, R, W), {{ S[i, j] -> [{s}]; T[i, j] -> [{t}] }});
             (((W . W^-1) + (W . R^-1) + (R . W^-1)) * (O << O)) <= (N << N);",
            padding(s),
            padding(t)
        );
        let printed = Calculator::new().run(&script).unwrap();
        let (verdict, expected) = printed.trim().split_once('\n').unwrap();
        assert_eq!(verdict, expected, "{script}");
        verdicts[usize::from(verdict == "True")] += 1;
    }
    assert!(verdicts.iter().all(|&count| count >= 10), "{verdicts:?}");
}

#[test]
fn a_refused_schedule_gets_an_example() {
    let objections = [
        "{ Stmt_for_body[i] -> [0]; Stmt_for_body3[i, j] -> [1, j] : j != 3 }",
        "{ Stmt_for_body[i] -> [0:1]; Stmt_for_body3[i, j] -> [2, j] }",
        "{ Stmt_for_body[i] -> [i]; Stmt_for_body3[i, j] -> [i, j] }",
    ];
    let script = objections.map(|schedule| format!("why legal(P, {schedule});")).concat();
    expect![[r#"
        False: the schedule gives Stmt_for_body3[0, 3] no time when n = 4
        False: the schedule gives Stmt_for_body[0] two times, [0, 0] and [1, 0] when n = 1
        False: the schedule breaks a read-after-write dependence on MemRef_Y: Stmt_for_body[0] has to run before Stmt_for_body3[0, 0], but they would run both at [0, 0] when n = 1
    "#]].assert_eq(&run(HORNER, &script));
    let foreign = "reschedule(P, [m] -> { Stmt_for_body[i] -> [0]; Stmt_for_body3[i, j] -> [1, j + m] })";
    assert!(run(HORNER, foreign).contains("the schedule depends on `m`, which is no parameter of the SCoP"));
}

/// What `why legal` says of each tree, for the SCoP that `definition` makes.
fn verdicts(definition: &str, trees: &[String]) -> String {
    let script: String = trees.iter().map(|tree| format!("why legal(P, {tree});")).collect();
    Calculator::new().run(&format!("P := {definition}; {script}")).unwrap()
}

#[test]
fn a_tree_has_to_run_the_instances_and_nothing_else() {
    let tree = |domain: &str, child: &str| {
        format!(r#"{{ "domain": "{{ {domain} }}", child: {{ schedule: "[{{ S[i] -> [(i)] }}]" {child} }} }}"#)
    };
    let trees = [
        tree("S[0:3]", ""),
        tree("S[0:9]", ""),
        tree("S[0:8]", r#", child: { guard: "{ [i] : i < 3 }" }"#),
        tree("S[0:20]", r#", child: { guard: "{ [i] : i < 9 }" }"#),
        tree("S[0:8]", r#", child: { context: "{ [i] : i > 0 }" }"#),
    ];
    let scop = "scop({ S[i] -> [i] : 0 <= i < 9 }, { S[i] -> A[i - 1] }, { S[i] -> A[i] })";
    expect![[r#"
        False: the schedule gives S[4] no time
        False: the tree runs S[9], which is not in the domain
        False: the schedule gives S[3] no time
        True: the sink of every dependence runs after its source
        False: a `context` node of the tree does not hold for S[0]
    "#]]
    .assert_eq(&verdicts(scop, &trees));
}

#[test]
fn the_flags_and_set_nodes_of_a_tree_have_to_be_true() {
    let domain = r#""domain": "{ S[0:8, 0:8]; T[0:8, 0:8] }""#;
    let band = |first: &str, second: &str, flags: &str, kind: &str| {
        let member = |time| format!("{{ S[i, j] -> [({time})]; T[i, j] -> [({time})] }}");
        let branches = format!(r#"{kind}: [{{ filter: "{{ S[i, j] }}" }}, {{ filter: "{{ T[i, j] }}" }}]"#);
        let schedule = format!("[{}, {}]", member(first), member(second));
        format!(r#"{{ {domain}, child: {{ schedule: "{schedule}", {flags} child: {{ {branches} }} }} }}"#)
    };
    let trees = [
        band("i", "j", "coincident: [1, 0],", "sequence"),
        band("i", "j", "coincident: [0, 1],", "sequence"),
        band("i", "j", "permutable: 1,", "sequence"),
        band("i", "i + j", "permutable: 1, coincident: [0, 1],", "sequence"),
        band("i", "2i + j", "permutable: 1, coincident: [0, 1],", "sequence"),
        band("i", "j", "", "set"),
    ];
    let scop = "scop({ S[i, j] -> [i, j, 0] : 0 <= i, j < 9; T[i, j] -> [i, j, 1] : 0 <= i, j < 9 },
                     { S[i, j] -> A[i - 1, j + 1]; T[i, j] -> A[i, j] }, { S[i, j] -> A[i, j]; T[i, j] -> B[i, j] })";
    expect![[r#"
        False: member 1 of a band is marked `coincident`, but it carries a read-after-write dependence on A, from S[0, 1] to S[1, 0]
        True: the sink of every dependence runs after its source
        False: a band is marked `permutable`, but its member 2 runs backwards along a read-after-write dependence on A, from S[0, 1] to S[1, 0]
        True: the sink of every dependence runs after its source
        False: member 2 of a band is marked `coincident`, but it carries a read-after-write dependence on A, from S[0, 1] to S[1, 0]
        False: the branches of a `set` node may run in any order, but between them is a read-after-write dependence on A, from S[0, 0] to T[0, 0]
    "#]].assert_eq(&verdicts(scop, &trees));
    assert_eq!(Calculator::new().run(&format!("P := {scop}; legal(P, tile(schedule P, 4));")).unwrap(), "True\n");
}

#[test]
fn the_updates_of_a_reduction_may_not_run_in_parallel() {
    let sum = dump(&[("a", &["R s[0]", "W s[0]"], &[])]).replace("NONE", "+");
    let legal = |flag: u8| {
        let band = format!(r#"schedule: "[{{ Stmt_a[i] -> [(-i)] }}]", coincident: [{flag}]"#);
        run(&sum, &format!(r#"why legal(P, {{ "domain": "{{ Stmt_a[0:7] }}", child: {{ {band} }} }});"#))
    };
    expect![[r#"
        True: the sink of every dependence runs after its source
        False: member 1 of a band is marked `coincident`, but it carries a reduction on MemRef_s, from Stmt_a[0] to Stmt_a[1]
    "#]].assert_eq(&(legal(0) + &legal(1)));
}

#[test]
fn an_access_of_no_cell_is_allowed() {
    let scop =
        "P := scop({ S[i] -> [i] : 0 <= i < 4 }, { S[i] -> A[i] : false }, { S[i] -> B[0]; S[i] -> C[i] : 1 < 0 });";
    let questions = "empty (reads P); (dependences P)[2] = { S[i] -> S[i + 1] : 0 <= i < 3 };";
    assert_eq!(Calculator::new().run(&format!("{scop} {questions}")).unwrap(), "True\nTrue\n");
}

#[test]
fn no_dependences_still_have_their_spaces() {
    let text = dump(&[("a", &["R A[i]", "W B[i]"], &[])]);
    let all_pairs = "{ Stmt_a[i] -> Stmt_a[j] }";
    let sources = "last (writes P) before (writes P) under (map P)";
    holds(
        &text,
        &[
            &format!("complement ((dependences P)[0]) = {all_pairs}"),
            &format!("complement (({sources})[0]) = {all_pairs}"),
        ],
    );
}

#[test]
fn a_reader_picks_functions() {
    let function = |name: &str| format!("void {name}(int n, int *A) {{ for (int i = 0; i < n; i++) A[i] = 0; }}\n");
    let text = ["a", "b", "c"].map(function).concat();
    let names = |reader: ScopReader| -> Vec<String> {
        reader.parse("f.c", &text).unwrap().iter().map(|scop| scop.name().into()).collect()
    };
    assert_eq!(names(ScopReader::new()), ["f.c:1", "f.c:2", "f.c:3"]);
    assert_eq!(names(ScopReader::new().function("c").function("a")), ["f.c:1", "f.c:3"]);
}
