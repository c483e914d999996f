//! The parts of a page of help, and their layout as plain text.

use std::fmt::Write;

pub enum Block {
    Heading(String),
    /// A paragraph, to be filled to the width.
    Prose(String),
    /// How something is written, and what it means.
    Entry {
        usage: String,
        meaning: String,
    },
    /// Statements as the user would type them.
    Code(String),
    /// What the statements before it print.
    Output(String),
}

/// The blocks as lines of at most `width` columns, where words allow, without the last newline.
pub fn lay_out(blocks: &[Block], width: usize, heading: fn(&str) -> String, code: fn(&str) -> String) -> String {
    let text = |block: &Block| match block {
        Block::Heading(title) => heading(title),
        Block::Prose(paragraph) => filled(paragraph, 0, width),
        Block::Entry { usage, meaning } => format!("{}\n{}", heading(usage), filled(meaning, 2, width)),
        Block::Code(statements) => code(statements),
        Block::Output(printed) => printed.clone(),
    };
    blocks.iter().map(text).collect::<Vec<_>>().join("\n")
}

fn filled(paragraph: &str, indent: usize, width: usize) -> String {
    let (mut text, mut column) = (String::new(), None);
    for word in paragraph.split_whitespace() {
        let length = word.chars().count();
        let _ = match column {
            Some(used) if used + 1 + length < width => write!(text, " {word}"),
            Some(_) => write!(text, "\n{:indent$}{word}", ""),
            None => write!(text, "{:indent$}{word}", ""),
        };
        column = text.lines().next_back().map(|line| line.chars().count());
    }
    text
}
