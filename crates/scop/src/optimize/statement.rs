//! What the optimizer knows of a statement: its loops, and how its accesses move along them.

use zpoly_loops::forms::affine_form;
use zpoly_loops::transform::{Loops, spans};
use zpoly_loops::tree::{Tree, time};
use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Relation, Space, Tuple, Union};

use crate::model::{Access, Origin, Scop};

/// A loop with no more iterations than this is better unrolled than vectorised or tiled.
const SHORT: i64 = 7;

pub struct Statement {
    /// Its position in the SCoP.
    pub position: usize,
    pub tuple: Tuple,
    /// It has one part, which is not empty.
    pub domain: Union,
    /// The loops around it as the program has them, outermost first.
    pub loops: Vec<OriginalLoop>,
    /// For each counter, the most values that it takes in a row, if a constant limits them.
    pub extents: Vec<Option<i64>>,
    /// Its accesses, without repeats.
    pub references: Vec<Reference>,
}

pub struct OriginalLoop {
    /// Statements in the same loop have the same number.
    pub number: usize,
    /// The time of an instance: plus or minus one counter, or none, and a constant.
    pub form: Row,
    pub counter: Option<usize>,
}

#[derive(PartialEq)]
pub struct Reference {
    pub array: Tuple,
    /// Each as a form on the counters alone, if it is affine.
    pub subscripts: Vec<Option<Row>>,
    pub is_write: bool,
    /// Whether it is to a temporary that has a copy for each iteration.
    pub is_private: bool,
    /// The size of an element.
    pub bytes: usize,
}

/// How far an access moves when one counter does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stride {
    None,
    /// To a cell that is likely in the same cache line.
    Near,
    /// Over whole rows, in the subscript that has so many after it.
    Far(usize),
}

impl Reference {
    pub fn stride(&self, counter: usize) -> Stride {
        let moves = |subscript: &Option<Row>| subscript.as_ref().is_some_and(|form| form.uses(counter));
        let Some(first) = self.subscripts.iter().position(moves) else { return Stride::None };
        match (self.subscripts.len() - 1 - first, &self.subscripts[first]) {
            (0, Some(form)) if form.get(counter).abs() <= 4 => Stride::Near,
            (after, _) => Stride::Far(after),
        }
    }

    /// Whether it may touch another cell when the counter moves.
    pub fn moves_with(&self, counter: usize) -> bool {
        self.subscripts.iter().any(|subscript| subscript.as_ref().is_none_or(|form| form.uses(counter)))
    }

    /// Whether it touches a new cell in each iteration of these loops, so that nothing is there to reuse.
    pub fn streams(&self, counters: &[usize]) -> bool {
        self.subscripts.len() >= counters.len() && counters.iter().all(|&counter| self.moves_with(counter))
    }
}

impl Statement {
    pub fn is_short(&self, counter: usize) -> bool {
        self.extents[counter].is_some_and(|extent| extent <= SHORT)
    }

    /// Whether its domain is one polyhedron without holes.
    pub fn is_regular(&self) -> bool {
        matches!(self.domain.parts()[0].disjuncts(), [only] if only.width() == only.dims())
    }
}

/// The statements that ever run. `None` if a loop of `tree` is more than plus or minus a counter.
pub fn all(scop: &Scop, tree: &Tree) -> Result<Option<Vec<Statement>>> {
    let (loops, params, mut statements) = (Loops::of(tree)?, scop.params().len(), Vec::new());
    for (position, statement) in scop.statements.iter().enumerate().filter(|(_, it)| it.removal.is_none()) {
        let (Some(tuple), Some(domain)) = (statement.tuple(), &statement.domain) else { continue };
        if domain.value.intersect_params(&scop.context.value)?.is_empty()? {
            continue;
        }
        let mut own = Vec::new();
        for (number, place) in loops.all().iter().enumerate().filter(|(_, place)| place.surrounds(tuple)) {
            let schedule = scop.context.value.aligned(&place.member.schedule).1;
            let form = schedule.parts_from(tuple).first().and_then(|part| affine_form(part, 0));
            let Some(form) = form.filter(|_| place.depth == own.len() && schedule.params().len() == params) else {
                return Ok(None);
            };
            let counter = match form.remove_columns(0..params).terms().collect::<Vec<_>>()[..] {
                [] => None,
                [(counter, ref factor)] if factor.is_unit() => Some(counter),
                _ => return Ok(None),
            };
            own.push(OriginalLoop { number, form, counter });
        }
        let mut references = Vec::new();
        for reference in statement.live_accesses().map(|access| reference(scop, access)) {
            if !references.contains(&reference) {
                references.push(reference);
            }
        }
        let extents = (0..tuple.len()).map(|counter| extent(&domain.value, counter)).collect::<Result<_>>()?;
        statements.push(Statement {
            position,
            tuple: tuple.clone(),
            domain: domain.value.clone(),
            loops: own,
            extents,
            references,
        });
    }
    Ok(Some(statements))
}

fn reference(scop: &Scop, access: &Access) -> Reference {
    let map = &access.relation.value.parts()[0];
    let subscript = |output| Some(affine_form(map, output)?.remove_columns(map.params()));
    let variable = match &scop.origin {
        Origin::C(source) => source.variables.iter().find(|variable| variable.name == access.original_name()),
        _ => None,
    };
    Reference {
        array: access.array().clone(),
        subscripts: (0..map.outputs().len()).map(subscript).collect(),
        is_write: access.is_write(),
        is_private: variable.is_some() && access.original.is_some(),
        bytes: variable.and_then(|variable| variable.element_size).unwrap_or(size_of::<f64>()),
    }
}

fn extent(domain: &Union, counter: usize) -> Result<Option<i64>> {
    let outer = |part: &Relation| {
        Some(part.project_out(part.params().len() + counter + 1..part.dims(), Space::set(time(counter + 1))))
    };
    Ok(spans(&domain.filter_map(outer), counter)?.and_then(|spans| spans.first()?.to_i64()?.checked_add(1)))
}
