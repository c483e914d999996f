//! Text as people copy it from elsewhere.
//!
//! | What | Where |
//! |---|---|
//! | A file with a number before each line | `listing` |
//! | A line of a FileCheck test | [`Directive`] |
//! | Such a line, or one of JSCoP, among statements | `scanner::quoted_line` |

mod listing;
mod numbers;
#[cfg(test)]
mod tests;

pub use listing::{Damage, Unnumbered, starts_listing, unnumbered};

/// The directives that tell how to run a test, and are no part of what it expects.
const COMMANDS: [&str; 5] = ["RUN", "REQUIRES", "XFAIL", "UNSUPPORTED", "COM"];

/// A line such as `; CHECK-NEXT: rest`, with any prefix.
pub struct Directive<'a> {
    pub prefix: &'a str,
    /// `NEXT`, `SAME` and so on, or nothing.
    pub suffix: &'a str,
    pub rest: &'a str,
}

impl<'a> Directive<'a> {
    pub fn of(line: &'a str) -> Option<Directive<'a>> {
        let comment = line.trim_start().strip_prefix([';', '/', '#'])?;
        let (word, rest) = comment.trim_start_matches([';', '/']).split_once(':')?;
        let word = word.trim_start();
        if word.is_empty() || !word.bytes().all(is_in_prefix) || rest.starts_with('=') {
            return None;
        }
        Some(match word.rsplit_once('-') {
            Some((prefix, suffix @ ("NEXT" | "DAG" | "LABEL" | "SAME" | "NOT" | "EMPTY"))) => {
                Directive { prefix, suffix, rest }
            }
            _ => Directive { prefix: word, suffix: "", rest },
        })
    }

    pub fn is_command(&self) -> bool {
        COMMANDS.contains(&self.prefix)
    }
}

pub(crate) fn is_in_prefix(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')
}
