//! Builds a literal's parameters, pieces and tuples.

use super::builder::{Builder, Parsed, optional, required};
use crate::grammar::{Pair, Pairs, Rule};
use crate::syntax::{
    Comparison, Element, ElementValue, Literal, PieceSyntax, Problem, Span, Symbol, Term, TermKind, TupleBody,
    TupleSyntax,
};

impl Builder<'_> {
    pub fn literal(&mut self, parts: &mut Pairs) -> Parsed<Literal> {
        self.declared.clear();
        let (mut parameters, mut pieces, mut partial) = (Vec::new(), Vec::new(), None);
        for part in parts {
            match part.as_rule() {
                Rule::plain_coordinates => self.plain_coordinates(&part, &mut parameters),
                Rule::coordinate => parameters.push(self.element(part)?),
                Rule::header => parameters.extend(self.elements(part.into_inner())?),
                Rule::partial => partial = Some(self.span(&part)),
                _ => {
                    self.declared.truncate(parameters.len());
                    pieces.push(self.piece(part)?);
                }
            }
        }
        Ok(Literal { parameters, pieces, partial })
    }

    fn piece(&mut self, pair: Pair) -> Parsed<PieceSyntax> {
        let span = self.span(&pair);
        let mut piece =
            PieceSyntax { rational: false, tuples: Vec::with_capacity(2), value: None, formula: None, span };
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::plain_tuples => self.plain_tuples(&part, &mut piece.tuples),
                Rule::rational => piece.rational = true,
                Rule::tuple => piece.tuples.push(self.tuple(part)?),
                Rule::sum => piece.value = Some(self.term(part)?),
                _ => piece.formula = Some(self.term(part)?),
            }
        }
        Ok(piece)
    }

    fn tuple(&mut self, pair: Pair) -> Parsed<TupleSyntax> {
        let span = self.span(&pair);
        let mut parts = pair.into_inner();
        let name = optional(&mut parts, Rule::name).map(|name| name.as_str().into());
        let body = match optional(&mut parts, Rule::tuple) {
            Some(first) => TupleBody::Pair(Box::new([self.tuple(first)?, self.tuple(required(&mut parts))?])),
            None => TupleBody::Flat(self.elements(parts)?),
        };
        Ok(TupleSyntax { name, body, span })
    }

    pub fn elements<'p>(&mut self, pairs: impl Iterator<Item = Pair<'p>>) -> Parsed<Vec<Element>> {
        let mut elements = Vec::new();
        for pair in pairs {
            if pair.as_rule() == Rule::plain_coordinates {
                self.plain_coordinates(&pair, &mut elements);
                continue;
            }
            let mut element = self.element(pair)?;
            self.join_condition(&mut elements, &mut element)?;
            elements.push(element);
        }
        Ok(elements)
    }

    /// If `x` is declared already, iscc reads `x = 1, y > 0 ? a : b` as one coordinate, in which `1, y` is a list.
    fn join_condition(&mut self, earlier: &mut Vec<Element>, last: &mut Element) -> Parsed<()> {
        let (None, Some(ElementValue::Equal(Term { kind: TermKind::Conditional(parts), .. }))) =
            (&last.name, &mut last.value)
        else {
            return Ok(());
        };
        let mut first = &mut parts[0];
        while let Term { kind: TermKind::And(terms) | TermKind::Or(terms), .. } = first {
            first = &mut terms[0];
        }
        let is_declared = |name: &Symbol| self.declared.iter().filter(|known| **known == name.text).count() > 1;
        let start = earlier
            .iter()
            .position(|element| element.value.is_some() && element.name.as_ref().is_some_and(is_declared));
        let (Some(start), TermKind::Compare(own)) =
            (start.filter(|_| first.span.start == last.span.start), &mut first.kind)
        else {
            return Ok(());
        };
        let mut links = Vec::new();
        for Element { name, value, .. } in earlier.drain(start..) {
            let equals = name.is_some().then_some(Comparison::Equal);
            links.extend(name.map(|name| (None, Term { kind: TermKind::Name(name.text), span: name.span })));
            links.extend(if let Some(ElementValue::Equal(value)) = value { Some((equals, value)) } else { None });
        }
        links.append(own);
        *first = self.comparison(links)?;
        Ok(())
    }

    /// A coordinate, or a variable of a quantifier.
    fn element(&mut self, pair: Pair) -> Parsed<Element> {
        let (span, in_tuple) = (self.span(&pair), pair.as_rule() == Rule::coordinate);
        let parts = &mut pair.into_inner();
        let variable = optional(parts, Rule::variable);
        let equals = optional(parts, Rule::equals);
        let value = optional(parts, Rule::value);
        let (name, first) = match (variable, equals, value) {
            (Some(variable), Some(equals), Some(value)) if in_tuple && self.is_condition(&variable, &value) => {
                (None, Some(self.precedence([variable, equals].into_iter().chain(value.into_inner()), span)?))
            }
            (variable, _, value) => {
                let name = variable.map(|variable| self.symbol(&variable));
                self.declared.extend(name.as_ref().filter(|_| in_tuple).map(|name| name.text.clone()));
                (name, value.map(|value| self.term(value)).transpose()?)
            }
        };
        if let Some(Term { kind: TermKind::Compare(_) | TermKind::And(_), span }) = first {
            let problem = Problem::new(span, "a constraint cannot stand in the place of a value");
            return Err(problem.with_help("constraints come after a `:`, as in `{ [i] : i >= 0 }`"));
        }
        let value = match (optional(parts, Rule::range), first) {
            (Some(range), first) => Some(self.range_or_cases(first, range, parts, span)?),
            (None, Some(first)) if parts.peek().is_some() => Some(self.all_cases((first, None), parts, span)?),
            (None, first) => first.map(ElementValue::Equal),
        };
        Ok(Element { name, value, span })
    }

    /// Whether `variable = value` starts the condition of a `? :`, and so defines nothing.
    fn is_condition(&self, variable: &Pair, value: &Pair) -> bool {
        let rules = || value.clone().into_inner().map(|part| part.as_rule());
        let ends_comparison = |rule: &Rule| matches!(rule, Rule::ternary | Rule::and | Rule::or);
        let is_chain = rules().take_while(|rule| !ends_comparison(rule)).any(|rule| rule == Rule::compare);
        rules().any(|rule| ends_comparison(&rule))
            && (!is_chain || self.declared.iter().any(|name| **name == *variable.as_str()))
    }

    /// `first; value : condition; ...`
    fn all_cases(&mut self, first: (Term, Option<Term>), more: &mut Pairs, span: Span) -> Parsed<ElementValue> {
        Ok(ElementValue::Equal(Term { kind: TermKind::Piecewise(self.cases(vec![first], more)?), span }))
    }

    /// `first:end:step`, or `first : condition; ...` if a constraint follows the colon.
    fn range_or_cases(
        &mut self,
        first: Option<Term>,
        range: Pair,
        more: &mut Pairs,
        span: Span,
    ) -> Parsed<ElementValue> {
        let parts = &mut range.into_inner();
        let end = optional(parts, Rule::bound).map(|end| self.term(end)).transpose()?;
        let step = parts.next().map(|step| self.term(step)).transpose()?;
        match (first, end, step) {
            (Some(value), Some(condition), None) if is_constraint(&condition) => {
                self.all_cases((value, Some(condition)), more, span)
            }
            (first, end, step) if more.peek().is_none() => Ok(ElementValue::Range(Box::new([first, end, step]))),
            _ => Err(Problem::new(span, "a range cannot be one of several cases")
                .with_help("write cases as `[i : i >= 0; -i : i < 0]`, and close a tuple with `]` before a new piece")),
        }
    }
}

fn is_constraint(term: &Term) -> bool {
    use TermKind::*;
    matches!(term.kind, Boolean(_) | Compare(_) | Not(_) | And(_) | Or(_) | Implies(_) | Exists(..) | ForAll(..))
}
