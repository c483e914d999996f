//! A cursor over input that may not have arrived in full, for the statement scanner.

use crate::words::{is_blank, is_name_start};

pub const ESCAPE: u8 = 0x1b;

/// The answer depends on text that has not arrived yet.
pub struct Starved;

#[derive(Clone, Copy)]
pub struct Lookahead<'a> {
    pub text: &'a str,
    pub position: usize,
    /// Whether `text` is all there will be.
    pub complete: bool,
}

impl<'a> Lookahead<'a> {
    pub fn peek(&self) -> Result<Option<u8>, Starved> {
        match self.text.as_bytes().get(self.position) {
            None if !self.complete => Err(Starved),
            byte => Ok(byte.copied()),
        }
    }

    /// Steps over the next character.
    pub fn next_char(&mut self) -> Result<Option<char>, Starved> {
        self.peek()?;
        let next = self.text[self.position..].chars().next();
        self.position += next.map_or(0, char::len_utf8);
        Ok(next)
    }

    /// Steps over `expected` if it comes next.
    pub fn eat(&mut self, expected: &str) -> Result<bool, Starved> {
        let mut ahead = *self;
        for byte in expected.bytes() {
            if ahead.peek()? != Some(byte) {
                return Ok(false);
            }
            ahead.position += 1;
        }
        *self = ahead;
        Ok(true)
    }

    pub fn eat_arrow(&mut self) -> Result<bool, Starved> {
        Ok(self.eat("->")? || self.eat("→")? || self.eat("↦")?)
    }

    /// Steps over a backslash and the line end after it.
    fn eat_continuation(&mut self) -> Result<bool, Starved> {
        Ok(self.eat("\\\n")? || self.eat("\\\r\n")?)
    }

    /// Steps to the next `stop` or line end.
    pub fn skip_line_until(&mut self, stop: u8) -> Result<(), Starved> {
        while let Some(byte) = self.peek()? {
            if byte == stop || byte == b'\n' {
                break;
            }
            if byte != b'\\' || !self.eat_continuation()? {
                self.position += 1;
            }
        }
        Ok(())
    }

    /// Steps over a terminal's code, such as `ESC [ 1 ; 34 m` for a colour.
    fn eat_terminal_code(&mut self) -> Result<bool, Starved> {
        let is_code = self.eat("\x1b[")?;
        if is_code {
            self.take_while(|byte| matches!(byte, b'0'..=b'9' | b';' | b'?'))?;
            self.position += usize::from(self.peek()?.is_some_and(|last| last.is_ascii_alphabetic()));
        }
        Ok(is_code)
    }

    /// Steps over one space or comment, if one comes next. A terminal's code is a mistake, but it counts as a
    /// space, so that its `[` and `;` do not move the statement's end.
    pub fn eat_blank(&mut self) -> Result<bool, Starved> {
        match self.peek()? {
            Some(b' ') => self.position += 1,
            Some(b'#') => self.skip_line_until(b'\n')?,
            Some(b'\\') => return self.eat_continuation(),
            Some(ESCAPE) => return self.eat_terminal_code(),
            Some(b'!'..=b'~') | None => return Ok(false),
            Some(_) => {
                let mut ahead = *self;
                if !ahead.next_char()?.is_some_and(is_blank) {
                    return Ok(false);
                }
                *self = ahead;
            }
        }
        Ok(true)
    }

    /// Steps over spaces and comments, and gives the byte after them.
    pub fn skip_gap(&mut self) -> Result<Option<u8>, Starved> {
        while self.eat_blank()? {}
        self.peek()
    }

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> Result<&'a str, Starved> {
        let start = self.position;
        while self.peek()?.is_some_and(&wanted) {
            self.position += 1;
        }
        Ok(&self.text[start..self.position])
    }

    /// Steps over a name. The result is empty if none comes next.
    pub fn take_name(&mut self) -> Result<&'a str, Starved> {
        if !self.peek()?.is_some_and(is_name_start) {
            return Ok("");
        }
        self.take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\''))
    }

    /// Steps over the `[` that comes next and as far as its `]`, and gives the text between them.
    pub fn take_brackets(&mut self) -> Result<&'a str, Starved> {
        self.position += 1;
        let inside = self.take_while(|byte| !matches!(byte, b']' | b'[' | b';'))?;
        self.eat("]")?;
        Ok(inside)
    }
}
