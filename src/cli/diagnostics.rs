//! Errors and warnings in the style of rustc.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::eval::{Message, Severity};
use crate::render::printable;

/// How messages look. The default suits a pipe or a file.
#[derive(Clone, Copy, Default)]
pub struct Diagnostics {
    pub colour: bool,
    /// The columns of the terminal, to which a long line of the script is cut.
    pub width: Option<usize>,
}

impl Diagnostics {
    pub fn placed(self, message: &Message) -> String {
        let level = match message.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let Message { line, column, excerpt, underline, .. } = message;
        let file = printable(&message.file);
        let mark = AnnotationKind::Primary.span(underline.clone());
        let snippet = Snippet::source(excerpt).path(&file).line_start(*line).annotation(mark);
        let group = level.primary_title(printable(&message.text)).element(snippet);
        let group = group.elements(message.trace().iter().map(|call| Level::NOTE.message(printable(call))));
        // The renderer counts columns in the excerpt, which may be only the middle of a long line.
        let counted = excerpt[..underline.start].chars().count() + 1;
        let text = self.rendered(group, message.help.as_deref());
        text.replacen(&format!(":{line}:{counted}\n"), &format!(":{line}:{column}\n"), 1)
    }

    /// A message that has no place in a script.
    pub fn unplaced(self, level: Level, text: &str, help: Option<&str>) -> String {
        self.rendered(Group::with_title(level.primary_title(printable(text))), help)
    }

    fn rendered(self, group: Group, help: Option<&str>) -> String {
        let mut renderer = if self.colour { Renderer::styled() } else { Renderer::plain() };
        if let Some(width) = self.width {
            renderer = renderer.term_width(width);
        }
        renderer.render(&[group.elements(help.map(|help| Level::HELP.message(printable(help))))])
    }
}
