//! The user's options for the loops: `using` for a map, and `options` in a band.

use std::ops::Range;
use std::sync::Arc;

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Relation, Tuple, Union, coalesce, without_existentials};
use zpoly_sets::solve::Context;
use zpoly_sets::sorting::Sorting;

/// The most separation classes of one loop.
const MAX_CLASSES: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LoopType {
    #[default]
    Default,
    /// Split the loop wherever a statement starts or ends.
    Separate,
    /// Never split the loop.
    Atomic,
    Unroll,
}

const LOOP_TYPES: [(&str, LoopType); 3] =
    [("unroll", LoopType::Unroll), ("atomic", LoopType::Atomic), ("separate", LoopType::Separate)];

/// The options in force for some iterations. Iterations with different options get different loops,
/// where splitting can separate them.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct LoopOptions {
    pub loop_type: LoopType,
    /// The separation class.
    pub class: Option<Int>,
}

/// An option that applies to some iterations of a loop. Where two overlap, the later one holds.
pub struct RegionOption {
    /// The iterations, over the parameters and the coordinates up to the loop's own.
    pub region: Vec<Conjunct>,
    pub loop_type: Option<LoopType>,
    pub class: Option<Int>,
}

fn is_named(tuple: &Tuple, name: &str) -> bool {
    tuple.name().is_some_and(|own| **own == *name)
}

fn loop_type_of(tuple: &Tuple) -> Option<LoopType> {
    LOOP_TYPES.iter().find(|(name, _)| is_named(tuple, name) && tuple.len() == 1).map(|(_, loop_type)| *loop_type)
}

/// The points of `part` where the columns from `first` on have these values, without the columns `hidden`.
fn slice(part: &Relation, first: usize, values: &[Int], hidden: Range<usize>) -> Result<Vec<Conjunct>> {
    let fixed = |set: &Conjunct| {
        let mut set = set.clone();
        values.iter().zip(first..).for_each(|(value, column)| set.add_equality(Row::var(column) - value));
        set.project_out(hidden.clone()).simplified()
    };
    coalesce(&without_existentials(&part.disjuncts().iter().filter_map(fixed).collect::<Vec<_>>())?)
}

fn is_class(tuple: &Tuple) -> bool {
    is_named(tuple, "separation_class") && tuple.len() == 2
}

/// An option in a `using` map that is not known, and so has no effect.
pub fn unknown_option(using: &Union) -> Option<&Tuple> {
    let mut options = using.parts().iter().filter_map(|part| part.space().output());
    options.find(|option| loop_type_of(option).is_none() && !is_class(option))
}

/// The options that `using` gives to coordinate `depth` of the times in the tuple `time`.
pub fn options_of_map(using: &Union, time: &Tuple, depth: usize) -> Result<Arc<[RegionOption]>> {
    let mut options = Vec::new();
    for part in using.parts_from(time).iter().filter(|_| depth < time.len()) {
        let (option, hidden) = (part.outputs().start, part.inputs().start + depth + 1..part.dims());
        if let Some(loop_type) = part.space().output().and_then(loop_type_of) {
            let region = slice(part, option, &[depth.into()], hidden)?;
            options.push(RegionOption { region, loop_type: Some(loop_type), class: None });
        } else if part.space().output().is_some_and(is_class) {
            for class in classes(part, depth)?.into_iter().rev() {
                let region = slice(part, option, &[depth.into(), class.clone()], hidden.clone())?;
                options.push(RegionOption { region, loop_type: None, class: Some(class) });
            }
        }
    }
    Ok(options.into())
}

/// The separation classes that `part` names for coordinate `depth`.
fn classes(part: &Relation, depth: usize) -> Result<Vec<Int>> {
    let (class, mut classes) = (Row::var(part.dims() - 1), Vec::new());
    let too_many = || Error::too_large(format!("a loop can have at most {MAX_CLASSES} separation classes"));
    for set in part.disjuncts() {
        let Some(mut rest) = Context::new(set)? else { continue };
        let mut has_more = rest.assume_zero(Row::var(part.dims() - 2) - &Int::from(depth))?;
        while has_more && !rest.is_empty()? {
            let least = rest.minimum(&class)?.filter(|_| classes.len() < MAX_CLASSES).ok_or_else(too_many)?;
            has_more = rest.assume(&class - &least - 1)?;
            classes.push(least);
        }
    }
    classes.put_in_order();
    classes.dedup();
    Ok(classes)
}

/// The options for loop `member` of a band of `members` loops, which lies inside `outer` other loops.
pub fn options_of_band(options: &Union, outer: usize, members: usize, member: usize) -> Result<Arc<[RegionOption]>> {
    let params = options.params().len();
    let (mut loop_type, mut isolated_type, mut isolated) = (LoopType::Default, LoopType::Default, Vec::new());
    for part in options.parts() {
        let Some(tuple) = part.space().output() else { continue };
        let is_asked = || Ok::<_, Error>(!slice(part, params, &[member.into()], 0..part.dims())?.is_empty());
        let inside =
            tuple.halves().filter(|(first, _)| is_named(first, "isolate")).and_then(|(_, it)| loop_type_of(it));
        if let Some(asked) = loop_type_of(tuple) {
            loop_type = if is_asked()? { asked } else { loop_type };
        } else if let Some(asked) = inside {
            isolated_type = if is_asked()? { asked } else { isolated_type };
        } else if is_named(tuple, "isolate") {
            if tuple.halves().is_none_or(|(first, second)| (first.len(), second.len()) != (outer, members)) {
                let shape = format!("`isolate[[{outer} outer members] -> [{members} members of the band]]`");
                return Err(Error::invalid(format!("the option `isolate` has to be {shape}")));
            }
            isolated = slice(part, params, &[], params + outer + member + 1..part.dims())?;
        }
    }
    let everywhere = RegionOption { region: vec![Conjunct::universe(0)], loop_type: Some(loop_type), class: None };
    let apart = RegionOption { region: isolated, loop_type: Some(isolated_type), class: Some(Int::ZERO) };
    Ok((loop_type != LoopType::Default).then_some(everywhere).into_iter().chain([apart]).collect())
}
