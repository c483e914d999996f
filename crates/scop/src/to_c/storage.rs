//! Where the variables live that the region declares or that have been made private.
//!
//! A loop *confines* a private variable if each copy that it uses is used in just one of its
//! iterations, and nowhere else. If the innermost such loops use one copy at a time, the variable is
//! declared in their bodies. Otherwise its copies go into a buffer on the heap. The buffer needs no
//! subscript for a counter that a confining loop fixes, as long as that loop runs in order.
//!
//! V. Lefebvre, P. Feautrier, "Automatic storage management for parallel programs", Parallel
//! Computing 24(3), 1998.

use zpoly_loops::forms::coordinate;
use zpoly_loops::transform::Loops;
use zpoly_loops::tree::{Band, time};
use zpoly_sets::error::Result;
use zpoly_sets::set::{Relation, Space, Union};
use zpoly_sets::sorting::Sorting;

use super::text::{Names, has_word};
use crate::model::{Scop, name_of};
use crate::source::{Role, Scope, Source, Variable};
use crate::transform::PrivateVariable;

/// A variable that the new code has to declare.
pub struct Temporary {
    /// Its position in the [`Source`].
    pub variable: usize,
    /// Its name in the SCoP's accesses.
    pub array: String,
    /// The positions of the statements that use it.
    pub statements: Vec<usize>,
    pub place: Place,
}

pub enum Place {
    /// A variable of this name, in the innermost of these loops around each use, or else outside all loops.
    Local {
        name: String,
        confining: Vec<usize>,
    },
    Heap(Buffer),
}

pub struct Buffer {
    pub name: String,
    pub axes: Vec<Axis>,
}

/// A subscript of a buffer.
pub struct Axis {
    /// The coordinate of the statements that gives it.
    pub counter: usize,
    /// The set of the values that this takes.
    pub values: Union,
    /// The names for the least of them, and for their number.
    pub least: String,
    pub count: String,
}

/// `double name[n][4]`.
pub fn declaration(variable: &Variable, name: &str) -> String {
    let sizes: String = variable.sizes.iter().flatten().map(|size| format!("[{size}]")).collect();
    format!("{} {name}{sizes}", variable.element_type)
}

/// A variable of the region whose declaration cannot move to the top.
pub fn obstacle(source: &Source) -> Option<String> {
    let is_own = |variable: &&Variable| variable.scope != Scope::Outside;
    source.variables.iter().filter(is_own).find_map(|variable| {
        let changes = |size: &str| {
            source.variables.iter().any(|it| !matches!(it.role, Role::Parameter) && has_word(size, &it.c_name))
        };
        let namesakes = source.variables.iter().filter(|it| it.c_name == variable.c_name && it.scope == Scope::Outside);
        if variable.sizes.iter().any(|size| size.as_deref().is_none_or(changes)) {
            Some(format!("the size of `{}` is not known before the region", variable.c_name))
        } else {
            (variable.is_live_out && namesakes.count() > 0)
                .then(|| format!("the region uses `{}` and then declares another", variable.c_name))
        }
    })
}

/// `runs_in_order` tells for the position of a loop whether it gets neither threads nor vectors.
pub fn temporaries(
    scop: &Scop,
    source: &Source,
    loops: &Loops,
    runs_in_order: impl Fn(usize) -> bool,
    names: &mut Names,
) -> Result<Vec<Temporary>> {
    let private = scop.private_variables();
    // A variable keeps its name if nothing else needs that.
    let local_name = |names: &mut Names, variable: &Variable, array: &str| {
        let is_alone = source.variables.iter().filter(|other| other.c_name == variable.c_name).count() == 1;
        if is_alone && array == variable.name { variable.c_name.clone() } else { names.fresh(&variable.c_name) }
    };
    let mut temporaries = Vec::new();
    for web in &private {
        let (variable, array, copies) = (&source.variables[web.variable], name_of(&web.array), copies(scop, web)?);
        let (confining, varying) = confinement(&copies, loops, |_| true)?;
        let place = if varying.is_empty() {
            Place::Local { name: local_name(names, variable, array), confining }
        } else {
            let (_, varying) = confinement(&copies, loops, &runs_in_order)?;
            let name = names.fresh(&format!("all_{}", variable.c_name));
            let axis = |counter: usize| Axis {
                counter,
                values: coordinate(&copies, counter).range(),
                least: names.fresh(&format!("{name}_least{counter}")),
                count: names.fresh(&format!("{name}_count{counter}")),
            };
            Place::Heap(Buffer { axes: varying.into_iter().map(axis).collect(), name })
        };
        temporaries.push(Temporary {
            variable: web.variable,
            array: array.into(),
            statements: web.statements.clone(),
            place,
        });
    }
    for (position, variable) in source.variables.iter().enumerate() {
        if matches!(variable.role, Role::Data) && variable.scope != Scope::Outside && !variable.is_live_out {
            let has_copy =
                |at: &usize| private.iter().any(|web| web.variable == position && web.statements.contains(at));
            let uses = |at: &usize| source.statements[*at].mentions.contains(&position) && !has_copy(at);
            let statements: Vec<usize> = (0..source.statements.len()).filter(uses).collect();
            if !statements.is_empty() {
                let is_also_private = private.iter().any(|web| web.variable == position);
                let name = local_name(names, variable, if is_also_private { "" } else { &variable.name });
                let place = Place::Local { name, confining: Vec::new() };
                temporaries.push(Temporary { variable: position, array: variable.name.clone(), statements, place });
            }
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
    let (mut confining, mut varying) = (Vec::new(), Vec::new());
    let mut open = vec![(None, Band::default().times_of(&copies.domain())?)];
    while let Some((outer, times)) = open.pop() {
        let mut rest = times.domain().intersect(&copies.domain())?;
        for (position, place) in loops.all().iter().enumerate().filter(|(position, _)| eligible(*position)) {
            let is_next = match outer.map(|outer: usize| &loops.all()[outer]) {
                Some(outer) => outer.encloses(place) && place.depth == outer.depth + 1,
                None => place.depth == 0,
            };
            if is_next && confines(&place.times, copies)? {
                rest = rest.subtract(&place.times.domain())?;
                confining.push(position);
                open.push((Some(position), place.times.clone()));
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
