//! The columns of an assignment's rows.
//!
//! What is affine only piece by piece, such as `min(n, 8)` or the truncating `n/2`, becomes a
//! further unknown, with one case a piece.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};

use crate::sections::Unknown;

/// Each of these doubles the cases.
const MOST_PIECEWISE: usize = 10;
const MOST_UNKNOWNS: usize = 200;

#[derive(Default)]
pub struct Unknowns {
    pub list: Vec<Unknown>,
    /// The piecewise unknowns, each with the rows that it is made from.
    pieces: Vec<([Row; 3], Row)>,
    sizes: Vec<Row>,
}

impl Unknowns {
    /// A new parameter that may have any value.
    pub fn parameter(&mut self, name: &str) -> Result<Row> {
        self.add(name, true, |_| vec![Vec::new()])
    }

    /// A new parameter that is not negative. Where it is 0, so is `zero_if_empty`.
    pub fn size(&mut self, name: &str, zero_if_empty: &Row) -> Result<Row> {
        let size = self.add(name, true, |size| match zero_if_empty {
            zero if zero.is_zero() => vec![vec![size]],
            zero => vec![vec![&size - 1], vec![-&size, size, -zero, zero.clone()]],
        })?;
        self.sizes.push(size.clone());
        Ok(size)
    }

    /// `max(0, value)`.
    pub fn clamped(&mut self, name: &str, value: Row) -> Result<Row> {
        if self.sizes.contains(&value) { Ok(value) } else { self.choice(name, value.clone(), value, Row::zero()) }
    }

    /// `yes` if `test >= 0`, and otherwise `no`.
    pub fn choice(&mut self, name: &str, test: Row, yes: Row, no: Row) -> Result<Row> {
        if test.is_constant() {
            return Ok(if test.offset().is_negative() { no } else { yes });
        }
        self.piecewise(name, [test.clone(), yes.clone(), no.clone()], |it| {
            vec![vec![test.clone(), &it - &yes, &yes - &it], vec![test.complement(), &it - &no, &no - &it]]
        })
    }

    /// The quotient, rounded towards zero.
    pub fn quotient(&mut self, name: &str, dividend: &Row, divisor: &Int) -> Result<Row> {
        let (sign, size) = (Int::from(i64::from(divisor.signum())), divisor.abs());
        let quotient = if dividend.is_constant() {
            let value = dividend.offset();
            Row::constant(if value.is_negative() { value.div_ceil(&size) } else { value.div_floor(&size) })
        } else {
            // No choice has a constant test, so the key is not that of one.
            self.piecewise(&format!("({name})"), [Row::constant(size.clone()), dividend.clone(), Row::zero()], |it| {
                let rest = dividend - &it.scaled(&size);
                let case = |test: Row, rest: Row| vec![test, (&rest - &size).complement(), rest];
                vec![case(dividend.clone(), rest.clone()), case(dividend.complement(), -&rest)]
            })?
        };
        Ok(quotient.scaled(&sign))
    }

    /// The unknown that is made from `key`, which is added unless it is there already.
    fn piecewise(&mut self, name: &str, key: [Row; 3], cases: impl Fn(Row) -> Vec<Vec<Row>>) -> Result<Row> {
        if let Some((_, known)) = self.pieces.iter().find(|(known, _)| *known == key) {
            return Ok(known.clone());
        }
        if self.pieces.len() == MOST_PIECEWISE {
            return Err(Error::too_large(format!(
                "the bounds hold more than {MOST_PIECEWISE} divisions, `min` and `max`"
            )));
        }
        let unknown = self.add(name, false, cases)?;
        self.pieces.push((key, unknown.clone()));
        Ok(unknown)
    }

    fn add(&mut self, name: &str, is_parameter: bool, cases: impl Fn(Row) -> Vec<Vec<Row>>) -> Result<Row> {
        if self.list.len() == MOST_UNKNOWNS {
            return Err(Error::too_large(format!("the bounds use more than {MOST_UNKNOWNS} variables")));
        }
        let unknown = Row::var(self.list.len());
        self.list.push(Unknown { name: name.into(), is_parameter, cases: cases(unknown.clone()) });
        Ok(unknown)
    }
}
