//! What the line editor knows of the language: when an input is complete, what completes a word,
//! which signature to hint at, and the colours.

use std::borrow::Cow;
use std::cell::Cell;

use colored::Colorize;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper};

use super::commands::{COMMANDS, recognise};
use crate::cli::highlight::{Class, highlight, is_in_name, tokens};
use crate::eval::operators::{STATEMENTS, rows_about};
use crate::eval::{Variables, operator_words};
use crate::notation::is_unfinished;

/// A hint names at most so many signatures.
const MOST_SIGNATURES: usize = 2;

pub struct Assistant {
    variables: Vec<String>,
    files: FilenameCompleter,
    /// Whether brackets are matched. They are not in the last drawing, which stays on the screen.
    is_editing: Cell<bool>,
}

impl Assistant {
    pub fn new(variables: &Variables) -> Assistant {
        let variables = variables.sorted().into_iter().map(|(name, _)| name.into()).collect();
        Assistant { variables, files: FilenameCompleter::new(), is_editing: true.into() }
    }

    /// What may stand after `before`, which ends at the start of a word.
    fn words(&self, before: &str) -> Vec<&str> {
        let operators = operator_words().filter(|word| word.chars().all(is_in_name)).map(|word| word as &str);
        match before.trim() {
            ":" => COMMANDS.iter().map(|command| command.name).collect(),
            ":view" => vec!["table", "text"],
            ":help" | "help" => operators.chain(["operators", "notation"]).collect(),
            _ => operators.chain(self.variables.iter().map(String::as_str)).collect(),
        }
    }
}

impl Helper for Assistant {}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = &line[..cursor];
        let in_string = tokens(typed)
            .last()
            .is_some_and(|token| token.class == Class::String && token.text.matches('"').count() == 1);
        if in_string || typed.starts_with(":load ") || typed.starts_with(":save ") {
            return self.files.complete_path(line, cursor);
        }
        let (before, prefix) = typed.split_at(typed.trim_end_matches(is_in_name).len());
        let mut words = self.words(before);
        words.retain(|word| word.starts_with(prefix));
        words.sort_unstable();
        words.dedup();
        Ok((
            before.len(),
            words.into_iter().map(|word| Pair { display: word.into(), replacement: word.into() }).collect(),
        ))
    }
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
        if cursor == line.len() && line.ends_with('\n') && is_unfinished(line) {
            return Some(Signature("    # the statement goes on; Ctrl-C drops it".into()));
        }
        let token = tokens(line.trim_end_matches([' ', '('])).last().filter(|token| token.class == Class::Word)?;
        let in_literal = line.matches('{').count() > line.matches('}').count();
        if cursor < line.len() || in_literal || self.variables.iter().any(|name| name == token.text) {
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

impl Validator for Assistant {
    /// Enter opens a new line in an unfinished statement. After two empty lines it runs the input
    /// anyway, so that a stray bracket gets its message.
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let input = context.input();
        let is_command = recognise(input, &Variables::default()).is_some();
        let goes_on = !is_command && !input.ends_with("\n\n") && is_unfinished(input);
        Ok(if goes_on { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}
