//! The parameters for which a model holds.

use serde_json::{Value as Json, json};
use zpoly::{Format, Scop, ScopReader, Set};

fn dump(contexts: &str) -> Scop {
    let text = format!(
        "Function: f
         Region: %a---%b
         Context:
         [n] -> {{  : 0 <= n <= 1000 }}
         {contexts}
         Statements {{
           Stmt_a
             Domain :=
               [n] -> {{ Stmt_a[i0] : 0 <= i0 < n }};
             Schedule :=
               [n] -> {{ Stmt_a[i0] -> [i0] }};
             MustWriteAccess := [Reduction Type: NONE] [Scalar: 0]
               [n] -> {{ Stmt_a[i0] -> MemRef_A[0, i0] }};
         }}"
    );
    ScopReader::new().parse("f.dump", &text).unwrap().remove(0)
}

#[track_caller]
fn holds_for(scop: &Scop, expected: &str) {
    assert_eq!(scop.assumptions().unwrap(), expected.parse::<Set>().unwrap());
}

#[test]
fn the_assumptions_of_a_dump_survive_every_change_and_every_file() {
    let scop = dump("Assumed Context:\n[n] -> { : n <= 64 }\nInvalid Context:\n[n] -> { : n = 7 }");
    let changed = scop.simplify().unwrap().reverse("0").unwrap().optimize().unwrap();
    let exported = ScopReader::new().parse("f.jscop", &changed.to_jscop().unwrap()).unwrap().remove(0);
    let saved = Scop::from_saved(&changed.to_saved().unwrap()).unwrap();
    for scop in [&scop, &changed, &exported, &saved] {
        holds_for(scop, "[n] -> { : n < 7 or 7 < n <= 64 }");
        let report: Json = serde_json::from_str(&scop.report(Format::Json).unwrap()).unwrap();
        assert_eq!(report["invalid_context"], "[n] -> { : n = 7 }");
        assert_eq!(report["holds_for"].as_str().unwrap().parse::<Set>().unwrap(), scop.assumptions().unwrap());
        assert!(scop.report(Format::Isl).unwrap().contains("so this report holds for"));
    }
}

#[test]
fn a_dump_may_assume_nothing_or_list_its_boundary_apart() {
    let free = dump("Assumed Context:\n[n] -> { : }\nInvalid Context:\n[n] -> { : false }");
    holds_for(&free, "{ : }");
    assert!(!free.report(Format::Isl).unwrap().contains("Assumed"));
    let old = dump("Assumed Context:\n[n] -> { : n <= 64 }\nBoundary Context:\n[n] -> { : n >= 2 }");
    holds_for(&old, "[n] -> { : 2 <= n <= 64 }");
}

#[test]
fn flat_rows_in_c_are_assumed_to_be_no_longer_than_their_stride() {
    let text = "void f(int n, int m, int stride, double *A) {
      for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) A[i * stride + j] += 1;
    }";
    let scop = ScopReader::new().parse("f.c", text).unwrap().remove(0);
    let exported = ScopReader::new().parse("f.jscop", &scop.to_jscop().unwrap()).unwrap().remove(0);
    let usual: Set = "[n, m, stride] -> { : 2 <= n <= 9 and 1 <= m <= 9 and 1 <= stride <= 9 }".parse().unwrap();
    let fitting: Set = "[m, stride] -> { : m <= stride }".parse().unwrap();
    for scop in [scop, exported] {
        assert_eq!(scop.assumptions().unwrap().intersect(&usual).unwrap(), fitting.intersect(&usual).unwrap());
    }
}

#[test]
fn a_numbered_statement_of_plain_jscop_may_skip_its_write() {
    let read_first = |writer: &str| {
        let statement = |name: &str, kind: &str, time: usize| {
            let access = json!({ "kind": kind, "relation": format!("{{ {name}[] -> A[0] }}") });
            let schedule = format!("{{ {name}[] -> [{time}] }}");
            json!({ "name": name, "domain": format!("{{ {name}[] }}"), "schedule": schedule, "accesses": [access] })
        };
        let statements = [statement(writer, "write", 0), statement("Stmt9", "read", 1)];
        let text = json!({ "name": "a---b", "context": "{ : }", "statements": statements }).to_string();
        let report = ScopReader::new().parse("f.jscop", &text).unwrap()[0].report(Format::Json).unwrap();
        serde_json::from_str::<Json>(&report).unwrap()["read_before_write"].as_str().unwrap().contains("A[0]")
    };
    assert!(read_first("Stmt1") && !read_first("Stmt_body"));
}
