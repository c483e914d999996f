//! The commands of a session, which start with `:`.

use std::fs::File;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use comfy_table::{Table, presets};
use rustyline::completion::unescape;

use super::Session;
use crate::cli::scripts;
use crate::eval::{Script, Value, Variables};
use crate::notation::closest;
use crate::render::{Format, printable};

pub struct Command {
    pub name: &'static str,
    pub argument: &'static str,
    pub meaning: &'static str,
}

pub const COMMANDS: [Command; 8] = [
    Command { name: "help", argument: "[NAME]", meaning: "this tour, an operator, `operators` or `notation`" },
    Command { name: "vars", argument: "", meaning: "list the variables" },
    Command { name: "view", argument: "text|table", meaning: "choose how results look; also json, latex, ..." },
    Command { name: "time", argument: "[STATEMENTS]", meaning: "time these, or turn timing on and off" },
    Command { name: "load", argument: "FILE", meaning: "run a script" },
    Command { name: "save", argument: "FILE", meaning: "write a script that restores the variables" },
    Command { name: "clear", argument: "", meaning: "forget the variables" },
    Command { name: "quit", argument: "", meaning: "leave; so does Ctrl-D" },
];

/// The command's name and argument, if the input is one. A harmless one needs no `:`, and may be
/// written as in other languages: `exit()`, `help(lexmin)`, `?lexmin`.
pub fn recognise<'a>(input: &'a str, variables: &Variables) -> Option<(&'a str, &'a str)> {
    let input = input.trim().trim_end_matches(';').trim_end();
    if let Some(command) = input.strip_prefix(':') {
        let (name, argument) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        return Some((name, argument.trim()));
    } else if let Some(topic) = input.strip_prefix('?') {
        return Some(("help", topic.trim()));
    }
    let (name, argument) = input.split_at(input.find([' ', '\t', '(']).unwrap_or(input.len()));
    let argument = argument.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(argument).trim();
    match name {
        _ if variables.knows(name) || argument.starts_with(":=") => None,
        "help" => Some((name, argument)),
        "quit" | "exit" | "vars" if argument.is_empty() => Some((name, "")),
        _ => None,
    }
}

impl Session<'_> {
    pub(super) fn command(&mut self, name: &str, argument: &str) -> ControlFlow<()> {
        match (name, argument) {
            ("quit" | "q" | "exit", _) => return ControlFlow::Break(()),
            ("help" | "h" | "?", topic) => self.help(topic),
            ("vars", "") => self.list_variables(),
            ("view", "text") => self.console.style.format = Format::Isl,
            ("view", name) if let Ok(format) = Format::from_str(name, true) => self.console.style.format = format,
            ("time", "") => {
                self.shows_time = !self.shows_time;
                self.console.print(if self.shows_time { "Timing is on." } else { "Timing is off." });
            }
            ("time", statements) => self.statements(statements, true),
            ("load", file) if !file.is_empty() => self.load(&file_name(file)),
            ("save", file) if !file.is_empty() => self.save(&file_name(file)),
            ("clear", "") => {
                self.evaluator.variables = Variables::default();
                self.console.print("All variables are forgotten.");
            }
            _ => self.misused(name),
        }
        ControlFlow::Continue(())
    }

    fn load(&mut self, path: &Path) {
        let name = path.to_string_lossy();
        match File::open(path) {
            Ok(mut file) => {
                _ = scripts::run(&mut self.evaluator, Script::in_file(&name, path), &mut file, self.console)
            }
            Err(error) => self.console.cannot_read(&name, &error, None),
        }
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
            let text =
                self.console.watchdog.timed(|| value.text()).flatten().unwrap_or_else(|error| format!("({error})"));
            table.add_row([name, value.kind().noun(), &shortened(&text, room)]);
        }
        self.console.print(&table.to_string());
    }
}

/// The first line of `text`, in at most `room` characters.
fn shortened(text: &str, room: usize) -> String {
    let text = printable(text);
    let kept: String = text.chars().take(room - 1).take_while(|&character| character != '\n').collect();
    if kept.len() < text.len() { kept + "…" } else { kept }
}

/// A file name in quotes, or with the backslashes that completion adds. `~` is the home folder.
fn file_name(argument: &str) -> PathBuf {
    let name = unescape(argument.trim_matches(['"', '\'']), Some('\\'));
    let path = Path::new(&*name);
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}
