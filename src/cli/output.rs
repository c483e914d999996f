//! Standard output, written so that a slow or blocked reader cannot keep a statement from being stopped.
//!
//! A blocking write cannot be called off. So where something could stop a statement, text goes out in pieces that the
//! reader is known to have room for.

use std::io::{self, Write};

/// Results are collected up to this many bytes, since each write is a call to the system.
pub const BUFFER_BYTES: usize = 1 << 15;
/// How long one wait for the reader lasts, in milliseconds.
const SPELL: u16 = 100;

#[derive(Default)]
pub struct Output {
    pending: Vec<u8>,
    /// Whether all that is pending is the end of a line that was cut short, which is not worth waiting for.
    is_cut: bool,
    /// Whether Ctrl-C or a time limit can end a wait for the reader while the program goes on.
    pub is_stoppable: bool,
}

impl Output {
    /// Keeps a short line for later, and tells whether it is time to flush.
    pub fn keep(&mut self, line: &[u8]) -> bool {
        self.pending.extend_from_slice(line);
        self.pending.push(b'\n');
        self.is_cut = false;
        self.pending.len() >= BUFFER_BYTES
    }

    /// Sends what is pending. If it `must_stop` while the reader takes nothing, the rest stays pending.
    pub fn flush(&mut self, must_stop: &dyn Fn() -> bool) -> io::Result<()> {
        let is_cut = self.is_cut;
        self.send_pending(self.is_stoppable.then_some(SPELL), &|is_blocked| is_blocked && (is_cut || must_stop()))
    }

    /// Sends as much of what is pending as the reader takes at once.
    pub fn offer(&mut self) -> io::Result<()> {
        self.send_pending(Some(0), &|is_blocked| is_blocked)
    }

    fn send_pending(&mut self, spell: Option<u16>, gives_up: &dyn Fn(bool) -> bool) -> io::Result<()> {
        let sent = send(&self.pending, spell, gives_up)?;
        self.pending.drain(..sent);
        Ok(())
    }

    /// Sends what is pending and then `text`, and tells whether all of it went out. If it `must_stop` first, the rest
    /// of `text` is dropped, and `ending` closes the line that was cut.
    pub fn send_now(&mut self, text: &[u8], ending: &str, must_stop: &dyn Fn() -> bool) -> io::Result<bool> {
        self.is_cut = false;
        self.flush(must_stop)?;
        if !self.pending.is_empty() {
            return Ok(false);
        }
        let sent = send(text, self.is_stoppable.then_some(SPELL), &|_| must_stop())?;
        if sent < text.len() && text[..sent].last().is_some_and(|&last| last != b'\n') {
            (self.pending, self.is_cut) = (ending.into(), true);
        }
        Ok(sent == text.len())
    }
}

/// Writes `bytes`, and gives how many went out. Without a `spell`, it waits as long as that takes. With one, it
/// asks whether it `gives_up` after each piece, and after each spell for which the reader was blocked.
fn send(bytes: &[u8], spell: Option<u16>, gives_up: &dyn Fn(bool) -> bool) -> io::Result<usize> {
    let mut sent = 0;
    while sent < bytes.len() {
        let is_blocked = spell.is_some_and(|spell| !has_room(spell));
        if !is_blocked {
            let piece = if spell.is_some() { first_piece(&bytes[sent..]) } else { bytes };
            let mut stdout = io::stdout().lock();
            stdout.write_all(piece)?;
            stdout.flush()?;
            sent += piece.len();
        }
        if gives_up(is_blocked) {
            break;
        }
    }
    Ok(sent)
}

/// No more than a reader with room takes at once. It ends after a line if it can, and else after a character.
fn first_piece(bytes: &[u8]) -> &[u8] {
    if bytes.len() <= PIECE_BYTES {
        return bytes;
    }
    let line_end = bytes[..PIECE_BYTES].iter().rposition(|&byte| byte == b'\n').map(|last| last + 1);
    let character_end = || (1..=PIECE_BYTES).rfind(|&end| bytes[end] & 0xc0 != 0x80);
    &bytes[..line_end.or_else(character_end).unwrap_or(PIECE_BYTES)]
}

cfg_select! {
    unix => {
        const PIECE_BYTES: usize = nix::libc::PIPE_BUF;

        /// Whether a piece can be written without blocking, now or within `spell`. An error shows in the write.
        fn has_room(spell: u16) -> bool {
            use std::os::fd::AsFd;

            use nix::poll::{PollFd, PollFlags, poll};

            let polled = poll(&mut [PollFd::new(io::stdout().as_fd(), PollFlags::POLLOUT)], spell);
            !matches!(polled, Ok(0) | Err(nix::errno::Errno::EINTR))
        }
    }
    _ => {
        const PIECE_BYTES: usize = 4096;

        fn has_room(_: u16) -> bool {
            true
        }
    }
}
