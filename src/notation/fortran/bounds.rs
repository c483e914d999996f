//! Fortran's integer expressions as rows, and the bounds of its arrays.
//!
//! What is affine only piece by piece, such as `min(n, 8)` or the truncating `n/2`, becomes a
//! further unknown, with one case a piece.

use rustc_hash::FxHashMap;

use super::parser::{Argument, Declaration, Expr, Kind};
use crate::analysis::sections::Unknown;
use crate::budget;
use crate::error::{Error, Result};
use crate::notation::parser::keyword;
use crate::num::{Int, Row};

/// Each of these doubles the cases.
const MOST_PIECEWISE: usize = 10;
const MOST_UNKNOWNS: usize = 200;
/// No bound of a real array comes near it.
const LARGEST_BITS: usize = 4096;

#[derive(Clone)]
pub enum Upper {
    Known(Row),
    /// It becomes a parameter once it is needed.
    Unknown,
    /// The `*` of an assumed-size array.
    Missing,
}

#[derive(Clone)]
pub struct Dimension {
    pub lower: Row,
    pub upper: Upper,
}

impl Default for Dimension {
    fn default() -> Dimension {
        Dimension { lower: Row::constant(Int::ONE), upper: Upper::Unknown }
    }
}

/// What the names mean. The keys are in lower case.
#[derive(Default)]
pub struct Scope {
    pub unknowns: Vec<Unknown>,
    pub arrays: FxHashMap<String, Vec<Dimension>>,
    integers: FxHashMap<String, Row>,
    /// The piecewise unknowns, each with the rows that it is made from.
    pieces: Vec<([Row; 3], Row)>,
    /// The whole text in lower case, which a made-up name must not occur in.
    text: String,
}

impl Scope {
    pub fn new(text: &str) -> Scope {
        Scope { text: text.to_lowercase(), ..Scope::default() }
    }

    pub fn declare(&mut self, declaration: &Declaration) -> Result<()> {
        for (entity, value) in &declaration.entities {
            let (name, dimensions) = match &entity.kind {
                Kind::Name(name) => (name, declaration.dimensions.as_ref()),
                Kind::Apply(name, dimensions) => (name, Some(dimensions)),
                _ => return Err(Error::invalid(format!("expected a name to declare, but found `{}`", entity.text))),
            };
            if let Some(dimensions) = dimensions {
                let dimensions = dimensions.iter().map(|bounds| self.dimension(bounds)).collect::<Result<_>>()?;
                self.arrays.insert(name.to_lowercase(), dimensions);
            } else if let Some(value) = value {
                let value = self.value(value)?;
                self.integers.insert(name.to_lowercase(), value);
            }
        }
        Ok(())
    }

    fn dimension(&mut self, bounds: &Argument) -> Result<Dimension> {
        let (lower, upper) = match bounds {
            Argument::Single(upper) => (None, Some(upper)),
            Argument::Triplet([lower, upper, None]) => (lower.as_ref(), upper.as_ref()),
            Argument::Triplet(_) => return Err(Error::invalid("the bounds in a declaration have no step")),
        };
        let lower = lower.map_or(Ok(Row::constant(Int::ONE)), |lower| self.value(lower))?;
        let upper = match upper {
            None => Upper::Unknown,
            Some(Expr { text: "*", .. }) => Upper::Missing,
            Some(upper) => Upper::Known(self.value(upper)?),
        };
        Ok(Dimension { lower, upper })
    }

    /// The declared upper bound of a dimension, counted from 0.
    pub fn upper(&mut self, array: &str, dimension: usize) -> Result<Row> {
        let key = array.to_lowercase();
        let (rank, Dimension { lower, upper }) = (self.arrays[&key].len(), self.arrays[&key][dimension].clone());
        match upper {
            Upper::Known(upper) => Ok(upper),
            Upper::Missing => Err(Error::unbounded(format!(
                "`{array}` has an assumed size, so its last dimension has no upper bound"
            ))
            .with_help("state one in the section")),
            Upper::Unknown => {
                let mut name = if rank == 1 { format!("size_{key}") } else { format!("size_{key}_{}", dimension + 1) };
                while self.text.contains(&name) || self.unknowns.iter().any(|unknown| *unknown.name == name) {
                    name.push('\'');
                }
                let upper = &(&lower + &self.add_unknown(&name, true, |size| vec![vec![size]])?) - 1;
                self.arrays.entry(key).or_default()[dimension].upper = Upper::Known(upper.clone());
                Ok(upper)
            }
        }
    }

    /// The number of elements along a dimension. A negative declared size counts as 0.
    pub fn size(&mut self, array: &str, dimension: usize) -> Result<Row> {
        let size = &(&self.upper(array, dimension)? - &self.arrays[&array.to_lowercase()][dimension].lower) + 1;
        if self.unknowns.iter().any(|unknown| unknown.is_parameter && unknown.cases == [[size.clone()]]) {
            return Ok(size);
        }
        self.choice(&format!("size({array}, {})", dimension + 1), size.clone(), size, Row::zero())
    }

    fn add_unknown(&mut self, name: &str, is_parameter: bool, cases: impl Fn(Row) -> Vec<Vec<Row>>) -> Result<Row> {
        if self.unknowns.len() == MOST_UNKNOWNS {
            return Err(Error::too_large(format!("the bounds use more than {MOST_UNKNOWNS} variables")));
        }
        let unknown = Row::var(self.unknowns.len());
        self.unknowns.push(Unknown { name: name.into(), is_parameter, cases: cases(unknown.clone()) });
        Ok(unknown)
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
        let unknown = self.add_unknown(name, false, cases)?;
        self.pieces.push((key, unknown.clone()));
        Ok(unknown)
    }

    /// `yes` if `test >= 0`, and otherwise `no`.
    fn choice(&mut self, name: &str, test: Row, yes: Row, no: Row) -> Result<Row> {
        if test.is_constant() {
            return Ok(if test.offset().is_negative() { no } else { yes });
        }
        self.piecewise(name, [test.clone(), yes.clone(), no.clone()], |it| {
            vec![vec![test.clone(), &it - &yes, &yes - &it], vec![test.complement(), &it - &no, &no - &it]]
        })
    }

    /// The quotient, rounded towards zero.
    fn quotient(&mut self, name: &str, dividend: &Row, divisor: &Int) -> Result<Row> {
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

    pub fn value(&mut self, expr: &Expr) -> Result<Row> {
        budget::check()?;
        match &expr.kind {
            Kind::Integer(value) => Ok(Row::constant(value.clone())),
            Kind::Name(name) => self.variable(name),
            Kind::Unary("+", operand) => self.value(operand),
            Kind::Unary("-", operand) => Ok(-&self.value(operand)?),
            Kind::Apply(name, arguments) if !self.arrays.contains_key(&name.to_lowercase()) => {
                self.call(expr, &name.to_lowercase(), arguments)
            }
            Kind::Chain(first, rest) if rest.len() == 1 || rest[0].0 != "**" => {
                let mut value = self.value(first)?;
                for (operator, operand) in rest {
                    let right = self.value(operand)?;
                    let end = operand.text.as_ptr().addr() + operand.text.len() - expr.text.as_ptr().addr();
                    value = self.operation(&expr.text[..end], &value, operator, &right)?;
                }
                Ok(value)
            }
            Kind::Constant => {
                Err(Error::invalid(format!("a subscript must be an integer, and `{}` is not", expr.text)))
            }
            _ => Err(not_affine(expr.text)),
        }
    }

    fn variable(&mut self, name: &str) -> Result<Row> {
        let key = name.to_lowercase();
        if self.arrays.contains_key(&key) {
            return Err(Error::invalid(format!("`{name}` is an array, and a vector subscript cannot be analysed")));
        }
        if !self.integers.contains_key(&key) {
            // A parameter named `min` or `mod` would not read back.
            let name = if keyword(name).is_some() { &format!("{name}'") } else { name };
            let parameter = self.add_unknown(name, true, |_| vec![Vec::new()])?;
            self.integers.insert(key.clone(), parameter);
        }
        Ok(self.integers[&key].clone())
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
            (_, "/", Some(divisor)) => self.quotient(text, left, &divisor)?,
            (Some(base), "**", Some(exponent)) if !exponent.is_negative() => {
                let exponent =
                    exponent.to_usize().filter(|&it| it.saturating_mul(base.bits().max(1)) <= 2 * LARGEST_BITS);
                Row::constant(base.pow(exponent.ok_or_else(too_large)?))
            }
            _ => return Err(not_affine(text)),
        };
        if value.magnitude().bits().max(value.offset().bits()) > LARGEST_BITS { Err(too_large()) } else { Ok(value) }
    }

    fn call(&mut self, call: &Expr, function: &str, arguments: &[Argument]) -> Result<Row> {
        let arguments = arguments
            .iter()
            .map(|argument| if let Argument::Single(expr) = argument { Some(expr) } else { None })
            .collect::<Option<Vec<_>>>()
            .ok_or_else(|| not_affine(call.text))?;
        match (function, &arguments[..]) {
            ("size" | "lbound" | "ubound", [Expr { kind: Kind::Name(array), .. }, rest @ ..]) if rest.len() <= 1 => {
                self.inquiry(call, function, array, rest.first().copied())
            }
            ("abs", [operand]) => {
                let value = self.value(operand)?;
                self.choice(call.text, value.clone(), value.clone(), -&value)
            }
            ("min" | "max", [first, rest @ ..]) => rest.iter().try_fold(self.value(first)?, |a, other| {
                let b = self.value(other)?;
                self.choice(call.text, if function == "max" { &a - &b } else { &b - &a }, a, b)
            }),
            ("mod", [dividend, divisor]) => {
                let text = format!("({})/{}", dividend.text, divisor.text);
                let (dividend, divisor) = (self.value(dividend)?, self.value(divisor)?);
                Ok(&dividend - &self.operation(&text, &dividend, "/", &divisor)?.scaled(&divisor.offset()))
            }
            _ => Err(not_affine(call.text)),
        }
    }

    /// `size`, `lbound` or `ubound`. An empty dimension has the bounds 1 and 0.
    fn inquiry(&mut self, call: &Expr, function: &str, array: &str, dimension: Option<&Expr>) -> Result<Row> {
        let key = array.to_lowercase();
        let rank = self.arrays.get(&key).map(Vec::len);
        let rank =
            rank.ok_or_else(|| Error::invalid(format!("`{array}` is no known array")).with_help(declare_it(array)))?;
        let dimension = match dimension {
            Some(dimension) => {
                Some(self.value(dimension)?).filter(Row::is_constant).and_then(|it| it.offset().to_usize())
            }
            None => (function == "size" && rank == 1).then_some(1),
        };
        let Some(dimension) = dimension.filter(|dimension| (1..=rank).contains(dimension)).map(|it| it - 1) else {
            return Err(Error::invalid(format!("`{}` needs a constant dimension from 1 to {rank}", call.text)));
        };
        let (lower, one) = (self.arrays[&key][dimension].lower.clone(), Row::constant(Int::ONE));
        match function {
            "lbound" if lower == one || matches!(self.arrays[&key][dimension].upper, Upper::Missing) => Ok(lower),
            "lbound" => {
                self.upper(array, dimension).and_then(|upper| self.choice(call.text, &upper - &lower, lower, one))
            }
            "ubound" if lower != one => self
                .upper(array, dimension)
                .and_then(|upper| self.choice(call.text, &upper - &lower, upper, Row::zero())),
            _ => self.size(array, dimension),
        }
    }
}

pub fn declare_it(array: &str) -> String {
    format!("declare it first, as in \"real {array}(n); ...\"")
}

fn not_affine(text: &str) -> Error {
    let help = "a bound may use `+`, `-`, `min`, `max`, `abs` and `size`, and `*`, `/` and `mod` with a constant";
    Error::invalid(format!("`{text}` is not affine")).with_help(help)
}
