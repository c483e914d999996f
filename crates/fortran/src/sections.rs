//! Fortran's array assignment: when its shapes conform, and when a loop can do it in place.
//!
//! An assignment acts as if the whole right side were read before anything is written. The two
//! sides are paired by *position*: the element at position `t` of `first:limit:step` is
//! `first + t*step`. Let `L` and `R` map positions to elements of the same array. A loop over the
//! positions is wrong exactly when `L(t) = R(u)` for some `t` that it visits before `u`. That is a
//! system of affine constraints, and projecting `t` and `u` out of it leaves the values of the
//! parameters for which the loop is wrong.
//!
//! The whole of an allocatable array takes the shape of the right side. If that means new storage,
//! a right side that reads the old storage has to be saved first.
//!
//! R. Allen and K. Kennedy, "Optimizing Compilers for Modern Architectures", 2001, chapter 13.

use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Name, Params, Relation, Space, Union, intersect, lex_positive};

/// Up to this rank, every mixture of loop directions is tried.
const HIGHEST_MIXED_RANK: usize = 4;

/// A column of the rows in an [`Assignment`].
pub struct Unknown {
    pub name: Name,
    /// If not, it is a function of earlier unknowns, such as `n/2`.
    pub is_parameter: bool,
    /// Lists of inequalities, of which one holds.
    pub cases: Vec<Vec<Row>>,
}

/// `first:limit:step`. The step is not zero, and the limit need not be an element.
pub struct Triplet {
    pub first: Row,
    pub limit: Row,
    pub step: Int,
}

pub enum Subscript {
    Fixed(Row),
    Range(Triplet),
}

pub struct Section {
    pub text: String,
    /// Of an array other than the assigned one, only the ranges are kept.
    pub subscripts: Vec<Subscript>,
    pub is_of_target: bool,
}

/// Invariant: each source has the target's rank, or rank 0.
pub struct Assignment {
    pub text: String,
    pub unknowns: Vec<Unknown>,
    pub target: Section,
    pub sources: Vec<Section>,
    /// Whether the target is the whole of an allocatable array, which takes the right side's shape.
    pub may_reallocate: bool,
}

/// An assignment, and sets of values of its parameters. Those after `conforming` lie inside it.
pub struct Verdict {
    pub assignment: Assignment,
    /// Where no array has a negative size.
    pub possible: Union,
    pub conforming: Union,
    /// Where an allocatable target has another shape than the right side.
    pub reallocated: Union,
    /// Where loops that run through all positions forwards, the first dimension fastest, are right.
    pub forward: Union,
    /// The same with every loop reversed.
    pub reversed: Union,
    /// Where neither is right.
    pub temporary: Union,
    /// Parts of `temporary` where it is right to reverse only the loops over the listed dimensions.
    pub mixed: Vec<(Vec<usize>, Union)>,
}

impl Triplet {
    /// How far the limit lies ahead of the first element. It is negative if there are no elements.
    pub fn span(&self) -> Row {
        (&self.limit - &self.first).scaled(&Int::from(i64::from(self.step.signum())))
    }

    /// How far the limit lies ahead of the element whose position is in `column`.
    fn span_after(&self, column: usize) -> Row {
        &self.span() - &Row::var(column).scaled(&self.step.abs())
    }
}

impl Section {
    pub fn ranges(&self) -> impl Iterator<Item = &Triplet> {
        self.subscripts.iter().filter_map(|subscript| match subscript {
            Subscript::Range(triplet) => Some(triplet),
            Subscript::Fixed(_) => None,
        })
    }

    pub fn rank(&self) -> usize {
        self.ranges().count()
    }

    /// The subscripts of the element whose position starts at `column`.
    fn element(&self, mut column: usize) -> impl Iterator<Item = Row> {
        self.subscripts.iter().map(move |subscript| match subscript {
            Subscript::Fixed(value) => value.clone(),
            Subscript::Range(Triplet { first, step, .. }) => {
                column += 1;
                first + &Row::var(column - 1).scaled(step)
            }
        })
    }
}

impl Assignment {
    pub fn judge(self) -> Result<Verdict> {
        let possible = self.parameter_values(0, vec![Conjunct::universe(self.unknowns.len())])?;
        let first_array = self.sources.iter().find(|source| source.rank() > 0);
        let result = first_array.filter(|_| self.may_reallocate).unwrap_or(&self.target);
        let conforming =
            self.sources.iter().try_fold(possible.clone(), |values, source| self.same_shape(values, result, source))?;
        let same_shape = self.same_shape(conforming.clone(), result, &self.target)?;
        let reallocated = conforming.subtract(&same_shape)?.simplify()?;
        let in_place = conforming.subtract(&reallocated.intersect(&self.old_storage_is_read(result)?)?)?;
        let safe = |backwards: &[usize]| in_place.subtract(&self.conflicts(result, backwards)?)?.simplify();

        let rank = self.target.rank();
        let (forward, reversed) = (safe(&[])?, safe(&Vec::from_iter(0..rank))?);
        let temporary = conforming.subtract(&forward)?.subtract(&reversed)?.simplify()?;

        let (mut mixed, mut left_over) = (Vec::new(), temporary.clone());
        let mixtures = if rank <= HIGHEST_MIXED_RANK { 1..(1 << rank) - 1 } else { 0..0 };
        for mixture in mixtures {
            let backwards: Vec<usize> = (0..rank).filter(|dimension| mixture >> dimension & 1 == 1).collect();
            let safe = temporary.intersect(&safe(&backwards)?)?;
            if !left_over.intersect(&safe)?.is_empty()? {
                left_over = left_over.subtract(&safe)?;
                mixed.push((backwards, safe.simplify()?));
            }
        }
        Ok(Verdict { assignment: self, possible, conforming, reallocated, forward, reversed, temporary, mixed })
    }

    /// Those of `values` for which two sections have the same extents. An element fits any shape.
    fn same_shape(&self, values: Union, first: &Section, second: &Section) -> Result<Union> {
        if std::ptr::eq(first, second) {
            return Ok(values);
        }
        let mut ranges = first.ranges().zip(second.ranges());
        ranges.try_fold(values, |values, (left, right)| values.intersect(&self.equal_extents(left, right)?)?.simplify())
    }

    /// Where a right side with the shape of `result` reads some element of the assigned array.
    fn old_storage_is_read(&self, result: &Section) -> Result<Union> {
        let mut has_elements = Conjunct::universe(self.unknowns.len());
        result.ranges().for_each(|triplet| has_elements.add_inequality(triplet.span()));
        let is_read = self.sources.iter().any(|source| source.is_of_target);
        self.parameter_values(0, is_read.then_some(has_elements).into_iter().collect())
    }

    /// Both are empty, or they have the same last position.
    fn equal_extents(&self, left: &Triplet, right: &Triplet) -> Result<Union> {
        let last = self.unknowns.len();
        let (mut empty, mut filled) = (Conjunct::universe(last + 1), Conjunct::universe(last + 1));
        filled.add_inequality(Row::var(last));
        for triplet in [left, right] {
            empty.add_inequality(triplet.span().complement());
            filled.add_inequality(triplet.span_after(last));
            filled.add_inequality((&triplet.span_after(last) - &triplet.step.abs()).complement());
        }
        self.parameter_values(1, vec![empty, filled])
    }

    /// Where the loops over the positions of `result` overwrite an element that they still have to
    /// read, if those over the dimensions in `backwards` are reversed.
    fn conflicts(&self, result: &Section, backwards: &[usize]) -> Result<Union> {
        let rank = self.target.rank();
        let (write, read) = (self.unknowns.len(), self.unknowns.len() + rank);
        let mut positions = Conjunct::universe(read + rank);
        for (dimension, triplet) in result.ranges().enumerate() {
            for column in [write + dimension, read + dimension] {
                positions.add_inequality(Row::var(column));
                positions.add_inequality(triplet.span_after(column));
            }
        }
        let delay = |dimension: usize| {
            let ahead = &Row::var(read + dimension) - &Row::var(write + dimension);
            if backwards.contains(&dimension) { -&ahead } else { ahead }
        };
        // The last dimension has the outermost loop.
        let delays: Vec<Row> = (0..rank).rev().map(delay).collect();
        let mut conflicts = Vec::new();
        for source in self.sources.iter().filter(|source| source.is_of_target) {
            let mut same_element = positions.clone();
            for (written, needed) in self.target.element(write).zip(source.element(read)) {
                same_element.add_equality(&written - &needed);
            }
            conflicts.extend(lex_positive(same_element, &delays, false));
        }
        self.parameter_values(2 * rank, conflicts)
    }

    /// Projects sets over the unknowns and `extra` further columns onto the parameters.
    fn parameter_values(&self, extra: usize, mut sets: Vec<Conjunct>) -> Result<Union> {
        let dims = self.unknowns.len() + extra;
        for unknown in &self.unknowns {
            let case = |rows: &Vec<Row>| {
                let mut case = Conjunct::universe(dims);
                rows.iter().for_each(|row| case.add_inequality(row.clone()));
                case
            };
            sets = intersect(&sets, &unknown.cases.iter().map(case).collect::<Vec<_>>())?;
        }
        let is_parameter = |column: usize| self.unknowns.get(column).is_some_and(|unknown| unknown.is_parameter);
        let hidden = || (0..dims).rev().filter(|&column| !is_parameter(column));
        let project =
            |set: Conjunct| hidden().fold(set, |set, column| set.project_out(column..column + 1)).simplified();
        let parameters = self.unknowns.iter().filter(|unknown| unknown.is_parameter);
        let names: Params = parameters.map(|unknown| unknown.name.clone()).collect();
        let values = Relation::new(Space::params(), names.len(), sets.into_iter().filter_map(project).collect());
        Union::new(names, vec![values]).coalesce()
    }
}
