//! Reading and printing schedule trees.

use expect_test::{Expect, expect};
use zpoly::Calculator;

#[track_caller]
fn check(script: &str, expected: Expect) {
    expected.assert_eq(&Calculator::new().run(script).unwrap_or_else(|error| error.to_string()));
}

const TREE: &str = r#"{ "domain": "[n] -> { I[]; G[t, s] : 0 <= t, s < n }", child: { context: "[n] -> { [] : n > 2 }", child: { sequence: [
    { filter: "{ I[] }", child: { guard: "[n] -> { [] : n > 5 }", child: { set: [ { filter: "{ I[] }" } ] } } },
    { filter: "{ G[t, s] }", child: { mark: "hot", child: {
        schedule: "[n] -> L[{ G[t, s] -> [(n - t)] }, { G[t, s] -> [(s//2)] : s > 3; G[t, s] -> [(0)] : s <= 3 }]",
        permutable: 1, coincident: [ 1, 0 ], options: "{ atomic[0] }", child: {
        contraction: "{ U[t, s, k] -> G[(t), (s)] }", expansion: "{ G[t, s] -> U[t, s, 0:1] }" } } } } ] } } }"#;

#[test]
fn a_tree_prints_as_a_block() {
    check(
        TREE,
        expect![[r#"
        domain: "[n] -> { G[t, s] : 0 <= t < n and 0 <= s < n; I[] }"
        child:
          context: "[n] -> { [] : n >= 3 }"
          child:
            sequence:
            - filter: "{ I[] }"
              child:
                guard: "[n] -> { [] : n >= 6 }"
                child:
                  set:
                  - filter: "{ I[] }"
            - filter: "{ G[t, s] }"
              child:
                mark: "hot"
                child:
                  schedule: "[n] -> [{ G[t, s] -> [(n - t)] }, { G[t, s] -> [(floor((s)/2))] : s >= 4; G[t, s] -> [(0)] : s <= 3 }]"
                  permutable: 1
                  coincident: [ 1, 0 ]
                  options: "{ atomic[0] }"
                  child:
                    contraction: "{ U[t, s, k] -> G[(t), (s)] }"
                    expansion: "{ G[t, s] -> U[t, s, o2] : 0 <= o2 <= 1 }"

    "#]],
    );
}

#[test]
fn a_tree_flattens_to_its_times() {
    check(
        &format!("map {TREE};"),
        expect![[r#"
        [n] -> { I[] -> [0, 0, 0]; U[i0, i1, i2] -> [1, n - i0, o2] : i1 >= 4 and 0 <= i2 <= 1 and -1 + i1 <= 2o2 <= i1; U[i0, i1, i2] -> [1, n - i0, 0] : i1 <= 3 and 0 <= i2 <= 1 }
    "#]],
    );
}

#[test]
fn dataflow_keeps_to_the_domain_of_a_tree() {
    check(
        r#"T := { "domain": "{ S[0:3] }", child: { schedule: "[{ S[i] -> [(i)] }]" } };
           last { S[i] -> x[] } before { S[i] -> x[]; Other[] -> x[] } under T;"#,
        expect![[r#"
            ({ S[i] -> S[i' = 1 + i] : 0 <= i <= 2 }, { S[i = 0] -> x[] })
        "#]],
    );
}

#[test]
fn both_styles_read_back() {
    let run = |script: &str| Calculator::new().run(script).unwrap();
    let (block, flow) = (run(TREE), run(&format!(r#"T := {TREE}; "" + T;"#)));
    let flow = flow.trim().trim_matches('"');
    assert_eq!(run(flow), block);
    let file = tempfile::NamedTempFile::new().unwrap();
    for text in [flow, &block, &format!("# é\r\n{}", block.replace('\n', "\r\n"))] {
        std::fs::write(file.path(), text).unwrap();
        assert_eq!(run(&format!(r#"read "{}";"#, file.path().display())), block);
    }
}

#[test]
fn a_mistake_in_a_tree_is_named_at_its_place() {
    check(r#"{ "schedule": "[]" };"#, expect!["<input>:1:4: a schedule tree has to start with its `domain`"]);
    check(r#"{ "domain": "{ A[i] : i < m }" };"#, expect!["<input>:1:27: `m` is not declared"]);
    check(
        r#"{ "domain": "{ A[i] }", child: { shedule: "[]" } };"#,
        expect!["<input>:1:34: a schedule tree has no key `shedule`"],
    );
    check(
        r#"{ "domain": "{ A[i] }", child: { mark: "a", filter: "{ }" } };"#,
        expect!["<input>:1:45: a `mark` node cannot have `filter`"],
    );
    check(
        r#"{ "domain": "{ A[i] }", child: { sequence: [ { mark: "a" } ] } };"#,
        expect!["<input>:1:46: each item of a `sequence` or a `set` has to be a `filter`"],
    );
    check(
        r#"{ "domain": "{ A[i] }", child: { schedule: "{ A[i] -> [i] }" } };"#,
        expect!["<input>:1:45: expected a list of functions, one for each loop"],
    );
    check(
        r#"{ "domain": "{ A[i] }", child: { schedule: "[{ A[i] -> [(i)] }, { A[i] -> [(i + j)] }]" } };"#,
        expect!["<input>:1:81: `j` is not declared"],
    );
    check(
        r#"{ "domain": "{ A[i] }", child: { schedule: "[{ A[i] -> [i, i] }]" } };"#,
        expect!["<input>:1:46: a member of a band has to map each instance to one number"],
    );
    check(
        r#"{ "domain": "{ A[i] }", child: { schedule: "[{ A[i] -> [0:1] }]" } };"#,
        expect!["<input>:1:46: expected a function, but this gives some instance several values"],
    );
    check(
        r#"{ "domain": "{ A[i] }", child: { schedule: "[{ A[i] -> [i] }]", coincident: [ 1, 1 ] } };"#,
        expect!["<input>:1:77: `coincident` lists more flags than the band has members"],
    );
    check(
        r#"{ "domain": "{ A[i] }", child: { filter: "{ A[i] -> B[] }" } };"#,
        expect!["<input>:1:43: expected a set"],
    );
    check(
        r#"map { "domain": "{ A[i] }", child: { extension: "{ [] -> E[] }" } };"#,
        expect!["<input>:1:1: a tree with an extension node has no flat schedule"],
    );
}
