//! Fortran's integer expressions as rows. A named constant or a declared bound is evaluated when a
//! subscript first needs it.

use rustc_hash::FxHashMap;
use zpoly_notation::is_notation_keyword;
use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};

use super::declarations::{Dimension, Variable, Variables, declare_it};
use super::intrinsics::leading_arguments;
use super::syntax::{Argument, Expr, Kind};
use super::unknowns::Unknowns;

/// No bound of a real array comes near it.
const LARGEST_BITS: usize = 4096;
/// How deep an expression may be, with the definitions of its names written out.
const DEEPEST: usize = 200;

/// Something that has one value throughout. Names are in lower case, and dimensions count from 0.
#[derive(PartialEq, Eq, Hash)]
enum Quantity {
    Scalar(String),
    Lower(String, usize),
    Upper(String, usize),
}

pub struct Evaluator<'a> {
    variables: &'a Variables<'a>,
    pub unknowns: Unknowns,
    known: FxHashMap<Quantity, Row>,
    depth: usize,
    /// The whole text in lower case, which a made-up name must not occur in.
    text: String,
}

impl<'a> Evaluator<'a> {
    pub fn new(variables: &'a Variables<'a>, text: &str) -> Evaluator<'a> {
        let (unknowns, known) = Default::default();
        Evaluator { variables, unknowns, known, depth: 0, text: text.to_lowercase() }
    }

    fn once(&mut self, quantity: Quantity, evaluate: impl FnOnce(&mut Self) -> Result<Row>) -> Result<Row> {
        if let Some(known) = self.known.get(&quantity) {
            return Ok(known.clone());
        }
        let value = evaluate(self)?;
        self.known.insert(quantity, value.clone());
        Ok(value)
    }

    fn dimensions(&self, array: &str) -> Result<&'a [Dimension<'a>]> {
        let unknown = || Error::invalid(format!("`{array}` is no known array")).with_help(declare_it(array));
        self.variables.dimensions(array).ok_or_else(unknown)
    }

    fn is_deferred(&self, array: &str) -> bool {
        self.variables.get(array).is_some_and(Variable::has_deferred_shape)
    }

    /// The lower bound that a dimension is declared or allocated with.
    pub fn lower(&mut self, array: &str, dimension: usize) -> Result<Row> {
        self.once(Quantity::Lower(array.to_lowercase(), dimension), |this| {
            match this.dimensions(array)?[dimension].lower {
                Some(lower) => this.value(lower),
                None if this.is_deferred(array) => {
                    this.unknowns.parameter(&this.made_up_name("lbound", array, dimension)?)
                }
                None => Ok(Row::constant(Int::ONE)),
            }
        })
    }

    /// The upper bound that a dimension is declared or allocated with.
    pub fn upper(&mut self, array: &str, dimension: usize) -> Result<Row> {
        self.once(Quantity::Upper(array.to_lowercase(), dimension), |this| {
            match this.dimensions(array)?[dimension].upper {
                Some(Expr { text: "*", .. }) => {
                    let cause = format!("`{array}` has an assumed size, so its last dimension has no upper bound");
                    Err(Error::unbounded(cause).with_help("state one in the section"))
                }
                Some(upper) => this.value(upper),
                None => {
                    let lower = this.lower(array, dimension)?;
                    // The parameter for a deferred bound is what `lbound` gives, which is 1 if there are no elements.
                    let zero_if_empty = if this.is_deferred(array) { &lower - 1 } else { Row::zero() };
                    let size = this.unknowns.size(&this.made_up_name("size", array, dimension)?, &zero_if_empty)?;
                    Ok(&(&lower + &size) - 1)
                }
            }
        })
    }

    /// The number of elements along a dimension. A negative declared size counts as 0.
    pub fn size(&mut self, array: &str, dimension: usize) -> Result<Row> {
        let lower = self.lower(array, dimension)?;
        let size = &(&self.upper(array, dimension)? - &lower) + 1;
        self.unknowns.clamped(&format!("size({array}, {})", dimension + 1), size)
    }

    /// `size_a`, or `size_a_2` if `a` has several dimensions.
    fn made_up_name(&self, property: &str, array: &str, dimension: usize) -> Result<String> {
        let mut name = format!("{property}_{}", array.to_lowercase());
        if self.dimensions(array)?.len() > 1 {
            name += &format!("_{}", dimension + 1);
        }
        while self.text.contains(&name) || self.unknowns.list.iter().any(|unknown| *unknown.name == name) {
            name.push('\'');
        }
        Ok(name)
    }

    pub fn value(&mut self, expr: &'a Expr<'a>) -> Result<Row> {
        budget::check()?;
        if self.depth == DEEPEST {
            let cause = format!("`{}` is defined by itself, or more than {DEEPEST} operations deep", expr.text);
            return Err(Error::too_large(cause));
        }
        self.depth += 1;
        let value = match &expr.kind {
            Kind::Integer(value) => Row::constant(value.clone()),
            Kind::Name(name) => self.scalar(name)?,
            Kind::Unary("+", operand) => self.value(operand)?,
            Kind::Unary("-", operand) => -&self.value(operand)?,
            Kind::Apply(name, arguments) if self.variables.dimensions(name).is_none() => {
                self.call(expr, &name.to_lowercase(), arguments)?
            }
            Kind::Chain(first, rest) if rest.len() == 1 || rest[0].0 != "**" => self.chain(expr, first, rest)?,
            _ => return Err(refusal(expr)),
        };
        self.depth -= 1;
        Ok(value)
    }

    fn scalar(&mut self, name: &str) -> Result<Row> {
        if self.variables.dimensions(name).is_some() {
            return Err(Error::invalid(format!("`{name}` is an array, and a vector subscript cannot be analysed")));
        }
        self.once(Quantity::Scalar(name.to_lowercase()), |this| {
            match this.variables.get(name).and_then(|variable| variable.value) {
                Some(value) => this.value(value),
                // A parameter named `min` or `mod` would not read back.
                None if is_notation_keyword(name) => this.unknowns.parameter(&format!("{name}'")),
                None => this.unknowns.parameter(name),
            }
        })
    }

    fn chain(&mut self, whole: &Expr, first: &'a Expr<'a>, rest: &'a [(&str, Expr<'a>)]) -> Result<Row> {
        let mut value = self.value(first)?;
        for (operator, operand) in rest {
            let right = self.value(operand)?;
            let end = operand.text.as_ptr().addr() + operand.text.len() - whole.text.as_ptr().addr();
            value = self.operation(&whole.text[..end], &value, operator, &right)?;
        }
        Ok(value)
    }

    fn operation(&mut self, text: &str, left: &Row, operator: &str, right: &Row) -> Result<Row> {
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

    fn call(&mut self, call: &'a Expr<'a>, function: &str, arguments: &'a [Argument<'a>]) -> Result<Row> {
        let leading = || leading_arguments(call, function, arguments);
        match function {
            "min" | "max" => self.extreme(call, function == "max"),
            "int" => self.value(leading()?.0),
            "abs" => {
                let value = self.value(leading()?.0)?;
                self.unknowns.choice(call.text, value.clone(), value.clone(), -&value)
            }
            "mod" | "modulo" => match leading()? {
                (dividend, Some(divisor)) => self.remainder(call, dividend, divisor, function == "modulo"),
                (_, None) => Err(Error::invalid(format!("`{}` lacks its divisor", call.text))),
            },
            "size" | "lbound" | "ubound" => match leading()? {
                (Expr { kind: Kind::Name(array), .. }, dimension) => self.inquiry(call, function, array, dimension),
                _ => Err(not_affine(call.text)),
            },
            _ => Err(not_affine(call.text)),
        }
    }

    /// The order of the arguments does not matter, so neither do their keywords.
    fn extreme(&mut self, call: &'a Expr<'a>, is_greatest: bool) -> Result<Row> {
        let operands = call.operands();
        let (first, rest) = operands.split_first().ok_or_else(|| not_affine(call.text))?;
        rest.iter().try_fold(self.value(first)?, |a, other| {
            let b = self.value(other)?;
            self.unknowns.choice(call.text, if is_greatest { &a - &b } else { &b - &a }, a, b)
        })
    }

    /// That of `mod` has the sign of the dividend, and that of `modulo` the sign of the divisor.
    fn remainder(&mut self, call: &Expr, a: &'a Expr<'a>, p: &'a Expr<'a>, is_modulo: bool) -> Result<Row> {
        let (dividend, divisor) = (self.value(a)?, self.value(p)?);
        let quotient = self.operation(&format!("({})/{}", a.text, p.text), &dividend, "/", &divisor)?;
        let remainder = &dividend - &quotient.scaled(&divisor.offset());
        if !is_modulo {
            return Ok(remainder);
        }
        let has_right_sign = if divisor.offset().is_negative() { -&remainder } else { remainder.clone() };
        self.unknowns.choice(call.text, has_right_sign, remainder.clone(), &remainder + &divisor)
    }

    /// `size`, `lbound` or `ubound`. An empty dimension has the bounds 1 and 0.
    fn inquiry(&mut self, call: &Expr, function: &str, array: &str, dim: Option<&'a Expr<'a>>) -> Result<Row> {
        let dimensions = self.dimensions(array)?;
        let rank = dimensions.len();
        if function == "size" && dim.is_none() {
            return (0..rank).try_fold(Row::constant(Int::ONE), |product, dimension| {
                let size = self.size(array, dimension)?;
                self.operation(call.text, &product, "*", &size)
            });
        }
        let number = dim.map(|dim| self.value(dim)).transpose()?.filter(Row::is_constant);
        let Some(number) = number.and_then(|it| it.offset().to_usize()).filter(|it| (1..=rank).contains(it)) else {
            return Err(Error::invalid(format!("`{}` needs a constant dimension from 1 to {rank}", call.text)));
        };
        let dimension = number - 1;
        let (lower, one) = (self.lower(array, dimension)?, Row::constant(Int::ONE));
        let is_assumed_size = dimensions[dimension].upper.is_some_and(|upper| upper.text == "*");
        match function {
            "lbound" if lower == one || is_assumed_size || self.is_deferred(array) => Ok(lower),
            "ubound" if self.is_deferred(array) => self.upper(array, dimension),
            "lbound" => {
                let upper = self.upper(array, dimension)?;
                self.unknowns.choice(call.text, &upper - &lower, lower, one)
            }
            "ubound" if lower != one => {
                let upper = self.upper(array, dimension)?;
                self.unknowns.choice(call.text, &upper - &lower, upper, Row::zero())
            }
            _ => self.size(array, dimension),
        }
    }
}

/// Why `expr` is no bound. A component or a constructor is refused on the right side too.
pub fn refusal(expr: &Expr) -> Error {
    let text = expr.text;
    match expr.kind {
        Kind::Constant => Error::invalid(format!("a subscript must be an integer, and `{text}` is not")),
        Kind::Component => {
            Error::invalid(format!("the component `{text}` cannot be analysed")).with_help("give it a plain name")
        }
        Kind::Constructor => Error::invalid(format!("the array constructor `{text}` cannot be analysed"))
            .with_help("give it a name, as in `b(1:3)`"),
        _ => not_affine(text),
    }
}

fn not_affine(text: &str) -> Error {
    let help = "a bound may use `+`, `-`, `min`, `max`, `abs` and `size`, and `*`, `/` and `mod` with a constant";
    Error::invalid(format!("`{text}` is not affine")).with_help(help)
}
