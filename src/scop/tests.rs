use expect_test::{Expect, expect};
use fastrand::Rng;

use super::{Action, Removal, Scop};
use crate::Calculator;
use crate::notation::ReadError;

const HORNER: &str = include_str!("../../scripts/scops/horner.jscop");
const SUMS: &str = include_str!("../../scripts/scops/sums.dump");
const WASTE: &str = include_str!("../../scripts/scops/waste.dump");

fn scops(text: &str) -> Vec<Scop> {
    super::read("", text).expect("the text is about SCoPs").expect("the text is well formed")
}

fn scop(text: &str) -> Scop {
    scops(text).swap_remove(0)
}

/// What `statements` print, where `P` is the SCoP in `text` after a trip through JSCoP.
fn run(text: &str, statements: &str) -> String {
    let script = format!("P := scop(\"{}\"); {statements}", scop(text).quoted_jscop());
    Calculator::new().run(&script).unwrap_or_else(|error| error.to_string())
}

#[track_caller]
fn holds(text: &str, tests: &[&str]) {
    for test in tests {
        assert_eq!(run(text, test), "True\n", "{test}");
    }
}

/// A dump of statements over `0 <= i < 8` that share the loop. Each is a name, its accesses and its instructions.
/// An access reads like `R A[i]`, `W x[]`, `M A[0]` (a may-write) or `W x[] => A[i]` (redirected).
fn dump(statements: &[(&str, &[&str], &[&str])]) -> String {
    let mut text = String::new();
    for (position, (name, accesses, instructions)) in statements.iter().enumerate() {
        let instance = format!("Stmt_{name}[i]");
        text += &format!("Stmt_{name}\nDomain :=\n{{ {instance} : 0 <= i < 8 }};\n");
        text += &format!("Schedule :=\n{{ {instance} -> [i, {position}] }};\n");
        for access in *accesses {
            let kind =
                [("R", "Read"), ("W", "MustWrite"), ("M", "MayWrite")].iter().find(|(key, _)| access.starts_with(key));
            let relations: Vec<_> =
                access[2..].split(" => ").map(|cells| format!("{{ {instance} -> MemRef_{cells} }};\n")).collect();
            let scalar = u8::from(access.contains("[]"));
            text += &format!(
                "{}Access := [Reduction Type: NONE] [Scalar: {scalar}]\n{}",
                kind.unwrap().1,
                relations.join("new: ")
            );
        }
        text += &format!("Instructions {{\n{}\n}}\n", instructions.join("\n"));
    }
    text
}

#[track_caller]
fn removes(text: &str, expected: &[(Removal, usize)]) {
    let counts = Removal::ALL.into_iter().zip(scop(text).simplified().unwrap().statistics.unwrap());
    assert_eq!(counts.filter(|(_, count)| *count > 0).collect::<Vec<_>>(), expected);
}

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

#[test]
fn a_written_file_changes_only_in_its_schedules() {
    let text = HORNER.replacen('{', "{ \"mine\": [1e400, \"it's\"],", 1).replace("\"kind\"", "\"note\": {}, \"kind\"");
    let original = scop(&text);
    assert_eq!(original.json(), serde_json::from_str::<serde_json::Value>(&text).unwrap());
    assert_eq!(Scop::of_quoted_jscop(&original.quoted_jscop()).unwrap().jscop(), original.jscop());
    let written = original.rescheduled(&original.schedule().unwrap()).unwrap().jscop();
    let changed = written
        .lines()
        .zip(original.jscop().lines())
        .filter(|(a, b)| a != b)
        .map(|(line, _)| line.trim())
        .collect::<Vec<_>>()
        .join("\n");
    expect![[r#"
        "schedule": "[n] -> { Stmt_for_body[i0] -> [i0, 0, 0] : 0 <= i0 < n }"
        "schedule": "[n] -> { Stmt_for_body3[i0, i1] -> [i0, 1, i1] : 0 <= i0 < n and 0 <= i1 < n }""#]]
    .assert_eq(&changed);
}

#[test]
fn a_simplified_scop_keeps_its_positions_and_reads_back() {
    let simplified = scop(WASTE).simplified().unwrap();
    let copy = scop(&simplified.jscop());
    assert_eq!(copy.jscop(), simplified.jscop());
    let is_disabled: Vec<_> =
        copy.statements[0].accesses.iter().map(|access| access.relation.value.is_empty().unwrap()).collect();
    assert_eq!(is_disabled, [false, true, false, false, true]);
    assert_eq!(copy.simplified().unwrap().statistics, Some([0; 8]));
}

#[test]
fn overwritten_and_redundant_writes_go_with_their_instructions() {
    use Removal::*;
    removes(WASTE, &[(Overwritten, 1), (Redundant, 1), (DeadAccess, 1), (DeadInstruction, 3)]);
    let stores = ["store i32 1, ptr %p", "store i32 2, ptr %p"];
    removes(&dump(&[("a", &["W A[i]", "M A[i]"], &stores)]), &[]);
    removes(&dump(&[("a__TO__b", &["W A[i]", "W A[i]"], &stores)]), &[]);
    removes(&dump(&[("a", &["W A[i]", "W A[i] : i > 0"], &stores)]), &[]);
    removes(&dump(&[("a", &["W A[i] : i > 9"], &stores[..1])]), &[(EmptyWrite, 1), (DeadInstruction, 1), (NoWrite, 1)]);
    // The copy reads what the store wrote.
    let copy = [stores[0], "call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)"];
    removes(&dump(&[("a", &["W A[1]", "W A[0:1]", "R A[1:2]"], &copy)]), &[]);
}

#[test]
fn partial_writes_of_one_value_merge() {
    let halves = |second| dump(&[("a", &["W A[i] : i < 4", "W A[i] : i >= 4"], &["store i32 1, ptr %p", second])]);
    removes(&halves("store i32 2, ptr %p"), &[]);
    let text = halves("store i32 1, ptr %p");
    removes(&text, &[(Removal::Coalesced, 1), (Removal::DeadInstruction, 1)]);
    holds(&text, &["writes (simplify P) = (writes P)"]);
}

#[test]
fn values_are_followed_through_scalars_and_phis() {
    use Removal::*;
    let chain = |stored| {
        let phi = "%x.0 = phi double [ 0.0, %entry ], [ %v, %for.a ]";
        dump(&[
            ("for_a_last", &["R A[i]", "W x_0__phi[]"], &["%v = load double, ptr %p"]),
            ("b", &["R x_0__phi[]", "W B[i]"], &[phi, stored]),
        ])
    };
    removes(&chain("store double %x.0, ptr %q"), &[]);
    removes(&chain("store double 1.0, ptr %q"), &[(DeadAccess, 3), (DeadInstruction, 2), (NoWrite, 1)]);
    // Nothing shows which value goes to a `phi` after the SCoP.
    removes(&dump(&[("a", &["R A[i]", "W out[]"], &["%v = load i32, ptr %p", "%w = add i32 %v, 1"])]), &[]);
    let redirected = dump(&[("a", &["W A[i]", "R v[] => A[i]"], &["store i32 %v, ptr %p"])]);
    removes(&redirected, &[(Redundant, 1), (DeadAccess, 1), (DeadInstruction, 1), (NoWrite, 1)]);
}

#[test]
fn plain_jscop_is_simplified_only_where_that_is_sound() {
    let jscop = |extras: [&str; 3]| {
        let kinds = ["read", "write", "write"].into_iter().zip(["B", "A", "A"]).zip(extras);
        let accesses = kinds.map(|((kind, array), extra)| {
            format!(r#"{{ "kind": "{kind}", "relation": "{{ S[] -> {array}[0] }}"{extra} }}"#)
        });
        let accesses = accesses.collect::<Vec<_>>().join(", ");
        format!(
            r#"{{ "context": "{{ [] }}", "statements": [{{ "domain": "{{ S[] }}", "schedule": "{{ S[] -> [] }}", "accesses": [{accesses}] }}] }}"#
        )
    };
    removes(&jscop(["", "", ""]), &[]);
    assert!(scop(&jscop(["", "", ""])).simplification_limit().is_some());
    removes(&jscop(["", "", r#", "may": true"#]), &[]);
    removes(&jscop([r#", "value": "v""#, "", r#", "uses": ["v"]"#]), &[(Removal::Overwritten, 1)]);
    removes(
        &jscop([r#", "value": "v""#, "", r#", "uses": []"#]),
        &[(Removal::Overwritten, 1), (Removal::DeadAccess, 1)],
    );
}

#[test]
fn each_filecheck_prefix_is_a_dump_and_may_be_a_fragment() {
    let text = "\
; RUN: opt -polly-print-scops < %s | FileCheck %s
; CHECK:      Invariant Accesses: {
; CHECK-NEXT:   ReadAccess := [Reduction Type: NONE] [Scalar: 0]
; CHECK-NEXT:     { Stmt_a[i0] -> MemRef_N[0] };
; CHECK-NEXT:   Execution Context: {  :  }
; CHECK-NEXT: }
; OLD-STYLE:  Scattering :=
; CHECK:      Stmt_a
; CHECK-NEXT:   Domain :=
; CHECK-NEXT:     [n] -> { Stmt_a[i0] :
; CHECK-SAME:       0 <= i0 < n }
; CHECK-NOT:    ReadAccess := { Stmt_a[i0] -> MemRef_X[0] }
; OLD-STYLE-NEXT: { Stmt_b[i0] -> scattering[0, i0] };
; CHECK:        MayWriteAccess := [Reduction Type: NONE
; CHECK-NEXT:     { Stmt_a[i0] -> MemRef_A[i0] };
; CHECK:        ReadAccess := [Reduction Type: +] [Fortran array descriptor: x] [Scalar: 0]
; CHECK-NEXT:     { Stmt_a[i0] -> MemRef_{{[a-z]+}}[i0] };
; CHECK:      CopyStmt_0
; CHECK-NEXT:   Schedule :=
; CHECK-NEXT:     ;
; CHECK-NEXT:   MustWriteAccess := [Reduction Type: NONE] [Scalar: 0]
; CHECK-NEXT:     null;
; CHECK-NEXT:   new: { CopyStmt_0[i0] -> Packed[i0] };
define void @f() {
}";
    let [new, old] = &scops(text)[..] else { panic!("there are two prefixes") };
    assert!(new.accesses(&[Action::Read]).unwrap().parts().is_empty() && new.statements[0].is_incomplete);
    assert_eq!(old.statements[0].name, "Stmt_b");
    holds(
        text,
        &[
            "may_writes P = [n] -> { Stmt_a[i] -> MemRef_A[i] : 0 <= i < n }",
            "writes P - (may_writes P) = { CopyStmt_0[i] -> Packed[i] }",
        ],
    );
    assert!(run(text, "dependences P").contains("statement `Stmt_a` lacks its schedule"));
    assert_eq!(scops(&[SUMS, WASTE, SUMS].concat()).len(), 3);
}

#[track_caller]
fn refuses(texts: &[String], expected: Expect) {
    let message = |text: &String| match super::read("a.jscop", text) {
        Some(Err(ReadError::Problem(problem))) => {
            format!("{}: {}\n", text[..problem.span.start].split('\n').count(), problem.message)
        }
        _ => panic!("{text} is malformed"),
    };
    expected.assert_eq(&texts.iter().map(message).collect::<String>());
}

#[test]
fn a_malformed_file_gets_the_line_the_statement_and_the_cause() {
    let changes = [
        ("\"context\"", "\"contxt\""),
        ("\"80\"", "\"-80\""),
        ("\"kind\": \"read\"", "\"kind\": \"load\""),
        ("\"kind\": \"write\"", "\"kind\": 1"),
        ("MemRef_X[i1, i0]", "MemRef_X[i1, 2k]"),
        ("Stmt_for_body3[i0, i1] -> MemRef_S", "Stmt_for_body3[i1] -> MemRef_S"),
        ("Stmt_for_body3[i0, i1] -> [i0, 1, i1]", "Stmt_for_body3[i0, i1]"),
        ("\"i32\"\n", "\"i32\",\n"),
    ];
    let mut texts = changes.map(|(old, new)| HORNER.replacen(old, new, 1)).to_vec();
    texts.extend([HORNER[..300].into(), SUMS.replace("MemRef_C[i0] };", "MemRef_C[i0 };")]);
    refuses(
        &texts,
        expect![[r#"
        1: the SCoP has no "context"
        14: array `MemRef_X` has a negative size, -80
        43: the kind of access 1 of statement `Stmt_for_body3` is `load`, not `read` or `write`
        32: "kind" of access 1 of statement `Stmt_for_body` has to be a string
        48: in the relation of access 2 of statement `Stmt_for_body3`: `k` is not declared
        52: the relation of access 3 of statement `Stmt_for_body3` has another number of iterators (1) than the statement (2)
        61: in the schedule of statement `Stmt_for_body3`: expected a map from one statement to times, such as `{ S[i] -> [i, 0] }`
        9: a JSCoP file is JSON, and this is not: trailing comma
        19: a JSCoP file is JSON, and this is not: it ends too early
        73: in a relation of statement `Stmt_for_body14`: this `[` is never closed
    "#]],
    );
}
