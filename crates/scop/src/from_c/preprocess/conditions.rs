//! `#if` and its kin.

use std::path::Path;
use std::rc::Rc;

use zpoly_notation::interpret::Read;

use super::doubts::{Doubt, Outcome, Subject};
use super::headers::HeaderName;
use super::{Pragma, Preprocessor};
use crate::from_c::parse::condition_holds;
use crate::from_c::token::{Kind, Place, Token, after_bracket, spelling};
use crate::from_c::{library, skim};

/// An `#if` whose `#endif` is still to come.
#[derive(Default)]
pub struct Conditional {
    pub place: Place,
    /// Whether the present branch is read.
    pub is_active: bool,
    /// Whether no later branch will be.
    is_decided: bool,
    /// Whether the compiler may decide otherwise on the present branch.
    pub is_guess: bool,
    outcomes: Vec<Outcome>,
    macros: Vec<Rc<str>>,
    /// The macros that its branches define.
    defined: Vec<Rc<str>>,
    /// The numbers of tokens and of changes of macros before it.
    start: usize,
    time: usize,
    is_exact: bool,
    /// The tokens of the branches that the compiler may take instead.
    pub skipped: Vec<Token>,
    /// Where the present branch starts among those.
    branch_start: usize,
    /// Whether each of those holds whole statements.
    are_whole: bool,
    /// Whether one of them includes a header that is not the system's.
    pub has_unread_header: bool,
    /// The position of the first pragma after the last skipped token.
    pub first_pragma: usize,
}

/// What a condition has turned out to depend on.
#[derive(Default)]
struct Inquiry {
    macros: Vec<Rc<str>>,
    is_guess: bool,
    /// Whether it could mean something else at another place.
    is_local: bool,
}

impl Preprocessor<'_> {
    pub(super) fn is_under_guess(&self) -> bool {
        self.open.iter().any(|conditional| conditional.is_guess)
    }

    /// Notes that the definition of a macro depends on the open guesses.
    pub(super) fn note_dependent(&mut self, name: &Rc<str>) {
        self.open.iter_mut().filter(|it| it.is_guess).for_each(|it| it.defined.push(name.clone()));
    }

    /// Handles `#if`, `#ifdef` or `#ifndef`. The guard of a header is no guess: nobody else defines its macro.
    pub(super) fn open_conditional(&mut self, line: &[Token], is_guard: bool, place: &Place, path: &Path) -> Read<()> {
        self.push_conditional(place)?;
        self.next_branch(line, place, path)?;
        self.innermost().is_guess &= !is_guard;
        Ok(())
    }

    /// Starts an imagined branch around a header whose name a doubtful macro has given.
    pub(super) fn open_guessed_header(&mut self, name: &str, header: &str, place: &Place) -> Read<()> {
        self.push_conditional(place)?;
        let it = self.innermost();
        it.outcomes.push(Outcome { words: format!("`{name}` names `{header}`"), condition: None });
        (it.is_active, it.is_guess, it.has_unread_header) = (true, true, true);
        Ok(())
    }

    fn push_conditional(&mut self, place: &Place) -> Read<()> {
        let is_exact = self.flush_unless_in_parentheses()?;
        self.open.push(Conditional {
            place: place.clone(),
            is_decided: self.open.last().is_some_and(|outer| !outer.is_active),
            start: self.output.tokens.len(),
            time: self.output.doubts.now(),
            is_exact,
            are_whole: true,
            ..Conditional::default()
        });
        Ok(())
    }

    fn innermost(&mut self) -> &mut Conditional {
        self.open.last_mut().expect("a directive without its `#if` is refused before")
    }

    fn end_branch(&mut self) -> Read<()> {
        let (is_exact, first_pragma) = (self.flush_unless_in_parentheses()?, self.output.pragmas.len());
        let it = self.innermost();
        it.is_exact &= is_exact;
        it.are_whole &= skim::are_whole(&it.skipped[it.branch_start..]);
        (it.branch_start, it.first_pragma) = (it.skipped.len(), first_pragma);
        Ok(())
    }

    /// Handles the directive that starts a branch.
    pub(super) fn next_branch(&mut self, line: &[Token], place: &Place, path: &Path) -> Read<()> {
        self.end_branch()?;
        let (word, operand) = (&*line[1].text, &line[2..]);
        if self.innermost().is_decided || word == "else" {
            let it = self.innermost();
            (it.is_active, it.is_decided) = (!it.is_decided, true);
            return Ok(());
        }
        let mut inquiry = Inquiry::default();
        let (holds, outcome) = if word.ends_with("def") {
            let name = operand.first().ok_or_else(|| place.error(format!("`#{word}` needs a name")))?;
            let is_defined = self.is_defined(&name.text, &mut inquiry);
            (is_defined != word.ends_with("ndef"), Outcome::of_name(&name.text, is_defined))
        } else {
            let (holds, text) = (self.holds(operand, place, path, &mut inquiry)?, spelling(operand));
            let condition = (!inquiry.is_local).then(|| if holds { text.clone() } else { format!("!({text})") });
            (holds, Outcome { words: format!("`{text}` is {holds}"), condition })
        };
        let it = self.innermost();
        (it.is_active, it.is_decided) = (holds, holds);
        if inquiry.is_guess {
            it.is_guess = true;
            it.outcomes.push(outcome);
            it.macros.extend(inquiry.macros);
        }
        Ok(())
    }

    /// Handles `#endif`.
    pub(super) fn close_conditional(&mut self) -> Read<()> {
        self.end_branch()?;
        let Some(it) = self.open.pop().filter(|it| it.is_guess) else { return Ok(()) };
        let (tokens, all) = (it.start..self.output.tokens.len(), &self.output.tokens);
        let is_between_statements = all[..it.start].last().is_none_or(|last| last.is_any(&[";", "{", "}"]));
        let is_empty = it.skipped.is_empty() && tokens.is_empty();
        let is_taken_whole = skim::are_whole(&all[tokens.clone()]);
        let are_whole = it.is_exact && it.are_whole && (is_empty || is_between_statements && is_taken_whole);
        // A pragma that ends a skipped branch is about what follows the whole group.
        let pragmas = self.output.pragmas.iter().rev().take_while(|pragma| pragma.token >= it.start);
        let is_early = |pragma: &Pragma| pragma.is_skipped && pragma.binds_statement() && pragma.token == it.start;
        let has_stray_pragma = !tokens.is_empty() && pragmas.into_iter().any(is_early);
        let mut unseen = self.unseen(&it.skipped)?;
        unseen.is_unbounded |= !are_whole || it.has_unread_header || has_stray_pragma;
        self.note_unseen_pragma(&unseen, &it.place, tokens.start);
        let subject =
            Subject::Branches { defined: it.defined, outcomes: it.outcomes, are_whole, is_exact: it.is_exact };
        let doubt = Doubt { tokens, subject, macros: it.macros, time: it.time, unseen };
        if self.pending.is_empty() {
            self.output.doubts.add(doubt);
        } else {
            self.unended.push(doubt);
        }
        Ok(())
    }

    fn is_defined(&mut self, name: &Rc<str>, inquiry: &mut Inquiry) -> bool {
        self.consult(name, inquiry);
        self.macros.get(name).is_some() || library::is_macro(name, &self.output.system_headers)
    }

    fn consult(&mut self, name: &Rc<str>, inquiry: &mut Inquiry) {
        inquiry.is_guess |= self.is_guess(name);
        inquiry.is_local |= library::depends_on_place(name);
        inquiry.macros.push(name.clone());
    }

    /// The value of the condition of an `#if`.
    fn holds(&mut self, condition: &[Token], place: &Place, path: &Path, inquiry: &mut Inquiry) -> Read<bool> {
        let answered = self.answer_questions(condition, false, path, inquiry);
        let (expanded, uses) = self.macros.expand(&answered)?;
        uses.iter().flat_map(|used| &used.macros).for_each(|name| self.consult(name, inquiry));
        let tokens = self.answer_questions(&expanded, true, path, inquiry);
        condition_holds(tokens)?.ok_or_else(|| place.error("this condition is no integer constant"))
    }

    /// `tokens` with 1 or 0 for `defined X` and `__has_include(X)`. Once they are expanded, any other name is 0.
    fn answer_questions(
        &mut self,
        tokens: &[Token],
        is_expanded: bool,
        path: &Path,
        inquiry: &mut Inquiry,
    ) -> Vec<Token> {
        let (mut answered, mut at) = (Vec::new(), 0);
        while let Some(first) = tokens.get(at) {
            at += 1;
            if !(first.is_any(&["defined", "__has_include"]) || is_expanded && first.is_word()) {
                answered.push(first.clone());
                continue;
            }
            let (start, has_parentheses) = (at, tokens.get(at).is_some_and(|next| next.is("(")));
            at = if has_parentheses { after_bracket(tokens, at) } else { at + usize::from(first.is("defined")) };
            let margin = usize::from(has_parentheses);
            let operand = tokens.get(start + margin..at - margin).unwrap_or_default();
            let answer = if first.is("defined") {
                self.is_defined(&spelling(operand).into(), inquiry)
            } else {
                self.consult(&first.text, inquiry);
                inquiry.is_local |= first.is("__has_include") && HeaderName::of(operand).is_none_or(|it| it.is_quoted);
                first.is("__has_include") && HeaderName::of(operand).is_some_and(|it| self.has_header(&it, path))
            };
            answered.push(first.replaced(Kind::Number, if answer { "1" } else { "0" }));
        }
        answered
    }
}

impl Outcome {
    pub fn of_name(name: &str, is_defined: bool) -> Outcome {
        let (not, sign) = if is_defined { ("", "") } else { ("not ", "!") };
        Outcome { words: format!("`{name}` is {not}defined"), condition: Some(format!("{sign}defined {name}")) }
    }
}

/// Whether `lines` start with the guard of a header: `#ifndef X`, `#define X`, and then more than `#endif`.
pub fn start_with_guard(lines: &[Vec<Token>]) -> bool {
    let [test, definition, next, ..] = lines else { return false };
    let [_, define, name, value @ ..] = &definition[..] else { return false };
    let test: String = test.iter().filter(|token| !token.is_any(&["(", ")"])).map(|token| &*token.text).collect();
    let is_short = next[0].is("#") && next.get(1).is_some_and(|word| word.is_any(&["endif", "else", "elif"]));
    define.is("define")
        && [format!("#ifndef{}", name.text), format!("#if!defined{}", name.text)].contains(&test)
        && (value.is_empty() || spelling(value) == "1")
        && name
            .text
            .to_uppercase()
            .split('_')
            .any(|part| matches!(part, "H" | "HPP" | "INC" | "INCLUDED" | "HEADER" | "GUARD"))
        && !is_short
}
