//! `assert` and `why`: the evidence behind a verdict.

use super::expression::Evaluation;
use super::failure::{At, Outcome};
use super::operators::{Explanation, convert, witness};
use super::value::{Kind, Value};
use crate::notation::syntax::{Expr, ExprKind, Problem, Span};

/// One test that an expression made on the way to its value.
pub struct Evidence {
    pub span: Span,
    pub explanation: Explanation,
    pub operands: Vec<Value>,
    pub verdict: bool,
}

impl Evaluation<'_> {
    pub fn assert(&mut self, expr: &Expr) -> Outcome<()> {
        let (value, evidence) = self.with_evidence(expr)?;
        let problem = match convert(&value, Kind::Boolean).at(expr.span)? {
            Some(Value::Boolean(true)) => return Ok(()),
            Some(_) => {
                let reasons = self.reasons(&evidence, false)?;
                Problem {
                    help: (!reasons.is_empty()).then_some(reasons),
                    ..Problem::new(expr.span, "assertion failed")
                }
            }
            None => Problem::new(expr.span, format!("`assert` takes a boolean, not {}", value.kind().described()))
                .with_help("state a test, such as `assert A <= B` or `assert empty A`"),
        };
        Err(problem.into())
    }

    pub fn why(&mut self, expr: &Expr) -> Outcome<Value> {
        let (value, evidence) = self.with_evidence(expr)?;
        let text = match (&value, value.as_union()) {
            (Value::Boolean(verdict), _) => {
                let reasons = match emptiness_test(expr, &evidence).filter(|_| *verdict) {
                    Some(subject) => self.why_empty(subject)?,
                    None => self.reasons(&evidence, *verdict)?,
                };
                let separator = if reasons.is_empty() { "" } else { ": " };
                format!("{}{separator}{reasons}", value.text().at(expr.span)?)
            }
            (_, Some(union)) => match witness(union).at(expr.span)? {
                Some(element) => format!("Not empty: it holds {element}"),
                None => format!("Empty: {}", self.why_empty(expr)?),
            },
            _ => {
                let message = format!("`why` takes a test, a set or a map, not {}", value.kind().described());
                return Err(Problem::new(expr.span, message).into());
            }
        };
        Ok(Value::Report(text.into()))
    }

    fn with_evidence(&mut self, expr: &Expr) -> Outcome<(Value, Vec<Evidence>)> {
        let outer = self.evidence.replace(Vec::new());
        let value = self.evaluate(expr);
        let evidence = std::mem::replace(&mut self.evidence, outer);
        Ok((value?, evidence.unwrap_or_default()))
    }

    /// Explains the tests that agree with the verdict. Among several tests, each is quoted.
    fn reasons(&self, evidence: &[Evidence], verdict: bool) -> Outcome<String> {
        let mut reasons = Vec::new();
        for test in evidence.iter().filter(|test| test.verdict == verdict) {
            match (test.explanation)(&test.operands, verdict).at(test.span)? {
                Some(reason) if evidence.len() > 1 => reasons.push(format!("in `{}`, {reason}", self.text(test.span))),
                reason => reasons.extend(reason),
            }
        }
        Ok(reasons.join("\n"))
    }
}

/// The `X` of `empty X` or `X = { }`.
fn emptiness_test<'e>(expr: &'e Expr<'e>, evidence: &[Evidence]) -> Option<&'e Expr<'e>> {
    match &expr.kind {
        ExprKind::Prefix { operator, operand, .. } if operator.text == "empty" => Some(operand),
        ExprKind::Call { callee, arguments } if matches!(callee.kind, ExprKind::Name("empty")) => arguments.first(),
        ExprKind::Chain { first, rest } if matches!(&rest[..], [(sign, _)] if ["=", "=="].contains(&sign.text)) => {
            evidence.last()?.operands.get(1)?.as_union()?.parts().is_empty().then_some(first)
        }
        _ => None,
    }
}
