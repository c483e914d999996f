//! Quasi-polynomials: polynomials in the dimensions and in floors of affine forms.
//!
//! As in a conjunct, the floors are the columns after the dimensions, and each is a function of
//! the columns before it. Invariant: the floors are canonical, in use and sorted. Equal functions
//! may still differ in form; [`super::vanishing`] compares values.

use std::cmp::Reverse;
use std::fmt;

use super::{Monomial, Polynomial};
use crate::error::Result;
use crate::num::{Int, Ratio, Row};
use crate::set::{Conjunct, Floor};
use crate::sorting::Sorting;

/// A growing list of floors, in the columns after `dims` dimensions.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Floors {
    dims: usize,
    list: Vec<Floor>,
}

impl Floors {
    pub fn new(dims: usize) -> Floors {
        Floors { dims, list: Vec::new() }
    }

    /// The floors of `set` in canonical form, and a row that equals each of its dimensions and floors.
    pub fn of(set: &Conjunct) -> (Floors, Vec<Row>) {
        let (mut floors, mut rows) = (Floors::new(set.dims()), Vec::from_iter((0..set.dims()).map(Row::var)));
        for floor in set.floors() {
            rows.push(floors.floor_of(floor.numerator.compose(&rows), floor.denominator.clone()));
        }
        (floors, rows)
    }

    /// A row that equals `floor(numerator / denominator)`; adds a floor if it needs one.
    pub fn floor_of(&mut self, numerator: Row, denominator: Int) -> Row {
        if denominator.is_one() {
            return numerator;
        }
        let mut split = Floor { numerator, denominator }.split();
        // floor((e + 1)/2) = e - floor(e/2)
        if let Some((sign, floor)) = &mut split.floor
            && floor.denominator == 2
            && floor.numerator.offset().is_one()
        {
            floor.numerator.set_offset(Int::ZERO);
            split.affine.add_scaled(sign, &floor.numerator);
            *sign = -&*sign;
        }
        split.into_row(|floor| {
            let index = self.list.iter().position(|known| *known == floor).unwrap_or(self.list.len());
            if index == self.list.len() {
                self.list.push(floor);
            }
            self.dims + index
        })
    }

    /// `polynomial`, whose floors are `source`, in the columns here. Its dimension `d` becomes `image(d)`.
    pub fn import(
        &mut self,
        source: &Floors,
        polynomial: &Polynomial,
        image: impl Fn(usize) -> Row,
    ) -> Result<Polynomial> {
        let mut rows: Vec<Row> = (0..source.dims).map(image).collect();
        for (floor, is_used) in source.list.iter().zip(source.used_by(polynomial)) {
            let numerator = || floor.numerator.compose(&rows);
            rows.push(if is_used { self.floor_of(numerator(), floor.denominator.clone()) } else { Row::zero() });
        }
        let as_column = |row: &Row| row.last().filter(|&last| *row == Row::var(last));
        let columns: Vec<Option<usize>> = rows.iter().map(as_column).collect();
        if polynomial.columns().all(|column| columns[column].is_some()) {
            return Ok(polynomial.clone().remap(|column| columns[column].unwrap_or(column)));
        }
        polynomial.composed(&rows[..polynomial.width()].iter().map(Polynomial::from).collect::<Vec<_>>())
    }

    /// For each floor, whether `polynomial` depends on it.
    fn used_by(&self, polynomial: &Polynomial) -> Vec<bool> {
        let mut is_used = vec![false; self.list.len()];
        let indices = |column: usize| column.checked_sub(self.dims);
        polynomial.columns().filter_map(indices).for_each(|index| is_used[index] = true);
        for (index, floor) in self.list.iter().enumerate().rev() {
            if is_used[index] {
                floor.numerator.columns().filter_map(indices).for_each(|inner| is_used[inner] = true);
            }
        }
        is_used
    }
}

/// The values that are no number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Infinity {
    Negative,
    Positive,
    /// `NaN`, as in `infty - infty`.
    Undefined,
}

impl Infinity {
    /// The limit of ever greater multiples of a number with this sign.
    pub fn of_sign(sign: i32) -> Infinity {
        match sign {
            0 => Infinity::Undefined,
            1.. => Infinity::Positive,
            _ => Infinity::Negative,
        }
    }

    pub fn sign(self) -> i32 {
        match self {
            Infinity::Negative => -1,
            Infinity::Positive => 1,
            Infinity::Undefined => 0,
        }
    }
}

impl fmt::Display for Infinity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Infinity::Negative => "-infty",
            Infinity::Positive => "infty",
            Infinity::Undefined => "NaN",
        })
    }
}

/// A quasi-polynomial, or an infinity. The polynomial of an infinity is zero.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quasi {
    infinity: Option<Infinity>,
    floors: Floors,
    polynomial: Polynomial,
}

impl Quasi {
    /// `polynomial`, in the columns of `floors`.
    pub fn new(floors: &Floors, polynomial: Polynomial) -> Quasi {
        let dims = floors.dims;
        if polynomial.width() <= dims {
            return Quasi::plain(dims, polynomial);
        }
        let is_used = floors.used_by(&polynomial);
        let mut waiting: Vec<usize> = (0..floors.list.len()).filter(|&index| is_used[index]).collect();
        let mut columns: Vec<Option<usize>> = (0..dims).map(Some).chain(floors.list.iter().map(|_| None)).collect();
        let mut list = Vec::with_capacity(waiting.len());
        // Each round places the floors of one depth of nesting.
        while !waiting.is_empty() {
            let is_ready =
                |index: &mut usize| floors.list[*index].numerator.columns().all(|used| columns[used].is_some());
            let moved = |index: usize| (floors.list[index].remap(|used| columns[used].unwrap_or(used)), index);
            let mut ready: Vec<(Floor, usize)> = waiting.extract_if(.., is_ready).map(moved).collect();
            ready.order_by(|(a, _), (b, _)| (&a.denominator, &a.numerator).cmp(&(&b.denominator, &b.numerator)));
            for (floor, index) in ready {
                columns[dims + index] = Some(dims + list.len());
                list.push(floor);
            }
        }
        let is_in_place = columns.iter().enumerate().all(|(from, to)| to.is_none_or(|to| to == from));
        let polynomial = if is_in_place { polynomial } else { polynomial.remap(|used| columns[used].unwrap_or(used)) };
        Quasi { infinity: None, floors: Floors { dims, list }, polynomial }
    }

    /// A polynomial in the dimensions alone.
    pub fn plain(dims: usize, polynomial: Polynomial) -> Quasi {
        Quasi { infinity: None, floors: Floors::new(dims), polynomial }
    }

    pub fn constant(dims: usize, value: Ratio) -> Quasi {
        Quasi::plain(dims, Polynomial::constant(value))
    }

    pub fn infinite(dims: usize, infinity: Infinity) -> Quasi {
        Quasi { infinity: Some(infinity), ..Quasi::plain(dims, Polynomial::ZERO) }
    }

    pub fn dims(&self) -> usize {
        self.floors.dims
    }

    /// Floor `i` stands in column `dims() + i`.
    pub fn floors(&self) -> &[Floor] {
        &self.floors.list
    }

    /// Its floors, as the start of a longer list.
    pub fn floor_table(&self) -> Floors {
        self.floors.clone()
    }

    pub fn polynomial(&self) -> &Polynomial {
        &self.polynomial
    }

    pub fn infinity(&self) -> Option<Infinity> {
        self.infinity
    }

    pub fn is_zero(&self) -> bool {
        self.infinity.is_none() && self.polynomial.is_zero()
    }

    pub fn as_constant(&self) -> Option<Ratio> {
        self.polynomial.as_constant().filter(|_| self.infinity.is_none())
    }

    /// A measure of the length of its text.
    pub fn size(&self) -> usize {
        let weight = |column: usize| if column < self.dims() { 1 } else { 4 };
        // A large denominator makes each coefficient long.
        let per_term = 1 + self.polynomial.denominator().bits() / 6;
        self.polynomial.terms().len() * per_term + self.polynomial.columns().map(weight).sum::<usize>()
    }

    /// Another polynomial in the same columns.
    pub fn with_polynomial(&self, polynomial: Polynomial) -> Quasi {
        Quasi { infinity: self.infinity, ..Quasi::new(&self.floors, polynomial) }
    }

    /// The function of `dims` dimensions that has `image(d)` in the place of each dimension `d`.
    pub fn composed(&self, dims: usize, image: impl Fn(usize) -> Row) -> Result<Quasi> {
        self.composed_among(Floors::new(dims), image)
    }

    /// Like [`composed`](Self::composed), for images that may use these `floors`.
    pub(super) fn composed_among(&self, mut floors: Floors, image: impl Fn(usize) -> Row) -> Result<Quasi> {
        let polynomial = floors.import(&self.floors, &self.polynomial, image)?;
        Ok(Quasi { infinity: self.infinity, ..Quasi::new(&floors, polynomial) })
    }

    /// The same function among `dims` dimensions, with dimension `d` moved to `place(d)`.
    pub fn embedded(&self, dims: usize, place: impl Fn(usize) -> usize) -> Result<Quasi> {
        self.composed(dims, |dim| Row::var(place(dim)))
    }

    /// The same values where `equality` holds, without the last dimension that has a unit coefficient in it.
    pub fn on_hyperplane(&self, equality: &Row) -> Result<Quasi> {
        let unit = equality.columns().filter(|&column| equality.get(column).is_unit()).last();
        let Some(solved) = unit.filter(|&column| equality.width() <= self.dims() && self.uses(column)) else {
            return Ok(self.clone());
        };
        let value = Row::var(solved) - equality.scaled(&equality.get(solved));
        self.composed(self.dims(), |dim| if dim == solved { value.clone() } else { Row::var(dim) })
    }

    /// Whether it is 0 where `equality` holds, as far as substitution shows.
    pub fn is_obviously_zero_on(&self, equality: &Row) -> Result<bool> {
        if let Some(solved) = equality.columns().find(|&column| column < self.dims() && equality.get(column).is_unit())
        {
            let mut point = Row::from_coefficients((0..self.dims()).map(|dim| Int::from(2 * dim + 3)));
            point.add_term(solved, &(-equality.at(&point) * equality.get(solved)));
            if !self.at(&point).is_zero() {
                return Ok(false);
            }
        }
        Ok(self.on_hyperplane(equality)?.is_zero())
    }

    pub fn uses(&self, dim: usize) -> bool {
        self.polynomial.uses(dim) || self.floors().iter().any(|floor| floor.numerator.uses(dim))
    }

    /// Functions that add up to it, each with as few floors of the dimensions from `first` on as its products allow.
    pub fn summands(&self, first: usize) -> Result<Vec<Quasi>> {
        if self.floors().len() < 2 {
            return Ok(vec![self.clone()]);
        }
        let mut varies: Vec<bool> = (0..self.dims()).map(|dim| dim >= first).collect();
        for floor in self.floors() {
            varies.push(floor.numerator.columns().any(|column| varies[column]));
        }
        let mut products = Vec::from_iter(self.polynomial.factored(|column| column >= self.dims() && varies[column]));
        products.order_by_key(|(floors, _)| Reverse(floors.chunk_by(u32::eq).count()));
        let mut summands = Vec::<(Monomial, Polynomial)>::new();
        for (floors, factor) in products {
            let term = factor.times(&Polynomial::product_of(floors.clone()))?;
            match summands.iter_mut().find(|(known, _)| floors.iter().all(|floor| known.contains(floor))) {
                Some((_, sum)) => *sum = term + &*sum,
                None => summands.push((floors, term)),
            }
        }
        Ok(summands.into_iter().map(|(_, sum)| self.with_polynomial(sum)).collect())
    }

    /// The floor in `column` as a polynomial in which that column stands for its remainder.
    pub fn in_remainder(&self, column: usize) -> Polynomial {
        let floor = &self.floors()[column - self.dims()];
        Polynomial::quotient(&(&floor.numerator - Row::var(column)), &floor.denominator)
    }

    /// The polynomial in the columns of `set`, which gets the floors that it lacks.
    pub fn within(&self, set: &mut Conjunct) -> Polynomial {
        let mut columns: Vec<usize> = (0..self.dims()).collect();
        for floor in self.floors() {
            columns.push(set.add_floor(floor.remap(|column| columns[column])));
        }
        self.polynomial.clone().remap(|column| columns[column])
    }

    /// The value at a point; 0 for an infinity.
    pub fn at(&self, point: &Row) -> Ratio {
        let mut point = point.clone();
        for (index, floor) in self.floors().iter().enumerate() {
            point.set(self.dims() + index, floor.at(&point));
        }
        self.polynomial.at(&point)
    }

    pub fn scaled(&self, factor: &Ratio) -> Quasi {
        match self.infinity {
            _ if factor.is_zero() => Quasi::plain(self.dims(), Polynomial::ZERO),
            Some(infinity) => Quasi::infinite(self.dims(), Infinity::of_sign(infinity.sign() * factor.signum())),
            None => Quasi { infinity: None, floors: self.floors.clone(), polynomial: self.polynomial.scaled(factor) },
        }
    }

    pub fn negated(&self) -> Quasi {
        self.scaled(&-Ratio::ONE)
    }

    pub fn plus(&self, other: &Quasi) -> Result<Quasi> {
        match (self.infinity, other.infinity) {
            (None, None) => self.combined(other, |a, b| Ok(a.clone() + b)),
            (Some(a), Some(b)) if a != b => Ok(Quasi::infinite(self.dims(), Infinity::Undefined)),
            (Some(infinity), _) | (_, Some(infinity)) => Ok(Quasi::infinite(self.dims(), infinity)),
        }
    }

    pub fn minus(&self, other: &Quasi) -> Result<Quasi> {
        self.plus(&other.negated())
    }

    /// An infinity times anything but a constant is undefined, since the sign may vary.
    pub fn times(&self, other: &Quasi) -> Result<Quasi> {
        let sign = |quasi: &Quasi| quasi.infinity.map_or(0, Infinity::sign);
        match (self.as_constant(), other.as_constant()) {
            (Some(factor), _) => Ok(other.scaled(&factor)),
            (_, Some(factor)) => Ok(self.scaled(&factor)),
            _ if self.infinity.or(other.infinity).is_none() => self.combined(other, Polynomial::times),
            _ => Ok(Quasi::infinite(self.dims(), Infinity::of_sign(sign(self) * sign(other)))),
        }
    }

    fn combined(&self, other: &Quasi, combine: fn(&Polynomial, &Polynomial) -> Result<Polynomial>) -> Result<Quasi> {
        if self.floors().starts_with(other.floors()) {
            return Ok(Quasi::new(&self.floors, combine(&self.polynomial, &other.polynomial)?));
        }
        let mut floors = self.floors.clone();
        let theirs = floors.import(&other.floors, &other.polynomial, Row::var)?;
        Ok(Quasi::new(&floors, combine(&self.polynomial, &theirs)?))
    }
}
