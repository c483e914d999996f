//! What each kind of statement does. It first computes an [`Effect`], and only then changes
//! anything, so a statement that fails leaves variables and files as they were.

use super::expression::Evaluation;
use super::failure::{At, Outcome};
use super::files::{Files, cannot};
use super::script::Script;
use super::value::Value;
use super::{Evaluator, Frontend};
use crate::budget;
use crate::error::Error;
use crate::host;
use crate::notation::syntax::{Expr, ExprKind, Problem, Span, Statement, StatementKind, Word};
use crate::notation::{StatementText, parse_statement};

const DEEPEST_SOURCE: usize = 64;

enum Effect<'a> {
    Nothing,
    Assign {
        name: &'a str,
        value: Value,
        definition: Span,
    },
    /// The value of an expression statement, which a session numbers.
    Answer(Value),
    Print(Value),
    Write(Word<'a>, Value),
    Source(Word<'a>),
}

impl Evaluator {
    pub(super) fn execute(
        &mut self,
        script: Script,
        text: &StatementText,
        frontend: &mut dyn Frontend,
        warn: &mut dyn FnMut(&mut dyn Frontend, Vec<Problem>),
    ) -> Outcome<()> {
        let mut statement = parse_statement(text, &|name| self.variables.knows(name))?;
        if let Some(name) = self.mistaken_assignment(&statement) {
            self.variables.fail(name.text);
            let help = format!("`=` compares; to assign, write `{} := ...`", name.text);
            return Err(Problem::new(name.span, format!("unknown variable `{}`", name.text)).with_help(help).into());
        }
        let c_options = self.c_options.clone();
        let files = Files { forbidden: self.forbids_files, folder: script.folder, c_options: &c_options };
        let mut evaluation = Evaluation::new(&self.variables, files, text);
        evaluation.warnings = std::mem::take(&mut statement.warnings);
        let effect = evaluation.effect(&statement);
        // A mistake gets one message, but a warning may be the very reason why an assertion fails.
        if effect.is_ok() || matches!(statement.kind, StatementKind::Assert(_)) {
            warn(frontend, evaluation.warnings);
        }
        let effect = effect?;
        // The last step may have passed a limit, and its value must not stay.
        budget::check().at(statement.span)?;
        match effect {
            Effect::Nothing => {}
            Effect::Assign { name, .. } if self.variables.get(name).is_none() && !host::current().has_room_for(0) => {
                return Err(Error::Stopped(budget::Stop::Memory)).at(statement.span);
            }
            Effect::Assign { name, value, definition } => self.variables.assign(name, value, text.slice(definition)),
            Effect::Answer(value) if script.numbers_results && !matches!(value, Value::Report(_) | Value::View(_)) => {
                frontend.show(&value, Some(&self.variables.next_result())).at(statement.span)?;
                self.variables.add_result(value, text.slice(statement.span));
            }
            Effect::Answer(value) | Effect::Print(value) => frontend.show(&value, None).at(statement.span)?,
            Effect::Write(name, Value::Scop(scop)) => files.write(name, &(scop.jscop() + "\n"))?,
            Effect::Write(name, value) => {
                files.write(name, &(frontend.file_contents(&value).at(statement.span)? + "\n"))?
            }
            Effect::Source(name) => self.source(name, files, frontend)?,
        }
        Ok(())
    }

    /// The `b` of `b = ...`, if there is no such variable.
    fn mistaken_assignment<'a>(&self, statement: &Statement<'a>) -> Option<Word<'a>> {
        let StatementKind::Expression(Expr { kind: ExprKind::Chain { first, rest }, .. }) = &statement.kind else {
            return None;
        };
        let ExprKind::Name(text) = first.kind else { return None };
        let is_mistaken = rest.first()?.0.text == "=" && !text.starts_with('$') && !self.variables.knows(text);
        is_mistaken.then_some(Word { text, span: first.span })
    }

    fn source(&mut self, name: Word, files: Files, frontend: &mut dyn Frontend) -> Outcome<()> {
        let path = files.find(name)?;
        let mut file = host::current().open(&path).map_err(|error| cannot("read", name, &error))?;
        let identity = host::current().locate(&path).unwrap_or_else(|| path.clone());
        if self.sourced.contains(&identity) {
            return Err(Problem::new(name.span, format!("`{}` ends up sourcing itself", name.text)).into());
        }
        if self.sourced.len() == DEEPEST_SOURCE {
            return Err(Problem::new(name.span, format!("`source` nests more than {DEEPEST_SOURCE} deep")).into());
        }
        self.sourced.push(identity);
        let ended = self.run(Script::in_file(name.text, &path), &mut file, frontend);
        self.sourced.pop();
        ended.map(drop).map_err(|error| cannot("read", name, &error).into())
    }
}

impl Evaluation<'_> {
    fn effect<'s>(&mut self, statement: &Statement<'s>) -> Outcome<Effect<'s>> {
        Ok(match &statement.kind {
            StatementKind::Assign { name, value } => {
                Effect::Assign { name: name.text, value: self.evaluate(value)?, definition: value.span }
            }
            StatementKind::Expression(Expr {
                kind: ExprKind::Prefix { operator, path: Some(name), operand }, ..
            }) => Effect::Write(*name, self.drawing(*operator, operand)?),
            StatementKind::Expression(expr) => Effect::Answer(self.evaluate(expr)?),
            StatementKind::Print(expr) => Effect::Print(self.evaluate(expr)?),
            StatementKind::Assert(expr) => self.assert(expr).map(|()| Effect::Nothing)?,
            StatementKind::Write { path, value } => Effect::Write(*path, self.evaluate(value)?),
            StatementKind::Source(name) => Effect::Source(*name),
            StatementKind::Codegen { input, using, assuming } => {
                let text = match (using, assuming) {
                    (None, None) => "codegen",
                    (Some(_), None) => "codegen using",
                    (None, Some(_)) => "codegen assuming",
                    (Some(_), Some(_)) => "codegen using assuming",
                };
                let operands = [input].into_iter().chain(using.as_deref()).chain(assuming.as_deref());
                Effect::Print(self.operate(Word { text, span: statement.span }, operands, statement.span)?)
            }
        })
    }
}
