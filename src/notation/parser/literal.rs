//! Parses a literal's parameters, pieces and tuples.

use super::tokens::{Kind, Rule};
use super::{Parsed, Parser};
use crate::notation::syntax::{
    Comparison, Element, ElementValue, Literal, Piece, Problem, TermKind, TupleBody, TupleSyntax,
};

const TUPLE: Kind = Kind::Open(Rule::tuple);
const COORDINATES: Kind = Kind::Open(Rule::coordinates);

impl<'a> Parser<'a, '_> {
    pub fn literal(&mut self) -> Parsed<Literal<'a>> {
        let span = self.advance();
        self.declared.clear();
        let mut parameters = self.coordinates()?;
        self.eat(Kind::Arrow);
        if self.eat(Kind::Open(Rule::header)) {
            parameters.extend(self.coordinates()?);
            self.advance();
        }
        let mut pieces = Vec::new();
        while !self.eat(Kind::Close) {
            if !self.eat(Kind::Semicolon) {
                self.declared.truncate(parameters.len());
                pieces.push(self.piece()?);
            }
        }
        Ok(Literal { parameters, pieces, span })
    }

    fn at_piece_end(&self) -> bool {
        matches!(self.kind(), Kind::Semicolon | Kind::Close)
    }

    fn eat_such_that(&mut self) -> bool {
        self.eat(Kind::Colon) || self.eat_text("|")
    }

    fn piece(&mut self) -> Parsed<Piece<'a>> {
        let start = self.span();
        let rational = self.eat(Kind::Rational);
        let mut tuples = Vec::with_capacity(2);
        let mut has_value = self.kind() != Kind::Colon && self.text() != "|";
        if self.kind() == TUPLE {
            tuples.push(self.tuple()?);
            has_value = self.eat(Kind::Arrow);
            if self.kind() == TUPLE {
                tuples.push(self.tuple()?);
                has_value = false;
            }
        }
        let value = if has_value { Some(self.sum()?) } else { None };
        let has_colon = self.eat_such_that();
        let formula = if has_colon && !self.at_piece_end() { Some(self.formula(true)?) } else { None };
        if self.at_piece_end() {
            Ok(Piece { rational, tuples, value, formula, span: self.since(start) })
        } else if has_colon {
            Err(self.after_formula())
        } else {
            Err(self.after_body(tuples.is_empty()))
        }
    }

    /// Why a piece goes on after its tuples or its polynomial, with no `:`.
    fn after_body(&self, lacks_tuple: bool) -> Problem {
        let span = self.short_span();
        match self.kind() {
            Kind::Compare(_) | Kind::Comma if lacks_tuple => {
                Problem::new(span, "a piece starts with a tuple in square brackets")
                    .with_help("write `{ [i, j] : i < j }`, or `[n] -> { : n > 0 }` for parameters alone")
            }
            Kind::Compare(Comparison::Equal) | Kind::Minus if self.text_at(self.index + 1) == ">" => {
                Problem::new(span.to(self.token_at(self.index + 1).span), "a map's arrow is `->`")
            }
            Kind::Arrow if lacks_tuple => {
                Problem::new(span, "a tuple is missing before this `->`").with_help("write `{ [i] -> [i + 1] }`")
            }
            Kind::Arrow => {
                Problem::new(span, "a map has only two tuples").with_help("nest a pair, as in `[[a] -> [b]] -> [c]`")
            }
            Kind::Comma => Problem::new(span, "pieces are separated by `;`, not by `,`"),
            Kind::Name if self.token_at(self.index + 1).kind == Kind::Open(Rule::floor) => {
                Problem::new(span, "`;` or `->` is missing before this tuple")
            }
            _ => self.expected("`:`").with_help("put `:` between a tuple and its constraints"),
        }
    }

    fn tuple(&mut self) -> Parsed<TupleSyntax<'a>> {
        let span = self.advance();
        let name = (self.kind() != COORDINATES).then(|| self.word().text);
        let body = if self.token_at(self.index + 1).kind == TUPLE {
            self.advance();
            TupleBody::Pair(Box::new(self.pair()?))
        } else {
            TupleBody::Flat(self.coordinates()?)
        };
        if !self.eat(Kind::Close) {
            return Err(Problem::new(self.span(), "a nested tuple takes no further coordinates"));
        }
        Ok(TupleSyntax { name, body, span })
    }

    fn pair(&mut self) -> Parsed<[TupleSyntax<'a>; 2]> {
        let first = self.tuple()?;
        if !self.eat(Kind::Arrow) {
            let problem = Problem::new(first.span, "a tuple inside a tuple has to be half of a pair");
            return Err(problem.with_help("write a pair as `[[a] -> [b]]`, and a rounded quotient as `floor(a/2)`"));
        }
        if self.kind() != TUPLE {
            return Err(self.expected("a tuple"));
        }
        let second = self.tuple()?;
        if self.eat(Kind::Close) { Ok([first, second]) } else { Err(self.expected("`]`")) }
    }

    /// Reads `[a, b][c]...` as one list.
    fn coordinates(&mut self) -> Parsed<Vec<Element<'a>>> {
        let mut elements = Vec::new();
        while self.eat(COORDINATES) {
            let before = elements.len();
            while !self.eat(Kind::Close) {
                if elements.len() > before && !self.eat(Kind::Comma) {
                    return Err(self.expected("`,` or `]`"));
                }
                elements.push(self.element(true)?);
            }
        }
        Ok(elements)
    }

    /// Reads a coordinate, or with `in_tuple` false a variable of an `exists`.
    pub fn element(&mut self, in_tuple: bool) -> Parsed<Element<'a>> {
        let start = self.span();
        let next = self.token_at(self.index + 1).kind;
        let stands_alone = matches!(next, Kind::Comma | Kind::Close) || !in_tuple && next == Kind::Colon;
        let is_definition = next == Kind::Compare(Comparison::Equal) && !self.at_condition();
        let name = (self.kind() == Kind::Name && (stands_alone || is_definition)).then(|| self.word());
        self.declared.extend(name.filter(|_| in_tuple).map(|name| name.text));
        let value = if stands_alone && (name.is_some() || in_tuple && self.eat(Kind::Times)) {
            None
        } else if name.is_none() && !in_tuple {
            return Err(self.expected("a variable and `:`").with_help("write `exists a, b : ...`"));
        } else {
            self.index += usize::from(name.is_some());
            Some(self.element_value(in_tuple)?)
        };
        Ok(Element { name, value, span: self.since(start) })
    }

    /// Whether the `x = ...` that comes next is the condition of a `? :`, and so defines nothing.
    fn at_condition(&self) -> bool {
        let is_declared = self.declared.contains(&self.text());
        let verdict = |index| match self.token_at(index).kind {
            Kind::Question | Kind::And | Kind::Or => Some(true),
            Kind::Compare(_) | Kind::Comma | Kind::Colon if !is_declared => Some(false),
            _ => None,
        };
        self.siblings(self.index + 2).find_map(verdict).unwrap_or(false)
    }

    fn element_value(&mut self, in_tuple: bool) -> Parsed<ElementValue<'a>> {
        let mut parts = [None, None, None];
        if self.kind() != Kind::Colon || !in_tuple {
            let first = self.conditional(false)?;
            if matches!(first.kind, TermKind::Compare(_) | TermKind::And(_)) {
                let problem = Problem::new(first.span, "a constraint cannot stand in the place of a value");
                return Err(problem.with_help("constraints come after a `:`, as in `{ [i] : i >= 0 }`"));
            }
            if self.kind() != Kind::Colon || !in_tuple {
                return Ok(ElementValue::Equal(first));
            }
            parts[0] = Some(first);
        }
        for part in &mut parts[1..] {
            if self.eat(Kind::Colon) && !matches!(self.kind(), Kind::Colon | Kind::Comma | Kind::Close) {
                *part = Some(self.sum()?);
            }
        }
        Ok(ElementValue::Range(Box::new(parts)))
    }
}
