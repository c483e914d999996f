//! Where the user's compiler may see other tokens than zpoly does.
//!
//! zpoly knows neither the compiler's own macros, nor its flags, nor the headers that it has not read. So it
//! guesses that a macro which the file has not defined is not defined, and notes each place that rests on a guess.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::from_c::token::Tokens;

pub struct Doubt {
    /// What zpoly made of that place. It may be empty.
    pub tokens: Tokens,
    pub subject: Subject,
    /// The macros that decide, and how many [changes](Doubts::note_change) of macros came before.
    pub macros: Vec<Rc<str>>,
    pub time: usize,
    pub unseen: Unseen,
}

pub enum Subject {
    /// An `#if` with its branches. `tokens` are those of the branch that was taken.
    Branches {
        outcomes: Vec<Outcome>,
        /// The macros that its branches define.
        defined: Vec<Rc<str>>,
        /// Whether each branch holds whole statements. If not, it changes the text next to it too.
        are_whole: bool,
        /// Among the arguments of a macro or a call, `tokens` are more than the branch has.
        is_exact: bool,
    },
    /// A name that another branch defines as a macro.
    NoMacro,
    Expansion {
        written: String,
        expansion: String,
        is_number: bool,
        /// Whether both texts can be the argument of a macro, without an effect.
        is_quotable: bool,
        /// Only an edit of the file can change it.
        is_certain: bool,
        /// It is a number from a system header, which spells it in its own way.
        is_from_library: bool,
    },
}

/// How a condition came out.
pub struct Outcome {
    pub words: String,
    /// A condition for `#if` that holds if it comes out like that, unless the place matters.
    pub condition: Option<String>,
}

/// What the compiler may see in place of a doubt's tokens.
#[derive(Default)]
pub struct Unseen {
    /// All its words, and those of the macros that they name.
    pub words: BTreeSet<Rc<str>>,
    /// Those of them that it may declare.
    pub declared: BTreeSet<Rc<str>>,
    /// Whether it may do more than use its words: name others, jump, or change how statements nest.
    pub is_unbounded: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Define,
    Undefine,
    /// Either, in a branch that zpoly skips.
    Skipped,
}

#[derive(Default)]
pub struct Doubts {
    /// The first two are in the order of their tokens.
    expansions: Vec<Rc<Doubt>>,
    names: Vec<Rc<Doubt>>,
    branches: Vec<Rc<Doubt>>,
    declaring: FxHashMap<Rc<str>, Vec<Rc<Doubt>>>,
    /// For each `#define` and `#undef` that the compiler may see, the number of tokens before it.
    changes: Vec<usize>,
    /// The positions of a macro's changes among those.
    changes_of: FxHashMap<Rc<str>, Vec<(usize, Change)>>,
}

impl Doubt {
    /// Whether it has a part in `tokens`.
    fn touches(&self, tokens: &Tokens) -> bool {
        let reaches_out = match self.subject {
            Subject::Branches { are_whole, .. } => !are_whole,
            _ => self.tokens.is_empty(),
        };
        let margin = usize::from(reaches_out);
        self.tokens.start < tokens.end + margin && tokens.start < self.tokens.end + margin
    }

    /// Whether the compiler sees `tokens` only if the guess is right.
    pub fn governs(&self, tokens: &Tokens) -> bool {
        matches!(self.subject, Subject::Branches { is_exact: true, .. })
            && self.tokens.start <= tokens.start
            && tokens.end <= self.tokens.end
    }
}

impl Doubts {
    pub fn add(&mut self, doubt: Doubt) {
        let doubt = Rc::new(doubt);
        for name in &doubt.unseen.declared {
            self.declaring.entry(name.clone()).or_default().push(doubt.clone());
        }
        match doubt.subject {
            Subject::Branches { .. } => self.branches.push(doubt),
            Subject::NoMacro => self.names.push(doubt),
            Subject::Expansion { .. } => self.expansions.push(doubt),
        }
    }

    pub fn note_change(&mut self, name: &Rc<str>, change: Change, token: usize) {
        self.changes_of.entry(name.clone()).or_default().push((self.changes.len(), change));
        self.changes.push(token);
    }

    /// How many changes there have been.
    pub fn now(&self) -> usize {
        self.changes.len()
    }

    fn time_at(&self, token: usize) -> usize {
        self.changes.partition_point(|&before| before <= token)
    }

    /// Those that have a part in `tokens`.
    pub fn touching(&self, tokens: &Tokens) -> Vec<&Doubt> {
        let near = [&self.expansions, &self.names].into_iter().flat_map(|sorted| {
            let first = sorted.partition_point(|doubt| doubt.tokens.end < tokens.start);
            sorted[first..].iter().take_while(|doubt| doubt.tokens.start <= tokens.end)
        });
        self.branches.iter().chain(near).map(|doubt| &**doubt).filter(|doubt| doubt.touches(tokens)).collect()
    }

    /// Those in whose place the compiler may see a declaration of `name`.
    pub fn declaring(&self, name: &str) -> impl Iterator<Item = &Doubt> {
        self.declaring.get(name).into_iter().flatten().map(|doubt| &**doubt)
    }

    /// The conditions that choose among the definitions of the macro `name`.
    pub fn defining<'a>(&'a self, name: &'a Rc<str>) -> impl Iterator<Item = &'a Doubt> {
        let defines =
            move |doubt: &&Doubt| matches!(&doubt.subject, Subject::Branches { defined, .. } if defined.contains(name));
        self.branches.iter().map(|doubt| &**doubt).filter(defines)
    }

    /// Whether its macros are before `token` what they were at its own place.
    pub fn can_be_tested_at(&self, doubt: &Doubt, token: usize) -> bool {
        let then = self.time_at(token);
        let between = doubt.time.min(then)..doubt.time.max(then);
        let mut changes = doubt.macros.iter().filter_map(|name| self.changes_of.get(name)).flatten();
        !changes.any(|(time, _)| between.contains(time))
    }

    /// Whether `name` is a macro before `token`, if all guesses are right.
    pub fn is_macro(&self, name: &str, token: usize) -> bool {
        let mut changes = self.changes_of.get(name).into_iter().flatten();
        let last = changes.rfind(|(time, change)| *change != Change::Skipped && self.changes[*time] <= token);
        last.is_some_and(|&(_, change)| change == Change::Define)
    }
}
