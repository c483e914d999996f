//! Writes a quasi-affine expression for people or for MLIR.

use zpoly_sets::num::{Int, Row};
use zpoly_sets::sorting::Sorting;

use super::atoms::{Atom, Atoms, Division, Xor};
use super::names::Names;
use super::sink::{Group, Role, Sign, Sink};

#[derive(Clone, Copy)]
pub enum Dialect {
    /// `4 * (i mod 2) + floor(j/2) - 3k`, which isl reads too.
    Readable,
    /// `(d0 mod 2) * 4 + d1 floordiv 2 - d2 * 3`
    Mlir,
}

/// Spells rows over the columns of `atoms`.
#[derive(Clone, Copy)]
pub struct Speller<'a> {
    pub names: &'a Names<'a>,
    pub atoms: &'a Atoms,
    pub dialect: Dialect,
}

pub fn positive_terms(row: &Row) -> Row {
    Row::from_terms(row.terms().filter(|(_, coefficient)| coefficient.is_positive()))
}

/// `row` as `greater - lesser`, where neither has a negative number.
pub fn sides(row: &Row) -> (Row, Row) {
    let greater = positive_terms(row) + &row.offset().max(Int::ZERO);
    let lesser = &greater - row;
    (greater, lesser)
}

/// Moves the first positive summand to the front, so that a sum starts with `-` only if it has to.
pub fn lead_with_positive<T>(summands: &mut [(T, Int)]) {
    if let Some(lead) = summands.iter().position(|(_, coefficient)| coefficient.is_positive()) {
        summands[..=lead].rotate_right(1);
    }
}

/// The columns of `row` and its constant, each with its coefficient, in the order in which they are written.
pub fn summands(row: &Row, first_atom: usize) -> Vec<(Option<usize>, Int)> {
    let mut summands: Vec<_> = row.terms().map(|(column, coefficient)| (Some(column), coefficient)).collect();
    // The digits of a number read best from the highest down.
    let atoms = summands.partition_point(|(column, _)| column.is_some_and(|it| it < first_atom));
    summands[atoms..].order_by_key(|(_, coefficient)| std::cmp::Reverse(coefficient.abs()));
    if !row.offset().is_zero() || row.is_constant() {
        summands.push((None, row.offset()));
    }
    lead_with_positive(&mut summands);
    summands
}

impl Speller<'_> {
    pub fn sum(self, row: &Row) -> String {
        let mut text = String::new();
        self.write_sum(&mut text, row);
        text
    }

    pub(crate) fn write_sum(self, out: &mut dyn Sink, row: &Row) {
        // MLIR keeps the order of the columns.
        let first_atom = if matches!(self.dialect, Dialect::Mlir) { usize::MAX } else { self.names.dims() };
        let summands = summands(row, first_atom);
        for (position, (column, coefficient)) in summands.iter().enumerate() {
            out.summand_sign(position == 0, coefficient.is_negative());
            match column {
                Some(column) if summands.len() == 1 && coefficient.is_one() => self.write_column(out, *column),
                Some(column) => self.write_term(out, &coefficient.abs(), *column),
                None => out.integer(&coefficient.abs()),
            }
        }
    }

    pub(crate) fn write_in_parentheses(self, out: &mut dyn Sink, row: &Row) {
        out.open(Group::Parentheses);
        self.write_sum(out, row);
        out.close(Group::Parentheses);
    }

    /// The sum, in parentheses unless it binds as tightly as a name.
    pub(crate) fn write_operand(self, out: &mut dyn Sink, row: &Row) {
        match row.last() {
            Some(column) if *row == Row::var(column) && !self.is_infix(column) => self.write_column(out, column),
            _ => self.write_in_parentheses(out, row),
        }
    }

    /// Whether the column is written as two operands with an operator between them.
    fn is_infix(self, column: usize) -> bool {
        self.atoms.get(column).is_some_and(|atom| match self.dialect {
            Dialect::Readable => atom.division == Division::Remainder,
            Dialect::Mlir => true,
        })
    }

    /// A positive multiple of a column.
    fn write_term(self, out: &mut dyn Sink, coefficient: &Int, column: usize) {
        let is_mlir = matches!(self.dialect, Dialect::Mlir);
        if !coefficient.is_one() && !is_mlir {
            out.integer(coefficient);
            if self.atoms.get(column).is_some() || self.atoms.xor(column).is_some() {
                out.sign(Sign::Times);
            }
        }
        self.write_operand(out, &Row::var(column));
        if !coefficient.is_one() && is_mlir {
            out.sign(Sign::Times);
            out.integer(coefficient);
        }
    }

    fn write_column(self, out: &mut dyn Sink, column: usize) {
        match self.atoms.get(column) {
            Some(atom) if atom.division == Division::Quotient => self.write_quotient(out, atom),
            Some(atom) => self.write_remainder(out, atom),
            None if let Some(Xor { operands, width, .. }) = self.atoms.xor(column) => {
                self.write_xor(out, operands, *width)
            }
            None if column < self.names.dims() => out.put(Role::Variable, self.names.get(column)),
            None => out.put(Role::Variable, &self.names.existential(column - self.atoms.first_existential())),
        }
    }

    /// `xor(xor(a, b, 3), c, 3)`
    fn write_xor(self, out: &mut dyn Sink, operands: &[Row], width: usize) {
        let [earlier @ .., last] = operands else { return };
        if earlier.is_empty() {
            return self.write_sum(out, last);
        }
        out.put(Role::Word, "xor");
        out.open(Group::Parentheses);
        self.write_xor(out, earlier, width);
        out.sign(Sign::Comma);
        self.write_sum(out, last);
        out.sign(Sign::Comma);
        out.integer(&width.into());
        out.close(Group::Parentheses);
    }

    fn write_quotient(self, out: &mut dyn Sink, Atom { denominator, operand, .. }: &Atom) {
        // `floor((e + d - 1)/d)` is `ceil(e/d)`.
        let is_ceiling = operand.offset() + 1 == *denominator && operand.terms().any(|(_, it)| it.is_positive());
        let above = if is_ceiling { &operand.linear() } else { operand };
        match self.dialect {
            Dialect::Readable => {
                let rounding = if is_ceiling { Group::Ceiling } else { Group::Floor };
                out.open(rounding);
                self.write_fraction(out, above, denominator);
                out.close(rounding);
            }
            Dialect::Mlir => {
                self.write_operand(out, above);
                out.put(Role::Plain, if is_ceiling { " ceildiv " } else { " floordiv " });
                out.integer(denominator);
            }
        }
    }

    /// `-3i/4` or `(i + 1)/4`
    fn write_fraction(self, out: &mut dyn Sink, above: &Row, below: &Int) {
        let is_one_term = above.columns().count() == 1 && above.offset().is_zero();
        match above.last().filter(|&column| is_one_term && column < self.names.dims()) {
            Some(column) => {
                out.summand_sign(true, above.sign(column) < 0);
                out.open(Group::Fraction);
                self.write_term(out, &above.get(column).abs(), column);
            }
            None => {
                out.open(Group::Fraction);
                self.write_operand(out, above);
            }
        }
        out.over(below);
    }

    fn write_remainder(self, out: &mut dyn Sink, Atom { denominator, operand, .. }: &Atom) {
        self.write_operand(out, operand);
        out.sign(Sign::Mod);
        out.integer(denominator);
    }
}
