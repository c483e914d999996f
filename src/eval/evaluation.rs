//! The state of a session, and of the statement that it is running.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use zpoly_notation::resolve;
use zpoly_notation::syntax::{Expr, Problem, Source, Span};

use super::failure::Outcome;
use super::files::Files;
use super::frontend::Frontend;
use super::message::{Severity, Window};
use super::operators::Explanation;
use super::value::Value;
use super::variables::Variables;

/// A statement shows no more warnings than this, however often it loops.
const MOST_WARNINGS: usize = 10;

/// The state that statements share.
#[derive(Default)]
pub struct Evaluator {
    pub variables: Variables,
    /// Makes `read`, `write` and `source` errors.
    forbids_files: bool,
    /// How `read` and `parse_file` read C.
    pub c_options: zpoly_scop::from_c::Options,
    /// The scripts that `source` is running, outermost first.
    pub(super) sourced: Vec<PathBuf>,
    /// The warnings that the current statement has shown.
    pub(super) warned: Vec<Problem>,
}

impl Evaluator {
    pub fn new(forbids_files: bool) -> Evaluator {
        Evaluator { forbids_files, ..Evaluator::default() }
    }
}

/// Where statements come from.
#[derive(Clone, Copy)]
pub struct Script<'a> {
    /// The name in messages.
    pub name: &'a str,
    /// Where `read` and `source` look after the working folder.
    pub folder: Option<&'a Path>,
    /// Whether results become `$0`, `$1`, ... and `_`.
    pub numbers_results: bool,
}

impl<'a> Script<'a> {
    pub fn named(name: &'a str) -> Script<'a> {
        Script { name, folder: None, numbers_results: false }
    }

    pub fn in_file(name: &'a str, path: &'a Path) -> Script<'a> {
        Script { folder: path.parent(), ..Script::named(name) }
    }
}

/// What becomes of the value of a statement that is just an expression.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum Echo {
    /// It may be the value of a block or a function.
    Return,
    Print,
    /// It is printed, and becomes `$0`, `$1`, ... and `_`.
    Number,
}

/// Where a syntax tree comes from.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub source: &'a Arc<Source>,
    /// Finds the file and the line of a span.
    pub window: &'a Window,
    /// Where `read` and `source` look after the working folder.
    pub folder: Option<&'a Path>,
}

/// One test that an expression made on the way to its value.
pub struct Evidence {
    /// The test as it is written.
    pub text: String,
    pub explanation: Explanation,
    pub operands: Vec<Value>,
    pub verdict: bool,
    /// Whether it stands under a `not`.
    pub is_negated: bool,
}

/// The evaluation of one statement, or of one call of a function.
pub struct Evaluation<'a> {
    pub evaluator: &'a mut Evaluator,
    pub frontend: &'a mut dyn Frontend,
    pub origin: Origin<'a>,
    /// Those that are not shown yet. A mistake gets one message, so they wait for their statement's success.
    pub warnings: Vec<Problem>,
    /// The tests made so far, while `assert` or `why` collects them.
    pub evidence: Option<Vec<Evidence>>,
    /// Whether `why` is evaluating something for the second time, which must have no effect.
    pub is_replay: bool,
}

impl<'a> Evaluation<'a> {
    pub fn new(evaluator: &'a mut Evaluator, frontend: &'a mut dyn Frontend, origin: Origin<'a>) -> Evaluation<'a> {
        Evaluation { evaluator, frontend, origin, warnings: Vec::new(), evidence: None, is_replay: false }
    }

    /// An evaluation, on behalf of this one, of a tree from `origin`.
    pub fn inner<'b>(&'b mut self, origin: Origin<'b>) -> Evaluation<'b> {
        Evaluation { is_replay: self.is_replay, ..Evaluation::new(self.evaluator, self.frontend, origin) }
    }

    pub fn variables(&self) -> &Variables {
        &self.evaluator.variables
    }

    pub fn files(&self) -> Files<'_> {
        let Evaluator { forbids_files, c_options, .. } = &*self.evaluator;
        Files { forbidden: *forbids_files, folder: self.origin.folder, c_options }
    }

    /// The statement's text at `span`.
    pub fn text(&self, span: Span) -> &'a str {
        self.origin.source.slice(span)
    }

    /// `expr` in the shape that the present variables give it.
    pub fn resolved(&self, expr: &Expr) -> Outcome<Expr> {
        Ok(resolve(expr, self.origin.source, &|name| self.variables().knows(name))?)
    }

    pub fn show_warnings(&mut self) {
        for warning in self.warnings.drain(..) {
            let warned = &mut self.evaluator.warned;
            if !self.is_replay && warned.len() < MOST_WARNINGS && !warned.contains(&warning) {
                warned.push(warning.clone());
                self.frontend.report(self.origin.window.message(Severity::Warning, warning));
            }
        }
    }

    /// Runs `work`, whose tests are no evidence for the statement's verdict.
    pub fn without_evidence<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let evidence = self.evidence.take();
        let outcome = work(self);
        self.evidence = evidence;
        outcome
    }
}
