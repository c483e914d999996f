//! The extents of array expressions.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};

use crate::evaluator::{Binding, Evaluator, constant, no_constant};
use crate::forms::{Form, Rearrangement, Reduction};
use crate::model::Extent;
use crate::syntax::{Argument, Counter, Expr, Kind, tidy};

/// `first:limit:step`. The step is not zero, and the limit need not be an element.
pub struct Triplet {
    pub first: Row,
    limit: Row,
    pub step: Int,
}

pub enum Subscript<'a> {
    Range(Triplet),
    Vector(&'a Expr<'a>),
    Scalar(&'a Expr<'a>),
}

impl Triplet {
    pub fn direction(&self) -> Int {
        Int::from(i64::from(self.step.signum()))
    }

    pub fn extent(&self) -> Extent {
        Extent { span: (&self.limit - &self.first).scaled(&self.direction()), step: self.step.abs() }
    }

    pub fn at(&self, position: &Row) -> Row {
        &self.first + &position.scaled(&self.step)
    }
}

/// `list` without its item at `place`.
pub fn without<T: Clone>(list: &[T], place: usize) -> Vec<T> {
    [&list[..place], &list[place + 1..]].concat()
}

/// `list` with one more item at `place`.
pub fn with_item<T: Clone>(list: &[T], place: usize, item: T) -> Vec<T> {
    [&list[..place], &[item], &list[place..]].concat()
}

impl<'a> Evaluator<'a> {
    /// Where operands have to conform, it is the shape of the first.
    pub fn shape(&mut self, expr: &'a Expr<'a>) -> Result<Vec<Extent>> {
        let rank = self.rank(expr)?;
        if rank == 0 {
            return Ok(Vec::new());
        }
        let mut shape = Vec::new();
        match self.form(expr)? {
            Form::Scalar | Form::Opaque | Form::Property => {}
            Form::Reference(array, list) => {
                for dimension in 0..self.variables.dimensions(array).map_or(0, <[_]>::len) {
                    match self.subscript(array, list, dimension)? {
                        Subscript::Range(triplet) => shape.push(triplet.extent()),
                        Subscript::Vector(vector) => shape.extend(self.shape(vector)?),
                        // This keeps the parameters in the order of the text.
                        Subscript::Scalar(value) if self.variables.is_assigned(array) && !self.holds_data(value)? => {
                            self.value(value)?;
                        }
                        Subscript::Scalar(_) => {}
                    }
                }
            }
            Form::Elementwise => {
                for operand in expr.operands() {
                    if self.rank(operand)? == rank {
                        return self.shape(operand);
                    }
                }
            }
            Form::Reduction(Reduction { arrays, along: Some(dimension), .. }) => {
                shape = without(&self.shape(arrays[0])?, dimension);
            }
            Form::Reduction(reduction) => shape.push(Extent::of_count(&constant(self.rank(reduction.arrays[0])?))),
            Form::Inquiry(inquiry) => shape.push(Extent::of_count(&constant(self.known_rank(inquiry.array)?))),
            Form::Matmul([left, right]) => {
                shape = self.shape(left)?;
                shape.pop();
                shape.extend(self.shape(right)?.drain(1..));
            }
            Form::Rearranged(Rearrangement::Transpose(matrix)) => shape.extend(self.shape(matrix)?.into_iter().rev()),
            Form::Rearranged(Rearrangement::Shift(shift)) => shape = self.shape(shift.array)?,
            Form::Rearranged(Rearrangement::Spread { source, dimension, copies }) => {
                shape = with_item(&self.shape(source)?, dimension, Extent::of_count(&self.value(copies)?));
            }
            Form::Rearranged(Rearrangement::Reshape { shape: sizes, .. }) => {
                for dimension in 0..rank {
                    shape.push(Extent::of_count(&self.value_at(sizes, &[constant(dimension)])?));
                }
            }
            Form::Rearranged(Rearrangement::Constructor(items)) => shape.push(self.constructed_extent(items)?),
        }
        Ok(shape)
    }

    /// One of the subscripts in `list`. A whole array has `:` for each.
    pub fn subscript(&mut self, array: &str, list: Option<&'a [Argument]>, dimension: usize) -> Result<Subscript<'a>> {
        let [first, limit, step] = match list.map(|list| &list[dimension]) {
            None => &[None, None, None],
            Some(Argument::Triplet(parts)) => &**parts,
            Some(Argument::Single(value) | Argument::Keyword(_, value)) => {
                return Ok(if self.rank(value)? == 0 { Subscript::Scalar(value) } else { Subscript::Vector(value) });
            }
        };
        let first = match first {
            Some(first) => self.value(first)?,
            None => self.lower(array, dimension)?,
        };
        let step = self.step(step.as_ref())?;
        let limit = match limit {
            Some(limit) => self.value(limit)?,
            // Going up from inside the array, a negative size leaves the section as empty as 0 does.
            None if step.is_positive() => self.upper(array, dimension)?,
            None => &(&self.lower(array, dimension)? + &self.size(array, dimension)?) - 1,
        };
        Ok(Subscript::Range(Triplet { first, limit, step }))
    }

    /// The values of an index.
    pub fn range(&mut self, counter: &'a Counter<'a>) -> Result<Triplet> {
        if self.variables.dimensions(counter.name).is_some() {
            return Err(Error::invalid(format!("`{}` is an array, so it cannot be an index", counter.name)));
        }
        let (first, limit) = (self.value(&counter.first)?, self.value(&counter.limit)?);
        Ok(Triplet { first, limit, step: self.step(counter.step.as_ref())? })
    }

    fn step(&mut self, step: Option<&'a Expr<'a>>) -> Result<Int> {
        let Some(step) = step else { return Ok(Int::ONE) };
        match self.value(step)? {
            value if value.is_zero() => Err(Error::invalid("the step of a section cannot be 0")),
            value if value.is_constant() => Ok(value.offset()),
            _ => Err(no_constant(format!("the step `{}` is no constant, so the section is not affine", step.text))),
        }
    }

    /// The number of positions, or a number up to 0 if there are none.
    pub fn count(&mut self, extent: &Extent) -> Result<Row> {
        Ok(&self.unknowns.floor(&extent.span, &extent.step)? + 1)
    }

    fn constructed_extent(&mut self, items: &'a [Expr<'a>]) -> Result<Extent> {
        match items {
            [only @ Expr { kind: Kind::ImpliedDo(items, counter), .. }]
                if self.period(only, items, counter)?.is_one() =>
            {
                Ok(self.range(counter)?.extent())
            }
            _ => Ok(Extent::of_count(&self.length(items)?)),
        }
    }

    /// The number of elements that the items of a constructor give.
    pub fn length(&mut self, items: &'a [Expr<'a>]) -> Result<Row> {
        let mut length = Row::zero();
        for item in items {
            let name = format!("size([{}])", tidy(item.text));
            let size = match &item.kind {
                Kind::ImpliedDo(items, counter) => {
                    let extent = self.range(counter)?.extent();
                    let count = self.count(&extent)?.scaled(&self.period(item, items, counter)?);
                    self.unknowns.clamped(&name, count)?
                }
                _ => self.total_size(item, &name)?,
            };
            length = &length + &size;
        }
        Ok(length)
    }

    /// The number of elements that each turn of an implied do gives.
    pub fn period(&mut self, whole: &Expr, items: &'a [Expr<'a>], counter: &'a Counter<'a>) -> Result<Int> {
        let index: Binding = (counter.name, self.unknowns.local(counter.name)?);
        let period = Some(self.with(&[index], |this| this.length(items))?).filter(Row::is_constant);
        let cause = || format!("`{}` is not affine, as its turns have no constant length", whole.text);
        period.map(|period| period.offset()).ok_or_else(|| no_constant(cause()))
    }
}
