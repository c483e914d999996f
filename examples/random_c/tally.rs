//! Counts verdicts, in all and for each feature.

use std::collections::BTreeMap;

use crate::generate::Program;
use crate::run::Verdict;

#[derive(Default)]
struct Counts {
    programs: u32,
    /// Those that were rewritten and passed.
    rewritten: u32,
    failed: u32,
}

impl Counts {
    fn add(&mut self, verdict: &Verdict) {
        self.programs += 1;
        self.rewritten += u32::from(matches!(verdict, Verdict::Same));
        self.failed += u32::from(matches!(verdict, Verdict::Failed(_)));
    }
}

#[derive(Default)]
pub struct Tally {
    all: Counts,
    by_feature: BTreeMap<&'static str, Counts>,
}

impl Tally {
    pub fn add(&mut self, program: &Program, verdict: &Verdict) {
        self.all.add(verdict);
        let none = program.features.is_empty().then_some("(none)");
        for name in program.features.iter().map(|feature| feature.name).chain(none) {
            self.by_feature.entry(name).or_default().add(verdict);
        }
    }

    pub fn has_failures(&self) -> bool {
        self.all.failed > 0
    }

    pub fn table(&self) -> String {
        let mut table = format!("{:<36}{:>10}{:>10}{:>10}\n", "feature", "programs", "rewritten", "failed");
        for (name, Counts { programs, rewritten, failed }) in &self.by_feature {
            table += &format!("{name:<36}{programs:>10}{rewritten:>10}{failed:>10}\n");
        }
        table
    }

    pub fn summary(&self) -> String {
        let Counts { programs, rewritten, failed } = self.all;
        let passed = programs - failed;
        let share = 100.0 * f64::from(rewritten) / f64::from(passed.max(1));
        format!("{rewritten} of those that passed were rewritten ({share:.1}%)\n{passed} passed, {failed} failed")
    }
}
