//! Runs other programs, with a limit on their time.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Finished {
    /// `None` if the time ran out.
    pub status: Option<ExitStatus>,
    pub output: String,
    pub errors: String,
}

impl Finished {
    pub fn code(&self) -> Option<i32> {
        self.status?.code()
    }

    /// The status, and the first line that names an error.
    pub fn complaint(&self) -> String {
        let status = self.status.map_or("out of time".to_string(), |status| status.to_string());
        let named = self.errors.lines().find(|line| line.to_lowercase().contains("error"));
        format!("{status}; {}", named.or(self.errors.trim().lines().next()).unwrap_or("no message"))
    }
}

pub fn run_in(folder: &Path, command: &mut Command) -> io::Result<Finished> {
    let (output, errors) = (folder.join("stdout"), folder.join("stderr"));
    command.current_dir(folder).stdin(Stdio::null()).stdout(File::create(&output)?).stderr(File::create(&errors)?);
    let named = |error: io::Error, command: &Command| io::Error::other(format!("{:?}: {error}", command.get_program()));
    let mut child = command.spawn().map_err(|error| named(error, command))?;
    let status = child.wait_timeout(PATIENCE)?;
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    let read = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ok(Finished { status, output: read(output)?, errors: read(errors)? })
}
