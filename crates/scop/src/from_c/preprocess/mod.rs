//! The C preprocessor: headers, conditions and macros.
//!
//! It is our own for two reasons. No compiler has to be present, and each token keeps its place in
//! the user's file, so that a statement can be written back as it was typed. System headers are not
//! read; [`library`](super::library) stands in for them.

mod macros;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use zpoly_notation::interpret::Read;
use zpoly_notation::syntax::Span;

use super::library;
use super::options::ReadFile;
use super::parse::condition_holds;
use super::token::{Kind, Place, Token, lines, spelling};
use crate::source::Options;
use macros::Macros;

/// How deep headers may include each other.
const DEEPEST_HEADER: usize = 200;

#[derive(Default)]
pub struct Preprocessed {
    pub tokens: Vec<Token>,
    /// Those of the main file, in order.
    pub directives: Vec<Directive>,
    pub identifiers: BTreeSet<String>,
    /// The headers that were read, each with its text.
    pub headers: BTreeMap<PathBuf, String>,
    /// The headers in `<...>` that were not found, and are not known to be the system's.
    pub missing_headers: Vec<String>,
}

/// A line that starts with `#`.
pub struct Directive {
    pub span: Span,
    /// If it is a `#pragma`: its text, and how many tokens come before it.
    pub pragma: Option<(String, usize)>,
}

/// An `#if` whose `#endif` is still to come.
struct Conditional {
    place: Place,
    /// Whether the present branch is read.
    is_active: bool,
    /// Whether no later branch will be.
    is_decided: bool,
}

struct Preprocessor<'a> {
    options: &'a Options,
    read_file: ReadFile<'a>,
    macros: Macros,
    /// The tokens since the last directive that could change their meaning. They are not expanded yet.
    pending: Vec<Token>,
    /// The headers with `#pragma once`, by their text, since many paths lead to one file.
    read_once: Vec<String>,
    depth: usize,
    output: Preprocessed,
}

pub fn preprocess(path: &Path, text: &str, options: &Options, read_file: ReadFile) -> Read<Preprocessed> {
    let (macros, pending, read_once, output) = Default::default();
    let mut preprocessor = Preprocessor { options, read_file, macros, pending, read_once, depth: 0, output };
    preprocessor.header(Path::new("<built in>"), library::PRELUDE, Span::default())?;
    for definition in &options.defines {
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        preprocessor.header(Path::new(&format!("-D{name}")), &format!("#define {name} {value}"), Span::default())?;
    }
    preprocessor.file(path, text, |span, _| Place { span, header: None })?;
    preprocessor.flush()?;
    Ok(preprocessor.output)
}

impl Preprocessor<'_> {
    /// `span` is that of the `#include` in the main file.
    fn header(&mut self, path: &Path, text: &str, span: Span) -> Read<()> {
        let name: Rc<str> = path.to_string_lossy().into();
        self.file(path, text, |_, line| Place { span, header: Some((name.clone(), line)) })
    }

    fn file(&mut self, path: &Path, text: &str, place: impl Fn(Span, usize) -> Place) -> Read<()> {
        let mut open: Vec<Conditional> = Vec::new();
        for line in lines(text, place)? {
            self.macros.charge(line.len(), &line[0].place)?;
            self.note_identifiers(&line);
            let is_active = open.last().is_none_or(|conditional| conditional.is_active);
            if !line[0].is("#") {
                self.pending.extend(line.into_iter().filter(|_| is_active));
                continue;
            }
            let place = Place { span: line[0].place.span.to(line[line.len() - 1].place.span), ..line[0].place.clone() };
            let (word, rest) = line.get(1).map_or(("", &[][..]), |word| (&*word.text, &line[2..]));
            let mut pragma = None;
            if !self.conditional(word, rest, &place, path, &mut open)? && is_active {
                self.flush()?;
                match (word, rest.first()) {
                    ("define", _) => self.macros.define(rest, &place)?,
                    ("undef", Some(name)) => self.macros.undefine(&name.text),
                    ("include", _) => self.include(rest, &place, path)?,
                    ("error", _) => return Err(place.error(format!("the file says `#error {}`", spelling(rest)))),
                    ("pragma", Some(once)) if once.is("once") => self.read_once.push(text.into()),
                    ("pragma", Some(_)) => pragma = Some((spelling(rest), self.output.tokens.len())),
                    ("" | "pragma" | "line" | "warning" | "ident", _) => {}
                    _ if line[1].kind == Kind::Number => {}
                    _ => return Err(place.error(format!("`#{word}` is no directive that zpoly knows"))),
                }
            }
            if place.header.is_none() {
                self.output.directives.push(Directive { span: place.span, pragma });
            }
        }
        open.pop().map_or(Ok(()), |conditional| Err(conditional.place.error("this `#if` has no `#endif`")))
    }

    fn note_identifiers(&mut self, tokens: &[Token]) {
        for word in tokens.iter().filter(|token| token.kind == Kind::Word) {
            if !self.output.identifiers.contains(&*word.text) {
                self.output.identifiers.insert(word.text.to_string());
            }
        }
    }

    /// Expands the pending tokens into the output. `_Pragma("...")` counts as a directive.
    fn flush(&mut self) -> Read<()> {
        let tokens = self.macros.expand(std::mem::take(&mut self.pending))?;
        self.note_identifiers(&tokens);
        let mut rest = &tokens[..];
        while let Some(first) = rest.split_off_first() {
            match rest {
                [open, text, close, after @ ..] if first.is("_Pragma") && open.is("(") && close.is(")") => {
                    let pragma = Some((text.text.trim_matches(['"', ' ']).into(), self.output.tokens.len()));
                    let directive = Directive { span: first.place.span.to(close.place.span), pragma };
                    self.output.directives.extend(first.place.header.is_none().then_some(directive));
                    rest = after;
                }
                _ => self.output.tokens.push(first.clone()),
            }
        }
        Ok(())
    }

    /// Handles `#if` and its kin. Tells whether `word` is one of them.
    fn conditional(
        &mut self,
        word: &str,
        rest: &[Token],
        place: &Place,
        path: &Path,
        open: &mut Vec<Conditional>,
    ) -> Read<bool> {
        match word {
            "if" | "ifdef" | "ifndef" => {
                let is_decided = open.last().is_some_and(|outer| !outer.is_active);
                open.push(Conditional { place: place.clone(), is_active: false, is_decided });
            }
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {}
            _ => return Ok(false),
        }
        let mut conditional = open.pop().ok_or_else(|| place.error(format!("this `#{word}` has no `#if`")))?;
        if word != "endif" {
            let is_defined = rest.first().is_some_and(|name| self.macros.is_defined(&name.text));
            conditional.is_active = !conditional.is_decided
                && match word {
                    "ifdef" | "elifdef" => is_defined,
                    "ifndef" | "elifndef" => !is_defined,
                    "else" => true,
                    _ => self.holds(rest, place, path)?,
                };
            conditional.is_decided |= conditional.is_active;
            open.push(conditional);
        }
        Ok(true)
    }

    /// The value of the condition of an `#if`.
    fn holds(&mut self, condition: &[Token], place: &Place, path: &Path) -> Read<bool> {
        // A macro's expansion may ask further questions.
        let answered = self.answer_questions(condition, path);
        let expanded = self.macros.expand(answered)?;
        let mut tokens = self.answer_questions(&expanded, path);
        for name in tokens.iter_mut().filter(|token| token.kind == Kind::Word) {
            *name = name.replaced(Kind::Number, "0");
        }
        condition_holds(tokens)?.ok_or_else(|| place.error("this condition is no integer constant"))
    }

    /// `tokens` with 1 or 0 for `defined X`, `__has_include(X)` and the like.
    fn answer_questions(&self, mut tokens: &[Token], path: &Path) -> Vec<Token> {
        let mut answered = Vec::new();
        while let Some(first) = tokens.split_off_first() {
            if !first.is("defined") && !first.text.starts_with("__has_") {
                answered.push(first.clone());
                continue;
            }
            let close = tokens.iter().position(|token| token.is(")")).filter(|_| tokens[0].is("("));
            let (operand, rest) = match close {
                Some(close) => (&tokens[1..close], &tokens[close + 1..]),
                None => tokens.split_at(tokens.len().min(1)),
            };
            let answer = match &*first.text {
                "defined" => self.macros.is_defined(&spelling(operand)),
                "__has_include" => HeaderName::of(operand).is_some_and(|header| {
                    library::is_system_header(&header.name) || matches!(self.find(&header, path), Ok(Some(_)))
                }),
                _ => false,
            };
            answered.push(first.replaced(Kind::Number, if answer { "1" } else { "0" }));
            tokens = rest;
        }
        answered
    }

    fn include(&mut self, operand: &[Token], place: &Place, includer: &Path) -> Read<()> {
        let header = match HeaderName::of(operand) {
            None => HeaderName::of(&self.macros.expand(operand.to_vec())?),
            header => header,
        };
        let header = header.ok_or_else(|| place.error("`#include` needs a name in `\"...\"` or `<...>`"))?;
        let (name, found) = (&header.name, self.find(&header, includer));
        let found = found.map_err(|error| place.error(format!("cannot read the header `{name}`: {}", error.kind())))?;
        let Some((path, text)) = found else {
            if library::is_system_header(name) {
                return self.header(Path::new(name), library::stand_in(name), place.span);
            } else if header.is_quoted {
                let problem = place.problem(format!("cannot find the header `{name}`"));
                return Err(problem.with_help("name its folder with `-I`").into());
            }
            self.output.missing_headers.push(header.name);
            return Ok(());
        };
        if self.depth == DEEPEST_HEADER {
            return Err(place.error(format!("headers include each other more than {DEEPEST_HEADER} deep")));
        }
        if !self.read_once.contains(&text) {
            self.depth += 1;
            self.header(&path, &text, place.span)?;
            self.depth -= 1;
        }
        self.output.headers.insert(path, text);
        Ok(())
    }

    /// The path and the text of a header. One in quotes is first looked for beside the file that includes it.
    fn find(&self, header: &HeaderName, includer: &Path) -> io::Result<Option<(PathBuf, String)>> {
        let beside = includer.parent().filter(|_| header.is_quoted);
        for folder in beside.into_iter().chain(self.options.include_folders.iter().map(PathBuf::as_path)) {
            let path = folder.join(&header.name);
            match (self.read_file)(&path) {
                Ok(text) => return Ok(Some((path, text))),
                Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }
}

struct HeaderName {
    name: String,
    /// Whether it stands in `"..."`, and not in `<...>`.
    is_quoted: bool,
}

impl HeaderName {
    fn of(tokens: &[Token]) -> Option<HeaderName> {
        let text = spelling(tokens);
        let (rest, is_quoted) =
            text.strip_prefix('"').map(|rest| (rest, true)).or(text.strip_prefix('<').zip(Some(false)))?;
        Some(HeaderName { name: rest.split_once(if is_quoted { '"' } else { '>' })?.0.into(), is_quoted })
    }
}
