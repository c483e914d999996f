//! `#pragma` and `_Pragma`.

use std::collections::BTreeSet;
use std::rc::Rc;

use zpoly_notation::interpret::Read;

use super::certainty::words_in;
use super::doubts::Unseen;
use super::{Origin, Preprocessor};
use crate::from_c::token::{Place, Token, spelling};

/// A pragma that the compiler may see.
pub struct Pragma {
    /// Without `#pragma`.
    pub text: String,
    /// Its words, and those of the macros that they name.
    pub words: BTreeSet<Rc<str>>,
    pub place: Place,
    /// How many tokens come before it.
    pub token: usize,
    /// Whether zpoly's guesses leave it out.
    pub is_skipped: bool,
    /// Whether the statement that it stands before is skipped too.
    pub is_about_skipped_text: bool,
}

impl Pragma {
    /// `#pragma scop` or `#pragma endscop`.
    pub fn is_marker(&self) -> bool {
        matches!(&*self.text, "scop" | "endscop")
    }

    /// Whether it may say something about the statement after it.
    pub fn binds_statement(&self) -> bool {
        let free = [
            "STDC ",
            "GCC diagnostic",
            "clang diagnostic",
            "message",
            "warning",
            "mark",
            "region",
            "endregion",
            "omp barrier",
            "omp flush",
            "omp taskwait",
            "omp threadprivate",
        ];
        !self.is_marker() && !self.is_about_skipped_text && !free.iter().any(|start| self.text.starts_with(start))
    }
}

impl Preprocessor<'_> {
    /// `tokens` are those after `#pragma`.
    pub(super) fn pragma(&mut self, tokens: &[Token], place: &Place, is_skipped: bool) -> Read<()> {
        if let [action, _, name, _] = tokens
            && action.is_any(&["push_macro", "pop_macro"])
        {
            self.push_or_pop(action.is("push_macro"), &name.text.trim_matches('"').into(), is_skipped);
            return Ok(());
        }
        let (text, words) = (spelling(tokens), self.unseen(tokens)?.words);
        self.add_pragma(text, words, place, self.output.tokens.len(), is_skipped);
        Ok(())
    }

    fn push_or_pop(&mut self, pushes: bool, name: &Rc<str>, is_skipped: bool) {
        let present = self.macros.get(name).cloned();
        if pushes && !is_skipped {
            self.pushed.entry(name.clone()).or_default().push(present);
        } else if is_skipped {
            let restored = self.pushed.get(name).and_then(|stack| stack.last().cloned());
            self.note_alternative(name, restored.flatten());
        } else if let Some(restored) = self.pushed.get_mut(name).and_then(Vec::pop) {
            // What was pushed may have been a guess.
            self.set_macro(name, restored, Origin::Compiler);
        }
    }

    /// `_Pragma(literal)`, which is met only when the macros after it are expanded already.
    pub(super) fn pragma_operator(&mut self, literal: &Token, place: &Place) -> Read<()> {
        let text = literal.text.trim_matches(['"', ' ']);
        if text.starts_with("pop_macro") || text.starts_with("push_macro") {
            return Err(place.error("zpoly knows `push_macro` and `pop_macro` only after `#pragma`"));
        }
        self.add_pragma(text.into(), words_in(text).collect(), place, self.output.tokens.len(), false);
        Ok(())
    }

    /// Notes a `_Pragma` that the compiler may see before the token at `position`.
    pub(super) fn note_unseen_pragma(&mut self, unseen: &Unseen, place: &Place, position: usize) {
        if unseen.words.contains("_Pragma") {
            self.add_pragma(String::new(), unseen.words.clone(), place, position, true);
        }
    }

    fn add_pragma(&mut self, text: String, words: BTreeSet<Rc<str>>, place: &Place, token: usize, is_skipped: bool) {
        let place = place.clone();
        self.output.pragmas.push(Pragma { text, words, place, token, is_skipped, is_about_skipped_text: false });
    }
}
