//! `zpoly test`: compares what each script prints with the snapshot beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use colored::Colorize;
use similar::{ChangeTag, TextDiff};
use zpoly_sets::host;
use zpoly_sets::sorting::Sorting;

use super::arguments::Options;
use super::console::Console;
use super::scripts;
use super::spelling::say_the_same;
use crate::eval::Script;
use crate::eval::files::{cause, read_text};
use crate::render::{counted, printable};

/// After this, a diff is no longer made as short as it could be.
const DIFF_PATIENCE: Duration = Duration::from_secs(2);

/// What becomes of an output that differs from its snapshot.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// It passes if it only spells the same values differently.
    Values,
    /// It fails.
    Exact,
    /// It replaces the snapshot.
    Bless,
}

pub fn test(paths: &[PathBuf], mode: Mode, options: &Options, console: &mut Console) {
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
    let (mut failed, mut respelt) = (0, 0);
    for script in &scripts {
        let name = printable(&script.to_string_lossy());
        let line = match test_script(script, mode, options, console) {
            Ok(passed) => {
                respelt += passed.respelt;
                passed.line(&name)
            }
            Err(details) => {
                failed += 1;
                format!("{} {name}{details}", "FAILED".red())
            }
        };
        console.print(&line);
    }
    console.errors += failed;
    let mut summary = format!("{} passed, {failed} failed", scripts.len() - failed);
    if respelt > 0 {
        summary += &format!("; {} spelt differently", counted(respelt, "result"));
    }
    if failed > 0 && mode != Mode::Bless {
        summary += "; `--bless` accepts the new output";
    }
    console.print(&summary);
}

/// A file stands for itself, and a folder for the `.iscc` files at any depth in it, by name.
fn collect_scripts(path: &Path, scripts: &mut Vec<PathBuf>) -> io::Result<()> {
    if !fs::metadata(path)?.is_dir() {
        scripts.push(path.into());
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.order_by_key(fs::DirEntry::file_name);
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
    /// How many errors the script gave, which its snapshot expects.
    errors: usize,
    /// How many results are other spellings of those in the snapshot.
    respelt: usize,
}

impl Passed {
    fn line(&self, name: &str) -> String {
        let errors = match self.errors {
            0 => String::new(),
            1 => " (its snapshot holds an error)".into(),
            count => format!(" (its snapshot holds {count} errors)"),
        };
        let respelt = match self.respelt {
            0 => String::new(),
            count => format!(" ({} spelt differently)", counted(count, "result")),
        };
        format!("{} {name}{errors}{respelt}", if self.is_blessed { "blessed".yellow() } else { "ok".green() })
    }
}

/// A failure is the text that follows the script's name.
fn test_script(script: &Path, mode: Mode, options: &Options, console: &Console) -> Result<Passed, String> {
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
    let respelt = match read_text(&snapshot) {
        Ok(expected) if expected.lines().eq(actual.lines()) => 0,
        _ if mode == Mode::Bless => {
            host::current().write(&snapshot, actual.as_bytes()).map_err(|error| cannot("write", &snapshot, error))?;
            return Ok(Passed { is_blessed: true, errors, respelt: 0 });
        }
        Ok(expected) => Comparison::new(&expected, &actual, console).verdict(mode)?,
        Err(error) => return Err(cannot("read", &snapshot, error)),
    };
    Ok(Passed { is_blessed: false, errors, respelt })
}

/// The lines of a snapshot beside those that its script printed.
struct Comparison<'a> {
    old: Vec<&'a str>,
    new: Vec<&'a str>,
    /// For each new line that is another spelling of an old one, the index of that one.
    respelt: BTreeMap<usize, usize>,
}

impl<'a> Comparison<'a> {
    fn new(expected: &'a str, actual: &'a str, console: &Console) -> Comparison<'a> {
        let (old, new): (Vec<_>, Vec<_>) = (expected.lines().collect(), actual.lines().collect());
        let partners: Vec<(usize, usize)> = if old.len() == new.len() {
            (0..new.len()).zip(0..old.len()).collect()
        } else {
            diff(&old, &new).ops().iter().flat_map(|change| change.new_range().zip(change.old_range())).collect()
        };
        let is_respelt = |&(mine, theirs): &(usize, usize)| {
            new[mine] != old[theirs] && console.watchdog.timed(|| say_the_same(old[theirs], new[mine])) == Ok(true)
        };
        let respelt = partners.into_iter().filter(is_respelt).collect();
        Comparison { old, new, respelt }
    }

    /// The number of results that are spelt differently, or else the differences.
    fn verdict(mut self, mode: Mode) -> Result<usize, String> {
        if mode == Mode::Exact {
            return Err(self.differences());
        }
        // A schedule tree is one result on several lines.
        let goes_on = |line: &str| line.starts_with(' ') || line == "child:";
        let start = |&index: &usize| self.new[..=index].iter().rposition(|line| !goes_on(line));
        let results: BTreeSet<_> = self.respelt.keys().map(start).collect();
        for (mine, theirs) in std::mem::take(&mut self.respelt) {
            self.new[mine] = self.old[theirs];
        }
        if self.old == self.new { Ok(results.len()) } else { Err(self.differences()) }
    }

    /// A diff whose lines each start with a newline.
    fn differences(&self) -> String {
        let diff = diff(&self.old, &self.new);
        let mut lines = Vec::new();
        for group in diff.grouped_ops(2) {
            lines.push(format!("@@ line {} @@", group[0].old_range().start + 1).cyan());
            for change in group.iter().flat_map(|operation| diff.iter_changes(operation)) {
                let line = printable(change.value());
                lines.push(match change.tag() {
                    ChangeTag::Equal => format!("  {line}").trim_end().normal(),
                    ChangeTag::Delete => format!("- {line}").red(),
                    ChangeTag::Insert => format!("+ {line}").green(),
                });
                if let Some(index) = change.new_index().and_then(|index| self.respelt.get(&index)) {
                    lines.push(format!("  (the same value as on line {}, spelt differently)", index + 1).dimmed());
                }
            }
        }
        lines.iter().map(|line| format!("\n{line}")).collect()
    }
}

fn diff<'a>(old: &'a [&'a str], new: &'a [&'a str]) -> TextDiff<'a, 'a, str> {
    TextDiff::configure().timeout(DIFF_PATIENCE).diff_slices(old, new)
}
