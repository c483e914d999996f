//! `zpoly test`: compares what each script prints with the snapshot beside it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use colored::Colorize;
use similar::{ChangeTag, DiffOp, TextDiff};

use super::arguments::Options;
use super::console::Console;
use super::scripts;
use crate::eval::files::{cause, read_text, replace};
use crate::eval::operators::equal;
use crate::eval::{Script, parse_literal};
use crate::render::printable;

/// After this, a diff is no longer made as short as it could be.
const DIFF_PATIENCE: Duration = Duration::from_secs(2);

pub fn test(paths: &[PathBuf], bless: bool, options: &Options, console: &mut Console) {
    let mut scripts = Vec::new();
    for path in paths {
        let before = scripts.len();
        match collect_scripts(path, &mut scripts) {
            Err(error) => console.cannot_read(&path.to_string_lossy(), &error, None),
            Ok(()) if scripts.len() == before => {
                console.error(&format!("`{}` holds no `.iscc` file", path.display()), None)
            }
            Ok(()) => {}
        }
    }
    let mut failed = 0;
    for script in &scripts {
        let name = printable(&script.to_string_lossy());
        let line = match test_script(script, bless, options, console) {
            Ok(Passed { is_blessed, errors }) => {
                let remark = match errors {
                    0 => String::new(),
                    1 => " (its snapshot holds an error)".into(),
                    _ => format!(" (its snapshot holds {errors} errors)"),
                };
                format!("{} {name}{remark}", if is_blessed { "blessed".yellow() } else { "ok".green() })
            }
            Err(details) => {
                failed += 1;
                format!("{} {name}{details}", "FAILED".red())
            }
        };
        console.print(&line);
    }
    console.errors += failed;
    let advice = if failed > 0 && !bless { "; `--bless` accepts the new output" } else { "" };
    console.print(&format!("{} passed, {failed} failed{advice}", scripts.len() - failed));
}

/// A file stands for itself, and a folder for the `.iscc` files at any depth in it, by name.
fn collect_scripts(path: &Path, scripts: &mut Vec<PathBuf>) -> io::Result<()> {
    if !fs::metadata(path)?.is_dir() {
        scripts.push(path.into());
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        if entry.file_type()?.is_dir() {
            collect_scripts(&entry.path(), scripts)?;
        } else if entry.path().extension() == Some("iscc".as_ref()) {
            scripts.push(entry.path());
        }
    }
    Ok(())
}

struct Passed {
    is_blessed: bool,
    /// How many the script gave, as its snapshot expects.
    errors: usize,
}

/// A failure is the text that follows the script's name.
fn test_script(script: &Path, bless: bool, options: &Options, console: &Console) -> Result<Passed, String> {
    let cannot = |verb: &str, path: &Path, error: io::Error| {
        printable(&format!(": cannot {verb} `{}`: {}", path.display(), cause(&error)))
    };
    let snapshot = script.with_extension("snap");
    if snapshot == script {
        return Err(": this is a snapshot, and no script".into());
    }
    let mut file = File::open(script).map_err(|error| cannot("read", script, error))?;
    // Messages name the file alone, so the snapshot does not depend on the working folder.
    let name = script.file_name().unwrap_or_default().to_string_lossy();
    let (actual, errors) = console.capture(|inner| {
        let _ = scripts::run(&mut options.evaluator(), Script::in_file(&name, script), &mut file, inner);
    });
    match read_text(&snapshot) {
        Ok(expected) if expected.lines().eq(actual.lines()) => Ok(Passed { is_blessed: false, errors }),
        _ if bless => {
            replace(&snapshot, &actual).map_err(|error| cannot("write", &snapshot, error))?;
            Ok(Passed { is_blessed: true, errors })
        }
        Ok(expected) => Err(differences(&expected, &actual, console)),
        Err(error) => Err(cannot("read", &snapshot, error)),
    }
}

/// A diff whose lines each start with a newline.
fn differences(expected: &str, actual: &str, console: &Console) -> String {
    let (old, new): (Vec<_>, Vec<_>) = (expected.lines().collect(), actual.lines().collect());
    let diff = TextDiff::configure().timeout(DIFF_PATIENCE).diff_slices(&old, &new);
    let mut lines = Vec::new();
    for group in diff.grouped_ops(2) {
        lines.push(format!("@@ line {} @@", group[0].old_range().start + 1).cyan());
        for operation in &group {
            for change in diff.iter_changes(operation) {
                let line = printable(change.value());
                lines.push(match change.tag() {
                    ChangeTag::Equal => format!("  {line}").normal(),
                    ChangeTag::Delete => format!("- {line}").red(),
                    ChangeTag::Insert => format!("+ {line}").green(),
                });
                if let (DiffOp::Replace { old_index, new_index, .. }, Some(index)) = (*operation, change.new_index())
                    && let Some(before) = old[operation.old_range()].get(index - new_index)
                    && console.watchdog.timed(|| is_same_value(before, new[index]))
                {
                    let number = old_index + index - new_index + 1;
                    lines.push(format!("  (the same set as on line {number}, spelt differently)").dimmed());
                }
            }
        }
    }
    lines.iter().map(|line| format!("\n{line}")).collect()
}

fn is_same_value(before: &str, after: &str) -> bool {
    match (parse_literal("", before), parse_literal("", after)) {
        (Ok(before), Ok(after)) => equal(&before, &after) == Ok(Some(true)),
        _ => false,
    }
}
