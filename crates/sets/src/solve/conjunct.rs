//! A conjunct: the integer points that satisfy one conjunction of affine constraints.
//!
//! Its columns are the *dimensions*, then the *floors*, then the *existentials*. A floor is
//! a function of the columns before it. Its two defining inequalities are not stored, so
//! no operation can negate or lose them. An existential may take any value that fits.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use smallvec::SmallVec;

use super::digits::linear;
use super::{Floor, System, Tableau};
use crate::error::Result;
use crate::num::{Int, Row};

/// Where each column of one conjunct stands in another.
pub type ColumnMap = SmallVec<[usize; 32]>;

/// A convex set of integer points, up to strides and other projections.
#[derive(Clone, Debug)]
pub struct Conjunct {
    pub(super) dims: usize,
    pub(super) floors: Vec<Floor>,
    pub(super) existentials: usize,
    pub(super) system: System,
    /// The dimensions of a point that is known to lie in the set.
    pub(super) witness: Option<Row>,
    pub(super) polish: Polish,
}

/// What has been done to a conjunct since it last changed. One with existentials always counts as raw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Polish {
    Raw,
    /// See [`Conjunct::simplified`].
    Simplified,
    /// See [`Conjunct::reduced`].
    Reduced,
}

impl Conjunct {
    /// All points with this many dimensions.
    pub fn universe(dims: usize) -> Conjunct {
        Conjunct::new(dims, System::default())
    }

    /// The universe, with the memory to absorb `sets`.
    pub fn with_room_for(dims: usize, sets: [&Conjunct; 2]) -> Conjunct {
        let room = |rows: fn(&Conjunct) -> &[Row]| Vec::with_capacity(rows(sets[0]).len() + rows(sets[1]).len());
        Conjunct::new(
            dims,
            System { equalities: room(Conjunct::equalities), inequalities: room(Conjunct::inequalities) },
        )
    }

    /// The solutions of `system`, whose columns are all dimensions.
    pub fn new(dims: usize, system: System) -> Conjunct {
        Conjunct { dims, floors: Vec::new(), existentials: 0, system, witness: None, polish: Polish::Raw }
    }

    /// The set that holds only `point`.
    pub fn of_point(dims: usize, point: &Row) -> Conjunct {
        let equalities = (0..dims).map(|column| Row::var(column) - &point.get(column)).collect();
        Conjunct {
            witness: Some(point.truncated(dims)),
            ..Conjunct::new(dims, System { equalities, inequalities: Vec::new() })
        }
    }

    /// These constraints on the same dimensions and floors. There are no existentials.
    pub fn with_system(&self, system: System) -> Conjunct {
        Conjunct { floors: self.floors.clone(), ..Conjunct::new(self.dims, system) }
    }

    pub fn dims(&self) -> usize {
        self.dims
    }

    /// Floor `i` stands in column `dims() + i`.
    pub fn floors(&self) -> &[Floor] {
        &self.floors
    }

    pub fn existentials(&self) -> usize {
        self.existentials
    }

    /// The number of columns of all three kinds.
    pub fn width(&self) -> usize {
        self.existential_columns().end
    }

    pub fn existential_columns(&self) -> Range<usize> {
        let start = self.dims + self.floors.len();
        start..start + self.existentials
    }

    /// The constraints, without the definitions of the floors.
    pub fn system(&self) -> &System {
        &self.system
    }

    pub fn equalities(&self) -> &[Row] {
        &self.system.equalities
    }

    pub fn inequalities(&self) -> &[Row] {
        &self.system.inequalities
    }

    /// A point of the set, if one is at hand.
    pub fn witness(&self) -> Option<&Row> {
        self.witness.as_ref()
    }

    /// Whether a constraint or a floor uses one of these columns.
    pub fn mentions(&self, columns: Range<usize>) -> bool {
        let numerators = self.floors.iter().map(|floor| &floor.numerator);
        self.system.rows().chain(numerators).any(|row| row.uses_any(columns.clone()))
    }

    /// Whether there is no constraint.
    pub fn is_universe(&self) -> bool {
        self.system.rows().next().is_none()
    }

    /// Adds `row = 0`.
    pub fn add_equality(&mut self, row: Row) {
        (self.witness, self.polish) = (None, Polish::Raw);
        self.system.equalities.push(row);
    }

    /// Adds `row = 0`. If that fixes a floor, it bounds the numerator, so the floor may go out of use.
    pub fn add_equality_as_bounds(&mut self, row: Row) {
        let fixed = self.floor_columns().find(|(column, _)| row.last() == Some(*column) && row.get(*column).is_unit());
        match fixed {
            Some((column, floor)) => floor.definition(column).into_iter().for_each(|mut bound| {
                bound.eliminate(column, &row);
                self.add_inequality(bound);
            }),
            None => self.add_equality(row),
        }
    }

    /// Adds `row >= 0`.
    pub fn add_inequality(&mut self, row: Row) {
        (self.witness, self.polish) = (None, Polish::Raw);
        self.system.inequalities.push(row);
    }

    /// The column of `floor`, which uses no existential. A new one moves the existentials up.
    pub fn add_floor(&mut self, floor: Floor) -> usize {
        let column = self.dims + self.floors.iter().position(|known| *known == floor).unwrap_or(self.floors.len());
        if column == self.existential_columns().start {
            if self.existentials > 0 {
                self.system = self.system.map_rows(|row| row.insert_columns(column, 1));
            }
            self.floors.push(floor);
            self.polish = Polish::Raw;
        }
        column
    }

    /// A row that equals `floor(numerator / denominator)`; adds a floor if it needs one.
    pub fn floor_of(&mut self, numerator: Row, denominator: Int) -> Row {
        Floor { numerator, denominator }.split().into_row(|floor| self.add_floor(floor))
    }

    /// Adds the floors of `other`, whose dimension `d` is dimension `place(d)` here.
    /// Returns where its dimensions and floors now stand.
    pub fn import_floors(&mut self, other: &Conjunct, place: impl Fn(usize) -> usize) -> ColumnMap {
        let mut columns: ColumnMap = (0..other.dims).map(place).collect();
        for floor in &other.floors {
            columns.push(self.add_floor(floor.remap(|column| columns[column])));
        }
        columns
    }

    /// Adds the constraints of `other`, whose dimension `d` is dimension `place(d)` here.
    pub fn absorb(&mut self, other: &Conjunct, place: impl Fn(usize) -> usize) {
        let mut columns = self.import_floors(other, place);
        columns.extend(self.width()..self.width() + other.existentials);
        self.existentials += other.existentials;
        (self.witness, self.polish) = (None, Polish::Raw);
        let is_in_place = columns.iter().enumerate().all(|(from, &to)| from == to);
        let add = |list: &mut Vec<Row>, rows: &[Row]| match is_in_place {
            true => list.extend_from_slice(rows),
            false => Row::extend_remapped(list, rows, |column| columns[column]),
        };
        add(&mut self.system.equalities, other.equalities());
        add(&mut self.system.inequalities, other.inequalities());
    }

    /// Remembers `point`, which the caller knows to lie in the set.
    pub fn with_witness(self, point: Option<Row>) -> Conjunct {
        Conjunct { witness: point, ..self }
    }

    /// The same constraints, with the memory to absorb `other`.
    #[inline]
    pub fn with_room_to_absorb(&self, other: &Conjunct) -> Conjunct {
        let mut copy = Conjunct::with_room_for(self.dims, [self, other]);
        (copy.floors, copy.existentials) = (self.floors.clone(), self.existentials);
        copy.system.equalities.extend_from_slice(self.equalities());
        copy.system.inequalities.extend_from_slice(self.inequalities());
        copy
    }

    /// The points in both. The result is not simplified.
    pub fn intersect(&self, other: &Conjunct) -> Conjunct {
        let mut both = self.with_room_to_absorb(other);
        both.absorb(other, |dim| dim);
        let shared = |a: &Conjunct, b: &Conjunct| a.witness().filter(|point| b.obviously_holds(point)).cloned();
        both.witness = shared(self, other).or_else(|| shared(other, self));
        both
    }

    /// The same constraints among `dims` dimensions, with dimension `d` moved to `place(d)`,
    /// a different place for each. The result is not simplified.
    pub fn embedded(&self, dims: usize, place: impl Fn(usize) -> usize) -> Conjunct {
        let mut moved = Conjunct::universe(dims);
        moved.absorb(self, &place);
        moved.witness = self.witness().map(|point| point.remap(&place));
        moved
    }

    /// Marks these dimensions, the floors that depend on them, and the existentials.
    pub fn dependent_columns(&self, dims: Range<usize>) -> SmallVec<[bool; 32]> {
        let mut is_marked: SmallVec<_> = (0..self.dims).map(|dim| dims.contains(&dim)).collect();
        for floor in &self.floors {
            is_marked.push(floor.numerator.columns().any(|column| is_marked[column]));
        }
        is_marked.resize(self.width(), true);
        is_marked
    }

    /// The set with its existentials as further dimensions.
    pub fn lifted(&self) -> Cow<'_, Conjunct> {
        if self.existentials == 0 {
            return Cow::Borrowed(self);
        }
        let place = |column: usize| match column {
            dim if dim < self.dims => dim,
            floor if floor < self.existential_columns().start => floor + self.existentials,
            existential => existential - self.floors.len(),
        };
        Cow::Owned(Conjunct {
            floors: self.floors.iter().map(|floor| floor.remap(place)).collect(),
            ..Conjunct::new(self.dims + self.existentials, self.system.map_rows(|row| row.remap(place)))
        })
    }

    /// The mirror image in these dimensions. The result is not simplified.
    pub fn reflected(&self, dims: Range<usize>) -> Conjunct {
        let mut image = Conjunct { witness: None, ..self.clone() };
        dims.for_each(|dim| image.substitute(dim, &-Row::var(dim)));
        image
    }

    /// The set moved by `distance`, whose columns stand for the dimensions from `first` on. The result is not simplified.
    pub fn translated(&self, first: usize, distance: &Row) -> Conjunct {
        let mut image = Conjunct { witness: None, ..self.clone() };
        distance.terms().for_each(|(index, step)| image.substitute(first + index, &(Row::var(first + index) - &step)));
        image
    }

    /// Replaces a column in the constraints and in the floors.
    pub(super) fn substitute(&mut self, column: usize, value: &Row) {
        self.polish = Polish::Raw;
        self.system.substitute(column, value);
        self.floors.iter_mut().for_each(|floor| floor.numerator.substitute(column, value));
    }

    /// Each floor with its column.
    pub fn floor_columns(&self) -> impl DoubleEndedIterator<Item = (usize, &Floor)> + Clone {
        self.floors.iter().enumerate().map(|(index, floor)| (self.dims + index, floor))
    }

    /// All constraints on all columns, with the definitions of the floors.
    pub fn flattened(&self) -> System {
        let mut system = self.system.clone();
        system.inequalities.extend(self.definitions());
        system
    }

    /// The rational relaxation; `None` if it is empty.
    pub fn tableau(&self) -> Result<Option<Tableau>> {
        let Some(mut tableau) = Tableau::of(&self.system)? else {
            return Ok(None);
        };
        for row in self.definitions() {
            if !tableau.add_inequality(&row)? {
                return Ok(None);
            }
        }
        Ok(Some(tableau))
    }

    /// The dimensions of `point`, followed by the values of the floors there.
    pub fn with_floor_values(&self, point: &Row) -> Row {
        let mut point = if point.width() > self.dims { point.truncated(self.dims) } else { point.clone() };
        for (column, floor) in self.floor_columns() {
            point.set(column, floor.at(&point));
        }
        point
    }

    /// A point of the set, if it has one.
    pub fn find_point(&self) -> Result<Option<Row>> {
        if self.witness.is_some() {
            return Ok(self.witness.clone());
        } else if let Some(point) = linear::find_point(self) {
            return Ok(point);
        }
        Ok(self.flattened().find_point()?.map(|point| point.truncated(self.dims)))
    }

    pub fn is_empty(&self) -> Result<bool> {
        Ok(self.find_point()?.is_none())
    }

    /// The set with a witness; `None` if it is empty.
    pub fn if_nonempty(mut self) -> Result<Option<Conjunct>> {
        self.witness = self.find_point()?;
        Ok(self.witness.is_some().then_some(self))
    }

    /// Roughly how many terms it takes to write each column, with every floor spelled out.
    pub fn column_lengths(&self) -> Vec<usize> {
        let mut lengths = vec![1usize; self.width()];
        for (column, floor) in self.floor_columns() {
            lengths[column] =
                floor.numerator.columns().fold(2, |sum, used| sum.saturating_add(lengths[used]).min(1 << 20));
        }
        lengths
    }

    /// Roughly how many terms it takes to write the set.
    pub fn length(&self) -> usize {
        let lengths = self.column_lengths();
        self.dims
            + self
                .system
                .rows()
                .map(|row| 1 + row.columns().map(|column| lengths[column]).sum::<usize>())
                .sum::<usize>()
    }

    /// What two conjuncts share if they are spelled alike.
    fn spelling(&self) -> (usize, usize, &[Floor], &System) {
        (self.dims, self.existentials, &self.floors, &self.system)
    }
}

/// Numbers the marked columns from `marked` on, and the others from `unmarked` on.
pub(super) fn regroup(is_marked: &[bool], marked: usize, unmarked: usize) -> ColumnMap {
    let mut next = [unmarked, marked];
    let number = |&is_marked: &bool| {
        next[usize::from(is_marked)] += 1;
        next[usize::from(is_marked)] - 1
    };
    is_marked.iter().map(number).collect()
}

/// Equality of spelling, not of meaning.
impl PartialEq for Conjunct {
    fn eq(&self, other: &Conjunct) -> bool {
        self.spelling() == other.spelling()
    }
}

impl Eq for Conjunct {}

impl Hash for Conjunct {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.spelling().hash(state);
    }
}
