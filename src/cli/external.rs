//! The user's own pager and editor, to which a session lends its terminal.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::{env, fs};

use crate::eval::files::read_text;

/// The status with which a shell says that it has not found a program.
const NOT_FOUND: i32 = 127;

static IS_RUNNING: AtomicBool = AtomicBool::new(false);

/// While one of them runs, Ctrl-C is meant for it.
pub fn is_running() -> bool {
    IS_RUNNING.load(Relaxed)
}

fn lending_the_terminal<T>(work: impl FnOnce() -> T) -> T {
    IS_RUNNING.store(true, Relaxed);
    let outcome = work();
    IS_RUNNING.store(false, Relaxed);
    outcome
}

/// A line of the shell, such as `code --wait`, that takes further arguments.
fn shell_command(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{line} \"$@\""), "sh"]);
    command
}

/// Shows `text` in `$PAGER`, or else in `less`. Tells whether there is such a program.
pub fn page(text: &str) -> bool {
    let mut command = match env::var("PAGER") {
        Ok(line) if line.trim().is_empty() => return false,
        Ok(line) => shell_command(&line),
        Err(_) => Command::new("less"),
    };
    // It is to pass colours on, and to leave its last screen standing.
    command.env("LESS", format!("-RX {}", env::var("LESS").unwrap_or_default())).stdin(Stdio::piped());
    lending_the_terminal(|| {
        let Ok(mut pager) = command.spawn() else { return false };
        // The reader may leave before the end.
        let _ = pager.stdin.take().map(|mut input| writeln!(input, "{text}"));
        pager.wait().is_ok_and(|status| status.code() != Some(NOT_FOUND))
    })
}

/// What an editor leaves behind.
pub struct Edited {
    pub text: String,
    pub has_succeeded: bool,
}

/// `$VISUAL`, `$EDITOR`, or else `vi`.
pub fn editor() -> String {
    let mut chosen = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| env::var(name).ok());
    chosen.find(|line| !line.trim().is_empty()).unwrap_or("vi".into())
}

/// Opens `text` in the [`editor`], as a file that only the user can read.
pub fn edit(text: &str) -> io::Result<Edited> {
    let path = env::temp_dir().join(format!("zpoly-{:016x}.iscc", RandomState::new().hash_one(())));
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create_new(true).open(&path)?;
    let edited = edit_file(file, &path, text);
    let _ = fs::remove_file(&path);
    edited
}

fn edit_file(mut file: fs::File, path: &Path, text: &str) -> io::Result<Edited> {
    if !text.is_empty() {
        writeln!(file, "{text}")?;
    }
    drop(file);
    let status = lending_the_terminal(|| shell_command(&editor()).arg(path).status())?;
    Ok(Edited { text: read_text(path)?.trim_end().into(), has_succeeded: status.success() })
}
