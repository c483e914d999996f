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
    assert_eq!(terminal.ask("lexmax { [i] :\r0 <= i < 5 } =\r{ [4] }"), "$0 := True");
    assert_eq!(terminal.ask("\x1b[200~a := 2\n  * 3;\n# a remark\na;\na * a;\n\x1b[201~"), "$1 := 6\n$2 := 36");
    assert!(terminal.ask("(1 + 2\r\r").starts_with("error"));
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
    terminal.press("deltas");
    terminal.wait_for("# deltas map ");
}

#[test]
fn history_outlives_the_session_and_can_be_searched() {
    let folder = Folder::new();
    let mut first = Terminal::open(&folder, &[]);
    first.ask("111 +\r222");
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
    assert!(tour.lines().count() <= 22 && tour.lines().all(|line| line.len() <= 80) && tour.contains(":save FILE"));
    let entry = terminal.ask(":help unwrap");
    assert!(entry.starts_with("unwrap set ") && entry.ends_with("{ A[i] -> B[1 + i] }"), "{entry}");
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
