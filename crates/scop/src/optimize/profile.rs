//! What the optimizer knows of a statement: its loops, and how its accesses move along them.

use zpoly_loops::forms::{coordinate, form_of_pieces};
use zpoly_loops::transform::{Loops, spans};
use zpoly_loops::tree::time;
use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Relation, Space, Tuple, Union};

use crate::machine::{NEAR_STRIDE, SHORT_LOOP};
use crate::model::{Access, Scop};
use crate::source::Source;

pub struct Profile {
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
    /// If subscripts such as `t % 2` only switch between a few planes: their positions, each with its number of values.
    planes: Vec<(usize, i64)>,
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
            (0, Some(form)) if form.get(counter).abs() <= NEAR_STRIDE => Stride::Near,
            (after, _) => Stride::Far(after),
        }
    }

    /// Whether it may touch another cell when the counter moves.
    pub fn moves_with(&self, counter: usize) -> bool {
        self.subscripts.iter().any(|subscript| subscript.as_ref().is_none_or(|form| form.uses(counter)))
    }

    /// Whether it keeps coming to new cells when the counter moves, and does not just switch between planes.
    pub fn advances_with(&self, counter: usize) -> bool {
        self.within_plane().any(|subscript| subscript.as_ref().is_none_or(|form| form.uses(counter)))
    }

    /// Whether it touches a new cell in each iteration of these loops, so that nothing is there to reuse.
    pub fn streams(&self, counters: &[usize]) -> bool {
        self.within_plane().count() >= counters.len() && counters.iter().all(|&counter| self.advances_with(counter))
    }

    /// The size of an element in all planes together.
    pub fn bytes_in_planes(&self) -> i64 {
        self.planes.iter().map(|&(_, count)| count).fold(self.bytes as i64, i64::saturating_mul)
    }

    fn within_plane(&self) -> impl Iterator<Item = &Option<Row>> {
        let is_plane = |position: usize| self.planes.iter().any(|&(at, _)| at == position);
        self.subscripts.iter().enumerate().filter(move |(at, _)| !is_plane(*at)).map(|(_, subscript)| subscript)
    }
}

impl Profile {
    pub fn is_short(&self, counter: usize) -> bool {
        self.extents[counter].is_some_and(|extent| extent <= SHORT_LOOP)
    }

    /// Whether its domain is one polyhedron without holes.
    pub fn is_regular(&self) -> bool {
        matches!(self.domain.parts()[0].disjuncts(), [only] if only.width() == only.dims())
    }
}

/// The statements that ever run. `None` if one of their loops is more than plus or minus a counter.
pub fn all(scop: &Scop) -> Result<Option<Vec<Profile>>> {
    let present = if scop.source().is_some() { None } else { Some(Loops::of(&scop.present_tree()?)?) };
    let mut statements = Vec::new();
    for (position, statement) in scop.statements.iter().enumerate().filter(|(_, it)| it.removal.is_none()) {
        budget::check()?;
        let (Some(tuple), Some(domain)) = (statement.tuple(), &statement.domain) else { continue };
        if domain.value.intersect_params(&scop.context.value)?.is_empty()? {
            continue;
        }
        let own = match &present {
            Some(loops) => present_loops(scop, loops, tuple)?,
            None => scop.source().map(|source| written_loops(source, position, scop.params().len())),
        };
        let Some(own) = own else { return Ok(None) };
        let mut references = Vec::new();
        for access in statement.live_accesses() {
            let reference = reference(scop, access, &domain.value)?;
            if !references.contains(&reference) {
                references.push(reference);
            }
        }
        let extents = (0..tuple.len()).map(|counter| extent(&domain.value, counter)).collect::<Result<_>>()?;
        statements.push(Profile {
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

/// The loops around the statement at this position in the C file, whatever the present order is.
fn written_loops(source: &Source, statement: usize, params: usize) -> Vec<OriginalLoop> {
    let around = |(counter, &number): (usize, &usize)| {
        let form = Row::var(params + counter);
        let form = if source.loops[number].step.is_negative() { -form } else { form };
        OriginalLoop { number, form, counter: Some(counter) }
    };
    source.statements[statement].loops.iter().enumerate().map(around).collect()
}

/// Those of `loops` that are around `statement`, if each is plus or minus one counter, or constant.
fn present_loops(scop: &Scop, loops: &Loops, statement: &Tuple) -> Result<Option<Vec<OriginalLoop>>> {
    let (params, mut own) = (scop.params().len(), Vec::new());
    for (number, place) in loops.all().iter().enumerate().filter(|(_, place)| place.surrounds(statement)) {
        let schedule = scop.context.value.aligned(&place.member.schedule).1;
        let form = schedule.parts_from(statement).first().map(|part| form_of_pieces(part, 0)).transpose()?.flatten();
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
    Ok(Some(own))
}

fn reference(scop: &Scop, access: &Access, domain: &Union) -> Result<Reference> {
    let (map, mut subscripts, mut planes) = (&access.relation.value.parts()[0], Vec::new(), Vec::new());
    for position in 0..map.outputs().len() {
        let form = form_of_pieces(map, position)?;
        if form.is_none() {
            let values = coordinate(&access.relation.value, position).apply(domain)?;
            planes.extend(extent(&values, 0)?.filter(|&count| count <= SHORT_LOOP).map(|count| (position, count)));
        }
        subscripts.push(form.map(|form| form.remove_columns(map.params())));
    }
    let variable = scop.source().and_then(|it| it.variables.iter().find(|own| own.name == access.original_name()));
    Ok(Reference {
        array: access.array().clone(),
        subscripts,
        planes,
        is_write: access.is_write(),
        is_private: variable.is_some() && access.original.is_some(),
        bytes: variable.and_then(|variable| variable.element_size).unwrap_or(size_of::<f64>()),
    })
}

/// The most values that a coordinate takes while those before it are fixed, if a constant limits them.
fn extent(domain: &Union, counter: usize) -> Result<Option<i64>> {
    let outer = |part: &Relation| {
        Some(part.project_out(part.params().len() + counter + 1..part.dims(), Space::set(time(counter + 1))))
    };
    Ok(spans(&domain.filter_map(outer), counter)?.and_then(|spans| spans.first()?.to_i64()?.checked_add(1)))
}
