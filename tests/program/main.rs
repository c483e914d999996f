//! Tests of the `zpoly` program, as its users run it.

#![cfg(feature = "cli")]

#[cfg(unix)]
mod c_traces;
mod command_line;
mod conventions;
mod documentation;
mod drawings;
mod first_release;
#[cfg(unix)]
mod generated_c;
mod limits;
mod messages;
mod mutations;
mod pasted;
#[cfg(unix)]
mod polly;
mod programs;
#[cfg(unix)]
mod rewriting;
mod scops;
mod second_release;
#[cfg(unix)]
mod session;
mod snapshots;
mod transformations;
mod whole_c_files;

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_zpoly");

/// A statement that no machine finishes: the map's powers have ever more disjuncts.
const ENDLESS: &str = "empty ({ [i] -> [3i]; [i] -> [5i + 1]; [i] -> [7i + 3] }^1000000 * { [i] -> [-i] : i > 0 })";

fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// An empty working folder for the program.
struct Folder(TempDir);

/// What a run printed on both streams, in order, and its exit status.
struct Run {
    text: String,
    status: Option<i32>,
}

impl Folder {
    fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(arguments).current_dir(&self.0).env("ZPOLY_HISTORY", self.path("history"));
        command
    }

    fn run(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
        finish(self.command(PROGRAM, arguments), input.as_ref())
    }

    /// Runs a line of the shell, in which `zpoly` is the program.
    #[cfg(unix)]
    fn shell(&self, line: &str) -> Run {
        finish(self.command("sh", &["-c", &format!("zpoly() {{ \"$0\" \"$@\"; }}; {line}"), PROGRAM]), b"")
    }
}

fn finish(mut command: Command, input: &[u8]) -> Run {
    let (mut reader, writer) = std::io::pipe().unwrap();
    let mut child = command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    drop(command);
    let mut stdin = child.stdin.take().unwrap();
    let mut text = String::new();
    std::thread::scope(|scope| {
        // The program may rightly end before it has read all of its input.
        scope.spawn(move || stdin.write_all(input));
        reader.read_to_string(&mut text).unwrap();
    });
    Run { text, status: child.wait().unwrap().code() }
}

fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    Folder::new().run(arguments, input)
}

impl Run {
    #[track_caller]
    fn is(&self, status: i32, expected: expect_test::Expect) {
        expected.assert_eq(&self.text);
        assert_eq!(self.status, Some(status));
    }

    #[track_caller]
    fn prints(&self, text: &str) {
        assert_eq!((self.text.as_str(), self.status), (text, Some(0)));
    }
}
