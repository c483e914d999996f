//! Parses constraints. From loosest to tightest: `? :`, `implies`, `or`, `and`, `not`, comparisons.
//!
//! Each rule also accepts a bare expression, so a `(` never has to be read twice.

use super::tokens::{Kind, Rule};
use super::{Parsed, Parser};
use crate::notation::syntax::{Comparison, Problem, Span, Term, TermKind};

pub const MEMBERSHIP: &str = "a literal cannot name a set; intersect them, as in `S * { [i] : i > 0 }`";

type Link<'a> = (Option<Comparison>, Term<'a>);

impl<'a> Parser<'a, '_> {
    pub fn term(&self, start: Span, kind: TermKind<'a>) -> Term<'a> {
        Term { kind, span: self.since(start) }
    }

    /// With `lists` false, a comma before the first comparison ends the term.
    pub fn conditional(&mut self, lists: bool) -> Parsed<Term<'a>> {
        let condition = self.formula(lists)?;
        if !self.eat(Kind::Question) {
            return Ok(condition);
        }
        self.nested(|parser| {
            let then = parser.conditional(false)?;
            if !parser.eat(Kind::Colon) {
                return Err(parser.expected("`:`").with_help("write `condition ? a : b`"));
            }
            let otherwise = parser.conditional(false)?;
            Ok(parser.term(condition.span, TermKind::Conditional(Box::new([condition, then, otherwise]))))
        })
    }

    pub fn formula(&mut self, lists: bool) -> Parsed<Term<'a>> {
        let premise = self.joined(Kind::Or, lists)?;
        if !self.eat(Kind::Implies) {
            return Ok(premise);
        }
        let conclusion = self.nested(|parser| parser.formula(true))?;
        Ok(self.term(premise.span, TermKind::Implies(Box::new([premise, conclusion]))))
    }

    /// Reads a chain of `or`, or of `and`.
    fn joined(&mut self, connective: Kind, lists: bool) -> Parsed<Term<'a>> {
        let is_or = connective == Kind::Or;
        let part =
            |parser: &mut Self, lists| if is_or { parser.joined(Kind::And, lists) } else { parser.constraint(lists) };
        let first = part(self, lists)?;
        if self.kind() != connective {
            return Ok(first);
        }
        let start = first.span;
        let mut parts = Vec::with_capacity(8);
        parts.push(first);
        while self.eat(connective) {
            if matches!(self.kind(), Kind::Close | Kind::Semicolon) {
                return Err(self.expected("a constraint"));
            }
            parts.push(part(self, true)?);
        }
        Ok(self.term(start, if is_or { TermKind::Or(parts) } else { TermKind::And(parts) }))
    }

    fn constraint(&mut self, lists: bool) -> Parsed<Term<'a>> {
        let start = self.span();
        let kind = if self.eat(Kind::Not) {
            TermKind::Not(Box::new(self.nested(|parser| parser.constraint(true))?))
        } else if self.eat(Kind::Exists) {
            self.nested(Self::exists)?
        } else {
            return self.comparison(lists);
        };
        Ok(self.term(start, kind))
    }

    /// Reads `a, b : F`, `(a, b : F)` or `(a, b) : F`.
    fn exists(&mut self) -> Parsed<TermKind<'a>> {
        let mut is_open = self.eat(Kind::Open(Rule::group));
        let mut variables = vec![self.element(false)?];
        while self.eat(Kind::Comma) {
            variables.push(self.element(false)?);
        }
        is_open = is_open && !self.eat(Kind::Close);
        if !self.eat(Kind::Colon) {
            return Err(self.expected("`:`").with_help("write `exists a, b : ...`"));
        }
        let body = self.formula(true)?;
        if is_open && !self.eat(Kind::Close) {
            return Err(self.after_formula());
        }
        Ok(TermKind::Exists(variables, Box::new(body)))
    }

    fn comparison(&mut self, lists: bool) -> Parsed<Term<'a>> {
        let first = self.sum()?;
        if !(matches!(self.kind(), Kind::Compare(_)) || lists && self.kind() == Kind::Comma) {
            return Ok(first);
        }
        let start = first.span;
        let mut links = Vec::with_capacity(3);
        links.push((None, first));
        // Where the list after the latest comparison starts.
        let mut side = 0;
        loop {
            let comparison = match self.kind() {
                Kind::Compare(comparison) => Some(comparison),
                Kind::Comma => None,
                _ => break,
            };
            if let Some(comparison) = comparison {
                self.check_sign(comparison)?;
                self.warn_of_missing_and(&links[side..], comparison);
                side = links.len();
            }
            self.advance();
            links.push((comparison, self.sum()?));
        }
        if side == 0 {
            let help = "a list is one side of a comparison, as in `i, j >= 0`; a tuple has square brackets: `[i, j]`";
            return Err(self.expected("a comparison").with_help(help));
        }
        Ok(self.term(start, TermKind::Compare(links)))
    }

    fn check_sign(&self, comparison: Comparison) -> Parsed<()> {
        let next = self.token_at(self.index + 1);
        let meant = match (comparison, next.kind) {
            (Comparison::Equal, Kind::Compare(Comparison::Less)) => "`<=`",
            (Comparison::Equal, Kind::Compare(Comparison::Greater)) => "`>=`, or `implies`",
            (Comparison::Less, Kind::Compare(Comparison::Greater)) => "`!=`",
            _ => return Ok(()),
        };
        let span = self.span().to(next.span);
        Err(Problem::new(span, format!("`{}` is not a comparison", self.source(span)))
            .with_help(format!("write {meant}")))
    }

    /// Warns if `middle`, which stands between two comparisons, looks like the end of one
    /// constraint and the start of another.
    fn warn_of_missing_and(&mut self, middle: &[Link<'a>], next: Comparison) {
        let [(Some(previous), first), ..] = middle else { return };
        let (Some(before), Some(after)) = (direction(*previous), direction(next)) else { return };
        let is_monotone = before == after && before != 0;
        if let [_, .., (_, last)] = middle {
            let has_constant = middle.iter().any(|(_, term)| matches!(term.kind, TermKind::Integer(_)));
            if has_constant || !is_monotone && next != Comparison::NotEqual {
                let span = first.span.to(last.span);
                let message =
                    format!("`{}` is a list, and each of its items is compared with both sides", self.source(span));
                self.warnings.push(Problem::new(span, message).with_help("join constraints with `and`, not with `,`"));
            }
        } else if let Some([factor, name]) = self.spaced_product
            && factor.start >= first.span.start
            && (!is_monotone || self.source(factor) == "0")
        {
            let span = factor.to(name);
            let problem = Problem::new(span, format!("`{}` is read as a product", self.source(span)));
            self.warnings.push(problem.with_help("put `and` between two constraints, or `*` between two factors"));
        }
    }

    /// Why more follows a complete formula.
    pub fn after_formula(&self) -> Problem {
        let span = self.short_span();
        match self.kind() {
            Kind::Colon => Problem::new(span, "the constraints have already begun").with_help("join them with `and`"),
            Kind::Question => Problem::new(span, "`? :` needs parentheses around it here"),
            Kind::Arrow => Problem::new(span, "`->` cannot stand among the constraints")
                .with_help("write `[i] -> [j] : ...` for a map, or `implies`"),
            Kind::Operator if self.text() == "∈" => self.expected("a comparison").with_help(MEMBERSHIP),
            Kind::Semicolon | Kind::Operator => self.expected("`and` or `or`"),
            _ => Problem::new(span, format!("`and` or `or` is missing before `{}`", self.source(span))),
        }
    }
}

/// The sign of `right - left` that a comparison asks for, unless it is lexicographic.
fn direction(comparison: Comparison) -> Option<i8> {
    match comparison {
        Comparison::Less | Comparison::LessEqual => Some(1),
        Comparison::Greater | Comparison::GreaterEqual => Some(-1),
        Comparison::Equal | Comparison::NotEqual => Some(0),
        _ => None,
    }
}
