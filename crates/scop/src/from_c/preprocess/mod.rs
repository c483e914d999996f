//! The C preprocessor.
//!
//! It is our own for three reasons. No compiler has to be present. Each token keeps its place in the user's file,
//! so that a statement can be written back as it was typed. And it tells what it had to guess. System headers
//! are not read; [`library`](super::library) stands in for them.
//!
//! | Job | Where |
//! |---|---|
//! | Each kind of directive | `macros`, `conditions`, `headers`, `pragmas` |
//! | Which macros are certain | `certainty` |
//! | The places that rest on a guess | `doubts` |

mod certainty;
mod conditions;
mod doubts;
mod headers;
mod macros;
mod pragmas;

pub use certainty::words_in;
pub use doubts::{Doubt, Doubts, Outcome, Subject};
pub use pragmas::Pragma;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use zpoly_notation::interpret::Read;
use zpoly_notation::syntax::Span;
use zpoly_sets::budget;
use zpoly_sets::sorting::Sorting;

use super::library;
use super::options::ReadFile;
use super::token::{Kind, Place, Token, lines, spelling};
use crate::source::Options;
use certainty::Certainty;
use conditions::{Conditional, start_with_guard};
use headers::HeaderName;
use macros::{Macro, Macros};

#[derive(Default)]
pub struct Preprocessed {
    pub tokens: Vec<Token>,
    /// The lines of the main file that start with `#`, in order.
    pub directives: Vec<Span>,
    /// In the order of their tokens.
    pub pragmas: Vec<Pragma>,
    pub doubts: Doubts,
    /// For each `#line` of the main file: where it ends, and the number that it gives the next line.
    pub renumberings: Vec<(usize, usize)>,
    /// The words and the strings in all branches.
    pub identifiers: BTreeSet<String>,
    pub strings: BTreeSet<Rc<str>>,
    /// The headers that were read, each with its text.
    pub headers: BTreeMap<PathBuf, String>,
    pub system_headers: BTreeSet<String>,
    /// The headers in `<...>` that were not found, and are not known to be the system's.
    pub missing_headers: Vec<String>,
    /// Whether there is one of those, or a skipped branch includes any header but the system's.
    pub has_unread_headers: bool,
}

/// Whose text is being read.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    User,
    /// A stand-in for a system header.
    Library,
    /// Its own macros and those of `-D`, which may be others when the file is compiled.
    Compiler,
}

struct Preprocessor<'a> {
    options: &'a Options,
    read_file: ReadFile<'a>,
    macros: Macros,
    certainty: Certainty,
    /// What `#pragma push_macro` has kept.
    pushed: FxHashMap<Rc<str>, Vec<Option<Rc<Macro>>>>,
    open: Vec<Conditional>,
    /// The tokens since the last directive that could change their meaning. They are not expanded yet.
    pending: Vec<Token>,
    /// How many parentheses are open among them.
    open_parentheses: i32,
    /// The doubts that end somewhere among them.
    unended: Vec<Doubt>,
    /// The headers with `#pragma once`, by their text, since many paths lead to one file.
    read_once: Vec<String>,
    depth: usize,
    output: Preprocessed,
}

pub fn preprocess(path: &Path, text: &str, options: &Options, read_file: ReadFile) -> Read<Preprocessed> {
    let (macros, certainty, pushed, open, pending, open_parentheses, unended, read_once, depth, output) =
        Default::default();
    let mut preprocessor = Preprocessor {
        options,
        read_file,
        macros,
        certainty,
        pushed,
        open,
        pending,
        open_parentheses,
        unended,
        read_once,
        depth,
        output,
    };
    preprocessor.header(Path::new("<built in>"), library::PRELUDE, Span::default(), Origin::Compiler)?;
    preprocessor.flush()?;
    for definition in &options.defines {
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        let (path, text) = (format!("-D{name}"), format!("#define {name} {value}"));
        preprocessor.header(Path::new(&path), &text, Span::default(), Origin::Compiler)?;
    }
    preprocessor.file(path, text, Origin::User, &|span, _| Place { span, header: None })?;
    preprocessor.flush()?;
    preprocessor.output.pragmas.order_by_key(|pragma| pragma.token);
    Ok(preprocessor.output)
}

impl Preprocessor<'_> {
    /// `span` is that of the `#include` in the main file.
    fn header(&mut self, path: &Path, text: &str, span: Span, origin: Origin) -> Read<()> {
        let name: Rc<str> = path.to_string_lossy().into();
        self.file(path, text, origin, &|_, line| Place { span, header: Some((name.clone(), line)) })
    }

    fn file(&mut self, path: &Path, text: &str, origin: Origin, place: &dyn Fn(Span, usize) -> Place) -> Read<()> {
        let (lines, outer) = (lines(text, place)?, self.open.len());
        for (number, line) in lines.iter().enumerate() {
            budget::check()?;
            self.macros.charge(line.len(), &line[0].place)?;
            let word = line.get(1).filter(|_| line[0].is("#")).map_or("", |word| &*word.text);
            self.note_identifiers(if word == "include" { &[] } else { line });
            if !line[0].is("#") {
                self.text_line(line);
                continue;
            }
            let place = Place { span: line[0].place.span.to(line[line.len() - 1].place.span), ..line[0].place.clone() };
            self.output.directives.extend(place.header.is_none().then_some(place.span));
            let skipping = self.open.iter().find(|conditional| !conditional.is_active);
            match word {
                "" => {}
                "if" | "ifdef" | "ifndef" => {
                    let is_guard = place.header.is_some() && start_with_guard(&lines[number..]);
                    self.open_conditional(line, is_guard, &place, path)?;
                }
                "elif" | "elifdef" | "elifndef" | "else" | "endif" if self.open.len() == outer => {
                    return Err(place.error(format!("this `#{word}` has no `#if`")));
                }
                "elif" | "elifdef" | "elifndef" | "else" => self.next_branch(line, &place, path)?,
                "endif" => self.close_conditional()?,
                _ if skipping.is_some_and(|it| it.is_guess) => self.skipped_directive(word, &line[2..], &place)?,
                _ if skipping.is_some() => {}
                "pragma" if line.get(2).is_some_and(|it| it.is("once")) => self.read_once.push(text.into()),
                _ => self.directive(&line[1..], &place, path, origin)?,
            }
        }
        self.open.get(outer).map_or(Ok(()), |conditional| Err(conditional.place.error("this `#if` has no `#endif`")))
    }

    fn text_line(&mut self, line: &[Token]) {
        match self.open.iter_mut().find(|conditional| !conditional.is_active) {
            None => {
                self.open_parentheses +=
                    line.iter().map(|it| i32::from(it.is("(")) - i32::from(it.is(")"))).sum::<i32>();
                self.pending.extend_from_slice(line);
            }
            Some(skipping) if skipping.is_guess => {
                skipping.skipped.extend_from_slice(line);
                let first = std::mem::replace(&mut skipping.first_pragma, self.output.pragmas.len());
                self.output.pragmas[first..].iter_mut().for_each(|pragma| pragma.is_about_skipped_text = true);
            }
            Some(_) => {}
        }
    }

    /// `tokens` are those after the `#`.
    fn directive(&mut self, tokens: &[Token], place: &Place, path: &Path, origin: Origin) -> Read<()> {
        self.flush()?;
        let (word, rest) = (&*tokens[0].text, &tokens[1..]);
        match (word, rest.first()) {
            ("define", _) => {
                let (name, definition) = Macro::read(rest, place)?;
                self.set_macro(&name, Some(definition), origin);
            }
            ("undef", Some(name)) => self.set_macro(&name.text, None, origin),
            ("include", _) => self.include(rest, place, path)?,
            ("error", _) => return Err(place.error(format!("the file says `#error {}`", spelling(rest)))),
            ("pragma", _) => self.pragma(rest, place, false)?,
            ("warning" | "ident", _) => {}
            ("line", _) => self.renumber(rest, place)?,
            _ if tokens[0].kind == Kind::Number => self.renumber(tokens, place)?,
            _ => return Err(place.error(format!("`#{word}` is no directive that zpoly knows"))),
        }
        Ok(())
    }

    fn renumber(&mut self, operand: &[Token], place: &Place) -> Read<()> {
        let number = self.macros.expand(operand)?.0.first().and_then(|number| number.text.parse::<u32>().ok());
        let number = number.ok_or_else(|| place.error("`#line` needs a number"))?;
        self.output.renumberings.extend(place.header.is_none().then_some((place.span.end, number as usize)));
        Ok(())
    }

    /// A directive in a branch that the compiler may take.
    fn skipped_directive(&mut self, word: &str, rest: &[Token], place: &Place) -> Read<()> {
        match (word, rest.first()) {
            ("define" | "undef", Some(name)) => {
                let definition = Macro::read(rest, place).ok().filter(|_| word == "define");
                self.note_alternative(&name.text, definition.map(|(_, definition)| definition));
            }
            ("include" | "include_next" | "import", _) => {
                let is_system = HeaderName::of(rest).is_some_and(|header| library::is_system_header(&header.name));
                self.note_unread_header(is_system);
                let skipping = self.open.iter_mut().find(|conditional| !conditional.is_active);
                skipping.into_iter().for_each(|skipping| skipping.has_unread_header |= !is_system);
            }
            ("pragma", _) => self.pragma(rest, place, true)?,
            _ => {}
        }
        Ok(())
    }

    fn note_identifiers(&mut self, tokens: &[Token]) {
        for token in tokens {
            if token.is_word() && !self.output.identifiers.contains(&*token.text) {
                self.output.identifiers.insert(token.text.to_string());
            } else if token.kind == Kind::String {
                self.output.strings.insert(token.text.clone());
            }
        }
    }

    /// The arguments of a macro may go on after a condition. Tells whether no token is pending any more.
    fn flush_unless_in_parentheses(&mut self) -> Read<bool> {
        if self.open_parentheses <= 0 {
            self.flush()?;
        }
        Ok(self.pending.is_empty())
    }

    /// Expands the pending tokens into the output.
    fn flush(&mut self) -> Read<()> {
        let (tokens, uses) = self.macros.expand(&std::mem::take(&mut self.pending))?;
        self.open_parentheses = 0;
        self.note_identifiers(&tokens);
        // Where each token has gone in the output, which lacks the `_Pragma`s.
        let mut positions = Vec::new();
        while let Some(first) = tokens.get(positions.len()) {
            let position = self.output.tokens.len();
            match &tokens[positions.len() + 1..] {
                [open, text, close, ..] if first.is("_Pragma") && open.is("(") && close.is(")") => {
                    let place = Place { span: first.place.span.to(close.place.span), ..first.place.clone() };
                    self.pragma_operator(text, &place)?;
                    positions.extend([position; 4]);
                }
                _ => {
                    self.output.tokens.push(first.clone());
                    self.note_name(position)?;
                    positions.push(position);
                }
            }
        }
        positions.push(self.output.tokens.len());
        for used in uses {
            let (result, placed) = (used.result.clone(), positions[used.result.start]..positions[used.result.end]);
            self.note_use(used, &tokens[result], placed)?;
        }
        for doubt in std::mem::take(&mut self.unended) {
            self.output.doubts.add(Doubt { tokens: doubt.tokens.start..self.output.tokens.len(), ..doubt });
        }
        Ok(())
    }
}
