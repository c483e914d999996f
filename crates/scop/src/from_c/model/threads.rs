//! What ties a statement to the thread that reaches its region.
//!
//! Each thread has its own thread-local variables, its own `errno`, and its own floating-point environment.

use std::collections::BTreeSet;
use std::rc::Rc;

use zpoly_sets::error::Result;

use super::draft::{Draft, DraftStatement};
use crate::from_c::library;
use crate::from_c::preprocess::Preprocessed;
use crate::from_c::program::{Declared, Storage};
use crate::from_c::types::VariableId;

/// What a whole file, with its headers and all its branches, shows of such state.
pub struct ThreadState {
    pub shows_errno: bool,
    /// Whether a format has `%n`, by which `printf` writes through an argument.
    pub counts_printed: bool,
    /// The word by which it sets or sees the floating-point environment.
    floating_environment: Option<String>,
    /// The words of each `#pragma omp threadprivate`.
    private_names: BTreeSet<Rc<str>>,
}

impl ThreadState {
    pub fn of(file: &Preprocessed) -> ThreadState {
        let has_conversion = |letter: char| {
            let mut conversions = file.strings.iter().flat_map(|text| text.split('%').skip(1));
            conversions.any(|rest| rest.trim_start_matches(|it| "0123456789$-+.hljzt".contains(it)).starts_with(letter))
        };
        let pragma_words = file.pragmas.iter().flat_map(|pragma| &pragma.words).chain(&file.strings);
        let mut words = file.identifiers.iter().map(String::as_str).chain(pragma_words.map(|word| &**word));
        let lists = file.pragmas.iter().filter(|pragma| pragma.words.contains("threadprivate"));
        ThreadState {
            shows_errno: file.identifiers.iter().any(|it| library::shows_errno(it, &file.system_headers))
                || has_conversion('m'),
            counts_printed: has_conversion('n'),
            floating_environment: words.find(|word| library::touches_floating_environment(word)).map(String::from),
            private_names: lists.flat_map(|pragma| pragma.words.iter().cloned()).collect(),
        }
    }

    /// Whether each thread has its own copy of a variable.
    pub fn is_local(&self, declared: &Declared) -> bool {
        declared.is_thread_local || declared.storage == Storage::Static && self.private_names.contains(&declared.name)
    }
}

impl Draft<'_> {
    /// `controls` are the parameters and the counters, which all statements need.
    pub fn obstacle_to_threads(&self, statement: &DraftStatement, controls: &[VariableId]) -> Result<Option<String>> {
        let (state, line) = (&self.unit.thread_state, self.unit.line(statement.tokens.start));
        if let Some(word) = &state.floating_environment {
            return Ok(Some(format!("the file uses `{word}`, and each thread has its own floating-point environment")));
        }
        let variables = self.program.mentioned_in(&statement.tokens).chain(controls.iter().copied());
        if let Some(declared) = variables.map(|it| self.declared(it)).find(|declared| state.is_local(declared)) {
            return Ok(Some(format!("line {line} depends on the thread-local `{}`", declared.name)));
        }
        for (name, _) in &statement.calls {
            let effects = self.unit.effects_of(name)?;
            let reads_counter = effects.reads.iter().any(|&variable| self.is_counter(variable));
            if let Some(cause) = effects.bond_to_thread.as_deref().or(reads_counter.then_some("reads a counter")) {
                let callee = if name.is_empty() { "a function".into() } else { format!("`{name}`") };
                return Ok(Some(format!("line {line} calls {callee}, which {cause}")));
            }
        }
        Ok(statement.touches_volatile.then(|| format!("line {line} has a volatile access")))
    }
}
