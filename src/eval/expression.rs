//! Evaluates expressions. Every operator goes through the operator table.

use zpoly_notation::syntax::{Expr, ExprKind, Problem, Span, Word};
use zpoly_sets::budget;
use zpoly_sets::num::Int;
use zpoly_sets::set::Union;

use super::evaluation::{Echo, Evaluation, Evidence};
use super::failure::{At, Failure, Outcome};
use super::operators;
use super::scop_files::parse_file;
use super::suggest::{bare_tuple, unknown_infix, unknown_operator, unknown_variable, wrong_operands};
use super::traps::{Trap, parameter_case};
use super::value::{Shape, Value};

/// The operators of iscc that can meet a rational operand without having a row for it. Scripts rely on their results.
#[rustfmt::skip]
const ROUNDING_OPERATORS: &[&str] = &[
    "+", "-", "*", ".", "%", "@", "()", "->", "->*", "->-", "<<", "<<=", ">>", ">>=", "^+", "after", "before", "cross",
    "cross_range", "pow", "codegen", "codegen using", "last before under", "any before under",
    "last any before under", "schedule", "schedule respecting minimizing", "union", "intersect", "subtract", "apply",
];

impl Evaluation<'_> {
    pub fn evaluate(&mut self, expr: &Expr) -> Outcome<Value> {
        let span = expr.span;
        match &*expr.kind {
            ExprKind::Integer(integer) => Ok(Value::Integer(integer.clone())),
            ExprKind::Boolean(boolean) => Ok(Value::Boolean(*boolean)),
            ExprKind::String(text) => Ok(Value::String(text.clone())),
            ExprKind::Name(name) => self.variable(Word { text: name, span }),
            ExprKind::Literal(_) | ExprKind::Matrix(_) | ExprKind::Tree(_) => self.literal(expr),
            ExprKind::Read(name) => self.read(name.word()),
            ExprKind::List(items) => Value::list(self.evaluate_all(items)?).at(span),
            ExprKind::Range { first, last } => self.range(first, last, span),
            ExprKind::Comprehension { item, generators } => self.comprehension(item, generators, span),
            ExprKind::Index { list, index } => {
                let list = self.evaluate(list).map_err(|failure| bare_tuple(failure, list, self.text(span)))?;
                item(&list, &self.integer(index, "an index")?, span)
            }
            ExprKind::Chain { first, rest } => self.chain(first, rest),
            ExprKind::And(operands) => self.connective(operands, false),
            ExprKind::Or(operands) => self.connective(operands, true),
            ExprKind::Prefix { operator, path: None, operand } => self.prefix(operator.word(), operand, span),
            ExprKind::Prefix { operator, path: Some(_), .. } => {
                Err(Problem::new(span, format!("`{}` with a file name is no value", operator.text)).into())
            }
            ExprKind::Power { base, exponent } => self.operate(Word { text: "^", span }, [base, exponent], span),
            ExprKind::Closure { base, operator } => self.operate(Word { text: operator, span }, [base], span),
            ExprKind::Flow { last, any, before, under } => {
                let text = match (last, any) {
                    (Some(_), Some(_)) => "last any before under",
                    (Some(_), None) => "last before under",
                    (None, _) => "any before under",
                };
                self.operate(Word { text, span }, last.iter().chain(any).chain([before, under]), span)
            }
            ExprKind::Schedule { domain, respecting, minimizing } => {
                self.schedule(domain, [respecting, minimizing], span)
            }
            ExprKind::Codegen { input, using, assuming } => {
                let text = match (using, assuming) {
                    (None, None) => "codegen",
                    (Some(_), None) => "codegen using",
                    (None, Some(_)) => "codegen assuming",
                    (Some(_), Some(_)) => "codegen using assuming",
                };
                self.operate(Word { text, span }, [input].into_iter().chain(using).chain(assuming), span)
            }
            ExprKind::Unresolved(_) => self.evaluate(&self.resolved(expr)?),
            ExprKind::Call { .. } | ExprKind::If { .. } | ExprKind::Block(_) => {
                self.value_if_any(expr)?.ok_or_else(|| {
                    let help = "end a block or a function with an expression, and give an `if` an `else`";
                    Problem::new(span, "this has no value").with_help(help).into()
                })
            }
        }
    }

    /// As `evaluate`, where a block, an `if` or a function may end without a value.
    pub fn value_if_any(&mut self, expr: &Expr) -> Outcome<Option<Value>> {
        match &*expr.kind {
            ExprKind::Call { callee, arguments } => self.call(callee, arguments, expr.span),
            ExprKind::Block(statements) => self.execute_all(statements, Echo::Return),
            ExprKind::If { condition, then, otherwise } => {
                let branch = if self.condition(condition, "if")? { then } else { otherwise };
                self.execute_all(branch, Echo::Return)
            }
            ExprKind::Unresolved(_) => self.value_if_any(&self.resolved(expr)?),
            _ => self.evaluate(expr).map(Some),
        }
    }

    fn evaluate_all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Outcome<Vec<Value>> {
        exprs.into_iter().map(|expr| self.evaluate(expr)).collect()
    }

    fn variable(&self, name: Word) -> Outcome<Value> {
        match self.variables().get(name.text) {
            Some(value) => Ok(value.clone()),
            None if self.variables().has_failed(name.text) => Err(Failure::AlreadyReported),
            None => Err(unknown_variable(name, self.variables()).into()),
        }
    }

    fn prefix(&mut self, operator: Word, operand: &Expr, span: Span) -> Outcome<Value> {
        match operator.text {
            "why" => self.why(operand),
            "explain" => self.explain(operand),
            "plot" => Ok(Value::View(self.plotted(operand)?.view(Shape::Plot))),
            "not" => self.not(operand),
            "where" => self.where_holds(operand),
            _ if let Some(problem) = unknown_infix(operator, operand, self.variables()) => Err(problem.into()),
            _ => self.operate(operator, [operand], span),
        }
    }

    fn schedule(&mut self, domain: &Expr, clauses: [&[Expr]; 2], span: Span) -> Outcome<Value> {
        if clauses.iter().all(|clause| clause.is_empty()) {
            return self.operate(Word { text: "schedule", span }, [domain], span);
        }
        let mut operands = vec![self.evaluate(domain)?];
        for clause in clauses {
            let mut united = Value::Map(Union::default());
            for expr in clause {
                let pair = [united, self.evaluate(expr)?];
                united = self.apply(Word { text: "union", span: expr.span }, &pair, expr.span)?;
            }
            operands.push(united);
        }
        self.apply(Word { text: "schedule respecting minimizing", span }, &operands, span)
    }

    /// Evaluates the operands and applies the operator. `span` is that of the whole operation.
    pub fn operate<'e>(
        &mut self,
        operator: Word,
        operands: impl IntoIterator<Item = &'e Expr>,
        span: Span,
    ) -> Outcome<Value> {
        if operator.text == "parse_file" {
            let operands = self.evaluate_all(operands)?;
            return parse_file(self.files(), &operands, span);
        }
        self.require(operator)?;
        let operands = self.evaluate_all(operands)?;
        self.apply(operator, &operands, span)
    }

    pub fn require(&self, operator: Word) -> Outcome<()> {
        if operators::rows(operator.text).is_empty() {
            return Err(unknown_operator(operator, self.variables(), false).into());
        }
        Ok(())
    }

    pub fn apply(&mut self, operator: Word, operands: &[Value], span: Span) -> Outcome<Value> {
        budget::check().at(operator.span)?;
        let Some((row, operands)) = operators::select(operator.text, operands).at(operator.span)? else {
            return self.apply_to_integer_points(operator, operands, span);
        };
        let traps = row.check.and_then(|check| check(&operands)).into_iter().chain(parameter_trap(&operands));
        self.warnings.extend(traps.map(|trap| Problem::new(operator.span, trap.message).with_help(trap.help)));
        let value = row.apply(&operands).at(operator.span)?;
        if let (Some(evidence), Some(explanation), Value::Boolean(verdict)) =
            (&mut self.evidence, row.explanation, &value)
        {
            let (text, operands) = (self.origin.source.slice(span).into(), operands.into_owned());
            evidence.push(Evidence { text, explanation, operands, verdict: *verdict, is_negated: false });
        }
        Ok(value)
    }

    /// The last resort: where iscc does so, a rational operand stands for its integer points.
    fn apply_to_integer_points(&mut self, operator: Word, operands: &[Value], span: Span) -> Outcome<Value> {
        self.require(operator)?;
        let points: Vec<_> = operands.iter().map(Value::integer_points).collect();
        if operators::select(operator.text, &points).at(operator.span)?.is_none() {
            operands.iter().try_for_each(operators::require_defined).at(operator.span)?;
            return Err(wrong_operands(operator, operands).into());
        }
        if !ROUNDING_OPERATORS.contains(&operator.text) {
            let problem = Problem::new(operator.span, format!("`{}` is not defined on rational points", operator.text));
            return Err(problem.with_help("write `integers` before the operand to take its integer points").into());
        }
        let warning = Problem::new(operator.span, "only the integer points of a rational operand count here");
        self.warnings.push(warning.with_help("write `integers` before it to say so"));
        self.apply(operator, &points, span)
    }
}

fn parameter_trap(operands: &[Value]) -> Option<Trap> {
    parameter_case(operands.first()?.as_union()?, operands.get(1)?.as_union()?)
}

fn item(list: &Value, index: &Int, span: Span) -> Outcome<Value> {
    let Value::List(items) = list else {
        return Err(
            Problem::new(span, format!("only a list has items, and this is {}", list.kind().described())).into()
        );
    };
    let found = index.to_i64().and_then(|index| items.get(usize::try_from(index).ok()?));
    found.cloned().ok_or_else(|| {
        let help = match items.len() {
            0 => "it is empty".into(),
            length => format!("its items are numbered from 0 to {}", length - 1),
        };
        Problem::new(span, format!("the list has no item {index}")).with_help(help).into()
    })
}
