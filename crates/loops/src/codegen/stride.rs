//! Strides: the step of a loop, and changes of its variable that remove a step or align several.

use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};

use super::constraint::{Constraint, depends_on, has_floor_of};
use super::loop_domain::{LOWER, LoopDomain};
use super::scheduled_domain::Level;
use super::scope::Scope;
use super::statement_domain::StatementDomain;

/// The values `offset + k * step` for all integers `k`. The offset is free of the loop's column.
#[derive(Clone)]
pub struct Stride {
    pub offset: Row,
    /// 0 if an equality fixes the iterator.
    pub step: Int,
}

impl Stride {
    fn of(scope: &mut Scope, domain: &LoopDomain) -> Result<Stride> {
        let column = scope.column();
        if let Some(row) = domain.bounds.iter().find(|row| row.get(column).is_one() && domain.bounds.contains(&-*row)) {
            return Ok(Stride { offset: Row::var(column) - row, step: Int::ZERO });
        }
        let mut stride = Stride { offset: Row::zero(), step: Int::ONE };
        for equality in domain.statement.pending.iter().filter(|constraint| constraint.is_equality) {
            stride.refine(scope, equality.row.clone())?;
        }
        Ok(stride)
    }

    /// Keeps only the values at which `equality` can hold, whatever its floors of the column are.
    fn refine(&mut self, scope: &mut Scope, mut equality: Row) -> Result<()> {
        let column = scope.column();
        let is_floor = |other: &usize| has_floor_of(scope.set(), &Row::var(*other), column);
        let floors: Vec<usize> = equality.columns().filter(is_floor).collect();
        let modulus = floors.iter().fold(Int::ZERO, |modulus, &floor| modulus.gcd(&equality.take(floor)));
        let slope = equality.get(column) * &self.step;
        if modulus.is_zero() || slope.is_multiple_of(&modulus) {
            return Ok(());
        }
        // `slope * k + equality(offset)` is a multiple of the modulus.
        equality.substitute(column, &self.offset);
        let (common, inverse, _) = slope.extended_gcd(&modulus);
        let rest = scope.floor_of(equality, common.clone())?;
        self.offset.add_scaled(&-(inverse * &self.step), &rest);
        self.step *= modulus.div_floor(&common);
        self.reduce();
        Ok(())
    }

    /// Takes multiples of the step out of the offset.
    fn reduce(&mut self) {
        let step = &self.step;
        let terms = self.offset.terms().map(|(column, value)| (column, &value - value.div_round(step) * step));
        self.offset = Row::from_terms(terms) + &self.offset.offset().mod_floor(step);
    }

    /// The largest stride, with a positive step, that covers all domains.
    pub fn shared(scope: &mut Scope, domains: &[LoopDomain]) -> Result<Stride> {
        let strides = domains.iter().map(|domain| Stride::of(scope, domain)).collect::<Result<Vec<_>>>()?;
        let mut shared = strides[0].clone();
        for stride in &strides {
            let gap = &stride.offset - &shared.offset;
            shared.step = shared.step.gcd(&stride.step).gcd(&gap.content()).gcd(&gap.offset());
        }
        shared.step = shared.step.max(Int::ONE);
        shared.reduce();
        Ok(shared)
    }

    /// The constraint that `column` has one of the stride's values.
    pub fn constraint(&self, scope: &mut Scope, column: usize) -> Result<Constraint> {
        let mut row = Row::var(column) - &self.offset;
        let count = scope.floor_of(row.clone(), self.step.clone())?;
        row.add_scaled(&-&self.step, &count);
        Ok(Constraint { row, is_equality: true })
    }

    /// The first value that meets a lower bound on `column`, or the last that meets an upper one.
    pub fn nearest(&self, scope: &mut Scope, column: usize, bound: &Row) -> Result<Row> {
        let (slope, mut slack) = (bound.get(column), bound.clone());
        slack.substitute(column, &self.offset);
        let count = scope.floor_of(slack, slope.abs() * &self.step)?;
        Ok(&self.offset - count.scaled(&(&self.step * i64::from(slope.signum()))))
    }
}

/// Changes the loop's iterator if the domains share a step. Statements at `2i` and `2i + 1` are shifted
/// to the same iterations, where they run in that order. The step is divided out if that spares the
/// statements a division.
pub fn shift_and_scale<'a>(scope: &mut Scope, domains: Vec<LoopDomain<'a>>) -> Result<Vec<LoopDomain<'a>>> {
    let column = scope.column();
    let is_strided = |domain: &LoopDomain| domain.statement.pending.iter().any(|constraint| constraint.is_equality);
    if !domains.iter().any(is_strided) {
        return Ok(domains);
    }
    let strides = domains.iter().map(|domain| Stride::of(scope, domain)).collect::<Result<Vec<_>>>()?;
    let gap = |stride: &Stride| &stride.offset - &strides[0].offset;
    let step = strides.iter().fold(Int::ZERO, |step, stride| step.gcd(&stride.step).gcd(&gap(stride).content()));
    if step <= 1 || strides.iter().all(|stride| stride.step.is_zero()) {
        return Ok(domains);
    }
    // The domain that seems to start first is not shifted.
    let start = |index: usize| {
        let least = domains[index].side(column, LOWER).map(|row| -row.offset()).max()?;
        Some((strides[index].offset.offset() - &least).mod_floor(&step) + least)
    };
    let leader = (0..domains.len()).min_by_key(|&index| (strides[index].step.is_zero(), start(index)));
    let mut base = Stride { offset: strides[leader.unwrap_or(0)].offset.clone(), step };
    base.reduce();
    let lags: Vec<Int> = strides.iter().map(|it| (&it.offset - &base.offset).offset().mod_floor(&base.step)).collect();
    let origin = if domains.iter().all(|domain| divides_by(&domain.statement, scope.params, &base.step)) {
        Row::var(column).scaled(&base.step) + base.offset
    } else if lags.iter().any(|lag| !lag.is_zero()) {
        Row::var(column)
    } else {
        return Ok(domains);
    };
    let source = scope.clone();
    let mut statements: Vec<StatementDomain> = domains.iter().map(LoopDomain::to_statement).collect();
    for (statement, lag) in statements.iter_mut().zip(&lags) {
        statement.substitute(&source, scope, &(&origin + lag))?;
    }
    LoopDomain::all(scope, statements)
}

/// Whether the inner coordinates depend on the current one only through its quotient by `step`.
fn divides_by(statement: &StatementDomain, params: usize, step: &Int) -> bool {
    let current = statement.values.len() - 1;
    let inner = statement.scheduled.levels.iter().zip(params..).skip(current + 1 - params);
    let mut is_used = false;
    for (level, column) in inner {
        match level {
            Level::Fixed(value) if value.uses(current) => return false,
            Level::Fixed(_) => {}
            Level::Constrained(set) => {
                for row in set.system().rows().filter(|row| depends_on(set, row, current)) {
                    if has_floor_of(set, row, current) || !row.get(column).is_multiple_of(step) {
                        return false;
                    }
                    is_used = true;
                }
            }
        }
    }
    is_used
}
