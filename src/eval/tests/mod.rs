//! What statements do beyond their operators: files, lists, and help with a mistake.

mod arithmetic;
mod cliffs;
mod empty_values;
mod optima;
mod programs;
mod random;

use expect_test::expect;
use zpoly_sets::error::Result;

use super::{Evaluator, Frontend, Message, Script, Value};

/// Results and messages, one a line.
#[derive(Default)]
struct Lines(String);

impl Frontend for Lines {
    fn show(&mut self, value: &Value, _label: Option<&str>) -> Result<()> {
        self.0 += &(value.text()? + "\n");
        Ok(())
    }

    fn file_contents(&self, value: &Value) -> Result<String> {
        value.file_text()
    }

    fn report(&mut self, Message { text, help, excerpt, underline, .. }: Message) {
        let help = help.map_or(String::new(), |help| format!(" ({help})"));
        self.0 += &format!("«{}» {text}{help}\n", &excerpt[underline]);
    }
}

/// Runs `script` in a folder that holds `files`.
fn run(files: &[(&str, &str)], script: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        std::fs::write(folder.path().join(name), contents).unwrap();
    }
    let (source, mut lines) = (Script { folder: Some(folder.path()), ..Script::named("script") }, Lines::default());
    assert!(Evaluator::default().run(source, &mut script.as_bytes(), &mut lines).unwrap().is_continue());
    lines.0
}

#[test]
fn read_takes_the_first_literal_whatever_follows_it() {
    let files = [
        ("sum", "{ [1] } + { [2] };"),
        ("prose", "# A comment }\n[n] -> { [n] }\nMaximize \"this ((("),
        ("matrices", "2 3\n1 1 0\n1 -1 5\n\n0 2\n\n-1\nUrs_parms\n"),
        ("loop.jscop.st", "domain: \"{ A[] }\"\n"),
        ("numbers", "5 + 3"),
        ("open", "{ [1] \n"),
    ];
    let script: String = files.iter().map(|(name, _)| format!("read \"{name}\";")).collect();
    expect![[r#"
        { [1] }
        [n] -> { [n] }
        { [i0] : 0 <= i0 <= 5 }
        { domain: "{ A[] }" }
        «"numbers"» numbers:1:1: expected a literal, such as `{ [i] : 0 <= i < 10 }`
        «"open"» open:1:1: this `{` is never closed (add `}` after the last constraint)
    "#]]
    .assert_eq(&run(&files, &script));
}

#[test]
fn a_mark_is_refused_if_no_string_can_hold_it() {
    let tree = |mark| format!("domain: \"{{ A[] }}\"\nchild:\n  mark: \"{mark}\"\n");
    let printed = run(&[("quote", &tree(r#"a\"b"#)), ("slash", &tree(r"a\\b"))], r#"read "quote"; read "slash";"#);
    expect![[r#"
        «"quote"» quote:3:10: a mark cannot hold `"` or a control character
        { domain: "{ A[] }", child: { mark: "a\b" } }
    "#]]
    .assert_eq(&printed);
    let flow = printed.lines().last().unwrap();
    assert_eq!(crate::Calculator::new().run(flow).unwrap().trim_end(), tree(r"a\\b").trim_end());
}

#[test]
fn a_last_comma_makes_a_list_of_one_item() {
    assert_eq!(run(&[], "(7,); (7,)[0]; (7); (7, 8,); vertices { [7] } "), "(7)\n7\n7\n(7, 8)\n({ [(7)] })\n");
}

#[test]
fn a_rational_operand_falls_back_on_its_integer_points_with_a_warning() {
    expect![[r#"
        «-» only the integer points of a rational operand count here (write `integers` before it to say so)
        { [i0] : 3 <= i0 <= 5 }
        «zip» `zip` cannot take a rational set (`zip` takes `zip map`, `zip rational map`)
        «dom» `dom` cannot take a set (`dom` takes `dom map`, `dom SCoP`, `dom polynomial`, `dom fold`,
        `dom tree`)
    "#]]
    .assert_eq(&run(&[], "R := { rat: [0:5] }; R - { rat: [x] : 2x <= 5 }; zip R; dom integers R;"));
}

#[test]
fn habits_from_elsewhere_are_translated() {
    let script = r"S := { [0:9] }; M := { [i] -> [i] };
        S interesct S; S x S; S and S; not S; S \ S; inverse M; is_empty(S); n -> { [i] : i < n };
        { i : i > 0 }; { (i, j) : i < j }; { [i + 1] -> [i] }; { [i] : i in S }; { [i] : i ∈ S };
        S[0]; T[0]; empty(M^-1)(S); { [i] : exists j . i = 2j };";
    expect![[r#"
        «interesct» unknown operator `interesct` (did you mean `intersect`?)
        «x» unknown operator `x`
        «S» `and` takes a boolean, not a set (`*` intersects sets)
        «S» `not` takes a boolean, not a set (write `complement A` for the other points, or `not empty A` for a test)
        «\» `\` cannot stand here (subtract sets with `-`)
        «inverse» unknown operator `inverse` (did you mean `M^-1`?)
        «is_empty» unknown variable or operator `is_empty` (did you mean `empty A`?)
        «n» unknown variable `n` (parameters stand in square brackets: `[n] -> { ... }`)
        «i» `i` is not declared (write `[i] ->` before the literal for a parameter, or `{ [i] : ... }` for a set)
        «j» a comparison is missing after `j` (a list is one side of a comparison, as in `i, j >= 0`; a tuple has square brackets: `[i, j]`)
        «i» `i` is not declared (write `[i] ->` before the literal for a parameter, or let `i` stand alone in a tuple before this)
        «in» the notation has no `in` (a literal cannot name a set; intersect them, as in `S * { [i] : i > 0 }`)
        «∈» expected a comparison, but found `∈` (a literal cannot name a set; intersect them, as in `S * { [i] : i > 0 }`)
        «S[0]» only a list has items, and this is a set
        «T» unknown variable `T` (a tuple stands inside a literal: `{ T[0] }`)
        «empty(M^-1)(S)» cannot apply a boolean to a set (`empty(...)` without a space is a call, and comes first; write `empty (M^-1)(S)`)
        «.» `.` cannot stand here (constraints follow a `:`, as in `exists k : i = 2k`)
    "#]].assert_eq(&run(&[], script));
}

#[test]
fn the_first_case_of_a_coordinate_needs_no_condition() {
    let script = "Steps := { [i] -> [3i] : i >= 1; [i] -> [1] : i < 1 };
        assert { [i] -> [(3i : i >= 1); 1 : i < 1] } = Steps;
        assert { [i] -> [j = (3i : i >= 1); (1 : i < 1)] } = Steps;
        assert { [i] -> [i; 2i : i > 0; 1 - i : i <= 0] } = Steps;
        assert { [i] -> [(3i); (1), 5] } = { [i] -> [3i + 1, 5] };
        assert { [i] -> [i > 0 ? 1 : 2; 7 : i = 0] }({ [-1:1] }) = { [1]; [2]; [9] };";
    assert_eq!(run(&[], script), "");
}

#[test]
fn cases_that_cover_all_values_are_not_printed() {
    let script =
        "[m] -> { [i] : 0 <= i < 9 and (m >= 0 or m < 0) }; [m] -> { [0] : m < 0 or m = 0 or 0 < m < 5 or m > 2 };
        { [i, j] : (i < j or i >= j) and (i < 0 or i >= 0) }; { [i] : i mod 4 = 1 and (i < 5 or i >= 5) };
        { [i] : i < 0 or i > 0 }; { [i, j] : i < 0 or (i >= 0 and j > 0) }";
    expect![[r#"
        [m] -> { [i] : 0 <= i <= 8 }
        [m] -> { [0] }
        { [i, j] }
        { [i] : (i) mod 4 = 1 }
        { [i] : i > 0 or i < 0 }
        { [i, j] : (i >= 0 and j > 0) or i < 0 }
    "#]]
    .assert_eq(&run(&[], script));
}

#[test]
fn an_operator_of_zpoly_does_not_round_a_rational_operand() {
    let script = "R := { rat: [x] : 1 <= 3x <= 2 }; max(R, { [x] -> x }); bounded R; complement R;
        injective { rat: [x, y] -> [x] : 0 <= 2y <= 1 }; identity R; range_map (R -> R); R - R";
    expect![[r#"
        «max» `max` is not defined on rational points (write `integers` before the operand to take its integer points)
        «bounded» `bounded` is not defined on rational points (write `integers` before the operand to take its integer points)
        «complement» `complement` is not defined on rational points (write `integers` before the operand to take its integer points)
        False
        { rat: [x] -> [x' = x] : 1 <= 3x <= 2 }
        { rat: [[x] -> [x']] -> [x'' = x'] : 1 <= 3x <= 2 and 1 <= 3x' <= 2 }
        «-» only the integer points of a rational operand count here (write `integers` before it to say so)
        {  }
    "#]].assert_eq(&run(&[], script));
}

#[test]
fn a_function_of_the_parameters_meets_one_of_a_tuple_at_each_point() {
    let script = "F := { [i] -> i }; S := [n] -> { [0:n] };
        assert max(S, F) * F = [n] -> { [i] -> n * i : n >= 0 };
        assert (where F < card S) = [n] -> { [i] : n >= 0 and i <= n or n < 0 and i < 0 };
        assert (where F >= max(S, F)) = [n] -> { [i] : 0 <= n <= i };
        assert empty (where F >= max({ [0:-1] }, F));";
    assert_eq!(run(&[], script), "");
    assert!(run(&[], "{ [i] -> i } * card { [0:9] }").starts_with("«*» the factors have no space in common"));
}

#[test]
fn a_comparison_with_a_variable_that_holds_a_fraction_is_exact() {
    let script = "x := 2.5;
        assert { [i] : -x < i < x } = { [-2:2] };
        assert { [i] : 0 <= i <= 4 and i != x } = { [0:4] };
        assert { [i] : 0 <= x * i < 6 } = { [0:2] };
        assert { [i] : min(x, 7) > i >= 0 } = { [0:2] };
        assert { [i] : 0 <= 2i < 2x } = { [0:2] };
        assert { [i] : -x < i/2 < 3 } = { [-4:4] };";
    assert_eq!(run(&[], script), "");
}

#[test]
fn folds_are_compared_by_their_values() {
    let script = "[n] -> { max(n, 3) } = [n] -> { max(n) : n > 3; max(3) : n <= 3 }; [n] -> { max(n^2, n) } = [n] -> { max(n^2) };
        [n] -> { min(n^2, n) } = [n] -> { min(n^2) }; [n, m] -> { max(n * m, 1) } = [n, m] -> { max(n * m, 2) };
        [n, m] -> { max(n^2 + m^2, n * m) } = [n, m] -> { max(n^2 + m^2) }";
    expect![[r#"
        True
        True
        False
        False
        True
    "#]]
    .assert_eq(&run(&[], script));
}

#[test]
fn a_rational_set_is_not_rounded_by_its_width_or_by_a_file() {
    let script = r#"assert lattice_width [n] -> { rat: [x] : 0 <= 2x <= n } = [n] -> { n / 2 : n >= 0 };
        assert lattice_width { rat: [x, y] : 1 <= 3x <= 2 } = 1 / 3;
        assert lattice_width { rat: [x, y] : x, y >= 0 and 2x + 4y <= 3 } = 3 / 4;
        assert zip { rat: [[a] -> [b, e]] -> [[c] -> [d]] : 2e = c } = { rat: [[a] -> [c]] -> [[b, e] -> [d]] : 2e = c };"#;
    assert_eq!(run(&[], script), "");
    let vertex = crate::eval::operators::select("vertices", &[super::parse_literal("", "{ rat: [7/2] }").unwrap()])
        .map(|selected| selected.map(|(row, operands)| row.apply(&operands)));
    let text = vertex.unwrap().unwrap().unwrap().exact_text().unwrap();
    assert_eq!(run(&[("vertex", &text)], r#"(read "vertex")[0]"#), "{ rat: [i0] : 2i0 = 7 }\n");
}
