use expect_test::expect;

use super::{Format, Style, check, format, printed, random_set, width};

#[test]
fn variables_of_one_name_share_a_column() {
    let script = "table [n, m] -> { S[i] -> A[2i] : 0 <= i < n < 3; T[j, i] -> B[] : j = 0 and i = 7 }";
    check(Style::default(), script, expect![[""]]);
}

#[test]
fn nothing_and_next_to_nothing() {
    check(
        format(Format::Table),
        "{ }; { [i] : false }; { S[] }; [n] -> { : n > 0 }; 5; table 5; ((\"a\", 1), 2)",
        expect![[""]],
    );
}

#[test]
fn a_huge_set_is_shown_by_its_bounds_or_refused() {
    let set = "{ [i, j] : 0 <= i, j < 1000000 }";
    check(format(Format::Table), set, expect![[""]]);
    check(format(Format::Csv), set, expect![[""]]);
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
    check(width(64), script, expect![[""]]);
    check(width(40), script, expect![[""]]);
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
