//! `zpoly scop`, and SCoPs in files.

use expect_test::expect;
use serde_json::{Value as Json, json};

use crate::{Folder, run};

const HORNER: &str = include_str!("../../scripts/scops/horner.jscop");
const SUMS: &str = include_str!("../../scripts/scops/sums.dump");

#[test]
fn the_report_shows_a_scop_in_tables() {
    run(&["scop", "-"], HORNER).is(0, expect![[r#"
        <stdin>: SCoP %for.cond---%for.end12: 2 statements, 3 arrays, 3 reads, 2 writes; parameter n
        Context: [n] -> {  : -9223372036854775808 <= n <= 9223372036854775807 }

        Statements
        ┌────────────────┬────────────────────────────────────────┬─────────────────────────┬─────────────┐
        │ statement      ┆ domain                                 ┆ schedule                ┆ instances   │
        ╞════════════════╪════════════════════════════════════════╪═════════════════════════╪═════════════╡
        │ Stmt_for_body  ┆ [i0] : 0 <= i0 < n                     ┆ [i0] -> [i0, 0, 0]      ┆ n : n > 0   │
        │ Stmt_for_body3 ┆ [i0, i1] : 0 <= i0 < n and 0 <= i1 < n ┆ [i0, i1] -> [i0, 1, i1] ┆ n^2 : n > 0 │
        └────────────────┴────────────────────────────────────────┴─────────────────────────┴─────────────┘

        Arrays
        ┌──────────┬────────────┬───────────────┐
        │ array    ┆ type       ┆ cells touched │
        ╞══════════╪════════════╪═══════════════╡
        │ MemRef_Y ┆ i32[*]     ┆ n : n > 0     │
        │ MemRef_X ┆ i32[*][80] ┆ n^2 : n > 0   │
        │ MemRef_S ┆ i32[*]     ┆ n : n > 0     │
        └──────────┴────────────┴───────────────┘

        Accesses
        ┌───────┬────────────────────────────────────────────┐
        │ kind  ┆ relation                                   │
        ╞═══════╪════════════════════════════════════════════╡
        │ write ┆ Stmt_for_body[i0] -> MemRef_Y[i0]          │
        │ read  ┆ Stmt_for_body3[i0, i1] -> MemRef_Y[i0]     │
        │ read  ┆ Stmt_for_body3[i0, i1] -> MemRef_X[i1, i0] │
        │ read  ┆ Stmt_for_body3[i0, i1] -> MemRef_S[i1]     │
        │ write ┆ Stmt_for_body3[i0, i1] -> MemRef_Y[i0]     │
        └───────┴────────────────────────────────────────────┘

        Dependences
        ┌───────────────────┬──────────┬──────────────────────────────────┬───────────┐
        │ kind              ┆ array    ┆ source -> sink                   ┆ distances │
        ╞═══════════════════╪══════════╪══════════════════════════════════╪═══════════╡
        │ read-after-write  ┆ MemRef_Y ┆ Stmt_for_body -> Stmt_for_body3  ┆ (0)       │
        │ read-after-write  ┆ MemRef_Y ┆ Stmt_for_body3 -> Stmt_for_body3 ┆ (0, 1)    │
        │ write-after-read  ┆ MemRef_Y ┆ Stmt_for_body3 -> Stmt_for_body3 ┆ (0, 1)    │
        │ write-after-write ┆ MemRef_Y ┆ Stmt_for_body -> Stmt_for_body3  ┆ (0)       │
        │ write-after-write ┆ MemRef_Y ┆ Stmt_for_body3 -> Stmt_for_body3 ┆ (0, 1)    │
        └───────────────────┴──────────┴──────────────────────────────────┴───────────┘

        Loops
        ┌──────┬───────────────────────────────┬───────────────────────────────┐
        │ time ┆ statements                    ┆ iterations                    │
        ╞══════╪═══════════════════════════════╪═══════════════════════════════╡
        │ t0   ┆ Stmt_for_body, Stmt_for_body3 ┆ parallel                      │
        │ · t2 ┆ Stmt_for_body3                ┆ in order, because of MemRef_Y │
        └──────┴───────────────────────────────┴───────────────────────────────┘

        Nests, to leading order
        ┌───────────────────────────────┬─────────────┬───────────────┐
        │ statements                    ┆ operations  ┆ cells touched │
        ╞═══════════════════════════════╪═════════════╪═══════════════╡
        │ Stmt_for_body, Stmt_for_body3 ┆ n^2 : n > 0 ┆ n^2 : n > 0   │
        └───────────────────────────────┴─────────────┴───────────────┘

        Read before any write
        ┌────────────────────────────────────────────────┐
        │ cells                                          │
        ╞════════════════════════════════════════════════╡
        │ MemRef_S[i0] : 0 <= i0 < n                     │
        │ MemRef_X[i0, i1] : 0 <= i0 < n and 0 <= i1 < n │
        └────────────────────────────────────────────────┘

        Simplification removes nothing (`simplify` leaves out overwritten, coalesced and redundant writes and most dead code, since plain JSCoP tells neither values nor may-writes)
    "#]]);
}

#[test]
fn the_json_report_has_one_line_a_scop() {
    let printed = run(&["scop", "--format", "json", "-"], SUMS.repeat(2)).text;
    let reports: Vec<Json> = printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(reports.len(), 2);
    let column = |list: &str, key: &str| {
        reports[0][list].as_array().unwrap().iter().map(|item| item[key].clone()).collect::<Json>()
    };
    assert_eq!(column("loops", "parallel"), json!([false, true, true]));
    assert_eq!(column("loops", "reduction"), json!([true, false, false]));
    assert_eq!(column("dependences", "distances"), json!([[[]], [["1"]], [[]]]));
    assert_eq!(column("arrays", "footprint")[1], "[n] -> { 1 : n > 0 }");
}

#[test]
fn a_bad_file_does_not_end_the_run() {
    let folder = Folder::new();
    folder.write("good.jscop", HORNER);
    folder.write("bad.jscop", HORNER.replace("\"accesses\"", "\"acesses\""));
    folder.write("empty.dump", "");
    let run = folder.run(&["scop", "bad.jscop", "missing", "empty.dump", "good.jscop"], "");
    assert_eq!(run.status, Some(1));
    expect![[r#"
        error: statement `Stmt_for_body` has no "accesses"
          --> bad.jscop:29:7
           |
        29 |       {
           |       ^
           |
           = help: is "acesses" misspelt?
        error: cannot read `missing`: no such file or folder
        error: the file is empty
         --> empty.dump:1:1
          |
        1 |
          | ^
          |
          = help: a C file ends in `.c` or has a `#pragma scop`; Polly writes the others with `-polly-export-jscop` and `-polly-print-scops`
    "#]]
    .assert_eq(run.text.split_once("good.jscop: SCoP").unwrap().0);
}

#[test]
fn a_dump_is_written_as_jscop_that_reads_back() {
    let folder = Folder::new();
    folder.write("sums.dump", SUMS.replace('\n', "\r\n"));
    let script = "P := read \"sums.dump\"; write \"out\" P; Q := read \"out\";
                  (dependences P, may_writes P, context P) = (dependences Q, may_writes Q, context Q);";
    folder.run(&[], script).prints("True\n");
    assert_eq!(serde_json::from_str::<Json>(&folder.read("out")).unwrap()["arrays"][0]["sizes"], json!(["*"]));
}

#[test]
fn an_empty_context_leaves_no_dependence() {
    let run = run(&["scop", "--format", "json", "-"], HORNER.replace("<= n <= 9223372036854775807", "<= n and 1 = 0"));
    assert_eq!(run.status, Some(0), "{}", run.text);
    assert_eq!(serde_json::from_str::<Json>(&run.text).unwrap()["dependences"], json!([]));
}

const SMOOTH: &str = include_str!("../../scripts/scops/smooth.c");

#[test]
fn the_report_on_c_speaks_of_its_lines_and_counters() {
    let printed =
        run(&["scop", "--format", "json", "-"], SMOOTH.replace("*restrict", "*").replace("restrict ", "")).text;
    let report: Json = serde_json::from_str(&printed).unwrap();
    let column =
        |list: &str, key: &str| report[list].as_array().unwrap().iter().map(|it| it[key].clone()).collect::<Json>();
    assert_eq!(column("statements", "line"), json!([6, 8, 9, 11]));
    assert_eq!(report["statements"][2]["text"], "sum += AT(i, j);");
    assert_eq!([column("loops", "counter"), column("loops", "line")], [json!(["i", "j"]), json!([5, 7])]);
    // Each iteration of the outer loop has its own `sum`.
    assert_eq!(column("loops", "parallel"), json!([true, false]));
    assert_eq!(report["may_overlap"], json!([["A", "total"]]));
}

#[test]
fn c_is_read_with_its_headers_and_definitions_however_it_is_saved() {
    let folder = Folder::new();
    folder.write("include/sizes.h", "\u{feff}#define SIZE \\\r\n  (2 * HALF)\r\n");
    let region =
        |label: &str| format!("#pragma scop\n\tfor (int i = 0; i < SIZE; i++) {label}: x[i] = 0;\n#pragma endscop\n");
    let text = format!("#include <sizes.h>\nvoid f(char *x) {{\n{}{}}}", region("S"), region("T"));
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.clone().into_bytes(), text.replace('\n', "\r\n").into_bytes(), utf16] {
        folder.write("two.c", bytes);
        let script = "(parse_file \"two.c\")[0][0]; (parse_file(\"two.c\"))[1][0]; domain ((read \"two.c\")[1]);";
        let run = folder.run(&["-I", "include", "-DHALF=4"], script);
        run.prints("{ S[i] : 0 <= i <= 7 }\n{ T[i] : 0 <= i <= 7 }\n{ T[i] : 0 <= i <= 7 }\n");
    }
    folder.run(&[], "parse_file \"two.c\";").is(
        1,
        expect![[r#"
        error: two.c:4:22: the condition of the loop over `i` is not affine: `SIZE` is not declared
         --> <stdin>:1:1
          |
        1 | parse_file "two.c";
          | ^^^^^^^^^^^^^^^^^^
          |
          = help: `sizes.h` was not found; name its folder with `-I`
    "#]],
    );
    assert!(folder.run(&["--no-io"], "parse_file \"two.c\";").text.contains("turned off by `--no-io`"));
}

#[test]
fn the_first_report_of_a_file_lists_the_loops_that_are_not_modelled() {
    let folder = Folder::new();
    folder.write(
        "k.c",
        "void a(int n, int *A) { for (int i = 0; i < n; i++) A[i] = 0; }
         void b(int n, int *A) { for (int i = 1; i < n; i *= 2) A[i] = 0; }
         void c(int n, int *A) { for (int i = 0; i < n; i++) A[i] = 1; }",
    );
    let text = folder.run(&["scop", "--format", "json", "k.c"], "").text;
    let reports = text.lines().filter(|line| line.starts_with('{'));
    let places = |report: &str| -> Json {
        let report: Json = serde_json::from_str(report).unwrap();
        report["not_modelled"].as_array().unwrap().iter().map(|it| json!([it["function"], it["line"]])).collect()
    };
    assert_eq!(reports.map(places).collect::<Json>(), json!([[["b", 2]], []]));
}

#[test]
fn the_report_has_the_costs_of_each_nest() {
    let source = "void f(int n, double A[n][n], double x[n]) {
        #pragma scop
        for (int i = 0; i < n; i++) Clear: x[i] = 0;
        for (int j = 0; j < n; j++) for (int i = 0; i < n; i++) Add: x[j] += A[i][j];
        #pragma endscop
    }";
    let report = |flags: &[&str]| {
        let outcome = run(&[&["scop", "-", "--format", "json", "--cache", "1K"], flags].concat(), source);
        serde_json::from_str::<Json>(&outcome.text).unwrap()
    };
    let sized = report(&["--size", "n=32"]);
    assert_eq!(sized["nests"][0]["misses"], json!({ "cold": 4, "capacity": 0 }));
    // Each access to `A` misses. Of `x`, only the first line is still there when it is needed.
    assert_eq!(sized["nests"][1]["misses"], json!({ "cold": 128, "capacity": 32 * 32 - 128 + 3 }));
    let open = report(&[]);
    expect![[r#"
        {"statements":["Add"],"operations":"[n] -> { n^2 : n > 0 }","footprint":"[n] -> { n^2 : n > 0 }","misses":null}
        {"bytes":1024,"line":64,"sizes":{},"unknown_because":"the size `n` is not known (`--size n=1000` gives a value)"}
    "#]].assert_eq(&format!("{}\n{}\n", open["nests"][1], open["cache"]));
}
