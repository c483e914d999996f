//! Evaluates an expression, and beside its value keeps its constraints as they are written.
//!
//! It follows literals, the variables that hold them, and the operators of a dependence test. Any other
//! operand enters with the constraints of its value.

use zpoly_notation::interpret::Context;
use zpoly_notation::interpret::written::written_pieces;
use zpoly_notation::prose::printable;
use zpoly_notation::syntax::{Expr, ExprKind, Literal, Problem, Span, StatementKind, Symbol, Word};
use zpoly_notation::{Scanner, parse_statement};
use zpoly_proofs::claim::{Pieces, Side};
use zpoly_proofs::{Subject, is_small_polygon};
use zpoly_sets::error::Result;
use zpoly_sets::set::Union;

use crate::eval::chain::is_comparison;
use crate::eval::evaluation::Evaluation;
use crate::eval::failure::{At, Outcome, problem};
use crate::eval::value::Value;

/// The words among the operators that [`combined`] follows.
const FOLLOWED: &[&str] =
    &["after", "apply", "before", "dom", "domain", "intersect", "ran", "range", "subtract", "union"];
/// A longer expression is cut where a remark quotes it.
const LONGEST_QUOTE: usize = 32;

pub struct Written {
    pub value: Value,
    /// There are none unless the value is a set or a map.
    pub pieces: Pieces,
}

impl Written {
    fn computed(value: Value, source: &str) -> Written {
        let value = value.flagged().filter(|first| first.as_union().is_some()).cloned().unwrap_or(value);
        Written { pieces: value.as_union().map(|union| Pieces::of_union(union, source)).unwrap_or_default(), value }
    }

    pub fn of_integer_points(self, span: Span) -> Outcome<Written> {
        let help = match self.value.kind() {
            _ if self.value.as_union().is_some() => return Ok(self),
            kind if kind.is_rational() => "leave out `rat:`; where there is no rational point, one sum shows that",
            _ => "`why` gives the evidence for other tests",
        };
        let message = format!("`explain` takes sets and maps of integer points, not {}", self.value.kind().described());
        Err(Problem::new(span, message).with_help(help).into())
    }
}

impl Evaluation<'_> {
    pub(super) fn written(&mut self, expr: &Expr) -> Outcome<Written> {
        let expr = &self.resolved(expr)?;
        let sign = |text| Word { text, span: expr.span };
        let (operator, operands) = match (&*expr.kind, self.operation(expr)) {
            (ExprKind::Literal(literal), _) => return self.written_literal(literal, expr),
            (ExprKind::Name(name), _) => return self.written_variable(name, expr),
            (ExprKind::Chain { first, rest }, _) => return self.written_chain(first, rest),
            (_, Some((operator, operands))) if FOLLOWED.contains(&operator.text) => {
                (operator, operands.iter().map(|operand| self.written(operand)).collect::<Outcome<_>>()?)
            }
            (ExprKind::Power { base, exponent }, _) => (sign("^"), vec![self.written(base)?, self.written(exponent)?]),
            (ExprKind::Call { callee, arguments }, None)
                if let [argument] = &arguments[..]
                    && let map = self.written(callee)?
                    && map.value.as_union().is_some() =>
            {
                (sign("()"), vec![map, self.written(argument)?])
            }
            _ => return Ok(Written::computed(self.evaluate(expr)?, &self.quoted(expr.span))),
        };
        self.written_operation(operator, operands, expr.span)
    }

    /// Operators on sets and maps apply from left to right.
    pub(super) fn written_chain(&mut self, first: &Expr, rest: &[(Symbol, Expr)]) -> Outcome<Written> {
        let mut left = self.written(first)?;
        if let Some((_, last)) = rest.last()
            && (left.value.as_union().is_none() || rest.iter().any(|(operator, _)| is_comparison(operator)))
        {
            return Ok(Written::computed(self.chain(first, rest)?, &self.quoted(first.span.to(last.span))));
        }
        for (operator, operand) in rest {
            let operands = vec![left, self.written(operand)?];
            left = self.written_operation(operator.word(), operands, first.span.to(operand.span))?;
        }
        Ok(left)
    }

    fn written_operation(&mut self, operator: Word, operands: Vec<Written>, span: Span) -> Outcome<Written> {
        let value = self.apply(operator, &Vec::from_iter(operands.iter().map(|it| it.value.clone())), span)?;
        Ok(match combined(operator.text, &operands).at(span)? {
            Some(pieces) => Written { value, pieces },
            None => Written::computed(value, &self.quoted(span)),
        })
    }

    fn written_literal(&mut self, literal: &Literal, expr: &Expr) -> Outcome<Written> {
        let value = self.literal(expr)?;
        let Some(union) = value.as_union() else { return Ok(Written::computed(value, "")) };
        let constant = |name: &str| self.variables().get(name)?.as_number();
        let written = written_pieces(literal, &mut Context { constant: &constant, warnings: &mut Vec::new() });
        Ok(match written.map_err(|error| problem(error, expr.span))? {
            Some(pieces) => Written { pieces: Pieces::of_literal(union.params(), pieces), value },
            None => Written::computed(value, "the literal"),
        })
    }

    /// A constant in the variable's literal may have changed since, so that counts only if it still gives the value.
    fn written_variable(&mut self, name: &str, expr: &Expr) -> Outcome<Written> {
        let computed = Written::computed(self.evaluate(expr)?, name);
        let Some(union) = computed.value.as_union() else { return Ok(computed) };
        // A local variable may differ from the session's of the same name. If both are empty, their values cannot tell.
        let is_local = self.variables().locals().iter().any(|(local, _)| **local == *name);
        let may_have_literal = !is_local || !union.is_empty().at(expr.span)?;
        let origin = self.in_definition(name, |again, expr| again.written(expr)).or_else(|| {
            let text = self.variables().literal(name).filter(|_| may_have_literal)?;
            let tree = parse_statement(&Scanner::over(text).next_statement()?).ok()?;
            let StatementKind::Expression(literal) = &tree.statement.kind else { return None };
            self.replay(&tree.source, Vec::new(), |again| again.written(literal).ok())
        });
        match origin {
            Some(origin)
                if origin.value.as_union().map(|own| own.is_equal(union)).transpose().at(expr.span)? == Some(true) =>
            {
                Ok(Written { pieces: origin.pieces.named(name), ..computed })
            }
            _ => Ok(computed),
        }
    }

    fn quoted(&self, span: Span) -> String {
        let text = self.text(span).split_whitespace().collect::<Vec<_>>().join(" ");
        match text.char_indices().nth(LONGEST_QUOTE) {
            Some((end, _)) => printable(&format!("`{}...`", &text[..end])),
            None => printable(&format!("`{text}`")),
        }
    }

    /// What `plot` draws for `expr`. A flat set without a point has lost its constraints, so it becomes the polygon that
    /// they make as they are written.
    pub fn plotted(&mut self, expr: &Expr) -> Outcome<Value> {
        let value = self.evaluate(expr)?;
        let is_flat = |set: &Union| set.spaces().iter().all(|space| space.len() == 2);
        if !matches!(&value, Value::Set(set) if is_flat(set) && set.is_empty().at(expr.span)?) {
            return Ok(value);
        }
        let (source, locals) = (self.origin.source, self.variables().locals().clone());
        let written = self.replay(source, locals, |again| again.written(expr).ok());
        Ok(match written.map(|it| it.pieces.subjects()).transpose().at(expr.span)?.as_deref() {
            Some([Subject::Region(region)]) if is_small_polygon(region).at(expr.span)? => {
                Value::RationalSet(region.clone())
            }
            _ => value,
        })
    }
}

/// What an operator makes of its operands' pieces, if it is one that is followed.
fn combined(operator: &str, operands: &[Written]) -> Result<Option<Pieces>> {
    let is_map = |operand: &Written| !matches!(operand.value, Value::Set(_));
    let is_parameters = |operand: &Written| operand.value.as_union().is_some_and(Union::is_parameter_set);
    let image = |map: &Written, set: &Written| Ok(map.pieces.restricted(Side::Domain, &set.pieces)?.only(Side::Range));
    let pieces = match (operator, operands) {
        ("^", [map, Written { value: Value::Integer(power), .. }])
            if *power == -1 && map.value.as_union().is_some() =>
        {
            Ok(map.pieces.clone().inverse())
        }
        _ if operands.iter().any(|operand| operand.value.as_union().is_none()) => return Ok(None),
        ("+" | "union", [a, b]) => a.pieces.clone().union(b.pieces.clone()),
        ("*" | "intersect", [a, b]) if is_parameters(b) => a.pieces.restricted(Side::Parameters, &b.pieces),
        ("*" | "intersect", [a, b]) if is_parameters(a) && !is_map(b) => {
            b.pieces.restricted(Side::Parameters, &a.pieces)
        }
        ("-" | "subtract", [a, b]) if is_map(a) == is_map(b) && is_parameters(a) == is_parameters(b) => {
            a.pieces.without(Side::Whole, &b.pieces)
        }
        _ if operands.iter().any(is_parameters) => return Ok(None),
        ("*" | "intersect", [a, b]) if is_map(a) == is_map(b) => a.pieces.restricted(Side::Whole, &b.pieces),
        ("*" | "intersect", [a, b]) if is_map(a) => a.pieces.restricted(Side::Domain, &b.pieces),
        ("-" | "subtract", [a, b]) if is_map(a) => a.pieces.without(Side::Domain, &b.pieces),
        ("->*", [a, b]) => a.pieces.restricted(Side::Range, &b.pieces),
        ("->-", [a, b]) => a.pieces.without(Side::Range, &b.pieces),
        ("." | "before", [a, b]) => a.pieces.then(&b.pieces),
        ("after" | "()", [a, b]) if is_map(b) => b.pieces.then(&a.pieces),
        ("()" | "apply", [a, b]) if is_map(a) => image(a, b),
        ("apply", [a, b]) => image(b, a),
        ("dom" | "domain", [a]) => Ok(a.pieces.clone().only(Side::Domain)),
        ("ran" | "range", [a]) => Ok(a.pieces.clone().only(Side::Range)),
        _ => return Ok(None),
    };
    pieces.map(Some)
}
