//! `#include`.

use std::io;
use std::path::{Path, PathBuf};

use zpoly_notation::interpret::Read;

use super::{Origin, Preprocessor};
use crate::from_c::library;
use crate::from_c::token::{Place, Token, spelling};

/// How deep headers may include each other.
const DEEPEST_HEADER: usize = 200;

pub struct HeaderName {
    pub name: String,
    /// Whether it stands in `"..."`, and not in `<...>`.
    pub is_quoted: bool,
}

impl HeaderName {
    pub fn of(tokens: &[Token]) -> Option<HeaderName> {
        let text = spelling(tokens);
        let (rest, is_quoted) =
            text.strip_prefix('"').map(|rest| (rest, true)).or(text.strip_prefix('<').zip(Some(false)))?;
        Some(HeaderName { name: rest.split_once(if is_quoted { '"' } else { '>' })?.0.into(), is_quoted })
    }
}

impl Preprocessor<'_> {
    pub(super) fn include(&mut self, operand: &[Token], place: &Place, includer: &Path) -> Read<()> {
        if let Some(header) = HeaderName::of(operand) {
            return self.include_named(header, place, includer);
        }
        // A macro gives the name. That is as much a guess as a branch around the `#include` would be.
        let (expanded, uses) = self.macros.expand(operand)?;
        let header = HeaderName::of(&expanded);
        let header = header.ok_or_else(|| place.error("`#include` needs a name in `\"...\"` or `<...>`"))?;
        let guessed = uses.into_iter().flat_map(|used| used.macros).find(|name| self.is_guess(name));
        let Some(name) = guessed else { return self.include_named(header, place, includer) };
        self.open_guessed_header(&name, &header.name, place)?;
        self.include_named(header, place, includer)?;
        self.close_conditional()
    }

    fn include_named(&mut self, header: HeaderName, place: &Place, includer: &Path) -> Read<()> {
        let (name, found) = (&header.name, self.find(&header, includer));
        let cause = |error: io::Error| error.get_ref().map_or_else(|| error.kind().to_string(), ToString::to_string);
        let found = found.map_err(|error| place.error(format!("cannot read the header `{name}`: {}", cause(error))))?;
        let Some((path, text)) = found else {
            self.note_unread_header(library::is_system_header(name));
            if library::is_system_header(name) {
                let is_new = self.output.system_headers.insert(name.clone());
                let stand_in = if is_new { library::stand_in(name) } else { "" };
                return self.header(Path::new(name), stand_in, place.span, Origin::Library);
            } else if header.is_quoted {
                let problem = place.problem(format!("cannot find the header `{name}`"));
                return Err(problem.with_help("name its folder with `-I`").into());
            }
            self.output.missing_headers.push(header.name);
            return Ok(());
        };
        if self.depth == DEEPEST_HEADER {
            return Err(place.error(format!("headers include each other more than {DEEPEST_HEADER} deep")));
        }
        if !self.read_once.contains(&text) {
            self.depth += 1;
            self.header(&path, &text, place.span, Origin::User)?;
            self.depth -= 1;
        }
        self.output.headers.insert(path, text);
        Ok(())
    }

    pub(super) fn has_header(&self, header: &HeaderName, includer: &Path) -> bool {
        library::is_system_header(&header.name) || matches!(self.find(header, includer), Ok(Some(_)))
    }

    /// The path and the text of a header. One in quotes is first looked for beside the file that includes it.
    fn find(&self, header: &HeaderName, includer: &Path) -> io::Result<Option<(PathBuf, String)>> {
        let beside = includer.parent().filter(|_| header.is_quoted);
        for folder in beside.into_iter().chain(self.options.include_folders.iter().map(PathBuf::as_path)) {
            let path = folder.join(&header.name);
            match (self.read_file)(&path) {
                Ok(text) => return Ok(Some((path, text))),
                Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }
}
