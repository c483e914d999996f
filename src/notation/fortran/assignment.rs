//! Finds the sections of an assignment.
//!
//! Operators and elemental functions pair their operands by position, so the right side counts
//! only as the sections and elements that it reads. What reorders elements is refused.

use super::bounds::{Dimension, Scope, declare_it};
use super::parser::{Argument, Expr, Kind, parse};
use crate::analysis::sections::{Assignment, Section, Subscript, Triplet};
use crate::error::{Error, Result};
use crate::num::Int;

/// Fortran's own limit.
const HIGHEST_RANK: usize = 15;

const ELEMENTAL: &str = "abs acos acosh aimag aint anint asin asinh atan atan2 atanh btest ceiling cmplx conjg cos cosh \
    dabs dble dcos dexp dim dlog dsin dsqrt erf erfc exp float floor gamma hypot iand ieor int ior ishft log log10 \
    logical max merge min mod modulo nint not real shiftl shiftr sign sin sinh sngl sqrt tan tanh";
/// These give a scalar without reading an element.
const INQUIRIES: &str = "size lbound ubound kind epsilon huge tiny";
/// With a single argument, these give a scalar.
const REDUCTIONS: &str = "all any count maxval minval norm2 product sum";

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known.eq_ignore_ascii_case(name))
}

pub fn read_assignment(text: &str) -> Result<Assignment> {
    let program = parse(text)?;
    let mut scope = Scope::new(text);
    program.declarations.iter().try_for_each(|declaration| scope.declare(declaration))?;
    let array = match &program.left.kind {
        Kind::Name(name) | Kind::Apply(name, _) => name.to_lowercase(),
        _ => return Err(Error::invalid(format!("cannot assign to `{}`", program.left.text))),
    };
    let mut reader = Reader { scope, array, sources: Vec::new() };
    reader.find_arrays(&program.left);
    reader.find_arrays(&program.right);
    if !reader.scope.arrays.contains_key(&reader.array) {
        let name = program.left.text;
        return Err(Error::invalid(format!("the shape of `{name}` is not known"))
            .with_help(format!("write `{name}(:)`, or {}", declare_it(name))));
    }
    let target = reader.section(&program.left)?;
    reader.read(&program.right)?;
    if let Some(other) = reader.sources.iter().find(|source| ![0, target.rank()].contains(&source.rank())) {
        let (left, right) = (target.rank(), other.rank());
        return Err(Error::invalid(format!(
            "`{}` has rank {left} and `{}` has rank {right}, so their shapes never conform",
            target.text, other.text
        )));
    }
    Ok(Assignment { text: text.into(), unknowns: reader.scope.unknowns, target, sources: reader.sources })
}

struct Reader {
    scope: Scope,
    /// The assigned array, in lower case.
    array: String,
    sources: Vec<Section>,
}

impl Expr<'_> {
    fn operands(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Integer(_) | Kind::Constant | Kind::Name(_) => Vec::new(),
            Kind::Unary(_, operand) => vec![operand],
            Kind::Chain(first, rest) => [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect(),
            Kind::Apply(_, arguments) => arguments.iter().flat_map(Argument::parts).collect(),
        }
    }
}

impl<'a> Argument<'a> {
    fn parts(&self) -> Vec<&Expr<'a>> {
        match self {
            Argument::Single(expr) => vec![expr],
            Argument::Triplet(parts) => parts.iter().flatten().collect(),
        }
    }

    fn is_triplet(&self) -> bool {
        matches!(self, Argument::Triplet(_))
    }
}

impl Reader {
    /// Gives default bounds to the arrays that are not declared.
    fn find_arrays(&mut self, expr: &Expr) {
        if let Kind::Apply(name, arguments) = &expr.kind
            && (name.eq_ignore_ascii_case(&self.array) || arguments.iter().any(Argument::is_triplet))
        {
            self.scope.arrays.entry(name.to_lowercase()).or_insert_with(|| vec![Dimension::default(); arguments.len()]);
        }
        expr.operands().into_iter().for_each(|operand| self.find_arrays(operand));
    }

    fn is_array(&self, name: &str) -> bool {
        self.scope.arrays.contains_key(&name.to_lowercase())
    }

    /// Notes what `expr` reads.
    fn read(&mut self, expr: &Expr) -> Result<()> {
        match &expr.kind {
            Kind::Name(name) | Kind::Apply(name, _) if self.is_array(name) => {
                let section = self.section(expr)?;
                self.sources.extend((section.is_of_target || section.rank() > 0).then_some(section));
                Ok(())
            }
            Kind::Apply(name, _) if is_among(INQUIRIES, name) => Ok(()),
            Kind::Apply(name, arguments) if !is_among(ELEMENTAL, name) => {
                let is_reduction = is_among(REDUCTIONS, name) && arguments.len() == 1 || is_among("dot_product", name);
                self.read_scalars(expr, &expr.operands(), is_reduction)
            }
            _ => expr.operands().into_iter().try_for_each(|operand| self.read(operand)),
        }
    }

    /// Notes what the operands of `whole` read, where an array would not be paired by position.
    /// A reduction may take other arrays than the assigned one, since its value then stays the same.
    fn read_scalars(&mut self, whole: &Expr, operands: &[&Expr], is_reduction: bool) -> Result<()> {
        let known = self.sources.len();
        operands.iter().try_for_each(|operand| self.read(operand))?;
        let (elements, arrays): (Vec<_>, Vec<_>) = self.sources.drain(known..).partition(|source| source.rank() == 0);
        self.sources.extend(elements);
        match arrays.iter().find(|section| section.is_of_target || !is_reduction) {
            None => Ok(()),
            Some(section) => Err(Error::invalid(format!(
                "cannot tell which elements of `{}` are read for each element of `{}`",
                section.text, whole.text
            ))
            .with_help("only operators and elemental intrinsics, such as `abs` and `max`, can take a section")),
        }
    }

    /// The section or element that `expr` names. It is the name of an array, with or without subscripts.
    fn section(&mut self, expr: &Expr) -> Result<Section> {
        let (name, arguments) = match &expr.kind {
            Kind::Apply(name, arguments) => (*name, Some(arguments)),
            _ => (expr.text, None),
        };
        let rank = self.scope.arrays[&name.to_lowercase()].len();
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
        let is_of_target = name.eq_ignore_ascii_case(&self.array);
        let mut subscripts = Vec::new();
        for dimension in 0..rank {
            match arguments.map_or(&Argument::Triplet([None, None, None]), |arguments| &arguments[dimension]) {
                Argument::Triplet(parts) => subscripts.push(Subscript::Range(self.triplet(name, dimension, parts)?)),
                Argument::Single(value) if is_of_target => subscripts.push(Subscript::Fixed(self.scope.value(value)?)),
                Argument::Single(value) => self.read_scalars(expr, &[value], false)?,
            }
        }
        Ok(Section { text: expr.text.split_whitespace().collect::<Vec<_>>().join(" "), subscripts, is_of_target })
    }

    fn triplet(&mut self, array: &str, dimension: usize, [first, limit, step]: &[Option<Expr>; 3]) -> Result<Triplet> {
        let lower = self.scope.arrays[&array.to_lowercase()][dimension].lower.clone();
        let first = first.as_ref().map_or(Ok(lower.clone()), |first| self.scope.value(first))?;
        let limit = limit.as_ref().map(|limit| self.scope.value(limit)).transpose()?;
        let step = step.as_ref().map_or(Ok(Int::ONE), |step| self.step(step))?;
        let limit = match limit {
            Some(limit) => limit,
            // Going up from inside the array, a negative size leaves the section as empty as 0 does.
            None if step.is_positive() => self.scope.upper(array, dimension)?,
            None => &(&lower + &self.scope.size(array, dimension)?) - 1,
        };
        Ok(Triplet { first, limit, step })
    }

    fn step(&mut self, step: &Expr) -> Result<Int> {
        match self.scope.value(step)? {
            value if value.is_zero() => Err(Error::invalid("the step of a section cannot be 0")),
            value if value.is_constant() => Ok(value.offset()),
            _ => Err(Error::invalid(format!("the step `{}` is no constant, so the section is not affine", step.text))
                .with_help("give its variables values, as in \"integer, parameter :: k = 2; ...\"")),
        }
    }
}
