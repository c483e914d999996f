//! Builds the grammar's plain tokens: tuples such as `S[i] -> A[i, 2j - 1]`, and conjunctions such as `0 <= i < n and j > i`.
//!
//! Most of a long script is these. The grammar has checked every character, so they only have to be taken apart.
//! Invariant: the tree is the one that the general rules would give.

use zpoly_sets::num::Int;

use super::builder::{Builder, Parsed};
use super::comparison::comparison;
use crate::grammar::Pair;
use crate::syntax::{Element, ElementValue, Span, Symbol, Term, TermKind, TupleBody, TupleSyntax};

impl Builder<'_> {
    pub fn plain_conjunction(&mut self, pair: &Pair) -> Parsed<Term> {
        let mut rest = self.cursor(pair);
        let first = self.plain_comparison(&mut rest)?;
        if rest.text.is_empty() {
            return Ok(first);
        }
        let mut parts = Vec::with_capacity(4);
        parts.push(first);
        while rest.eat(" and ") {
            parts.push(self.plain_comparison(&mut rest)?);
        }
        Ok(Term { kind: TermKind::And(parts), span: self.span(pair) })
    }

    fn plain_comparison(&mut self, rest: &mut Cursor) -> Parsed<Term> {
        let mut links = Vec::with_capacity(3);
        links.push((None, rest.sum()));
        while !rest.text.starts_with(" and ") && rest.eat(" ") {
            let (sign, _) = rest.take_while(|byte| byte != b' ');
            rest.eat(" ");
            links.push((comparison(sign), rest.sum()));
        }
        self.comparison(links)
    }

    /// Appends the one or two tuples to `tuples`.
    pub fn plain_tuples(&mut self, pair: &Pair, tuples: &mut Vec<TupleSyntax>) {
        let mut rest = self.cursor(pair);
        while !rest.text.is_empty() {
            let ((name, Span { start, .. }), mut elements) = (rest.take_while(|byte| byte != b'['), Vec::new());
            if !rest.eat("[]") {
                self.plain_brackets(&mut rest, &mut elements);
            }
            let name = (!name.is_empty()).then(|| name.into());
            tuples.push(TupleSyntax { name, body: TupleBody::Flat(elements), span: Span::new(start, rest.position) });
            rest.eat(" -> ");
        }
    }

    /// Appends the coordinates to `elements`.
    pub fn plain_coordinates(&mut self, pair: &Pair, elements: &mut Vec<Element>) {
        self.plain_brackets(&mut self.cursor(pair), elements);
    }

    fn plain_brackets(&mut self, rest: &mut Cursor, elements: &mut Vec<Element>) {
        elements.reserve(rest.text.bytes().take_while(|&byte| byte != b']').filter(|&byte| byte == b',').count() + 1);
        while rest.eat(", ") || rest.eat("[") {
            elements.push(match rest.sum() {
                Term { kind: TermKind::Name(text), span } => {
                    self.declared.push(text.clone());
                    Element { name: Some(Symbol { text, span }), value: None, span }
                }
                value => Element { name: None, span: value.span, value: Some(ElementValue::Equal(value)) },
            });
        }
        rest.eat("]");
    }

    fn cursor<'p>(&self, pair: &Pair<'p>) -> Cursor<'p> {
        let span = pair.as_span();
        Cursor { text: span.as_str(), position: self.source.offset + span.start() }
    }
}

/// What is left of a plain token, and where that starts in the input.
struct Cursor<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> Cursor<'a> {
    fn take(&mut self, length: usize) -> (&'a str, Span) {
        let (taken, start) = (&self.text[..length], self.position);
        (self.text, self.position) = (&self.text[length..], start + length);
        (taken, Span::new(start, self.position))
    }

    fn take_while(&mut self, test: impl Fn(u8) -> bool) -> (&'a str, Span) {
        self.take(self.text.bytes().position(|byte| !test(byte)).unwrap_or(self.text.len()))
    }

    #[inline(always)]
    fn eat(&mut self, prefix: &str) -> bool {
        self.text.starts_with(prefix).then(|| self.take(prefix.len())).is_some()
    }

    fn sum(&mut self) -> Term {
        let first = self.monomial();
        if !self.text.starts_with(" + ") && !self.text.starts_with(" - ") {
            return first;
        }
        let (start, mut terms) = (first.span.start, Vec::with_capacity(4));
        terms.push((false, first));
        while let is_subtracted = self.eat(" - ")
            && (is_subtracted || self.eat(" + "))
        {
            terms.push((is_subtracted, self.monomial()));
        }
        Term { kind: TermKind::Sum(terms), span: Span::new(start, self.position) }
    }

    /// `3`, `i` or `3i`, perhaps after a minus.
    fn monomial(&mut self) -> Term {
        let (start, is_negative) = (self.position, self.eat("-"));
        let (digits, digits_span) = self.take_while(|byte| byte.is_ascii_digit());
        let (name, name_span) = self.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let variable = || Term { kind: TermKind::Name(name.into()), span: name_span };
        let constant = || {
            let value: Int = digits.parse().expect("these are digits");
            TermKind::Integer(if is_negative { -value } else { value })
        };
        let kind = match (digits, name) {
            ("", _) if is_negative => TermKind::Negate(Box::new(variable())),
            ("", _) => return variable(),
            (_, "") => constant(),
            _ => {
                TermKind::Product(vec![Term { kind: constant(), span: Span::new(start, digits_span.end) }, variable()])
            }
        };
        Term { kind, span: Span::new(start, self.position) }
    }
}
