//! Where the program's results and messages go, and what its exit status will be.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::Arc;

use annotate_snippets::Level;
use clap::ColorChoice;
use colored::Colorize;
use console::Term;
use zpoly_sets::error::Result;

use super::arguments::Options;
use super::diagnostics::Diagnostics;
use super::highlight::highlight;
use super::watchdog::Watchdog;
use super::wrap::{cut_short, wrap};
use crate::eval::files::cause;
use crate::eval::{Frontend, Message, Severity, Value};
use crate::render::{Format, Style, printable, render};

pub struct Console {
    pub style: Style,
    /// The format that the user asked for, which then holds for files too.
    chosen_format: Option<Format>,
    pub watchdog: Arc<Watchdog>,
    /// How many errors count against the exit status.
    pub errors: usize,
    /// What a warning counts as, if it is shown at all.
    warning: Option<Severity>,
    diagnostics: Diagnostics,
    /// Results and messages in their order, while a snapshot is being taken.
    captured: Option<String>,
    /// Whether the output has failed, which ends the run.
    is_closed: bool,
}

impl Console {
    pub fn new(options: &Options, watchdog: Arc<Watchdog>) -> Console {
        let colour = wants_colour(options.color, io::stdout().is_terminal());
        colored::control::set_override(colour);
        let width_of_results = width(Term::stdout());
        Console {
            style: Style { format: shown_format(options.format, width_of_results), width: width_of_results, colour },
            chosen_format: options.format,
            watchdog,
            errors: 0,
            warning: match (options.no_warnings, options.deny_warnings) {
                (true, _) => None,
                (_, true) => Some(Severity::Error),
                _ => Some(Severity::Warning),
            },
            diagnostics: Diagnostics {
                colour: wants_colour(options.color, io::stderr().is_terminal()),
                width: width(Term::stderr()),
            },
            captured: None,
            is_closed: false,
        }
    }

    /// Runs `work` on a plain console of its own. Gives all that it printed, and its error count.
    pub fn capture(&self, work: impl FnOnce(&mut Console)) -> (String, usize) {
        let mut inner = Console {
            style: self.plain_style(),
            chosen_format: self.chosen_format,
            watchdog: self.watchdog.clone(),
            errors: 0,
            warning: self.warning,
            diagnostics: Diagnostics::default(),
            captured: Some(String::new()),
            is_closed: false,
        };
        work(&mut inner);
        (inner.captured.unwrap_or_default(), inner.errors)
    }

    fn plain_style(&self) -> Style {
        Style { format: self.chosen_format.unwrap_or_default(), ..Style::default() }
    }

    pub fn choose_format(&mut self, format: Option<Format>) {
        self.chosen_format = format;
        self.style.format = shown_format(format, self.style.width);
    }

    /// Takes note of a terminal that changed its size.
    pub fn measure(&mut self) {
        self.style.width = width(Term::stdout());
        self.diagnostics.width = width(Term::stderr());
    }

    /// Writes `text` and a newline to standard output.
    pub fn print(&mut self, text: &str) {
        if let Some(captured) = &mut self.captured {
            return captured.extend([text, "\n"]);
        }
        let written = writeln!(self.watchdog.stdout(), "{text}");
        self.check(written);
        if self.style.width.is_some() {
            self.flush();
        }
    }

    /// Prints what a library writes to a stream.
    pub fn print_generated(&mut self, generate: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) {
        let mut bytes = Vec::new();
        let written = generate(&mut bytes).and_then(|()| self.watchdog.stdout().write_all(&bytes));
        self.check(written);
    }

    /// Reports an error that has no place in a script.
    pub fn error(&mut self, text: &str, help: Option<&str>) {
        self.errors += 1;
        self.tell(&self.diagnostics.unplaced(Level::ERROR, text, help));
    }

    pub fn cannot_read(&mut self, name: &str, error: &io::Error, help: Option<&str>) {
        self.error(&format!("cannot read `{name}`: {}", cause(error)), help);
    }

    /// Says something that is no mistake. It is left out with the warnings.
    pub fn note(&mut self, text: &str) {
        if self.warning.is_some() {
            self.tell(&self.diagnostics.unplaced(Level::NOTE, text, None));
        }
    }

    /// Writes a message, after the results that came before it.
    fn tell(&mut self, text: &str) {
        if let Some(captured) = &mut self.captured {
            return captured.extend([text, "\n"]);
        }
        self.flush();
        let told = self.watchdog.while_printing(|| io::stderr().write_all([text, "\n"].concat().as_bytes()));
        // A lost warning is no reason to cut short a run that may still succeed.
        self.is_closed |= self.errors > 0 && told.is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
    }

    pub fn flush(&mut self) {
        if self.captured.is_none() {
            let flushed = self.watchdog.stdout().flush();
            self.check(flushed);
        }
    }

    /// A reader that has gone away ends the run quietly. Any other failure is an error.
    fn check(&mut self, written: io::Result<()>) {
        if let Err(error) = written
            && !std::mem::replace(&mut self.is_closed, true)
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            self.error(&format!("cannot write the results: {}", cause(&error)), None);
        }
    }

    /// Whether there is any point in going on.
    pub fn flow(&self) -> ControlFlow<()> {
        if self.is_closed || self.watchdog.is_interrupted() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    pub fn finish(mut self) -> u8 {
        self.flush();
        u8::from(self.errors > 0)
    }
}

impl Frontend for Console {
    fn show(&mut self, value: &Value, label: Option<&str>) -> Result<()> {
        let mut text = render(value, self.style)?;
        let name = label;
        let label = label.map(|label| format!("{label} :="));
        let is_notation = self.style.gives_notation(value);
        // A block, such as a table or a tree, starts on a line of its own.
        let gap = if text.contains('\n') { "\n" } else { " " };
        match self.style.width {
            Some(width) if is_notation => {
                text = wrap(value, &text, label.as_ref().map_or(0, |label| label.len() + 1), width, self.style)?
            }
            Some(_) if matches!(value, Value::Report(_)) => text = printable(&text),
            _ => {}
        }
        // Only a result with a name is cut, since that name can show the rest.
        let hidden = name.zip(self.style.width).and_then(|(name, width)| Some((name, cut_short(&mut text, width)?)));
        if is_notation && self.style.colour {
            text = highlight(&text, None);
        }
        if let Some(label) = label {
            text = format!("{}{gap}{text}", label.dimmed());
        }
        if let Some((name, rows)) = hidden {
            text += &format!("\n{}", format!("… {rows} more lines; `print {name}` shows all").dimmed());
        }
        self.watchdog.clone().while_printing(|| self.print(&text));
        Ok(())
    }

    fn file_contents(&self, value: &Value) -> Result<String> {
        crate::render::file_contents(value, self.plain_style())
    }

    fn report(&mut self, mut message: Message) {
        if message.severity == Severity::Warning {
            let Some(severity) = self.warning else { return };
            message.severity = severity;
        }
        self.errors += usize::from(message.severity == Severity::Error);
        self.tell(&self.diagnostics.placed(&message));
    }

    fn is_closed(&self) -> bool {
        self.is_closed
    }

    fn statement_starts(&mut self) {
        self.watchdog.start();
    }

    fn statement_ends(&mut self) -> ControlFlow<()> {
        self.watchdog.stop();
        self.flow()
    }

    fn input_is_needed(&mut self) -> ControlFlow<()> {
        self.flush();
        self.flow()
    }
}

/// A terminal gets the readable style, and a pipe or a file gets isl's.
fn shown_format(chosen: Option<Format>, width: Option<usize>) -> Format {
    chosen.unwrap_or(if width.is_some() { Format::Readable } else { Format::Isl })
}

fn wants_colour(choice: ColorChoice, is_terminal: bool) -> bool {
    let is_refused = || std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let is_dumb = || std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    match choice {
        ColorChoice::Auto => is_terminal && !is_refused() && !is_dumb(),
        choice => choice == ColorChoice::Always,
    }
}

fn width(stream: Term) -> Option<usize> {
    stream.is_term().then(|| stream.size().1.into())
}
