//! A statement as affine constraints: its loops, and each access to an assigned array.
//!
//! All rows share one list of columns, the [`Unknown`]s. A *position* counts the elements of an
//! array expression along each dimension, from 0. An [`Access`] is a relation from the positions
//! and indices of the loops around it to the elements that it touches.

use std::sync::Arc;

use zpoly_sets::error::Error;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::Name;

pub struct Assignment {
    pub text: String,
    pub(crate) unknowns: Vec<Unknown>,
    /// What the report lists, in the order of the text.
    pub operands: Vec<Operand>,
    pub(crate) conformities: Vec<Conformity>,
    pub(crate) accesses: Vec<Access>,
    /// If the whole of an allocatable array is assigned, its extents, each with the one that it takes.
    pub(crate) reallocation: Option<Vec<Conformity>>,
}

impl Assignment {
    pub fn may_reallocate(&self) -> bool {
        self.reallocation.is_some()
    }
}

pub(crate) struct Unknown {
    pub name: Name,
    pub role: Role,
    /// Lists of inequalities on it and on earlier unknowns, of which one holds.
    pub cases: Vec<Vec<Row>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Parameter,
    /// A function of the parameters, such as `n/2`.
    Derived,
    /// A position, an index, or what depends on one. Each access has its own value of it.
    Local,
}

/// The positions `t >= 0` with `t*step <= span`. There are none if the span is negative.
#[derive(Clone, PartialEq)]
pub(crate) struct Extent {
    pub span: Row,
    /// It is positive.
    pub step: Int,
}

impl Extent {
    pub fn of_count(count: &Row) -> Extent {
        Extent { span: count - 1, step: Int::ONE }
    }

    /// How far the limit lies ahead of the element at `position`.
    pub fn span_after(&self, position: &Row) -> Row {
        &self.span - &position.scaled(&self.step)
    }

    /// The inequalities that put `position` inside.
    pub fn holds(&self, position: &Row) -> Vec<Row> {
        vec![position.clone(), self.span_after(position)]
    }
}

/// A section, an element, a call that gives an array, or an index of a `forall`.
pub struct Operand {
    pub text: String,
    pub(crate) shape: Vec<Extent>,
}

/// Two extents that have to be equal wherever the guard holds.
pub(crate) struct Conformity {
    pub guard: Vec<Condition>,
    pub extents: [Extent; 2],
}

#[derive(Clone)]
pub(crate) enum Condition {
    /// The row is not negative.
    Holds(Row),
    All(Arc<[Condition]>),
    Any(Arc<[Condition]>),
}

impl Condition {
    pub fn constant(truth: bool) -> Condition {
        if truth { Condition::All([].into()) } else { Condition::Any([].into()) }
    }

    pub fn all_hold(rows: Vec<Row>) -> Condition {
        Condition::All(rows.into_iter().map(Condition::Holds).collect())
    }
}

#[derive(Clone, PartialEq)]
pub enum LoopName {
    /// That of the left side, from 1.
    Dimension(usize),
    /// That of a `forall`, in lower case.
    Index(String),
}

#[derive(Clone, PartialEq)]
pub(crate) struct Loop {
    pub name: LoopName,
    /// It grows as the loop runs forwards. No other loop uses its column.
    pub time: Row,
}

/// Where an access happens.
#[derive(Clone, Default)]
pub(crate) struct Place {
    /// The outermost is first.
    pub loops: Vec<Loop>,
    /// Each of these holds.
    pub guard: Vec<Condition>,
    /// The steps that evaluate the masks around it.
    pub masks: Vec<usize>,
    /// The masks, subscripts and shifts whose values only the running program knows. The access
    /// stands for all that they can be.
    pub data: Vec<String>,
    /// If there is one, the access is not affine and stands for more than can happen. This is the
    /// error to give if that makes a difference.
    pub doubt: Option<Error>,
}

pub(crate) struct Access {
    /// The name in lower case.
    pub array: String,
    pub subscripts: Vec<Row>,
    pub is_write: bool,
    /// Fortran finishes each mask and each assignment before it starts the next. This numbers them.
    pub step: usize,
    pub place: Place,
}

impl Access {
    /// Whether Fortran does this one first, in whichever iterations the two are.
    pub fn precedes(&self, other: &Access) -> bool {
        (self.step, self.is_write) < (other.step, other.is_write)
    }
}
