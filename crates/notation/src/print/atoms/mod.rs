//! Finds a short spelling of a quasi-affine expression.
//!
//! The engine knows only floors in a canonical form, so it holds `x mod 4` as `x - 4*floor(x/4)` and
//! `floor(3x/4)` as `x - floor((x + 3)/4)`. Four identities lead back to what a person would write:
//!
//! - `floor(e/d) + g = floor((e + d*g)/d)`
//! - `floor(e/d) = -floor((d - 1 - e)/d)`
//! - `floor(e/(c*d)) = floor(floor(e/c)/d)`
//! - `e - d*floor(e/d) = e mod d`
//!
//! They are applied greedily, as long as the expression gets cheaper. The floors and remainders that
//! come of it, the *atoms*, get further columns, so an expression stays a row. A formula that is a layout
//! needs no search: it is written in its `digits`.

mod digits;

use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::Floor;
use zpoly_sets::sorting::Sorting;

pub use digits::{Xor, XorAs};

// What each part of an expression costs a reader.
const VARIABLE: usize = 4;
const CONSTANT: usize = 2;
const MINUS: usize = 1;
const REMAINDER: usize = 2;
const QUOTIENT: usize = 6;
/// Extra for a floor that cancels most of a variable beside it: `4x - 15*floor(x/4)` reads better with `x mod 4`.
const HIDDEN_REMAINDER: usize = 6;

/// With more floors than this nobody reads the result, and the search would be slow.
const MOST_FLOORS: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Division {
    Quotient,
    Remainder,
}

/// `floor(numerator / denominator)` or `numerator mod denominator`.
pub struct Atom {
    pub division: Division,
    /// In the given columns, unless the atom is a digit.
    pub numerator: Row,
    pub denominator: Int,
    /// The short spelling of the numerator.
    pub operand: Row,
    cost: usize,
}

/// The given columns (dimensions, floors, existentials), and after them the atoms made so far.
pub struct Atoms {
    dims: usize,
    floors: Vec<Floor>,
    /// Those after the dimensions.
    columns: Vec<Column>,
}

enum Column {
    Existential,
    Atom(Atom),
    Xor(Xor),
}

/// An expression as `rest + factor * atom`, where the atom has no column yet.
struct Rewrite {
    rest: Row,
    factor: Int,
    division: Division,
    numerator: Row,
    denominator: Int,
}

/// A given floor as `sign * floor(numerator / denominator)`.
struct Form {
    sign: Int,
    numerator: Row,
    denominator: Int,
}

impl Atoms {
    pub fn new(dims: usize, floors: &[Floor], existentials: usize) -> Atoms {
        let mut atoms = Atoms { dims, floors: floors.to_vec(), columns: Vec::new() };
        atoms.columns.resize_with(floors.len() + existentials, || Column::Existential);
        for (index, floor) in floors.iter().enumerate() {
            let atom = atoms.atom(Division::Quotient, floor.numerator.clone(), &floor.denominator);
            atoms.columns[index] = Column::Atom(atom);
        }
        atoms
    }

    /// The atom in `column`, unless that is a variable or an exclusive or.
    pub fn get(&self, column: usize) -> Option<&Atom> {
        if let Column::Atom(atom) = self.columns.get(column.checked_sub(self.dims)?)? { Some(atom) } else { None }
    }

    pub fn xor(&self, column: usize) -> Option<&Xor> {
        if let Column::Xor(xor) = self.columns.get(column.checked_sub(self.dims)?)? { Some(xor) } else { None }
    }

    /// The first column after the given floors.
    pub fn first_existential(&self) -> usize {
        self.dims + self.floors.len()
    }

    /// The column of `numerator mod denominator`.
    pub fn remainder(&mut self, numerator: &Row, denominator: &Int) -> usize {
        self.column_of(Division::Remainder, self.reduced(numerator, denominator), denominator)
    }

    /// A row with the same value as `row`, which is in the given columns.
    pub fn shortened(&mut self, row: &Row) -> Row {
        if self.floors_in(row).is_empty() || self.floors.len() > MOST_FLOORS {
            return row.clone();
        }
        // Splitting off one digit may gain nothing until the next is split off too.
        let digits = self.with_digits(row.clone());
        let (plain, digits) = (self.improved(row.clone()), self.improved(digits));
        if self.cost(&digits) < self.cost(&plain) { digits } else { plain }
    }

    fn atom(&mut self, division: Division, numerator: Row, denominator: &Int) -> Atom {
        let operand = self.shortened(&numerator);
        let cost = self.division_cost(division, &operand, denominator);
        Atom { division, numerator, denominator: denominator.clone(), operand, cost }
    }

    fn column_of(&mut self, division: Division, numerator: Row, denominator: &Int) -> usize {
        self.position(division, &numerator, denominator).unwrap_or_else(|| {
            let atom = self.atom(division, numerator, denominator);
            self.push(Column::Atom(atom))
        })
    }

    fn position(&self, division: Division, numerator: &Row, denominator: &Int) -> Option<usize> {
        let is_it =
            |atom: &Atom| (atom.division, &atom.numerator, &atom.denominator) == (division, numerator, denominator);
        (self.dims..self.dims + self.columns.len()).find(|&column| self.get(column).is_some_and(is_it))
    }

    fn push(&mut self, column: Column) -> usize {
        self.columns.push(column);
        self.dims + self.columns.len() - 1
    }

    fn floors_in(&self, row: &Row) -> Vec<usize> {
        row.columns().filter(|column| (self.dims..self.first_existential()).contains(column)).collect()
    }

    fn cost(&self, row: &Row) -> usize {
        let term = |(column, coefficient): (usize, Int)| {
            let size = self.get(column).map_or(VARIABLE, |atom| {
                let is_opposed = |inner| row.sign(inner) * atom.numerator.sign(inner) * coefficient.signum() < 0;
                let hides = atom.division == Division::Quotient
                    && coefficient.abs() >= atom.denominator
                    && atom.numerator.columns().any(is_opposed);
                atom.cost.saturating_add(if hides { HIDDEN_REMAINDER } else { 0 })
            });
            size.saturating_add(if coefficient.is_negative() { MINUS } else { 0 })
        };
        row.terms().map(term).fold(if row.offset().is_zero() { 0 } else { CONSTANT }, usize::saturating_add)
    }

    fn division_cost(&self, division: Division, operand: &Row, denominator: &Int) -> usize {
        let own = match division {
            Division::Remainder => REMAINDER,
            // It can be written as a ceiling, without the constant.
            Division::Quotient if operand.offset() + 1 == *denominator => QUOTIENT - 1,
            Division::Quotient => QUOTIENT,
        };
        self.cost(operand).saturating_add(own)
    }

    fn rewrite_cost(&self, rewrite: &Rewrite) -> usize {
        let atom = self.division_cost(rewrite.division, &rewrite.numerator, &rewrite.denominator);
        let sign = if rewrite.factor.is_negative() { MINUS } else { 0 };
        self.cost(&rewrite.rest).saturating_add(atom).saturating_add(sign)
    }

    fn applied(&mut self, mut rewrite: Rewrite) -> Row {
        let column = self.column_of(rewrite.division, rewrite.numerator, &rewrite.denominator);
        rewrite.rest.add_term(column, &rewrite.factor);
        rewrite.rest
    }

    fn improved(&mut self, mut row: Row) -> Row {
        loop {
            let rewrites = self.floors_in(&row).into_iter().flat_map(|column| self.rewrites(&row, column));
            let best = rewrites.min_by_key(|rewrite| self.rewrite_cost(rewrite));
            match best.map(|rewrite| self.applied(rewrite)) {
                Some(better) if self.cost(&better) < self.cost(&row) => row = better,
                _ => return row,
            }
        }
    }

    /// Rewrites `row` with remainders wherever one cancels a variable, starting with the smallest divisor.
    fn with_digits(&mut self, mut row: Row) -> Row {
        let mut columns = self.floors_in(&row);
        columns.order_by_key(|column| &self.floors[column - self.dims].denominator);
        for column in columns {
            let cancelling = self.forms(column).into_iter().find_map(|form| {
                let count = cancelling_count(&row, &form.numerator, form.numerator.last()?)?;
                let rewrite = self.with_remainders(&row, column, &form, count);
                form.numerator.columns().all(|inner| !rewrite.rest.uses(inner)).then_some(rewrite)
            });
            if let Some(rewrite) = cancelling {
                row = self.applied(rewrite);
            }
        }
        row
    }

    /// The spellings of the floor in `column`: as a floor of each floor with a smaller divisor, as itself, and negated.
    fn forms(&self, column: usize) -> Vec<Form> {
        let Floor { numerator, denominator } = &self.floors[column - self.dims];
        let of_finer = |(finer, index): (&Floor, usize)| {
            let (step, mut excess) = (&finer.denominator, numerator - &finer.numerator);
            let is_finer = step < denominator
                && denominator.is_multiple_of(step)
                && excess.content().gcd(&excess.offset()).is_multiple_of(step)
                && !excess.uses_any(self.dims..self.first_existential());
            is_finer.then(|| {
                excess.divide(step);
                Form { sign: Int::ONE, numerator: excess + Row::var(index), denominator: denominator.div_floor(step) }
            })
        };
        let earlier = self.floors.iter().zip(self.dims..).filter(|(_, index)| self.get(*index).is_some());
        let mut forms: Vec<Form> = earlier.filter_map(of_finer).collect();
        forms.order_by(|a, b| a.denominator.cmp(&b.denominator));
        let form = |sign, numerator| Form { sign, numerator, denominator: denominator.clone() };
        forms.push(form(Int::ONE, numerator.clone()));
        forms.extend((!self.is_flat_index(column)).then(|| form(Int::MINUS_ONE, numerator.complement() + denominator)));
        forms
    }

    /// Whether the floor in `column` takes a digit of a flat index, which has to stay recognisable. The engine's own floors
    /// have their coefficients reduced.
    fn is_flat_index(&self, column: usize) -> bool {
        let Floor { numerator, denominator } = &self.floors[column - self.dims];
        numerator.magnitude() >= *denominator
    }

    fn rewrites(&self, row: &Row, column: usize) -> Vec<Rewrite> {
        let mut rewrites = Vec::new();
        for form in self.forms(column) {
            let factor = row.get(column) * &form.sign;
            let clears_floor = factor.is_multiple_of(&form.denominator).then(|| -factor.div_floor(&form.denominator));
            let clear_variables = form.numerator.columns().filter_map(|it| cancelling_count(row, &form.numerator, it));
            let counts = clears_floor.into_iter().chain(clear_variables);
            rewrites.extend(counts.map(|count| self.with_remainders(row, column, &form, count)));
            rewrites.extend([false, true].map(|with_constant| absorbing(row, column, &form, self.dims, with_constant)));
        }
        rewrites
    }

    /// `row` with `count` remainders of the floor in `column` taken out.
    fn with_remainders(&self, row: &Row, column: usize, form: &Form, count: Int) -> Rewrite {
        let mut rest = row - &form.numerator.scaled(&count);
        rest.add_term(column, &(&count * &form.denominator * &form.sign));
        let denominator = form.denominator.clone();
        let numerator = if self.is_flat_index(column) {
            form.numerator.clone()
        } else {
            self.reduced(&form.numerator, &denominator)
        };
        Rewrite { rest, factor: count, division: Division::Remainder, numerator, denominator }
    }

    /// `numerator` with its coefficients reduced modulo `modulus`. One is negative only where that makes it much smaller.
    fn reduced(&self, numerator: &Row, modulus: &Int) -> Row {
        let residue = |value: Int| {
            let below = value.mod_floor(modulus) - modulus;
            if *modulus > 2 && (below == -1 || -&below * 4 < *modulus) { below } else { below + modulus }
        };
        let term = |(column, value)| (column, if column < self.dims { residue(value) } else { value });
        let linear = Row::from_terms(numerator.terms().map(term));
        let has_lead = linear.terms().any(|(_, value)| value.is_positive());
        linear + &if has_lead { residue(numerator.offset()) } else { numerator.offset().mod_floor(modulus) }
    }
}

/// How many times `numerator` has to be taken from `row` to cancel `column`.
fn cancelling_count(row: &Row, numerator: &Row, column: usize) -> Option<Int> {
    let (outer, inner) = (row.get(column), numerator.get(column));
    (!outer.is_zero() && outer.is_multiple_of(&inner)).then(|| outer.div_floor(&inner))
}

/// `row` with the variables that also stand in the floor in `column` moved into it.
fn absorbing(row: &Row, column: usize, form: &Form, dims: usize, with_constant: bool) -> Rewrite {
    let mut rest = row.clone();
    let factor = rest.take(column) * &form.sign;
    let share = |value: Int| if value.is_multiple_of(&factor) { value.div_floor(&factor) } else { Int::ZERO };
    let variables = form.numerator.columns().filter(|&inner| inner < dims);
    let mut moved = Row::from_terms(variables.map(|inner| (inner, share(rest.get(inner)))));
    if with_constant {
        moved.set_offset(share(rest.offset()));
    }
    Rewrite {
        rest: rest - &moved.scaled(&factor),
        numerator: &form.numerator + &moved.scaled(&form.denominator),
        factor,
        division: Division::Quotient,
        denominator: form.denominator.clone(),
    }
}
