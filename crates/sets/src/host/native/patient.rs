//! Pipes and devices may keep a reader or a writer waiting for ever. These wait in short spells,
//! and ask the host between them whether to stop. A stop is an [`io::Error`] that holds a `Stop`.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

const SPELL: Duration = Duration::from_millis(20);

pub struct Patient(pub File);

pub fn open_to_read(path: &Path) -> io::Result<Patient> {
    without_blocking(File::options().read(true)).open(path).map(Patient)
}

pub fn open_to_append(path: &Path) -> io::Result<Patient> {
    loop {
        match without_blocking(File::options().append(true)).open(path) {
            Err(error) if lacks_a_reader(path, &error) => pause()?,
            opened => return opened.map(Patient),
        }
    }
}

impl Read for Patient {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.when_ready(Direction::In, |mut file| file.read(buffer))
    }
}

impl Write for Patient {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.when_ready(Direction::Out, |mut file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Direction {
    In,
    Out,
}

impl Patient {
    fn when_ready(
        &self,
        direction: Direction,
        mut transfer: impl FnMut(&File) -> io::Result<usize>,
    ) -> io::Result<usize> {
        loop {
            go_on()?;
            if becomes_ready(&self.0, direction) {
                match transfer(&self.0) {
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => pause()?,
                    moved => return moved,
                }
            }
        }
    }
}

fn go_on() -> io::Result<()> {
    crate::host::current().stop().map_or(Ok(()), |stop| Err(io::Error::other(stop)))
}

fn pause() -> io::Result<()> {
    std::thread::sleep(SPELL);
    go_on()
}

cfg_select! {
    unix => {
        use std::os::fd::AsFd;
        use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};

        use nix::errno::Errno;
        use nix::poll::{PollFd, PollFlags, poll};

        fn without_blocking(options: &mut OpenOptions) -> &mut OpenOptions {
            options.custom_flags(nix::libc::O_NONBLOCK)
        }

        fn lacks_a_reader(path: &Path, error: &io::Error) -> bool {
            error.raw_os_error() == Some(Errno::ENXIO as i32) && path.metadata().is_ok_and(|it| it.file_type().is_fifo())
        }

        /// Waits for one spell at most.
        fn becomes_ready(file: &File, direction: Direction) -> bool {
            let event = match direction {
                Direction::In => PollFlags::POLLIN,
                Direction::Out => PollFlags::POLLOUT,
            };
            !matches!(poll(&mut [PollFd::new(file.as_fd(), event)], SPELL.as_millis() as u16), Ok(0) | Err(Errno::EINTR))
        }
    }
    _ => {
        fn without_blocking(options: &mut OpenOptions) -> &mut OpenOptions {
            options
        }

        fn lacks_a_reader(_: &Path, _: &io::Error) -> bool {
            false
        }

        fn becomes_ready(_: &File, _: Direction) -> bool {
            true
        }
    }
}
