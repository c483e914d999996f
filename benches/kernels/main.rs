//! Times the C kernels in this folder as they are written and as `zpoly optimize` rewrites them.
//!
//! `cargo bench --bench kernels -- NAME...` runs those whose names contain one of the words. It needs gcc.
//! Each figure is a speed-up over the kernel as written; the least time of three runs counts.

use std::fs;
use std::path::Path;
use std::process::Command;

const RUNS: usize = 3;
const FLAGS: [&str; 4] = ["-O3", "-march=native", "-ffp-contract=off", "-fopenmp"];

/// What a command prints. It has to succeed.
fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?} does not start: {error}"));
    assert!(output.status.success(), "{command:?} fails: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// The digest of a program's result, and its least time in seconds.
fn measure(program: &Path, threads: usize) -> (String, f64) {
    let runs = (0..RUNS).map(|_| {
        let line = output(Command::new(program).env("OMP_NUM_THREADS", threads.to_string()));
        let (digest, seconds) = line.trim().split_once(' ').expect("a kernel prints a digest and a time");
        (digest.to_owned(), seconds.parse::<f64>().expect("the time is a number"))
    });
    runs.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a run")
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/kernels");
    let files = fs::read_dir(&folder).expect("the folder exists").flatten().map(|entry| entry.path());
    let mut kernels: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "c")).collect();
    kernels.sort();
    let scratch = tempfile::tempdir().expect("there is a temporary folder");
    let [rewritten, before, after] = ["fast.c", "before", "after"].map(|name| scratch.path().join(name));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    println!("{:<14}{:>10}{:>10}{:>12}", "kernel", "as written", "1 thread", format!("{cores} threads"));
    let mut all = Vec::new();
    for kernel in kernels {
        let name = kernel.file_stem().unwrap_or_default().to_string_lossy();
        if !words.is_empty() && !words.iter().any(|word| name.contains(word)) {
            continue;
        }
        output(Command::new(env!("CARGO_BIN_EXE_zpoly")).arg("optimize").arg(&kernel).arg("-o").arg(&rewritten));
        for (source, program) in [(&kernel, &before), (&rewritten, &after)] {
            output(Command::new("gcc").args(FLAGS).arg("-I").arg(&folder).arg(source).args(["-lm", "-o"]).arg(program));
        }
        let (digest, seconds) = measure(&before, 1);
        let gains = [1, cores].map(|threads| {
            let (new_digest, new_seconds) = measure(&after, threads);
            assert_eq!(new_digest, digest, "{name} computes other bits");
            seconds / new_seconds
        });
        println!("{name:<14}{seconds:>8.2} s{:>10.1}{:>12.1}", gains[0], gains[1]);
        all.push(gains);
    }
    let mean = |column: usize| (all.iter().map(|gains| gains[column].ln()).sum::<f64>() / all.len() as f64).exp();
    println!("{:<24}{:>10.1}{:>12.1}", "geometric mean", mean(0), mean(1));
}
