//! Why a set is empty: a smallest group of its constraints that cannot hold together.
//!
//! An empty value has lost its constraints, so they are collected from the expression. It is read
//! as a union of *cases*, each an intersection of *conditions*, and a condition is a set with one
//! constraint where that is possible. Every case is empty. A deletion filter then drops each
//! condition without which the case is still empty, and a search over smaller groups follows.
//!
//! J. W. Chinneck and E. W. Dravnieks, "Locating minimal infeasible constraint sets in linear
//! programs", ORSA Journal on Computing 3(2), 1991.

use std::sync::Arc;

use zpoly_notation::syntax::{Expr, ExprKind, Literal, PieceSyntax, Source, Span, Symbol, Term, TermKind, Word};
use zpoly_sets::error::Result;
use zpoly_sets::set::{Conjunct, Relation, Union};
use zpoly_sets::sorting::Sorting;

use super::chain::is_union;
use super::evaluation::{Evaluation, Origin};
use super::failure::{At, Outcome};
use super::operators::select;
use super::value::Value;
use super::variables::Locals;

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
    pub fn why_empty(&mut self, expr: &Expr) -> Outcome<String> {
        let (source, locals) = (self.origin.source, self.variables().locals().clone());
        self.replay(source, locals, |again| again.reason(expr))
    }

    /// Runs `work` on a tree of `source` that has been evaluated before, with the variables `locals`.
    pub fn replay<T>(&mut self, source: &Arc<Source>, locals: Locals, work: impl FnOnce(&mut Evaluation) -> T) -> T {
        let outer = self.evaluator.variables.enter_function(locals);
        let origin = Origin { source, ..self.origin };
        let outcome = work(&mut Evaluation { is_replay: true, ..self.inner(origin) });
        self.evaluator.variables.return_to(outer);
        outcome
    }

    /// What `work` makes of the expression that gave `name` its empty value.
    pub fn in_definition<T>(
        &mut self,
        name: &str,
        work: impl FnOnce(&mut Evaluation, &Expr) -> Outcome<T>,
    ) -> Option<T> {
        let definition = self.variables().definition(name)?;
        self.replay(&definition.source, self.variables().scope_of(&definition), |again| {
            work(again, &definition.expr).ok()
        })
    }

    fn reason(&mut self, expr: &Expr) -> Outcome<String> {
        let expr = &self.resolved(expr)?;
        let cases = match &*expr.kind {
            ExprKind::Name(name) if let Some(reason) = self.in_definition(name, |it, expr| it.reason(expr)) => {
                return Ok(reason);
            }
            ExprKind::Prefix { operator, operand, .. } if &*operator.text != "complement" && self.is_empty(operand) => {
                return self.reason(operand);
            }
            ExprKind::Call { callee, arguments } if let Some(cases) = self.image_cases(callee, arguments) => cases,
            ExprKind::Chain { first, rest } if let Some(((operator, last), others)) = rest.split_last() => {
                let left = first.span.to(others.last().map_or(first.span, |(_, operand)| operand.span));
                match &*operator.text {
                    "-" | "subtract" | "->-" => {
                        return Ok(format!("`{}` takes away all of `{}`", self.text(last.span), self.text(left)));
                    }
                    "." | "before" => {
                        let maps = [(self.chain(first, others)?, left), (self.evaluate(last)?, last.span)];
                        self.middle_cases(maps).or_else(|_| self.cases(expr))?
                    }
                    _ => self.cases(expr)?,
                }
            }
            _ => self.cases(expr)?,
        };
        describe(&cases).at(expr.span)
    }

    fn is_empty(&mut self, expr: &Expr) -> bool {
        self.evaluate(expr).is_ok_and(|value| value.as_union().is_some_and(|union| union.is_empty() == Ok(true)))
    }

    /// `M(S)` is empty exactly if `M * S` is.
    fn image_cases(&mut self, map: &Expr, arguments: &[Expr]) -> Option<Vec<Case>> {
        let [set] = arguments else { return None };
        let (Ok(Value::Map(_)), Ok(Value::Set(_))) = (self.evaluate(map), self.evaluate(set)) else { return None };
        crossed(&self.cases(map).ok()?, &self.cases(set).ok()?).ok()
    }

    /// `M . N` is empty exactly if `ran M * dom N` is.
    fn middle_cases(&mut self, [first, second]: [(Value, Span); 2]) -> Outcome<Vec<Case>> {
        let place = first.1.to(second.1);
        let mut side = |text, (map, span)| {
            let set = self.apply(Word { text, span }, &[map], span)?;
            value_cases(&set, &format!("{text} ({})", self.text(span))).at(span)
        };
        crossed(&side("ran", first)?, &side("dom", second)?).at(place)
    }

    fn cases(&mut self, expr: &Expr) -> Outcome<Vec<Case>> {
        let expr = &self.resolved(expr)?;
        let found = match &*expr.kind {
            ExprKind::Literal(literal) => self.literal_cases(literal),
            ExprKind::Chain { first, rest } => return self.chain_cases(first, rest),
            ExprKind::Name(name) => self.in_definition(name, |again, expr| again.cases(expr)),
            _ => None,
        };
        match found {
            Some(cases) => Ok(cases),
            None => value_cases(&self.evaluate(expr)?, self.text(expr.span)).at(expr.span),
        }
    }

    /// Follows the intersections and unions at the end of a chain.
    fn chain_cases(&mut self, first: &Expr, rest: &[(Symbol, Expr)]) -> Outcome<Vec<Case>> {
        let is_followed = |operator: &Symbol| is_union(&operator.text) || matches!(&*operator.text, "*" | "intersect");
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
            if is_union(&operator.text) {
                cases.extend(others);
            } else {
                cases = crossed(&cases, &others).at(operator.span)?;
            }
        }
        Ok(cases)
    }

    /// Makes a literal of each constraint of each piece.
    fn literal_cases(&mut self, literal: &Literal) -> Option<Vec<Case>> {
        let parameters: Vec<_> = literal.parameters.iter().map(|parameter| self.text(parameter.span)).collect();
        let header = if parameters.is_empty() { String::new() } else { format!("[{}] -> ", parameters.join(", ")) };
        if literal.pieces.is_empty() || literal.pieces.len() > MOST_CASES {
            return None;
        }
        let cases = literal.pieces.iter().map(|piece| {
            let tuples: Vec<_> = piece.tuples.iter().map(|tuple| self.text(tuple.span)).collect();
            let conditions = constraints(piece.formula.as_ref()?).into_iter().map(|constraint| {
                let span = constraint.span;
                let label = format!("{header}{{ {} : {} }}", tuples.join(" -> "), self.text(span));
                let (tuples, formula) = (piece.tuples.clone(), Some(constraint));
                let pieces = vec![PieceSyntax { rational: false, tuples, value: None, formula, span }];
                let single = Literal { parameters: literal.parameters.clone(), pieces, partial: None };
                Some(Condition { value: self.literal(&Expr::new(ExprKind::Literal(single), span)).ok()?, label })
            });
            conditions.collect()
        });
        cases.collect()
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
fn constraints(formula: &Term) -> Vec<Term> {
    match &formula.kind {
        TermKind::And(parts) => parts.iter().flat_map(constraints).collect(),
        TermKind::Compare(links) => {
            let sides: Vec<_> = links.chunk_by(|_, (sign, _)| sign.is_none()).collect();
            let comparisons = sides.windows(2).map(|pair| {
                let mut links = pair.concat();
                links[0].0 = None;
                Term { span: links[0].1.span.to(links[links.len() - 1].1.span), kind: TermKind::Compare(links) }
            });
            comparisons.collect()
        }
        _ => vec![formula.clone()],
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
    values.order_by_key(|value| !matches!(value, Value::Map(_)));
    let Some(mut all) = values.first().cloned() else { return Ok(false) };
    for value in values.into_iter().skip(1) {
        let operands = [all, value];
        let Some((row, operands)) = select("*", &operands)? else { return Ok(false) };
        all = row.apply(&operands)?;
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
