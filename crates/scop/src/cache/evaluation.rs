//! Which accesses to arrays an instance makes, in their order.
//!
//! Data may decide whether it touches a cell a second time, as in `A[i] > 0 ? A[i] : 0`. Such an access is left out.
//! It loads nothing, and can only reorder the lines of its own instance. Any other access that is not certain is refused.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::set::Union;

use super::plain::without_parameters;
use crate::model::{Access, Action, Scop, name_of};
use crate::source::Evaluated;

/// An access that is certain to happen.
pub struct Touch<'a> {
    /// Its place among the accesses to arrays of its instance.
    pub number: usize,
    /// The array as the program declares it, and the number of its subscripts there.
    pub array: &'a str,
    pub rank: usize,
    /// From instances to cells. A private array has the counters that pick its copy as its first subscripts.
    pub cells: Union,
}

/// What the accesses that are left out can do.
pub struct Doubt {
    /// No reuse distance within one instance is greater, and no other changes by more.
    pub margin: usize,
    /// Whether they can change the order in which an instance leaves its lines.
    pub can_reorder: bool,
    /// What to say if it matters.
    pub error: Error,
}

/// The touches of the statement at this position. What it leaves out is added to `doubt`.
pub fn touches<'a>(scop: &'a Scop, position: usize, doubt: &mut Option<Doubt>) -> Result<Vec<Touch<'a>>> {
    let (statement, order) = (&scop.statements[position], in_order(scop, position)?);
    let (mut touches, mut touched, mut left_out) = (Vec::new(), Union::default(), None);
    for (number, (access, evaluated)) in order.iter().enumerate() {
        let cells = without_parameters(&statement.within_domain(&access.relation)?)?;
        let array = if scop.source().is_some() { access.original_name() } else { name_of(access.array()) };
        let refusal = |cause: &str| {
            let kind = if access.is_write() { "write to" } else { "read of" };
            Error::invalid(format!("the {kind} `{array}` in {} is not exact: {cause}", place(scop, position)))
        };
        if !cells.is_single_valued()? {
            return Err(refusal("it may touch any of several cells"));
        } else if evaluated.is_certain {
            touched = touched.union(&cells);
            touches.push(Touch { number, array, rank: rank(scop, access), cells });
        } else {
            let error = refusal("data decide whether it happens");
            if !cells.is_subset(&touched)? {
                return Err(error);
            }
            left_out.get_or_insert(error);
        }
    }
    if let Some(error) = left_out {
        let doubt = doubt.get_or_insert(Doubt { margin: 0, can_reorder: false, error: error.clone() });
        doubt.margin = doubt.margin.max(touches.len().saturating_sub(1));
        if can_reorder(&order) {
            (doubt.can_reorder, doubt.error) = (true, error);
        }
    }
    Ok(touches)
}

/// Whether data can change the order of the last accesses to each cell. They cannot in `x = x < y ? x : y`.
fn can_reorder(order: &[(&Access, Evaluated)]) -> bool {
    let mut start = 0;
    order.chunk_by(|(_, a), (_, b)| a.arm.is_some() && a.arm == b.arm).any(|together| {
        let (before, after) = (&order[..start], &order[start + together.len()..]);
        start += together.len();
        let is_last = |cell: &str| after.iter().all(|(access, it)| !it.is_certain || access.relation.text != cell);
        let recency = |further: &[(&Access, Evaluated)]| {
            let mut cells: Vec<String> = Vec::new();
            for (access, _) in before.iter().filter(|(_, it)| it.is_certain).chain(further) {
                cells.retain(|cell| *cell != access.relation.text);
                cells.extend(is_last(&access.relation.text).then(|| access.relation.text.clone()));
            }
            cells
        };
        !together[0].1.is_certain && recency(together) != recency(&[])
    })
}

/// The accesses to arrays of the statement at this position.
fn in_order(scop: &Scop, position: usize) -> Result<Vec<(&Access, Evaluated)>> {
    let statement = &scop.statements[position];
    let written = scop.source().map(|source| &source.statements[position]);
    let refusal = |cause| Error::invalid(format!("the accesses of {} are not exact: {cause}", place(scop, position)));
    if statement.is_incomplete {
        return Err(refusal("the file leaves some out"));
    } else if written.is_some_and(|written| written.calls_touch_arrays) {
        return Err(refusal("a function that it calls may make some"));
    }
    let listed = |access: usize| {
        let is_certain = !statement.is_region && statement.accesses[access].action != Action::MayWrite;
        Evaluated { access, is_certain, arm: None }
    };
    let order =
        written.map_or_else(|| statement.live_order().into_iter().map(listed).collect(), |it| it.evaluation.clone());
    let order = order.into_iter().map(|evaluated| (&statement.accesses[evaluated.access], evaluated));
    Ok(order.filter(|(access, _)| access.removal.is_none() && rank(scop, access) > 0).collect())
}

/// How many subscripts the program itself gives the variable of `access`. A scalar has none.
fn rank(scop: &Scop, access: &Access) -> usize {
    let variable =
        scop.source().and_then(|source| source.variables.iter().find(|it| it.name == access.original_name()));
    variable.map_or(access.array().len(), |variable| variable.sizes.len())
}

/// Such as "`S` on line 7".
fn place(scop: &Scop, position: usize) -> String {
    let line = scop.source().map(|source| format!(" on line {}", source.statements[position].line));
    format!("`{}`{}", scop.statements[position].name, line.unwrap_or_default())
}
