//! Piecewise quasi-polynomials: counts, sums and their arithmetic.

use super::fibration::{Fibration, base_of_images, base_of_pairs, set_space};
use super::partial::zero;
use super::piece::{Formula, Piece};
use super::piecewise::{Batch, Piecewise, cells};
use super::summation::{Route, Sum, sum};
use super::vanishing::{probes, vanishes};
use super::{Infinity, Quasi, listing};
use crate::budget;
use crate::error::{Error, Result};
use crate::num::Ratio;
use crate::parallel;
use crate::set::space_algebra::shared;
use crate::set::{Conjunct, Params, Space, Union};
use crate::solve::MoveSearch;
use crate::solve::digits::linear;

/// For each term of a long projection, so much work may go into a way round it.
const POLLS_PER_TERM: u64 = 20;

impl Formula for Quasi {
    fn functions(&self) -> &[Quasi] {
        std::slice::from_ref(self)
    }

    fn with_functions(&self, mut functions: Vec<Quasi>) -> Quasi {
        functions.swap_remove(0)
    }

    fn as_summand(&self) -> Option<&Quasi> {
        Some(self)
    }
}

/// The number of points of a set, or of images of each element under a map.
pub fn card(union: &Union) -> Result<Piecewise<Quasi>> {
    card_by(union, Route::Cases)
}

/// Every route gives the same count, which lets tests hold them against each other.
pub fn card_by(union: &Union, route: Route) -> Result<Piecewise<Quasi>> {
    let fibrations = union.parts().iter().map(|part| Fibration {
        base: set_space(part.space().input()),
        domain: part.disjuncts().to_vec(),
        value: Quasi::constant(part.dims(), Ratio::ONE),
    });
    let count = total(union.params().clone(), &fibrations.collect::<Vec<_>>(), route, || Ok(Infinity::Positive))?;
    Ok(count.remembering(&union.remembered().reshaped(base_of_images)))
}

/// The sum over the fibres. `endless` gives the value of one that has infinitely many points.
fn total(
    params: Params,
    fibrations: &[Fibration<Quasi>],
    route: Route,
    endless: fn() -> Result<Infinity>,
) -> Result<Piecewise<Quasi>> {
    let batches = parallel::map(fibrations, |fibration| {
        if route == Route::Cases
            && let Some(batches) = linear_batches(fibration, params.len())?
        {
            return Ok(batches);
        }
        let by_formulas = || batches_of(fibration, params.len(), route, endless);
        if params.is_empty() && fibration.base.len() == 0 && route == Route::Cases {
            listing::sum_unless_sooner(fibration, by_formulas)
        } else {
            by_formulas()
        }
    })?;
    let bases = fibrations.iter().map(|fibration| Batch::empty(fibration.base.clone()));
    Piecewise::overlaid(
        params,
        batches.into_iter().flatten().chain(bases).collect(),
        Quasi::plus,
        Quasi::is_obviously_zero_on,
    )
}

/// Terms that add up to the sum of a constant over fibres that are linear over GF(2).
fn linear_batches(fibration: &Fibration<Quasi>, params: usize) -> Result<Option<Vec<Batch<Quasi>>>> {
    let (Fibration { base, domain, value }, outer) = (fibration, params + fibration.base.len());
    let Some(weight) = value.as_constant() else { return Ok(None) };
    let batch =
        |(set, count)| Batch::uniform(base.clone(), &[set], &Quasi::constant(outer, &weight * Ratio::from(count)));
    linear::counts(domain, outer)?.map(|counts| counts.into_iter().map(batch).collect()).transpose()
}

/// Terms that add up to the sum over the fibres.
fn batches_of(
    Fibration { base, domain, value }: &Fibration<Quasi>,
    params: usize,
    route: Route,
    endless: fn() -> Result<Infinity>,
) -> Result<Vec<Batch<Quasi>>> {
    // A floor that only a redundant constraint uses would be one more dimension.
    let lean = |set: Conjunct| if set.floors().len() > 1 { set.reduced() } else { Ok(Some(set)) };
    let cells: Vec<Conjunct> =
        cells(domain)?.into_iter().filter_map(|set| lean(set).transpose()).collect::<Result<_>>()?;
    if let (Some(weight), [only]) = (value.as_constant(), &domain[..])
        && let Some(domain) = with_least_existentials(only, &cells)?
    {
        let value = Quasi::constant(only.dims() + only.existentials(), weight);
        return batches_of(&Fibration { base: base.clone(), domain, value }, params, route, endless);
    }
    let outer = params + base.len();
    // Each floor in a weight is one more dimension, so floors that no product ties together are summed apart.
    let summands = value.summands(outer)?;
    let jobs: Vec<_> = summands.iter().flat_map(|summand| cells.iter().map(move |set| (set, summand))).collect();
    parallel::map(&jobs, |&(set, value)| {
        let space = base.clone();
        let infinity = match value.infinity() {
            Some(infinity) => infinity,
            None => match sum(set, value, outer, route)? {
                Sum::Terms(terms, may_overlap) => return Ok(Batch { space, terms, may_overlap }),
                Sum::Unbounded if set.is_empty()? => return Ok(Batch::empty(space)),
                Sum::Unbounded => endless()?,
            },
        };
        let shadow = Vec::from_iter(set.project_out(outer..set.dims()).simplified());
        Batch::uniform(space, &shadow, &Quasi::infinite(outer, infinity))
    })
}

/// The points of `set`, each with the least values of its existentials as further dimensions. There is one for each
/// point of `set`, and they [need no new floor](MoveSearch). It is `None` if there are no least values, or if no cell of
/// the `projection` has more than twice as many floors as `set` has floors and existentials.
fn with_least_existentials(set: &Conjunct, projection: &[Conjunct]) -> Result<Option<Vec<Conjunct>>> {
    let locals = set.width() - set.dims();
    if set.existentials() == 0 || projection.iter().all(|cell| cell.floors().len() <= 2 * locals) {
        return Ok(None);
    }
    let polls = POLLS_PER_TERM * projection.iter().map(Conjunct::length).sum::<usize>() as u64;
    Ok(budget::attempt(polls, || MoveSearch::new(set.lifted().into_owned(), set.existentials()).finish())?.flatten())
}

fn endless_sum() -> Result<Infinity> {
    Err(Error::unbounded("the sum has infinitely many terms")
        .with_help("bound each variable from both sides, by constants or parameters"))
}

impl Piecewise<Quasi> {
    /// The constant function of no variables.
    pub fn constant(value: Ratio) -> Result<Self> {
        let batch = Batch::uniform(Space::params(), &[Conjunct::universe(0)], &Quasi::constant(0, value))?;
        Piecewise::of_disjoint([].into(), vec![batch])
    }

    /// The sum over the whole domain, or over `b` if the domain is `[a -> b]`.
    pub fn sum(&self) -> Result<Self> {
        self.sum_by(Route::Cases)
    }

    pub fn sum_by(&self, route: Route) -> Result<Self> {
        if self.part(&Space::params()).is_some() {
            return Err(Error::invalid("the polynomial has no variables to sum over")
                .with_help("give it a tuple, as in `{ [i] -> i^2 : 0 <= i < 10 }`"));
        }
        let fibrations = self.fibrations();
        let sum = total(self.params().clone(), &fibrations, route, endless_sum)?;
        let sum = if self.is_partial() { sum.on_bases_of(&fibrations)? } else { sum };
        Ok(sum.remembering(&self.remembered().reshaped(base_of_pairs)))
    }

    /// The sum over a set, or at each element the sum over its images under a map. For a partial function it is
    /// defined where there are terms, and all of them have a value.
    pub fn sum_over(&self, union: &Union) -> Result<Self> {
        let (params, fibrations) = self.pulled_back(union)?;
        let mut sum = total(params, &fibrations, Route::Cases, endless_sum)?;
        if self.is_partial() {
            sum = sum.on_bases_of(&fibrations)?;
            sum = sum.partial_on(&sum.domain().subtract(&self.leading_outside(union)?)?)?;
        }
        Ok(sum.remembering(&union.known_spaces().reshaped(base_of_images)))
    }

    pub fn plus(&self, other: &Self) -> Result<Self> {
        if self.is_partial() || other.is_partial() {
            return self.where_both_defined(other, &zero, Quasi::plus);
        }
        self.united(other, Quasi::plus)
    }

    /// Each value raised by `number`, also the 0 outside the pieces of a count.
    pub fn plus_number(&self, number: &Ratio) -> Result<Self> {
        if self.is_partial() {
            return self.map(|value| value.plus(&Quasi::constant(value.dims(), number.clone())));
        }
        if self.parts().iter().any(|part| !part.space.is_params()) {
            return Err(Error::invalid("a number can be added only to a polynomial without a tuple")
                .with_help("give it the same tuple, as in `{ [i] -> 1 }`"));
        }
        self.plus(&Piecewise::constant(number.clone())?)
    }

    pub fn minus(&self, other: &Self) -> Result<Self> {
        self.plus(&other.scaled(&-Ratio::ONE)?)
    }

    pub fn scaled(&self, factor: &Ratio) -> Result<Self> {
        self.map(|value| Ok(value.scaled(factor)))
    }

    pub fn times(&self, other: &Self) -> Result<Self> {
        if self.is_partial() || other.is_partial() {
            return self.where_both_defined(other, &zero, Quasi::times);
        }
        let mut batches = Vec::new();
        let params = self.for_each_overlap(other, |space, domain, a, b| {
            batches.push(Batch::uniform(space.clone(), &domain, &a.times(b)?)?);
            Ok(())
        })?;
        let spaces = self.known_spaces().derived(other.known_spaces(), shared);
        Ok(Piecewise::of_disjoint(params, batches)?.remembering(&spaces))
    }

    /// Whether the values are the same everywhere, whatever their form. Equal infinities are the same.
    /// Two partial functions also need the same domain. One alone is compared as it is printed, with 0 elsewhere.
    pub fn is_equal(&self, other: &Self) -> Result<bool> {
        let mut is_equal = !(self.is_partial() && other.is_partial()) || self.domain().is_equal(&other.domain())?;
        self.for_each_overlap(other, |_, domain, a, b| {
            is_equal = is_equal && agree(a, b, &domain)?;
            Ok(())
        })?;
        for Piece { domain, value } in self.beyond(other)?.into_iter().chain(other.beyond(self)?) {
            is_equal = is_equal && agree(&value, &Quasi::constant(value.dims(), Ratio::ZERO), &domain)?;
        }
        Ok(is_equal)
    }
}

/// Whether `a` and `b` have the same values throughout `domain`, which has no existentials.
pub(super) fn agree(a: &Quasi, b: &Quasi, domain: &[Conjunct]) -> Result<bool> {
    if a == b {
        return Ok(true);
    }
    let difference = a.minus(b)?;
    for set in domain {
        let Some(set) = set.clone().if_nonempty()? else { continue };
        if probes(&set).iter().any(|point| !difference.at(point).is_zero()) || !vanishes(&difference, &set)? {
            return Ok(false);
        }
    }
    Ok(true)
}
