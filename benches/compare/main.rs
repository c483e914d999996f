//! Times zpoly on generated workloads, beside the `iscc` that the variable `ISCC` names.
//!
//! `cargo bench -- NAME...` runs the workloads whose names contain one of the words.
//! Each workload is one script in one process on one thread; the least of three runs counts.

mod layouts;
mod loops;
mod random;
mod scaling;

use std::fs::File;
use std::io::{Seek, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

const RUNS: usize = 3;
const PATIENCE: Duration = Duration::from_secs(10);

/// A name and a script.
type Workload = (String, String);

/// The least time that `command` takes on `script`; `None` if it fails or outlasts the patience.
fn measure(command: &mut Command, script: &mut File) -> Option<Duration> {
    let mut best = PATIENCE;
    for _ in 0..RUNS {
        script.rewind().expect("the script is a file");
        command.stdin(script.try_clone().expect("the script is open")).stdout(Stdio::null());
        let start = Instant::now();
        let mut child = command.spawn().expect("the program starts");
        let status = child.wait_timeout(PATIENCE).expect("the program is a child");
        best = best.min(start.elapsed());
        if status.is_none() {
            child.kill().and_then(|()| child.wait()).expect("the program can be ended");
        }
        status.filter(|status| status.success())?;
    }
    Some(best)
}

fn milliseconds(time: Option<Duration>) -> String {
    time.map_or("no answer".into(), |time| format!("{:.1}", time.as_secs_f64() * 1000.0))
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let mut zpoly = Command::new(env!("CARGO_BIN_EXE_zpoly"));
    zpoly.args(["--threads", "1", "--no-warnings"]);
    let mut iscc = std::env::var_os("ISCC").map(Command::new);
    println!("| Workload | zpoly, ms | iscc, ms | Ratio |\n|---|--:|--:|--:|");
    let start_up = ("start-up".into(), "{ [1] };".into());
    for (name, text) in random::workloads()
        .into_iter()
        .chain(loops::workloads())
        .chain(layouts::workloads())
        .chain(scaling::workloads())
        .chain([start_up])
    {
        if !words.is_empty() && !words.iter().any(|word| name.contains(word)) {
            continue;
        }
        let mut script = tempfile::tempfile().expect("there is a temporary folder");
        script.write_all(text.as_bytes()).expect("the script can be written");
        let ours = measure(&mut zpoly, &mut script);
        let theirs = iscc.as_mut().map(|iscc| measure(iscc, &mut script));
        let ratio = ours.zip(theirs.flatten()).map(|(ours, theirs)| format!("{:.1}", theirs.div_duration_f64(ours)));
        println!(
            "| {name} | {} | {} | {} |",
            milliseconds(ours),
            theirs.map(milliseconds).unwrap_or_default(),
            ratio.unwrap_or_default()
        );
    }
}

/// The results of `item(0)`, `item(1)`, …, with `separator` between them.
fn join(count: usize, separator: &str, item: impl FnMut(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}
