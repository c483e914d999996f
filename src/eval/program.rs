//! Choices, loops, and the lists that they go through.

use zpoly_notation::syntax::{Expr, ExprKind, Generator, Problem, Span};
use zpoly_sets::budget;
use zpoly_sets::num::Int;

use super::evaluation::Evaluation;
use super::failure::{At, Outcome};
use super::operators::{convert, elements};
use super::value::{Kind, LARGEST_LIST, Value, list_too_large};

/// What a loop goes through. A range is never stored, so it may be of any length.
pub type Items = Box<dyn Iterator<Item = Value>>;

impl Evaluation<'_> {
    /// The value of `expr`, which the word `user` needs as a boolean.
    pub fn truth(&mut self, expr: &Expr, user: &str) -> Outcome<bool> {
        let value = self.evaluate(expr)?;
        if let Some(Value::Boolean(verdict)) = convert(&value, Kind::Boolean).at(expr.span)? {
            return Ok(verdict);
        }
        let problem = Problem::new(expr.span, format!("`{user}` takes a boolean, not {}", value.kind().described()));
        let help = match (user, value.as_union()) {
            ("and", Some(_)) => "`*` intersects sets".into(),
            ("or", Some(_)) => "`+` unites sets".into(),
            ("not", Some(_)) => "write `complement A` for the other points, or `not empty A` for a test".into(),
            _ => format!("state a test, such as `{user} A <= B` or `{user} empty A`"),
        };
        Err(problem.with_help(help).into())
    }

    /// The condition of an `if` or a `while`.
    pub fn condition(&mut self, expr: &Expr, user: &str) -> Outcome<bool> {
        budget::check().at(expr.span)?;
        self.without_evidence(|evaluation| evaluation.truth(expr, user))
    }

    /// `a or b or ...` if it `stops_at` true, and `a and b and ...` if at false.
    pub fn connective(&mut self, operands: &[Expr], stops_at: bool) -> Outcome<Value> {
        for operand in operands {
            if self.truth(operand, if stops_at { "or" } else { "and" })? == stops_at {
                return Ok(Value::Boolean(stops_at));
            }
        }
        Ok(Value::Boolean(!stops_at))
    }

    pub fn not(&mut self, operand: &Expr) -> Outcome<Value> {
        let earlier = self.evidence.as_ref().map_or(0, Vec::len);
        let verdict = self.truth(operand, "not")?;
        self.evidence.iter_mut().flat_map(|tests| &mut tests[earlier..]).for_each(|test| test.is_negated ^= true);
        Ok(Value::Boolean(!verdict))
    }

    /// The value of `expr`, which as `what` has to be an integer.
    pub fn integer(&mut self, expr: &Expr, what: &str) -> Outcome<Int> {
        let value = self.evaluate(expr)?;
        value.as_number().filter(|number| number.is_integer()).map(|number| number.floor()).ok_or_else(|| {
            Problem::new(expr.span, format!("{what} has to be an integer, not {}", value.kind().described())).into()
        })
    }

    fn range_ends(&mut self, first: &Expr, last: &Expr) -> Outcome<[Int; 2]> {
        Ok([self.integer(first, "the start of a range")?, self.integer(last, "the end of a range")?])
    }

    pub fn range(&mut self, first: &Expr, last: &Expr, span: Span) -> Outcome<Value> {
        let [first, last] = self.range_ends(first, last)?;
        if &last - &first >= Int::from(LARGEST_LIST) {
            return Err(list_too_large()).at(span);
        }
        let items = integers(first, last).map(|item| budget::check().map(|()| item));
        items.collect::<Result<_, _>>().map(Value::List).at(span)
    }

    /// The items of a list, or the elements of a set or a map.
    pub fn items(&mut self, expr: &Expr) -> Outcome<Items> {
        let expr = self.resolved(expr)?;
        if let ExprKind::Range { first, last } = &*expr.kind {
            let [first, last] = self.range_ends(first, last)?;
            return Ok(Box::new(integers(first, last)));
        }
        Ok(match self.evaluate(&expr)? {
            Value::List(items) => Box::new((0..items.len()).map(move |position| items[position].clone())),
            Value::Set(set) => Box::new(elements(&set).at(expr.span)?.into_iter().map(Value::Set)),
            Value::Map(map) => Box::new(elements(&map).at(expr.span)?.into_iter().map(Value::Map)),
            other => {
                let message = format!("`for` goes through a list, a set or a map, not {}", other.kind().described());
                let help = "write `1..n` for the integers from 1 to n, and `(x,)` for a list of one item";
                return Err(Problem::new(expr.span, message).with_help(help).into());
            }
        })
    }

    pub fn comprehension(&mut self, item: &Expr, generators: &[Generator], span: Span) -> Outcome<Value> {
        let mut list = Vec::new();
        self.without_evidence(|evaluation| evaluation.generate(item, generators, &mut list))?;
        Value::list(list).at(span)
    }

    /// Adds `item` to `list` for each value of the generators' variables.
    fn generate(&mut self, item: &Expr, generators: &[Generator], list: &mut Vec<Value>) -> Outcome<()> {
        let Some((Generator { variable, items, filters }, inner)) = generators.split_first() else {
            list.push(self.evaluate(item)?);
            return if list.len() > LARGEST_LIST { Err(list_too_large()).at(item.span) } else { Ok(()) };
        };
        for value in self.items(items)? {
            budget::check().at(items.span)?;
            let local = self.evaluator.variables.add_local(variable.text.clone(), value);
            if self.all_hold(filters)? {
                self.generate(item, inner, list)?;
            }
            self.evaluator.variables.remove_local(local);
        }
        Ok(())
    }

    fn all_hold(&mut self, filters: &[Expr]) -> Outcome<bool> {
        filters.iter().try_fold(true, |so_far, filter| Ok(so_far && self.truth(filter, "if")?))
    }
}

fn integers(first: Int, last: Int) -> impl Iterator<Item = Value> {
    let all = std::iter::successors(Some(first), |previous| Some(previous + &Int::ONE));
    all.take_while(move |integer| *integer <= last).map(Value::Integer)
}
