//! Constraints as chains of comparisons, such as `0 <= j <= i < n`.
//!
//! A lower and an upper bound on the same thing make one chain. Any other constraint has each term on
//! the side where it is positive. Then a chain that ends where another starts is joined to it.

use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::Conjunct;
use zpoly_sets::sorting::Sorting;

use crate::print::atoms::{Atoms, Division};
use crate::print::dialect::{Dialect, Speller, positive_terms};
use crate::print::names::Names;
use crate::print::phrase::Phrase;
use crate::print::sink::{Role, Sign, Sink};

/// Among fractions, `x < n` is not `x <= n - 1`.
#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    Integers,
    Fractions,
}

/// Operands in rising order, with a sign between each two.
#[derive(Clone)]
pub struct Chain {
    operands: Vec<Phrase>,
    /// Each is `=`, `<` or `<=`.
    signs: Vec<Sign>,
    /// Whether it is written from the greater side, as in `n >= 1`.
    is_falling: bool,
    /// The last of the conjunct's columns that it uses.
    pub subject: usize,
    pub is_quantified: bool,
}

/// Chains of different conjuncts are equal if they read the same.
impl PartialEq for Chain {
    fn eq(&self, other: &Chain) -> bool {
        self.operands == other.operands && self.signs == other.signs
    }
}

impl Chain {
    pub fn phrase(&self) -> Phrase {
        if let ([low, high], true) = (&self.operands[..], self.is_falling) {
            let sign = if self.signs[0] == Sign::Less { Sign::Greater } else { Sign::AtLeast };
            return Phrase::joined(sign, &[high.clone(), low.clone()]);
        }
        let mut phrase = self.operands[0].clone();
        for (sign, operand) in self.signs.iter().zip(&self.operands[1..]) {
            phrase.sign(*sign);
            phrase.append(operand);
        }
        phrase
    }

    /// Whether `next` goes on where this ends.
    fn leads_to(&self, next: &Chain) -> bool {
        let are_bounds = self.signs[0] != Sign::Equal && next.signs[0] != Sign::Equal;
        are_bounds
            && self.is_quantified == next.is_quantified
            && self.operands.last() == next.operands.first()
            && next.operands[0].whole().pieces().any(|(role, _)| role == Role::Variable)
    }

    /// Whether both give plain variables the same two bounds.
    fn has_bounds_of(&self, other: &Chain) -> bool {
        let are_names = |operand: &Phrase| {
            operand.whole().pieces().all(|(role, _)| matches!(role, Role::Variable | Role::Sign(Sign::Comma)))
        };
        match (&self.operands[..], &other.operands[..]) {
            ([a, x, b], [c, y, d]) => {
                (a, b, &self.signs, self.is_quantified) == (c, d, &other.signs, other.is_quantified)
                    && are_names(x)
                    && are_names(y)
            }
            _ => false,
        }
    }
}

/// The constraints of `set`, in the order of their subjects. No two are joined yet.
pub fn chains(set: &Conjunct, names: &Names, numbers: Numbers) -> Result<Vec<Chain>> {
    let atoms = Atoms::new(set.dims(), set.floors(), set.existentials());
    let mut builder = Builder { set, names, atoms, numbers, chains: Vec::new() };
    for row in set.equalities().iter().filter(|row| !row.is_constant()) {
        budget::check()?;
        builder.add_equality(row);
    }
    let mut rows: Vec<&Row> = set.inequalities().iter().filter(|row| !row.is_constant()).collect();
    rows.order_by_key(|row| row.last());
    for same_subject in rows.chunk_by(|a, b| a.last() == b.last()) {
        builder.add_bounds(same_subject)?;
    }
    builder.chains.order_by_key(|chain| chain.subject);
    Ok(builder.chains)
}

/// The same conjunction in fewer chains.
pub fn joined(chains: Vec<Chain>) -> Result<Vec<Chain>> {
    let mut result: Vec<Chain> = Vec::new();
    for mut chain in chains {
        budget::check()?;
        let mut place = result.len();
        while let Some(index) = result.iter().rposition(|other| other.leads_to(&chain) || chain.leads_to(other)) {
            let other = result.remove(index);
            let (mut first, second) = if other.leads_to(&chain) { (other, chain) } else { (chain, other) };
            first.operands.extend(second.operands.into_iter().skip(1));
            first.signs.extend(second.signs);
            (chain, place) = (first, place.min(index));
        }
        result.insert(place, chain);
    }
    result.dedup_by(|later, earlier| {
        let is_alike = earlier.has_bounds_of(later);
        if is_alike {
            earlier.operands[1].sign(Sign::Comma);
            earlier.operands[1].append(&later.operands[1]);
        }
        is_alike
    });
    Ok(result)
}

struct Builder<'a> {
    set: &'a Conjunct,
    names: &'a Names<'a>,
    atoms: Atoms,
    numbers: Numbers,
    chains: Vec<Chain>,
}

impl Builder<'_> {
    /// The short spelling of `row`. It is the same for `row` and `-row` but for the sign, so that they can share a chain.
    fn shortened(&mut self, row: &Row) -> Row {
        let sign = Int::from(i64::from(leading_sign(row)));
        self.atoms.shortened(&row.linear().scaled(&sign)).scaled(&sign) + &row.offset()
    }

    fn add(&mut self, source: &Row, operands: &[Row], signs: Vec<Sign>, is_falling: bool) {
        let speller = Speller { names: self.names, atoms: &self.atoms, dialect: Dialect::Readable };
        let operands = operands.iter().map(|operand| Phrase::of(|out| speller.write_sum(out, operand))).collect();
        let (subject, is_quantified) = (source.width() - 1, source.uses_any(self.set.existential_columns()));
        self.chains.push(Chain { operands, signs, is_falling, subject, is_quantified });
    }

    fn add_equality(&mut self, source: &Row) {
        let row = self.shortened(source);
        let row = if leading_sign(&row) < 0 { -row } else { row };
        let sides = self.stride(&row).unwrap_or_else(|| {
            let (left, right) = (positive_terms(&row), positive_terms(&-&row));
            if is_column(&right) && !is_column(&left) {
                [right, left + &row.offset()]
            } else {
                [left, right - &row.offset()]
            }
        });
        self.add(source, &sides, vec![Sign::Equal], false);
    }

    /// `(1 - i) mod 3 = 0` as `i mod 3 = 1`.
    fn stride(&mut self, row: &Row) -> Option<[Row; 2]> {
        let atom = self.atoms.get(row.last()?).filter(|atom| atom.division == Division::Remainder)?;
        let (modulus, value) = (atom.denominator.clone(), -row.offset());
        if !is_column(&row.linear()) || value.is_negative() || value >= modulus {
            return None;
        }
        let multiple = &atom.numerator - &value;
        let starts_negative = multiple.terms().next().is_some_and(|(_, first)| first.mod_floor(&modulus) * 2 > modulus);
        let multiple = if starts_negative { -multiple } else { multiple };
        let remainder = self.atoms.remainder(&multiple.linear(), &modulus);
        Some([Row::var(remainder), Row::constant((-multiple.offset()).mod_floor(&modulus))])
    }

    /// Pairs each row with the opposing one that has the most terms in common with it.
    fn add_bounds(&mut self, sources: &[&Row]) -> Result<()> {
        let mut rows: Vec<Option<Row>> = sources.iter().map(|source| Some(self.shortened(source))).collect();
        for must_be_opposite in [true, false] {
            for index in 0..rows.len() {
                budget::check()?;
                let Some(row) = &rows[index] else { continue };
                let partners = rows.iter().enumerate().rev().filter_map(|(index, other)| {
                    let other = other.as_ref().filter(|other| !must_be_opposite || other.is_opposite(row))?;
                    let common = common_terms(row, other);
                    (common.last() == row.last() && common.last() == other.last()).then_some((index, other, common))
                });
                if let Some((partner, other, _)) = partners.max_by_key(|(.., common)| common.columns().count()) {
                    self.add_pair(sources[index], row, other);
                    (rows[index], rows[partner]) = (None, None);
                }
            }
        }
        for (source, row) in sources.iter().zip(rows).filter_map(|(source, row)| Some((source, row?))) {
            self.add_single(source, &row);
        }
        Ok(())
    }

    /// Makes one chain `low <= middle <= high` of two rows. The middle is chosen so that the chain is easiest to read.
    fn add_pair(&mut self, source: &Row, first: &Row, second: &Row) {
        let (lower, upper) = if leading_sign(first) > 0 { (first, second) } else { (second, first) };
        let common = common_terms(lower, upper);
        let subject = Row::from_terms(common.terms().last());
        let around = |middle: Row, lower: &Row, upper: &Row| {
            let ((low, below), (high, above)) = (self.bound(&middle - lower, 1), self.bound(&middle + upper, -1));
            ([low, middle, high], vec![below, above])
        };
        let choices = [
            around(subject, lower, upper),
            around(positive_terms(&common), lower, upper),
            around(positive_terms(&-&common), upper, lower),
            around(common, lower, upper),
        ];
        let choices = choices.into_iter().filter(|(operands, _)| !operands[1].is_constant());
        if let Some((operands, signs)) = choices.min_by_key(|(operands, _)| operands.iter().map(effort).sum::<usize>())
        {
            self.add(source, &operands, signs, false);
        }
    }

    /// The side with the subject comes first, and the constant goes on the other.
    fn add_single(&mut self, source: &Row, row: &Row) {
        let (greater, lesser) = (positive_terms(row), positive_terms(&-row));
        if leading_sign(row) > 0 {
            let (low, sign) = self.bound(lesser - &row.offset(), 1);
            self.add(source, &[low, greater], vec![sign], true);
        } else if greater.is_constant() && row.offset() == -1 && self.numbers == Numbers::Integers {
            self.add(source, &[lesser, Row::zero()], vec![Sign::Less], false);
        } else {
            let (high, sign) = self.bound(greater + &row.offset(), -1);
            self.add(source, &[lesser, high], vec![sign], false);
        }
    }

    /// Writes `x <= n - 1` as `x < n`. `step` is -1 for an upper bound, and 1 for a lower one.
    fn bound(&self, value: Row, step: i64) -> (Row, Sign) {
        let can_lead = value.terms().any(|(_, coefficient)| coefficient.is_positive());
        if self.numbers == Numbers::Integers && can_lead && value.offset() == step {
            (value.linear(), Sign::Less)
        } else {
            (value, Sign::AtMost)
        }
    }
}

fn leading_sign(row: &Row) -> i32 {
    row.last().map_or(0, |last| row.sign(last))
}

fn is_column(row: &Row) -> bool {
    row.last().is_some_and(|last| *row == Row::var(last))
}

/// The terms of `row` that `other` has with the opposite sign.
fn common_terms(row: &Row, other: &Row) -> Row {
    Row::from_terms(row.terms().filter(|(column, coefficient)| other.get(*column) == -coefficient))
}

/// How hard an operand is to read: each term counts, a negative one more, and a leading minus most.
fn effort(operand: &Row) -> usize {
    let negatives = operand.terms().filter(|(_, coefficient)| coefficient.is_negative()).count();
    let terms = operand.columns().count();
    let has_constant = terms > 0 && !operand.offset().is_zero();
    let leads_with_minus = negatives == terms && !operand.offset().is_positive() && !operand.is_zero();
    2 * terms
        + 3 * negatives
        + usize::from(has_constant)
        + usize::from(operand.offset().is_negative())
        + 2 * usize::from(leads_with_minus)
}
