//! From the bytes of any input to its text: the encoding, the line ends, and the numbers of a listing.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use zpoly_notation::pasted::{Unnumbered, starts_listing, unnumbered};

/// The most that is taken of a file at once.
const LARGEST_FILE: u64 = 1 << 28;
/// How much of a script is enough to tell whether it is a listing.
const SAMPLE_BYTES: usize = 1 << 14;

pub fn all_bytes(source: impl Read) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (source.take(LARGEST_FILE), Vec::new());
    file.read_to_end(&mut bytes)?;
    if file.limit() == 0 {
        return Err(io::Error::other(format!("it is larger than {} megabytes", LARGEST_FILE >> 20)));
    }
    Ok(bytes)
}

/// The file that `text` shows, if it is a listing with line numbers.
pub fn listed_file(text: &str) -> io::Result<Option<Unnumbered>> {
    unnumbered(text).map_err(|damage| io::Error::other(damage.to_string()))
}

/// The [`decoded`] text of a script as it arrives. Only a listing is read to its end first.
pub fn script_text(bytes: impl Read) -> impl Read {
    ScriptText { rest: Some(decoded(bytes)), start: None, given: 0 }
}

struct ScriptText<R> {
    /// `None` once it has ended.
    rest: Option<R>,
    /// What was read to look for line numbers, without them.
    start: Option<String>,
    /// How many bytes of `start` are passed on.
    given: usize,
}

impl<R: Read> ScriptText<R> {
    /// No statement could run before its `;` anyway, so waiting for one holds up no program at the end of a pipe.
    fn read_start(&mut self, buffer: &mut [u8]) -> io::Result<String> {
        let mut start = String::new();
        while let Some(rest) = &mut self.rest
            && !start.contains(';')
            && start.len() < SAMPLE_BYTES
        {
            match rest.read(buffer)? {
                0 => self.rest = None,
                length => start += &String::from_utf8_lossy(&buffer[..length]),
            }
        }
        if !starts_listing(&start) {
            return Ok(start);
        }
        if let Some(rest) = self.rest.take() {
            start += &String::from_utf8_lossy(&all_bytes(rest)?);
        }
        Ok(listed_file(&start)?.map_or(start, |listed| listed.text))
    }
}

impl<R: Read> Read for ScriptText<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.start.is_none() {
            self.start = Some(self.read_start(buffer)?);
        }
        let unread = &self.start.as_deref().unwrap_or_default()[self.given..];
        if unread.is_empty() {
            return self.rest.as_mut().map_or(Ok(0), |rest| rest.read(buffer));
        }
        let length = unread.floor_char_boundary(buffer.len());
        buffer[..length].copy_from_slice(&unread.as_bytes()[..length]);
        self.given += length;
        Ok(length)
    }
}

/// The bytes as UTF-8 with `\n` for every line end. A byte-order mark picks the encoding, and
/// invalid bytes are replaced. Each read gives whole characters.
pub fn decoded(bytes: impl Read) -> impl Read {
    let text = DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes);
    Newlines { text, after_return: false }
}

/// Turns CRLF and a lone CR into LF without looking ahead, which could block on a pipe.
struct Newlines<R> {
    text: R,
    after_return: bool,
}

impl<R: Read> Read for Newlines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        if !self.after_return && !buffer[..length].contains(&b'\r') {
            return Ok(length);
        }
        let mut kept = 0;
        for position in 0..length {
            let byte = buffer[position];
            buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
            kept += usize::from(!(self.after_return && byte == b'\n'));
            self.after_return = byte == b'\r';
        }
        if kept == 0 && length > 0 { self.read(buffer) } else { Ok(kept) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_end_may_arrive_in_two_reads() {
        let pieces = b"one\r".chain(&b"\n"[..]).chain(&b"\ntwo\r\r\nthree"[..]);
        assert_eq!(io::read_to_string(decoded(pieces)).unwrap(), "one\n\ntwo\n\nthree");
    }
}
