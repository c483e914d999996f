//! The commands of a session, which start with `:`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use comfy_table::{Table, presets};

use super::Session;
use crate::cli::diagnostics::printable;
use crate::cli::run_named_file;
use crate::eval::{Value, Variables};
use crate::notation::closest;
use crate::render::Format;

pub struct Command {
    pub name: &'static str,
    pub argument: &'static str,
    pub meaning: &'static str,
}

pub const COMMANDS: [Command; 8] = [
    Command { name: "help", argument: "[NAME]", meaning: "this tour, an operator, or `operators` for all" },
    Command { name: "vars", argument: "", meaning: "list the variables" },
    Command { name: "view", argument: "text|table", meaning: "choose how results look" },
    Command { name: "time", argument: "[STATEMENTS]", meaning: "time these, or turn timing on and off" },
    Command { name: "load", argument: "FILE", meaning: "run a script" },
    Command { name: "save", argument: "FILE", meaning: "write a script that restores the variables" },
    Command { name: "clear", argument: "", meaning: "forget the variables" },
    Command { name: "quit", argument: "", meaning: "leave; so does Ctrl-D" },
];

/// The command's name and argument, if the input is one. A harmless one needs no `:`.
pub fn recognise<'a>(input: &'a str, variables: &Variables) -> Option<(&'a str, &'a str)> {
    let input = input.trim().trim_end_matches(';').trim_end();
    let (word, argument) = input.split_once(char::is_whitespace).unwrap_or((input, ""));
    let argument = argument.trim();
    match word.strip_prefix(':') {
        Some(name) => Some((name, argument)),
        None => match word.trim_end_matches("()") {
            name if variables.knows(name) || argument.starts_with(":=") => None,
            name @ ("help" | "?") => Some((name, argument)),
            name @ ("quit" | "exit" | "vars") if argument.is_empty() => Some((name, "")),
            _ => None,
        },
    }
}

impl Session<'_> {
    pub(super) fn command(&mut self, name: &str, argument: &str) -> ControlFlow<()> {
        match (name, argument) {
            ("quit" | "q" | "exit", _) => return ControlFlow::Break(()),
            ("help" | "h" | "?", topic) => self.help(topic),
            ("vars", "") => self.list_variables(),
            ("view", "text") => self.console.style.format = Format::Isl,
            ("view", "table") => self.console.style.format = Format::Table,
            ("time", "") => {
                self.shows_time = !self.shows_time;
                self.console.print(if self.shows_time { "Timing is on." } else { "Timing is off." });
            }
            ("time", statements) => self.statements(statements, true),
            ("load", file) if !file.is_empty() => {
                let path = file_name(file);
                let _ = run_named_file(&mut self.evaluator, &path.to_string_lossy(), &path, self.console);
            }
            ("save", file) if !file.is_empty() => self.save(&file_name(file)),
            ("clear", "") => {
                self.evaluator.variables = Variables::default();
                self.console.print("All variables are forgotten.");
            }
            _ => self.misused(name),
        }
        ControlFlow::Continue(())
    }

    fn misused(&mut self, name: &str) {
        match COMMANDS.iter().find(|command| command.name == name) {
            Some(Command { argument: "", .. }) => {
                self.console.error(&format!("`:{name}` takes nothing after it"), None)
            }
            Some(Command { argument, .. }) => self.console.error(&format!("write `:{name} {argument}`"), None),
            None => {
                let guess = closest(name, COMMANDS.iter().map(|command| command.name));
                let help =
                    guess.map_or("`:help` lists the commands".into(), |guess| format!("did you mean `:{guess}`?"));
                self.console.error(&format!("unknown command `:{name}`"), Some(&help));
            }
        }
    }

    fn list_variables(&mut self) {
        let variables = self.evaluator.variables.sorted();
        if variables.is_empty() {
            return self.console.print("There are no variables yet. `name := ...` makes one.");
        }
        let longest = |length: fn(&(&str, &Value)) -> usize| variables.iter().map(length).max().unwrap_or(0).max(4);
        let taken = longest(|(name, _)| name.len()) + longest(|(_, value)| value.kind().noun().len()) + 10;
        let room = self.console.style.width.unwrap_or(80).saturating_sub(taken).max(20);
        let mut table = Table::new();
        table.load_style(presets::UTF8_FULL_CONDENSED).set_header(["name", "type", "value"]);
        for (name, value) in variables {
            self.console.watchdog.start();
            let text = value.text().unwrap_or_else(|error| format!("({error})"));
            table.add_row([name, value.kind().noun(), &shortened(&text, room)]);
        }
        self.console.watchdog.stop();
        self.console.print(&table.to_string());
    }
}

/// The first line of `text`, in at most `room` characters.
fn shortened(text: &str, room: usize) -> String {
    let text = printable(text);
    let kept: String = text.chars().take(room - 1).take_while(|&character| character != '\n').collect();
    if kept.len() < text.len() { kept + "…" } else { kept }
}

/// A file name with or without quotes, where `~` is the home folder.
fn file_name(argument: &str) -> PathBuf {
    let path = Path::new(argument.trim_matches(['"', '\'']));
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}
