//! Groups the factors of a product.
//!
//! Products read from left to right, with iscc's two exceptions: leading constants multiply the
//! result of a `mod` or `//` (`2x mod 3` is `2*(x mod 3)`), and so does a leading minus, unless it
//! is the sign of a constant (`-1 mod 5` is 4). MLIR's `floordiv` and `ceildiv` have no exceptions.

use std::iter::Peekable;

use super::builder::{Builder, Parsed};
use crate::grammar::Rule;
use crate::syntax::{Problem, Span, Term, TermKind};

/// A factor, with the operator and the signs before it.
pub struct Factor {
    pub operator: Rule,
    pub operator_span: Span,
    is_negative: bool,
    /// The place of the signs, or of the term if it has none.
    start: Span,
    pub term: Term,
}

type Factors = Peekable<std::vec::IntoIter<Factor>>;

impl Factor {
    pub fn signed(is_negative: bool, start: Span, term: Term) -> Factor {
        Factor { operator: Rule::times, operator_span: start, is_negative, start, term }
    }

    fn multiplies(&self) -> bool {
        matches!(self.operator, Rule::times | Rule::juxtaposition)
    }
}

impl Builder<'_> {
    pub fn product(&mut self, factors: Vec<Factor>) -> Parsed<Term> {
        // Each division, and each constant after the first, may take the tree one level down.
        let levels = factors.iter().filter(|factor| !factor.multiplies() || self.is_constant(&factor.term)).count();
        self.deepen(levels.saturating_sub(2), factors[0].start)?;
        let mut rest = factors.into_iter().peekable();
        let Factor { mut is_negative, start, term: mut product, .. } = rest.next().expect("a product has a factor");
        if self.is_constant(&product) {
            product = self.multiple(negated_if(std::mem::take(&mut is_negative), start, product), &mut rest);
        }
        for factor in rest {
            if self.is_from_mlir(&factor) {
                product = negated_if(std::mem::take(&mut is_negative), start, product);
            }
            product = operation(product, factor);
        }
        Ok(negated_if(is_negative, start, product))
    }

    fn is_constant(&self, term: &Term) -> bool {
        self.source.slice(term.span).starts_with(|first: char| first.is_ascii_digit())
    }

    fn is_from_mlir(&self, factor: &Factor) -> bool {
        matches!(factor.operator, Rule::floor_divide | Rule::ceil_divide)
            && self.source.slice(factor.operator_span) != "//"
    }

    /// `constant` times what it multiplies, if anything.
    fn multiple(&mut self, constant: Term, rest: &mut Factors) -> Term {
        let Some(Factor { is_negative, start, mut term, .. }) = rest.next_if(Factor::multiplies) else {
            return constant;
        };
        if self.is_constant(&term) {
            term = self.multiple(term, rest);
        }
        let factor = negated_if(is_negative, start, self.tight_operations(term, constant.span, rest));
        Term { span: constant.span.to(factor.span), kind: TermKind::Product(vec![constant, factor]) }
    }

    /// Does the operations that iscc applies to `term` before it multiplies by the `constant`.
    fn tight_operations(&mut self, mut term: Term, constant: Span, rest: &mut Factors) -> Term {
        let last = rest.next_if(|next| next.operator == Rule::modulo);
        if last.is_none() {
            while let Some(next) = rest.next_if(|next| next.operator == Rule::times && self.is_constant(&next.term)) {
                term = operation(term, next);
            }
            term = rest.next_if(|next| next.operator == Rule::divide).into_iter().fold(term, operation);
        }
        let floors = |next: &Factor| next.operator == Rule::floor_divide && !self.is_from_mlir(next);
        let Some(last) = last.or_else(|| rest.next_if(floors)) else { return term };
        let (whole, text) = (constant.to(last.term.span), |span| self.source.slice(span));
        let inside = text(Span::new(constant.end, whole.end)).trim_start_matches([' ', '*']);
        let message = format!("`{}` is read as `{}*({inside})`", text(whole), text(constant));
        let (left, right) = (text(constant.to(term.span)), text(last.operator_span.to(whole)));
        let help = format!("for the other meaning, write `({left}) {right}`");
        self.warnings.push(Problem::new(whole, message).with_help(help));
        operation(term, last)
    }
}

/// One multiplication, division or `mod` of `left`.
fn operation(left: Term, Factor { operator, is_negative, start, term, .. }: Factor) -> Term {
    let right = negated_if(is_negative, start, term);
    let span = left.span.to(right.span);
    let quotient = |operands| Box::new(Term { kind: TermKind::Divide(Box::new(operands)), span });
    let kind = match (operator, left) {
        (Rule::modulo, left) => TermKind::Modulo(Box::new([left, right])),
        (Rule::divide, left) => TermKind::Divide(Box::new([left, right])),
        (Rule::floor_divide, left) => TermKind::Floor(quotient([left, right])),
        (Rule::ceil_divide, left) => TermKind::Ceil(quotient([left, right])),
        (_, Term { kind: TermKind::Product(mut factors), .. }) => {
            factors.push(right);
            TermKind::Product(factors)
        }
        (_, left) => TermKind::Product(vec![left, right]),
    };
    Term { kind, span }
}

fn negated_if(is_negative: bool, start: Span, term: Term) -> Term {
    let span = start.to(term.span);
    match term.kind {
        _ if !is_negative => term,
        TermKind::Integer(value) => Term { kind: TermKind::Integer(-value), span },
        _ => Term { kind: TermKind::Negate(Box::new(term)), span },
    }
}
