//! What each kind of statement does. It computes its value first and only then changes anything, so a statement that
//! fails leaves variables and files as they were. In a loop or a block, those before it keep their effect.

use zpoly_notation::syntax::{Expr, ExprKind, Problem, Span, Statement, StatementKind, Word};
use zpoly_sets::budget;
use zpoly_sets::error::{Error, Stop};
use zpoly_sets::host;

use super::evaluation::{Echo, Evaluation, Script};
use super::failure::{At, Failure, Outcome};
use super::files::cannot;
use super::value::{Shape, Value};

const DEEPEST_SOURCE: usize = 64;

impl Evaluation<'_> {
    /// Runs the statements of a body, and gives the value that the last one returns.
    pub fn execute_all(&mut self, statements: &[Statement], echo: Echo) -> Outcome<Option<Value>> {
        statements.iter().try_fold(None, |_, statement| self.execute(statement, echo.min(Echo::Print)))
    }

    pub fn execute(&mut self, statement: &Statement, echo: Echo) -> Outcome<Option<Value>> {
        let span = statement.span;
        match &statement.kind {
            StatementKind::Expression(expr) => return self.answer(&self.resolved(expr)?, echo),
            StatementKind::Assign { name, value: expr } => {
                let value = self.evaluate(expr)?;
                // The last step may have passed a limit, and its value must not stay.
                budget::check().at(span)?;
                if self.variables().get(&name.text).is_none() && !host::current().has_room_for(0) {
                    return Err(Error::Stopped(Stop::Memory)).at(span);
                }
                self.evaluator.variables.assign(&name.text, value, expr, self.origin.source);
            }
            StatementKind::Define { name, parameters, body } => self.define(name, parameters, body)?,
            StatementKind::Print(expr) => self.evaluate(expr).and_then(|value| self.show(&value, None, span))?,
            // A warning may be the very reason why an assertion fails.
            StatementKind::Assert(expr) => self.assert(expr).inspect_err(|_| self.show_warnings())?,
            StatementKind::Write { path, value } => {
                self.evaluate(value).and_then(|it| self.write(path.word(), &it, span))?
            }
            StatementKind::Source(name) => self.source(name.word())?,
            StatementKind::For { variable, items, body } => {
                for item in self.items(items)? {
                    budget::check().at(items.span)?;
                    self.evaluator.variables.set(&variable.text, item);
                    self.without_evidence(|evaluation| evaluation.execute_all(body, echo))?;
                }
            }
            StatementKind::While { condition, body } => {
                while self.condition(condition, "while")? {
                    self.without_evidence(|evaluation| evaluation.execute_all(body, echo))?;
                }
            }
        }
        self.show_warnings();
        Ok(None)
    }

    /// Runs a statement that is just an expression.
    fn answer(&mut self, expr: &Expr, echo: Echo) -> Outcome<Option<Value>> {
        let value = match &*expr.kind {
            ExprKind::Prefix { operator, path: Some(name), operand } => {
                let drawing = self.drawing(operator.word(), operand)?;
                return self.write(name.word(), &drawing, expr.span).map(|()| None);
            }
            ExprKind::If { condition, then, otherwise } => {
                let branch = if self.condition(condition, "if")? { then } else { otherwise };
                self.execute_all(branch, echo)?
            }
            ExprKind::Chain { first, rest } if &*rest[0].0.text == "=" => {
                self.refuse_as_assignment(first)?;
                Some(self.evaluate(expr)?)
            }
            _ => self.value_if_any(expr)?,
        };
        self.show_warnings();
        match (value, echo) {
            (Some(value), Echo::Number)
                if !matches!(value, Value::Report(_) | Value::Explanation(_) | Value::View(_)) =>
            {
                self.show(&value, Some(&self.variables().next_result()), expr.span)?;
                self.evaluator.variables.add_result(value, expr, self.origin.source);
            }
            (Some(value), Echo::Print | Echo::Number) => self.show(&value, None, expr.span)?,
            (value, _) => return Ok(value),
        }
        Ok(None)
    }

    /// Fails for the `b` of `b = ...`, if there is no such variable.
    fn refuse_as_assignment(&mut self, left: &Expr) -> Outcome<()> {
        match &*left.kind {
            ExprKind::Name(name) if !name.starts_with('$') && !self.variables().knows(name) => {
                self.evaluator.variables.fail(name);
                let problem = Problem::new(left.span, format!("unknown variable `{name}`"));
                Err(problem.with_help(format!("`=` compares; to assign, write `{name} := ...`")).into())
            }
            _ => Ok(()),
        }
    }

    /// The contents of the file in `plot "file.svg" X`.
    fn drawing(&mut self, operator: Word, operand: &Expr) -> Outcome<Value> {
        self.require(operator)?;
        if operator.text != "plot" {
            return Err(Problem::new(operator.span, format!("`{}` takes no file name", operator.text)).into());
        }
        Ok(Value::View(self.plotted(operand)?.view(Shape::Drawing)))
    }

    fn show(&mut self, value: &Value, label: Option<&str>, span: Span) -> Outcome<()> {
        self.show_warnings();
        budget::check().at(span)?;
        if self.frontend.is_closed() {
            return Err(Failure::AlreadyReported);
        }
        if self.is_replay { Ok(()) } else { self.frontend.show(value, label).at(span) }
    }

    fn write(&mut self, name: Word, value: &Value, span: Span) -> Outcome<()> {
        self.show_warnings();
        budget::check().at(span)?;
        let contents = match value {
            _ if self.is_replay => return Ok(()),
            _ if let Some(file) = super::scop_files::as_c_file(name, value)? => return self.files().write(name, &file),
            Value::Scop(scop) => scop.jscop(),
            _ => self.frontend.file_contents(value).at(span)?,
        };
        self.files().write(name, &(contents + "\n"))
    }

    fn source(&mut self, name: Word) -> Outcome<()> {
        if self.is_replay {
            return Ok(());
        }
        let path = self.files().find(name)?;
        let mut file = host::current().open(&path).map_err(|error| cannot("read", name, &error))?;
        let identity = host::current().locate(&path).unwrap_or_else(|| path.clone());
        let evaluator = &mut *self.evaluator;
        if evaluator.sourced.contains(&identity) {
            return Err(Problem::new(name.span, format!("`{}` ends up sourcing itself", name.text)).into());
        }
        if evaluator.sourced.len() == DEEPEST_SOURCE {
            return Err(Problem::new(name.span, format!("`source` nests more than {DEEPEST_SOURCE} deep")).into());
        }
        evaluator.sourced.push(identity);
        let ended = evaluator.run(Script::in_file(name.text, &path), &mut file, self.frontend);
        evaluator.sourced.pop();
        ended.map(drop).map_err(|error| cannot("read", name, &error).into())
    }
}
