//! Evaluates expressions. Every operator goes through the operator table.

use super::explain::Evidence;
use super::failure::{At, Failure, Outcome};
use super::files::Files;
use super::operators;
use super::suggest::{bare_parameter, unknown_infix, unknown_operator, unknown_variable, wrong_operands};
use super::traps::{Trap, parameter_case, usual_precedence};
use super::value::{Shape, Value};
use super::variables::Variables;
use crate::budget;
use crate::notation::StatementText;
use crate::notation::reader::{read_literal, read_matrix, read_tree};
use crate::notation::syntax::{Expr, ExprKind, Flow, Problem, Span, Word};
use crate::num::Int;
use crate::set::Union;

/// Lists nest no deeper than this, and hold no more items in all, so that walking one is safe.
const DEEPEST_LIST: usize = 200;
const LARGEST_LIST: usize = 1_000_000;

/// The evaluation of one statement's expressions.
pub struct Evaluation<'a> {
    pub variables: &'a Variables,
    pub files: Files<'a>,
    pub statement: &'a StatementText,
    pub warnings: Vec<Problem>,
    /// The tests made so far, while `assert` or `why` collects them.
    pub evidence: Option<Vec<Evidence>>,
}

impl<'a> Evaluation<'a> {
    pub fn new(variables: &'a Variables, files: Files<'a>, statement: &'a StatementText) -> Evaluation<'a> {
        Evaluation { variables, files, statement, warnings: Vec::new(), evidence: None }
    }

    /// The statement's text at `span`.
    pub fn text(&self, span: Span) -> &'a str {
        self.statement.slice(span)
    }

    pub fn evaluate(&mut self, expr: &Expr) -> Outcome<Value> {
        let here = |text| Word { text, span: expr.span };
        match &expr.kind {
            ExprKind::Integer(integer) => Ok(Value::Integer(integer.clone())),
            ExprKind::Boolean(boolean) => Ok(Value::Boolean(*boolean)),
            ExprKind::String(text) => Ok(Value::String((*text).into())),
            ExprKind::Name(name) => self.variable(Word { text: name, span: expr.span }),
            ExprKind::Literal(literal) => {
                self.with_constants(literal.span, |it| read_literal(literal, it)).map(Value::from)
            }
            ExprKind::Matrix(numbers) => self.with_constants(numbers.span, |_| read_matrix(*numbers)).map(Value::from),
            ExprKind::Tree(tree) => self.with_constants(tree.span, |it| read_tree(tree, it)).map(Value::Tree),
            ExprKind::Read(name) => self.read(*name),
            ExprKind::List(items) => self.list(items, expr.span),
            ExprKind::Index { list, index } => item(&self.evaluate(list)?, index, expr.span),
            ExprKind::Chain { first, rest } => self.chain(first, rest),
            ExprKind::Prefix { operator: Word { text: "why", .. }, operand, .. } => self.why(operand),
            ExprKind::Prefix { operator, operand, .. }
                if let Some(problem) = unknown_infix(*operator, operand, self.variables) =>
            {
                Err(problem.into())
            }
            ExprKind::Prefix { operator, path: None, operand } => self.operate(*operator, [&**operand], expr.span),
            ExprKind::Prefix { operator, path: Some(_), .. } => {
                Err(Problem::new(expr.span, format!("`{}` with a file name is no value", operator.text)).into())
            }
            ExprKind::Call { callee, arguments } => self.call(callee, arguments, expr.span),
            ExprKind::Power { base, exponent } => self.operate(here("^"), [&**base, exponent], expr.span),
            ExprKind::Closure(base) => self.operate(here("^+"), [&**base], expr.span),
            ExprKind::Flow(flow) => self.flow(flow, expr.span),
            ExprKind::Schedule { domain, respecting, minimizing } => {
                self.schedule(domain, [respecting, minimizing], expr.span)
            }
        }
    }

    fn variable(&self, name: Word) -> Outcome<Value> {
        match self.variables.get(name.text) {
            Some(value) => Ok(value.clone()),
            None if self.variables.has_failed(name.text) => Err(Failure::AlreadyReported),
            None => Err(unknown_variable(name, self.variables).into()),
        }
    }

    fn list(&mut self, items: &[Expr], span: Span) -> Outcome<Value> {
        let list = Value::List(items.iter().map(|item| self.evaluate(item)).collect::<Outcome<_>>()?);
        if !is_within_limits(&list, DEEPEST_LIST, &mut { LARGEST_LIST }) {
            let limits = format!("a list may nest {DEEPEST_LIST} deep and hold {LARGEST_LIST} items in all");
            return Err(Problem::new(span, "the list is too large").with_help(limits).into());
        }
        Ok(list)
    }

    /// Applies binary operators from left to right, and warns where custom would not.
    pub fn chain(&mut self, first: &Expr, rest: &[(Word, Expr)]) -> Outcome<Value> {
        let mut value = self.evaluate(first).map_err(|failure| bare_parameter(failure, first, rest))?;
        let mut previous: Option<Word> = None;
        for run in rest.chunk_by(|(a, _), (b, _)| is_union(*a) && is_union(*b)) {
            let (operator, operand) = &run[0];
            let span = first.span.to(operand.span);
            let surprise = previous.and_then(|previous| order_trap(previous, *operator));
            let follows_test = matches!(value, Value::Boolean(_));
            let operands = run.iter().map(|(_, operand)| self.evaluate(operand)).collect::<Outcome<_>>()?;
            value = match (self.apply_each(value, run, operands, span), surprise) {
                // `a = b + c` adds to a boolean, and the order is the cause.
                (Err(Failure::Problem(problem)), Some(surprise)) if follows_test => {
                    let help = format!("{}:\n{}", surprise.message, surprise.help.unwrap_or_default());
                    return Err(problem.with_help(help).into());
                }
                (result, surprise) => {
                    self.warnings.extend(surprise);
                    result?
                }
            };
            previous = Some(*operator);
        }
        Ok(value)
    }

    /// Applies one operator, or a run of unions. Sets or maps are united in pairs, round after
    /// round, since going from left to right would copy the growing result once an operand.
    fn apply_each(&mut self, first: Value, run: &[(Word, Expr)], operands: Vec<Value>, span: Span) -> Outcome<Value> {
        let is_associative = first.as_union().is_some() && operands.iter().all(|other| other.kind() == first.kind());
        let mut steps: Vec<_> = run.iter().map(|(operator, _)| *operator).zip(operands).collect();
        while is_associative && steps.len() > 2 {
            let mut round = std::mem::take(&mut steps).into_iter();
            while let Some((outer, left)) = round.next() {
                steps.push(match round.next() {
                    Some((inner, right)) => (outer, self.apply(inner, &[left, right], span)?),
                    None => (outer, left),
                });
            }
        }
        steps.into_iter().try_fold(first, |left, (operator, right)| self.apply(operator, &[left, right], span))
    }

    /// `f(x)` applies a value. If `f` is no variable, it is an operator's call form.
    fn call(&mut self, callee: &Expr, arguments: &[Expr], span: Span) -> Outcome<Value> {
        match (&callee.kind, arguments) {
            (ExprKind::Name("why"), [operand]) if !self.variables.knows("why") => self.why(operand),
            (ExprKind::Name(name), _) if !self.variables.knows(name) => {
                let operator = Word { text: name, span: callee.span };
                if operators::rows(name).is_empty() && *name != "parse_file" {
                    return Err(unknown_operator(operator, self.variables, true).into());
                }
                self.operate(operator, arguments, span)
            }
            (_, [argument]) => self.operate(Word { text: "()", span }, [callee, argument], span),
            _ => {
                self.evaluate(callee)?;
                Err(Problem::new(span, format!("a value applies to one argument, not {}", arguments.len())).into())
            }
        }
    }

    fn flow(&mut self, flow: &Flow, span: Span) -> Outcome<Value> {
        let text = match (&flow.last, &flow.any) {
            (Some(_), Some(_)) => "last any before under",
            (Some(_), None) => "last before under",
            (None, _) => "any before under",
        };
        let operands = flow.last.iter().chain(&flow.any).chain([&flow.before, &flow.under]);
        self.operate(Word { text, span }, operands, span)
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
        operands: impl IntoIterator<Item = &'e Expr<'e>>,
        span: Span,
    ) -> Outcome<Value> {
        let reads_c = operator.text == "parse_file";
        if !reads_c {
            self.require(operator)?;
        }
        let operands: Vec<_> = operands.into_iter().map(|operand| self.evaluate(operand)).collect::<Outcome<_>>()?;
        if reads_c {
            return super::scop_files::parse_file(self.files, &operands, span);
        }
        self.apply(operator, &operands, span)
    }

    fn require(&self, operator: Word) -> Outcome<()> {
        if operators::rows(operator.text).is_empty() {
            return Err(unknown_operator(operator, self.variables, false).into());
        }
        Ok(())
    }

    fn apply(&mut self, operator: Word, operands: &[Value], span: Span) -> Outcome<Value> {
        budget::check().at(operator.span)?;
        let Some((row, operands)) = operators::select(operator.text, operands).at(operator.span)? else {
            return self.apply_to_integer_points(operator, operands, span);
        };
        let traps = row.check.and_then(|check| check(&operands)).into_iter().chain(parameter_trap(&operands));
        self.warnings.extend(traps.map(|trap| Problem::new(operator.span, trap.message).with_help(trap.help)));
        let value = (row.run)(&operands).at(operator.span)?;
        if let (Some(evidence), Some(explanation), Value::Boolean(verdict)) =
            (&mut self.evidence, row.explanation, &value)
        {
            evidence.push(Evidence { span, explanation, operands: operands.into_owned(), verdict: *verdict });
        }
        Ok(value)
    }

    /// The last resort: as in iscc, a rational operand stands for its integer points.
    fn apply_to_integer_points(&mut self, operator: Word, operands: &[Value], span: Span) -> Outcome<Value> {
        self.require(operator)?;
        let points: Vec<_> = operands.iter().map(Value::integer_points).collect();
        if operators::select(operator.text, &points).at(operator.span)?.is_none() {
            return Err(wrong_operands(operator, operands).into());
        }
        let warning = Problem::new(operator.span, "only the integer points of a rational operand count here");
        self.warnings.push(warning.with_help("write `integers` before it to say so"));
        self.apply(operator, &points, span)
    }

    /// The contents of the file in `plot "file.svg" X`.
    pub fn drawing(&mut self, operator: Word, operand: &Expr) -> Outcome<Value> {
        self.require(operator)?;
        if operator.text != "plot" {
            return Err(Problem::new(operator.span, format!("`{}` takes no file name", operator.text)).into());
        }
        Ok(Value::View(self.evaluate(operand)?.view(Shape::Drawing)))
    }
}

pub fn is_union(operator: Word) -> bool {
    matches!(operator.text, "+" | "union")
}

fn parameter_trap(operands: &[Value]) -> Option<Trap> {
    parameter_case(operands.first()?.as_union()?, operands.get(1)?.as_union()?)
}

fn order_trap(earlier: Word, later: Word) -> Option<Problem> {
    (usual_precedence(earlier.text)? < usual_precedence(later.text)?).then(|| {
        let (first, second) = (earlier.text, later.text);
        Problem::new(later.span, format!("`{first}` is applied before `{second}`, as operators go from left to right"))
            .with_help(format!("write `a {first} (b {second} c)` or `(a {first} b) {second} c` to say which you mean"))
    })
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

fn is_within_limits(value: &Value, depth: usize, room: &mut usize) -> bool {
    let Value::List(items) = value else { return true };
    let Some(left) = room.checked_sub(items.len()).filter(|_| depth > 0) else { return false };
    *room = left;
    items.iter().all(|item| is_within_limits(item, depth - 1, room))
}
