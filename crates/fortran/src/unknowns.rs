//! The columns of an assignment's rows.
//!
//! What is affine only piece by piece, such as `min(n, 8)` or the truncating `n/2`, becomes a
//! further unknown, with one case a piece.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};

use crate::model::{Role, Unknown};

/// Each of these doubles the cases.
const MOST_PIECEWISE: usize = 10;
const MOST_UNKNOWNS: usize = 200;
const MOST_LOCALS: usize = 2000;

#[derive(Default)]
pub struct Unknowns {
    pub list: Vec<Unknown>,
    sizes: Vec<Row>,
}

impl Unknowns {
    /// A new parameter that may have any value.
    pub fn parameter(&mut self, name: &str) -> Result<Row> {
        self.add(name, Role::Parameter, |_| vec![Vec::new()])
    }

    /// A new parameter that is not negative. Where it is 0, so is `zero_if_empty`.
    pub fn size(&mut self, name: &str, zero_if_empty: &Row) -> Result<Row> {
        let size = self.add(name, Role::Parameter, |size| match zero_if_empty {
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
        self.defined(name, |it| {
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
            self.defined(&format!("({name})"), |it| {
                let rest = dividend - &it.scaled(&size);
                let case = |test: Row, rest: Row| vec![test, (&rest - &size).complement(), rest];
                vec![case(dividend.clone(), rest.clone()), case(dividend.complement(), -&rest)]
            })?
        };
        Ok(quotient.scaled(&sign))
    }

    /// The quotient by a positive divisor, rounded down.
    pub fn floor(&mut self, dividend: &Row, divisor: &Int) -> Result<Row> {
        if divisor.is_one() {
            return Ok(dividend.clone());
        }
        if dividend.is_constant() {
            return Ok(Row::constant(dividend.offset().div_floor(divisor)));
        }
        self.defined("floor", |it| {
            let rest = dividend - &it.scaled(divisor);
            vec![vec![(&rest - divisor).complement(), rest]]
        })
    }

    /// The value of the piece whose inequalities hold. Those of exactly one piece always do.
    pub fn piecewise(&mut self, name: &str, mut pieces: Vec<(Vec<Row>, Row)>) -> Result<Row> {
        pieces.retain(|(tests, _)| !tests.iter().any(|test| test.is_constant() && test.offset().is_negative()));
        match &pieces[..] {
            [] => Ok(Row::zero()),
            [(_, only)] => Ok(only.clone()),
            _ => self.defined(name, |it| {
                pieces.iter().map(|(tests, value)| [&tests[..], &[&it - value, value - &it]].concat()).collect()
            }),
        }
    }

    /// A new local unknown that may have any value.
    pub fn local(&mut self, name: &str) -> Result<Row> {
        self.add(name, Role::Local, |_| vec![Vec::new()])
    }

    /// The function of other unknowns that has these cases. It is added unless it is there already.
    fn defined(&mut self, name: &str, cases: impl Fn(Row) -> Vec<Vec<Row>>) -> Result<Row> {
        let wanted = cases(Row::var(self.list.len()));
        let inputs = || wanted.iter().flatten().flat_map(Row::columns).filter(|&column| column < self.list.len());
        let mut candidates = inputs().max().map_or(0, |last| last + 1)..self.list.len();
        let is_it = |&column: &usize| {
            self.list[column].cases.len() == wanted.len() && self.list[column].cases == cases(Row::var(column))
        };
        if let Some(known) = candidates.find(is_it) {
            return Ok(Row::var(known));
        }
        if inputs().any(|column| self.list[column].role == Role::Local) {
            return self.add(name, Role::Local, cases);
        }
        let pieces = self.list.iter().filter(|it| it.role == Role::Derived && it.cases.len() > 1);
        if wanted.len() > 1 && pieces.count() == MOST_PIECEWISE {
            return Err(Error::too_large(format!(
                "the bounds hold more than {MOST_PIECEWISE} divisions, `min` and `max`"
            )));
        }
        self.add(name, Role::Derived, cases)
    }

    pub fn add(&mut self, name: &str, role: Role, cases: impl Fn(Row) -> Vec<Vec<Row>>) -> Result<Row> {
        let locals = self.list.iter().filter(|unknown| unknown.role == Role::Local).count();
        if role == Role::Local && locals == MOST_LOCALS {
            return Err(Error::too_large(format!("the statement needs more than {MOST_LOCALS} indices")));
        }
        if role != Role::Local && self.list.len() - locals == MOST_UNKNOWNS {
            return Err(Error::too_large(format!("the bounds use more than {MOST_UNKNOWNS} variables")));
        }
        let unknown = Row::var(self.list.len());
        self.list.push(Unknown { name: name.into(), role, cases: cases(unknown.clone()) });
        Ok(unknown)
    }
}
