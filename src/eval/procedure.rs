//! A function that a script defines. It is called a procedure here, since a map is a function too.

use std::path::PathBuf;
use std::sync::Arc;

use zpoly_notation::syntax::{Expr, Source, Symbol};

use super::message::Window;

pub struct Procedure {
    /// The name in its definition.
    pub name: Arc<str>,
    pub(super) parameters: Arc<[Symbol]>,
    pub(super) body: Expr,
    pub(super) source: Arc<Source>,
    /// The part of its script that messages about it point into.
    pub(super) window: Window,
    pub(super) folder: Option<PathBuf>,
}

impl Procedure {
    /// `name(a, b)`.
    pub fn signature(&self, name: &str) -> String {
        let parameters: Vec<&str> = self.parameters.iter().map(|parameter| &*parameter.text).collect();
        format!("{name}({})", parameters.join(", "))
    }

    /// The statement that defines it as `name`, without the `;`.
    pub fn definition(&self, name: &str) -> String {
        let lines: Vec<&str> = self.source.slice(self.body.span).lines().map(str::trim_end).collect();
        format!("{} := {}", self.signature(name), lines.join("\n"))
    }
}
