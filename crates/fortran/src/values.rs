//! Fortran's integer expressions as rows. The value of an array is that of its element at a position.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Row;

use crate::evaluator::{Evaluator, not_affine, not_integer};
use crate::forms::{Form, Rearrangement};
use crate::intrinsics::{Arguments, keywords};
use crate::origins::Origin;
use crate::shapes::Subscript;
use crate::syntax::{Expr, Kind, tidy};

/// No bound of a real array comes near it.
const LARGEST_BITS: usize = 4096;

impl<'a> Evaluator<'a> {
    /// The value of a scalar in a place where Fortran allows only integers.
    pub fn value(&mut self, expr: &'a Expr<'a>) -> Result<Row> {
        self.value_at(expr, &[])
    }

    /// The same for an element. A scalar is the same at each position.
    pub fn value_at(&mut self, expr: &'a Expr<'a>, position: &[Row]) -> Result<Row> {
        self.inside(expr, |this| {
            let position = this.position_in(expr, position)?;
            match (this.form(expr)?, &expr.kind) {
                (Form::Scalar, Kind::Integer(value)) => Ok(Row::constant(value.clone())),
                (Form::Scalar, Kind::Name(name)) => this.scalar(name),
                (Form::Scalar, _) => Err(not_integer(expr.text)),
                (Form::Reference(array, _), _) => {
                    let value = this.variables.constant(array).ok_or_else(|| not_affine(expr.text))?;
                    this.check_integer(array)?;
                    let position = this.position_in_constant(expr, position)?;
                    this.in_declarations(|this| this.converted(value, &position))
                }
                (Form::Elementwise, Kind::Unary("+", operand)) => this.value_at(operand, position),
                (Form::Elementwise, Kind::Unary("-", operand)) => Ok(-&this.value_at(operand, position)?),
                (Form::Elementwise, Kind::Chain(first, rest)) if rest.len() == 1 || rest[0].0 != "**" => {
                    this.chain(expr, first, rest, position)
                }
                (Form::Elementwise, Kind::Apply(name, _)) if !this.variables.has(name, "function") => {
                    this.call(expr, &name.to_lowercase(), position)
                }
                (Form::Inquiry(inquiry), _) => this.inquiry(expr, &inquiry, position),
                (Form::Rearranged(rule), _) => this.rearranged(expr, &rule, position),
                _ => Err(not_affine(expr.text)),
            }
        })
    }

    /// `position` if `expr` is an array, and no position if it is a scalar.
    pub fn position_in<'p>(&mut self, expr: &'a Expr<'a>, position: &'p [Row]) -> Result<&'p [Row]> {
        match (self.rank(expr)?, position.len()) {
            (0, _) => Ok(&[]),
            (rank, wanted) if rank == wanted => Ok(position),
            (rank, 0) => Err(Error::invalid(format!("`{}` has rank {rank}, where a scalar is needed", expr.text))),
            (rank, wanted) => Err(Error::invalid(format!("`{}` has rank {rank}, and not {wanted}", expr.text))),
        }
    }

    /// The position in the named constant `array` of the element that the section `expr` has at `at`.
    pub fn position_in_constant(&mut self, expr: &'a Expr<'a>, at: &[Row]) -> Result<Vec<Row>> {
        let Form::Reference(array, list) = self.form(expr)? else { return Ok(Vec::new()) };
        let value = self.variables.constant(array).ok_or_else(|| not_affine(expr.text))?;
        let given = self.in_declarations(|this| this.shape(value))?;
        let (mut positions, mut whole) = (at.iter(), Vec::new());
        for dimension in 0..list.map_or(at.len(), <[_]>::len) {
            let mut next = || positions.next().expect("the position has the section's rank").clone();
            let subscript = match self.subscript(array, list, dimension)? {
                Subscript::Range(triplet) => triplet.at(&next()),
                Subscript::Vector(vector) => self.value_at(vector, &[next()])?,
                Subscript::Scalar(value) => self.value(value)?,
            };
            let (lower, upper) = (self.lower(array, dimension)?, self.upper(array, dimension)?);
            let is_negative = |row: &Row| row.is_constant() && row.offset().is_negative();
            if let Some(extent) = given.get(dimension) {
                let excess = &(&self.count(extent)? - 1) - &(&upper - &lower);
                if is_negative(&excess) || is_negative(&-&excess) {
                    return Err(Error::invalid(format!("`{array}` and its value `{}` differ in shape", value.text)));
                }
            }
            if is_negative(&(&subscript - &lower)) || is_negative(&(&upper - &subscript)) {
                return Err(Error::invalid(format!("`{}` lies outside `{array}`", expr.text)));
            }
            whole.push(&subscript - &lower);
        }
        Ok(whole)
    }

    /// The value of `expr` where Fortran would also take a real and round it. With a real `x`,
    /// `int(2*x)` may be odd, so each name has to be known as an integer.
    pub fn converted(&mut self, expr: &'a Expr<'a>, position: &[Row]) -> Result<Row> {
        match self.first_non_integer(expr, false)? {
            Some(part) if part.name().is_some_and(|name| self.variables.stated_type(name).is_none()) => {
                let name = part.name().unwrap_or_default();
                Err(Error::invalid(format!("`{}` is rounded to an integer, and `{name}` may be real", expr.text))
                    .with_help(format!("if it is an integer, say so first: \"integer {name}; ...\"")))
            }
            Some(part) => {
                Err(Error::invalid(format!("`{}` is rounded to an integer, and `{}` is none", expr.text, part.text))
                    .with_help("give the rounded value a name, and use that"))
            }
            None => self.value_at(expr, position),
        }
    }

    fn rearranged(&mut self, expr: &'a Expr<'a>, rule: &Rearrangement<'a>, position: &[Row]) -> Result<Row> {
        let is_converted = match expr.kind {
            Kind::Constructor(Some(name), _) if !name.eq_ignore_ascii_case("integer") => {
                return Err(not_integer(expr.text));
            }
            Kind::Constructor(name, _) => name.is_some(),
            _ => false,
        };
        let mut pieces = Vec::new();
        for origin in self.origins(expr, rule, position)? {
            let Origin { when, source, position, bindings, data: None, doubt: None } = origin else {
                return Err(origin.doubt.unwrap_or_else(|| not_affine(expr.text)));
            };
            let value = self.with(&bindings, |this| match source {
                Some(source) if is_converted => this.converted(source, &position),
                Some(source) => this.value_at(source, &position),
                None => Ok(Row::zero()),
            });
            pieces.push((when, value?));
        }
        self.unknowns.piecewise(&tidy(expr.text), pieces)
    }

    fn chain(&mut self, whole: &Expr, first: &'a Expr<'a>, rest: &'a [(&str, Expr<'a>)], at: &[Row]) -> Result<Row> {
        let mut value = self.value_at(first, at)?;
        for (operator, operand) in rest {
            let right = self.value_at(operand, at)?;
            let end = operand.text.as_ptr().addr() + operand.text.len() - whole.text.as_ptr().addr();
            value = self.operation(&whole.text[..end], &value, operator, &right)?;
        }
        Ok(value)
    }

    pub fn operation(&mut self, text: &str, left: &Row, operator: &str, right: &Row) -> Result<Row> {
        let constant = |row: &Row| row.is_constant().then(|| row.offset());
        let too_large = || Error::too_large(format!("`{text}` is larger than 2^{LARGEST_BITS}"));
        let value = match (constant(left), operator, constant(right)) {
            (_, "+", _) => left + right,
            (_, "-", _) => left - right,
            (Some(factor), "*", _) => right.scaled(&factor),
            (_, "*", Some(factor)) => left.scaled(&factor),
            (_, "/", Some(divisor)) if divisor.is_zero() => {
                return Err(Error::invalid(format!("`{text}` divides by 0")));
            }
            (_, "/", Some(divisor)) => self.unknowns.quotient(text, left, &divisor)?,
            (Some(base), "**", Some(exponent)) if !exponent.is_negative() => {
                let exponent =
                    exponent.to_usize().filter(|&it| it.saturating_mul(base.bits().max(1)) <= 2 * LARGEST_BITS);
                Row::constant(base.pow(exponent.ok_or_else(too_large)?))
            }
            _ => return Err(not_affine(text)),
        };
        if value.magnitude().bits().max(value.offset().bits()) > LARGEST_BITS { Err(too_large()) } else { Ok(value) }
    }

    fn call(&mut self, call: &'a Expr<'a>, function: &str, position: &[Row]) -> Result<Row> {
        let argument = |place| Arguments::new(call, keywords(function))?.required(place);
        match function {
            "min" | "max" | "min0" | "max0" => self.extreme(call, function.starts_with("max"), position),
            "int" => self.converted(argument(0)?, position),
            "abs" => {
                let value = self.value_at(argument(0)?, position)?;
                self.unknowns.choice(call.text, value.clone(), value.clone(), -&value)
            }
            "mod" | "modulo" => self.remainder(call, [argument(0)?, argument(1)?], function == "modulo", position),
            _ => Err(not_affine(call.text)),
        }
    }

    /// The order of the arguments does not matter, so neither do their keywords.
    fn extreme(&mut self, call: &'a Expr<'a>, is_greatest: bool, position: &[Row]) -> Result<Row> {
        let operands = call.operands();
        let (first, rest) = operands.split_first().ok_or_else(|| not_affine(call.text))?;
        rest.iter().try_fold(self.value_at(first, position)?, |a, other| {
            let b = self.value_at(other, position)?;
            self.unknowns.choice(call.text, if is_greatest { &a - &b } else { &b - &a }, a, b)
        })
    }

    /// That of `mod` has the sign of the dividend, and that of `modulo` the sign of the divisor.
    fn remainder(&mut self, call: &Expr, [a, p]: [&'a Expr<'a>; 2], is_modulo: bool, position: &[Row]) -> Result<Row> {
        let (dividend, divisor) = (self.value_at(a, position)?, self.value_at(p, position)?);
        if !divisor.is_constant() {
            return Err(not_affine(call.text));
        }
        let quotient = self.operation(&format!("({})/{}", a.text, p.text), &dividend, "/", &divisor)?;
        let remainder = &dividend - &quotient.scaled(&divisor.offset());
        if !is_modulo {
            return Ok(remainder);
        }
        let has_right_sign = if divisor.offset().is_negative() { -&remainder } else { remainder.clone() };
        self.unknowns.choice(call.text, has_right_sign, remainder.clone(), &remainder + &divisor)
    }

    /// Whether the value depends on the elements of a variable, or on a function of the program.
    pub fn holds_data(&mut self, expr: &'a Expr<'a>) -> Result<bool> {
        match self.form(expr)? {
            Form::Reference(array, _) if self.variables.constant(array).is_none() => Ok(true),
            Form::Opaque => Ok(true),
            Form::Inquiry(_) | Form::Property => Ok(false),
            _ => expr.operands().into_iter().try_fold(false, |found, operand| Ok(found || self.holds_data(operand)?)),
        }
    }

    /// The first name or constant whose value goes into that of `expr` and need not be an integer.
    /// If an undeclared name `may_be_array`, its first letter does not make it an integer scalar.
    pub fn first_non_integer(&mut self, expr: &'a Expr<'a>, may_be_array: bool) -> Result<Option<&'a Expr<'a>>> {
        let mut operands = expr.operands();
        let mut bindings = Vec::new();
        match (self.form(expr)?, &expr.kind) {
            (Form::Scalar | Form::Reference(..), Kind::Name(name) | Kind::Apply(name, _)) => {
                let is_typed = self.variables.is_integer(name) && (!may_be_array || self.variables.get(name).is_some());
                return Ok((!is_typed && !self.is_in_use(name)).then_some(expr));
            }
            (Form::Inquiry(_) | Form::Property, _) => return Ok(None),
            (_, Kind::Constant) => return Ok(Some(expr)),
            (_, Kind::Constructor(Some(name), _)) if !name.eq_ignore_ascii_case("integer") => return Ok(Some(expr)),
            (_, Kind::Apply(name, _)) if name.eq_ignore_ascii_case("int") => {
                operands = vec![Arguments::new(expr, keywords("int"))?.required(0)?];
            }
            (_, Kind::ImpliedDo(items, counter)) => {
                operands.truncate(items.len());
                bindings.push((counter.name, Row::zero()));
            }
            _ => {}
        }
        self.with(&bindings, |this| {
            operands
                .into_iter()
                .find_map(|operand| this.first_non_integer(operand, may_be_array).transpose())
                .transpose()
        })
    }
}
