//! Checks the operands of an expression, lists them for the report, and notes which have to conform.

use zpoly_sets::error::{Error, Result};

use crate::declarations::{Type, declare_it};
use crate::forms::{Form, Rearrangement};
use crate::model::{Condition, Conformity, Extent, Operand, Place};
use crate::reader::Reader;
use crate::shapes::without;
use crate::syntax::{Expr, Kind, tidy};

/// The shape that operands must have, and the expression that sets it.
#[derive(Clone)]
pub struct Frame<'a> {
    pub expr: &'a Expr<'a>,
    pub shape: Vec<Extent>,
}

impl Frame<'_> {
    pub fn conformities(&self, other: &Frame, place: &Place) -> Result<Vec<Conformity>> {
        let (left, right) = (self.shape.len(), other.shape.len());
        if left != right {
            return Err(Error::invalid(format!(
                "`{}` has rank {left} and `{}` has rank {right}, so their shapes never conform",
                self.expr.text, other.expr.text
            )));
        }
        let pairs = self.shape.iter().zip(&other.shape).filter(|_| !std::ptr::eq(self.expr, other.expr));
        Ok(pairs.map(|(a, b)| Conformity { guard: place.guard.clone(), extents: [a.clone(), b.clone()] }).collect())
    }
}

impl<'a> Reader<'a> {
    /// Takes in a side or a mask whose arrays have to conform to `frame`.
    pub fn pair_with(&mut self, expr: &'a Expr<'a>, frame: &Frame<'a>, place: &Place) -> Result<()> {
        self.check(expr, true)?;
        self.pair(expr, &mut Some(frame.clone()), place, true)
    }

    /// The same where they only have to conform to each other. Gives the first.
    pub fn pair_alone(&mut self, expr: &'a Expr<'a>, place: &Place, is_listed: bool) -> Result<Option<Frame<'a>>> {
        if is_listed {
            self.check(expr, true)?;
        }
        let mut frame = None;
        self.pair(expr, &mut frame, place, is_listed)?;
        Ok(frame)
    }

    /// Refuses what may read an assigned array in a way that the text does not show.
    pub fn check(&mut self, expr: &'a Expr<'a>, is_read: bool) -> Result<()> {
        let (form, variables) = (self.values.form(expr)?, self.values.variables);
        let name = expr.name().unwrap_or_default();
        match form {
            Form::Scalar | Form::Reference(..) if is_read && self.values.index(name).is_none() => {
                variables.check_no_alias(name)?;
            }
            Form::Opaque => self.check_opaque(expr, name)?,
            Form::Elementwise if variables.has(name, "function") => self.check_common(name)?,
            Form::Elementwise if !matches!(expr.kind, Kind::Unary("+", _)) && !name.eq_ignore_ascii_case("merge") => {
                self.check_no_derived_type(expr)?;
            }
            Form::Reduction(_) | Form::Matmul(_) => self.check_no_derived_type(expr)?,
            _ => {}
        }
        let is_read = match form {
            Form::Inquiry(_) | Form::Property => false,
            Form::Elementwise | Form::Rearranged(_) => is_read,
            _ => true,
        };
        expr.operands().into_iter().try_for_each(|operand| self.check(operand, is_read))
    }

    fn check_opaque(&mut self, call: &'a Expr<'a>, name: &str) -> Result<()> {
        let variables = self.values.variables;
        for argument in call.operands() {
            // A function may take an element for the start of an array, and read on from there.
            let is_assigned = argument.name().is_some_and(|name| variables.is_assigned(name));
            let help = match self.values.rank(argument)? {
                0 if !is_assigned => continue,
                0 => format!("if `{name}` takes only its value, write `({})`", argument.text),
                _ => format!("if `{name}` is an array, {}; a function has to be declared elemental", declare_it(name)),
            };
            let (array, call) = (if is_assigned { argument.name() } else { None }.unwrap_or(argument.text), call.text);
            return Err(
                Error::invalid(format!("cannot tell which elements of `{array}` are read by `{call}`")).with_help(help)
            );
        }
        variables.check_no_alias(name)?;
        self.check_common(name)
    }

    fn check_common(&self, function: &str) -> Result<()> {
        self.values.variables.assigned_in_common().map_or(Ok(()), |array| {
            Err(Error::invalid(format!("`{function}` may be a function that reads `{array}` in its common block"))
                .with_help(format!("if it is an array, {}", declare_it(function))))
        })
    }

    /// The program defines the operators on its own types, and they need not be elemental.
    fn check_no_derived_type(&mut self, operation: &'a Expr<'a>) -> Result<()> {
        let (variables, mut operands) = (self.values.variables, operation.operands());
        while let Some(operand) = operands.pop() {
            let name = operand.name().unwrap_or_default();
            if !name.is_empty() && variables.stated_type(name) == Some(Type::Derived) {
                let cause = format!("cannot tell which elements of `{name}` are read by `{}`", operation.text);
                return Err(Error::invalid(cause + ", as it has a derived type")
                    .with_help("if the operation is elemental, declare the array as `real`"));
            }
            let passes_type_on = matches!(operand.kind, Kind::Unary(..)) || name.eq_ignore_ascii_case("merge");
            if passes_type_on || matches!(self.values.form(operand)?, Form::Rearranged(_)) {
                operands.extend(operand.operands());
            }
        }
        Ok(())
    }

    /// The first array sets `frame`, if there is none yet. An element of an assigned array is always listed.
    fn pair(
        &mut self,
        expr: &'a Expr<'a>,
        frame: &mut Option<Frame<'a>>,
        place: &Place,
        is_listed: bool,
    ) -> Result<()> {
        let form = self.values.form(expr)?;
        if matches!(form, Form::Elementwise) {
            return expr.operands().into_iter().try_for_each(|operand| self.pair(operand, frame, place, is_listed));
        }
        let is_of_assigned = match form {
            Form::Reference(array, _) => self.values.variables.is_assigned(array),
            Form::Reduction(_) => is_listed && self.holds_assigned_array(expr)?,
            _ => false,
        };
        let own = Frame { expr, shape: self.values.shape(expr)? };
        self.pair_inside(expr, form, place)?;
        if !own.shape.is_empty() {
            self.conformities.extend(frame.get_or_insert_with(|| own.clone()).conformities(&own, place)?);
        }
        if if own.shape.is_empty() { is_of_assigned } else { is_listed } {
            self.operands.push(Operand { text: tidy(expr.text), shape: own.shape });
        }
        Ok(())
    }

    /// Pairs the subscripts or the arguments of `expr`.
    fn pair_inside(&mut self, expr: &'a Expr<'a>, form: Form<'a>, place: &Place) -> Result<()> {
        let mut each_alone = expr.operands();
        match form {
            Form::Inquiry(_) | Form::Property => each_alone = self.scalars_in(expr, false)?,
            Form::Reduction(reduction) if reduction.along.is_none() && !self.holds_assigned_array(expr)? => {
                each_alone = self.scalars_in(expr, true)?;
            }
            Form::Reduction(reduction) => {
                let mut frame = None;
                for array in reduction.arrays.into_iter().chain(reduction.mask) {
                    self.pair(array, &mut frame, place, false)?;
                }
                each_alone = reduction.scalars;
            }
            Form::Matmul([left, right]) => {
                let extents = [
                    self.values.shape(left)?.swap_remove(self.values.rank(left)? - 1),
                    self.values.shape(right)?.swap_remove(0),
                ];
                self.conformities.push(Conformity { guard: place.guard.clone(), extents });
            }
            Form::Rearranged(Rearrangement::Shift(shift)) => {
                self.pair_alone(shift.array, place, false)?;
                let shape = without(&self.values.shape(shift.array)?, shift.dimension);
                for operand in [shift.amount].into_iter().chain(shift.boundary) {
                    if ![0, shape.len()].contains(&self.values.rank(operand)?) {
                        let cause = format!("in `{}`, `{}` has to be a scalar", expr.text, operand.text);
                        return Err(Error::invalid(cause + ", or to have one dimension less than the array"));
                    }
                    self.pair(operand, &mut Some(Frame { expr, shape: shape.clone() }), place, false)?;
                }
                return Ok(());
            }
            Form::Rearranged(Rearrangement::Constructor(_)) => {
                if let Kind::ImpliedDo(items, counter) = &expr.kind {
                    let (range, turn) = (self.values.range(counter)?, self.values.unknowns.local(counter.name)?);
                    let mut inside = place.clone();
                    inside.guard.push(Condition::all_hold(range.extent().holds(&turn)));
                    return self.with(&[(counter.name, range.at(&turn))], |this| {
                        items.iter().try_for_each(|item| this.pair(item, &mut None, &inside, false))
                    });
                }
            }
            _ => {}
        }
        each_alone.into_iter().try_for_each(|operand| self.pair(operand, &mut None, place, false))
    }
}
