//! Running statements from a program.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use zpoly_notation::is_unfinished;
use zpoly_sets::budget;
use zpoly_sets::host::{self, Host};

use super::limit::limited;
use super::{Error, Value, Warning};
use crate::eval::{self, Evaluator, Frontend, Message, Script, Severity};
use crate::help;
use crate::render::{Format, Style, Transcript, scop_report};

/// Runs statements in iscc's language, and keeps their variables from one call to the next.
///
/// ```
/// let mut calculator = zpoly::Calculator::new();
/// calculator.run("Next := { [i] -> [i + 1] };")?;
/// assert_eq!(calculator.run("(Next^3)({ [4] }) = { [7] }; 6 * 7;")?, "True\n42\n");
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Default)]
pub struct Calculator {
    evaluator: Evaluator,
    /// `None` is the default host.
    host: Option<Arc<dyn Host>>,
    style: Style,
    warnings: Vec<Warning>,
}

impl Calculator {
    /// A calculator with no variables.
    pub fn new() -> Calculator {
        Calculator::default()
    }

    /// A calculator in which `read`, `write` and `source` are errors.
    pub fn without_files() -> Calculator {
        Calculator { evaluator: Evaluator::new(true), ..Calculator::default() }
    }

    /// A calculator that gets its files, its threads and the word to stop from `host`.
    pub fn with_host(host: Arc<dyn Host>) -> Calculator {
        Calculator { host: Some(host), ..Calculator::default() }
    }

    /// Chooses how results are printed and written. The default is [`Format::Isl`].
    pub fn set_format(&mut self, format: Format) {
        self.style.format = format;
    }

    fn host(&self) -> Arc<dyn Host> {
        self.host.clone().map_or_else(host::current, limited)
    }

    /// Whether the text stops in the middle of a statement, so that a prompt should ask for more.
    pub fn is_unfinished(statements: &str) -> bool {
        is_unfinished(statements)
    }

    /// Runs the statements and returns what they print, each result followed by a newline.
    ///
    /// # Errors
    ///
    /// Stops at the first statement that fails. Those before it have taken effect.
    pub fn run(&mut self, statements: &str) -> Result<String, Error> {
        self.run_listening(statements, None)
    }

    /// Runs the statements and returns the last value that they show, if they show any.
    ///
    /// ```
    /// let mut calculator = zpoly::Calculator::new();
    /// calculator.define("n", 10);
    /// let count = calculator.evaluate("S := { [i, j] : 0 <= j <= i < n }; card S")?.unwrap();
    /// assert_eq!(zpoly::Number::try_from(count)?, 55);
    /// # Ok::<(), zpoly::Error>(())
    /// ```
    pub fn evaluate(&mut self, statements: &str) -> Result<Option<Value>, Error> {
        let mut last = None;
        self.for_each_result(statements, |value| last = Some(value))?;
        Ok(last)
    }

    /// Runs the statements, and calls `show` with each value that they show, up to the first error.
    pub fn for_each_result(&mut self, statements: &str, mut show: impl FnMut(Value)) -> Result<(), Error> {
        self.run_listening(statements, Some(&mut show)).map(drop)
    }

    fn run_listening(&mut self, statements: &str, show: Option<&mut dyn FnMut(Value)>) -> Result<String, Error> {
        let mut listener = Listener { transcript: Transcript::new(self.style), show, warnings: Vec::new() };
        self.evaluator.variables.start_round();
        let ended = host::run(&self.host(), || {
            self.evaluator.run(Script::named("<input>"), &mut statements.as_bytes(), &mut listener)
        });
        self.evaluator.variables.forget_failures();
        self.warnings = listener.warnings;
        match (listener.transcript.error, ended) {
            (Some(message), _) => Err(Error::placed(message)),
            (None, Err(error)) => Err(Error::invalid(format!("cannot read the statements: {error}"))),
            (None, Ok(_)) => Ok(listener.transcript.printed),
        }
    }

    /// The warnings of the last run.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// What `:help` says in a session, as plain text: on an operator, on a name from isl or islpy,
    /// or on some words to search for. No topic gives a tour.
    ///
    /// # Errors
    ///
    /// Fails if nothing is found.
    pub fn help(&self, topic: &str) -> Result<String, Error> {
        let page = host::run(&self.host(), || help::page(topic, self.style)).map_err(Error::unplaced)?;
        Ok(help::lay_out(&page, 80, str::to_owned, str::to_owned))
    }

    /// What `zpoly scop` prints for a variable that holds a SCoP: accesses, dependences, parallel
    /// loops and dead code.
    ///
    /// # Errors
    ///
    /// Fails if the variable holds no SCoP, or if the host stops the analysis.
    pub fn scop_report(&self, name: &str) -> Result<String, Error> {
        let Some(eval::Value::Scop(scop)) = self.evaluator.variables.get(name) else {
            return Err(Error::invalid(format!("the variable `{name}` holds no SCoP")));
        };
        host::run(&self.host(), || budget::catch(|| scop_report(name, scop, self.style))?).map_err(Error::unplaced)
    }

    /// Binds a variable.
    pub fn define(&mut self, name: &str, value: impl Into<Value>) {
        self.evaluator.variables.set(name, value.into().0);
    }

    /// The variable's value.
    pub fn get(&self, name: &str) -> Option<Value> {
        self.evaluator.variables.get(name).cloned().map(Value)
    }

    /// The names of the variables, in order.
    pub fn variables(&self) -> Vec<&str> {
        self.evaluator.variables.sorted().into_iter().map(|(name, _)| name).collect()
    }

    /// The names of the variables that have been bound since the last run began, in order.
    pub fn changed_variables(&self) -> Vec<&str> {
        self.variables().into_iter().filter(|name| self.evaluator.variables.is_recent(name)).collect()
    }
}

impl fmt::Debug for Calculator {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Calculator").field("variables", &self.variables()).finish()
    }
}

/// A transcript that also keeps the warnings, and may hand the values on where it would print them.
struct Listener<'a> {
    transcript: Transcript,
    show: Option<&'a mut dyn FnMut(Value)>,
    warnings: Vec<Warning>,
}

impl Frontend for Listener<'_> {
    fn show(&mut self, value: &eval::Value, label: Option<&str>) -> zpoly_sets::error::Result<()> {
        let Some(show) = &mut self.show else { return self.transcript.show(value, label) };
        show(Value(value.clone()));
        Ok(())
    }

    fn file_contents(&self, value: &eval::Value) -> zpoly_sets::error::Result<String> {
        self.transcript.file_contents(value)
    }

    fn report(&mut self, message: Message) {
        match message.severity {
            Severity::Warning => self.warnings.push(Warning(message)),
            Severity::Error => self.transcript.report(message),
        }
    }

    fn statement_ends(&mut self) -> ControlFlow<()> {
        self.transcript.statement_ends()
    }
}
