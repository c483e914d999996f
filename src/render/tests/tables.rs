use expect_test::expect;

use super::{Format, Style, check, format, printed, random_set, width};

#[test]
fn variables_of_one_name_share_a_column() {
    let script = "table [n, m] -> { S[i] -> A[2i] : 0 <= i < n < 3; T[j, i] -> B[] : j = 0 and i = 7 }";
    check(
        Style::default(),
        script,
        expect![[r#"
        4 pairs
        ┌────────────────┬───┬───┬───┬────┐
        │ space          ┆ n ┆ i ┆ j ┆ o0 │
        ╞════════════════╪═══╪═══╪═══╪════╡
        │ S[i] -> A[o0]  ┆ 1 ┆ 0 ┆   ┆  0 │
        │ S[i] -> A[o0]  ┆ 2 ┆ 0 ┆   ┆  0 │
        │ S[i] -> A[o0]  ┆ 2 ┆ 1 ┆   ┆  2 │
        │ T[j, i] -> B[] ┆   ┆ 7 ┆ 0 ┆    │
        └────────────────┴───┴───┴───┴────┘
    "#]],
    );
}

#[test]
fn nothing_and_next_to_nothing() {
    check(
        format(Format::Table),
        "{ }; { [i] : false }; { S[] }; [n] -> { : n > 0 }; 5; table 5; ((\"a\", 1), 2)",
        expect![[r#"
            0 points
            0 points in [i]
            1 point
            ┌───────┐
            │ space │
            ╞═══════╡
            │ S[]   │
            └───────┘
            1 disjunct over [n]
            ┌────────────┬─────────────┐
            │ space      ┆ constraints │
            ╞════════════╪═════════════╡
            │ parameters ┆ n > 0       │
            └────────────┴─────────────┘
            5
            ┌─────────┐
            │ integer │
            ╞═════════╡
            │       5 │
            └─────────┘
            ┌──────┬─────┬─────┐
            │ item ┆ [0] ┆ [1] │
            ╞══════╪═════╪═════╡
            │    0 ┆ a   ┆   1 │
            │    1 ┆ 2   ┆     │
            └──────┴─────┴─────┘
        "#]],
    );
}

#[test]
fn a_huge_set_is_shown_by_its_bounds_or_refused() {
    let set = "{ [i, j] : 0 <= i, j < 1000000 }";
    check(
        format(Format::Table),
        set,
        expect![[r#"
        1 disjunct, with more than 1000 points
        ┌────────┬──────────────────┬──────────────────┐
        │ space  ┆ i                ┆ j                │
        ╞════════╪══════════════════╪══════════════════╡
        │ [i, j] ┆ 0 <= i <= 999999 ┆ 0 <= j <= 999999 │
        └────────┴──────────────────┴──────────────────┘
    "#]],
    );
    check(
        format(Format::Csv),
        set,
        expect![[r#"
        error: there are more than 200000 points, too many to list
          help: `--format table` shows their bounds instead
    "#]],
    );
}

#[test]
fn a_long_table_is_cut_for_a_reader_only() {
    let text = printed(format(Format::Table), "{ [1:500] }");
    assert!(text.ends_with("│ 200 │\n└─────┘\n... and 300 more rows; `--format csv` gives them all\n"), "{text}");
    assert_eq!(printed(format(Format::Csv), "{ [1:5000] }").lines().count(), 1 + 5000);
}

#[test]
fn a_table_fits_the_terminal() {
    let script =
        "table [n] -> { S[i, j, k] : 0 <= i < n and i <= j < n + 100 and 0 <= k < i + j and k mod 2 = 0; T[i] }";
    check(
        width(64),
        script,
        expect![[r#"
        2 disjuncts over [n]
        ┌────────────┬────────────┬────────────────┬───────────────────┐
        │ space      ┆ i          ┆ j              ┆ k                 │
        ╞════════════╪════════════╪════════════════╪═══════════════════╡
        │ S[i, j, k] ┆ 0 <= i < n ┆ i <= j <= 99 + ┆ 0 <= k < i + j,   │
        │            ┆            ┆ n              ┆ stride 2 offset 0 │
        ├╌╌╌╌╌╌╌╌╌╌╌╌┼╌╌╌╌╌╌╌╌╌╌╌╌┼╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌┼╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌┤
        │ T[i]       ┆ any        ┆                ┆                   │
        └────────────┴────────────┴────────────────┴───────────────────┘
    "#]],
    );
    check(
        width(40),
        script,
        expect![[r#"
        2 disjuncts over [n]
        ┌───────┬──────────────────────────┐
        │ space ┆ S[i, j, k]               │
        │ i     ┆ 0 <= i < n               │
        │ j     ┆ i <= j <= 99 + n         │
        │ k     ┆ 0 <= k < i + j, stride 2 │
        │       ┆ offset 0                 │
        └───────┴──────────────────────────┘
        ┌───────┬──────┐
        │ space ┆ T[i] │
        │ i     ┆ any  │
        └───────┴──────┘
    "#]],
    );
}

#[test]
fn the_rows_of_disjuncts_say_everything() {
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..25 {
        let set = format!("[n] -> {{ [i, j] : {} and n > i }}", random_set(&mut random).0);
        let object: serde_json::Value = printed(format(Format::Json), &format!("table {set}")).parse().unwrap();
        let mut rebuilt = String::from("false");
        for row in object["tables"][0]["rows"].as_array().unwrap() {
            rebuilt += " or true";
            for (cell, variable) in row.as_array().unwrap()[1..].iter().zip(["i", "j", ""]) {
                for phrase in cell.as_str().unwrap_or("any").split(", ").filter(|&phrase| phrase != "any") {
                    rebuilt += &match phrase.strip_prefix("stride ").and_then(|rest| rest.split_once(" offset ")) {
                        Some((stride, offset)) => format!(" and ({variable} - ({offset})) mod {stride} = 0"),
                        None => format!(" and {phrase}"),
                    };
                }
            }
        }
        let script = format!("[n] -> {{ [i, j] : {rebuilt} }} = {set}");
        assert_eq!(printed(Style::default(), &script), "True\n", "{script}");
    }
}

#[test]
fn a_narrow_table_breaks_no_name() {
    let script = "table scop({ Stmt_for_body_lr_ph[i] -> [0, i, 0] : 0 <= i < 1024 }, { },
                             { Stmt_for_body_lr_ph[i] -> MemRef_accumulator[i] })";
    check(
        width(60),
        script,
        expect![[r#"
        Statements
        ┌─────────────────────┬────────────────┬───────────────────┐
        │ statement           ┆ domain         ┆ schedule          │
        ╞═════════════════════╪════════════════╪═══════════════════╡
        │ Stmt_for_body_lr_ph ┆ [i] : 0 <= i   ┆ [i] -> [0, i, 0]  │
        │                     ┆ <= 1023        ┆ : 0 <= i <= 1023  │
        └─────────────────────┴────────────────┴───────────────────┘

        Accesses
        ┌───────┬─────────────────────────────────────────────────┐
        │ kind  ┆ relation                                        │
        ╞═══════╪═════════════════════════════════════════════════╡
        │ write ┆ Stmt_for_body_lr_ph[i] -> MemRef_accumulator[i] │
        └───────┴─────────────────────────────────────────────────┘
    "#]],
    );
}

#[test]
fn trees_rational_sets_and_vertices_have_tables() {
    let script = r#"
        table { domain: "{ A[0:9, 0:9]; B[] }", child: { sequence: [
            { filter: "{ A[i, j] }", child: { schedule: "[{ A[i, j] -> [(j)] }, { A[i, j] -> [(i)] }]",
                                              permutable: 1, coincident: [1, 0], options: "{ unroll[1] }" } },
            { filter: "{ B[] }", child: { mark: "last" } } ] } };
        table [n] -> { rat: A[x, 0] : 1 <= 2x <= n; rat: B[x] };
        table vertices [n] -> { [i] : 0 <= 2i <= n };"#;
    check(
        format(Format::Isl),
        script,
        expect![[r#"
        ┌───────────────┬────────────────────────────────────────────┬────────────────────────┐
        │ node          ┆ contents                                   ┆ notes                  │
        ╞═══════════════╪════════════════════════════════════════════╪════════════════════════╡
        │ domain        ┆ A[i0, i1] : 0 <= i0 <= 9 and 0 <= i1 <= 9; ┆                        │
        │               ┆ B[]                                        ┆                        │
        │ · sequence    ┆                                            ┆                        │
        │ · · filter    ┆ A[i, j]                                    ┆                        │
        │ · · · band[0] ┆ A[i, j] -> [j]                             ┆ permutable, coincident │
        │ · · · band[1] ┆ A[i, j] -> [i]                             ┆ permutable             │
        │ · · · options ┆ unroll[1]                                  ┆                        │
        │ · · filter    ┆ B[]                                        ┆                        │
        │ · · · mark    ┆ last                                       ┆                        │
        └───────────────┴────────────────────────────────────────────┴────────────────────────┘
        2 rational pieces
        ┌─────────┬──────────────┐
        │ tuple   ┆ constraints  │
        ╞═════════╪══════════════╡
        │ A[x, 0] ┆ 1 <= 2x <= n │
        │ B[x]    ┆              │
        └─────────┴──────────────┘
        ┌──────┬─────────────────────────────┐
        │ item ┆ value                       │
        ╞══════╪═════════════════════════════╡
        │    0 ┆ [n] -> { [(0)] : n >= 0 }   │
        │    1 ┆ [n] -> { [(n)/2] : n >= 0 } │
        └──────┴─────────────────────────────┘
    "#]],
    );
}

#[test]
fn a_first_row_of_strings_is_the_heading_in_every_format() {
    let sweep = "table concat(((\"T\", \"=size\"),), ((T, card { [0:T] }) for T in (2, 4)));";
    let all = [Format::Csv, Format::Json, Format::Isl].map(|it| super::printed(super::format(it), sweep));
    expect![[r#"
        T,'=size
        2,3
        4,5
        {"type":"table","text":"((\"T\", \"=size\"), (2, { 3 }), (4, { 5 }))","tables":[{"title":null,"columns":["T","=size"],"rows":[[2,3],[4,5]]}]}
        ┌───┬───────┐
        │ T ┆ =size │
        ╞═══╪═══════╡
        │ 2 ┆     3 │
        │ 4 ┆     5 │
        └───┴───────┘
    "#]].assert_eq(&all.concat());
    check(
        super::format(Format::Csv),
        "((), (1, 2))",
        expect![[r#"
        item,[0],[1]
        0,,
        1,1,2
    "#]],
    );
}
