//! Times zpoly on generated workloads, beside the `iscc` that the variable `ISCC` names, and compares their answers.
//!
//! `cargo bench --bench compare -- NAME...` runs the workloads whose names contain one of the words.
//! Each workload is one script in one process on one thread; the least of five runs counts.

mod agreement;
mod applications;
mod caches;
mod layouts;
mod loops;
mod random;
mod scaling;

use std::fs::File;
use std::io::{Seek, Write};
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use agreement::Agreement;
use wait_timeout::ChildExt;

const RUNS: usize = 5;
const PATIENCE: Duration = Duration::from_secs(10);

struct Workload {
    name: String,
    script: String,
    agreement: Agreement,
}

impl Workload {
    /// A workload on which both programs have to give the same values.
    fn new(name: impl Into<String>, script: String) -> Workload {
        Workload { name: name.into(), script, agreement: Agreement::Equal }
    }

    fn with(self, agreement: Agreement) -> Workload {
        Workload { agreement, ..self }
    }
}

struct Run {
    time: Duration,
    printed: String,
}

enum NoAnswer {
    Failed,
    TimedOut,
}

/// The quickest run of `command` on `script`.
fn measure(command: &mut Command, script: &mut File) -> std::io::Result<Result<Run, NoAnswer>> {
    let mut best = Run { time: PATIENCE, printed: String::new() };
    for _ in 0..RUNS {
        let mut output = tempfile::tempfile()?;
        script.rewind()?;
        command.stdin(script.try_clone()?).stdout(output.try_clone()?);
        let start = Instant::now();
        let mut child = command.spawn()?;
        let status = child.wait_timeout(PATIENCE)?;
        best.time = best.time.min(start.elapsed());
        match status {
            Some(status) if status.success() => {}
            Some(_) => return Ok(Err(NoAnswer::Failed)),
            None => return child.kill().and_then(|()| child.wait()).map(|_| Err(NoAnswer::TimedOut)),
        }
        output.rewind()?;
        best.printed = std::io::read_to_string(output)?;
    }
    Ok(Ok(best))
}

/// A whole number with at most two digits that are not 0. More would not hold from run to run.
fn rounded(figure: f64) -> f64 {
    let unit = 10_f64.powf((figure.log10().floor() - 1.0).max(0.0));
    (figure / unit).round() * unit
}

fn milliseconds(run: &Result<Run, NoAnswer>) -> String {
    match run {
        Ok(run) => rounded(run.time.as_secs_f64() * 1000.0).to_string(),
        Err(NoAnswer::Failed) => "fails".into(),
        Err(NoAnswer::TimedOut) => format!("over {}", PATIENCE.as_millis()),
    }
}

fn main() -> std::io::Result<ExitCode> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let mut zpoly = Command::new(env!("CARGO_BIN_EXE_zpoly"));
    zpoly.args(["--threads", "1", "--no-warnings"]);
    let mut iscc = std::env::var_os("ISCC").map(Command::new);
    let start_up = vec![Workload::new("start-up", "{ [1] };".into())];
    let all = [
        random::workloads(),
        loops::workloads(),
        layouts::workloads(),
        applications::workloads(),
        scaling::workloads(),
        caches::workloads(),
        start_up,
    ];
    let is_wanted = |workload: &Workload| words.is_empty() || words.iter().any(|word| workload.name.contains(word));
    let mut status = ExitCode::SUCCESS;
    println!("| Workload | zpoly, ms | iscc, ms | Ratio | Answers |\n|---|--:|--:|--:|---|");
    for Workload { name, script: text, agreement } in all.into_iter().flatten().filter(is_wanted) {
        let mut script = tempfile::tempfile()?;
        script.write_all(text.as_bytes())?;
        let ours = measure(&mut zpoly, &mut script)?;
        let iscc = iscc.as_mut().filter(|_| agreement != Agreement::BeyondIscc);
        let theirs = iscc.map(|iscc| measure(iscc, &mut script)).transpose()?;
        let (mut ratio, mut verdict) = (String::new(), String::new());
        if let (Ok(ours), Some(Ok(theirs))) = (&ours, &theirs) {
            ratio = rounded(theirs.time.div_duration_f64(ours.time)).to_string();
            verdict = agreement.verdict(&ours.printed, &theirs.printed).unwrap_or_else(|difference| {
                status = ExitCode::FAILURE;
                difference
            });
        }
        let theirs = theirs.as_ref().map(milliseconds).unwrap_or_default();
        println!("| {name} | {} | {theirs} | {ratio} | {verdict} |", milliseconds(&ours));
    }
    Ok(status)
}

/// The results of `item(0)`, `item(1)`, …, with `separator` between them.
fn join(count: usize, separator: &str, item: impl FnMut(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}
