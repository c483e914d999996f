use expect_test::{Expect, expect};
use zpoly::Calculator;
use zpoly_notation::ReadError;
use zpoly_scop::{Action, Removal, Scop};

pub const HORNER: &str = include_str!("../../scripts/scops/horner.jscop");
pub const SUMS: &str = include_str!("../../scripts/scops/sums.dump");
const WASTE: &str = include_str!("../../scripts/scops/waste.dump");

fn scops(text: &str) -> Vec<Scop> {
    zpoly_scop::polly::read("", text).expect("the text is about SCoPs").expect("the text is well formed")
}

fn scop(text: &str) -> Scop {
    scops(text).swap_remove(0)
}

/// What `statements` print, where `P` is the SCoP in `text` after a trip through JSCoP.
pub fn run(text: &str, statements: &str) -> String {
    let script = format!("P := scop(\"{}\"); {statements}", scop(text).saved().unwrap());
    Calculator::new().run(&script).unwrap_or_else(|error| error.to_string())
}

#[track_caller]
pub fn holds(text: &str, tests: &[&str]) {
    for test in tests {
        assert_eq!(run(text, test), "True\n", "{test}");
    }
}

/// A dump of statements over `0 <= i < 8` that share the loop. Each is a name, its accesses and its instructions.
/// An access reads like `R A[i]`, `W x[]`, `M A[0]` (a may-write) or `W x[] => A[i]` (redirected).
pub fn dump(statements: &[(&str, &[&str], &[&str])]) -> String {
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
fn a_written_file_changes_only_in_its_schedules() {
    let text = HORNER.replacen('{', "{ \"mine\": [1e400, \"it's\"],", 1).replace("\"kind\"", "\"note\": {}, \"kind\"");
    let original = scop(&text);
    assert_eq!(original.json(), serde_json::from_str::<serde_json::Value>(&text).unwrap());
    assert_eq!(Scop::of_saved(&original.saved().unwrap()).unwrap().jscop(), original.jscop());
    let written = original.rescheduled(&original.times().unwrap()).unwrap().jscop();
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
    let message = |text: &String| match zpoly_scop::polly::read("a.jscop", text) {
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

#[test]
fn a_read_of_several_cells_makes_no_write_redundant() {
    let code = ["%v = load i32, ptr %p", "store i32 %v, ptr %q"];
    removes(&dump(&[("a", &["R X[o]", "W X[i]"], &code)]), &[]);
    removes(&dump(&[("a", &["R X[0:7]", "W X[i]"], &code)]), &[]);
}

#[test]
fn a_memset_of_unknown_length_overwrites_nothing_for_certain() {
    let code = ["store i8 1, ptr %p", "call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 %n, i1 false)"];
    removes(&dump(&[("a", &["W X[i + 5]", "W X[o] : o >= i"], &code)]), &[]);
    let known = dump(&[("a", &["W X[i + 5]", "W X[i:i + 7]"], &code)]);
    removes(&known, &[(Removal::Overwritten, 1), (Removal::DeadInstruction, 1)]);
}

#[test]
fn what_feeds_a_value_that_may_be_used_after_the_scop_is_written_back() {
    let text = dump(&[
        ("a", &["R X[i]", "W p__phi[]"], &["%v = load i32, ptr %x"]),
        ("b", &["R p__phi[]", "W p[]"], &["%p = phi i32 [ 1, %entry ], [ %v, %a ]"]),
        ("c", &["R p[]", "W Y[i]", "W Y[i]"], &["store i32 %p, ptr %y", "store i32 0, ptr %y"]),
    ]);
    let once = scop(&text).simplified().unwrap();
    for simplified in [once.simplified().unwrap(), once] {
        let accesses = simplified.statements.iter().flat_map(|statement| &statement.accesses);
        let is_disabled: Vec<_> = accesses.map(|access| access.relation.value.is_empty().unwrap()).collect();
        assert_eq!(is_disabled, [false, false, false, false, false, true, false]);
    }
}

#[test]
fn plain_jscop_has_may_writes_in_regions_and_to_many_cells() {
    let statement = |name: &str, time: usize, kind: &str, cells: &str| {
        let (domain, schedule) = (format!("{{ {name}[0:3] }}"), format!("{{ {name}[i] -> [{time}, i] }}"));
        let accesses = [serde_json::json!({ "kind": kind, "relation": format!("{{ {name}[i] -> {cells} }}") })];
        serde_json::json!({ "name": name, "domain": domain, "schedule": schedule, "accesses": accesses })
    };
    let statements = [
        statement("W", 0, "write", "X[i]"),
        statement("Many", 1, "write", "X[o]"),
        statement("a__TO__b", 2, "write", "X[i]"),
        statement("R", 3, "read", "X[i]"),
    ];
    let text = serde_json::json!({ "context": "{ : }", "statements": statements }).to_string();
    let sources = "{ W[0:3]; Many[0:3]; a__TO__b[0:3] }";
    holds(
        &text,
        &["dom (may_writes P) = { Many[0:3]; a__TO__b[0:3] }", &format!("dom ((dependences P)[0]) = {sources}")],
    );
    assert_eq!(scop(&text).json()["statements"], serde_json::json!(statements));
}

#[test]
fn a_must_write_to_many_cells_stays_one_through_jscop() {
    let map = |text: &str| match zpoly_notation::read_text(text) {
        Ok(zpoly_notation::LiteralValue::Map(map)) => map,
        _ => panic!("{text} is no map"),
    };
    let row = map("{ S[i] -> A[i, 0:9] }");
    let made = Scop::of_maps(&map("{ S[i] -> [i] : 0 <= i < 4 }"), &row, &row).unwrap();
    holds(&made.jscop(), &["empty (may_writes P)"]);
}

#[test]
fn a_dump_is_whole_or_refused_wherever_it_is_cut() {
    let whole = scop(WASTE).jscop();
    let start = WASTE.find("Function:").unwrap();
    for end in start..WASTE.len() {
        if let Some(Ok(scops)) = zpoly_scop::polly::read("", &WASTE[..end]) {
            assert_eq!(scops[0].jscop(), whole, "{}", &WASTE[..end]);
        }
    }
    let lines: Vec<&str> = WASTE.lines().collect();
    let first_access = lines.iter().position(|line| line.contains("Access :=")).unwrap();
    let texts = [
        lines[..first_access + 2].join("\n"),
        lines[..first_access + 2].join("\n") + "\n" + WASTE,
        lines[..first_access + 1].join("\n") + "\n[n] -> { Stmt",
        WASTE[..start + 30].into(),
        lines[first_access..].join("\n"),
        [&lines[..first_access], &lines[first_access + 1..]].concat().join("\n"),
    ];
    refuses(
        &texts,
        expect![[r#"
        35: this dump is cut short: no `}` closes its list of statements
        36: this dump is cut short: no `}` closes its list of statements
        35: this dump is cut short: it ends inside a set or a map
        3: this dump is cut short: the SCoP ends before its statements
        19: this dump lacks its start: this `}` closes a list of statements that nothing opens
        34: this dump lacks a line: nothing says what this set or map is
    "#]],
    );
}

#[test]
fn hoisted_loads_are_read_before_any_write() {
    let hoisted = "Invariant Accesses: {
        ReadAccess := [Reduction Type: NONE] [Scalar: 0]
            [n] -> { Stmt_gone[i0] -> MemRef_G[2] };
        Execution Context: [n] -> {  : n > 0 }";
    let text = WASTE.replacen("Invariant Accesses: {", hoisted, 1);
    for scop in [scop(&text), scop(&scop(&text).jscop())] {
        assert_eq!(scop.hoisted_loads[0].text, "[n] -> { MemRef_G[2] : n > 0 }");
        assert!(scop.hoisted_cells().is_subset(&scop.live_in().unwrap()).unwrap());
        assert_eq!(zpoly_scop::name_of(scop.accessed_arrays()[0]), "MemRef_G");
    }
}

#[test]
fn a_copy_statement_has_the_instances_that_its_schedule_runs() {
    let text = dump(&[("copy", &["W P[i]", "R A[i]"], &[]), ("use", &["R P[i]", "W C[i]"], &[])])
        .replace("Stmt_copy[i] -> [i, 0]", "Stmt_copy[i] -> [i, 0] : i < 2")
        .replace("Stmt_copy", "CopyStmt_0");
    holds(&text, &["domain P = { CopyStmt_0[0:1]; Stmt_use[0:7] }", "legal(P, map P)"]);
}

#[test]
fn a_name_that_isl_cannot_read_gets_another_spelling() {
    let text = |name: &str| {
        let domain = format!("[{name}, max_] -> {{ S[i] : (i) mod 2 = 0 and 0 <= i < 2{name} and {name} <= max_ }}");
        format!("S\nDomain :=\n{domain};\nReadAccess :=\n[{name}, max_] -> {{ S[i] -> A$1[floor(({name})/2)] }};\n")
    };
    let names =
        [("max", "max__"), ("MIN", "MIN_"), ("n$x", "n_x"), ("mod", "mod_"), ("floor", "floor_"), ("and", "and_")];
    for (name, new) in names {
        let reads = format!("[{new}, max_] -> {{ S[i] -> A_1[{new}//2] : i % 2 = 0 and 0 <= i < 2{new} <= 2max_ }}");
        holds(&text(name), &[&format!("reads P = {reads}")]);
    }
}
