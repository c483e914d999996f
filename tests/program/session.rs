//! The interactive session, driven through a pseudo-terminal.

use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};

use crate::{ENDLESS, Folder, PROGRAM};

/// The line editor turns bracketed paste on whenever it starts to read.
const READY: &str = "\x1b[?2004h";
const SUBMITTED: &str = "\x1b[?2004l";
const UP: &str = "\x1b[A";
const LEFT: &str = "\x1b[D";

/// In milliseconds. No test waits this long unless it fails.
const PATIENCE: u64 = 180_000;

struct Terminal(PtySession);

impl Terminal {
    fn start(folder: &Folder, arguments: &[&str]) -> Terminal {
        let mut command = folder.command(PROGRAM, arguments);
        command.env("TERM", "xterm").env("NO_COLOR", "1");
        Terminal(spawn_command(command, Some(PATIENCE)).unwrap())
    }

    fn open(folder: &Folder, arguments: &[&str]) -> Terminal {
        let mut terminal = Terminal::start(folder, arguments);
        terminal.wait_for(READY);
        terminal
    }

    fn press(&mut self, keys: &str) {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
    }

    /// Gives what came before `text`.
    #[track_caller]
    fn wait_for(&mut self, text: &str) -> String {
        self.0.exp_string(text).unwrap().replace('\r', "")
    }

    /// Types the keys and Enter, and gives the answer.
    #[track_caller]
    fn ask(&mut self, keys: &str) -> String {
        self.press(&format!("{keys}\r"));
        self.wait_for(SUBMITTED);
        self.wait_for(READY).trim().into()
    }

    /// Types the lines of one statement, and gives the answer.
    #[track_caller]
    fn ask_in_lines(&mut self, lines: &[&str]) -> String {
        let (last, earlier) = lines.split_last().unwrap();
        for line in earlier {
            assert_eq!(self.ask(line), "");
            self.wait_for("... ");
        }
        self.ask(last)
    }

    fn close(mut self, keys: &str) {
        self.press(keys);
        self.0.exp_eof().unwrap();
        assert!(matches!(self.0.process().wait().unwrap(), WaitStatus::Exited(_, 0)));
    }
}

#[test]
fn results_are_numbered_and_need_no_semicolon() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, &[]);
    assert_eq!(terminal.ask("6 * 7"), "$0 := 42");
    assert_eq!(terminal.ask("print 5; _ + 1; $0 + $1;"), "5\n$1 := 43\n$2 := 85");
    assert!(terminal.ask("x := oops").starts_with("error: unknown variable `oops`"));
    assert!(terminal.ask("x").starts_with("error: unknown variable `x`"));
    terminal.close("exit\r");
}

#[test]
fn a_line_can_be_edited_or_abandoned() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, &[]);
    assert_eq!(terminal.ask(&format!("1 + 39{LEFT}\x7f4\x012")), "$0 := 70");
    terminal.press("half a thought\x03");
    terminal.wait_for(READY);
    assert_eq!(terminal.ask("_"), "$1 := 70");
    terminal.close("\x04");
}

#[test]
fn an_unfinished_statement_goes_on_and_a_paste_is_one_input() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, &[]);
    assert_eq!(terminal.ask_in_lines(&["lexmax { [i] :", "0 <= i < 5 } =", "{ [4] }"]), "$0 := True");
    assert_eq!(terminal.ask("\x1b[200~a := 2\n  * 3;\n# a remark\na;\na * a;\n\x1b[201~"), "$1 := 6\n$2 := 36");
    assert!(terminal.ask_in_lines(&["(1 + 2", "", ""]).starts_with("error"));
    assert_eq!(terminal.ask("2\x1b\r* 4"), "$3 := 8");
    assert!(terminal.ask_in_lines(&[":time 2 *", "5"]).starts_with("$4 := 10\ntook "));
}

#[test]
fn a_dropped_statement_can_be_recalled_and_ctrl_d_does_not_lose_the_session() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, &[]);
    terminal.ask("3 *");
    terminal.wait_for("the statement goes on");
    terminal.press("\x03");
    terminal.wait_for(READY);
    assert_eq!(terminal.ask(&format!("{UP} 5")), "$0 := 15");
    terminal.ask("(1 +");
    terminal.press("\x04");
    terminal.wait_for("error");
    terminal.wait_for(READY);
    assert_eq!(terminal.ask("_"), "$1 := 15");
}

#[test]
fn lines_that_are_typed_ahead_all_run() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, &[]);
    terminal.press("a := 20\rb := a +\r1\ra + b\r");
    terminal.wait_for("$0 := 41");
}

#[test]
fn tab_completes_operators_variables_commands_and_files() {
    let folder = Folder::new();
    folder.write("library of shapes.iscc", "triangle := { [0:2] };");
    let mut terminal = Terminal::open(&folder, &[]);
    assert_eq!(terminal.ask(":lo\t libr\t"), "");
    assert_eq!(terminal.ask("lexma\t tria\t"), "$0 := { [2] }");
    assert_eq!(terminal.ask(":clear"), "All variables are forgotten.");
    assert_eq!(terminal.ask("source \"libr\t\"; empty triangle"), "$0 := False");
    assert_eq!(terminal.ask(":dele\t tri\t"), "Deleted `triangle`.");
    assert_eq!(terminal.ask(":vi\t lat\t"), "");
    assert!(terminal.ask(":hel\t tuto\t").starts_with("Tutorial"));
    terminal.press("deltas");
    terminal.wait_for("# deltas map ");
}

#[test]
fn history_outlives_the_session_and_can_be_searched() {
    let folder = Folder::new();
    let mut first = Terminal::open(&folder, &[]);
    first.ask_in_lines(&["111 +", "222"]);
    first.ask("5 * 5");
    first.close("\x04");
    let mut second = Terminal::open(&folder, &[]);
    assert_eq!(second.ask(UP), "$0 := 25");
    assert_eq!(second.ask("\x12111"), "$1 := 333");
}

#[test]
fn ctrl_c_ends_a_long_statement_and_keeps_the_variables() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, &[]);
    terminal.ask("kept := 7");
    terminal.press(&format!("kept := {ENDLESS}; kept := 8\r"));
    terminal.wait_for("Ctrl-C stops it");
    terminal.press("\x03");
    terminal.wait_for("error: interrupted");
    terminal.wait_for(READY);
    assert_eq!(terminal.ask("kept"), "$0 := 7");
}

/// Makes `long` a string of two megabytes, which is far more than a terminal or a pipe holds.
const LONG: &str = "kept := 7; long := \"0123456789abcdef\"; for k in 1..17 do long := long + long; end";

#[test]
fn ctrl_c_ends_the_printing_of_a_long_result() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, &["--color", "always", "-i", "-e", LONG]);
    for format in ["text", "json", "csv"] {
        terminal.ask(&format!(":view {format}"));
        terminal.press("while True do print long; end; kept := 8\r");
        terminal.wait_for("0123456789abcdef");
        terminal.press("\x03");
        terminal.wait_for("interrupted");
        terminal.wait_for(READY);
    }
    terminal.ask(":view text");
    assert_eq!(terminal.ask("print kept"), "\x1b[33m7\x1b[0m");
}

#[test]
fn ctrl_c_ends_the_wait_for_a_blocked_pipe() {
    use std::io::Read;

    let folder = Folder::new();
    folder.shell("mkfifo pipe").prints("");
    let mut command = folder.command("sh", &["-c", "exec \"$0\" -i -e \"$1\" > pipe", PROGRAM, LONG]);
    command.env("TERM", "xterm").env("NO_COLOR", "1");
    let path = folder.path("pipe");
    let opening = std::thread::spawn(|| std::fs::File::open(path).unwrap());
    let mut terminal = Terminal(spawn_command(command, Some(PATIENCE)).unwrap());
    let mut pipe = opening.join().unwrap();
    terminal.wait_for(READY);
    terminal.press("print long; kept := 8\r");
    pipe.read_exact(&mut [0; 10]).unwrap();
    terminal.press("\x03");
    terminal.wait_for("error: interrupted");
    terminal.wait_for(READY);
    terminal.press("print kept\r:quit\r");
    let rest = std::io::read_to_string(pipe).unwrap();
    assert!(rest.ends_with("\n7\n") && rest.lines().count() == 2 && rest.len() < 2_000_000);
}

#[test]
fn the_time_limit_ends_a_flood_on_a_terminal_but_spares_a_slow_pipe() {
    let folder = Folder::new();
    let arguments = ["--timeout", "1", "-e", LONG, "-e", "print (long, long, long); print kept"];
    let mut terminal = Terminal::start(&folder, &arguments);
    terminal.wait_for("0123456789abcdef");
    // Ctrl-S holds the terminal's output, and Ctrl-Q lets it go on.
    terminal.press("\x13");
    std::thread::sleep(std::time::Duration::from_millis(1300));
    terminal.press("\x11");
    terminal.wait_for("error: the statement ran out of time");
    terminal.wait_for("\n7");
    let counted = folder.shell(&format!("zpoly --timeout 1 -e '{LONG}; print long' | (sleep 1.3; wc -c)"));
    assert_eq!(counted.text.trim(), "2097155");
}

#[test]
fn a_pasted_line_of_a_test_and_a_pasted_listing_run_at_once() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, &[]);
    assert_eq!(terminal.ask("; CHECK-NEXT:   [n] -> { S[i] : i < n };"), "$0 := [n] -> { S[i] : i < n }");
    assert_eq!(terminal.ask("  \"domain\" : \"{ S[4] }\","), "$1 := { S[4] }");
    assert_eq!(terminal.ask("\x1b[200~1\n2 a := 6;\n3 a * 7\n4\x1b[201~"), "$2 := 42");
}

#[test]
fn ctrl_c_in_the_first_script_still_leads_to_the_session() {
    let folder = Folder::new();
    let mut terminal = Terminal::start(&folder, &["-i", "-e", &format!("kept := 7; \"assigned\"; {ENDLESS}")]);
    terminal.wait_for("assigned");
    terminal.press("\x03");
    terminal.wait_for(READY);
    assert_eq!(terminal.ask("kept"), "$0 := 7");
}

#[test]
fn a_saved_session_comes_back() {
    let folder = Folder::new();
    let mut first = Terminal::open(&folder, &[]);
    first.ask("M := [n] -> { S[i] -> [2i] : i < n }; E := M - M; l := (-3, \"s\", True); 1");
    assert_eq!(first.ask(":save state.iscc"), "Saved 3 variables in state.iscc.");
    let check = "print M = [n] -> { S[i] -> [2i] : i < n }; print typeof E; print l";
    let expected = "True\n\"map\"\n(-3, \"s\", True)";
    first.ask(":clear");
    first.ask(":load state.iscc");
    assert_eq!(first.ask(check), expected);
    assert_eq!(Terminal::open(&folder, &["-i", "state.iscc"]).ask(check), expected);
}

#[test]
fn commands_answer() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, &[]);
    let tour = terminal.ask("help");
    assert!(tour.lines().count() <= 23 && tour.lines().all(|line| line.len() <= 80) && tour.contains(":save FILE"));
    let entry = terminal.ask(":help unwrap");
    assert!(entry.starts_with("unwrap set ") && entry.ends_with("{ A[i] -> B[i + 1] }"), "{entry}");
    assert_eq!([terminal.ask("?unwrap"), terminal.ask("help(unwrap)")], [&*entry; 2]);
    assert!(terminal.ask(":help mod").contains("i mod 4"));
    terminal.ask("box := { [7] }");
    assert!(terminal.ask(":vars").lines().any(|line| ["box", "set", "{ [7] }"].iter().all(|cell| line.contains(cell))));
    assert!(terminal.ask(":time 1 + 1").starts_with("$0 := 2\ntook "));
    terminal.ask(":view table");
    assert!(terminal.ask("{ [row] : 0 <= row < 3 }").lines().count() > 3);
    terminal.ask(":view latex");
    assert_eq!(terminal.ask("box"), r"$2 := \{\, 7 \,\}");
    terminal.ask(":view text");
    assert_eq!(terminal.ask("box"), "$3 := { [7] }");
    assert!(terminal.ask(":svae x").contains("did you mean `:save`?"));
    terminal.close(":quit\r");
}

#[test]
fn help_searches_and_a_question_mark_swallows_nothing() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, &[]);
    let entry = terminal.ask(":help lexmin");
    assert_eq!([terminal.ask("lexmin?"), terminal.ask("lexmin ??")], [&*entry; 2]);
    assert_eq!(terminal.ask("\x1b[200~a := 6\nlexmin?\na * 7\x1b[201~"), entry + "\n$0 := 42");
    assert_eq!(terminal.ask("a?"), "The variable `a` holds an integer.");
    assert!(terminal.ask(":help count").contains("`card A`"));
    assert!(terminal.ask(":help project_out").contains("For example:"));
    assert!(terminal.ask(":help convex").contains("poly set"));
    assert!(terminal.ask(":help delete").starts_with(":delete NAME"));
    assert!(terminal.ask("xyzzy?").starts_with("error: there is no help on `xyzzy`"));
}

#[test]
fn the_history_is_listed_and_variables_are_deleted() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, &[]);
    terminal.ask("first := 1; second := 2");
    terminal.ask_in_lines(&["tile :=", "3"]);
    assert_eq!(terminal.ask(":history"), "1  first := 1; second := 2\n    2  tile :=\n       3");
    assert_eq!(terminal.ask(":history 1"), "2  tile :=\n       3");
    assert_eq!(terminal.ask(":history second"), "1  first := 1; second := 2");
    assert!(terminal.ask(":delete first secnod").contains("did you mean `second`?"));
    assert_eq!(terminal.ask(":delete first, tile"), "Deleted `first`, `tile`.");
    assert!(terminal.ask("first").starts_with("error: unknown variable"));
    assert_eq!(terminal.ask("card { [1:second] }"), "$0 := 2");
}

#[test]
fn a_very_long_result_is_cut_and_print_shows_all() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, &[]);
    let cut = terminal.ask("scan { A[1:100] }");
    assert!(cut.lines().count() == 21 && cut.ends_with(" 82 more lines; `print $0` shows all"), "{cut}");
    assert_eq!(terminal.ask("print $0").lines().count(), 102);
    assert_eq!(terminal.ask("scan { A[1:50] }").lines().count(), 52);
    assert!(terminal.ask("10^7999").ends_with(" 80 more lines; `print $2` shows all"));
}

#[test]
fn save_asks_before_it_replaces_what_it_did_not_write() {
    let folder = Folder::new();
    folder.write("work.iscc", "\"a day's work\";\n");
    let mut terminal = Terminal::open(&folder, &[]);
    terminal.ask("a := 1");
    let save_after_question = |terminal: &mut Terminal, answer: &str| {
        terminal.ask(":save work.iscc");
        terminal.wait_for("Replace it? [y/N]");
        terminal.ask(answer)
    };
    assert_eq!(save_after_question(&mut terminal, ""), "Nothing was saved.");
    assert_eq!(folder.read("work.iscc"), "\"a day's work\";\n");
    assert_eq!(save_after_question(&mut terminal, "y"), "Saved 1 variable in work.iscc.");
    assert_eq!(Terminal::open(&folder, &["-i", "work.iscc"]).ask(":save work.iscc"), "Saved 1 variable in work.iscc.");
    folder.write("work.iscc", folder.read("work.iscc") + "b := 2;\n");
    assert_eq!(save_after_question(&mut terminal, "n"), "Nothing was saved.");
}

#[test]
fn a_terminal_gets_the_readable_style_and_a_file_keeps_isl_s() {
    let folder = Folder::new();
    let (isl, readable) = ("[n] -> { [i] : 0 < i <= -2 + n }", "[n] -> { [i] : 1 <= i <= n - 2 }");
    let mut terminal = Terminal::open(&folder, &[]);
    assert_eq!(terminal.ask(&format!("S := {isl}; write \"s\" S; print S")), readable);
    assert_eq!(folder.read("s").trim_end(), isl);
    terminal.ask(":view isl");
    assert_eq!(terminal.ask("print S"), isl);
    terminal.ask(":view text");
    assert_eq!(terminal.ask("print S"), readable);
    Terminal::start(&folder, &["-e", isl]).wait_for(readable);
    Terminal::start(&folder, &["--format", "isl", "-e", readable]).wait_for(isl);
}

/// A session on a screen of 10 rows, with these variables in its environment.
fn with_environment(folder: &Folder, variables: &[(&str, &str)]) -> Terminal {
    let mut command = folder.command("sh", &["-c", "stty rows 10 cols 80; exec \"$0\"", PROGRAM]);
    command.env("TERM", "xterm").env("NO_COLOR", "1").env_remove("VISUAL").envs(variables.iter().copied());
    let mut terminal = Terminal(spawn_command(command, Some(PATIENCE)).unwrap());
    terminal.wait_for(READY);
    terminal
}

#[test]
fn undo_takes_back_one_assignment_at_a_time() {
    let folder = Folder::new();
    folder.write("both.iscc", "a := 8; b := 9;");
    let mut terminal = Terminal::open(&folder, &[]);
    terminal.ask("a := 1; a := 2; for k in 3..4 do a := k; end; a; a := oops");
    assert_eq!(terminal.ask(":undo"), "Restored `a`.\nForgot `k`.");
    assert_eq!(terminal.ask("(a, $0)"), "$1 := (2, 4)");
    for change in [":load both.iscc", "source \"both.iscc\"", ":delete a"] {
        terminal.ask(change);
        assert!(terminal.ask(":undo").starts_with("Restored `a`."));
        assert_eq!(terminal.ask("print a"), "2");
    }
    let answers = [":undo", "print a", ":undo", ":undo"].map(|input| terminal.ask(input));
    assert_eq!(answers, ["Restored `a`.", "1", "Forgot `a`.", "There is no assignment to take back."]);
}

#[test]
fn edit_runs_what_the_editor_saves() {
    let folder = Folder::new();
    folder.write("editor", "sed s/6/7/ \"$1\" > new; cat new > \"$1\"; ! grep -q fail new");
    let mut terminal = with_environment(&folder, &[("EDITOR", "sh editor"), ("TMPDIR", ".")]);
    terminal.ask("6 * 6");
    terminal.ask(":vars");
    assert_eq!(terminal.ask(":edit"), "7 * 6\n$1 := 42");
    assert_eq!(terminal.ask(":edit"), "7 * 7\n$2 := 49");
    assert_eq!(terminal.ask(":edit"), "Nothing new was saved, so nothing runs.");
    assert_eq!(terminal.ask(":edit 1"), "7 * 6\n$3 := 42");
    terminal.ask("f(x) := x + 6; fail := 6");
    assert_eq!(terminal.ask(":edit f"), "f(x) := x + 7;");
    assert!(terminal.ask(":edit fail").starts_with("error: the editor `sh editor` failed"));
    assert!(terminal.ask(":history 1").ends_with("fail := 7;"));
    assert_eq!(terminal.ask("print f(fail)"), "13");
    assert!(terminal.ask(":edit 99").contains("no input 99"));
    folder.shell("ls").prints("editor\nhistory\nnew\n");
}

#[test]
fn long_output_goes_to_the_pager_and_ctrl_c_there_ends_nothing() {
    let folder = Folder::new();
    let mut terminal = with_environment(&folder, &[("PAGER", "sed s/^/paged:/")]);
    assert!(terminal.ask(":help tutorial").starts_with("paged:Tutorial"));
    assert!(terminal.ask("print scan { A[1:100] }").lines().filter(|line| line.starts_with("paged:")).count() == 102);
    for short in [":help unwrap", "print scan { A[1:30] }", "scan { A[1:100] }"] {
        assert!(!terminal.ask(short).contains("paged:"), "{short}");
    }
    for absent in ["", "no-such-pager"] {
        assert!(with_environment(&folder, &[("PAGER", absent)]).ask(":help tutorial").contains("\nSets\n"));
    }
    let mut terminal = with_environment(&folder, &[("PAGER", "trap '' INT; echo ready; head -n 1 /dev/tty")]);
    terminal.press("print 10^9999; 6 * 7\r");
    terminal.wait_for("ready");
    terminal.press("\x03");
    // The signal is handled on a thread of its own.
    std::thread::sleep(std::time::Duration::from_millis(200));
    terminal.press("\r");
    terminal.wait_for("$0 := 42");
}

const KERNEL: &str = "#include \"size.h\"\nvoid f(int A[N][N]) {\n#pragma scop\nfor (int row = 0; row < N; row++)\n\
                      for (int col = 0; col < N; col++)\nFill: A[row][col] = 0;\n#pragma endscop\n}\n";

#[test]
fn advice_names_commands_and_tab_completes_loops_in_strings() {
    let folder = Folder::new();
    folder.write("kernel.c", KERNEL);
    folder.write("headers/size.h", "#define N 64\n");
    let mut terminal = Terminal::open(&folder, &[]);
    assert!(terminal.ask("P := read \"kernel.c\"").ends_with("name its folder with `:include FOLDER`"));
    terminal.ask(":include head\t");
    assert_eq!(terminal.ask("P := read \"ker\t\"; Other := { Filter[rows] }"), "");
    assert_eq!(terminal.ask("print loops (interchange(P, \"F\t.r\t\", \"c\t\"))"), "(\"Fill.col\", \"Fill.row\")");
    assert_eq!(terminal.ask("print \"Filt\t\""), "\"Filter\"");
    assert!(terminal.ask("print table { [1:300] }").ends_with("`:view csv` gives them all"));
    assert!(terminal.ask(":help geom\t").starts_with("Hulls"));
}

#[test]
fn a_short_name_near_a_known_one_gets_a_hint() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, &["-i", "-e", "T := { [1] }; AB := 1; U1 := 2"]);
    for (slip, name) in [("card Tt", "T"), ("Tt(T)", "T"), ("BA", "AB"), ("U", "U1")] {
        assert!(terminal.ask(slip).ends_with(&format!("did you mean `{name}`?")), "{slip}");
    }
    assert!(!terminal.ask("x").contains("did you mean"));
}

#[test]
fn a_huge_cell_is_wrapped_whole() {
    let folder = Folder::new();
    for cell in ["7 * (10^70000 // 9)", "\"\" + (7 * (10^70000 // 9))"] {
        let mut terminal = Terminal::start(&folder, &["-e", &format!("table (({cell}), 1)")]);
        terminal.wait_for("value");
        let table = terminal.0.exp_eof().unwrap();
        assert_eq!(table.matches('7').count(), 70_000);
        // Each byte arrives as a character, and a rule has three for each column.
        assert!(table.lines().all(|line| line.chars().count() <= 3 * 80 + 1));
    }
}
