//! Arguments, pipes and files.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use expect_test::expect;

use crate::{ENDLESS, Folder, PROGRAM, run};

#[test]
fn files_standard_input_and_statements_share_their_variables() {
    let folder = Folder::new();
    folder.write("a.iscc", "a := 2;");
    folder.run(&["-e", "-1 * b", "a.iscc", "-"], "b := a * 3").prints("-6\n");
    folder.run(&["-i", "a.iscc"], "a;").prints("2\n");
}

#[test]
fn the_run_goes_on_after_a_mistake() {
    run(&["missing.iscc", "-"], "1; 2 +; 3;").is(
        1,
        expect![[r#"
        error: cannot read `missing.iscc`: no such file or folder
        1
        error: an operand is missing after `+`
         --> <stdin>:1:6
          |
        1 | 1; 2 +; 3;
          |      ^
        3
    "#]],
    );
}

#[test]
fn each_answer_comes_before_the_next_question() {
    let folder = Folder::new();
    let mut child = folder.command(PROGRAM, &[]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut questions = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (question, answer) in [("A := { [0:4] };\nlexmax A;\n", "{ [4] }"), ("A <= A;", "True")] {
        questions.write_all(question.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    // A finished result does not wait for a long statement behind it either.
    write!(questions, "7; {ENDLESS};").unwrap();
    assert_eq!(answers.next().unwrap().unwrap(), "7");
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new();
    folder.write("many.iscc", "\"a line of output\";\n".repeat(20_000) + ENDLESS);
    let mut child =
        folder.command(PROGRAM, &["many.iscc"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_a_run_of_mistakes_too() {
    Folder::new().shell("yes 'oops;' | zpoly 2>&1 | head -n 1").prints("error: unknown variable `oops`\n");
}

#[test]
fn an_argument_that_is_no_script_gets_advice() {
    run(&["help", "tset", "card { [0:9] }", "kernel.jscop"], "").is(
        1,
        expect![[r#"
        error: cannot read `help`: no such file or folder
         |
         = help: did you mean `zpoly --help`?
        error: cannot read `tset`: no such file or folder
         |
         = help: did you mean `zpoly test`?
        error: cannot read `card { [0:9] }`: no such file or folder
         |
         = help: `-e` runs statements from the command line
        error: `kernel.jscop` is a JSCoP file, and no script
         |
         = help: `zpoly scop kernel.jscop` reports on it, and `read "kernel.jscop"` reads it in a script
    "#]],
    );
    assert_eq!(run(&["-e", "1", "test"], "").status, Some(2));
}

#[test]
fn a_script_means_the_same_however_it_was_saved() {
    let script = "# größe\nA := { [i] :\n  0 <= i < 4 };\nlexmax A = { [3] };\n";
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| "\u{feff}".encode_utf16().chain(script.encode_utf16()).flat_map(bytes).collect();
    let variants: [Vec<u8>; 8] = [
        script.replace('\n', "\r").into(),
        script.replace('\n', "\r\n").into(),
        format!("\u{feff}{script}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        script.replace(' ', "\t").into(),
        script.replace(' ', "\u{a0}").into(),
        script.chars().map(|latin1| latin1 as u8).collect(),
    ];
    let folder = Folder::new();
    for bytes in variants {
        folder.write("a.iscc", &bytes);
        folder.run(&["a.iscc", "-", "-e", "source \"a.iscc\""], bytes).prints("True\nTrue\nTrue\n");
    }
}

#[test]
fn a_binary_file_gets_one_message() {
    run(&[], b"\x7fELF\0\0;\x01;\x02;").is(
        1,
        expect![[r#"
        error: cannot read `<stdin>`: it holds a zero byte, so it is binary, or lacks its byte-order mark
    "#]],
    );
}

#[test]
fn files_are_found_in_the_working_folder_and_then_beside_the_script() {
    let folder = Folder::new();
    folder.write("sub/main.iscc", "source \"lib.iscc\"; read \"n.txt\"; read \"m.txt\";");
    folder.write("sub/lib.iscc", "\"beside\";");
    folder.write("sub/n.txt", "1");
    folder.write("n.txt", "2");
    folder.write("sub/m.txt", "# a comment\n{ [3] }\n{ [4] }\n");
    folder.run(&["sub/main.iscc"], "").prints("\"beside\"\n2\n{ [3] }\n");
}

#[test]
fn what_is_written_reads_back_and_a_failed_write_keeps_the_old_file() {
    let folder = Folder::new();
    let script = "v := ([n] -> { S[i] -> [2i] : i < n }, -3, \"s\"); write \"v\" v; (read \"v\") = v;";
    folder.run(&[], script).prints("True\n");
    let old = folder.read("v");
    assert_eq!(folder.run(&[], "write \"v\" lexmin { [i] };").status, Some(1));
    assert_eq!(folder.read("v"), old);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn writing_follows_a_link_and_keeps_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    folder.write("real", "old");
    std::fs::set_permissions(folder.path("real"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real", folder.path("link")).unwrap();
    folder.run(&[], "write \"link\" 5;").prints("");
    assert_eq!(folder.read("real"), "5\n");
    assert_eq!(folder.path("real").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(unix)]
#[test]
fn writing_to_a_dangling_link_makes_its_target() {
    let folder = Folder::new();
    folder.shell("mkdir sub; ln -s sub/next link; ln -s real sub/next; ln -s loop loop; ln -s no/file lost").prints("");
    folder.run(&[], "write \"link\" 5;").prints("");
    assert_eq!(folder.read("sub/real"), "5\n");
    for name in ["loop", "lost"] {
        assert!(folder.run(&[], format!("write \"{name}\" 5;")).text.starts_with("error: cannot write"));
    }
    assert!(["link", "sub/next", "loop", "lost"].iter().all(|name| folder.path(name).is_symlink()));
}

#[test]
fn a_drawing_is_not_written_under_the_name_of_another_format() {
    let folder = Folder::new();
    folder.run(&[], "plot \"a.PNG\" { [0:3] };").is(
        1,
        expect![[r#"
        error: a drawing is SVG, and no `.png` file
         --> <stdin>:1:6
          |
        1 | plot "a.PNG" { [0:3] };
          |      ^^^^^^^
          |
          = help: draw `a.svg`, and convert it with a program such as `rsvg-convert`
    "#]],
    );
    assert!(!folder.path("a.PNG").exists());
}

#[cfg(unix)]
#[test]
fn a_write_that_is_cut_off_is_an_error_and_leaves_nothing_behind() {
    let folder = Folder::new();
    folder.write("kept", "old");
    let run = folder.shell("ulimit -f 1; zpoly -e 'write \"kept\" 2^9999; 6 * 7'");
    assert!(run.text.starts_with("error: cannot write `kept`") && run.text.ends_with("42\n"), "{}", run.text);
    assert_eq!(folder.read("kept"), "old");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn writing_to_standard_output_keeps_the_other_results() {
    Folder::new().shell("zpoly -e '1; write \"/dev/stdout\" 2; 3' > out; cat out").prints("1\n2\n3\n");
}

#[test]
fn no_io_forbids_files() {
    let folder = Folder::new();
    folder.write("a", "1;");
    folder.run(&["--no-io"], "read \"a\";\nwrite \"a\" 2;\nsource \"a\";").is(
        1,
        expect![[r#"
        error: files are turned off by `--no-io`
         --> <stdin>:1:6
          |
        1 | read "a";
          |      ^^^
        error: files are turned off by `--no-io`
         --> <stdin>:2:7
          |
        2 | write "a" 2;
          |       ^^^
        error: files are turned off by `--no-io`
         --> <stdin>:3:8
          |
        3 | source "a";
          |        ^^^
    "#]],
    );
    assert_eq!(folder.read("a"), "1;");
}

#[test]
fn warnings_can_be_silenced_or_denied() {
    let script = "True + True * False;";
    run(&["--no-warnings"], script).prints("False\n");
    run(&["--deny-warnings"], script).is(
        1,
        expect![[r#"
        error: `+` is applied before `*`, as operators go from left to right
         --> <stdin>:1:13
          |
        1 | True + True * False;
          |             ^
          |
          = help: write `a + (b * c)` or `(a + b) * c` to say which you mean
        False
    "#]],
    );
}

#[test]
fn colours_reach_a_pipe_only_on_request() {
    let script = "{ S[1] }; oops;";
    assert!(!run(&[], script).text.contains('\x1b'));
    assert!(run(&["--color", "always"], script).text.lines().take(2).all(|line| line.contains('\x1b')));
}

#[test]
fn tuning_flags_are_accepted_and_unknown_flags_are_not() {
    let flags = ["--schedule-algorithm", "feautrier", "--no-ast-build-allow-else", "--barvinok-isl-on-error=abort"];
    run(&flags, "1;").is(0, expect![[r#"
        note: iscc's tuning flags do nothing in zpoly: --schedule-algorithm feautrier --no-ast-build-allow-else --barvinok-isl-on-error=abort
        1
    "#]]);
    assert_eq!(run(&["--schedule-nothing"], "1;").status, Some(2));
}

#[cfg(unix)]
#[test]
fn under_the_name_iscc_it_says_nothing_but_results_and_errors() {
    let folder = Folder::new();
    std::os::unix::fs::symlink(PROGRAM, folder.path("iscc")).unwrap();
    let iscc = |arguments| crate::finish(folder.command(folder.path("iscc"), arguments), b"True + True * False;");
    iscc(&["--format=isl", "--barvinok-summation=box"]).prints("False\n");
    iscc(&["--version"]).prints(&format!("zpoly {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn completions_and_the_manual_page_know_the_options() {
    assert!(run(&["completions", "bash"], "").text.contains("--deny-warnings"));
    assert!(run(&["manual"], "").text.contains(r"\-\-max\-memory"));
}

#[test]
fn threads_do_not_change_the_output() {
    let pieces: Vec<_> =
        (0..7).map(|s| format!("S{s}[i, j] -> [floor((i + {s}j)/7), i, j] : 0 <= j <= i < n")).collect();
    let script = format!("S := [n] -> {{ {} }}; lexmin (S << S);", pieces.join("; "));
    let alone = run(&["--threads", "1"], &script);
    assert!(alone.text.contains("S6[i, j] -> S0["), "{}", alone.text);
    run(&["--threads", "4"], &script).prints(&alone.text);
}

#[test]
fn exported_names_and_zeros_suit_their_language() {
    let script = "codegen [n', n_prime] -> { S[i] : n_prime <= i < n' };";
    run(&[], script).prints("for (int c0 = n_prime; c0 < n_prime_; c0 += 1)\n  S(c0);\n");
    run(&["--format", "c"], "[n', n_prime] -> { n' - n_prime };").prints("n_prime_ - n_prime\n");
    run(&["--format", "latex"], "card { [i] : 0 < i < 1 };").prints("0\n");
}

#[test]
fn an_equality_prints_the_same_as_two_inequalities() {
    let printed = |link| run(&[], format!("{{ [n, i, j] : {link} and 2j - 2n + 7 >= 2i }};")).text;
    assert_eq!(printed("2j = i + n + 7"), printed("2j <= i + n + 7 <= 2j"));
}

#[test]
fn short_answers_stay_short() {
    run(&[], "{ [i] : -1 <= i <= 6 and i mod 6 = 4 };").prints("{ [i = 4] }\n");
    run(&["--no-warnings"], "{ [i] : 0 <= i <= 6 } % { [i] : 0 < i < 1 };").prints("{  }\n");
    let strides = "[n] -> { [i] : (n + i) mod 2 = 1 or i mod 4 = 1 }";
    run(&[], format!("coalesce {strides};")).prints(&run(&[], format!("{strides};")).text);
}
