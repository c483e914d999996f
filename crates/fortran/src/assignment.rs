//! Finds the sections of an assignment.
//!
//! Operators and elemental functions pair their operands by position, so the right side counts
//! only as the sections and elements that it reads. What reorders elements is refused.

use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};

use super::bounds::{Evaluator, refusal};
use super::declarations::{Variables, declare_it};
use super::intrinsics::{Class, class, leading_arguments};
use super::parser::parse;
use super::syntax::{Argument, Expr, Kind};
use crate::sections::{Assignment, Section, Subscript, Triplet};

/// Fortran's own limit.
const HIGHEST_RANK: usize = 15;

pub fn read_assignment(text: &str) -> Result<Assignment> {
    let program = parse(text)?;
    let (left, variables) = (&program.left, &Variables::new(&program)?);
    let assigned = match left.kind {
        Kind::Name(name) | Kind::Apply(name, _) => name,
        Kind::Component => return Err(refusal(left)),
        _ => return Err(Error::invalid(format!("cannot assign to `{}`", left.text))),
    };
    let Some(variable) = variables.get(assigned).filter(|variable| variable.dimensions.is_some()) else {
        return Err(Error::invalid(format!("the shape of `{assigned}` is not known"))
            .with_help(format!("write `{assigned}(:)`, or {}", declare_it(assigned))));
    };
    let mut reader = Reader { variables, bounds: Evaluator::new(variables, text), assigned, sources: Vec::new() };
    let target = reader.section(left)?;
    reader.read(&program.right, Use::Paired)?;
    if let Some(other) = reader.sources.iter().find(|source| ![0, target.rank()].contains(&source.rank())) {
        let (left, right) = (target.rank(), other.rank());
        return Err(Error::invalid(format!(
            "`{}` has rank {left} and `{}` has rank {right}, so their shapes never conform",
            target.text, other.text
        )));
    }
    let may_reallocate = variable.is_allocatable && matches!(left.kind, Kind::Name(_));
    let (unknowns, sources) = (reader.bounds.unknowns.list, reader.sources);
    Ok(Assignment { text: text.into(), unknowns, target, sources, may_reallocate })
}

/// What becomes of the value of an expression.
#[derive(Clone, Copy)]
enum Use<'a> {
    /// Its elements go with those of the left side, by position.
    Paired,
    /// It is a subscript or an argument in this expression, which needs a scalar.
    Scalar(&'a Expr<'a>),
    /// This call reduces it to a scalar, which stays the same unless it reads the assigned array.
    Reduced(&'a Expr<'a>),
    /// Only its shape or its type is looked at.
    Inquired,
}

struct Reader<'a> {
    variables: &'a Variables<'a>,
    bounds: Evaluator<'a>,
    /// The name of the assigned array.
    assigned: &'a str,
    sources: Vec<Section>,
}

impl<'a> Reader<'a> {
    fn is_array(&self, name: &str) -> bool {
        self.variables.dimensions(name).is_some()
    }

    /// Notes what `expr` reads.
    fn read(&mut self, expr: &'a Expr<'a>, usage: Use<'a>) -> Result<()> {
        budget::check()?;
        match (&expr.kind, usage) {
            (Kind::Name(name) | Kind::Apply(name, _), _) if self.is_array(name) => self.read_array(expr, name, usage),
            (Kind::Name(_), Use::Inquired) => Ok(()),
            (Kind::Name(name), _) => self.check_no_alias(name),
            (Kind::Apply(name, arguments), _) => self.read_call(expr, &name.to_lowercase(), arguments, usage),
            (Kind::Component | Kind::Constructor, _) => Err(refusal(expr)),
            _ => self.read_operands(expr, usage),
        }
    }

    fn read_operands(&mut self, expr: &'a Expr<'a>, usage: Use<'a>) -> Result<()> {
        expr.operands().into_iter().try_for_each(|operand| self.read(operand, usage))
    }

    fn read_array(&mut self, expr: &'a Expr<'a>, name: &str, usage: Use<'a>) -> Result<()> {
        let (is_assigned, is_element) = (name.eq_ignore_ascii_case(self.assigned), self.rank(expr) == 0);
        match usage {
            Use::Inquired => return self.read_operands(expr, Use::Reduced(expr)),
            Use::Reduced(_) if !is_assigned => self.read_operands(expr, usage)?,
            Use::Scalar(whole) | Use::Reduced(whole) if !is_element => return Err(unpaired(expr, whole)),
            _ => {
                let section = self.section(expr)?;
                self.sources.extend((is_assigned || !is_element).then_some(section));
            }
        }
        self.check_no_alias(name)
    }

    fn read_call(&mut self, call: &'a Expr<'a>, name: &str, arguments: &'a [Argument], usage: Use<'a>) -> Result<()> {
        match class(name) {
            Some(Class::Elemental) => self.read_operands(call, usage),
            Some(Class::Inquiry) => self.read_inquiry(call, name, arguments, usage),
            Some(Class::Reduction) if self.is_full_reduction(call, name, arguments)? => {
                self.read_operands(call, Use::Reduced(call))
            }
            Some(Class::Expansion) => Err(Error::invalid(format!("the shape of `{}` cannot be analysed", call.text))
                .with_help("give it a name, as in `b(1:n)`")),
            _ => self.read_operands(call, Use::Scalar(call)),
        }
    }

    /// Whether the result is a scalar. An array in the place of `dim` is a mask or a second vector.
    fn is_full_reduction(&self, call: &Expr, name: &str, arguments: &'a [Argument]) -> Result<bool> {
        let (array, dim) = leading_arguments(call, name, arguments)?;
        Ok(dim.is_none_or(|dim| self.rank(dim) > 0 || self.rank(array) <= 1))
    }

    fn read_inquiry(&mut self, call: &'a Expr<'a>, name: &str, list: &'a [Argument], usage: Use<'a>) -> Result<()> {
        if !["size", "lbound", "ubound", "shape"].contains(&name) {
            return self.read_operands(call, Use::Inquired);
        }
        let (array, second) = leading_arguments(call, name, list)?;
        self.read(array, Use::Inquired)?;
        second.map_or(Ok(()), |second| self.read(second, Use::Scalar(call)))?;
        let gives_vector = name == "shape" || name != "size" && second.is_none();
        match usage {
            Use::Scalar(whole) if gives_vector => return Err(unpaired(call, whole)),
            Use::Paired if gives_vector => {
                let rank = self.rank(array);
                if rank == 0 {
                    let cause = format!("`{}` is no known array", array.text);
                    return Err(Error::invalid(cause).with_help(declare_it(array.text)));
                }
                let [first, limit] = [1, rank as i64].map(|bound| Row::constant(Int::from(bound)));
                let subscripts = vec![Subscript::Range(Triplet { first, limit, step: Int::ONE })];
                self.sources.push(Section { text: call.text.into(), subscripts, is_of_target: false });
            }
            _ => {}
        }
        Ok(())
    }

    /// The rank of `expr`, if its calls are elemental or give scalars.
    fn rank(&self, expr: &Expr) -> usize {
        match &expr.kind {
            Kind::Name(name) => self.variables.dimensions(name).map_or(0, <[_]>::len),
            Kind::Apply(name, subscripts) if self.is_array(name) => {
                let is_vector = |subscript: &Argument| subscript.parts().iter().any(|part| self.rank(part) > 0);
                subscripts.iter().filter(|subscript| subscript.is_triplet() || is_vector(subscript)).count()
            }
            Kind::Apply(name, _) if class(&name.to_lowercase()) != Some(Class::Elemental) => 0,
            _ => expr.operands().into_iter().map(|operand| self.rank(operand)).max().unwrap_or(0),
        }
    }

    fn check_no_alias(&self, name: &str) -> Result<()> {
        let assigned = self.assigned;
        match (self.variables.get(assigned), self.variables.get(name)) {
            (Some(a), Some(b)) if !name.eq_ignore_ascii_case(assigned) && (a.may_point_to(b) || b.may_point_to(a)) => {
                Err(Error::invalid(format!("`{assigned}` and `{name}` may share storage, as one is a pointer"))
                    .with_help("write the section that it points to, or declare the other without `target`"))
            }
            _ => Ok(()),
        }
    }

    /// The section or element that `expr` names. It is the name of an array, with or without subscripts.
    fn section(&mut self, expr: &'a Expr<'a>) -> Result<Section> {
        let (name, arguments) = match &expr.kind {
            Kind::Apply(name, arguments) => (*name, Some(arguments)),
            _ => (expr.text, None),
        };
        let rank = self.variables.dimensions(name).map_or(0, <[_]>::len);
        if !(1..=HIGHEST_RANK).contains(&rank) {
            return Err(Error::too_large(format!(
                "`{name}` has {rank} dimensions, and an array has 1 to {HIGHEST_RANK}"
            )));
        }
        if arguments.is_some_and(|arguments| arguments.len() != rank) {
            return Err(Error::invalid(format!(
                "`{name}` has rank {rank}, so `{}` needs that many subscripts",
                expr.text
            )));
        }
        let is_of_target = name.eq_ignore_ascii_case(self.assigned);
        let mut subscripts = Vec::new();
        for dimension in 0..rank {
            match arguments.map(|arguments| &arguments[dimension]) {
                None => subscripts.push(self.range(name, dimension, &[None, None, None])?),
                Some(Argument::Triplet(parts)) => subscripts.push(self.range(name, dimension, parts)?),
                Some(Argument::Single(value)) if is_of_target => {
                    subscripts.push(Subscript::Fixed(self.bounds.value(value)?));
                }
                Some(Argument::Single(value)) => self.read(value, Use::Scalar(expr))?,
                Some(Argument::Keyword(keyword, _)) => {
                    return Err(Error::invalid(format!("`{name}` is an array, so it takes no `{keyword}=`")));
                }
            }
        }
        Ok(Section { text: expr.text.split_whitespace().collect::<Vec<_>>().join(" "), subscripts, is_of_target })
    }

    fn range(&mut self, array: &str, dimension: usize, parts: &'a [Option<Expr<'a>>; 3]) -> Result<Subscript> {
        let [first, limit, step] = parts;
        let first = match first {
            Some(first) => self.bounds.value(first)?,
            None => self.bounds.lower(array, dimension)?,
        };
        let step = step.as_ref().map_or(Ok(Int::ONE), |step| self.step(step))?;
        let limit = match limit {
            Some(limit) => self.bounds.value(limit)?,
            // Going up from inside the array, a negative size leaves the section as empty as 0 does.
            None if step.is_positive() => self.bounds.upper(array, dimension)?,
            None => &(&self.bounds.lower(array, dimension)? + &self.bounds.size(array, dimension)?) - 1,
        };
        Ok(Subscript::Range(Triplet { first, limit, step }))
    }

    fn step(&mut self, step: &'a Expr<'a>) -> Result<Int> {
        match self.bounds.value(step)? {
            value if value.is_zero() => Err(Error::invalid("the step of a section cannot be 0")),
            value if value.is_constant() => Ok(value.offset()),
            _ => Err(Error::invalid(format!("the step `{}` is no constant, so the section is not affine", step.text))
                .with_help("give its variables values, as in \"integer, parameter :: k = 2; ...\"")),
        }
    }
}

fn unpaired(array: &Expr, whole: &Expr) -> Error {
    let (array, whole) = (array.text, whole.text);
    Error::invalid(format!("cannot tell which elements of `{array}` are read for each element of `{whole}`"))
        .with_help("only operators and elemental intrinsics, such as `abs` and `max`, can take a section")
}
