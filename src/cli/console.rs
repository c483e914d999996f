//! Where the program's results and messages go, and what its exit status will be.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::Arc;

use annotate_snippets::Level;
use clap::ColorChoice;
use colored::Colorize;
use console::Term;
use zpoly_notation::print::phrase::Phrase;
use zpoly_notation::print::sink::{Role, Sink};
use zpoly_sets::error::{Error, Result};

use super::advice::at_the_prompt;
use super::arguments::Options;
use super::diagnostics::Diagnostics;
use super::external;
use super::highlight::paint;
use super::output::BUFFER_BYTES;
use super::watchdog::Watchdog;
use super::wrap::{excess, wrap};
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
    /// Whether someone is at the prompt, so that advice names commands.
    pub is_in_session: bool,
    /// Whether long output may wait for its reader in a pager.
    pub may_page: bool,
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
            is_in_session: false,
            may_page: false,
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
            is_in_session: false,
            may_page: false,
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

    /// Writes `text` and a newline to standard output, or as much as goes out before Ctrl-C.
    pub fn print(&mut self, text: &str) {
        let _ = self.print_line(text.into());
    }

    /// As [`Self::print`], but in a pager if the screen is too low for it.
    pub fn print_page(&mut self, text: &str) {
        if !self.has_paged(text) {
            self.print(text);
        }
    }

    fn has_paged(&mut self, text: &str) -> bool {
        let screen = Term::stdout().size_checked().filter(|_| self.may_page && !is_dumb());
        let Some((height, width)) = screen else { return false };
        let rows = |line| console::measure_text_width(line).div_ceil(width.into()).max(1);
        if text.lines().map(rows).sum::<usize>() < height.into() {
            return false;
        }
        self.flush();
        self.watchdog.while_printing(0, || external::page(text))
    }

    /// Fails if the statement has to end before all of `line` is out.
    fn print_line(&mut self, mut line: String) -> Result<()> {
        if let Some(captured) = &mut self.captured {
            captured.extend([&line, "\n"]);
            return Ok(());
        }
        if self.style.width.is_some() || line.len() >= BUFFER_BYTES {
            line.push('\n');
            return self.send(line.as_bytes());
        }
        let kept = self.watchdog.while_printing(0, || {
            let is_full = self.watchdog.output().keep(line.as_bytes());
            if is_full { self.watchdog.flush() } else { Ok(()) }
        });
        self.check(kept);
        Ok(())
    }

    /// Writes `bytes` at once.
    fn send(&mut self, bytes: &[u8]) -> Result<()> {
        let watchdog = &self.watchdog;
        // A cut may fall where a colour is on.
        let ending = if self.style.colour { "\x1b[0m\n" } else { "\n" };
        let shown = if self.style.width.is_some() { bytes.len() } else { 0 };
        let must_stop = || watchdog.cause_to_stop().is_some();
        match watchdog.while_printing(shown, || watchdog.output().send_now(bytes, ending, &must_stop)) {
            Ok(false) if let Some(cause) = watchdog.cause_to_stop() => return Err(Error::Stopped(cause)),
            sent => self.check(sent.map(drop)),
        }
        Ok(())
    }

    /// Prints what a library writes to a stream.
    pub fn print_generated(&mut self, generate: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) {
        let mut bytes = Vec::new();
        match generate(&mut bytes) {
            Ok(()) => _ = self.send(&bytes),
            failed => self.check(failed),
        }
    }

    /// A result for a terminal or in colour, after its label.
    fn dressed(&self, value: &Value, name: Option<&str>) -> Result<String> {
        let label = name.map(|name| format!("{name} :="));
        let is_notation = self.style.gives_notation(value);
        let mut result = Phrase::default();
        match value {
            _ if is_notation => self.style.write_notation(&mut result, value)?,
            Value::Report(_) if self.style.width.is_some() => {
                result.put(Role::Plain, &printable(&render(value, self.style)?))
            }
            _ => result.put(Role::Plain, &render(value, self.style)?),
        }
        // A block, such as a table or a tree, starts on a line of its own.
        let gap = if result.text().contains('\n') { "\n" } else { " " };
        if let Some(width) = self.style.width.filter(|_| is_notation) {
            result = wrap(&result, label.as_ref().map_or(0, |label| label.len() + 1), width);
        }
        let mut note = String::new();
        // Only a result with a name is cut, since that name can show the rest.
        if let Some((name, width)) = name.zip(self.style.width)
            && let Some((end, rows)) = excess(result.text(), width)
        {
            result.truncate(end);
            note = format!("\n{}", format!("… {rows} more lines; `print {name}` shows all").dimmed());
        }
        let text = if self.style.colour { paint(&result) } else { result.into_text() };
        Ok(label.map_or(String::new(), |label| format!("{}{gap}", label.dimmed())) + &text + &note)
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
        let told = self.watchdog.while_printing(0, || io::stderr().write_all([text, "\n"].concat().as_bytes()));
        // A lost warning is no reason to cut short a run that may still succeed.
        self.is_closed |= self.errors > 0 && told.is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
    }

    pub fn flush(&mut self) {
        if self.captured.is_none() {
            let flushed = self.watchdog.flush();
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
        let is_plain = label.is_none() && self.style.width.is_none() && !self.style.colour;
        let mut text = if is_plain { render(value, self.style)? } else { self.dressed(value, label)? };
        if self.is_in_session && (matches!(value, Value::View(_)) || self.style.format == Format::Table) {
            // A table that is cut short ends in advice.
            text =
                text.rsplit_once('\n').map(|(table, last)| format!("{table}\n{}", at_the_prompt(last))).unwrap_or(text);
        }
        // What would be cut if it had a name goes to the pager. Shorter results do not hold up a loop.
        if self.may_page
            && self.style.width.is_some_and(|width| excess(&console::strip_ansi_codes(&text), width).is_some())
            && self.has_paged(&text)
        {
            return Ok(());
        }
        self.print_line(text)
    }

    fn file_contents(&self, value: &Value) -> Result<String> {
        crate::render::file_contents(value, self.plain_style())
    }

    fn report(&mut self, mut message: Message) {
        if message.severity == Severity::Warning {
            let Some(severity) = self.warning else { return };
            message.severity = severity;
        }
        if self.is_in_session {
            message.help = message.help.as_deref().map(at_the_prompt);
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
    match choice {
        ColorChoice::Auto => is_terminal && !is_refused() && !is_dumb(),
        choice => choice == ColorChoice::Always,
    }
}

fn is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

fn width(stream: Term) -> Option<usize> {
    stream.is_term().then(|| stream.size().1.into())
}
