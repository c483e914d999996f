//! The variables of a session.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::value::Value;

#[derive(Default)]
pub struct Variables {
    bindings: FxHashMap<Box<str>, Binding>,
    /// Names that lack a value because their assignment failed. Using one is no new mistake.
    failed: FxHashSet<Box<str>>,
    /// How many results have been numbered.
    results: usize,
}

struct Binding {
    value: Value,
    definition: Option<Arc<Definition>>,
}

/// Where an empty set came from. The value itself has no constraints left to tell `why` about.
pub struct Definition {
    /// The right side of the assignment.
    pub text: String,
    /// The variables that it mentions, as they were then.
    pub scope: Variables,
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.bindings.get(name).map(|binding| &binding.value)
    }

    pub fn definition(&self, name: &str) -> Option<&Definition> {
        self.bindings.get(name)?.definition.as_deref()
    }

    pub fn has_failed(&self, name: &str) -> bool {
        self.failed.contains(name) && !self.bindings.contains_key(name)
    }

    /// Whether a statement means a variable by this name, and not an operator.
    pub fn knows(&self, name: &str) -> bool {
        self.bindings.contains_key(name) || self.failed.contains(name)
    }

    /// Every variable, sorted by name, with `$2` before `$10`.
    pub fn sorted(&self) -> Vec<(&str, &Value)> {
        let mut all: Vec<_> = self.bindings.iter().map(|(name, binding)| (&**name, &binding.value)).collect();
        all.sort_by_key(|&(name, _)| (name.starts_with('$').then_some(name.len()), name));
        all
    }

    pub fn len(&self) -> usize {
        self.bindings.len()
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.bindings.insert(name.into(), Binding { value, definition: None });
    }

    /// Binds `name` to `value`, which the expression `text` gave.
    pub fn assign(&mut self, name: &str, value: Value, text: &str) {
        let is_blank =
            value.as_union().is_some_and(|union| union.parts().iter().all(|part| part.disjuncts().is_empty()));
        let definition = is_blank.then(|| Arc::new(Definition { text: text.into(), scope: self.mentioned_in(text) }));
        self.bindings.insert(name.into(), Binding { value, definition });
    }

    fn mentioned_in(&self, text: &str) -> Variables {
        let mut scope = Variables::default();
        for word in text.split(|c: char| !c.is_alphanumeric() && !"_'$".contains(c)) {
            let name = word.trim_start_matches(|c: char| c.is_ascii_digit());
            if let Some(value) = self.get(name) {
                scope.set(name, value.clone());
            }
        }
        scope
    }

    #[cfg(feature = "cli")]
    pub fn remove(&mut self, name: &str) {
        self.bindings.remove(name);
    }

    /// Notes a failed assignment. A variable that had a value keeps it.
    pub fn fail(&mut self, name: &str) {
        self.failed.insert(name.into());
    }

    pub fn forget_failures(&mut self) {
        self.failed.clear();
    }

    /// The name that the next numbered result will have.
    pub fn next_result(&self) -> String {
        format!("${}", self.results)
    }

    /// Binds the next `$N`, and `_`.
    pub fn add_result(&mut self, value: Value, text: &str) {
        self.assign(&self.next_result(), value.clone(), text);
        self.assign("_", value, text);
        self.results += 1;
    }
}
