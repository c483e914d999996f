//! One case: its random choices, its calculator, and the ways in which it can fail.

use std::fmt::Debug;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use fastrand::Rng;
use zpoly::{Calculator, Format, Host, Stop};

use crate::judge::Answer;
use crate::operands::Setting;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("wrong: {0}")]
    Wrong(String),
    #[error("refused: {0}")]
    Refused(String),
    #[error("over budget")]
    OverBudget,
    #[error("a panic")]
    Panic,
    #[error("the judge cannot decide: {0}")]
    Undecided(&'static str),
}

pub type Verdict<T = ()> = Result<T, Fault>;

pub fn require(holds: bool, complaint: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(Fault::Wrong(complaint())) }
}

pub fn require_equal<T: PartialEq + Debug>(found: T, expected: T) -> Verdict {
    require(found == expected, || format!("{found:?}, not {expected:?}"))
}

/// A host that counts work in polls, so that a case fails or passes on every machine alike.
struct Meter {
    polls: AtomicU64,
    budget: u64,
}

impl Host for Meter {
    fn stop(&self) -> Option<Stop> {
        (self.polls.fetch_add(1, Ordering::Relaxed) >= self.budget).then_some(Stop::Timeout)
    }
}

pub struct Trial {
    pub rng: Rng,
    pub setting: Setting,
    calculator: Calculator,
    meter: Arc<Meter>,
    script: String,
    /// How much of the script has run.
    done: usize,
    variables: usize,
}

impl Trial {
    pub fn new(seed: u64, budget: u64) -> Trial {
        let mut rng = Rng::with_seed(seed);
        let meter = Arc::new(Meter { polls: AtomicU64::new(0), budget });
        let (setting, calculator) = (Setting::random(&mut rng), Calculator::with_host(meter.clone()));
        Trial { rng, setting, calculator, meter, script: String::new(), done: 0, variables: 0 }
    }

    pub fn script(&self) -> &str {
        &self.script
    }

    pub fn polls(&self) -> u64 {
        self.meter.polls.load(Ordering::Relaxed)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    pub fn one_in(&mut self, times: u32) -> bool {
        self.rng.u32(..times) == 0
    }

    /// The name of a new variable that holds the expression's value.
    pub fn define(&mut self, expression: &str) -> String {
        self.variables += 1;
        self.script += &format!("X{} := {expression};\n", self.variables);
        format!("X{}", self.variables)
    }

    /// What zpoly prints for the expression.
    pub fn printed(&mut self, expression: &str, format: Format) -> Verdict<String> {
        self.script += &format!("{expression};\n");
        self.calculator.set_format(format);
        let statements = &self.script[std::mem::replace(&mut self.done, self.script.len())..];
        self.calculator.run(statements).map_err(|error| {
            if self.polls() > self.meter.budget { Fault::OverBudget } else { Fault::Refused(error.to_string()) }
        })
    }

    pub fn ask(&mut self, expression: &str) -> Verdict<Answer> {
        let json = self.printed(expression, Format::Json)?;
        serde_json::from_str(&json).map(Answer::new).map_err(|error| Fault::Wrong(format!("{error} in {json}")))
    }

    /// Like [`ask`](Self::ask), but now and then the value is printed and read back first.
    pub fn ask_or_reread(&mut self, expression: &str) -> Verdict<Answer> {
        let format = match self.rng.u32(..16) {
            0 => Format::Isl,
            1 => Format::Readable,
            _ => return self.ask(expression),
        };
        let text = self.printed(expression, format)?;
        self.ask(text.trim())
    }

    pub fn expect_truth(&mut self, expression: &str, expected: bool) -> Verdict {
        require_equal(self.ask(expression)?.truth()?, expected)
    }
}
