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

/// Runs statements and then another under `ulimit -v`, and gives the first line that they print.
#[cfg(target_os = "linux")]
#[track_caller]
fn in_address_space(kilobytes: u32, statements: &str) -> String {
    let folder = Folder::new();
    folder.write("a.iscc", format!("{statements};\n6 * 7;"));
    let run = folder.shell(&format!("ulimit -v {kilobytes}; zpoly --no-warnings a.iscc"));
    let end = &run.text[run.text.floor_char_boundary(run.text.len().saturating_sub(500))..];
    assert!(run.status == Some(1) && end.ends_with("\n42\n") && !run.text.contains("bug"), "{end}");
    run.text.lines().next().unwrap().into()
}

fn joined(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

/// Makes `A` a set with `2^times` as many dimensions as `first`.
fn doubled(first: &str, times: usize) -> String {
    format!("A := {first};") + &"A := A cross A;".repeat(times)
}

#[cfg(target_os = "linux")]
#[test]
fn a_small_address_space_is_a_memory_limit_too() {
    let cases = [
        GREEDY.into(),
        "scan { [0:400, 0:400] }".into(),
        doubled("{ [i] }", 12) + "A << A",
        doubled("{ [i] }", 28) + "A := 0",
        format!("A := {{ {} }}; A -> A", joined(5000, "; ", |k| format!("S{k}[]"))),
        "s := \"ab\";".to_string() + &"s := s + s;".repeat(25) + "s := 0",
        "s := \"ab\";".to_string() + &"s := s + s;".repeat(20) + &format!("({})", ["s"; 200].join(", ")),
        "read \"/dev/zero\"".into(),
        // Each of these is over before the first check.
        "n := 2^400000;".to_string() + &joined(5000, ";", |k| format!("A{k} := n + {k}")),
    ];
    for statements in cases {
        assert_eq!(
            in_address_space(200_000, &statements),
            "error: the statement ran out of memory",
            "{statements:.80}"
        );
    }
}

/// Without its polls, each of these would hold up the tests for hours.
#[test]
fn a_single_step_on_a_huge_operand_ends_at_the_time_limit() {
    let cases = [
        "{ [i, j] : 3^2000000 * i + 5^1300000 * j = 1 } * { [i, j] : 7^1000000 * i = 11^1000000 * j }".into(),
        doubled("{ [] }", 50) + "A",
        doubled("{ [i] }", 18) + "A",
        doubled("{ [0:9] }", 11) + "codegen A",
        doubled("{ [0:3] }", 14) + "card A",
    ];
    std::thread::scope(|scope| {
        for statements in &cases {
            scope.spawn(move || {
                let run = run(&["--timeout", "2", "--no-warnings"], format!("{statements};\n6 * 7;"));
                assert!(run.text.starts_with("error: the statement ran out of time"), "{statements:.80}");
                assert!(run.text.ends_with("\n42\n"), "{statements:.80}");
            });
        }
    });
}

/// A quick machine may finish some of these in time. Each step that grows with them has to poll.
#[test]
fn a_very_long_statement_is_answered_or_ends_at_the_time_limit() {
    let links = joined(29_999, "; ", |k| format!("S{k}[i] -> S{}[i]", k + 1));
    let cases = [
        format!("empty {{ [{}] }}", joined(100_000, ", ", |k| format!("x{k}"))),
        format!("empty {{ [x] -> [max({})] }}", joined(2000, ", ", |k| format!("{k}x - {}", k * k))),
        format!(
            "empty (map (schedule {{ {} }} respecting {{ {links} }}))",
            joined(30_000, "; ", |k| format!("S{k}[0:9]"))
        ),
    ];
    for statement in cases {
        let text = run(&["--timeout", "1", "--no-warnings"], format!("{statement};\n6 * 7;")).text;
        let has_ended = text.starts_with("False") || text.starts_with("error: the statement ran out of time");
        assert!(has_ended && text.ends_with("\n42\n"), "{text:.300}");
    }
}

/// The run sees made-up files in the place of its control groups, of which only its own has a limit.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs user namespaces"]
fn the_default_memory_limit_is_that_of_the_own_control_group() {
    let folder = Folder::new();
    folder.write("a.iscc", format!("s := \"ab\"; {} 6 * 7;", "s := s + s;".repeat(25)));
    folder.write("cgroup", "0::/own\n");
    folder.write("mountinfo", "1 0 0:1 / PWD/groups rw - cgroup2 cgroup2 rw\n");
    let groups = "mkdir -p groups/own; cd groups; for group in . own; do echo max > $group/memory.max; echo 1 > $group/memory.current; \
                  echo anon 1 > $group/memory.stat; done; echo 200000000 > own/memory.max; cd ..; sed -i \"s|PWD|$PWD|\" mountinfo";
    let mocked = "for file in cgroup mountinfo; do mount --bind $file /proc/$$/$file; done; exec \"$0\" a.iscc";
    let run = folder.shell(&format!("{groups}; unshare --map-root-user --mount sh -c '{mocked}' \"$0\""));
    assert!(
        run.text.starts_with("error: the statement ran out of memory") && run.text.ends_with("\n42\n"),
        "{}",
        run.text
    );
    folder.shell("zpoly a.iscc").prints("42\n");
}

#[cfg(unix)]
#[test]
fn waiting_for_a_pipe_ends_at_the_time_limit() {
    let run = Folder::new()
        .shell(r#"mkfifo pipe; zpoly --timeout 0.3 -e 'read "pipe"; source "pipe"; write "pipe" 1' | cat"#);
    assert_eq!(run.text.matches("error: the statement ran out of time").count(), 3, "{}", run.text);
}

#[cfg(unix)]
#[test]
fn a_pipe_whose_other_end_comes_late_still_works() {
    let folder = Folder::new();
    folder.shell(r#"mkfifo pipe; (sleep 0.2; echo '{ [7] }' > pipe) & zpoly -e 'read "pipe"'"#).prints("{ [7] }\n");
    // The text is more than a pipe holds.
    let run = folder.shell(r#"(sleep 0.2; wc -c < pipe) & zpoly -e 'write "pipe" 10^99999'; wait"#);
    assert_eq!(run.text.trim(), "100001");
    folder.shell(r#"echo 5 | zpoly -e 'read "/dev/stdin"'"#).prints("5\n");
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
