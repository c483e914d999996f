//! Runs the system's C preprocessor: `cc -E`, or the compiler that `CC` names.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{ChildStdout, Command, Stdio};

use super::patient::Patient;

/// Macros can multiply a text without end.
const LONGEST_OUTPUT: u64 = 1 << 28;

/// `None` if no compiler is installed.
pub fn run(path: &Path, flags: &[String]) -> io::Result<Option<String>> {
    let compiler = std::env::var("CC").unwrap_or_default();
    let mut words = compiler.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or("cc"));
    // A name that starts with `-` or `@` would be taken for options.
    let is_ambiguous = path.to_string_lossy().starts_with(['-', '@']);
    let path = if is_ambiguous { Path::new(".").join(path) } else { path.into() };
    command.args(words).args(["-E", "-x", "c"]).args(flags).arg(path);
    let mut complaints = tempfile::tempfile()?;
    let mut child = match command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(complaints.try_clone()?).spawn() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        spawned => spawned?,
    };
    let output = read_output(child.stdout.take().expect("the output is piped"));
    if output.is_err() {
        child.kill()?;
    }
    let (status, output) = (child.wait()?, output?);
    if status.success() {
        return Ok(Some(output));
    }
    let mut complaint = Vec::new();
    complaints.rewind()?;
    complaints.read_to_end(&mut complaint)?;
    let complaint = String::from_utf8_lossy(&complaint);
    let first_error = complaint.lines().find(|line| line.contains("error")).or(complaint.lines().next());
    Err(io::Error::other(first_error.unwrap_or("the C preprocessor failed")))
}

fn read_output(pipe: ChildStdout) -> io::Result<String> {
    let file: File = cfg_select! {
        windows => std::os::windows::io::OwnedHandle::from(pipe).into(),
        _ => std::os::fd::OwnedFd::from(pipe).into(),
    };
    let mut bytes = Vec::new();
    if Patient(file).take(LONGEST_OUTPUT).read_to_end(&mut bytes)? as u64 == LONGEST_OUTPUT {
        return Err(io::Error::other(format!("its macros make it larger than {} megabytes", LONGEST_OUTPUT >> 20)));
    }
    Ok(String::from_utf8_lossy(&bytes).into())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn headers_and_flags_define_macros_and_a_failure_names_its_place() {
        let folder = tempfile::tempdir().unwrap();
        let source = folder.path().join("kernel.txt");
        std::fs::write(folder.path().join("sizes.h"), "#define M (N + 1)\n").unwrap();
        std::fs::write(&source, "#include \"sizes.h\"\n#pragma scop\nint a[M];\n").unwrap();
        let text = run(&source, &["-DN=8".into()]).unwrap().unwrap();
        assert!(text.contains("#pragma scop\nint a[(8 + 1)];") && text.contains("kernel.txt\""), "{text}");

        std::fs::write(&source, "\n#include \"lost.h\"\n").unwrap();
        let complaint = run(&source, &[]).unwrap_err().to_string();
        assert!(complaint.contains("kernel.txt:2") && complaint.contains("lost.h"), "{complaint}");
    }
}
