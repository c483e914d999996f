//! A map as a list of convex *steps*, and the small operations that all strategies share.

use crate::error::Result;
use crate::num::{Int, Row};
use crate::set::{Conjunct, Effort, Relation, Space, Tuple, Union};

/// A map that holds all the paths asked for.
#[derive(Clone, Debug)]
pub struct Closure {
    pub map: Union,
    /// Whether it is known to hold nothing else.
    pub is_exact: bool,
}

impl Closure {
    pub(super) fn exact(map: Union) -> Closure {
        Closure { map, is_exact: true }
    }

    pub(super) fn if_exact(self) -> Option<Union> {
        self.is_exact.then_some(self.map)
    }
}

/// How a strategy gets the closure of a simpler map.
pub type Recurse<'a> = &'a dyn Fn(&[Step]) -> Result<Closure>;

/// One disjunct of a map, which is not empty.
#[derive(Clone)]
pub struct Step {
    pub map: Union,
    /// Present for a *translation*, whose pairs all have the same distance. Column `j` is coordinate `j`.
    pub distance: Option<Row>,
}

impl Step {
    pub fn relation(&self) -> &Relation {
        &self.map.parts()[0]
    }

    pub fn conjunct(&self) -> &Conjunct {
        &self.relation().disjuncts()[0]
    }

    pub fn is_identity(&self) -> bool {
        self.distance.as_ref().is_some_and(Row::is_zero)
    }

    /// For a translation, how the columns change from one pair of a path to the next.
    pub fn displacement(&self) -> Option<Row> {
        let (distance, inputs) = (self.distance.as_ref()?, self.relation().inputs());
        Some(distance.insert_columns(0, inputs.start) + distance.insert_columns(0, inputs.end))
    }

    /// Whether this is a translation along which each floor is affine. Then its constraints hold
    /// between any two points of a line where they hold, so its [approximation](super::approximation)
    /// is exact.
    pub fn is_convex_translation(&self) -> bool {
        let set = self.conjunct();
        let Some(mut displacement) = self.displacement().filter(|_| set.existentials() == 0) else {
            return false;
        };
        set.floor_columns().all(|(column, floor)| {
            let change = floor.numerator.dot(&displacement);
            displacement.set(column, change.div_floor(&floor.denominator));
            change.is_multiple_of(&floor.denominator)
        })
    }
}

/// The steps of `map`, with those merged that have the same equalities. So translations stay translations.
pub fn split(map: &Union) -> Result<Vec<Step>> {
    split_with(map, Effort::SameEqualities)
}

/// The steps of `map`, as few as this effort finds.
pub fn split_with(map: &Union, effort: Effort) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    for part in map.coalesce_with(effort)?.parts() {
        for set in part.disjuncts() {
            let map = map.with_parts([part.with_disjuncts(vec![set.clone()])]);
            steps.push(Step { map, distance: distance(part, set) });
        }
    }
    Ok(steps)
}

fn distance(part: &Relation, set: &Conjunct) -> Option<Row> {
    part.space().ends().filter(|(input, output)| input == output)?;
    let (mut distances, scale) = (Row::zero(), set.width());
    for (index, (input, output)) in part.inputs().zip(part.outputs()).enumerate() {
        let mut distance = Row::var(output) - Row::var(input) + Row::var(scale);
        set.system().reduce(&mut distance);
        let scale = distance.take(scale);
        distance.is_constant().then(|| distances.set(index, distance.offset().div_floor(&scale)))?;
    }
    Some(distances)
}

/// The map of these steps.
pub fn join<'a>(steps: impl IntoIterator<Item = &'a Step>) -> Union {
    let mut steps = steps.into_iter().peekable();
    let Some(&first) = steps.peek() else { return Union::default() };
    first.map.with_parts(steps.map(|step| step.relation().clone()))
}

/// The number of disjuncts.
pub fn count(map: &Union) -> usize {
    map.parts().iter().map(|part| part.disjuncts().len()).sum()
}

pub fn is_transitive(map: &Union) -> Result<bool> {
    map.then(map)?.is_subset(map)
}

/// `first`, and then `paths` or nothing.
pub fn then_maybe(first: &Union, paths: &Union) -> Result<Union> {
    first.union(&first.then(paths)?).coalesce_with(Effort::ValidRows)
}

/// `paths` or nothing, and then `last`.
pub fn maybe_then(paths: &Union, last: &Union) -> Result<Union> {
    last.union(&paths.then(last)?).coalesce_with(Effort::ValidRows)
}

/// `[a -> [c]] -> [b -> [c + 1]]` for each pair, so that a path counts its steps.
pub fn with_counter(map: &Union) -> Result<Union> {
    let counter = Tuple::flat(None, vec![None]);
    let mut tick = Conjunct::universe(2);
    tick.add_equality(Row::var(1) - Row::var(0) - &Int::ONE);
    map.cross(&Union::new([].into(), vec![Relation::new(Space::map(counter.clone(), counter), 0, vec![tick])]))
}

pub fn without_counter(counted: &Union) -> Union {
    counted.zip().domain().unwrap()
}
