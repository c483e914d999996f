//! `where Q >= K`: a comparison that gives the set on which it holds, through the rows named `where >=` and so on.

use zpoly_notation::syntax::{Expr, ExprKind, Problem, Span, Symbol, Word};
use zpoly_sets::error::ErrorKind;
use zpoly_sets::set::Union;

use super::chain::is_comparison;
use super::evaluation::Evaluation;
use super::failure::{Failure, Outcome};
use super::value::Value;

/// What follows `where`, with its operands evaluated.
enum Test {
    /// The name of its row, and the place of its sign.
    Comparison(String, Span, [Value; 2]),
    All(Vec<Test>, Span),
    Any(Vec<Test>, Span),
}

impl Evaluation<'_> {
    /// The set on which `test` holds. As in a literal, comparisons chain, and join with `and` and `or`.
    pub fn where_holds(&mut self, test: &Expr) -> Outcome<Value> {
        let test = self.threshold_test(test)?;
        self.where_passes(&test, None)
    }

    fn threshold_test(&mut self, test: &Expr) -> Outcome<Test> {
        let test = self.resolved(test)?;
        let parts = match &*test.kind {
            ExprKind::And(parts) | ExprKind::Or(parts) => {
                parts.iter().map(|part| self.threshold_test(part)).collect::<Outcome<_>>()?
            }
            ExprKind::Chain { first, rest } => self.comparisons_in(first, rest)?,
            _ => Vec::new(),
        };
        if parts.is_empty() {
            return Err(Problem::new(test.span, "`where` takes a comparison")
                .with_help("write `where Q >= 10`")
                .into());
        }
        Ok(if matches!(*test.kind, ExprKind::Or(_)) {
            Test::Any(parts, test.span)
        } else {
            Test::All(parts, test.span)
        })
    }

    fn comparisons_in(&mut self, first: &Expr, rest: &[(Symbol, Expr)]) -> Outcome<Vec<Test>> {
        let compares = |(sign, _): &(Symbol, Expr)| is_comparison(sign);
        let (left_side, others) = rest.split_at(rest.iter().position(compares).unwrap_or(rest.len()));
        let (mut left, mut tests) = (self.chain(first, left_side)?, Vec::new());
        for side in others.chunk_by(|_, next| !compares(next)) {
            let (sign, start) = &side[0];
            let right = self.chain(start, &side[1..])?;
            let name = format!("where {}", sign.text.replace("==", "="));
            tests.push(Test::Comparison(name, sign.span, [left, right.clone()]));
            left = right;
        }
        Ok(tests)
    }

    /// The points that pass `test`, among those of the set `within` if there is one.
    fn where_passes(&mut self, test: &Test, within: Option<&Value>) -> Outcome<Value> {
        match test {
            Test::Comparison(name, span, [left, right]) => {
                let operands = [self.operand_within(left, within, *span)?, self.operand_within(right, within, *span)?];
                let set = self.apply(Word { text: name, span: *span }, &operands, *span)?;
                self.joined(within.cloned(), "*", set, *span)
            }
            Test::All(parts, span) => self.where_all_pass(parts, within, *span),
            Test::Any(parts, span) => {
                let first = self.where_passes(&parts[0], within)?;
                parts[1..].iter().try_fold(first, |sets, part| {
                    let set = self.where_passes(part, within)?;
                    self.joined(Some(sets), "+", set, *span)
                })
            }
        }
    }

    /// A part that has no exact answer alone, such as `a^2 <= b`, is tried again where the others hold.
    fn where_all_pass(&mut self, parts: &[Test], within: Option<&Value>, span: Span) -> Outcome<Value> {
        let (mut known, mut refused) = (None, Vec::new());
        for part in parts {
            match self.where_passes(part, within) {
                Ok(set) => known = Some(self.joined(known, "*", set, span)?),
                Err(Failure::Problem(problem))
                    if matches!(problem.kind, ErrorKind::Unbounded | ErrorKind::TooLarge) =>
                {
                    refused.push((part, problem));
                }
                Err(failure) => return Err(failure),
            }
        }
        let Some(known) = known else { return Err(refused.swap_remove(0).1.into()) };
        refused.into_iter().try_fold(known, |known, (part, _)| self.where_passes(part, Some(&known)))
    }

    fn joined(&mut self, sets: Option<Value>, operator: &str, set: Value, span: Span) -> Outcome<Value> {
        let Some(sets) = sets else { return Ok(set) };
        self.apply(Word { text: operator, span }, &[sets, set], span)
    }

    /// An operand that has the same values and spaces on the set `within`, and if it can be, no piece elsewhere.
    fn operand_within(&mut self, operand: &Value, within: Option<&Value>, span: Span) -> Outcome<Value> {
        let is_constant = matches!(operand, Value::Integer(_) | Value::Fraction(_) | Value::Set(_));
        let Some(within @ Value::Set(set)) = within.filter(|_| !is_constant) else { return Ok(operand.clone()) };
        let domain = self.apply(Word { text: "dom", span }, std::slice::from_ref(operand), span)?;
        if set.is_parameter_set() || domain.as_union().map(Union::spaces) == Some(set.spaces()) {
            return self.joined(Some(operand.clone()), "*", within.clone(), span);
        }
        Ok(operand.clone())
    }
}
