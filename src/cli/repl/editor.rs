//! What the line editor knows of the language: what completes a word, which
//! signature to hint at, and the colours.

use std::borrow::Cow;
use std::cell::Cell;

use clap::ValueEnum;
use colored::Colorize;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::Validator;
use rustyline::{Context, Helper};
use zpoly_notation::tokens::{Class, Token, tokens};
use zpoly_sets::sorting::Sorting;

use super::commands::COMMANDS;
use super::names::add_names;
use crate::cli::highlight::{highlight, is_in_name};
use crate::eval::operators::{STATEMENTS, rows_about};
use crate::eval::{Value, Variables, operator_words};
use crate::help;
use crate::render::Format;

/// A hint names at most so many signatures.
const MOST_SIGNATURES: usize = 2;
/// A string after one of these is the name of a file.
const FILE_WORDS: [&str; 5] = ["parse_file", "plot", "read", "source", "write"];

pub struct Assistant {
    variables: Vec<(String, Value)>,
    /// The lines of the statement that this line continues.
    earlier: String,
    files: FilenameCompleter,
    /// Whether brackets are matched. They are not in the last drawing, which stays on the screen.
    is_editing: Cell<bool>,
}

impl Assistant {
    pub fn new(variables: &Variables, earlier: &str) -> Assistant {
        let variables = variables.sorted().into_iter().map(|(name, value)| (name.into(), value.clone())).collect();
        Assistant { variables, earlier: earlier.into(), files: FilenameCompleter::new(), is_editing: true.into() }
    }

    /// What may stand after `before`, which ends at the start of a word.
    fn words(&self, before: &str) -> Vec<&str> {
        let variables = self.variables.iter().map(|(name, _)| name.as_str());
        let commands = COMMANDS.iter().map(|command| command.name);
        let mut words = match before.split_whitespace().collect::<Vec<_>>()[..] {
            [":"] => commands.collect(),
            [":view"] => Format::value_variants().iter().map(|format| format.name()).chain(["text"]).collect(),
            [":help" | "help" | "?"] => help::topics().into_iter().chain(commands).chain(["commands"]).collect(),
            [":delete", ..] | [":edit"] => variables.collect(),
            _ => operator_words().map(|word| word as &str).chain(variables).collect::<Vec<_>>(),
        };
        words.retain(|word| word.chars().all(|character| is_in_name(character) || "-.".contains(character)));
        words.retain(|word| word.starts_with(is_in_name));
        words
    }

    /// The statements and loops of the variables that stand in `typed`, or of all variables if those have none.
    fn names(&self, typed: &str) -> Vec<String> {
        let statement = self.earlier.clone() + typed;
        let words: Vec<_> = tokens(&statement).map(|token| token.text).collect();
        let mut names = Vec::new();
        for takes_all in [false, true] {
            if names.is_empty() {
                let chosen = self.variables.iter().filter(|(name, _)| takes_all || words.contains(&name.as_str()));
                chosen.for_each(|(_, value)| add_names(value, &mut names));
            }
        }
        names
    }
}

impl Helper for Assistant {}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = &line[..cursor];
        if [":load ", ":save ", ":include "].iter().any(|command| typed.starts_with(command)) {
            return self.files.complete_path(line, cursor);
        }
        let is_open_string = |token: &Token| token.class == Class::String && token.text.matches('"').count() == 1;
        if let Some(string) = tokens(typed).last().filter(is_open_string) {
            let before = typed[..string.start].trim_end_matches([' ', '(']);
            let is_path = tokens(before).last().is_some_and(|word| FILE_WORDS.contains(&word.text));
            let names = if is_path { Vec::new() } else { self.names(typed) };
            let found = starting_with(&string.text[1..], names.iter().map(String::as_str).collect());
            return if found.is_empty() {
                self.files.complete_path(line, cursor)
            } else {
                Ok((string.start + 1, found))
            };
        }
        // The names of formats and of the manual's pages have signs in them.
        let has_signs = typed.starts_with(":view ") || typed.starts_with(":help ");
        let is_in_word = |character| is_in_name(character) || has_signs && "-.".contains(character);
        let (before, prefix) = typed.split_at(typed.trim_end_matches(is_in_word).len());
        Ok((before.len(), starting_with(prefix, self.words(before))))
    }
}

fn starting_with(prefix: &str, mut words: Vec<&str>) -> Vec<Pair> {
    words.retain(|word| word.starts_with(prefix));
    words.put_in_order();
    words.dedup();
    words.into_iter().map(|word| Pair { display: word.into(), replacement: word.into() }).collect()
}

/// A hint that is only shown, and never inserted.
pub struct Signature(String);

impl Hint for Signature {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = Signature;

    /// Shows how the word just typed is used, or why Enter opened a new line.
    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Signature> {
        if line.is_empty() && !self.earlier.is_empty() {
            return Some(Signature("# the statement goes on; Ctrl-C drops it".into()));
        }
        let token = tokens(line.trim_end_matches([' ', '('])).last().filter(|token| token.is_word())?;
        let count = |brace| self.earlier.matches(brace).count() + line.matches(brace).count();
        let in_literal = count('{') > count('}');
        if cursor < line.len() || in_literal || self.variables.iter().any(|(name, _)| name == token.text) {
            return None;
        }
        let usages: Vec<_> = if line[..token.start].trim_start() == ":" {
            let command = COMMANDS.iter().find(|command| command.name == token.text)?;
            vec![format!("{}  {}", command.argument, command.meaning).trim_start().into()]
        } else {
            let statements = STATEMENTS.iter().filter(|form| form.name == token.text).map(|form| form.usage.into());
            statements.chain(rows_about(token.text).iter().map(|(name, row)| row.signature(name))).collect()
        };
        let more = if usages.len() > MOST_SIGNATURES { ", …" } else { "" };
        let shown = &usages[..usages.len().min(MOST_SIGNATURES)];
        (!shown.is_empty()).then(|| Signature(format!("    # {}{more}", shown.join(", "))))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        highlight(line, self.is_editing.get().then_some(cursor)).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        hint.dimmed().to_string().into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.is_editing.set(kind != CmdKind::ForcedRefresh);
        true
    }
}

/// Enter always ends a line. The session then asks for more under a prompt of its own.
impl Validator for Assistant {}
