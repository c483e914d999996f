//! `:help`: the core's pages on a terminal, and what only a session has.

use colored::Colorize;

use super::Session;
use super::commands::COMMANDS;
use crate::cli::highlight::highlight;
use crate::help::{self, Block};
use crate::render::Style;

const KEYS: &str = "On sets, operators apply from left to right. Tab completes, Ctrl-R searches the history, \
                    Alt-Enter opens a new line, and Ctrl-C stops a calculation. `:help commands` lists all commands.";
/// The tour leaves these out, so that it fits on one screen.
const RARE_COMMANDS: [&str; 4] = ["clear", "delete", "include", "time"];

impl Session<'_> {
    pub(super) fn help(&mut self, topic: &str) {
        let is_wanted = |name: &str| match topic {
            "" => !RARE_COMMANDS.contains(&name),
            _ => topic == "commands" || name == topic.trim_start_matches(':'),
        };
        let commands = COMMANDS.iter().filter(|command| is_wanted(command.name)).map(|command| {
            let usage = format!("{:<22}", format!(":{} {}", command.name, command.argument));
            Block::Output(format!("  {}{}", usage.bold(), command.meaning))
        });
        let mut ours: Vec<_> =
            topic.is_empty().then(|| Block::Prose(KEYS.into())).into_iter().chain(commands).collect();
        if let Some(value) = self.evaluator.variables.get(topic) {
            ours.push(Block::Prose(format!("The variable `{topic}` holds {}.", value.kind().described())));
        }
        let mut blocks = Vec::new();
        if topic.is_empty() || ours.is_empty() || help::topics().contains(&topic) {
            match help::page(topic, Style { colour: false, ..self.console.style }) {
                Ok(page) => blocks = page,
                Err(error) => return self.console.error(&error.to_string(), error.help()),
            }
        }
        blocks.append(&mut ours);
        let width = self.console.style.width.unwrap_or(80);
        self.console.print_page(&help::lay_out(
            &blocks,
            width,
            |text| text.bold().to_string(),
            |code| highlight(code, None),
        ));
    }
}
