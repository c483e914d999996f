//! `explain`: the proof of a test's verdict, or the steps of a projection.
//!
//! The verdict is the engine's. The proof starts again from the constraints as they are `written`, or for a loop from the
//! accesses of its `dependences`, and has to agree.

mod dependences;
mod written;

use std::sync::Arc;

use zpoly_notation::syntax::{Expr, ExprKind, Problem, Span, Symbol, Word};
use zpoly_proofs::{Explanation, Obligation};
use zpoly_sets::error::Error;

use super::chain::is_comparison;
use super::evaluation::Evaluation;
use super::failure::{At, Outcome};
use super::operators::key;
use super::printing::Manner;
use super::value::Value;
use crate::operations::Scope;
use written::Written;

const FORMS: &str = "write `explain empty S`, `explain A <= B`, `explain A = B`, `explain parallel(P, \"S.i\")`, \
                     `explain legal(P, schedule)` or `explain project(S, \"j\")`";

/// The lines for a test, without the last one.
struct Finding {
    explanation: Explanation,
    verdict: bool,
    /// What the lines show, as the end of a sentence.
    cause: String,
}

impl Evaluation<'_> {
    pub fn explain(&mut self, expr: &Expr) -> Outcome<Value> {
        let expr = &self.resolved(expr)?;
        let explanation = match self.operation(expr) {
            Some((operator, operands)) if operator.text == "project" => {
                self.projection(operator, operands, expr.span)?
            }
            _ => {
                let Finding { mut explanation, verdict, cause } = self.finding(expr)?;
                explanation.conclude(verdict, &cause);
                explanation
            }
        };
        Ok(Value::Explanation(Arc::new(explanation)))
    }

    /// The operator and the operands of `word a` or `word(a, b)`.
    fn operation<'e>(&self, expr: &'e Expr) -> Option<(Word<'e>, &'e [Expr])> {
        match &*expr.kind {
            ExprKind::Prefix { operator, path: None, operand } => {
                Some((operator.word(), std::slice::from_ref(operand)))
            }
            ExprKind::Call { callee, arguments } => match &*callee.kind {
                ExprKind::Name(name) if !self.variables().knows(name) => {
                    Some((Word { text: name, span: callee.span }, arguments))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn finding(&mut self, expr: &Expr) -> Outcome<Finding> {
        let expr = &self.resolved(expr)?;
        match (self.operation(expr), &*expr.kind) {
            (Some((Word { text: "not", .. }, [test])), _) => {
                self.finding(test).map(|finding| Finding { verdict: !finding.verdict, ..finding })
            }
            (Some((operator @ Word { text: "empty", .. }, [set])), _) => self.emptiness(operator, set),
            (Some((operator @ Word { text: "parallel" | "legal", .. }, operands)), _) => {
                self.order(operator, operands, expr.span)
            }
            (_, ExprKind::Chain { first, rest })
                if let [position] = Vec::from_iter((0..rest.len()).filter(|&at| is_comparison(&rest[at].0)))[..] =>
            {
                self.comparison(first, rest, position, expr.span)
            }
            _ => {
                // A mistake in the operand is the likelier cause.
                let kind = self.evaluate(expr)?.kind().described();
                Err(Problem::new(expr.span, format!("`explain` has no steps to show for {kind} of this form"))
                    .with_help(FORMS)
                    .into())
            }
        }
    }

    fn emptiness(&mut self, operator: Word, expr: &Expr) -> Outcome<Finding> {
        let Written { value, pieces } = self.written(expr)?.of_integer_points(expr.span)?;
        let (noun, mut explanation) = (value.kind().noun(), Explanation::default());
        let verdict = self.verdict(operator, &[value], expr.span)?;
        explanation.depict(pieces.clone());
        let is_empty = explanation.settle(&[Obligation::new(String::new(), pieces)]).at(expr.span)?;
        let cause = match explanation.cases.len() {
            _ if !is_empty => format!("the {noun} is not empty"),
            0 => format!("the {noun} has no piece, since no tuples match"),
            _ => format!("the {noun} has no integer point"),
        };
        agreed(is_empty, verdict, expr.span).map(|()| Finding { explanation, verdict, cause })
    }

    /// The comparison is at this `position` of a chain.
    fn comparison(&mut self, first: &Expr, rest: &[(Symbol, Expr)], position: usize, span: Span) -> Outcome<Finding> {
        let (sign, second) = &rest[position];
        let mut side = |first: &Expr, rest: &[(Symbol, Expr)], otherwise: &str| -> Outcome<_> {
            let name = if let (ExprKind::Name(name), []) = (&*first.kind, rest) { name } else { otherwise };
            Ok((name.to_owned(), self.written_chain(first, rest)?.of_integer_points(first.span)?))
        };
        let mut sides =
            [side(first, &rest[..position], "the left side")?, side(second, &rest[position + 1..], "the right side")?];
        let verdict = self.verdict(sign.word(), &sides.each_ref().map(|(_, side)| side.value.clone()), span)?;
        if sign.text.starts_with('>') {
            sides.reverse();
        }
        let [a, b] = sides.each_ref().map(|(name, side)| (name.as_str(), &side.pieces));
        let mut explanation = Explanation::default();
        [a, b].into_iter().for_each(|(_, pieces)| explanation.depict(pieces.clone()));
        let mut is_inside = |pairs: &[_]| {
            let obligations =
                pairs.iter().map(|&pair| Obligation::of_inclusion(pair)).collect::<Result<Vec<_>, _>>()?;
            explanation.settle(&Vec::from_iter(obligations.into_iter().flatten()))
        };
        let same = format!("{} and {} have the same points", a.0, b.0);
        let (holds, cause) = match &*sign.text {
            "=" | "==" | "!=" => {
                let is_equal = is_inside(&[[a, b], [b, a]]).at(span)?;
                (is_equal != (&*sign.text == "!="), if is_equal { same } else { format!("{} and {} differ", a.0, b.0) })
            }
            _ if !is_inside(&[[a, b]]).at(span)? => (false, format!("{} has a point that {} lacks", a.0, b.0)),
            "<=" | ">=" => (true, format!("each point of {} is in {}", a.0, b.0)),
            _ if is_inside(&[[b, a]]).at(span)? => (false, same),
            _ => (true, format!("each point of {} is in {}, which has more", a.0, b.0)),
        };
        agreed(holds, verdict, span).map(|()| Finding { explanation, verdict, cause })
    }

    fn projection(&mut self, operator: Word, operands: &[Expr], span: Span) -> Outcome<Explanation> {
        let [set, name] = operands else {
            let problem = Problem::new(span, "`explain` shows the elimination of one variable");
            return Err(problem.with_help("write `explain project(S, \"j\")`, and go on from its result").into());
        };
        let (Written { value, pieces }, name) = (self.written(set)?.of_integer_points(set.span)?, self.evaluate(name)?);
        let (union, key) = (value.as_union().cloned().unwrap_or_default(), key(&name).at(span)?);
        let projection = self.apply(operator, &[value, name], span)?;
        let explained = || {
            let dimension = Scope::of(&union).dimension(&key)?;
            let mut explanation = Explanation::of_projection(&pieces, &dimension, union.params())?;
            explanation.conclude_with(&projection.phrase(Manner::FOR_PEOPLE)?);
            Ok(explanation)
        };
        explained().at(span)
    }

    fn verdict(&mut self, operator: Word, operands: &[Value], span: Span) -> Outcome<bool> {
        Ok(matches!(self.apply(operator, operands, span)?, Value::Boolean(true)))
    }
}

/// A proof of anything but the verdict is never shown.
fn agreed(proved: bool, verdict: bool, span: Span) -> Outcome<()> {
    let error = Error::invalid("the constraints as they are written do not show this verdict");
    if proved == verdict { Ok(()) } else { Err(error.with_help("`why` gives the evidence for it")).at(span) }
}
