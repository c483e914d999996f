//! Tests at run time that the new loops are safe. Where one fails, the original ones run.
//!
//! The model may assume something of the parameters, and it takes different arrays to be apart. C lays
//! out cells in lexicographic order, so an array's footprint lies between its least and its greatest cell.

use zpoly_loops::tree::time;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Relation, Space, Union};

use super::plan::Plan;
use super::storage::{Buffer, Place, declaration};
use super::text::{Lines, Names};
use crate::model::{Action, Scop, name_of};
use crate::source::{Role, Source, Variable};

/// Parameters of 64 bits have to be smaller than this.
/// That leaves `long long` room for all sums and multiples in the bounds.
const LARGE: i64 = 1_000_000_000_000;

/// An array that may overlap another, and of which it is not known how far the region reaches into it.
pub fn obstacle(scop: &Scop, source: &Source) -> Result<Option<String>> {
    for (variable, other) in source.overlaps.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
        let (variable, other) = (&source.variables[variable], &source.variables[other].c_name);
        if extremes(scop, variable)?.is_none() {
            let name = &variable.c_name;
            return Ok(Some(format!(
                "`{name}` may overlap `{other}`, and its subscripts have no known bounds; `restrict` would tell them apart"
            )));
        }
    }
    Ok(None)
}

/// Code that clears the variable `is_safe` unless the new loops may run. It is empty if they always may.
pub fn write(scop: &Scop, source: &Source, plan: &Plan, is_safe: &str, names: &mut Names) -> Result<Lines> {
    let parameters = source.variables.iter().filter(|variable| matches!(variable.role, Role::Parameter));
    let mut lines = Lines::default();
    for name in parameters.filter(|variable| is_wide(variable)).map(|variable| &variable.c_name) {
        lines.push(format!("if ((double){name} > {LARGE}.0 || (double){name} < -{LARGE}.0) {is_safe} = 0;"));
    }
    let (mut broken, ranges) = (Lines::default(), ranges(scop, source));
    for assumption in &source.assumptions {
        let exceptions = ranges.subtract(&assumption.condition)?.coalesce()?;
        let once = exceptions.filter_map(|part| Some(part.with_space(Space::set(time(0)))));
        broken.append(names.for_each_point(&once, &ranges, &|_| format!("{is_safe} = 0;"))?);
    }
    let then = |lines: &mut Lines, more: Lines| match more {
        _ if more.is_empty() => {}
        _ if lines.is_empty() => lines.append(more),
        _ => lines.block(&format!("if ({is_safe})"), more),
    };
    then(&mut lines, broken);
    then(&mut lines, overlap_tests(scop, source, is_safe, names)?);
    for temporary in &plan.temporaries {
        if let Place::Heap(buffer) = &temporary.place {
            let variable = &source.variables[temporary.variable];
            let pointer = if variable.sizes.is_empty() {
                format!("*restrict {}", buffer.name)
            } else {
                format!("(*{})", buffer.name)
            };
            lines.push(format!("{} = 0;", declaration(variable, &pointer)));
            let axes: Vec<String> =
                buffer.axes.iter().map(|axis| format!("{} = 0, {} = 0", axis.least, axis.count)).collect();
            lines.push(format!("long long {};", axes.join(", ")));
            lines.block(&format!("if ({is_safe})"), allocation(buffer, &scop.context.value, is_safe, names)?);
        }
    }
    Ok(lines)
}

fn is_wide(variable: &Variable) -> bool {
    variable.element_size.is_none_or(|bytes| bytes > 4)
}

/// The values that the parameters can have, once the wide ones have been tested.
fn ranges(scop: &Scop, source: &Source) -> Union {
    let mut set = Conjunct::universe(scop.params().len());
    for (column, name) in scop.params().iter().enumerate() {
        let [least, most]: [i64; 2] = match source.variables.iter().find(|variable| *variable.name == **name) {
            Some(variable) if variable.element_type == "int" => [i32::MIN.into(), i32::MAX.into()],
            Some(variable) if !is_wide(variable) => [i32::MIN.into(), u32::MAX.into()],
            _ => [-LARGE, LARGE],
        };
        set.add_inequality(Row::var(column) - &Int::from(least));
        set.add_inequality(-Row::var(column) + &Int::from(most));
    }
    scop.union([Relation::new(Space::params(), scop.params().len(), set.simplified().into_iter().collect())])
}

fn overlap_tests(scop: &Scop, source: &Source, is_safe: &str, names: &mut Names) -> Result<Lines> {
    let (mut lines, mut spans) = (Lines::default(), Vec::new());
    for (position, variable) in source.variables.iter().enumerate() {
        let is_tested = source.overlaps.iter().any(|&(a, b)| a == position || b == position);
        let Some([least, greatest]) = is_tested.then(|| extremes(scop, variable)).transpose()?.flatten() else {
            spans.push(Default::default());
            continue;
        };
        let [start, end] = ["start", "end"].map(|end| names.fresh(&format!("{}_{end}", variable.c_name)));
        lines.push(format!("__UINTPTR_TYPE__ {start} = 0, {end} = 0;"));
        let context = &scop.context.value;
        lines.append(
            names.for_each_point(&least, context, &|at| {
                format!("{start} = (__UINTPTR_TYPE__)&{};", variable.cell(at))
            })?,
        );
        lines.append(names.for_each_point(&greatest, context, &|at| {
            format!("{end} = (__UINTPTR_TYPE__)(&{} + 1);", variable.cell(at))
        })?);
        spans.push([start, end]);
    }
    for ([a_start, a_end], [b_start, b_end]) in source.overlaps.iter().map(|&(a, b)| (&spans[a], &spans[b])) {
        lines.push(format!("if ({a_start} < {b_end} && {b_start} < {a_end}) {is_safe} = 0;"));
    }
    Ok(lines)
}

/// The least and the greatest cell of `variable` that the region accesses. Where the last subscripts
/// have no bounds these are whole rows, and where none has there is no answer.
fn extremes(scop: &Scop, variable: &Variable) -> Result<Option<[Union; 2]>> {
    if variable.sizes.is_empty() {
        let itself = scop.union([Relation::universe(Space::set(time(0)), scop.params().len())]);
        return Ok(Some([itself.clone(), itself]));
    }
    let is_its = |part: &Relation| part.space().output().is_some_and(|array| name_of(array) == variable.name);
    let accesses = scop.accesses(&Action::ALL)?;
    let cells = accesses.filter_map(|part| is_its(part).then(|| part.clone())).range();
    let cells = cells.intersect_params(&scop.context.value)?.coalesce()?;
    let fewest = if variable.is_flattened { variable.sizes.len() } else { 1 };
    for subscripts in (fewest..=variable.sizes.len()).rev() {
        let rows = cells.filter_map(|part| {
            Some(part.project_out(part.params().len() + subscripts..part.dims(), Space::set(time(subscripts))))
        });
        match rows.lexmin().and_then(|least| Ok([least, rows.lexmax()?])) {
            Err(Error::Unbounded(_)) => {}
            outcome => return outcome.map(Some),
        }
    }
    Ok(None)
}

fn allocation(buffer: &Buffer, context: &Union, is_safe: &str, names: &Names) -> Result<Lines> {
    let mut lines = Lines::default();
    for axis in &buffer.axes {
        let (least, count, values) = (&axis.least, &axis.count, axis.values.coalesce()?);
        lines.append(names.for_each_point(&values.lexmin()?, context, &|at| format!("{least} = {};", at[0]))?);
        lines.append(
            names.for_each_point(&values.lexmax()?, context, &|at| format!("{count} = {} - {least} + 1;", at[0]))?,
        );
    }
    let (name, count) = (&buffer.name, buffer.axes.iter().map(|axis| &*axis.count).collect::<Vec<_>>().join(" * "));
    lines.push(format!("if ((double){count} * sizeof *{name} < (double)(__SIZE_MAX__ / 4))"));
    lines.push(format!("  {name} = __builtin_malloc({count} * sizeof *{name});"));
    lines.push(format!("if (!{name}) {is_safe} = 0;"));
    Ok(lines)
}
