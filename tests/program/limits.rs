//! A statement that is too large ends with an error, and the run goes on with its variables.

use expect_test::expect;

use crate::{ENDLESS, Folder, run};

/// Makes 40,000 points of 100 kilobytes each.
const GREEDY: &str = "n := 2^400000; A := scan { [i] : n <= i < n + 200 }; A cross A";

/// Runs a statement between two others, and gives the first line of its one message.
#[track_caller]
fn refusal(arguments: &[&str], statement: &str) -> String {
    let run = run(arguments, format!("kept := {{ [0:5] }};\n{statement};\nlexmax kept;"));
    assert!(run.text.ends_with("\n{ [5] }\n") && run.status == Some(1), "{}", run.text);
    assert_eq!(run.text.matches("error").count(), 1, "{}", run.text);
    run.text.lines().next().unwrap().into()
}

#[test]
fn a_statement_ends_at_the_time_limit() {
    // The limit holds for the short statements too, so it leaves room for a busy machine.
    assert_eq!(refusal(&["--timeout", "3"], &format!("kept := {ENDLESS}")), "error: the statement ran out of time");
}

#[test]
fn a_statement_ends_at_the_memory_limit() {
    assert_eq!(refusal(&["--max-memory", "100M"], GREEDY), "error: the statement ran out of memory");
}

#[cfg(target_os = "linux")]
#[test]
fn a_small_address_space_is_a_memory_limit_too() {
    let run = Folder::new().shell(&format!("ulimit -v 900000; zpoly --threads 1 -e '{GREEDY}; 6 * 7'"));
    assert!(
        run.text.starts_with("error: the statement ran out of memory") && run.text.ends_with("42\n"),
        "{}",
        run.text
    );
}

#[test]
fn stated_limits_get_a_refusal() {
    let statements = [
        "(".repeat(100_000) + "1" + &")".repeat(100_000),
        "lexmin ".repeat(100_000) + "kept",
        "2^4000000000".into(),
        "two := 2; two^4000000000".into(),
        "n := 2^4000000; n * n".into(),
        "scan { [0:999999, 0:999999] }".into(),
        "l := ();".to_string() + &"l := (l, 0);".repeat(200),
        "l := (1, 2);".to_string() + &"l := (l, l);".repeat(18),
        "s := \"ab\";".to_string() + &"s := s + s;".repeat(26),
    ];
    let refusals: String = statements.iter().map(|statement| refusal(&[], statement) + "\n").collect();
    expect![[r#"
        error: this is nested more than 500 levels deep
        error: this is nested more than 500 levels deep
        error: this power is too large: the limit is 2^4194304
        error: this power is too large: the limit is 2^4194304
        error: this product is too large: the limit is 2^4194304
        error: there are more than 200000 points, too many to list
        error: the list is too large
        error: the list is too large
        error: the string would be longer than 67108864 bytes
    "#]]
    .assert_eq(&refusals);
}

#[test]
fn a_cycle_of_sources_is_cut_at_once() {
    let folder = Folder::new();
    folder.write("a.iscc", "source \"b.iscc\";");
    folder.write("b.iscc", "1;\nsource \"./a.iscc\";");
    folder.run(&[], "source \"a.iscc\"; 2;").is(
        1,
        expect![[r#"
        1
        error: `./a.iscc` ends up sourcing itself
         --> b.iscc:2:8
          |
        2 | source "./a.iscc";
          |        ^^^^^^^^^^
        2
    "#]],
    );
}

#[test]
fn a_place_far_into_a_long_line_is_exact() {
    let script = format!("{}{} oops; {}", "\n".repeat(70_000), "a := 1;".repeat(20_000), "b := 1;".repeat(99));
    let run = run(&[], script);
    assert!(run.text.contains("<stdin>:70001:140002") && run.text.len() < 1000, "{}", run.text);
}

#[test]
fn a_long_run_of_unions_keeps_every_operand() {
    let points: Vec<_> = (0..1001).map(|point| format!("{{ [{point}] }}")).collect();
    run(&[], format!("{} = {{ [0:1000] }}; 1 + 2 + \"a\" + 3 + 4;", points.join(" + "))).prints("True\n\"3a34\"\n");
}
