//! Parses affine expressions and polynomials.
//!
//! Products read from left to right, with iscc's two exceptions: leading constants multiply the
//! result of a `mod` or `//` (`2x mod 3` is `2*(x mod 3)`), and so does a leading minus, unless it
//! is the sign of a constant (`-1 mod 5` is 4).

use super::formula::MEMBERSHIP;
use super::tokens::{Function, Kind, Rule};
use super::{Parsed, Parser};
use crate::notation::syntax::{Problem, Span, Term, TermKind};

const GROUP: Kind = Kind::Open(Rule::group);
const FOR_ALL: &str = "write `not exists x : not (...)`";

impl<'a> Parser<'a, '_> {
    pub fn sum(&mut self) -> Parsed<Term<'a>> {
        let first = self.product()?;
        if !matches!(self.kind(), Kind::Plus | Kind::Minus) {
            return Ok(first);
        }
        let start = first.span;
        let mut terms = Vec::with_capacity(4);
        terms.push((false, first));
        while let sign @ (Kind::Plus | Kind::Minus) = self.kind() {
            self.advance();
            terms.push((sign == Kind::Minus, self.product()?));
        }
        Ok(self.term(start, TermKind::Sum(terms)))
    }

    /// Reads unary signs, and tells whether they negate.
    fn signs(&mut self) -> bool {
        let mut is_negative = false;
        while let sign @ (Kind::Plus | Kind::Minus) = self.kind() {
            is_negative ^= sign == Kind::Minus;
            self.advance();
        }
        is_negative
    }

    fn negated_if(&self, is_negative: bool, start: Span, term: Term<'a>) -> Term<'a> {
        match term.kind {
            _ if !is_negative => term,
            TermKind::Integer(value) => self.term(start, TermKind::Integer(-value)),
            _ => self.term(start, TermKind::Negate(Box::new(term))),
        }
    }

    fn product(&mut self) -> Parsed<Term<'a>> {
        self.nested(|parser| {
            let start = parser.span();
            let mut is_negative = parser.signs();
            let is_constant = parser.kind() == Kind::Integer;
            let mut product = parser.power()?;
            if is_constant {
                product = parser.negated_if(std::mem::take(&mut is_negative), start, product);
                product = parser.multiple(product)?;
            }
            while parser.at_factor() || matches!(parser.kind(), Kind::Slash | Kind::DoubleSlash | Kind::Mod) {
                product = parser.operation(product)?;
            }
            Ok(parser.negated_if(is_negative, start, product))
        })
    }

    /// Whether `*` or a factor without it comes next.
    fn at_factor(&self) -> bool {
        matches!(self.kind(), Kind::Times | Kind::Name | Kind::Function(_) | GROUP | Kind::Open(Rule::floor))
    }

    /// Reads what `constant` multiplies, if anything.
    fn multiple(&mut self, constant: Term<'a>) -> Parsed<Term<'a>> {
        if !self.at_factor() {
            return Ok(constant);
        }
        let start = constant.span;
        if !self.eat(Kind::Times) && !self.gap().is_empty() {
            self.spaced_product = Some([constant.span, self.span()]);
        }
        let sign = self.span();
        let is_negative = self.signs();
        let is_constant = self.kind() == Kind::Integer;
        let mut factor = self.power()?;
        if is_constant {
            factor = self.nested(|parser| parser.multiple(factor))?;
        }
        let factor = self.tight_operations(factor, start)?;
        let factor = self.negated_if(is_negative, sign, factor);
        Ok(self.term(start, TermKind::Product(vec![constant, factor])))
    }

    /// Reads the operations that iscc applies to `factor` before the constant at `start`.
    fn tight_operations(&mut self, mut factor: Term<'a>, start: Span) -> Parsed<Term<'a>> {
        if self.kind() != Kind::Mod {
            let is_constant = |parser: &Self, index| {
                let sign = usize::from(parser.token_at(index).kind == Kind::Minus);
                parser.token_at(index + sign).kind == Kind::Integer
            };
            while self.kind() == Kind::Times && is_constant(self, self.index + 1) {
                factor = self.operation(factor)?;
            }
            if self.kind() == Kind::Slash {
                factor = self.operation(factor)?;
            }
            if self.kind() != Kind::DoubleSlash {
                return Ok(factor);
            }
        }
        let left = self.source(self.since(start));
        let operator = self.span();
        let inner = self.operation(factor)?;
        let constant = self.source(start);
        let whole = self.since(start);
        let rest = self.source(Span::new(start.end, whole.end));
        let message =
            format!("`{}` is read as `{constant}*({})`", self.source(whole), rest.trim_start_matches([' ', '*']));
        let help = format!("for the other meaning, write `({left}) {}`", self.source(self.since(operator)));
        self.warnings.push(Problem::new(whole, message).with_help(help));
        Ok(inner)
    }

    /// Reads one multiplication, division or `mod` of `left`.
    fn operation(&mut self, left: Term<'a>) -> Parsed<Term<'a>> {
        let start = left.span;
        let operator = self.kind();
        if matches!(operator, Kind::Times | Kind::Slash | Kind::DoubleSlash | Kind::Mod) {
            self.advance();
        }
        let sign = self.span();
        let is_negative = self.signs();
        let right = self.power()?;
        let right = self.negated_if(is_negative, sign, right);
        let kind = match (operator, left.kind) {
            (Kind::Slash | Kind::DoubleSlash | Kind::Mod, kind) => {
                self.descend()?;
                let operands = Box::new([Term { kind, span: start }, right]);
                match operator {
                    Kind::Mod => TermKind::Modulo(operands),
                    Kind::Slash => TermKind::Divide(operands),
                    _ => TermKind::Floor(Box::new(self.term(start, TermKind::Divide(operands)))),
                }
            }
            (_, TermKind::Product(mut factors)) => {
                factors.push(right);
                TermKind::Product(factors)
            }
            (_, kind) => TermKind::Product(vec![Term { kind, span: start }, right]),
        };
        Ok(self.term(start, kind))
    }

    fn power(&mut self) -> Parsed<Term<'a>> {
        let base = self.atom()?;
        if !self.eat(Kind::Caret) {
            return Ok(base);
        }
        let exponent = self.atom()?;
        Ok(self.term(base.span, TermKind::Power(Box::new([base, exponent]))))
    }

    fn atom(&mut self) -> Parsed<Term<'a>> {
        let start = self.span();
        let kind = match self.kind() {
            Kind::Integer => TermKind::Integer(self.constant()?),
            Kind::Name => self.name()?,
            GROUP => self.group()?,
            Kind::Function(function) => self.call(function)?,
            Kind::Open(Rule::floor) => {
                self.advance();
                let inner = self.sum()?;
                if !self.eat(Kind::Close) {
                    return Err(misplaced_tuple(start));
                }
                TermKind::Floor(Box::new(inner))
            }
            kind @ (Kind::Boolean(_) | Kind::Infinity | Kind::NotANumber) => {
                self.advance();
                match kind {
                    Kind::Boolean(value) => TermKind::Boolean(value),
                    Kind::Infinity => TermKind::Infinity,
                    _ => TermKind::NotANumber,
                }
            }
            _ if self.text() == "∀" => return Err(self.expected("an expression").with_help(FOR_ALL)),
            _ => return Err(self.expected("an expression")),
        };
        Ok(self.term(start, kind))
    }

    fn name(&mut self) -> Parsed<TermKind<'a>> {
        let name = self.word();
        match self.kind() {
            Kind::Open(Rule::floor) if self.gap().is_empty() => Err(misplaced_tuple(name.span.to(self.span()))),
            GROUP if self.gap().is_empty() => {
                let group = self.source(self.span());
                let (name, inside, span) = (name.text, &group[1..group.len() - 1], name.span.to(self.span()));
                Err(Problem::new(span, format!("`{name}` is not a function")).with_help(match name {
                    "abs" => format!("write `max({inside}, -({inside}))`"),
                    "forall" => FOR_ALL.to_owned(),
                    _ => format!("write a tuple as `{name}[{inside}]`, and a product as `{name}*{group}`"),
                }))
            }
            Kind::Name if matches!(name.text, "forall" | "in") && !self.declared.contains(&name.text) => {
                let help = if name.text == "in" { MEMBERSHIP } else { FOR_ALL };
                Err(Problem::new(name.span, format!("the notation has no `{}`", name.text)).with_help(help))
            }
            _ => Ok(TermKind::Name(name.text)),
        }
    }

    /// Reads `(term)` or `(value : condition; ...)`.
    fn group(&mut self) -> Parsed<TermKind<'a>> {
        self.advance();
        let mut cases = Vec::new();
        loop {
            let value = self.conditional(true)?;
            if cases.is_empty() && self.eat(Kind::Close) {
                return Ok(value.kind);
            }
            let condition = if self.eat(Kind::Colon) { Some(self.formula(true)?) } else { None };
            cases.push((value, condition));
            let has_separator = self.eat(Kind::Semicolon);
            if self.eat(Kind::Close) {
                return Ok(TermKind::Piecewise(cases));
            } else if !has_separator {
                return Err(self.after_formula());
            }
        }
    }

    fn call(&mut self, function: Function) -> Parsed<TermKind<'a>> {
        let name = self.word();
        if !self.eat(GROUP) {
            let problem = Problem::new(name.span, format!("`{}` needs its arguments in parentheses", name.text));
            return Err(problem.with_help("it is a keyword, so it cannot name a variable"));
        }
        let mut arguments = vec![self.conditional(false)?];
        while !self.eat(Kind::Close) {
            if !self.eat(Kind::Comma) {
                return Err(self.expected("`,` or `)`"));
            }
            arguments.push(self.conditional(false)?);
        }
        let span = self.since(name.span);
        let wrong_count = |count| Problem::new(span, format!("`{}` takes {count}", name.text));
        let operand = match function {
            Function::Min => return Ok(TermKind::Min(arguments)),
            Function::Max => return Ok(TermKind::Max(arguments)),
            Function::Floor | Function::Ceil => {
                let [only] = <[Term; 1]>::try_from(arguments).map_err(|_| wrong_count("one argument"))?;
                only
            }
            Function::FloorOfQuotient | Function::CeilOfQuotient => {
                let operands = arguments.try_into().map_err(|_| wrong_count("two arguments"))?;
                Term { kind: TermKind::Divide(operands), span }
            }
        };
        let is_floor = matches!(function, Function::Floor | Function::FloorOfQuotient);
        Ok(if is_floor { TermKind::Floor(Box::new(operand)) } else { TermKind::Ceil(Box::new(operand)) })
    }
}

fn misplaced_tuple(span: Span) -> Problem {
    Problem::new(span, "a tuple cannot stand in an expression")
        .with_help("put `;` before a new piece; compare lexicographically without brackets, as in `a, b << c, d`")
}
