//! Why a set is empty: a smallest group of its constraints that cannot hold together.
//!
//! An empty value has lost its constraints, so they are collected from the expression. It is read
//! as a union of *cases*, each an intersection of *conditions*, and a condition is a set with one
//! constraint where that is possible. Every case is empty. A deletion filter then drops each
//! condition without which the case is still empty, and a search over smaller groups follows.
//!
//! J. W. Chinneck and E. W. Dravnieks, "Locating minimal infeasible constraint sets in linear
//! programs", ORSA Journal on Computing 3(2), 1991.

use super::expression::{Evaluation, is_union};
use super::failure::{At, Outcome};
use super::operators::select;
use super::value::Value;
use super::variables::{Definition, Variables};
use crate::error::Result;
use crate::notation::syntax::{Expr, ExprKind, Literal, Span, StatementKind, Term, TermKind, Word};
use crate::notation::{Scanner, parse_statement};
use crate::set::{Conjunct, Relation, Union};

/// An operand with more cases than this stays whole. An intersection keeps up to its square.
const MOST_CASES: usize = 8;
/// The search for a smaller group gives up after so many emptiness tests.
const MOST_TESTS: usize = 5000;

#[derive(Clone)]
struct Condition {
    value: Value,
    label: String,
}

type Case = Vec<Condition>;

impl Evaluation<'_> {
    /// The reason why `expr`, which is an empty set or map, is empty.
    pub fn why_empty(&self, expr: &Expr) -> Outcome<String> {
        // Parts of the statement are evaluated again, which must not repeat their warnings.
        let mut again = Evaluation::new(self.variables, self.files, self.statement);
        let cases = match &expr.kind {
            ExprKind::Name(name) if let Some(Definition { text, scope }) = self.variables.definition(name) => {
                match self.reread(text, scope, |evaluation, expr| evaluation.why_empty(expr)) {
                    Some(reason) => return Ok(reason),
                    None => again.cases(expr)?,
                }
            }
            ExprKind::Prefix { operator, operand, .. } if again.is_empty(operand)? && operator.text != "complement" => {
                return self.why_empty(operand);
            }
            ExprKind::Call { callee, arguments } if let Some(cases) = again.image_cases(callee, arguments) => cases,
            ExprKind::Chain { first, rest } if let Some(((operator, last), others)) = rest.split_last() => {
                let left = first.span.to(others.last().map_or(first.span, |(_, operand)| operand.span));
                let (left_text, right_text) = (self.text(left), self.text(last.span));
                match operator.text {
                    "-" | "subtract" | "->-" => return Ok(format!("`{right_text}` takes away all of `{left_text}`")),
                    "." | "before" => {
                        let middle = format!("ran ({left_text}) * dom ({right_text})");
                        match self.reread(&middle, self.variables, |evaluation, expr| evaluation.cases(expr)) {
                            Some(cases) => cases,
                            None => again.cases(expr)?,
                        }
                    }
                    _ => again.cases(expr)?,
                }
            }
            _ => again.cases(expr)?,
        };
        describe(&cases).at(expr.span)
    }

    fn is_empty(&mut self, expr: &Expr) -> Outcome<bool> {
        self.evaluate(expr)?.as_union().map_or(Ok(false), Union::is_empty).at(expr.span)
    }

    /// `M(S)` is empty exactly if `M * S` is.
    fn image_cases(&mut self, map: &Expr, arguments: &[Expr]) -> Option<Vec<Case>> {
        let [set] = arguments else { return None };
        let (Ok(Value::Map(_)), Ok(Value::Set(_))) = (self.evaluate(map), self.evaluate(set)) else { return None };
        crossed(&self.cases(map).ok()?, &self.cases(set).ok()?).ok()
    }

    fn cases(&mut self, expr: &Expr) -> Outcome<Vec<Case>> {
        let found = match &expr.kind {
            ExprKind::Literal(literal) => self.literal_cases(literal),
            ExprKind::Chain { first, rest } => return self.chain_cases(first, rest),
            ExprKind::Name(name) => self.variables.definition(name).and_then(|definition| {
                self.reread(&definition.text, &definition.scope, |evaluation, expr| evaluation.cases(expr))
            }),
            _ => None,
        };
        match found {
            Some(cases) => Ok(cases),
            None => value_cases(&self.evaluate(expr)?, self.text(expr.span)).at(expr.span),
        }
    }

    /// Follows the intersections and unions at the end of a chain.
    fn chain_cases(&mut self, first: &Expr, rest: &[(Word, Expr)]) -> Outcome<Vec<Case>> {
        let is_followed = |operator: &Word| is_union(*operator) || ["*", "intersect"].contains(&operator.text);
        let (opaque, followed) =
            rest.split_at(rest.iter().rposition(|(sign, _)| !is_followed(sign)).map_or(0, |last| last + 1));
        let mut cases = match opaque.last() {
            None => self.cases(first)?,
            Some((_, last)) => {
                let span = first.span.to(last.span);
                value_cases(&self.chain(first, opaque)?, self.text(span)).at(span)?
            }
        };
        for (operator, operand) in followed {
            let others = self.cases(operand)?;
            if is_union(*operator) {
                cases.extend(others);
            } else {
                cases = crossed(&cases, &others).at(operator.span)?;
            }
        }
        Ok(cases)
    }

    /// Writes each constraint of each piece as a literal of its own.
    fn literal_cases(&self, literal: &Literal) -> Option<Vec<Case>> {
        let parameters: Vec<_> = literal.parameters.iter().map(|parameter| self.text(parameter.span)).collect();
        let header = if parameters.is_empty() { String::new() } else { format!("[{}] -> ", parameters.join(", ")) };
        if literal.pieces.is_empty() || literal.pieces.len() > MOST_CASES {
            return None;
        }
        let cases = literal.pieces.iter().map(|piece| {
            let tuples: Vec<_> = piece.tuples.iter().map(|tuple| self.text(tuple.span)).collect();
            let mut spans = Vec::new();
            constraint_spans(piece.formula.as_ref()?, &mut spans);
            let conditions = spans.into_iter().map(|span| {
                let label = format!("{header}{{ {} : {} }}", tuples.join(" -> "), self.text(span));
                let value = self.reread(&label, self.variables, |evaluation, expr| evaluation.evaluate(expr))?;
                Some(Condition { value, label })
            });
            conditions.collect()
        });
        cases.collect()
    }

    /// Parses `text` as an expression and hands it to `action`.
    fn reread<T>(
        &self,
        text: &str,
        scope: &Variables,
        action: impl FnOnce(&mut Evaluation, &Expr) -> Outcome<T>,
    ) -> Option<T> {
        let statement = Scanner::over(text).next_statement()?;
        match parse_statement(&statement, &|name| scope.knows(name)).ok()?.kind {
            StatementKind::Expression(expr) => action(&mut Evaluation::new(scope, self.files, &statement), &expr).ok(),
            _ => None,
        }
    }
}

/// A smallest conflict in each case, in words.
fn describe(cases: &[Case]) -> Result<String> {
    let mut reasons: Vec<String> = Vec::new();
    for case in cases {
        let labels: Vec<_> = smallest_conflict(case)?.iter().map(|one| one.label.as_str()).collect();
        let reason = match labels[..] {
            [] => continue,
            [label] if label.starts_with('`') => format!("{label} is empty"),
            [label] => format!("nothing satisfies {label}"),
            _ => format!("these cannot hold together:\n  {}", labels.join("\n  ")),
        };
        if !reasons.contains(&reason) {
            reasons.push(reason);
        }
    }
    Ok(match reasons.len() {
        0 if cases.is_empty() => "the tuples of its operands match nowhere".into(),
        0 | 1 => reasons.concat(),
        _ => format!("each of its parts is empty\n{}", reasons.join("\n")),
    })
}

/// Splits a formula at its `and`s, and a chain such as `0 <= i, j < n` at its signs.
fn constraint_spans(formula: &Term, spans: &mut Vec<Span>) {
    match &formula.kind {
        TermKind::And(parts) => parts.iter().for_each(|part| constraint_spans(part, spans)),
        TermKind::Compare(terms) => {
            let lists: Vec<_> = terms.chunk_by(|_, (sign, _)| sign.is_none()).collect();
            spans.extend(lists.windows(2).map(|pair| pair[0][0].1.span.to(pair[1][pair[1].len() - 1].1.span)));
        }
        _ => spans.push(formula.span),
    }
}

/// One case for each disjunct of a value that the expression `origin` gave.
fn value_cases(value: &Value, origin: &str) -> Result<Vec<Case>> {
    let whole = || vec![vec![Condition { value: value.clone(), label: format!("`{origin}`") }]];
    let Some(union) = value.as_union() else { return Ok(whole()) };
    let union = union.normal_form()?;
    let disjuncts: Vec<_> = union
        .parts()
        .iter()
        .flat_map(|part| part.disjuncts().iter().map(move |disjunct| (part.space(), disjunct)))
        .collect();
    if disjuncts.is_empty() || disjuncts.len() > MOST_CASES {
        return Ok(whole());
    }
    let cases = disjuncts.into_iter().map(|(space, disjunct)| {
        let conditions = single_constraints(disjunct).into_iter().map(|constraint| {
            let relation = Relation::new(space.clone(), union.params().len(), vec![constraint]);
            let single = Union::new(union.params().clone(), vec![relation]);
            let value = if matches!(value, Value::Map(_)) { Value::Map(single) } else { Value::Set(single) };
            Ok(Condition { label: format!("{}, from `{origin}`", value.text()?), value })
        });
        conditions.collect()
    });
    cases.collect()
}

fn single_constraints(conjunct: &Conjunct) -> Vec<Conjunct> {
    if conjunct.existentials() > 0 || conjunct.equalities().len() + conjunct.inequalities().len() < 2 {
        return vec![conjunct.clone()];
    }
    let mut frame = Conjunct::universe(conjunct.dims());
    for floor in conjunct.floors() {
        frame.add_floor(floor.clone());
    }
    let rows = conjunct.equalities().iter().map(|row| (row, true));
    let singles =
        rows.chain(conjunct.inequalities().iter().map(|row| (row, false))).filter_map(|(row, is_equality)| {
            let mut single = frame.clone();
            if is_equality {
                single.add_equality(row.clone())
            } else {
                single.add_inequality(row.clone())
            };
            single.simplified()
        });
    singles.collect()
}

/// The cases of an intersection. Cases in spaces that do not meet explain nothing and are left out.
fn crossed(left: &[Case], right: &[Case]) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for (ours, theirs) in left.iter().flat_map(|ours| right.iter().map(move |theirs| (ours, theirs))) {
        let operands = [ours[0].value.clone(), theirs[0].value.clone()];
        let is_apart = select("*", &operands)?.and_then(|(row, operands)| row.check?(&operands)).is_some();
        if !is_apart && cases.len() < MOST_CASES * MOST_CASES {
            cases.push([&ours[..], theirs].concat());
        }
    }
    Ok(cases)
}

/// Whether the conditions cannot hold together. Maps go first, since `map * set` has no mirror.
fn conflicts(group: &[&Condition]) -> Result<bool> {
    let mut values: Vec<_> = group.iter().map(|condition| condition.value.clone()).collect();
    values.sort_by_key(|value| !matches!(value, Value::Map(_)));
    let Some(mut all) = values.first().cloned() else { return Ok(false) };
    for value in values.into_iter().skip(1) {
        let operands = [all, value];
        let Some((row, operands)) = select("*", &operands)? else { return Ok(false) };
        all = (row.run)(&operands)?;
    }
    all.as_union().map_or(Ok(false), Union::is_empty)
}

fn smallest_conflict(case: &[Condition]) -> Result<Vec<&Condition>> {
    let mut group: Vec<_> = case.iter().collect();
    for position in (0..group.len()).rev() {
        let dropped = group.remove(position);
        if !conflicts(&group)? {
            group.insert(position, dropped);
        }
    }
    let mut tests_left = MOST_TESTS;
    for size in 1..group.len() {
        let mut smaller = Vec::new();
        if extend_to_conflict(&mut smaller, case, size, &mut tests_left)? {
            return Ok(smaller);
        }
    }
    Ok(group)
}

/// Tries every way to bring `group` to `size` with conditions from `pool`.
fn extend_to_conflict<'c>(
    group: &mut Vec<&'c Condition>,
    pool: &'c [Condition],
    size: usize,
    tests_left: &mut usize,
) -> Result<bool> {
    if group.len() == size {
        *tests_left -= 1;
        return conflicts(group);
    }
    for (position, condition) in pool.iter().enumerate() {
        if *tests_left == 0 || group.len() + pool.len() - position < size {
            break;
        }
        group.push(condition);
        if extend_to_conflict(group, &pool[position + 1..], size, tests_left)? {
            return Ok(true);
        }
        group.pop();
    }
    Ok(false)
}
