//! Finds the [bit sets](super::bit_set) that a conjunct is, however its floors are spelled.
//!
//! Each column gets a [form](super::form). A floor gets it from its numerator. Another column gets it from an equality or
//! a slab in which it is the only unknown. When nothing more follows, a dimension with bounds gets bits of its own.
//! A constraint whose columns are all known has to hold, or else to be linear in the bits.
//! A comparison of exclusive ors is neither, and is split into cases from its highest bit down.
//! Every step is exact, so a conjunct is either recognised for what it is or not at all.

use super::bit_set::BitSet;
use super::coset::{Bits, Coset, zeros};
use super::form::{Form, Mask, Parity};
use super::formula::{FloorTable, stated_bounds};
use super::numerals::{Digit, Numerals};
use super::{exponent_of_two, power_of_two};
use crate::budget;
use crate::num::{Int, Row};
use crate::solve::{Conjunct, Floor};

#[derive(Clone)]
struct Search<'a> {
    /// Those of the dimensions.
    bounds: Vec<[Option<Int>; 2]>,
    /// For each column, the floor that gives its value. A floor that states a stride gets it from that equality instead.
    floors: Vec<Option<&'a Floor>>,
    /// The doubled value of each column.
    values: Vec<Option<Form>>,
    numerals: Numerals,
    /// The constraints that are not dealt with yet.
    equalities: Vec<Row>,
    inequalities: Vec<Row>,
}

/// A row as `factor * column + rest`, or just as `rest`, which is known and doubled.
struct Evaluated {
    unknown: Option<(usize, Int)>,
    rest: Form,
}

/// Disjoint bit sets whose union is `set`, one by one. They may be empty. An item `None` says that the set is not linear,
/// or needs more than `splits` splits.
pub fn cases(set: &Conjunct, mut splits: usize) -> impl Iterator<Item = Option<BitSet>> {
    let mut open = vec![(splits > 0 || !compares_dimensions(set)).then(|| Search::new(set))];
    std::iter::from_fn(move || {
        loop {
            let Some(mut search) = open.pop()? else { return Some(None) };
            while !search.numerals.is_contradictory && (search.propagate() || search.add_free_dimension()) {
                budget::checkpoint();
            }
            if search.numerals.is_contradictory {
                continue;
            } else if let Some(bits) = search.deciding_bits().filter(|_| splits > 0) {
                splits -= 1;
                for is_negated in [true, false] {
                    let mut case = search.clone();
                    case.numerals.require_even(Parity { bits, is_negated });
                    open.push(Some(case));
                }
                continue;
            }
            let Some(coset) = search.coset() else { return Some(None) };
            if let Some(found) = search.word_bounds().and_then(|bounds| BitSet::new(coset, bounds)) {
                return Some(Some(found));
            }
        }
    })
}

fn is_bound(set: &Conjunct, row: &Row) -> bool {
    row.last().is_some_and(|last| last < set.dims && !row.uses_any(0..last))
}

/// Whether it has a constraint such as `i <= j`, which is a quick sign that it is not linear.
fn compares_dimensions(set: &Conjunct) -> bool {
    let compares = |row: &Row| (1..=set.dims).contains(&row.width()) && !is_bound(set, row);
    set.inequalities().iter().any(|row| compares(row) && set.system.slab_width(row).is_none())
}

pub fn as_word(number: &Int) -> Option<u64> {
    number.to_i64()?.try_into().ok()
}

/// Whether `equality` gives its last floor a remainder that it can have.
fn implies_its_floor(set: &Conjunct, equality: &Row) -> bool {
    set.is_stride(equality) && {
        let column = equality.width() - 1;
        let Floor { numerator, denominator } = &set.floors[column - set.dims];
        let remainder = numerator.offset() + equality.offset() * i64::from(equality.sign(column));
        !remainder.is_negative() && remainder < *denominator
    }
}

impl<'a> Search<'a> {
    fn new(set: &'a Conjunct) -> Search<'a> {
        let mut search = Search {
            bounds: (0..set.dims).map(|dim| stated_bounds(set, dim)).collect(),
            floors: (0..set.width()).map(|column| set.floor_in(column)).collect(),
            values: vec![None; set.width()],
            numerals: Numerals::default(),
            equalities: set.equalities().to_vec(),
            inequalities: set.inequalities().iter().filter(|row| !is_bound(set, row)).cloned().collect(),
        };
        search.inherit_bounds();
        for stride in set.equalities().iter().filter(|row| implies_its_floor(set, row)) {
            search.floors[stride.width() - 1] = None;
            search.restore_remainders(stride);
        }
        search
    }

    /// Passes bounds along comparisons to dimensions that lack them, as in `1 <= a <= b <= 99`.
    fn inherit_bounds(&mut self) {
        let dims = self.bounds.len();
        let inherited = |row: &Row, bounds: &[[Option<Int>; 2]]| {
            let (lesser, _) = row.terms().find(|(_, factor)| *factor == -1).filter(|_| row.width() <= dims)?;
            let greater = row.columns().find(|&dim| row.linear() == Row::var(dim) - Row::var(lesser))?;
            match (&bounds[lesser], &bounds[greater]) {
                ([Some(least), _], [None, _]) => Some((greater, 0, least - row.offset())),
                ([_, None], [_, Some(most)]) => Some((lesser, 1, most + row.offset())),
                _ => None,
            }
        };
        while let Some((dim, side, end)) = self.inequalities.iter().find_map(|row| inherited(row, &self.bounds)) {
            self.bounds[dim][side] = Some(end);
        }
    }

    /// With `y = 8x - 31q` solved for the floor, `0 <= x - 4q <= 3` has become `0 <= 4y - x <= 93`. This undoes that.
    fn restore_remainders(&mut self, stride: &Row) {
        let units = stride.terms().filter(|(dim, factor)| *dim < self.bounds.len() && factor.is_unit());
        let Some((dim, _)) = units.min_by_key(|(dim, _)| self.bounds[*dim].iter().flatten().count()) else { return };
        for row in &mut self.inequalities {
            let mut restored = row.clone();
            restored.add_scaled(&-(row.get(dim) * stride.get(dim)), stride);
            if restored.content() > 1 {
                restored.tighten();
                *row = restored;
            }
        }
    }

    /// `None` if several columns are unknown, or a floor is.
    fn evaluated(&self, row: &Row) -> Option<Evaluated> {
        let mut unknowns = row.terms().filter(|(column, _)| self.values[*column].is_none());
        let unknown = unknowns.next();
        if unknowns.next().is_some() || unknown.as_ref().is_some_and(|(column, _)| self.floors[*column].is_some()) {
            return None;
        }
        let mut rest = Form::constant(row.offset() * 2);
        for (column, factor) in row.terms() {
            self.values[column].iter().for_each(|value| rest.add_scaled(&factor, value));
        }
        Some(Evaluated { unknown, rest: self.numerals.current(rest) })
    }

    /// Tries each floor and each constraint once, and tells whether that got anywhere.
    fn propagate(&mut self) -> bool {
        let mut has_advanced = false;
        for column in 0..self.values.len() {
            if let (None, Some(floor)) = (&self.values[column], self.floors[column])
                && let Some(Evaluated { unknown: None, rest }) = self.evaluated(&floor.numerator)
            {
                self.values[column] = self.numerals.doubled_floor(rest, &floor.denominator);
                has_advanced |= self.values[column].is_some();
            }
        }
        for index in (0..self.equalities.len()).rev() {
            if self.evaluated(&self.equalities[index]).and_then(|row| self.solve(row)).is_some() {
                self.equalities.swap_remove(index);
                has_advanced = true;
            }
        }
        for index in (0..self.inequalities.len()).rev() {
            if let Some(Evaluated { unknown: None, rest }) = self.evaluated(&self.inequalities[index])
                && self.require_non_negative(rest)
            {
                self.inequalities.swap_remove(index);
                has_advanced = true;
            }
        }
        has_advanced || (0..self.inequalities.len()).any(|index| self.use_slab(index).is_some())
    }

    /// Makes the row zero.
    fn solve(&mut self, Evaluated { unknown, rest }: Evaluated) -> Option<()> {
        let Some((column, factor)) = unknown else { return self.numerals.require_multiple(rest, Int::ZERO) };
        if !factor.is_unit() {
            self.numerals.require_multiple(rest.clone(), factor.abs() * 2)?;
        }
        self.values[column] = Some(self.numerals.current(rest).divided(&-factor)?);
        Some(())
    }

    /// Settles each term that would make the form negative whatever the others are. Tells whether that is all it takes.
    fn require_non_negative(&mut self, mut form: Form) -> bool {
        loop {
            let (mut least, mut most) = (form.constant.clone(), form.constant.clone());
            for (_, factor) in &form.terms {
                *(if factor.is_negative() { &mut least } else { &mut most }) += factor;
            }
            self.numerals.is_contradictory |= most.is_negative();
            if most.is_negative() || !least.is_negative() {
                return true;
            }
            let Some((bits, factor)) = form.terms.iter().find(|(_, factor)| factor.abs() > most) else { return false };
            self.numerals.require_even(Parity { bits: *bits, is_negated: factor.is_positive() });
            form = self.numerals.current(form);
        }
    }

    /// A narrow slab makes its unknown a floor. One that allows `2^k` values is an equality with a number of `k` bits.
    fn use_slab(&mut self, index: usize) -> Option<()> {
        let row = &self.inequalities[index];
        let partner = self.inequalities.iter().position(|other| other.is_opposite(row))?;
        let values = row.offset() + self.inequalities[partner].offset() + 1;
        let Evaluated { unknown, rest } = self.evaluated(row)?;
        match unknown {
            Some((_, factor)) if factor.is_positive() => return None,
            Some((column, factor)) if values <= factor.abs() => {
                self.values[column] = Some(self.numerals.doubled_floor(rest, &factor.abs())?);
            }
            _ => {
                let slack = self.new_number(Int::ZERO, exponent_of_two(&values)?)?;
                self.equalities.push(&self.inequalities[index] - Row::var(self.values.len()));
                self.values.push(Some(slack));
                self.floors.push(None);
                self.inequalities.swap_remove(index.max(partner));
                self.inequalities.swap_remove(index.min(partner));
            }
        }
        Some(())
    }

    /// Gives bits to the first unknown dimension that has bounds, and tells whether there was one.
    fn add_free_dimension(&mut self) -> bool {
        let bounded = self.bounds.iter().enumerate().find_map(|(dim, [least, most])| {
            self.values[dim].is_none().then_some((dim, as_word(least.as_ref()?)?, as_word(most.as_ref()?)?))
        });
        let Some((dim, least, most)) = bounded else { return false };
        let width = u64::BITS - (least ^ most).leading_zeros();
        self.values[dim] = self.new_number(Int::from(least >> width << width), width as usize);
        self.values[dim].is_some()
    }

    /// What to split by, if only inequalities are left: the greatest term of one, or whether its two greatest agree.
    /// Without an exclusive or there is none, since inequalities are then no trouble to the other solvers.
    fn deciding_bits(&self) -> Option<Mask> {
        let has_exclusive_or = |value: &Form| value.terms.iter().any(|(bits, _)| bits.only().is_none());
        let is_ready = self.equalities.is_empty() && self.values.iter().flatten().any(has_exclusive_or);
        let rows: Vec<_> =
            self.inequalities.iter().filter(|_| is_ready).map(|row| self.evaluated(row)).collect::<Option<_>>()?;
        let terms = &rows.first().filter(|_| rows.iter().all(|row| row.unknown.is_none()))?.rest.terms;
        let greatest = terms.iter().map(|(_, factor)| factor.abs()).max()?;
        let deciding = terms.iter().filter(|(_, factor)| factor.abs() == greatest).take(2);
        Some(deciding.fold(Mask::default(), |all, (bits, _)| all.toggled(*bits)))
    }

    /// `start` plus a number of `width` new bits, doubled.
    fn new_number(&mut self, start: Int, width: usize) -> Option<Form> {
        let mut number = Form::constant(start);
        for place in (0..width).map(power_of_two) {
            // These digits are never written, so their column does not matter.
            let bit = Digit { column: 0, place: place.clone(), size: Some(Int::from(2)), is_highest: false };
            number.add_term(self.numerals.add(bit)?, place);
        }
        Some(number.scaled(&Int::from(2)))
    }

    /// The values of the dimensions, if no constraint is left and each term changes bits that no other does.
    fn coset(&mut self) -> Option<Coset> {
        if !self.equalities.is_empty() || !self.inequalities.is_empty() {
            return None;
        }
        let dims = self.bounds.len();
        let (mut origin, mut images): (Bits, Vec<Bits>) = (zeros(dims), Vec::new());
        for dim in 0..dims {
            let form = self.numerals.current(self.values[dim].take()?).divided(&Int::from(2))?;
            origin[dim] = as_word(&form.constant)?;
            let mut taken = 0;
            for (bits, factor) in &form.terms {
                let changed = Some(origin[dim] ^ as_word(&(factor + &form.constant))?).filter(|it| it & taken == 0)?;
                taken |= changed;
                for bit in bits.digits() {
                    images.resize(images.len().max(bit + 1), zeros(dims));
                    images[bit][dim] ^= changed;
                }
            }
        }
        Some(Coset::new(origin, images))
    }

    /// The bounds, for values that are words below `2^63`; `None` if they allow none.
    fn word_bounds(&self) -> Option<Vec<(u64, u64)>> {
        let interval = |[least, most]: &[Option<Int>; 2]| {
            let least = least.iter().fold(Int::ZERO, |zero, least| zero.max(least.clone()));
            let most = most.iter().fold(Int::from(i64::MAX), |top, most| top.min(most.clone()));
            as_word(&least).zip(as_word(&most))
        };
        self.bounds.iter().map(interval).collect()
    }
}
