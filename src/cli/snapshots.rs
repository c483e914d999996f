//! `zpoly test`: compares what each script prints with the snapshot beside it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use colored::Colorize;
use similar::{ChangeTag, DiffOp, TextDiff};

use super::arguments::Options;
use super::console::Console;
use super::diagnostics::printable;
use super::run_named_file;
use crate::eval::files::{cause, read_text, replace};
use crate::eval::operators::equal;
use crate::eval::parse_literal;

pub fn test(paths: &[PathBuf], bless: bool, options: &Options, console: &mut Console) {
    let mut scripts = Vec::new();
    for path in paths {
        let before = scripts.len();
        match collect_scripts(path, &mut scripts) {
            Err(error) => console.error(&format!("cannot read `{}`: {}", path.display(), cause(&error)), None),
            Ok(()) if scripts.len() == before => {
                console.error(&format!("`{}` holds no `.iscc` file", path.display()), None)
            }
            Ok(()) => {}
        }
    }
    let failed = scripts.iter().filter(|script| !test_script(script, bless, options, console)).count();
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
        if entry.file_type()?.is_dir() || entry.path().extension() == Some("iscc".as_ref()) {
            collect_scripts(&entry.path(), scripts)?;
        }
    }
    Ok(())
}

/// Whether the script passes.
fn test_script(script: &Path, bless: bool, options: &Options, console: &mut Console) -> bool {
    let snapshot = script.with_extension("snap");
    if snapshot == script {
        console.error(&format!("`{}` is a snapshot, not a script", script.display()), None);
        return false;
    }
    // Messages name the file alone, so the snapshot does not depend on the working folder.
    let name = script.file_name().unwrap_or_default().to_string_lossy();
    let (actual, errors) = console.capture(|inner| _ = run_named_file(&mut options.evaluator(), &name, script, inner));
    let (passes, status, details) = match read_text(&snapshot) {
        Ok(expected) if expected.lines().eq(actual.lines()) => (true, "ok".green(), String::new()),
        _ if bless => match replace(&snapshot, &actual) {
            Ok(()) => (true, "blessed".yellow(), String::new()),
            Err(error) => {
                (false, "FAILED".red(), format!(": cannot write `{}`: {}", snapshot.display(), cause(&error)))
            }
        },
        Ok(expected) => (false, "FAILED".red(), differences(&expected, &actual, console)),
        Err(error) => (false, "FAILED".red(), format!(": cannot read `{}`: {}", snapshot.display(), cause(&error))),
    };
    let remark = match errors {
        1 if passes => " (its snapshot holds an error)".into(),
        2.. if passes => format!(" (its snapshot holds {errors} errors)"),
        _ => String::new(),
    };
    console.print(&format!("{status} {}{remark}{details}", printable(&script.to_string_lossy())));
    passes
}

/// A diff whose lines each start with a newline.
fn differences(expected: &str, actual: &str, console: &Console) -> String {
    let (old, new): (Vec<_>, Vec<_>) = (expected.lines().collect(), actual.lines().collect());
    let diff = TextDiff::from_slices(&old, &new);
    let mut out = String::new();
    for group in diff.grouped_ops(2) {
        out += &format!("\n{}", format!("@@ line {} @@", group[0].old_range().start + 1).cyan());
        for operation in &group {
            for change in diff.iter_changes(operation) {
                let line = printable(change.value());
                let line = match change.tag() {
                    ChangeTag::Equal => format!("  {line}").normal(),
                    ChangeTag::Delete => format!("- {line}").red(),
                    ChangeTag::Insert => format!("+ {line}").green(),
                };
                out += &format!("\n{line}");
                if let (DiffOp::Replace { old_index, new_index, .. }, Some(index)) = (*operation, change.new_index())
                    && let Some(before) = old[operation.old_range()].get(index - new_index)
                    && is_same_value(before, new[index], console)
                {
                    let line_number = old_index + index - new_index + 1;
                    out += &format!(
                        "\n{}",
                        format!("  (the same set as on line {line_number}, spelt differently)").dimmed()
                    );
                }
            }
        }
    }
    out
}

fn is_same_value(before: &str, after: &str, console: &Console) -> bool {
    console.watchdog.start();
    let is_same = match (parse_literal("", before), parse_literal("", after)) {
        (Ok(before), Ok(after)) => equal(&before, &after) == Ok(Some(true)),
        _ => false,
    };
    console.watchdog.stop();
    is_same
}
