//! A run of binary operators, whose grouping depends on the types of its operands.
//!
//! Comparisons bind loosest. Between them, arithmetic on numbers and polynomials has the usual precedence.
//! Any other run goes from left to right, as in iscc, with a warning where custom would differ.

use zpoly_notation::precedence::{Level, level};
use zpoly_notation::syntax::{Expr, Problem, Span, Symbol, Word};

use super::evaluation::Evaluation;
use super::failure::{Failure, Outcome};
use super::suggest::bare_parameter;
use super::value::{Kind, Value};

/// A value, and the text that gave it.
struct Operand {
    value: Value,
    span: Span,
}

/// An operator and its right operand.
type Step<'e> = (Word<'e>, Operand);

pub fn is_comparison(operator: &Symbol) -> bool {
    level(&operator.text) == Some(Level::Comparison)
}

pub fn is_union(operator: &str) -> bool {
    matches!(operator, "+" | "union")
}

impl Evaluation<'_> {
    pub fn chain(&mut self, first: &Expr, rest: &[(Symbol, Expr)]) -> Outcome<Value> {
        let value = self.evaluate(first).map_err(|failure| bare_parameter(failure, first, rest))?;
        let first = Operand { value, span: first.span };
        if let [(operator, second)] = rest {
            let second = self.operand(second)?;
            return Ok(self.step(first, (operator.word(), second))?.value);
        }
        let (left_side, others) =
            rest.split_at(rest.iter().position(|(operator, _)| is_comparison(operator)).unwrap_or(rest.len()));
        let steps = self.steps(left_side)?;
        let mut left = self.side(first, steps)?;
        for side in others.chunk_by(|_, (next, _)| !is_comparison(next)) {
            let (sign, start) = &side[0];
            let (start, mut steps) = (self.operand(start)?, self.steps(&side[1..])?);
            let on_verdict = steps.split_off(steps_before_verdict(&left, &start, &steps));
            let right = self.side(start, steps)?;
            left = self.step(left, (sign.word(), right))?;
            self.warnings.extend(on_verdict.first().and_then(|(next, _)| order_trap(sign.word(), *next)));
            left = self.side(left, on_verdict)?;
        }
        Ok(left.value)
    }

    fn operand(&mut self, expr: &Expr) -> Outcome<Operand> {
        Ok(Operand { value: self.evaluate(expr)?, span: expr.span })
    }

    fn steps<'e>(&mut self, rest: &'e [(Symbol, Expr)]) -> Outcome<Vec<Step<'e>>> {
        rest.iter().map(|(operator, operand)| Ok((operator.word(), self.operand(operand)?))).collect()
    }

    fn step(&mut self, left: Operand, (operator, right): Step) -> Outcome<Operand> {
        let span = left.span.to(right.span);
        Ok(Operand { value: self.apply(operator, &[left.value, right.value], span)?, span })
    }

    /// Applies a run that has no comparison.
    fn side(&mut self, first: Operand, steps: Vec<Step>) -> Outcome<Operand> {
        let is_arithmetic = |(operator, operand): &Step| {
            matches!(operator.text, "+" | "-" | "*" | "/" | "//" | "mod" | "%") && is_numeric(&operand.value)
        };
        if is_numeric(&first.value) && steps.iter().all(is_arithmetic) {
            self.products_first(first, steps)
        } else {
            self.left_to_right(first, steps)
        }
    }

    fn products_first(&mut self, first: Operand, steps: Vec<Step>) -> Outcome<Operand> {
        // The sum of the finished terms, with the sign that joins the present term to it.
        let (mut sum, mut term) = (None, first);
        for (operator, operand) in steps {
            if level(operator.text) == Some(Level::Sum) {
                (sum, term) = (Some((self.with_term(sum, term)?, operator)), operand);
            } else {
                term = self.step(term, (operator, operand))?;
            }
        }
        self.with_term(sum, term)
    }

    fn with_term(&mut self, sum: Option<(Operand, Word)>, term: Operand) -> Outcome<Operand> {
        match sum {
            Some((sum, sign)) => self.step(sum, (sign, term)),
            None => Ok(term),
        }
    }

    fn left_to_right(&mut self, mut left: Operand, steps: Vec<Step>) -> Outcome<Operand> {
        let (mut steps, mut previous) = (steps.into_iter().peekable(), None);
        while let Some(step) = steps.next() {
            let operator = step.0;
            let mut run = vec![step];
            run.extend(std::iter::from_fn(|| {
                steps.next_if(|(next, _)| is_union(operator.text) && is_union(next.text))
            }));
            let surprise = previous.replace(operator).and_then(|previous| order_trap(previous, operator));
            let follows_text = left.value.kind() == Kind::String;
            left = match (self.balanced(left, run), surprise) {
                // `"area: " + a * b` multiplies a string, and the order is the cause.
                (Err(Failure::Problem(problem)), Some(surprise)) if follows_text => {
                    let help = format!("{}:\n{}", surprise.message, surprise.help.unwrap_or_default());
                    return Err(problem.with_help(help).into());
                }
                (result, surprise) => {
                    self.warnings.extend(surprise);
                    result?
                }
            };
        }
        Ok(left)
    }

    /// Applies one step, or a run of `+` or `union`. Sets or maps are united in pairs, round after
    /// round, since going from left to right would copy the growing result once an operand.
    fn balanced(&mut self, first: Operand, mut steps: Vec<Step>) -> Outcome<Operand> {
        let is_associative =
            first.value.as_union().is_some() && steps.iter().all(|(_, other)| other.value.kind() == first.value.kind());
        while is_associative && steps.len() > 2 {
            let mut round = std::mem::take(&mut steps).into_iter();
            while let Some((outer, left)) = round.next() {
                steps.push(match round.next() {
                    Some(inner) => (outer, self.step(left, inner)?),
                    None => (outer, left),
                });
            }
        }
        steps.into_iter().try_fold(first, |left, step| self.step(left, step))
    }
}

fn is_numeric(value: &Value) -> bool {
    let kind = value.flagged().unwrap_or(value).kind();
    matches!(kind, Kind::Integer | Kind::Fraction | Kind::Polynomial | Kind::Fold | Kind::Quotient)
}

/// How many `steps` belong to the right side of a comparison. As in iscc, `A <= B * (B <= A)` and `A = B + " so far"`
/// go on from its verdict, since a boolean or a string has no place in a comparison of other values.
fn steps_before_verdict(left: &Operand, right: &Operand, steps: &[Step]) -> usize {
    let joins_verdicts = |operand: &Operand| matches!(operand.value.kind(), Kind::Boolean | Kind::String);
    let first = steps.iter().position(|(_, operand)| joins_verdicts(operand));
    first.filter(|_| !joins_verdicts(left) && !joins_verdicts(right)).unwrap_or(steps.len())
}

fn order_trap(earlier: Word, later: Word) -> Option<Problem> {
    // Between sets, `%` is the gist, which has no customary place.
    (level(earlier.text)? < level(later.text)? && later.text != "%").then(|| {
        let (first, second) = (earlier.text, later.text);
        Problem::new(later.span, format!("`{first}` is applied before `{second}`, as operators go from left to right"))
            .with_help(format!("write `a {first} (b {second} c)` or `(a {first} b) {second} c` to say which you mean"))
    })
}
