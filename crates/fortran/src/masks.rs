//! Logical expressions as conditions. A comparison of affine integers is exact. Whatever depends on
//! data may be true and may be false, at each position by itself.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Row;

use crate::evaluator::Evaluator;
use crate::forms::{Form, Rearrangement, Shift};
use crate::model::{Condition, Place};
use crate::syntax::{Expr, Kind, tidy};

/// Where an expression may be true, and where it may be false.
#[derive(Clone)]
struct Truth([Condition; 2]);

/// Why a truth is not exact.
#[derive(Default)]
struct Gaps {
    has_data: bool,
    doubt: Option<Error>,
}

impl Truth {
    fn constant(truth: bool) -> Truth {
        Truth([truth, !truth].map(Condition::constant))
    }

    fn either() -> Truth {
        Truth([true, true].map(Condition::constant))
    }

    fn not_negative(row: Row) -> Truth {
        let complement = row.complement();
        Truth([row, complement].map(Condition::Holds))
    }

    fn not(self) -> Truth {
        let Truth([yes, no]) = self;
        Truth([no, yes])
    }

    fn all(parts: impl IntoIterator<Item = Truth>) -> Truth {
        let (yes, no): (Vec<_>, Vec<_>) = parts.into_iter().map(|Truth([yes, no])| (yes, no)).unzip();
        Truth([Condition::All(yes.into()), Condition::Any(no.into())])
    }

    fn any(parts: impl IntoIterator<Item = Truth>) -> Truth {
        Truth::all(parts.into_iter().map(Truth::not)).not()
    }

    fn same_as(self, other: Truth) -> Truth {
        Truth::any([Truth::all([self.clone(), other.clone()]), Truth::all([self.not(), other.not()])])
    }
}

/// A chain of `.eqv.` doubles its conditions with each link.
const LONGEST_EQUIVALENCE: usize = 8;

impl<'a> Evaluator<'a> {
    /// The parts of `place` where the element of `mask` at `position` may be true, and may be false.
    pub fn split(&mut self, place: &Place, mask: &'a Expr<'a>, position: &[Row]) -> Result<[Place; 2]> {
        let mut gaps = Gaps::default();
        let Truth(conditions) = self.truth(mask, position, &mut gaps)?;
        Ok(conditions.map(|condition| {
            let mut place = place.clone();
            place.guard.push(condition);
            place.data.extend(gaps.has_data.then(|| tidy(mask.text)));
            place.doubt = place.doubt.or_else(|| gaps.doubt.clone());
            place
        }))
    }

    fn truth(&mut self, expr: &'a Expr<'a>, position: &[Row], gaps: &mut Gaps) -> Result<Truth> {
        let outcome = self.inside(expr, |this| this.known_truth(expr, position, gaps));
        match outcome {
            Ok(Some(truth)) => return Ok(truth),
            Ok(None) => gaps.has_data = true,
            Err(doubt @ Error::Invalid(_)) => gaps.doubt = gaps.doubt.take().or(Some(doubt)),
            Err(error) => return Err(error),
        }
        Ok(Truth::either())
    }

    /// There is none if data decides.
    fn known_truth(&mut self, expr: &'a Expr<'a>, position: &[Row], gaps: &mut Gaps) -> Result<Option<Truth>> {
        let (form, at) = (self.form(expr)?, self.position_in(expr, position)?);
        let constant = expr.name().and_then(|name| self.variables.constant(name));
        Ok(Some(match (form, &expr.kind, constant) {
            (_, Kind::Constant, _) => return Ok(expr.truth().map(Truth::constant)),
            (_, Kind::Unary("+", operand), _) => self.truth(operand, position, gaps)?,
            (_, Kind::Unary(".not.", operand), _) => self.truth(operand, position, gaps)?.not(),
            (_, Kind::Chain(first, rest), _) => return self.chain_truth(expr, first, rest, position, gaps),
            (Form::Scalar, _, Some(value)) => self.in_declarations(|this| this.truth(value, &[], gaps))?,
            (Form::Reference(..), _, Some(value)) if !self.holds_data(expr)? => {
                let position = self.position_in_constant(expr, at)?;
                self.in_declarations(|this| this.truth(value, &position, gaps))?
            }
            (Form::Rearranged(rule), ..) => return self.rearranged_truth(expr, &rule, at, gaps),
            (Form::Scalar | Form::Property, ..) => return Ok(None),
            _ if self.is_data(expr, position)? => return Ok(None),
            _ => return Err(not_affine(expr)),
        }))
    }

    fn chain_truth(
        &mut self,
        whole: &'a Expr<'a>,
        first: &'a Expr<'a>,
        rest: &'a [(&str, Expr<'a>)],
        position: &[Row],
        gaps: &mut Gaps,
    ) -> Result<Option<Truth>> {
        let operator = rest[0].0.to_lowercase();
        let mut parts =
            || whole.operands().into_iter().map(|it| self.truth(it, position, gaps)).collect::<Result<Vec<_>>>();
        match &*operator {
            ".and." => return Ok(Some(Truth::all(parts()?))),
            ".or." => return Ok(Some(Truth::any(parts()?))),
            ".eqv." | ".neqv." | ".xor." if rest.len() <= LONGEST_EQUIVALENCE => {
                let all_same = parts()?.into_iter().reduce(Truth::same_as);
                let flips = rest.iter().filter(|(operator, _)| !operator.eq_ignore_ascii_case(".eqv.")).count();
                return Ok(all_same.map(|truth| if flips % 2 == 0 { truth } else { truth.not() }));
            }
            _ => {}
        }
        if self.is_data(whole, position)? {
            return Ok(None);
        }
        let [(_, second)] = rest else { return Err(not_affine(whole)) };
        let excess = &self.value_at(first, position)? - &self.value_at(second, position)?;
        let (at_most, at_least) = (Truth::not_negative(-&excess), Truth::not_negative(excess));
        Ok(Some(match &*operator {
            ">=" | ".ge." => at_least,
            "<=" | ".le." => at_most,
            "<" | ".lt." => at_least.not(),
            ">" | ".gt." => at_most.not(),
            "==" | ".eq." => Truth::all([at_least, at_most]),
            "/=" | ".ne." => Truth::all([at_least, at_most]).not(),
            _ => return Err(not_affine(whole)),
        }))
    }

    fn rearranged_truth(
        &mut self,
        expr: &'a Expr<'a>,
        rule: &Rearrangement<'a>,
        position: &[Row],
        gaps: &mut Gaps,
    ) -> Result<Option<Truth>> {
        // Data in another order is still any data, even if the order is not affine.
        if let Rearrangement::Shift(Shift { array, is_circular: true, .. })
        | Rearrangement::Reshape { source: array, .. } = rule
            && self.is_data(array, position)?
        {
            return Ok(None);
        }
        let mut cases = [Vec::new(), Vec::new()];
        for origin in self.origins(expr, rule, position)? {
            gaps.has_data |= origin.data.is_some();
            gaps.doubt = gaps.doubt.take().or(origin.doubt);
            let Truth(conditions) = match origin.source {
                Some(source) => self.with(&origin.bindings, |this| this.truth(source, &origin.position, gaps))?,
                None => Truth::constant(false),
            };
            for (cases, condition) in cases.iter_mut().zip(conditions) {
                cases.push(Condition::All([Condition::all_hold(origin.when.clone()), condition].into()));
            }
        }
        Ok(Some(Truth(cases.map(|cases| Condition::Any(cases.into())))))
    }

    /// In a mask that is an array, a name that nothing declares may be an array too.
    fn is_data(&mut self, expr: &'a Expr<'a>, position: &[Row]) -> Result<bool> {
        Ok(self.holds_data(expr)? || self.first_non_integer(expr, !position.is_empty())?.is_some())
    }
}

fn not_affine(mask: &Expr) -> Error {
    Error::invalid(format!("the mask `{}` is not affine", mask.text))
        .with_help("write a name in its place, to get answers that hold for every mask")
}
