//! The variables of a session.

mod journal;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use zpoly_notation::syntax::{Expr, ExprKind, Source, Span};
use zpoly_sets::sorting::Sorting;

use super::value::Value;
pub use journal::Journal;

#[derive(Default)]
pub struct Variables {
    bindings: FxHashMap<Box<str>, Binding>,
    /// Names that lack a value because their assignment failed. Using one is no new mistake.
    failed: FxHashSet<Box<str>>,
    /// How many results have been numbered.
    results: usize,
    /// Each binding notes the round in which it was made.
    round: usize,
    /// How many definitions have been kept.
    definitions: usize,
    frame: Frame,
    journal: Option<Journal>,
    /// The journals of the last statements, if they are kept for `:undo`.
    steps: Option<Vec<Journal>>,
}

struct Binding {
    value: Value,
    definition: Option<Arc<Definition>>,
    /// Where the literal stands that gave the value. `explain` quotes its constraints.
    literal: Option<(Arc<Source>, Span)>,
    round: usize,
}

/// Where an empty set came from. The value itself has no constraints left to tell `why` about.
pub struct Definition {
    /// The right side of the assignment.
    pub expr: Expr,
    pub source: Arc<Source>,
    /// The variables that it mentions, as they were then.
    pub scope: Locals,
    /// A later definition has a greater number.
    number: usize,
}

/// Names with their values. The later of two equal names hides the earlier.
pub type Locals = Vec<(Arc<str>, Value)>;

/// The variables of the running function and of the comprehensions in it. They hide the session's.
#[derive(Default)]
pub struct Frame {
    locals: Locals,
    /// Whether an assignment makes a local variable.
    is_function: bool,
    /// Whether a statement is running.
    is_in_statement: bool,
    /// How many calls are running.
    calls: usize,
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<&Value> {
        let local = self.local(name).map(|position| &self.frame.locals[position].1);
        local.or_else(|| self.bindings.get(name).map(|binding| &binding.value))
    }

    fn local(&self, name: &str) -> Option<usize> {
        self.frame.locals.iter().rposition(|(local, _)| **local == *name)
    }

    pub fn definition(&self, name: &str) -> Option<Arc<Definition>> {
        self.bindings.get(name).filter(|_| self.local(name).is_none())?.definition.clone()
    }

    /// The local variables with which `definition` means what it meant. One that still has the definition that it
    /// had then is left out, so that this can be followed in turn.
    pub fn scope_of(&self, definition: &Definition) -> Locals {
        let is_unchanged = |name: &str| {
            let own = self.bindings.get(name).and_then(|binding| binding.definition.as_ref());
            own.is_some_and(|own| own.number < definition.number)
        };
        definition.scope.iter().filter(|(name, _)| !is_unchanged(name)).cloned().collect()
    }

    /// The text of the literal that the session's variable was given, if it was given one.
    pub fn literal(&self, name: &str) -> Option<&str> {
        let (source, span) = self.bindings.get(name)?.literal.as_ref()?;
        Some(source.slice(*span))
    }

    pub fn locals(&self) -> &Locals {
        &self.frame.locals
    }

    pub fn is_in_function(&self) -> bool {
        self.frame.is_function
    }

    pub fn calls(&self) -> usize {
        self.frame.calls
    }

    /// Starts a call whose variables are `locals`, and gives the frame to return to.
    pub fn enter_function(&mut self, locals: Locals) -> Frame {
        let calls = self.frame.calls + 1;
        std::mem::replace(&mut self.frame, Frame { locals, is_function: true, is_in_statement: true, calls })
    }

    /// Starts a statement of a script, and gives the frame to return to.
    pub fn enter_script(&mut self) -> Frame {
        if !self.frame.is_in_statement {
            self.start_step();
        }
        let calls = self.frame.calls;
        std::mem::replace(&mut self.frame, Frame { calls, is_in_statement: true, ..Frame::default() })
    }

    pub fn return_to(&mut self, frame: Frame) {
        self.frame = frame;
    }

    /// Adds the variable of a comprehension, and gives its position.
    pub fn add_local(&mut self, name: Arc<str>, value: Value) -> usize {
        self.frame.locals.push((name, value));
        self.frame.locals.len() - 1
    }

    pub fn remove_local(&mut self, position: usize) {
        self.frame.locals.remove(position);
    }

    pub fn has_failed(&self, name: &str) -> bool {
        self.failed.contains(name) && self.get(name).is_none()
    }

    /// Whether a statement means a variable by this name, and not an operator.
    pub fn knows(&self, name: &str) -> bool {
        self.get(name).is_some() || self.failed.contains(name)
    }

    /// Every variable, sorted by name, with `$2` before `$10`.
    pub fn sorted(&self) -> Vec<(&str, &Value)> {
        let mut all: Vec<_> = self.bindings.iter().map(|(name, binding)| (&**name, &binding.value)).collect();
        all.order_by_key(|&(name, _)| (name.starts_with('$').then_some(name.len()), name));
        all
    }

    pub fn start_round(&mut self) {
        self.round += 1;
    }

    /// Whether the variable was bound since the last round started.
    pub fn is_recent(&self, name: &str) -> bool {
        self.bindings.get(name).is_some_and(|binding| binding.round == self.round)
    }

    pub fn len(&self) -> usize {
        self.bindings.len()
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.bind(name, Binding { value, definition: None, literal: None, round: self.round });
    }

    /// Binds `name` to `value`, which `expr` gave.
    pub fn assign(&mut self, name: &str, value: Value, expr: &Expr, source: &Arc<Source>) {
        let is_blank =
            value.as_union().is_some_and(|union| union.parts().iter().all(|part| part.disjuncts().is_empty()));
        let definition = (is_blank && !self.frame.is_function).then(|| {
            let scope = self.mentioned_in(source.slice(expr.span));
            self.definitions += 1;
            Arc::new(Definition { expr: expr.clone(), source: source.clone(), scope, number: self.definitions })
        });
        let literal = matches!(*expr.kind, ExprKind::Literal(_)).then(|| (source.clone(), expr.span));
        self.bind(name, Binding { value, definition, literal, round: self.round });
    }

    /// The variables whose names occur in `text`. One too many does no harm.
    fn mentioned_in(&self, text: &str) -> Locals {
        let words = text.split(|c: char| !c.is_alphanumeric() && !"_'$".contains(c));
        let names = words.map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit()));
        let known: FxHashMap<_, _> = names.filter_map(|name| Some((name, self.get(name)?))).collect();
        known.into_iter().map(|(name, value)| (name.into(), value.clone())).collect()
    }

    fn bind(&mut self, name: &str, binding: Binding) {
        if let Some(position) = self.local(name) {
            self.frame.locals[position].1 = binding.value;
        } else if self.frame.is_function {
            self.frame.locals.push((name.into(), binding.value));
        } else if let Some(journal) = self.journal.as_mut().filter(|journal| !journal.replaced.contains_key(name)) {
            journal.replaced.insert(name.into(), self.bindings.insert(name.into(), binding));
        } else if let Some(old) = self.bindings.get_mut(name) {
            *old = binding;
        } else {
            self.bindings.insert(name.into(), binding);
        }
    }

    /// Notes a failed assignment. A variable that had a value keeps it.
    pub fn fail(&mut self, name: &str) {
        if self.failed.insert(name.into())
            && let Some(journal) = &mut self.journal
        {
            journal.failed.push(name.into());
        }
    }

    pub fn forget_failures(&mut self) {
        self.failed.clear();
    }

    /// The name that the next numbered result will have.
    pub fn next_result(&self) -> String {
        format!("${}", self.results)
    }

    /// Binds the next `$N`, and `_`. That is no change to take back.
    pub fn add_result(&mut self, value: Value, expr: &Expr, source: &Arc<Source>) {
        let journal = self.journal.take();
        self.assign(&self.next_result(), value.clone(), expr, source);
        self.assign("_", value, expr, source);
        self.results += 1;
        self.journal = journal;
    }
}
