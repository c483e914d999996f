//! Errors and warnings in the style of rustc.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::eval::{Message, Severity};

/// The text with each control character spelt out, so that it cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && !matches!(character, '\n' | '\t') {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

pub fn placed(message: &Message, colour: bool) -> String {
    let level = match message.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    // The excerpt may be only a part of its line, so the place is given apart from it.
    let origin = Origin::path(printable(&message.file)).line(message.line).char_column(message.column);
    let underline = AnnotationKind::Primary.span(message.underline.clone());
    let snippet = Snippet::source(&message.excerpt).line_start(message.line).annotation(underline);
    let group = level.primary_title(printable(&message.text)).element(origin).element(snippet);
    rendered(group, message.help.as_deref(), colour)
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
