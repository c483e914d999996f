//! Errors and warnings in the style of rustc.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::eval::{Message, Severity};
pub use crate::render::printable;

pub fn placed(message: &Message, colour: bool) -> String {
    let level = match message.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let Message { line, column, excerpt, underline, .. } = message;
    let file = printable(&message.file);
    let mark = AnnotationKind::Primary.span(underline.clone());
    let snippet = Snippet::source(excerpt).path(&file).line_start(*line).annotation(mark);
    let text =
        rendered(level.primary_title(printable(&message.text)).element(snippet), message.help.as_deref(), colour);
    // The renderer counts columns in the excerpt, which may be only the middle of a long line.
    let counted = excerpt[..underline.start].chars().count() + 1;
    text.replacen(&format!(":{line}:{counted}\n"), &format!(":{line}:{column}\n"), 1)
}

pub fn unplaced_error(text: &str, help: Option<&str>, colour: bool) -> String {
    rendered(Group::with_title(Level::ERROR.primary_title(printable(text))), help, colour)
}

pub fn note(text: &str, colour: bool) -> String {
    rendered(Group::with_title(Level::NOTE.primary_title(printable(text))), None, colour)
}

fn rendered(group: Group, help: Option<&str>, colour: bool) -> String {
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group.elements(help.map(|help| Level::HELP.message(printable(help))))])
}
