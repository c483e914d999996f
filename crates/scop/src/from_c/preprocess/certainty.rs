//! Which macros are known for certain, and what else each of the others may be.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use zpoly_notation::interpret::Read;
use zpoly_sets::budget;

use super::doubts::{Change, Doubt, Subject, Unseen};
use super::macros::{Macro, Use};
use super::{Origin, Preprocessor};
use crate::from_c::token::{Kind, Token, Tokens, spelling};
use crate::from_c::{library, skim};

#[derive(Default)]
pub struct Certainty {
    /// The names that the compiler has defined, or not defined, just as zpoly has.
    certain: FxHashSet<Rc<str>>,
    /// The definitions that a name has if a guess is wrong.
    alternatives: FxHashMap<Rc<str>, Vec<Rc<Macro>>>,
    /// Those that the command line or an unread header may define in any way, as it may `N` before `#ifndef N`.
    overridable: FxHashSet<Rc<str>>,
    from_library: FxHashSet<Rc<str>>,
}

impl Preprocessor<'_> {
    /// `#define` or `#undef` in a branch that is taken.
    pub(super) fn set_macro(&mut self, name: &Rc<str>, definition: Option<Rc<Macro>>, origin: Origin) {
        self.note_dependent(name);
        let change = if definition.is_some() { Change::Define } else { Change::Undefine };
        self.output.doubts.note_change(name, change, self.output.tokens.len());
        let (previous, is_guess) = (self.macros.set(name, definition), self.is_under_guess());
        let Certainty { certain, alternatives, overridable, from_library } = &mut self.certainty;
        from_library.remove(name);
        from_library.extend((origin == Origin::Library).then(|| name.clone()));
        if is_guess || origin == Origin::Compiler {
            certain.remove(name);
            alternatives.entry(name.clone()).or_default().extend(previous);
            overridable.extend((origin == Origin::Compiler).then(|| name.clone()));
        } else {
            certain.insert(name.clone());
            alternatives.remove(name);
            overridable.remove(name);
        }
    }

    /// `#define` or `#undef` that the compiler may see, although zpoly skips it.
    pub(super) fn note_alternative(&mut self, name: &Rc<str>, definition: Option<Rc<Macro>>) {
        self.note_dependent(name);
        self.output.doubts.note_change(name, Change::Skipped, self.output.tokens.len());
        self.certainty.certain.remove(name);
        self.certainty.alternatives.entry(name.clone()).or_default().extend(definition);
    }

    /// A system header may define what is not defined. Any other may also change what is.
    pub(super) fn note_unread_header(&mut self, is_system: bool) {
        self.output.has_unread_headers |= !is_system;
        let macros = &self.macros;
        self.certainty.certain.retain(|name| is_system && macros.get(name).is_some());
    }

    /// Whether a condition that asks about `name` is a guess.
    pub(super) fn is_guess(&mut self, name: &Rc<str>) -> bool {
        let is_unknown = !self.certainty.certain.contains(name) && &**name != "__cplusplus";
        if is_unknown && self.macros.get(name).is_none() {
            self.certainty.overridable.insert(name.clone());
        }
        is_unknown || self.certainty.from_library.contains(name)
    }

    /// Notes a use of a macro, whose expansion `result` has become `tokens`.
    pub(super) fn note_use(&mut self, used: Use, result: &[Token], tokens: Tokens) -> Read<()> {
        let Certainty { certain, alternatives, overridable, from_library } = &self.certainty;
        let is_certain = used.macros.iter().all(|name| certain.contains(name));
        let has_library = used.macros.iter().any(|name| from_library.contains(name));
        let is_floating =
            |it: &Token| it.text.contains('.') || !it.text.starts_with("0x") && it.text.contains(['e', 'E']);
        let is_arithmetic =
            result.iter().any(|it| it.kind == Kind::Number) && !result.iter().any(|it| it.is_word() || is_floating(it));
        // Only a certain macro that stands for a value or a type is worth a test.
        if is_certain && (used.written.len() > 1 || result.is_empty() || has_library && !is_arithmetic) {
            return Ok(());
        }
        let mut unseen = Unseen::default();
        if used.macros.iter().any(|name| alternatives.get(name).is_some_and(|others| !others.is_empty())) {
            unseen = self.unseen(&used.written)?;
        }
        unseen.is_unbounded |= used.macros.iter().any(|name| overridable.contains(name));
        let is_quotable = has_matching_parentheses(result) && !result.iter().any(|it| it.is("__COUNTER__"));
        let subject = Subject::Expansion {
            is_quotable,
            written: spelling(&used.written),
            expansion: spelling(result),
            is_number: matches!(result, [only] if only.kind == Kind::Number),
            is_certain,
            is_from_library: is_arithmetic && (is_certain && has_library || from_library.contains(&used.macros[0])),
        };
        self.note_unseen_pragma(&unseen, &used.written[0].place, tokens.start);
        let time = self.output.doubts.now();
        self.output.doubts.add(Doubt { tokens, subject, macros: used.macros, time, unseen });
        Ok(())
    }

    /// Notes the token at `position` if another branch makes a macro of it.
    pub(super) fn note_name(&mut self, position: usize) -> Read<()> {
        let token = self.output.tokens[position].clone();
        let has_others = self.certainty.alternatives.get(&token.text).is_some_and(|others| !others.is_empty());
        if has_others
            && self.macros.get(&token.text).is_none()
            && !library::is_macro(&token.text, &self.output.system_headers)
        {
            let unseen = self.unseen(std::slice::from_ref(&token))?;
            self.note_unseen_pragma(&unseen, &token.place, position);
            let (tokens, time) = (position..position + 1, self.output.doubts.now());
            self.output.doubts.add(Doubt { tokens, subject: Subject::NoMacro, macros: vec![token.text], time, unseen });
        }
        Ok(())
    }

    /// What `tokens` may come to, under any of the definitions of their macros.
    pub(super) fn unseen(&self, tokens: &[Token]) -> Read<Unseen> {
        let (mut unseen, mut open, mut macro_declares) = (Unseen::default(), vec![tokens], false);
        while let Some(text) = open.pop() {
            budget::check()?;
            unseen.is_unbounded |=
                text.iter().any(|token| token.is_any(&["##", "goto", "case"])) || !skim::has_matching_brackets(text);
            for (position, token) in text.iter().enumerate() {
                if token.kind == Kind::String && position >= 2 && text[position - 2].is("_Pragma") {
                    unseen.words.extend(words_in(&token.text));
                } else if token.is_word() && unseen.words.insert(token.text.clone()) {
                    let others = self.certainty.alternatives.get(&token.text).into_iter().flatten();
                    for body in others.chain(self.macros.get(&token.text)).map(|it| &it.body[..]) {
                        macro_declares |= !skim::declared_names(body).is_empty();
                        // It may be the head of a loop around what follows.
                        let is_head = body.first().is_some_and(|first| first.is_any(&["for", "while", "if"]));
                        unseen.is_unbounded |= is_head && !skim::are_whole(body);
                        open.push(body);
                    }
                }
            }
        }
        unseen.declared = if macro_declares {
            unseen.words.clone()
        } else {
            skim::declared_names(tokens).into_iter().map(|position| tokens[position].text.clone()).collect()
        };
        Ok(unseen)
    }
}

fn has_matching_parentheses(tokens: &[Token]) -> bool {
    skim::has_matching_brackets(&tokens.iter().filter(|it| it.is_any(&["(", ")"])).cloned().collect::<Vec<_>>())
}

/// The words in the text of a pragma.
pub fn words_in(text: &str) -> impl Iterator<Item = Rc<str>> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|it| !it.is_empty()).map(Rc::from)
}
