//! After how many iterations a loop does the same again, on other lines.
//!
//! Each value in the body gets an interval that holds it throughout some iterations, and a *drift*: what one period
//! adds to it. The period is right if it changes no trip count and no outcome of a test, and moves each access by
//! whole lines. Accesses that move differently must not share a line. Then a period only renames the lines.

use std::ops::RangeInclusive;

use zpoly_sets::num::Int;

use super::code::{Access, Form, Loop, Operation, Step, Test};

/// The longest period that is looked for.
const LONGEST: i64 = 1 << 16;

/// The period of `nest`, in iterations, while its iterator runs through `values` and those around it have the
/// values of `iterators`. `None` if none is found.
pub fn of(nest: &Loop, values: RangeInclusive<i64>, iterators: &[i64]) -> Option<i64> {
    let mut period = Int::ONE;
    while period <= LONGEST {
        let mut survey =
            Survey { iterators: iterators.iter().map(|&it| Motion::still(it)).collect(), sweeps: Vec::new() };
        let (least, most) = (Int::from(*values.start()), Int::from(*values.end()));
        survey.iterators[nest.iterator] = Motion { least, most, drift: &period * nest.step };
        match survey.steps(&nest.body) {
            Ok(()) => return period.to_i64(),
            Err(Mismatch::TooShortBy(factor)) => period *= factor,
            Err(Mismatch::Irregular) => break,
        }
    }
    None
}

/// Why a period is not right.
enum Mismatch {
    /// This multiple of it may be.
    TooShortBy(Int),
    Irregular,
}

#[derive(Clone)]
struct Motion {
    least: Int,
    most: Int,
    drift: Int,
}

/// Where an access goes.
struct Sweep {
    array: u32,
    line: Motion,
    column: Option<Motion>,
}

struct Survey {
    iterators: Vec<Motion>,
    sweeps: Vec<Sweep>,
}

impl Survey {
    fn steps(&mut self, steps: &[Step]) -> Result<(), Mismatch> {
        for step in steps {
            match step {
                Step::Loop(inner) => {
                    let (first, limit) = (self.form(&inner.first)?, self.form(&inner.limit)?);
                    if limit.most < first.least {
                        continue;
                    } else if limit.drift != first.drift {
                        return Err(Mismatch::Irregular);
                    }
                    self.iterators[inner.iterator] = Motion { most: limit.most, ..first };
                    self.steps(&inner.body)?;
                }
                Step::If { test, then, otherwise } => {
                    let outcome = self.test(test)?;
                    self.steps(if outcome == Some(false) { &[] } else { then })?;
                    self.steps(if outcome == Some(true) { &[] } else { otherwise })?;
                }
                Step::Access(access) => self.access(access)?,
            }
        }
        Ok(())
    }

    fn access(&mut self, access: &Access) -> Result<(), Mismatch> {
        let line = self.form(&access.offset)?.floor(access.cells_per_line)?;
        let column = access.column.as_ref().map(|(column, _)| self.form(column)).transpose()?;
        // The end of a row lies beside the start of the next, so the gap has to be on both sides.
        let is_left_of = |left: &Motion, right: &Motion| {
            let row = access.column.as_ref().map_or(0, |(_, row)| *row);
            &right.least - &left.most >= access.cells_per_line
                && &right.most - &left.least <= row - access.cells_per_line
        };
        for other in self.sweeps.iter().filter(|it| it.array == access.array && it.line.drift != line.drift) {
            let columns = column.as_ref().zip(other.column.as_ref());
            let is_beside = columns.is_some_and(|(a, b)| is_left_of(a, b) || is_left_of(b, a));
            if !(is_beside || line.most < other.line.least || other.line.most < line.least) {
                return Err(Mismatch::Irregular);
            }
        }
        self.sweeps.push(Sweep { array: access.array, line, column });
        Ok(())
    }

    /// The outcome, if it is always the same; `None` if it varies, but is the same a period later.
    fn test(&self, test: &Test) -> Result<Option<bool>, Mismatch> {
        let (tests, decisive) = match test {
            Test::All(tests) => (tests, false),
            Test::Any(tests) => (tests, true),
            Test::Holds(form) => {
                return match self.form(form)? {
                    Motion { least, most, .. } if least >= 0 || most < 0 => Ok(Some(least >= 0)),
                    Motion { drift, .. } if drift.is_zero() => Ok(None),
                    _ => Err(Mismatch::Irregular),
                };
            }
        };
        let mut outcome = Ok(Some(!decisive));
        for test in tests {
            match self.test(test) {
                Ok(Some(truth)) if truth == decisive => return Ok(Some(decisive)),
                Ok(Some(_)) => {}
                open => outcome = outcome.and(open),
            }
        }
        outcome
    }

    fn form(&self, form: &Form) -> Result<Motion, Mismatch> {
        let mut sum = Motion::still(form.constant);
        for (factor, iterator) in &form.iterators {
            sum.add(*factor, &self.iterators[*iterator]);
        }
        for (factor, operation) in &form.others {
            sum.add(*factor, &self.operation(operation)?);
        }
        Ok(sum)
    }

    fn operation(&self, operation: &Operation) -> Result<Motion, Mismatch> {
        match operation {
            Operation::Floor(dividend, divisor) => self.form(dividend)?.floor(*divisor),
            Operation::Remainder(dividend, divisor) => {
                let mut rest = self.form(dividend)?;
                rest.add(-divisor, &rest.floor(*divisor)?);
                Ok(Motion { least: rest.least.max(Int::ZERO), most: rest.most.min((divisor - 1).into()), ..rest })
            }
            Operation::Min(operands) => {
                let motions: Vec<Motion> = operands.iter().map(|it| self.form(it)).collect::<Result<_, _>>()?;
                let mut lowest = motions.iter().min_by_key(|it| &it.most).ok_or(Mismatch::Irregular)?.clone();
                let ceiling = lowest.most.clone();
                for rival in motions.into_iter().filter(|it| it.least < ceiling) {
                    if rival.drift != lowest.drift {
                        return Err(Mismatch::Irregular);
                    }
                    lowest.least = lowest.least.min(rival.least);
                }
                Ok(lowest)
            }
        }
    }
}

impl Motion {
    fn still(value: i64) -> Motion {
        Motion { least: value.into(), most: value.into(), drift: Int::ZERO }
    }

    fn add(&mut self, factor: i64, other: &Motion) {
        let (low, high) = if factor < 0 { (&other.most, &other.least) } else { (&other.least, &other.most) };
        self.least += low * factor;
        self.most += high * factor;
        self.drift += &other.drift * factor;
    }

    fn floor(&self, divisor: i64) -> Result<Motion, Mismatch> {
        let divisor = &Int::from(divisor);
        if !self.drift.is_multiple_of(divisor) {
            return Err(Mismatch::TooShortBy(divisor.div_floor(&divisor.gcd(&self.drift))));
        }
        let [least, most, drift] = [&self.least, &self.most, &self.drift].map(|it| it.div_floor(divisor));
        Ok(Motion { least, most, drift })
    }
}
