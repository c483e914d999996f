//! Where the variables live that the region declares or that have been made private.
//!
//! A loop *confines* a private variable if each copy that it uses is used in just one of its
//! iterations, and nowhere else. If the innermost such loops use one copy at a time, and that is small, the
//! variable is declared in their bodies. Otherwise its copies go into a buffer on the heap. The buffer needs no
//! subscript for a counter that a confining loop fixes, as long as each thread has a buffer of its own.
//!
//! V. Lefebvre, P. Feautrier, "Automatic storage management for parallel programs", Parallel
//! Computing 24(3), 1998.

use zpoly_loops::forms::coordinate;
use zpoly_loops::transform::Loops;
use zpoly_loops::tree::{Band, time};
use zpoly_notation::c::{Declaration, Expression, Infix};
use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::set::{Relation, Space, Union};
use zpoly_sets::sorting::Sorting;

use super::buffers::Buffer;
use super::names::{Names, has_word};
use super::plan::{Plan, Pragmas};
use crate::model::{Scop, name_of};
use crate::source::{Role, Scope, Source, Variable};
use crate::transform::PrivateVariable;

/// The bytes on the stack for one array or structure, and for all arrays together. They come on top of what the
/// original loops take, once for each version of a loop, and a thread may have a small stack.
const LARGEST_ON_STACK: i64 = 2048;
const ROOM_ON_STACK: i64 = 8192;

/// A variable that the new code has to declare.
pub struct Temporary {
    /// Its position in the [`Source`].
    pub variable: usize,
    /// Its name in the SCoP's accesses.
    pub array: String,
    /// The positions of the statements that use it.
    pub statements: Vec<usize>,
    /// The positions of the loops whose iterations reuse its memory.
    pub confining: Vec<usize>,
    pub place: Place,
    /// A new name: for a copy on the stack that cannot have the variable's, or for a pointer to one on the heap.
    pub name: Expression,
}

pub enum Place {
    /// In the innermost confining loop around each use, or else outside all loops.
    Stack,
    Heap(Box<Buffer>),
}

/// Whether it is one number, and no array or structure.
pub fn is_number(variable: &Variable) -> bool {
    variable.sizes.is_empty() && variable.element_size.is_some()
}

/// `start[n][4]`, where `start` is a name or a type.
pub fn with_sizes(variable: &Variable, start: Expression) -> Expression {
    variable.sizes.iter().flatten().fold(start, |outer, size| outer.subscript(Expression::word(&**size)))
}

/// Declares `name` with the type and the alignment of `variable`.
pub fn declaration(variable: &Variable, name: Expression, value: Option<Expression>) -> Declaration {
    let aligned = variable.alignment.as_deref().map(|bytes| Expression::call("__aligned__", [Expression::word(bytes)]));
    let attribute = aligned.map(|aligned| Expression::call("__attribute__", [aligned.parenthesized()]));
    let specifiers = attribute.into_iter().chain([Expression::word(&*variable.element_type)]).collect();
    Declaration { specifiers, declarators: vec![(with_sizes(variable, name), value)] }
}

/// The variables that the region declares for the code after it.
pub fn surviving(source: &Source) -> impl Iterator<Item = &Variable> {
    source.variables.iter().filter(|variable| variable.is_live_out && variable.scope == Scope::Region)
}

/// A variable of the region whose declaration cannot be made before the new loops.
pub fn obstacle(source: &Source) -> Option<String> {
    let is_own = |variable: &&Variable| variable.scope != Scope::Outside && matches!(variable.role, Role::Data);
    if let Some(variable) = source.variables.iter().filter(is_own).find(|variable| !variable.can_be_copied) {
        return Some(format!("the type of `{}` is not known before the region", variable.c_name));
    }
    surviving(source).find_map(|Variable { c_name, sizes, bytes, .. }| {
        if source.variables.iter().any(|other| other.c_name == *c_name && other.scope == Scope::Outside) {
            return Some(format!("the region uses `{c_name}` and then declares another"));
        }
        // Its declaration moves up, so it would hide an older variable from a macro that has another definition.
        let mut earlier =
            source.file.headers.values().map(|text| &**text).chain([&source.file.text[..source.range.start]]);
        if !source.premises.is_empty() && earlier.any(|text| has_word(text, c_name)) {
            return Some(format!("a macro may name another `{c_name}` before the region declares its own"));
        }
        // The original loops declare it a second time.
        let is_large = !sizes.is_empty() && bytes.as_ref().is_none_or(|bytes| *bytes > LARGEST_ON_STACK);
        is_large.then(|| format!("the array `{c_name}` is used after the region, and not declared before it"))
    })
}

/// A test that the structures on the stack are small, whose sizes only the compiler knows.
pub fn fits_on_stack(plan: &Plan) -> Option<Expression> {
    let on_stack = plan.temporaries.iter().filter(|temporary| matches!(temporary.place, Place::Stack));
    let variables = on_stack.map(|temporary| &plan.source.variables[temporary.variable]);
    let mut types: Vec<&str> =
        variables.filter(|it| !is_number(it) && it.bytes.is_none()).map(|it| &*it.element_type).collect();
    types.put_in_order();
    types.dedup();
    let size = |of_type: &str| Expression::call("sizeof", [Expression::word(of_type)]);
    let fits = types.into_iter().map(|it| size(it).infix(Infix::AtMost, Expression::number(LARGEST_ON_STACK)));
    Expression::joined(Infix::And, fits)
}

/// `pragmas` has an entry for each of `loops`.
pub fn temporaries(
    scop: &Scop,
    source: &Source,
    loops: &Loops,
    pragmas: &[Pragmas],
    names: &mut Names,
) -> Result<Vec<Temporary>> {
    let (private, mut temporaries, mut room) = (scop.private_variables(), Vec::new(), ROOM_ON_STACK);
    let mut takes_stack =
        |variable: &Variable| match variable.bytes.as_ref().map(|bytes| bytes.to_i64().unwrap_or(i64::MAX)) {
            _ if is_number(variable) => true,
            Some(bytes) => (bytes <= room.min(LARGEST_ON_STACK)).then(|| room -= bytes).is_some(),
            None => variable.sizes.is_empty(),
        };
    for web in &private {
        budget::check()?;
        let (variable, copies) = (&source.variables[web.variable], copies(scop, web)?);
        let (mut confining, mut varying) = confinement(&copies, loops, |_| true)?;
        let place = if varying.is_empty() && takes_stack(variable) {
            Place::Stack
        } else {
            if is_number(variable) {
                // A number is cheap enough to have a copy for each iteration that may run beside another.
                (confining, varying) = confinement(&copies, loops, |at| !pragmas[at].threads && !pragmas[at].vectors)?;
            }
            let axes = varying.into_iter().map(|counter| (counter, coordinate(&copies, counter).range())).collect();
            let is_per_thread = confining.iter().any(|&at| pragmas[at].threads);
            Place::Heap(Box::new(Buffer::new(variable, axes, is_per_thread, names)))
        };
        let (array, statements, name) =
            (name_of(&web.array).into(), web.statements.clone(), names.fresh(&variable.c_name));
        temporaries.push(Temporary { variable: web.variable, array, statements, confining, place, name });
    }
    // What else the region declares for itself needs one copy.
    for (position, variable) in source.variables.iter().enumerate() {
        budget::check()?;
        let survives = variable.is_live_out && variable.scope == Scope::Region;
        if !matches!(variable.role, Role::Data) || variable.scope == Scope::Outside || survives {
            continue;
        }
        let has_copy = |at: &usize| private.iter().any(|web| web.variable == position && web.statements.contains(at));
        let uses = |at: &usize| source.statements[*at].mentions.contains(&position) && !has_copy(at);
        let statements: Vec<usize> = (0..source.statements.len()).filter(uses).collect();
        if !statements.is_empty() {
            let place = match takes_stack(variable) {
                true => Place::Stack,
                false => Place::Heap(Box::new(Buffer::new(variable, Vec::new(), false, names))),
            };
            let (array, name) = (variable.name.clone(), names.fresh(&variable.c_name));
            temporaries.push(Temporary { variable: position, array, statements, confining: Vec::new(), place, name });
        }
    }
    Ok(temporaries)
}

/// From each instance of the web's statements to the counters that pick its copy.
fn copies(scop: &Scop, web: &PrivateVariable) -> Result<Union> {
    let instances = scop.union_of(web.statements.iter().flat_map(|&at| &scop.statements[at].domain));
    let outer = |part: &Relation| {
        let space = Space::map(part.space().input()?.clone(), time(web.depth));
        Some(part.project_out(part.outputs().start + web.depth..part.dims(), space))
    };
    instances.identity().filter_map(outer).intersect_params(&scop.context.value)
}

/// The confining loops among those that are `eligible`, and the counters in which two copies differ
/// that one iteration of the innermost of them uses.
fn confinement(copies: &Union, loops: &Loops, eligible: impl Fn(usize) -> bool) -> Result<(Vec<usize>, Vec<usize>)> {
    let depth = copies.parts().first().map_or(0, |part| part.outputs().len());
    let (mut confining, mut varying, instances) = (Vec::new(), Vec::new(), copies.domain());
    let statements = || copies.parts().iter().filter_map(|part| part.space().input());
    let mut open = vec![(None, Band::default().times_of(&instances)?)];
    while let Some((outer, times)) = open.pop() {
        let mut rest = times.domain().intersect(&instances)?;
        for (position, place) in loops.all().iter().enumerate().filter(|(position, _)| eligible(*position)) {
            let is_next = match outer.map(|outer: usize| &loops.all()[outer]) {
                Some(outer) => outer.encloses(place) && place.depth == outer.depth + 1,
                None => place.depth == 0,
            };
            if !is_next {
                continue;
            }
            let own_times = place.times.with_parts(statements().flat_map(|it| place.times.parts_from(it)).cloned());
            if confines(&own_times, copies)? {
                rest = rest.subtract(&own_times.domain())?;
                confining.push(position);
                open.push((Some(position), own_times));
            }
        }
        if !rest.is_empty()? {
            let at_once = times.inverse().then(copies)?;
            for counter in 0..depth {
                if !varying.contains(&counter) && !coordinate(&at_once, counter).is_single_valued()? {
                    varying.push(counter);
                }
            }
        }
    }
    varying.put_in_order();
    Ok((confining, varying))
}

/// Whether the last loop of `times` uses some of `copies`, and confines those.
fn confines(times: &Union, copies: &Union) -> Result<bool> {
    let iterations = copies.inverse().then(times)?;
    Ok(!iterations.is_empty()?
        && iterations.is_single_valued()?
        && copies.intersect_range(&iterations.domain())?.domain().is_subset(&times.domain())?)
}
