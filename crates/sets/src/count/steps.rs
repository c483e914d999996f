//! Rewrites floors that repeat with one period as a sum of steps, which undoes the identities among them.
//!
//! On each residue of a form `e` modulo `p`, the function is a polynomial. `floor((e + k)/p)` rises just at the
//! residue `-k`, so its multiple is the step that the function takes there. By Hermite's identity, those floors for
//! every `d`-th `k` add up to one floor with the denominator `d`, and all of them to `e`.
//!
//! A long period is not walked through. Between two residues at which a floor rises, the steps follow a polynomial
//! of low degree, so a few of them show whether all are the same.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Monomial, Polynomial, Quasi};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};
use crate::set::Floor;
use crate::sorting::Sorting;

/// The most residues in a row whose steps are written one by one.
const FEW_RESIDUES: i64 = 32;
/// The most times that the floors of a longer period may rise in it.
const MOST_RISES: i64 = 512;
/// The most terms of a function in which longer periods are examined.
const MOST_TERMS: usize = 200;
/// The least that a term with a floor adds to the [size](Quasi::size) of a function.
const LEAST_SIZE: usize = 5;

/// The residues of `form` modulo `period`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Cycle {
    period: i64,
    form: Row,
}

impl Cycle {
    /// The `t` for which `t * form / period` has the fractional part of the floor's linear part.
    /// In a long period, it has to be a floor of the form or of its negative.
    fn multiplier(&self, floor: &Floor) -> Option<i64> {
        let scale = self.period / floor.denominator.to_i64().filter(|denominator| self.period % denominator == 0)?;
        let target = floor.numerator.scaled(&scale.into());
        let fits = |t: &i64| (self.form.scaled(&(*t).into()) - &target).content().is_multiple_of(&self.period.into());
        if self.period <= FEW_RESIDUES { (1..self.period).find(fits) } else { [scale, -scale].into_iter().find(fits) }
    }
}

/// The cycle of each floor, and the joint one of those with parallel numerators, from the shortest.
pub fn cycles(function: &Quasi) -> Vec<Cycle> {
    let longest = if function.polynomial().terms().len() <= MOST_TERMS { i64::MAX / 4 } else { FEW_RESIDUES };
    let mut cycles = Vec::new();
    for floor in function.floors() {
        let parallel = function.floors().iter().filter(|other| other.numerator.is_parallel(&floor.numerator));
        let joint = parallel.fold(Int::ONE, |period, other| period.lcm(&other.denominator));
        let periods = [&floor.denominator, &joint].into_iter().filter_map(Int::to_i64);
        cycles
            .extend(periods.filter(|&it| it <= longest).map(|period| Cycle { period, form: floor.numerator.linear() }));
    }
    cycles.put_in_order();
    cycles.dedup();
    cycles
}

/// The function with the floors of `cycle` as a sum of multiples of `floor((form + k) / d)`, for divisors `d` of the
/// period. It is `None` if that cannot be shorter.
pub fn in_steps(function: &Quasi, cycle: &Cycle) -> Result<Option<Quasi>> {
    let Some(residues) = Residues::of(function, cycle)? else { return Ok(None) };
    let Some((usual, steps)) = residues.steps()? else { return Ok(None) };
    let Some(sums) = in_few_floors(steps, cycle.period, function.size() / LEAST_SIZE)? else { return Ok(None) };
    let mut floors = function.floor_table();
    let mut terms = vec![residues.polynomial(&residues.value(0))];
    for (k, denominator, step) in [(0, 1, usual)].into_iter().chain(sums) {
        let floor = floors.floor_of(&cycle.form + k, denominator.into());
        terms.push(residues.polynomial(&step).times(&(&floor).into())?);
    }
    Ok(Some(Quasi::new(&floors, terms.into_iter().sum())))
}

/// The same steps as multiples of `floor((form + k) / d)`, each after its `k` and `d`. A floor with the denominator
/// `period / count` stands for `count` steps. It is `None` if the multiples have more than `most_terms`.
fn in_few_floors(mut steps: Steps, period: i64, most_terms: usize) -> Result<Option<Vec<(i64, i64, Row)>>> {
    let (mut floors, mut terms) = (Vec::new(), 0);
    for count in (1..period.min(2 * steps.len() as i64 + 1)).rev().filter(|count| period % count == 0) {
        let denominator = period / count;
        let mut classes = Vec::from_iter(steps.keys().map(|k| k % denominator));
        classes.put_in_order();
        for class in classes.chunk_by(i64::eq).filter(|class| 2 * class.len() as i64 > count) {
            budget::check()?;
            let members = || (0..count).map(|index| class[0] + index * denominator);
            let (step, times) = commonest(&Vec::from_iter(members().filter_map(|k| steps.get(&k))));
            // It has to cancel more steps than it makes.
            if times as i64 > count - class.len() as i64 {
                members().for_each(|k| add_step(&mut steps, k, -&step));
                terms += step.columns().count();
                floors.push((class[0], denominator, step));
            }
            if terms > most_terms {
                return Ok(None);
            }
        }
    }
    Ok(Some(floors))
}

/// The steps that are not 0, by the `k` of their floor.
type Steps = BTreeMap<i64, Row>;

fn add_step(steps: &mut Steps, k: i64, step: Row) {
    let sum = steps.remove(&k).unwrap_or_default() + step;
    steps.extend((!sum.is_zero()).then_some((k, sum)));
}

/// The last of the steps that occur most often, and how often it does.
fn commonest(steps: &[&Row]) -> (Row, usize) {
    let counted = steps.iter().map(|step| (step, steps.iter().filter(|other| *other == step).count()));
    counted.max_by_key(|(_, times)| *times).map_or_else(Default::default, |(step, times)| ((*step).clone(), times))
}

/// A function, as a polynomial for each residue of a cycle. These have the same monomials, so each is a row.
struct Residues<'a> {
    function: &'a Quasi,
    period: i64,
    /// For each floor that belongs to the cycle.
    multipliers: Vec<Option<i64>>,
    /// The coefficient of each product of the remainders of those floors.
    factors: BTreeMap<Monomial, Row>,
    /// What the columns of the rows stand for, over one `denominator`.
    monomials: Vec<Monomial>,
    denominator: Int,
}

impl<'a> Residues<'a> {
    /// `None` if the cycle has no product of floors and too few to add up to anything simpler, or if they rise too often.
    fn of(function: &'a Quasi, cycle: &Cycle) -> Result<Option<Residues<'a>>> {
        let multipliers: Vec<Option<i64>> = function.floors().iter().map(|floor| cycle.multiplier(floor)).collect();
        let is_member = |column: usize| column >= function.dims() && multipliers[column - function.dims()].is_some();
        let members = multipliers.iter().flatten().count() as i64;
        let rises = multipliers.iter().flatten().fold(0i64, |sum, t| sum.saturating_add(t.abs()));
        if cycle.form.width() > function.dims() + multipliers.len()
            || cycle.period > FEW_RESIDUES && (members < 2 || rises > MOST_RISES)
            || function.polynomial().degree_in(is_member) < 2 && 2 * members <= cycle.period
        {
            return Ok(None);
        }
        let mut polynomial = function.polynomial().clone();
        for column in (0..function.dims() + multipliers.len()).rev().filter(|&column| is_member(column)) {
            polynomial = polynomial.substituted(column, &function.in_remainder(column))?;
        }
        let (mut factors, mut monomials) = (BTreeMap::<Monomial, Row>::new(), Vec::new());
        let mut columns = FxHashMap::default();
        for (monomial, coefficient) in polynomial.terms() {
            let (remainders, rest): (Monomial, Monomial) =
                monomial.iter().copied().partition(|&it| is_member(it as usize));
            let column = *columns.entry(rest).or_insert_with_key(|rest| {
                monomials.push(rest.clone());
                monomials.len() - 1
            });
            factors.entry(remainders).or_default().set(column, coefficient.clone());
        }
        let denominator = polynomial.denominator().clone();
        Ok(Some(Residues { function, period: cycle.period, multipliers, factors, monomials, denominator }))
    }

    fn polynomial(&self, row: &Row) -> Polynomial {
        let terms = row.terms().map(|(column, coefficient)| (self.monomials[column].clone(), coefficient));
        Polynomial::from_terms(terms.collect(), self.denominator.clone())
    }

    fn value(&self, residue: i64) -> Row {
        let remainder = |(Floor { numerator, denominator }, multiplier): (&Floor, &Option<i64>)| {
            let Some(t) = *multiplier else { return Int::ZERO };
            let linear = denominator * t * residue.rem_euclid(self.period);
            (linear.div_floor(&self.period.into()) + numerator.offset()).mod_floor(denominator)
        };
        let remainders: Vec<Int> = self.function.floors().iter().zip(&self.multipliers).map(remainder).collect();
        let mut sum = Row::zero();
        for (columns, factor) in &self.factors {
            let times = |product: Int, &column: &u32| product * &remainders[column as usize - self.function.dims()];
            sum.add_scaled(&columns.iter().fold(Int::ONE, times), factor);
        }
        sum
    }

    /// The multiple of `floor((form + k) / period)`.
    fn step(&self, k: i64) -> Row {
        self.value(-k) - &self.value(-k - 1)
    }

    /// The usual step, and by how much the others differ from it; `None` if too many do.
    fn steps(&self) -> Result<Option<(Row, Steps)>> {
        let mut steps = Steps::new();
        if self.period <= FEW_RESIDUES {
            let values: Vec<Row> = (0..=self.period).map(|k| self.value(-k)).collect();
            let all: Vec<Row> = values.windows(2).map(|pair| &pair[0] - &pair[1]).collect();
            let (usual, _) = commonest(&Vec::from_iter(&all));
            all.into_iter().zip(0..).for_each(|(step, k)| add_step(&mut steps, k, step - &usual));
            return Ok(Some((usual, steps)));
        }
        let rises = self.rises();
        let ends = rises[1..].iter().copied().chain([rises[0] + self.period]);
        let mut gaps = Vec::from_iter(rises.iter().zip(ends).map(|(rise, next)| rise + 1..next));
        gaps.order_by_key(|gap| gap.start - gap.end);
        let (usual, degree) = (self.step(gaps[0].start), self.factors.keys().map(Monomial::len).max().unwrap_or(0));
        let mut unusual = rises;
        for gap in gaps {
            budget::check()?;
            if gap.clone().take(degree.max(1)).any(|k| self.step(k) != usual) {
                if gap.end - gap.start > FEW_RESIDUES || unusual.len() as i64 > MOST_RISES {
                    return Ok(None);
                }
                unusual.extend(gap);
            }
        }
        unusual.into_iter().for_each(|k| add_step(&mut steps, k % self.period, self.step(k) - &usual));
        Ok(Some((usual, steps)))
    }

    /// In order, each `k` at whose step a remainder wraps around. The period is long.
    fn rises(&self) -> Vec<i64> {
        let mut rises = Vec::new();
        for (floor, multiplier) in self.function.floors().iter().zip(&self.multipliers) {
            let (Some(t), Some(offset)) = (multiplier, floor.numerator.offset().mod_floor(&floor.denominator).to_i64())
            else {
                continue;
            };
            let denominator = self.period / t.abs();
            let first = if *t > 0 { offset } else { denominator - 1 - offset };
            rises.extend((0..t.abs()).map(|index| first + index * denominator));
        }
        rises.put_in_order();
        rises.dedup();
        rises
    }
}
