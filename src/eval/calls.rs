//! `f(a, ...)`: a script's function, an application, or an operator's call form.

use std::sync::Arc;

use zpoly_notation::prose::counted;
use zpoly_notation::syntax::{Expr, ExprKind, Problem, Span, Symbol, Word};
use zpoly_sets::budget;
use zpoly_sets::host;

use super::evaluation::{Evaluation, Origin};
use super::failure::{At, Failure, Outcome};
use super::message::Severity;
use super::operators;
use super::procedure::Procedure;
use super::suggest::unknown_operator;
use super::value::{Kind, Value};

/// How deep calls may nest.
const DEEPEST_CALL: usize = 1000;

impl Evaluation<'_> {
    pub fn define(&mut self, name: &Symbol, parameters: &Arc<[Symbol]>, body: &Expr) -> Outcome<()> {
        if self.variables().is_in_function() {
            let problem = Problem::new(name.span, "a function cannot be defined inside a function");
            return Err(problem.with_help("define it before this one, and pass it what it needs").into());
        }
        let Origin { source, window, folder } = self.origin;
        let procedure = Procedure {
            name: name.text.clone(),
            parameters: parameters.clone(),
            body: body.clone(),
            source: source.clone(),
            window: window.up_to(body.span.end),
            folder: folder.map(Into::into),
        };
        self.evaluator.variables.set(&name.text, Value::Procedure(procedure.into()));
        Ok(())
    }

    /// The value of a call, if it has one.
    pub fn call(&mut self, callee: &Expr, arguments: &[Expr], span: Span) -> Outcome<Option<Value>> {
        if let ExprKind::Name(name) = &*callee.kind
            && !self.variables().knows(name)
        {
            return self.call_operator(Word { text: name, span: callee.span }, arguments, span).map(Some);
        }
        let applied = self.evaluate(callee)?;
        match (&applied, arguments) {
            (Value::Procedure(procedure), _) => self.call_procedure(procedure, arguments, span),
            (_, [argument]) => {
                let operands = [applied, self.evaluate(argument)?];
                let image = self.apply(Word { text: "()", span }, &operands, span);
                image.map(Some).map_err(|failure| self.with_space_hint(failure, callee, &operands[0]))
            }
            _ if matches!(
                applied.flagged().unwrap_or(&applied).kind(),
                Kind::Polynomial | Kind::Fold | Kind::Quotient
            ) =>
            {
                let function = applied.flagged().unwrap_or(&applied).clone();
                let operands = [function, self.evaluate(&Expr::new(ExprKind::List(arguments.to_vec()), span))?];
                self.apply(Word { text: "evaluate", span }, &operands, span).map(Some)
            }
            _ => Err(Problem::new(span, format!("a value applies to one argument, not {}", arguments.len())).into()),
        }
    }

    fn call_operator(&mut self, operator: Word, arguments: &[Expr], span: Span) -> Outcome<Value> {
        let rows = operators::rows(operator.text);
        if rows.is_empty() && operator.text != "parse_file" {
            return Err(unknown_operator(operator, self.variables(), true).into());
        }
        // `length (1, 2, 3)` has one operand, and so has `max(1, 2, 3)`.
        let takes_list = rows.iter().any(|row| row.operands == [Kind::List]);
        if takes_list && !rows.iter().any(|row| row.operands.len() == arguments.len()) {
            return self.operate(operator, [&Expr::new(ExprKind::List(arguments.to_vec()), span)], span);
        }
        self.operate(operator, arguments, span)
    }

    /// `empty(M^-1)(S)` applies what `empty` gives, which is rarely what was meant.
    fn with_space_hint(&self, failure: Failure, callee: &Expr, applied: &Value) -> Failure {
        match (failure, &*callee.kind) {
            (Failure::Problem(problem), ExprKind::Call { callee: operator, arguments })
                if let (ExprKind::Name(word), [operand]) = (&*operator.kind, &arguments[..])
                    && !self.variables().knows(word)
                    && operators::rows("()").iter().all(|row| row.operands[0] != applied.kind()) =>
            {
                let (operand, rest) =
                    (self.text(operand.span), self.text(Span::new(callee.span.end, problem.span.end)));
                let help = format!(
                    "`{word}(...)` without a space is a call, and comes first; write `{word} ({operand}){rest}`"
                );
                problem.with_help(help).into()
            }
            (failure, _) => failure,
        }
    }

    fn call_procedure(&mut self, procedure: &Procedure, arguments: &[Expr], span: Span) -> Outcome<Option<Value>> {
        let Procedure { name, parameters, body, source, window, folder } = procedure;
        budget::check().at(span)?;
        if arguments.len() != parameters.len() {
            let message = format!("`{name}` takes {}, not {}", counted(parameters.len(), "argument"), arguments.len());
            return Err(Problem::new(span, message)
                .with_help(format!("it is defined as `{}`", procedure.signature(name)))
                .into());
        }
        if self.variables().calls() >= DEEPEST_CALL {
            let problem = Problem::new(span, format!("calls are nested more than {DEEPEST_CALL} deep"));
            return Err(problem.with_help("end the recursion with an `if`, or write a loop").into());
        }
        let bind = |(parameter, argument): (&Symbol, _)| Ok((parameter.text.clone(), self.evaluate(argument)?));
        let locals = parameters.iter().zip(arguments).map(bind).collect::<Outcome<_>>()?;
        let caller = self.evaluator.variables.enter_function(locals);
        let evidence = self.evidence.take();
        let mut inner = Evaluation { evidence, ..self.inner(Origin { source, window, folder: folder.as_deref() }) };
        let outcome = host::run(&host::current(), || inner.value_if_any(body));
        if outcome.is_ok() {
            inner.show_warnings();
        }
        self.evidence = inner.evidence;
        self.evaluator.variables.return_to(caller);
        outcome.map_err(|failure| {
            let mut message = match failure {
                Failure::Problem(problem) => Box::new(window.message(Severity::Error, problem)),
                Failure::Placed(message) => message,
                Failure::AlreadyReported => return failure,
            };
            message.add_call(name, self.origin.window.place(span));
            Failure::Placed(message)
        })
    }
}
