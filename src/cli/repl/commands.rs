//! The commands of a session, which start with `:`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use colored::Colorize;
use comfy_table::{Table, presets};
use rustyline::completion::unescape;
use zpoly_notation::closest;
use zpoly_sets::host;

use super::Session;
use crate::cli::highlight::highlight;
use crate::cli::scripts;
use crate::eval::{Script, Value, Variables};
use crate::render::{Format, printable};

pub struct Command {
    pub name: &'static str,
    pub argument: &'static str,
    pub meaning: &'static str,
}

pub const COMMANDS: [Command; 13] = [
    Command { name: "help", argument: "[WORDS]", meaning: "a search, `operators`, `tutorial` or `manual`" },
    Command { name: "vars", argument: "", meaning: "list the variables" },
    Command { name: "view", argument: "text|table", meaning: "choose how results look; also isl, json, ..." },
    Command { name: "time", argument: "[STATEMENTS]", meaning: "time these, or turn timing on and off" },
    Command { name: "history", argument: "[N|TEXT]", meaning: "the last inputs, or those that hold the text" },
    Command { name: "edit", argument: "[N|NAME]", meaning: "open the last input in $EDITOR, and run it" },
    Command { name: "undo", argument: "", meaning: "take back the last assignment" },
    Command { name: "include", argument: "FOLDER", meaning: "look there for the headers of C files" },
    Command { name: "load", argument: "FILE", meaning: "run a script" },
    Command { name: "save", argument: "FILE", meaning: "write a script that restores the variables" },
    Command { name: "delete", argument: "NAME...", meaning: "forget these variables" },
    Command { name: "clear", argument: "", meaning: "forget all variables" },
    Command { name: "quit", argument: "", meaning: "leave; so does Ctrl-D" },
];

/// How many inputs `:history` shows by itself.
const RECENT_INPUTS: usize = 20;

impl Session<'_> {
    pub(super) fn command(&mut self, name: &str, argument: &str) -> ControlFlow<()> {
        match (name, argument) {
            ("quit" | "q" | "exit", _) => return ControlFlow::Break(()),
            ("help" | "h" | "?", topic) => self.help(topic),
            ("vars", "") => self.list_variables(),
            ("view", "text") => self.console.choose_format(None),
            ("view", name) if let Ok(format) = Format::from_str(name, true) => self.console.choose_format(Some(format)),
            ("time", "") => {
                self.shows_time = !self.shows_time;
                self.console.print(if self.shows_time { "Timing is on." } else { "Timing is off." });
            }
            ("time", statements) => self.statements(statements, true),
            ("load", file) if !file.is_empty() => self.load(&file_name(file)),
            ("save", file) if !file.is_empty() => self.save(&file_name(file)),
            ("include", folder) if !folder.is_empty() => self.include(file_name(folder)),
            ("edit", wanted) => return self.edit(wanted),
            ("undo", "") => self.undo(),
            ("history", wanted) => self.list_history(wanted),
            ("delete" | "del", names) if !names.is_empty() => self.delete(names),
            ("clear", "") => {
                self.evaluator.variables = Variables::default();
                self.evaluator.variables.keep_steps();
                self.console.print("All variables are forgotten.");
            }
            _ => self.misused(name),
        }
        ControlFlow::Continue(())
    }

    fn load(&mut self, path: &Path) {
        let name = path.to_string_lossy();
        match host::current().open(path) {
            Ok(mut file) => {
                // The script is one step for `:undo`, and it does not wait for a reader.
                let outer = self.evaluator.variables.enter_script();
                self.console.may_page = false;
                _ = scripts::run(&mut self.evaluator, Script::in_file(&name, path), &mut file, self.console);
                self.console.may_page = true;
                self.evaluator.variables.return_to(outer);
            }
            Err(error) => self.console.cannot_read(&name, &error, None),
        }
    }

    fn include(&mut self, folder: PathBuf) {
        if !folder.is_dir() {
            return self.console.error(&format!("there is no folder `{}`", folder.display()), None);
        }
        self.console.print(&printable(&format!("Headers are now looked for in {} too.", folder.display())));
        self.evaluator.c_options.include_folders.push(folder);
    }

    /// Deletes none unless all exist.
    fn delete(&mut self, names: &str) {
        let variables = &mut self.evaluator.variables;
        let names: Vec<_> = names.split([' ', '\t', ',']).filter(|name| !name.is_empty()).collect();
        if let Some(unknown) = names.iter().find(|name| variables.get(name).is_none()) {
            let guess = closest(unknown, variables.sorted().into_iter().map(|(name, _)| name));
            let help = guess.map_or("`:vars` lists the variables".into(), |guess| format!("did you mean `{guess}`?"));
            return self.console.error(&format!("unknown variable `{unknown}`, so none is deleted"), Some(&help));
        }
        variables.remove(&names);
        self.console.print(&format!("Deleted `{}`.", names.join("`, `")));
    }

    fn list_history(&mut self, wanted: &str) {
        let (count, text) = match wanted.parse() {
            Ok(count) => (count, ""),
            Err(_) => (RECENT_INPUTS, wanted),
        };
        let inputs = self.editor.history().iter().zip(1_usize..);
        let found: Vec<_> =
            inputs.filter(|(input, _)| input.contains(text) && !input.starts_with(":history")).collect();
        if found.is_empty() {
            return self.console.print("There is no such input in the history.");
        }
        let entry = |(input, number): &(&String, usize)| {
            let input = highlight(&printable(input), None).replace('\n', "\n       ");
            format!("{}  {input}", format!("{number:>5}").dimmed())
        };
        let entries: Vec<_> = found[found.len().saturating_sub(count)..].iter().map(entry).collect();
        self.console.print_page(&entries.join("\n"));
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
                    guess.map_or("`:help commands` lists them".into(), |guess| format!("did you mean `:{guess}`?"));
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
            let mut text = String::new();
            if let Err(error) =
                self.console.watchdog.timed(|| value.write(&mut text, self.console.style.manner())).flatten()
            {
                text = format!("({error})");
            }
            table.add_row([name, value.kind().noun(), &shortened(&text, room)]);
        }
        self.console.print_page(&table.to_string());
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
