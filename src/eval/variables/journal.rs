//! Taking back changes to the variables: for the playground after an edit, and for `:undo`.

use rustc_hash::FxHashMap;

use super::{Binding, Variables};

/// `:undo` reaches back so many statements. Each keeps old values alive.
const MOST_STEPS: usize = 10;

/// What it takes to undo some changes to the variables.
#[derive(Default)]
pub struct Journal {
    /// What each changed variable was at first.
    pub(super) replaced: FxHashMap<Box<str>, Option<Binding>>,
    pub(super) failed: Vec<Box<str>>,
}

impl Variables {
    /// If steps are kept, later changes belong to a new one.
    pub(super) fn start_step(&mut self) {
        let Some(steps) = &mut self.steps else { return };
        steps.extend(self.journal.replace(Journal::default()).filter(|journal| !journal.replaced.is_empty()));
        if steps.len() > MOST_STEPS {
            steps.remove(0);
        }
    }

    /// Later journals have to be undone first.
    #[cfg(any(feature = "cli", feature = "worksheet"))]
    pub fn undo(&mut self, journal: Journal) {
        for (name, former) in journal.replaced {
            match former {
                Some(binding) => self.bindings.insert(name, binding),
                None => self.bindings.remove(&name),
            };
        }
        for name in journal.failed {
            self.failed.remove(&name);
        }
    }
}

#[cfg(feature = "cli")]
impl Variables {
    /// From now on, each statement that changes a variable is a step that can be undone. Earlier steps are forgotten.
    pub fn keep_steps(&mut self) {
        (self.steps, self.journal) = (Some(Vec::new()), None);
    }

    /// Takes back the last step, and gives the names that it had changed.
    pub fn undo_step(&mut self) -> Option<Vec<Box<str>>> {
        self.start_step();
        let step = self.steps.as_mut()?.pop()?;
        let names = step.replaced.keys().cloned().collect();
        self.undo(step);
        Some(names)
    }

    /// Forgets these variables, in one step.
    pub fn remove(&mut self, names: &[&str]) {
        self.start_step();
        for name in names {
            if let Some((name, binding)) = self.bindings.remove_entry(*name)
                && let Some(journal) = &mut self.journal
            {
                journal.replaced.insert(name, Some(binding));
            }
        }
    }
}

#[cfg(feature = "worksheet")]
impl Variables {
    pub fn start_journal(&mut self) {
        self.journal = Some(Journal::default());
    }

    /// The changes since [`Self::start_journal`].
    pub fn end_journal(&mut self) -> Journal {
        self.journal.take().unwrap_or_default()
    }
}

#[cfg(feature = "worksheet")]
impl Journal {
    pub fn is_empty(&self) -> bool {
        self.replaced.is_empty() && self.failed.is_empty()
    }
}
