//! Generates random cases over zpoly's operators, and judges each answer by brute force.
//!
//! ```sh
//! cargo run --release --example brute_force -- --count 1000000 --seed 1
//! ```
//!
//! The judge shares no code with zpoly. An operand is made together with the list of its points,
//! for a few values of the parameters, and an operator is applied to such lists as its definition
//! says. zpoly gets the operands as text, and its answer is read from the JSON that it prints.

mod families;
mod judge;
mod operands;
mod trial;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use clap::Parser;
use clap::builder::PossibleValuesParser;

use families::{FAMILIES, Family};
use trial::{Fault, Trial, Verdict};

/// The polls that a case may take by default: about a second's work.
const BUDGET: u64 = 2_000_000;

/// Judges zpoly's answers to random cases by brute force.
#[derive(Parser)]
struct Arguments {
    /// How many cases to run.
    #[arg(long, default_value_t = 10_000)]
    count: u32,
    /// Each seed has its own cases.
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// The number of the first case. With `--count 1`, this repeats one case.
    #[arg(long, default_value_t = 0)]
    first: u32,
    /// Runs only cases of this kind.
    #[arg(long, value_parser = PossibleValuesParser::new(FAMILIES.iter().map(|family| family.name)))]
    family: Option<String>,
    /// How often a case may poll its host. A case that needs more fails.
    #[arg(long, default_value_t = BUDGET)]
    budget: u64,
}

struct Outcome {
    family: &'static Family,
    trial: Trial,
    verdict: Verdict,
}

fn run_case(seed: u32, number: u32, family: Option<&str>, budget: u64) -> Outcome {
    let mut trial = Trial::new(u64::from(seed) << 32 | u64::from(number), budget);
    let by_chance = families::choose(&mut trial.rng);
    let family = FAMILIES.iter().find(|it| Some(it.name) == family).unwrap_or(by_chance);
    let verdict = catch_unwind(AssertUnwindSafe(|| (family.run)(&mut trial))).unwrap_or(Err(Fault::Panic));
    Outcome { family, trial, verdict }
}

/// A failed case as a script that zpoly runs.
fn report(seed: u32, number: u32, Outcome { family, trial, verdict }: &Outcome) -> Option<String> {
    let fault = verdict.as_ref().err()?;
    Some(format!("# --seed {seed} --first {number} --count 1 --family {}\n# {fault}\n{}", family.name, trial.script()))
}

#[derive(Default)]
struct Tally {
    cases: u64,
    failures: u64,
    polls: u64,
    most_polls: u64,
}

fn main() -> ExitCode {
    let Arguments { count, seed, first, family, budget } = Arguments::parse();
    let mut tallies = BTreeMap::<_, Tally>::new();
    let progress = indicatif::ProgressBar::new(count.into());
    for number in (first..=u32::MAX).take(count as usize) {
        let outcome = run_case(seed, number, family.as_deref(), budget);
        let tally = tallies.entry(outcome.family.name).or_default();
        tally.cases += 1;
        tally.polls += outcome.trial.polls();
        tally.most_polls = tally.most_polls.max(outcome.trial.polls());
        if let Some(report) = report(seed, number, &outcome) {
            tally.failures += 1;
            progress.suspend(|| println!("{report}"));
        }
        progress.inc(1);
    }
    progress.finish_and_clear();
    println!("# {:<18}{:>9}{:>9}{:>12}{:>12}", "family", "cases", "failed", "mean polls", "most polls");
    for Family { name, .. } in FAMILIES {
        if let Some(Tally { cases, failures, polls, most_polls }) = tallies.get(name) {
            println!("# {name:<18}{cases:>9}{failures:>9}{:>12}{most_polls:>12}", polls / cases);
        }
    }
    let failures: u64 = tallies.values().map(|tally| tally.failures).sum();
    println!("# {failures} of {count} cases failed");
    ExitCode::from(u8::from(failures > 0))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// The operators that only show or name a value, and so have no meaning to judge.
    const UNJUDGED: [&str; 5] = ["plot", "report", "statistics", "table", "typeof"];

    #[test]
    fn the_first_cases_pass_and_use_every_operator() {
        let mut words = BTreeSet::new();
        for (family, number) in
            FAMILIES.iter().flat_map(|family| (0..100.max(10 * family.weight)).map(move |number| (family, number)))
        {
            let outcome = run_case(0, number, Some(family.name), BUDGET);
            if let Some(report) = report(0, number, &outcome) {
                panic!("{report}");
            }
            words.extend(words_in(outcome.trial.script()).map(String::from));
        }
        let headings = include_str!("../../docs/operators.md").lines().filter_map(|line| line.strip_prefix("### "));
        let operators = headings.filter_map(|heading| heading.split(", ").next()).flat_map(words_in);
        let unused: BTreeSet<_> = operators.filter(|word| !words.contains(*word)).collect();
        assert_eq!(unused, UNJUDGED.into());
    }

    /// Each is one of a kind that needs a method of its own: a case for each tightest bound, slices in the place
    /// of cones, a limit on a shadow, a side of a box with quantifiers, the definition of an optimum, and accesses
    /// or products without the disjuncts that others cover. Then come a count that keeps its existentials,
    /// a limit on rounding (twice), a limit on the sums of a closure, and a quotient that is constant.
    #[test]
    fn cases_with_many_floors_or_disjuncts_pass() {
        let cases = [
            ("counts", 2, 740_731),
            ("counts", 2, 561_315),
            ("closures", 2, 490_420),
            ("hulls", 2, 230_369),
            ("sets", 1, 805_689),
            ("transformations", 5, 93_424),
            ("scops", 1, 164_895),
            ("counts", 2, 307_406),
            ("maps", 2, 552_828),
            ("dataflow", 2, 206_820),
            ("closures", 2, 699_411),
            ("formulas", 2, 23_122),
        ];
        for (family, seed, number) in cases {
            assert_eq!(report(seed, number, &run_case(seed, number, Some(family), BUDGET)), None);
        }
    }

    fn words_in(text: &str) -> impl Iterator<Item = &str> {
        text.split(|c: char| !c.is_ascii_alphabetic() && c != '_').filter(|word| !word.is_empty())
    }
}
