//! Finds the elements of assigned arrays that go into one element of an expression.
//!
//! A position is handed down from the result to the operands. A rearrangement changes it, and a
//! reduction adds a free coordinate. At an array it becomes subscripts.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Row;

use crate::forms::{Form, Rearrangement, Reduction};
use crate::model::{Access, Condition, Extent, Place};
use crate::reader::Reader;
use crate::shapes::{Subscript, with_item, without};
use crate::syntax::{Argument, Expr, Kind, tidy};

impl<'a> Reader<'a> {
    pub fn write(&mut self, left: &'a Expr<'a>, position: &[Row], place: &Place) -> Result<()> {
        let Form::Reference(array, list) = self.values.form(left)? else { unreachable!("each target is an array") };
        self.access(left, array, list, position, place, true)
    }

    pub fn read(&mut self, expr: &'a Expr<'a>, position: &[Row], place: &Place) -> Result<()> {
        if !self.mentions_assigned(expr) {
            return Ok(());
        }
        let position = self.values.position_in(expr, position)?;
        match self.values.form(expr)? {
            Form::Scalar | Form::Elementwise | Form::Opaque => self.read_each(expr.operands(), position, place),
            Form::Reference(array, list) => self.access(expr, array, list, position, place, false),
            Form::Inquiry(_) | Form::Property => {
                let scalars = self.scalars_in(expr, false)?;
                self.read_each(scalars, &[], place)
            }
            Form::Reduction(reduction) => self.read_reduction(expr, reduction, position, place),
            Form::Matmul([left, right]) => {
                let (rows, shape) = (self.values.rank(left)? - 1, self.values.shape(right)?);
                let (inner, place) = self.any_position(&shape[..1], place)?;
                self.read(left, &[&position[..rows], &inner].concat(), &place)?;
                self.read(right, &[&inner, &position[rows..]].concat(), &place)
            }
            Form::Rearranged(rule) => self.read_rearranged(expr, &rule, position, place),
        }
    }

    fn read_each(&mut self, operands: Vec<&'a Expr<'a>>, position: &[Row], place: &Place) -> Result<()> {
        operands.into_iter().try_for_each(|operand| self.read(operand, position, place))
    }

    /// A new position, and the part of `place` where it lies in `shape`.
    pub fn any_position(&mut self, shape: &[Extent], place: &Place) -> Result<(Vec<Row>, Place)> {
        let position = shape.iter().map(|_| self.values.unknowns.local("position")).collect::<Result<Vec<_>>>()?;
        let mut inside = place.clone();
        inside.guard.extend(shape.iter().zip(&position).map(|(extent, at)| Condition::all_hold(extent.holds(at))));
        Ok((position, inside))
    }

    fn read_reduction(
        &mut self,
        call: &'a Expr<'a>,
        reduction: Reduction<'a>,
        at: &[Row],
        place: &Place,
    ) -> Result<()> {
        if reduction.along.is_none() && !self.holds_assigned_array(call)? {
            let scalars = self.scalars_in(call, true)?;
            return self.read_each(scalars, &[], place);
        }
        self.read_each(reduction.scalars, &[], place)?;
        let mut shape = Vec::new();
        for array in reduction.arrays.iter().chain(&reduction.mask) {
            if shape.is_empty() {
                shape = self.values.shape(array)?;
            }
        }
        let (position, mut inside) = match reduction.along {
            Some(dimension) => {
                let (mut free, inside) = self.any_position(&shape[dimension..=dimension], place)?;
                (with_item(at, dimension, free.swap_remove(0)), inside)
            }
            None => self.any_position(&shape, place)?,
        };
        if let Some(mask) = reduction.mask {
            self.read(mask, &position, &inside)?;
            if reduction.arrays.iter().any(|array| self.mentions_assigned(array)) {
                [inside, _] = self.values.split(&inside, mask, &position)?;
            }
        }
        self.read_each(reduction.arrays, &position, &inside)
    }

    fn read_rearranged(
        &mut self,
        expr: &'a Expr<'a>,
        rule: &Rearrangement<'a>,
        at: &[Row],
        place: &Place,
    ) -> Result<()> {
        if let Rearrangement::Shift(shift) = rule {
            self.read(shift.amount, &without(at, shift.dimension), place)?;
            if ![shift.array].into_iter().chain(shift.boundary).any(|source| self.mentions_assigned(source)) {
                return Ok(());
            }
        }
        for origin in self.values.origins(expr, rule, at)? {
            let Some(source) = origin.source else { continue };
            let mut place = place.clone();
            place.guard.push(Condition::all_hold(origin.when));
            place.data.extend(origin.data.map(tidy));
            place.doubt = place.doubt.or(origin.doubt);
            // The index of an implied do may give the text of the left side another meaning.
            let own_element = self.own_element.take_if(|_| !origin.bindings.is_empty());
            self.with(&origin.bindings, |this| this.read(source, &origin.position, &place))?;
            self.own_element = self.own_element.take().or(own_element);
        }
        Ok(())
    }

    /// Notes the access if `array` is assigned, and those in its subscripts.
    fn access(
        &mut self,
        expr: &'a Expr<'a>,
        array: &str,
        list: Option<&'a [Argument<'a>]>,
        position: &[Row],
        place: &Place,
        is_write: bool,
    ) -> Result<()> {
        let is_assigned = self.values.variables.is_assigned(array);
        let (mut positions, mut subscripts, mut data) = (position.iter(), Vec::new(), Vec::new());
        for dimension in 0..list.map_or(position.len(), <[_]>::len) {
            let mut next = || positions.next().expect("the position has the section's rank").clone();
            let (value, at) = match self.values.subscript(array, list, dimension)? {
                Subscript::Range(triplet) => {
                    subscripts.push(triplet.at(&next()));
                    continue;
                }
                Subscript::Vector(vector) => (vector, vec![next()]),
                Subscript::Scalar(value) => (value, Vec::new()),
            };
            if self.values.holds_data(value)? {
                self.read(value, &at, place)?;
                subscripts.push(self.values.unknowns.local("subscript")?);
                data.push(tidy(value.text));
            } else if is_assigned {
                subscripts.push(self.values.value_at(value, &at)?);
            }
        }
        // Fortran assigns no element twice, so no other iteration writes what one reads of its own element.
        let is_own = self.own_element.as_ref().is_some_and(|(left, at)| at == position && is_same(left, expr));
        if !is_assigned || is_own && !data.is_empty() {
            return Ok(());
        }
        let mut place = place.clone();
        match data.first() {
            Some(subscript) if is_write => {
                let cause =
                    format!("cannot tell which elements `{}` assigns, as `{subscript}` is not known", expr.text);
                let help = "declare a vector as in \"integer, parameter :: v(3) = [3,1,2]; ...\", or give a scalar a plain name";
                place.doubt = Some(Error::invalid(cause).with_help(help));
            }
            _ => place.data.extend(data),
        }
        self.accesses.push(Access { array: array.to_lowercase(), subscripts, is_write, step: self.step, place });
        Ok(())
    }

    fn mentions_assigned(&self, expr: &Expr) -> bool {
        expr.name().is_some_and(|name| self.values.variables.is_assigned(name))
            || expr.operands().into_iter().any(|operand| self.mentions_assigned(operand))
    }

    /// Whether `expr` reads more of an assigned array than single elements.
    pub fn holds_assigned_array(&mut self, expr: &'a Expr<'a>) -> Result<bool> {
        match self.values.form(expr)? {
            Form::Reference(array, _) if self.values.variables.is_assigned(array) && self.values.rank(expr)? > 0 => {
                Ok(true)
            }
            Form::Inquiry(_) | Form::Property => Ok(false),
            _ if matches!(expr.kind, Kind::ImpliedDo(..)) => Ok(self.mentions_assigned(expr)),
            _ => expr.operands().into_iter().try_fold(false, |found, it| Ok(found || self.holds_assigned_array(it)?)),
        }
    }

    /// The largest scalars inside `expr`, which is all that matters of a reduction of other arrays.
    /// Of an inquiry, the arguments are not read, but their subscripts are.
    pub fn scalars_in(&mut self, expr: &'a Expr<'a>, is_read: bool) -> Result<Vec<&'a Expr<'a>>> {
        let operands = match &expr.kind {
            Kind::ImpliedDo(_, counter) => counter.bounds(),
            _ => expr.operands(),
        };
        let mut scalars = Vec::new();
        for operand in operands {
            match (self.values.form(operand)?, self.values.rank(operand)?) {
                (Form::Elementwise, _) if !is_read => scalars.extend(self.scalars_in(operand, false)?),
                (Form::Reference(..), _) | (_, 1..) if !is_read => scalars.extend(self.scalars_in(operand, true)?),
                (_, 0) => scalars.push(operand),
                _ => scalars.extend(self.scalars_in(operand, true)?),
            }
        }
        Ok(scalars)
    }
}

fn is_same(left: &Expr, right: &Expr) -> bool {
    let [left, right] = [left, right].map(|expr| expr.text.replace([' ', '\t', '&'], ""));
    left == right || !left.contains(['\'', '"']) && left.eq_ignore_ascii_case(&right)
}
