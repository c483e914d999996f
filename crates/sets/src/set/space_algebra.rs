//! The space of each operator's result, given those of its operands. `None` means that it skips them.

use rustc_hash::FxHashSet;

use super::{Space, Tuple};
use crate::budget;

/// What an operator on one operand makes of a space.
pub(crate) type Reshaping = fn(&Space) -> Option<Space>;

/// What an operator on two operands makes of their spaces.
#[derive(Clone, Copy)]
pub(crate) struct Pairing {
    /// Given a left space, the input that a right one needs. Without this, any may fit.
    start: Option<fn(&Space) -> Option<&Tuple>>,
    pub space: fn(&Space, &Space) -> Option<Space>,
}

impl Pairing {
    pub const fn of_all(space: fn(&Space, &Space) -> Option<Space>) -> Pairing {
        Pairing { start: None, space }
    }

    /// Those of `right`, which are sorted by space, that may fit `left`.
    pub fn partners<'a, T>(&self, left: &Space, right: &'a [T], space: fn(&T) -> &Space) -> &'a [T] {
        match self.start {
            Some(start) => start(left).map_or(&[], |input| starting_in(input, right, space)),
            None => right,
        }
    }
}

/// Those of `items`, which are sorted by space, that are maps from `input`.
pub(super) fn starting_in<'a, T>(input: &Tuple, items: &'a [T], space: fn(&T) -> &Space) -> &'a [T] {
    let rest = &items[items.partition_point(|item| space(item).input() < Some(input))..];
    &rest[..rest.partition_point(|item| space(item).input() == Some(input))]
}

fn pair(first: &Tuple, second: &Tuple) -> Tuple {
    Tuple::pair(None, first.clone(), second.clone())
}

pub(crate) const THEN: Pairing =
    Pairing { start: Some(Space::output), space: |a, b| Some(Space::towards(a.input(), b.output()?.clone())) };

pub(crate) const PAIRS: Pairing = Pairing::of_all(|a, b| Some(Space::map(a.output()?.clone(), b.output()?.clone())));

pub(crate) const CROSS: Pairing = Pairing::of_all(|a, b| {
    let input = a.input().zip(b.input()).map(|(first, second)| pair(first, second));
    Some(Space::towards(input.as_ref(), pair(a.output()?, b.output()?)))
});

pub(crate) const CROSS_RANGE: Pairing = Pairing {
    start: Some(Space::input),
    space: |a, b| Some(Space::towards(a.input(), pair(a.output()?, b.output()?))),
};

/// The pairs that `<<` orders: two elements of one space, or two inputs whose images lie in one.
pub(crate) const ORDERED: Pairing = Pairing::of_all(|a, b| {
    let times = a.output().zip(b.output()).filter(|(a, b)| a == b)?;
    let (first, second) = a.input().zip(b.input()).unwrap_or(times);
    Some(Space::map(first.clone(), second.clone()))
});

pub(crate) fn inverse(space: &Space) -> Option<Space> {
    space.ends().map(|(input, output)| Space::map(output.clone(), input.clone()))
}

pub(crate) fn domain(space: &Space) -> Option<Space> {
    space.input().cloned().map(Space::set)
}

pub(crate) fn range(space: &Space) -> Option<Space> {
    space.ends().map(|(_, output)| Space::set(output.clone()))
}

pub(crate) fn domain_map(space: &Space) -> Option<Space> {
    space.ends().map(|(input, output)| Space::map(pair(input, output), input.clone()))
}

pub(crate) fn range_map(space: &Space) -> Option<Space> {
    space.ends().map(|(input, output)| Space::map(pair(input, output), output.clone()))
}

pub(crate) fn deltas_map(space: &Space) -> Option<Space> {
    domain_map(space).filter(|_| space.input() == space.output())
}

pub(crate) fn identity(space: &Space) -> Option<Space> {
    space.output().map(|tuple| Space::map(tuple.clone(), tuple.clone()))
}

pub(crate) fn wrap(space: &Space) -> Option<Space> {
    space.ends().map(|(input, output)| Space::set(pair(input, output)))
}

pub(crate) fn unwrap(space: &Space) -> Option<Space> {
    space.output()?.halves().map(|(first, second)| Space::map(first.clone(), second.clone()))
}

pub(crate) fn zip(space: &Space) -> Option<Space> {
    let (input, output) = space.ends()?;
    let ((a, b), (c, d)) = (input.halves()?, output.halves()?);
    Some(Space::map(pair(a, c), pair(b, d)))
}

/// Where [`zip`] moves each column of a map in `space` that has so many parameters: `b` and `c` change places.
pub(crate) fn zipped_columns(space: &Space, params: usize) -> impl Fn(usize) -> usize + Copy + use<> {
    let halves = |tuple: Option<&Tuple>| tuple.and_then(Tuple::halves).map_or((0, 0), |(x, y)| (x.len(), y.len()));
    let ((a, b), (c, _)) = (halves(space.input()), halves(space.output()));
    move |column| match column.checked_sub(params + a) {
        Some(offset) if offset < b => column + c,
        Some(offset) if offset < b + c => column - b,
        _ => column,
    }
}

/// The spaces of an intersection: those that both have. If they have none in common, as with `{ }`, it is empty in
/// the spaces of each. The parameters alone restrict any space, and are then no space of the result.
pub(crate) fn shared(left: &[Space], right: &[Space]) -> Vec<Space> {
    let both = matching(left, right, |space| Some(space.clone()));
    let each = || left.iter().chain(right);
    let has_tuple = each().any(|space| !space.is_params());
    both.unwrap_or_else(|| each().filter(|space| !has_tuple || !space.is_params()).cloned().collect())
}

/// The spaces of the `maps` that start in one of the `sets`, or all of them if none does.
pub(crate) fn with_domain_in(maps: &[Space], sets: &[Space]) -> Vec<Space> {
    matching(maps, sets, domain).unwrap_or_else(|| maps.to_vec())
}

/// The spaces of the `maps` that end in one of the `sets`, or all of them if none does.
pub(crate) fn with_range_in(maps: &[Space], sets: &[Space]) -> Vec<Space> {
    matching(maps, sets, range).unwrap_or_else(|| maps.to_vec())
}

/// Those of `left` whose `side` is among `right`, if there are any.
fn matching(left: &[Space], right: &[Space], side: Reshaping) -> Option<Vec<Space>> {
    let matches = |space: &&Space| side(space).is_some_and(|side| right.binary_search(&side).is_ok());
    Some(Vec::from_iter(left.iter().filter(matches).cloned())).filter(|found| !found.is_empty())
}

/// The spaces of the paths that take one of the `first` steps, and then any number of `further` ones.
pub(crate) fn paths(first: &[Space], further: &[Space]) -> Vec<Space> {
    let (mut found, mut seen) = (first.to_vec(), FxHashSet::from_iter(first.iter().cloned()));
    let mut done = 0;
    while let Some(path) = found.get(done).cloned() {
        budget::checkpoint();
        let longer = THEN.partners(&path, further, |step| step).iter().filter_map(|step| (THEN.space)(&path, step));
        found.extend(longer.filter(|space| seen.insert(space.clone())));
        done += 1;
    }
    found
}
