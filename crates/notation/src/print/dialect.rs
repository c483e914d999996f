//! Writes a quasi-affine expression for people or for MLIR.

use zpoly_sets::num::{Int, Row};
use zpoly_sets::sorting::Sorting;

use super::atoms::{Atom, Atoms, Division};
use super::names::{Names, summand_sign};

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

/// Appends a summand, given its sign and its text without the sign.
pub fn add_summand(out: &mut String, is_negative: bool, text: &str) {
    out.extend([summand_sign(out.is_empty(), is_negative), text]);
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
        // MLIR keeps the order of the columns.
        let first_atom = if matches!(self.dialect, Dialect::Mlir) { usize::MAX } else { self.names.dims() };
        let summands = summands(row, first_atom);
        let mut out = String::new();
        for (column, coefficient) in &summands {
            let text = match column {
                Some(column) if summands.len() == 1 && coefficient.is_one() => self.column(*column),
                Some(column) => self.term(&coefficient.abs(), *column),
                None => coefficient.abs().to_string(),
            };
            add_summand(&mut out, coefficient.is_negative(), &text);
        }
        out
    }

    /// The sum, in parentheses unless it binds as tightly as a name.
    pub fn operand(self, row: &Row) -> String {
        match row.last() {
            Some(column) if *row == Row::var(column) => self.factor(column),
            _ => format!("({})", self.sum(row)),
        }
    }

    /// A column that stands beside an operator.
    pub fn factor(self, column: usize) -> String {
        let is_infix = self.atoms.get(column).is_some_and(|atom| match self.dialect {
            Dialect::Readable => atom.division == Division::Remainder,
            Dialect::Mlir => true,
        });
        if is_infix { format!("({})", self.column(column)) } else { self.column(column) }
    }

    /// A positive multiple of a column.
    pub fn term(self, coefficient: &Int, column: usize) -> String {
        let factor = self.factor(column);
        match self.dialect {
            _ if coefficient.is_one() => factor,
            Dialect::Readable if self.atoms.get(column).is_none() => format!("{coefficient}{factor}"),
            Dialect::Readable => format!("{coefficient} * {factor}"),
            Dialect::Mlir => format!("{factor} * {coefficient}"),
        }
    }

    pub fn column(self, column: usize) -> String {
        match self.atoms.get(column) {
            Some(atom) if atom.division == Division::Quotient => self.quotient(atom),
            Some(atom) => self.remainder(atom),
            None if column < self.names.dims() => self.names.get(column).into(),
            None => self.names.existential(column - self.atoms.first_existential()).into(),
        }
    }

    fn quotient(self, Atom { denominator, operand, .. }: &Atom) -> String {
        let is_ceiling = operand.offset() + 1 == *denominator && operand.terms().any(|(_, it)| it.is_positive());
        let above = |row: &Row| match row.last() {
            Some(column) if column < self.names.dims() && row.columns().count() == 1 && row.offset().is_zero() => {
                self.sum(row)
            }
            _ => self.operand(row),
        };
        match self.dialect {
            Dialect::Readable if is_ceiling => format!("ceil({}/{denominator})", above(&operand.linear())),
            Dialect::Readable => format!("floor({}/{denominator})", above(operand)),
            Dialect::Mlir if is_ceiling => format!("{} ceildiv {denominator}", self.operand(&operand.linear())),
            Dialect::Mlir => format!("{} floordiv {denominator}", self.operand(operand)),
        }
    }

    fn remainder(self, Atom { denominator, operand, .. }: &Atom) -> String {
        format!("{} mod {denominator}", self.operand(operand))
    }
}
