//! Terms and conditions to sets.
//!
//! A term is split into the *cases* on which it is affine in the columns and in floors. The split starts
//! from the iterations that evaluate the term, so cases that cannot occur are dropped at once: `i / 2`
//! has one case where `i >= 0` is known, and two elsewhere.

use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, coalesce, is_subset, subtract};

use super::bits::{combined, is_nonzero, range};
use super::term::{Atom, Condition, Term};
use crate::from_c::options::Corners;
use crate::from_c::types::IntegerType;

/// The most cases that one term or condition may have.
const MOST_CASES: usize = 1000;
/// Parameters up to this size are *moderate*. It exceeds the range of `short`.
const LARGEST_MODERATE: i64 = 1 << 17;
/// Moderate parameters from this size on are *typical*.
const LEAST_TYPICAL: i64 = 64;

/// Values of the parameters for which the model does not hold.
pub struct Exclusion {
    /// Over all columns. Only the parameters matter.
    pub sets: Vec<Conjunct>,
    /// Whether none of them is moderate.
    pub is_remote: bool,
    /// What happens there, and the token at which it does.
    pub cause: String,
    pub token: usize,
}

/// When something happens that the plain model does not allow for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Violation {
    Never,
    /// Only if a parameter is very large.
    Remote,
    /// Only if a parameter is small or negative.
    Corner,
    Typical,
}

pub struct Solver {
    /// The types of the parameters, which are the first columns.
    pub params: Vec<IntegerType>,
    pub corners: Corners,
    /// Whether the counters are not bounded yet, so that their large values say nothing.
    pub is_provisional: bool,
    /// The first token of what is being modelled.
    pub token: usize,
    pub exclusions: Vec<Exclusion>,
}

/// Where a condition holds, and where it does not.
pub type Sides = (Vec<Conjunct>, Vec<Conjunct>);

/// `set` where `row >= 0`, unless that is empty.
fn restricted(set: &Conjunct, row: Row) -> Result<Option<Conjunct>> {
    let mut part = set.clone();
    part.add_inequality(row);
    Ok((!part.is_empty()?).then_some(part))
}

/// `set` where `row >= 0`, and where not. If one side is empty, the other is `set` itself.
pub(super) fn halves(set: Conjunct, row: &Row) -> Result<[Option<Conjunct>; 2]> {
    Ok(match (restricted(&set, row.clone())?, restricted(&set, row.complement())?) {
        (Some(_), None) => [Some(set), None],
        (None, Some(_)) => [None, Some(set)],
        (holds, fails) => [holds, fails],
    })
}

fn check_count(cases: usize) -> Result<()> {
    if cases > MOST_CASES {
        return Err(Error::too_large(format!("a bound, condition or subscript has more than {MOST_CASES} cases")));
    }
    budget::check()
}

impl Solver {
    pub fn new(params: Vec<IntegerType>, corners: Corners, token: usize) -> Solver {
        Solver { params, corners, is_provisional: false, token, exclusions: Vec::new() }
    }

    /// Disjoint parts of `set`, each with the form that `term` has there. The columns of `set` keep their meaning.
    pub fn cases(&mut self, term: &Term, set: Conjunct) -> Result<Vec<(Conjunct, Row)>> {
        let mut cases = vec![(set, term.linear.clone())];
        for (factor, atom) in &term.atoms {
            for (set, sum) in std::mem::take(&mut cases) {
                cases.extend(self.atom(atom, set)?.into_iter().map(|(set, row)| (set, &sum + &row.scaled(factor))));
                check_count(cases.len())?;
            }
        }
        Ok(cases)
    }

    fn atom(&mut self, atom: &Atom, set: Conjunct) -> Result<Vec<(Conjunct, Row)>> {
        budget::check()?;
        let floor = |mut set: Conjunct, row: Row, divisor: &Int| {
            let floor = set.floor_of(row, divisor.clone());
            (set, floor)
        };
        let mut cases = Vec::new();
        match atom {
            Atom::Floor(term, divisor) => {
                cases.extend(self.cases(term, set)?.into_iter().map(|(set, row)| floor(set, row, divisor)));
            }
            Atom::Quotient(term, divisor) => {
                for (set, row) in self.cases(term, set)? {
                    let [positive, negative] = halves(set, &row)?;
                    cases.extend(positive.map(|set| floor(set, row.clone(), divisor)));
                    cases.extend(negative.map(|set| floor(set, &(&row + divisor) - 1, divisor)));
                }
            }
            Atom::Least(first, second) => {
                for (set, a) in self.cases(first, set)? {
                    for (set, b) in self.cases(second, set)? {
                        let sides = halves(set, &(&b - &a))?.into_iter().zip([a.clone(), b]);
                        cases.extend(sides.filter_map(|(set, row)| Some((set?, row))));
                    }
                }
            }
            Atom::Choice(condition, then, otherwise) => {
                let (holds, fails) = self.split(condition, &[set])?;
                for (sets, term) in [(holds, then), (fails, otherwise)] {
                    for set in sets {
                        cases.extend(self.cases(term, set)?);
                    }
                }
            }
            Atom::Bitwise(operator, first, second) => {
                for (set, a) in self.cases(first, set)? {
                    for (set, b) in self.cases(second, set)? {
                        cases.extend(combined(*operator, set, &a, &b)?);
                    }
                }
            }
            Atom::IsNonzero(term) => {
                for (set, row) in self.cases(term, set)? {
                    cases.extend(is_nonzero(set, &row)?);
                }
            }
            Atom::Shifted(term, of_type) => {
                for (set, row) in self.cases(term, set)? {
                    match range(&set, &row)? {
                        Some((least, most)) if least < of_type.least() || most > of_type.greatest() => {
                            cases.extend(self.wrapped(set, row, *of_type)?);
                        }
                        _ => cases.push((set, row)),
                    }
                }
            }
            Atom::Wrapped(term, of_type) => {
                for (set, row) in self.cases(term, set)? {
                    cases.extend(self.wrapped(set, row, *of_type)?);
                }
            }
        }
        Ok(cases)
    }

    /// The cases of `row`, reduced to the range of a type. Mostly it is in that range already.
    fn wrapped(&mut self, mut set: Conjunct, row: Row, of_type: IntegerType) -> Result<Vec<(Conjunct, Row)>> {
        const CAUSE: &str = "an integer wraps around";
        let (above_least, modulus) = (&row - &of_type.least(), of_type.modulus());
        if self.rules_out(&set, &row - &(of_type.greatest() + Int::ONE), CAUSE)? {
            if self.rules_out(&set, above_least.complement(), CAUSE)? {
                return Ok(vec![(set, row)]);
            }
            if self.rules_out(&set, (&above_least + &modulus).complement(), CAUSE)? {
                let sides = halves(set, &above_least)?.into_iter().zip([row.clone(), &row + &modulus]);
                return Ok(sides.filter_map(|(set, row)| Some((set?, row))).collect());
            }
        }
        let turns = set.floor_of(above_least, modulus.clone());
        Ok(vec![(set, row - turns.scaled(&modulus))])
    }

    /// Whether the model may take `row >= 0` never to hold on `set`. If that needs an exclusion, it is made.
    pub fn rules_out(&mut self, set: &Conjunct, row: Row, cause: &str) -> Result<bool> {
        let mut wrong = set.clone();
        wrong.add_inequality(row);
        let wrong = vec![wrong];
        match self.violation(&wrong)? {
            Violation::Never => {}
            Violation::Remote => self.exclude(wrong, true, cause),
            Violation::Corner if self.corners == Corners::Exclude => self.exclude(wrong, false, cause),
            Violation::Corner | Violation::Typical => return Ok(false),
        }
        Ok(true)
    }

    pub fn exclude(&mut self, sets: Vec<Conjunct>, is_remote: bool, cause: &str) {
        if !self.is_provisional {
            self.exclusions.push(Exclusion { sets, is_remote, cause: cause.into(), token: self.token });
        }
    }

    /// For which parameters one of `sets` has a point.
    pub fn violation(&self, sets: &[Conjunct]) -> Result<Violation> {
        let mut found = Violation::Never;
        let boxes = [
            (None, Violation::Remote),
            (Some(-LARGEST_MODERATE), Violation::Corner),
            (Some(LEAST_TYPICAL), Violation::Typical),
        ];
        for (least, violation) in boxes {
            let mut is_met = false;
            for set in sets {
                is_met = is_met || !self.within_box(set.clone(), least).is_empty()?;
            }
            if !is_met {
                break;
            }
            found = violation;
        }
        Ok(found)
    }

    /// Whether some typical parameters are left if those of `sets` are excluded too.
    pub fn leaves_typical(&self, sets: &[Conjunct]) -> Result<bool> {
        let excluded = self.exclusions.iter().flat_map(|exclusion| &exclusion.sets).chain(sets);
        let excluded = self.on_parameters(excluded);
        let typical = self.within_box(Conjunct::universe(self.params.len()), Some(LEAST_TYPICAL));
        Ok(!is_subset(&Vec::from_iter(typical.simplified()), &excluded)?)
    }

    /// A simple condition on the parameters that rules `exclusion` out. Its parts that only small parameters
    /// meet are dropped, so that it reads `m <= n`, and not `m <= n or n <= 0`.
    pub fn condition_against(&self, exclusion: &Exclusion) -> Result<Vec<Conjunct>> {
        let allowed =
            coalesce(&subtract(&[Conjunct::universe(self.params.len())], &self.on_parameters(&exclusion.sets))?)?;
        let mut typical = Vec::new();
        for set in allowed.iter().filter(|_| !exclusion.is_remote) {
            if self.violation(std::slice::from_ref(set))? == Violation::Typical {
                typical.push(set.clone());
            }
        }
        Ok(if typical.is_empty() { allowed } else { typical })
    }

    /// The parameters for which one of `sets` has a point.
    fn on_parameters<'s>(&self, sets: impl IntoIterator<Item = &'s Conjunct>) -> Vec<Conjunct> {
        sets.into_iter().filter_map(|set| set.project_out(self.params.len()..set.dims()).simplified()).collect()
    }

    /// `set` where each parameter has a value of its type, and with `least` a moderate one from there on.
    fn within_box(&self, mut set: Conjunct, least: Option<i64>) -> Conjunct {
        for column in 0..set.dims() {
            let range = match (self.params.get(column), least) {
                (Some(of_type), None) => of_type.least()..=of_type.greatest(),
                (Some(of_type), Some(least)) => {
                    let least = of_type.least().max(least.into()).min(of_type.greatest());
                    least..=of_type.greatest().min(LARGEST_MODERATE.into())
                }
                (None, Some(_)) if self.is_provisional => (-LARGEST_MODERATE).into()..=LARGEST_MODERATE.into(),
                (None, _) => continue,
            };
            set.add_inequality(Row::var(column) - range.start());
            set.add_inequality(-Row::var(column) + range.end());
        }
        set
    }

    /// The parts of `sets` where `condition` holds and where it fails.
    pub fn split(&mut self, condition: &Condition, sets: &[Conjunct]) -> Result<Sides> {
        check_count(sets.len())?;
        Ok(match condition {
            Condition::Constant(true) => (sets.to_vec(), Vec::new()),
            Condition::Constant(false) => (Vec::new(), sets.to_vec()),
            Condition::Not(inner) => {
                let (holds, fails) = self.split(inner, sets)?;
                (fails, holds)
            }
            Condition::And(first, second) => {
                let (passed, failed) = self.split(first, sets)?;
                let (holds, fails) = self.split(second, &passed)?;
                (holds, [failed, fails].concat())
            }
            Condition::AtLeastZero(term) => match without_least(term) {
                Some(both) => self.split(&both, sets)?,
                None => self.compare(term, false, sets)?,
            },
            Condition::Zero(term) => self.compare(term, true, sets)?,
        })
    }

    /// Splits by `term = 0` if `is_equality`, and else by `term >= 0`.
    fn compare(&mut self, term: &Term, is_equality: bool, sets: &[Conjunct]) -> Result<Sides> {
        let (mut holds, mut fails) = Sides::default();
        for set in sets {
            for (set, row) in self.cases(term, set.clone())? {
                let [mut inside, below] = halves(set, &row)?;
                fails.extend(below);
                if let Some(set) = inside.take_if(|_| is_equality) {
                    let [zero, above] = halves(set, &-&row)?;
                    inside = zero;
                    fails.extend(above);
                }
                holds.extend(inside);
            }
        }
        Ok((holds, fails))
    }
}

/// `min(a, b) + rest >= 0` as two conditions that both have to hold, which needs no cases.
fn without_least(term: &Term) -> Option<Condition> {
    term.atoms.iter().enumerate().find_map(|(position, (factor, atom))| {
        let Atom::Least(a, b) = &**atom else { return None };
        let mut rest = term.clone();
        rest.atoms.remove(position);
        let [a, b] = [a, b].map(|operand| Condition::at_least_zero(rest.plus(&operand.times(factor))));
        factor.is_positive().then(|| a.and(b))
    })
}
