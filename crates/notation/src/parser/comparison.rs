//! Chains of comparisons, and warnings about those that hide a forgotten `and`.

use super::builder::{Builder, Parsed};
use crate::syntax::{Comparison, Problem, Span, Term, TermKind};
use crate::words::ascii_spelling;

/// A term with the comparison before it. The first term, and one after a comma, has none.
pub type Link = (Option<Comparison>, Term);

impl Builder<'_> {
    pub fn comparison(&mut self, links: Vec<Link>) -> Parsed<Term> {
        let (first, last) = (links[0].1.span, links[links.len() - 1].1.span);
        if links.iter().all(|(comparison, _)| comparison.is_none()) {
            let help = "a list is one side of a comparison, as in `i, j >= 0`; a tuple has square brackets: `[i, j]`";
            let message = format!("a comparison is missing after `{}`", self.source.slice(last));
            return Err(Problem::new(last, message).with_help(help));
        }
        let sides = || links.chunk_by(|_, (comparison, _)| comparison.is_none());
        for (middle, next) in sides().zip(sides().skip(1)) {
            self.warnings.extend(next[0].0.and_then(|next| self.missing_and(middle, next)));
        }
        Ok(Term { kind: TermKind::Compare(links), span: first.to(last) })
    }

    /// A warning if `middle`, which stands between two comparisons, looks like the end of one
    /// constraint and the start of another.
    fn missing_and(&self, middle: &[Link], next: Comparison) -> Option<Problem> {
        let [(Some(previous), first), ..] = middle else { return None };
        let is_monotone = direction(*previous)? * direction(next)? == 1;
        if let [_, .., (_, last)] = middle {
            let has_constant = middle.iter().any(|(_, term)| matches!(term.kind, TermKind::Integer(_)));
            let span = first.span.to(last.span);
            return (has_constant || !is_monotone && next != Comparison::NotEqual).then(|| {
                let list = self.source.slice(span);
                Problem::new(span, format!("`{list}` is a list, and each of its items is compared with both sides"))
                    .with_help("join constraints with `and`, not with `,`")
            });
        }
        let [constant, factor] = self.spaced_product(first)?;
        let span = constant.to(factor);
        (!is_monotone || self.source.slice(constant) == "0").then(|| {
            Problem::new(span, format!("`{}` is read as a product", self.source.slice(span)))
                .with_help("put `and` between two constraints, or `*` between two factors")
        })
    }

    /// The factors of the last product in `term` that is written like `0 x`.
    fn spaced_product(&self, term: &Term) -> Option<[Span; 2]> {
        match &term.kind {
            TermKind::Sum(terms) => terms.iter().rev().find_map(|(_, term)| self.spaced_product(term)),
            TermKind::Negate(term) => self.spaced_product(term),
            TermKind::Product(factors) => {
                let [Term { kind: TermKind::Integer(_), span }, factor, ..] = &factors[..] else { return None };
                let gap = self.source.between(*span, factor.span);
                let is_spaced = !gap.is_empty() && gap.trim().is_empty();
                self.spaced_product(factor).or(is_spaced.then_some([*span, factor.span]))
            }
            _ => None,
        }
    }
}

/// The comparison that `sign` spells; none for a comma.
pub fn comparison(sign: &str) -> Option<Comparison> {
    Some(match if sign.is_ascii() { sign } else { ascii_spelling(sign) } {
        "<=" => Comparison::LessEqual,
        "<" => Comparison::Less,
        ">=" => Comparison::GreaterEqual,
        ">" => Comparison::Greater,
        "=" | "==" => Comparison::Equal,
        "!=" => Comparison::NotEqual,
        "<<" => Comparison::LexLess,
        "<<=" => Comparison::LexLessEqual,
        ">>" => Comparison::LexGreater,
        ">>=" => Comparison::LexGreaterEqual,
        _ => return None,
    })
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
