//! What `explain` gives: a text for a reader, and proofs for a program.

use std::sync::Arc;

use zpoly_sets::num::Int;

use super::{Calculator, Error, Integer};

/// The steps behind the verdict of a test, or those of a projection. It prints as the calculator shows it.
///
/// ```
/// let mut calculator = zpoly::Calculator::new();
/// let explanation = calculator.explain("empty { [x] : 0 < 3x < 3 }")?;
/// assert_eq!(explanation.verdict(), Some(true));
///
/// let proof = &explanation.cases()[0];
/// assert!(proof.variables == ["x"] && proof.steps.len() == 2 && proof.is_valid());
/// assert!(explanation.to_string().contains("and x is an integer"));
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone)]
pub struct Explanation(pub(super) Arc<zpoly_proofs::Explanation>);

/// A proof that some inequalities have no integer solution.
///
/// A row `[a1, ..., an, c]` means `a1 x1 + ... + an xn + c >= 0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    /// The names of `x1` to `xn`.
    pub variables: Vec<String>,
    /// The constraints as they are written. An equality is two opposite rows.
    pub given: Vec<Vec<Integer>>,
    /// Each adds a row to a list that starts as `given`. The last row of each branch is a contradiction.
    pub steps: Vec<ProofStep>,
}

/// One step of a [`Proof`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProofStep {
    /// The positions of earlier rows, each with a positive factor. Their sum is divided by the gcd of its
    /// coefficients, and its constant is rounded down.
    Sum(Vec<(usize, Integer)>),
    /// Two branches. No step follows it.
    Split {
        /// It is at least 0 in the first branch, and at most -1 in the second.
        row: Vec<Integer>,
        /// The first branch.
        then: Vec<ProofStep>,
        /// The second branch.
        otherwise: Vec<ProofStep>,
    },
}

impl Calculator {
    /// What `explain` gives for `question`, such as `A <= B` or `project(S, "j")`, with the present variables.
    pub fn explain(&mut self, question: &str) -> Result<Explanation, Error> {
        let value = self.evaluate(&format!("explain {question}"))?;
        value.ok_or_else(|| Error::invalid("expected a question"))?.try_into()
    }
}

impl Explanation {
    /// The value of the test. A projection has none.
    pub fn verdict(&self) -> Option<bool> {
        self.0.verdict
    }

    /// A proof for each conjunction that has to be empty.
    pub fn cases(&self) -> Vec<Proof> {
        let public = |proof: &zpoly_proofs::Proof| Proof {
            variables: proof.variables.clone(),
            given: proof.given.iter().map(|row| integers(row)).collect(),
            steps: proof.steps.iter().map(ProofStep::of).collect(),
        };
        self.0.cases.iter().map(public).collect()
    }

    /// The value of each variable at a point that refutes the claim, if it shows one.
    pub fn witness(&self) -> Option<Vec<(&str, Integer)>> {
        Some(self.0.witness.as_ref()?.iter().map(|(name, value)| (name.as_str(), Integer(value.clone()))).collect())
    }
}

impl Proof {
    /// Whether zpoly's checker accepts it, as it has each proof that zpoly gives.
    pub fn is_valid(&self) -> bool {
        let (given, steps) = (self.given.iter().map(|row| ints(row)), self.steps.iter().map(ProofStep::inner));
        let proof =
            zpoly_proofs::Proof { variables: self.variables.clone(), given: given.collect(), steps: steps.collect() };
        super::unlimited(|| proof.check().is_ok())
    }
}

impl ProofStep {
    fn of(step: &zpoly_proofs::Step) -> ProofStep {
        match step {
            zpoly_proofs::Step::Sum(terms) => {
                ProofStep::Sum(terms.iter().map(|(at, it)| (*at, Integer(it.clone()))).collect())
            }
            zpoly_proofs::Step::Split { row, then, otherwise } => {
                let [then, otherwise] = [then, otherwise].map(|steps| steps.iter().map(ProofStep::of).collect());
                ProofStep::Split { row: integers(row), then, otherwise }
            }
        }
    }

    fn inner(&self) -> zpoly_proofs::Step {
        match self {
            ProofStep::Sum(terms) => {
                zpoly_proofs::Step::Sum(terms.iter().map(|(at, it)| (*at, it.0.clone())).collect())
            }
            ProofStep::Split { row, then, otherwise } => {
                let [then, otherwise] = [then, otherwise].map(|steps| steps.iter().map(ProofStep::inner).collect());
                zpoly_proofs::Step::Split { row: ints(row), then, otherwise }
            }
        }
    }
}

fn integers(row: &[Int]) -> Vec<Integer> {
    row.iter().cloned().map(Integer).collect()
}

fn ints(row: &[Integer]) -> Vec<Int> {
    row.iter().map(|entry| entry.0.clone()).collect()
}
