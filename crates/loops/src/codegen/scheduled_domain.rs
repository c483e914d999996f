//! A convex part of a statement's domain together with its times. Its constraints are sorted by the
//! loop that can enforce them.
//!
//! The columns are the parameters, the coordinates of time, and the statement's own coordinates. Those
//! get loops too, wherever time does not determine them.

use std::sync::Arc;

use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Conjunct, FunctionPiece, Name};
use zpoly_sets::solve::{Context, System, hull_equalities};

use super::constraint::{depends_on, has_floor_of, is_bound};
use super::options::RegionOption;

pub struct ScheduledDomain {
    /// The statement's name.
    pub name: Option<Name>,
    /// How many of the last levels are the statement's own coordinates.
    pub arguments: usize,
    /// The path from the root of the schedule tree to this statement. Two paths that agree before a
    /// node have the same kind of node there.
    pub path: Arc<[PathNode]>,
    /// Whether it has to share a loop with all that shares an iteration with it.
    pub keeps_iterations_whole: bool,
    /// The constraints on the parameters alone.
    pub condition: Conjunct,
    /// One for each coordinate. With `condition`, they describe the domain exactly.
    pub levels: Vec<Level>,
}

/// A node of the schedule tree, as one statement sees it.
#[derive(Clone)]
pub enum PathNode {
    /// A band member or a coordinate of the statement, with the user's options for its loops.
    Coordinate(Arc<[RegionOption]>),
    /// The branch taken in a sequence or set node.
    Position(usize),
    /// A leaf, after which the statement's own coordinates follow. The number tells apart the
    /// statements of one leaf, which may run in any order.
    Statement(usize),
    Mark(Name),
    /// A context: constraints that are known to hold from here on.
    Assume(Conjunct),
}

/// The constraints on one coordinate, in terms of the outer ones.
pub enum Level {
    /// It equals this form, which has no floor.
    Fixed(Row),
    Constrained(Conjunct),
}

impl Level {
    /// The level of the coordinate that is this `output` of `function`.
    fn of_function(function: &FunctionPiece, output: usize) -> Level {
        let (column, value) = (function.domain.dims() + output, &function.values[output]);
        if value.width() <= function.domain.dims() {
            return Level::Fixed(value.clone());
        }
        let mut level = Conjunct::universe(column + 1);
        let columns = level.import_floors(&function.domain, |dim| dim);
        level.add_equality(Row::var(column) - value.remap(|column| columns[column]));
        Level::Constrained(level)
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Level::Fixed(value) if value.is_constant())
    }
}

/// The condition and the levels of `set`, which has no existentials and ends with so many `arguments`; `None` if it is empty.
pub fn project(mut set: Conjunct, params: usize, arguments: usize) -> Result<Option<(Conjunct, Vec<Level>)>> {
    let mut levels = Vec::with_capacity(set.dims() - params);
    let times = set.dims() - arguments;
    // Where the times are floors of the arguments, loops over the arguments would search for the one instance
    // of each time. The inverse function gives it at once.
    if set.floors().iter().any(|floor| floor.numerator.uses_any(times..set.dims()))
        && let Some(inverse) = set.as_function(arguments)
    {
        levels.extend((0..arguments).rev().map(|argument| Level::of_function(&inverse, argument)));
        set = inverse.domain;
    }
    let Some(mut set) = with_all_equalities(set)? else { return Ok(None) };
    for column in (params..set.dims()).rev() {
        let defines = |row: &&Row| row.last() == Some(column) && row.get(column).is_one();
        if let Some(definition) = set.equalities().iter().find(defines) {
            levels.push(Level::Fixed(Row::var(column) - definition));
            continue;
        }
        set = without_definitions(&set, column + 1);
        levels.push(Level::Constrained(constraints_on(&set, column)?));
        let shadow = set.project_out(column..set.dims()).relaxed()?;
        let Some(shadow) = shadow.map(Conjunct::reduced).transpose()?.flatten() else { return Ok(None) };
        set = shadow;
    }
    levels.reverse();
    Ok(Some((without_definitions(&set, params), levels)))
}

/// The set without redundant constraints, and with the equalities that hold only because floors are
/// integers. So `a = floor(i/4) and b = i mod 4` becomes `i = 4a + b`, with no floor left.
fn with_all_equalities(set: Conjunct) -> Result<Option<Conjunct>> {
    let Some(mut set) = set.reduced()? else { return Ok(None) };
    if set.floors().is_empty() {
        return Ok(Some(set));
    }
    let Some((_, equalities)) = hull_equalities(Context::new(&set)?.as_mut_slice(), set.width())? else {
        return Ok(None);
    };
    if equalities.len() == set.equalities().len() {
        return Ok(Some(set));
    }
    equalities.into_iter().for_each(|row| set.add_equality(row));
    set.reduced()
}

/// The set without the equalities that fix the dimensions from `first` on.
fn without_definitions(set: &Conjunct, first: usize) -> Conjunct {
    let mut system = set.system().clone();
    system.equalities.retain(|row| !row.uses_any(first..set.dims()));
    set.with_system(system)
}

/// The constraints that depend on `column`. A loop bound cannot have its own iterator inside a floor,
/// so if some constraints do, the affine bounds that they imply are added.
fn constraints_on(set: &Conjunct, column: usize) -> Result<Conjunct> {
    let chosen = |rows: &[Row]| rows.iter().filter(|row| depends_on(set, row, column)).cloned().collect();
    let system = System { equalities: chosen(set.equalities()), inequalities: chosen(set.inequalities()) };
    let mut level = set.with_system(system);
    let equations = level.equalities().iter().filter(|row| !set.is_stride(row));
    if equations.chain(level.inequalities()).any(|row| has_floor_of(set, row, column))
        && let Some(relaxed) = set.with_floors_quantified(column).relaxed()?
    {
        let columns = level.import_floors(&relaxed, |dim| dim);
        for row in relaxed.system().half_spaces().filter(|row| is_bound(&relaxed, row, column)) {
            level.add_inequality(row.remap(|column| columns[column]));
        }
    }
    Ok(level)
}
