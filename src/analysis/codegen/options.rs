//! The user's wishes for the loops: `using` for a map, and `options` in a band.

use std::ops::Range;
use std::sync::Arc;

use super::piece::Step;
use super::scope::Scope;
use super::span::{Part, Span};
use crate::error::{Error, Result};
use crate::num::{Int, Row};
use crate::set::{Conjunct, Relation, Tuple, Union, coalesce, without_existentials};
use crate::solve::Context;

/// The most separation classes of one loop.
const CLASSES: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Default,
    /// Cut the loop wherever a statement starts or ends.
    Separate,
    /// Never cut it.
    Atomic,
    Unroll,
}

const MODES: [(&str, Mode); 3] = [("unroll", Mode::Unroll), ("atomic", Mode::Atomic), ("separate", Mode::Separate)];

/// Spans that are treated differently do not share a loop if cuts can help it.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Treatment {
    pub mode: Mode,
    class: Option<Int>,
}

/// What is wanted of a loop in one region. Of two wishes for a mode or a class, the later holds.
pub struct Wish {
    /// Over the parameters and the coordinates up to the loop's.
    region: Vec<Conjunct>,
    mode: Option<Mode>,
    class: Option<Int>,
}

/// The spans of `parts`, cut along the regions of the wishes at `step`.
pub fn sort_by_wishes<'a>(scope: &mut Scope, parts: Vec<Part<'a>>, step: usize) -> Result<Vec<Span<'a>>> {
    // All floors come first, so that the spans agree on their columns.
    let mut regions = Vec::new();
    for part in &parts {
        let Step::Coordinate(wishes) = &part.piece.route[step] else { unreachable!("the step is a coordinate") };
        let mut own = Vec::new();
        for (wish, set) in wishes.iter().flat_map(|wish| wish.region.iter().map(move |set| (wish, set))) {
            own.push((wish, part.import(scope, set)?.iter().flat_map(|it| it.half_spaces()).collect::<Vec<_>>()));
        }
        regions.push(own);
    }
    let mut sorted = Vec::new();
    for (part, regions) in parts.into_iter().zip(regions) {
        let mut spans = Span::all(scope, [Part { treatment: Treatment::default(), ..part }])?;
        for (wish, rows) in regions {
            for span in std::mem::take(&mut spans) {
                grant(scope, span, wish, &rows, &mut spans)?;
            }
        }
        sorted.append(&mut spans);
    }
    Ok(sorted)
}

/// Adds to `out` the parts of `span` inside and outside the region that `rows` bound.
fn grant<'a>(scope: &Scope, span: Span<'a>, wish: &Wish, rows: &[Row], out: &mut Vec<Span<'a>>) -> Result<()> {
    let (mut inside, mut outside) = (span.clone(), Vec::new());
    for row in rows {
        let [Some(rest), beyond] = inside.cut(scope, row)? else {
            out.push(span);
            return Ok(());
        };
        inside = rest;
        outside.extend(beyond);
    }
    let Treatment { mode, class } = &mut inside.part.treatment;
    *mode = wish.mode.unwrap_or(*mode);
    *class = wish.class.clone().or(class.take());
    out.push(inside);
    out.append(&mut outside);
    Ok(())
}

fn is_named(tuple: &Tuple, name: &str) -> bool {
    tuple.name().is_some_and(|own| **own == *name)
}

fn mode_of(tuple: &Tuple) -> Option<Mode> {
    MODES.iter().find(|(name, _)| is_named(tuple, name) && tuple.len() == 1).map(|(_, mode)| *mode)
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

/// Something that a `using` map asks for, and that has no effect.
pub fn unknown_option(using: &Union) -> Option<&Tuple> {
    let mut options = using.parts().iter().filter_map(|part| part.space().output());
    options.find(|option| mode_of(option).is_none() && !is_class(option))
}

/// What `using` wants of coordinate `depth` of the times in the tuple `time`.
pub fn wishes_of_map(using: &Union, time: &Tuple, depth: usize) -> Result<Arc<[Wish]>> {
    let mut wishes = Vec::new();
    for part in using.parts_from(time).iter().filter(|_| depth < time.len()) {
        let (option, hidden) = (part.outputs().start, part.inputs().start + depth + 1..part.dims());
        if let Some(mode) = part.space().output().and_then(mode_of) {
            let region = slice(part, option, &[depth.into()], hidden)?;
            wishes.push(Wish { region, mode: Some(mode), class: None });
        } else if part.space().output().is_some_and(is_class) {
            for class in classes(part, depth)?.into_iter().rev() {
                let region = slice(part, option, &[depth.into(), class.clone()], hidden.clone())?;
                wishes.push(Wish { region, mode: None, class: Some(class) });
            }
        }
    }
    Ok(wishes.into())
}

/// The separation classes that `part` names for coordinate `depth`.
fn classes(part: &Relation, depth: usize) -> Result<Vec<Int>> {
    let (class, mut classes) = (Row::var(part.dims() - 1), Vec::new());
    let too_many = || Error::invalid(format!("a loop can have at most {CLASSES} separation classes"));
    for set in part.disjuncts() {
        let Some(mut rest) = Context::new(set)? else { continue };
        let mut has_more = rest.assume_zero(Row::var(part.dims() - 2) - &Int::from(depth))?;
        while has_more && !rest.is_empty()? {
            let least = rest.minimum(&class)?.filter(|_| classes.len() < CLASSES).ok_or_else(too_many)?;
            has_more = rest.assume(&class - &least - 1)?;
            classes.push(least);
        }
    }
    classes.sort();
    classes.dedup();
    Ok(classes)
}

/// What the `options` of a band of `members` loops, inside `outer` others, want of loop `member`.
pub fn wishes_of_band(options: &Union, outer: usize, members: usize, member: usize) -> Result<Arc<[Wish]>> {
    let params = options.params().len();
    let (mut mode, mut isolated_mode, mut isolated) = (Mode::Default, Mode::Default, Vec::new());
    for part in options.parts() {
        let Some(tuple) = part.space().output() else { continue };
        let is_asked = || Ok::<_, Error>(!slice(part, params, &[member.into()], 0..part.dims())?.is_empty());
        let inside = tuple.halves().filter(|(first, _)| is_named(first, "isolate")).and_then(|(_, it)| mode_of(it));
        if let Some(asked) = mode_of(tuple) {
            mode = if is_asked()? { asked } else { mode };
        } else if let Some(asked) = inside {
            isolated_mode = if is_asked()? { asked } else { isolated_mode };
        } else if is_named(tuple, "isolate") {
            if tuple.halves().is_none_or(|(first, second)| (first.len(), second.len()) != (outer, members)) {
                let shape = format!("`isolate[[{outer} outer members] -> [{members} members of the band]]`");
                return Err(Error::invalid(format!("the option `isolate` has to be {shape}")));
            }
            isolated = slice(part, params, &[], params + outer + member + 1..part.dims())?;
        }
    }
    let everywhere = Wish { region: vec![Conjunct::universe(0)], mode: Some(mode), class: None };
    let apart = Wish { region: isolated, mode: Some(isolated_mode), class: Some(Int::ZERO) };
    Ok((mode != Mode::Default).then_some(everywhere).into_iter().chain([apart]).collect())
}
