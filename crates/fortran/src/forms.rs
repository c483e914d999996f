//! What an expression does with the elements of its operands, and the rank that it has.

use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};

use crate::bounds::no_known_array;
use crate::declarations::Type;
use crate::evaluator::Evaluator;
use crate::intrinsics::{Arguments, Class, class, keywords};
use crate::syntax::{Argument, Expr, Kind};

/// Fortran's own limit.
const HIGHEST_RANK: usize = 15;

/// Dimensions count from 0.
pub enum Form<'a> {
    /// A constant or a variable.
    Scalar,
    /// An array, with subscripts unless it is whole.
    Reference(&'a str, Option<&'a [Argument<'a>]>),
    /// Operators and elemental functions pair their operands by position.
    Elementwise,
    /// A function of scalars or an element of an undeclared array, which look the same.
    Opaque,
    Inquiry(Inquiry<'a>),
    /// A call such as `kind(a)`, which gives a scalar and reads no element.
    Property,
    Reduction(Reduction<'a>),
    Matmul([&'a Expr<'a>; 2]),
    Rearranged(Rearrangement<'a>),
}

/// `size`, `lbound`, `ubound` or `shape`.
pub struct Inquiry<'a> {
    pub function: String,
    pub array: &'a Expr<'a>,
    pub dim: Option<&'a Expr<'a>>,
}

pub struct Reduction<'a> {
    /// One, or the two vectors of `dot_product`.
    pub arrays: Vec<&'a Expr<'a>>,
    pub mask: Option<&'a Expr<'a>>,
    /// The other arguments.
    pub scalars: Vec<&'a Expr<'a>>,
    /// The dimension that it reduces, unless it reduces all.
    pub along: Option<usize>,
    /// Whether it gives the subscripts of one element, as `maxloc(a)` does.
    pub gives_subscripts: bool,
}

/// Each element of the result is a copy of one element of an operand.
pub enum Rearrangement<'a> {
    Transpose(&'a Expr<'a>),
    Shift(Shift<'a>),
    Spread { source: &'a Expr<'a>, dimension: usize, copies: &'a Expr<'a> },
    Reshape { source: &'a Expr<'a>, shape: &'a Expr<'a> },
    Constructor(&'a [Expr<'a>]),
}

/// `cshift` or `eoshift`.
pub struct Shift<'a> {
    pub array: &'a Expr<'a>,
    pub amount: &'a Expr<'a>,
    pub boundary: Option<&'a Expr<'a>>,
    pub dimension: usize,
    pub is_circular: bool,
}

impl<'a> Evaluator<'a> {
    pub fn form(&mut self, expr: &'a Expr<'a>) -> Result<Form<'a>> {
        budget::check()?;
        Ok(match &expr.kind {
            Kind::Name(name) if self.variables.dimensions(name).is_some() => self.reference(expr, name, None)?,
            Kind::Apply(name, list) if self.variables.dimensions(name).is_some() => {
                self.reference(expr, name, Some(list))?
            }
            Kind::Integer(_) | Kind::Constant | Kind::Name(_) => Form::Scalar,
            Kind::Apply(name, list) => self.call_form(expr, &name.to_lowercase(), list)?,
            Kind::Unary(..) => Form::Elementwise,
            Kind::Chain(_, rest) => match rest.iter().find(|(operator, _)| !is_intrinsic(operator)) {
                Some((operator, _)) => {
                    let cause = format!("cannot tell which elements `{operator}` reads in `{}`", expr.text);
                    return Err(Error::invalid(cause).with_help("if it is elemental, write `+` in its place"));
                }
                None => Form::Elementwise,
            },
            Kind::Constructor(_, items) => Form::Rearranged(Rearrangement::Constructor(items)),
            Kind::ImpliedDo(..) => Form::Rearranged(Rearrangement::Constructor(std::slice::from_ref(expr))),
            Kind::Component => {
                let part = if expr.text.contains('%') { "component" } else { "substring" };
                let cause = format!("the {part} `{}` cannot be analysed", expr.text);
                return Err(Error::invalid(cause).with_help("give it a plain name"));
            }
        })
    }

    fn reference(&self, expr: &Expr, name: &'a str, list: Option<&'a [Argument<'a>]>) -> Result<Form<'a>> {
        let rank = self.variables.dimensions(name).map_or(0, <[_]>::len);
        if !(1..=HIGHEST_RANK).contains(&rank) {
            let cause = format!("`{name}` has {rank} dimensions, and an array has 1 to {HIGHEST_RANK}");
            return Err(Error::too_large(cause));
        }
        if list.is_some_and(|list| list.len() != rank) {
            let cause = format!("`{name}` has rank {rank}, so `{}` needs that many subscripts", expr.text);
            return Err(Error::invalid(cause));
        }
        match list.into_iter().flatten().find(|subscript| matches!(subscript, Argument::Keyword(..))) {
            Some(Argument::Keyword(keyword, _)) => {
                Err(Error::invalid(format!("`{name}` is an array, so it takes no `{keyword}=`")))
            }
            _ => Ok(Form::Reference(name, list)),
        }
    }

    fn call_form(&mut self, call: &'a Expr<'a>, function: &str, list: &'a [Argument<'a>]) -> Result<Form<'a>> {
        let has = |attribute| self.variables.has(function, attribute);
        let class = match class(function) {
            _ if has("elemental") && !has("impure") => Some(Class::Elemental),
            // Only with an interface can a function give an array.
            _ if has("function") => Some(Class::Irregular),
            _ if has("external") || list.iter().any(Argument::is_triplet) => None,
            // With two orders, they give a vector.
            _ if ["bessel_jn", "bessel_yn"].contains(&function) => {
                Some(if list.len() == 2 { Class::Elemental } else { Class::Irregular })
            }
            class => class,
        };
        let arguments = || Arguments::new(call, keywords(function));
        match class {
            None => Ok(Form::Opaque),
            Some(Class::Elemental) => Ok(Form::Elementwise),
            Some(Class::Inquiry) if ["size", "lbound", "ubound", "shape"].contains(&function) => {
                let arguments = arguments()?;
                let (array, dim) = (arguments.required(0)?, arguments.optional("dim"));
                Ok(Form::Inquiry(Inquiry { function: function.into(), array, dim }))
            }
            Some(Class::Inquiry) => Ok(Form::Property),
            Some(Class::Reduction) => self.reduction(call, function, list).map(Form::Reduction),
            Some(Class::Rearrangement) => self.rearrangement(call, function, &arguments()?),
            Some(Class::Irregular) => Err(Error::invalid(format!("the shape of `{}` cannot be analysed", call.text))
                .with_help("give it a name, as in `b(1:n)`")),
        }
    }

    fn reduction(&mut self, call: &'a Expr<'a>, function: &str, list: &'a [Argument<'a>]) -> Result<Reduction<'a>> {
        let mut keywords = keywords(function).to_vec();
        // `sum(a, m)` has a mask in the place of `dim`.
        if let Some(place) = keywords.windows(2).position(|pair| pair == ["dim", "mask"])
            && let (Some(Argument::Single(array)), Some(Argument::Single(second))) = (list.first(), list.get(place))
            && (self.is_mask(second)? || self.rank(array)? == 0 && matches!(second.kind, Kind::Name(_)))
        {
            keywords.remove(place);
        }
        let arguments = Arguments::new(call, &keywords)?;
        let count = if function == "dot_product" { 2 } else { 1 };
        let arrays = (0..count).map(|place| arguments.required(place)).collect::<Result<Vec<_>>>()?;
        let (dim, mask) = (arguments.optional("dim"), arguments.optional("mask").filter(|_| keywords[0] != "mask"));
        let is_location = function.ends_with("loc");
        let rank = if dim.is_some() || is_location { self.known_rank(arrays[0])? } else { 0 };
        // Of a vector, a `dim` that is no number can only be 1.
        let checked = dim.filter(|dim| rank > 1 || matches!(dim.kind, Kind::Integer(_)));
        let along = checked.map(|dim| self.dimension(call, dim, rank)).transpose()?.filter(|_| rank > 1);
        let scalars = ["value", "dim", "back"].into_iter().filter_map(|keyword| arguments.optional(keyword)).collect();
        Ok(Reduction { arrays, mask, scalars, along, gives_subscripts: is_location && dim.is_none() })
    }

    /// Whether `expr` is an array or is logical, which a dimension is not.
    fn is_mask(&mut self, expr: &'a Expr<'a>) -> Result<bool> {
        Ok(match &expr.kind {
            _ if self.rank(expr)? > 0 => true,
            Kind::Unary("+", operand) => self.is_mask(operand)?,
            Kind::Unary(operator, _) => *operator == ".not.",
            Kind::Chain(_, rest) => !["+", "-", "*", "/", "**"].contains(&rest[0].0),
            Kind::Name(name) | Kind::Apply(name, _) => self.variables.stated_type(name) == Some(Type::Logical),
            _ => expr.truth().is_some(),
        })
    }

    fn rearrangement(&mut self, call: &Expr, function: &str, arguments: &Arguments<'a>) -> Result<Form<'a>> {
        let first = arguments.required(0)?;
        let needs = |what: &str| Err(Error::invalid(format!("`{}` needs {what}", call.text)));
        Ok(Form::Rearranged(match function {
            "transpose" if self.known_rank(first)? == 2 => Rearrangement::Transpose(first),
            "transpose" => return needs("an array of rank 2"),
            "matmul" => {
                let second = arguments.required(1)?;
                return match (self.known_rank(first)?, self.known_rank(second)?) {
                    (2, 1 | 2) | (1, 2) => Ok(Form::Matmul([first, second])),
                    _ => needs("two matrices, or a matrix and a vector"),
                };
            }
            "spread" => {
                let (dim, copies, rank) = (arguments.required(1)?, arguments.required(2)?, self.rank(first)?);
                Rearrangement::Spread { source: first, dimension: self.dimension(call, dim, rank + 1)?, copies }
            }
            "reshape" if arguments.optional("pad").or(arguments.optional("order")).is_some() => {
                return Err(Error::invalid(format!("`{}` cannot be analysed with `pad` or `order`", call.text)));
            }
            "reshape" => {
                self.known_rank(first)?;
                Rearrangement::Reshape { source: first, shape: arguments.required(1)? }
            }
            _ => {
                let (amount, rank) = (arguments.required(1)?, self.known_rank(first)?);
                let dimension = arguments.optional("dim").map_or(Ok(0), |dim| self.dimension(call, dim, rank))?;
                let (boundary, is_circular) = (arguments.optional("boundary"), function == "cshift");
                Rearrangement::Shift(Shift { array: first, amount, boundary, dimension, is_circular })
            }
        }))
    }

    /// The dimension that the argument `dim` of `call` picks.
    pub fn dimension(&mut self, call: &Expr, dim: &'a Expr<'a>, rank: usize) -> Result<usize> {
        let number = Some(self.value(dim)?).filter(|number| number.is_constant());
        let number = number.and_then(|it| it.offset().to_usize()).filter(|it| (1..=rank).contains(it));
        let mistake = || Error::invalid(format!("`{}` needs a constant dimension from 1 to {rank}", call.text));
        Ok(number.ok_or_else(mistake)? - 1)
    }

    /// The rank of what has to be an array.
    pub fn known_rank(&mut self, array: &'a Expr<'a>) -> Result<usize> {
        Some(self.rank(array)?).filter(|&rank| rank > 0).ok_or_else(|| no_known_array(array.text))
    }

    pub fn rank(&mut self, expr: &'a Expr<'a>) -> Result<usize> {
        if let Some(&rank) = self.ranks.get(&std::ptr::from_ref(expr)) {
            return Ok(rank);
        }
        let rank = match self.form(expr)? {
            Form::Scalar | Form::Opaque | Form::Property => 0,
            Form::Reference(name, None) => self.variables.dimensions(name).map_or(0, <[_]>::len),
            Form::Reference(_, Some(list)) => {
                list.iter().map(|subscript| self.subscript_rank(subscript)).sum::<Result<usize>>()?
            }
            Form::Elementwise => {
                expr.operands().into_iter().try_fold(0, |most, operand| self.rank(operand).map(|it| it.max(most)))?
            }
            Form::Inquiry(inquiry) => usize::from(inquiry.function != "size" && inquiry.dim.is_none()),
            Form::Reduction(Reduction { arrays, along: Some(_), .. }) => self.rank(arrays[0])? - 1,
            Form::Reduction(reduction) => usize::from(reduction.gives_subscripts),
            Form::Matmul([left, right]) => self.rank(left)? + self.rank(right)? - 2,
            Form::Rearranged(Rearrangement::Transpose(_)) => 2,
            Form::Rearranged(Rearrangement::Shift(shift)) => self.rank(shift.array)?,
            Form::Rearranged(Rearrangement::Spread { source, .. }) => self.rank(source)? + 1,
            Form::Rearranged(Rearrangement::Constructor(_)) => 1,
            Form::Rearranged(Rearrangement::Reshape { shape, .. }) => {
                let length = Some(self.total_size(shape, shape.text)?).filter(|length| length.is_constant());
                let length = length.and_then(|it| it.offset().to_usize()).filter(|&it| it > 0);
                let is_vector = self.rank(shape)? == 1;
                let mistake = || Error::invalid(format!("`{}` needs a shape of constant length", expr.text));
                length.filter(|_| is_vector).ok_or_else(mistake)?
            }
        };
        if rank > HIGHEST_RANK {
            return Err(Error::too_large(format!("`{}` has more than {HIGHEST_RANK} dimensions", expr.text)));
        }
        self.ranks.insert(expr, rank);
        Ok(rank)
    }

    /// 1 for a range or a vector, and 0 for a scalar.
    pub fn subscript_rank(&mut self, subscript: &'a Argument<'a>) -> Result<usize> {
        let (Argument::Single(value) | Argument::Keyword(_, value)) = subscript else { return Ok(1) };
        let mistake = || Error::invalid(format!("the subscript `{}` is neither a scalar nor a vector", value.text));
        Some(self.rank(value)?).filter(|&rank| rank <= 1).ok_or_else(mistake)
    }
}

/// A program defines every other operator with dots by a function, which need not be elemental.
fn is_intrinsic(operator: &str) -> bool {
    let words = ["and", "or", "eqv", "neqv", "xor", "lt", "le", "gt", "ge", "eq", "ne"];
    !operator.starts_with('.') || words.iter().any(|word| word.eq_ignore_ascii_case(operator.trim_matches('.')))
}
