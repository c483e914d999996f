//! Tests `zpoly optimize` as compilers are tested: on random C programs, which have to print the same before and after.
//!
//! ```sh
//! cargo build --release
//! cargo run --example random_c -- --count 10000 --seed 1
//! ```
//!
//! It only runs the `zpoly` program and the compilers, and shares no code with zpoly.

mod features;
mod generate;
mod run;
mod tally;

use std::io;
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use fastrand::Rng;

use generate::Program;
use run::{Compiler, Judge, Verdict};
use tally::Tally;

/// So many programs in a row have the same compiler, and are compiled together.
const BATCH: u32 = 40;

/// Compares random C programs with what `zpoly optimize` makes of them.
#[derive(Parser)]
struct Arguments {
    /// How many programs to run.
    #[arg(long, default_value_t = 1000)]
    count: u32,
    /// Each seed has its own programs.
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Prints the program with this number, and runs only that. The verdict goes to standard error.
    #[arg(long, value_name = "N")]
    only: Option<u32>,
    /// Gives each program this feature and no other.
    #[arg(long, hide_possible_values = true, value_parser = PossibleValuesParser::new(features::all().map(|it| it.name)))]
    feature: Option<String>,
    /// Prints the numbers for each feature too.
    #[arg(long)]
    by_feature: bool,
    /// The zpoly to test.
    #[arg(long, default_value = "target/release/zpoly")]
    program: PathBuf,
    /// The command for gcc.
    #[arg(long, default_value = "gcc")]
    gcc: String,
    /// The command for clang.
    #[arg(long, default_value = "clang-19")]
    clang: String,
    /// How many batches to run at once [default: one a core]
    #[arg(long)]
    jobs: Option<NonZero<usize>>,
}

impl Arguments {
    fn rng(&self, number: u32) -> Rng {
        Rng::with_seed(u64::from(self.seed) << 32 | u64::from(number)).fork()
    }

    fn generate(&self, number: u32) -> Program {
        let only = features::all().find(|feature| Some(feature.name) == self.feature.as_deref());
        generate::program(&mut self.rng(number), number, only)
    }

    fn compiler(&self, batch: u32) -> Compiler {
        Compiler::random(&mut self.rng(batch).fork(), &self.gcc, &self.clang)
    }

    /// A comment that says how to repeat a program.
    fn heading(&self, program: &Program) -> String {
        let feature = self.feature.as_ref().map(|name| format!(" --feature {name}")).unwrap_or_default();
        let features: Vec<&str> = program.features.iter().map(|feature| feature.name).collect();
        format!(
            "// --seed {} --only {}{feature}\n// features: {}\n// zpoly optimize {}\n// {} {}",
            self.seed,
            program.number,
            features.join(" "),
            program.zpoly_flags.join(" "),
            self.compiler(program.number / BATCH),
            program.compiler_flags.join(" "),
        )
    }

    /// Judges programs of one batch.
    fn judge(&self, programs: &[Program]) -> io::Result<Vec<Verdict>> {
        let (zpoly, compiler) = (std::path::absolute(&self.program)?, self.compiler(programs[0].number / BATCH));
        Judge::new(&zpoly, &compiler)?.verdicts(programs)
    }
}

fn run_one(arguments: &Arguments, number: u32) -> io::Result<Tally> {
    let programs = [arguments.generate(number)];
    // The heading comes last, so that lines have the numbers that they have in the test.
    println!("{}{}", programs[0].text, arguments.heading(&programs[0]));
    let (mut tally, verdicts) = (Tally::default(), arguments.judge(&programs)?);
    if let Verdict::Failed(cause) = &verdicts[0] {
        eprintln!("{cause}");
    }
    tally.add(&programs[0], &verdicts[0]);
    eprintln!("{}", tally.summary());
    Ok(tally)
}

fn run_all(arguments: &Arguments) -> io::Result<Tally> {
    let (next_batch, tally) = (AtomicU32::new(0), Mutex::new(Tally::default()));
    let progress = indicatif::ProgressBar::new(arguments.count.into());
    let work = || loop {
        let first = next_batch.fetch_add(1, Ordering::Relaxed).saturating_mul(BATCH);
        let numbers = (first..arguments.count).take(BATCH as usize);
        let programs: Vec<Program> = numbers.map(|number| arguments.generate(number)).collect();
        if programs.is_empty() {
            return io::Result::Ok(());
        }
        for (program, verdict) in programs.iter().zip(arguments.judge(&programs)?) {
            if let Verdict::Failed(cause) = &verdict {
                progress.suspend(|| println!("{}\n{cause}\n", arguments.heading(program)));
            }
            tally.lock().expect("no job has panicked").add(program, &verdict);
            progress.inc(1);
        }
    };
    let jobs = arguments.jobs.map_or_else(thread::available_parallelism, Ok)?;
    thread::scope(|scope| {
        let jobs: Vec<_> = (0..jobs.get()).map(|_| scope.spawn(work)).collect();
        jobs.into_iter().try_for_each(|job| job.join().expect("no job has panicked"))
    })?;
    progress.finish_and_clear();
    let tally = tally.into_inner().expect("no job has panicked");
    if arguments.by_feature {
        print!("{}", tally.table());
    }
    println!("{}", tally.summary());
    Ok(tally)
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    match arguments.only.map_or_else(|| run_all(&arguments), |number| run_one(&arguments, number)) {
        Ok(tally) => ExitCode::from(u8::from(tally.has_failures())),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
