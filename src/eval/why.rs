//! `assert` and `why`: the evidence behind a verdict.

use zpoly_notation::syntax::{Expr, ExprKind, Problem};
use zpoly_sets::error::Result;

use super::evaluation::{Evaluation, Evidence};
use super::failure::{At, Outcome};
use super::operators::witness;
use super::value::Value;

impl Evaluation<'_> {
    pub fn assert(&mut self, expr: &Expr) -> Outcome<()> {
        let (holds, evidence) = self.with_evidence(|evaluation| evaluation.truth(expr, "assert"))?;
        if holds {
            return Ok(());
        }
        let reasons = reasons(&evidence, false).at(expr.span)?;
        Err(Problem { help: (!reasons.is_empty()).then_some(reasons), ..Problem::new(expr.span, "assertion failed") }
            .into())
    }

    pub fn why(&mut self, expr: &Expr) -> Outcome<Value> {
        let expr = &self.resolved(expr)?;
        let (value, evidence) = self.with_evidence(|evaluation| evaluation.evaluate(expr))?;
        let text = match (&value, value.as_union()) {
            (Value::Boolean(verdict), _) => {
                let reasons = match emptiness_test(expr, &evidence).filter(|_| *verdict) {
                    Some(subject) => self.why_empty(subject)?,
                    None => reasons(&evidence, *verdict).at(expr.span)?,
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

    fn with_evidence<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<(T, Vec<Evidence>)> {
        let outer = self.evidence.replace(Vec::new());
        let outcome = work(self);
        let evidence = std::mem::replace(&mut self.evidence, outer);
        Ok((outcome?, evidence.unwrap_or_default()))
    }
}

/// Explains the tests that agree with the verdict. Among several tests, each is quoted.
fn reasons(evidence: &[Evidence], verdict: bool) -> Result<String> {
    let mut reasons = Vec::new();
    for test in evidence.iter().filter(|test| test.verdict ^ test.is_negated == verdict) {
        match (test.explanation)(&test.operands, test.verdict)? {
            Some(reason) if evidence.len() > 1 => reasons.push(format!("in `{}`, {reason}", test.text)),
            reason => reasons.extend(reason),
        }
    }
    Ok(reasons.join("\n"))
}

/// The `X` of `empty X` or `X = { }`.
fn emptiness_test<'e>(expr: &'e Expr, evidence: &[Evidence]) -> Option<&'e Expr> {
    match &*expr.kind {
        ExprKind::Prefix { operator, operand, .. } if &*operator.text == "empty" => Some(operand),
        ExprKind::Call { callee, arguments } if matches!(&*callee.kind, ExprKind::Name(name) if &**name == "empty") => {
            arguments.first()
        }
        ExprKind::Chain { first, rest } if matches!(&rest[..], [(sign, _)] if matches!(&*sign.text, "=" | "==")) => {
            evidence.last()?.operands.get(1)?.as_union()?.parts().is_empty().then_some(first)
        }
        _ => None,
    }
}
