//! Finding, reading and writing the files that scripts name. The host has the files.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use zpoly_notation::syntax::{Problem, Word};
use zpoly_scop::from_c;
use zpoly_sets::error::{Error, ErrorKind, Stop};
use zpoly_sets::host;

use super::failure::{Outcome, placed};

/// The most that `read` takes of a file.
const LARGEST_FILE: u64 = 1 << 28;

/// The extensions of pictures that are not SVG.
const OTHER_PICTURES: [&str; 14] =
    ["png", "jpg", "jpeg", "gif", "bmp", "webp", "avif", "tif", "tiff", "ico", "pdf", "ps", "eps", "svgz"];

/// What a script may do with files.
#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub forbidden: bool,
    /// The script's own folder, if it is a file.
    pub folder: Option<&'a Path>,
    /// How to read C.
    pub c_options: &'a from_c::Options,
}

/// A file as it is stored, and as [`decoded`] text.
pub struct StoredText {
    pub bytes: Vec<u8>,
    pub text: String,
}

impl Files<'_> {
    fn permit(self, name: Word) -> Outcome<()> {
        if self.forbidden {
            return Err(Problem::new(name.span, "files are turned off by `--no-io`").of_kind(ErrorKind::File).into());
        }
        Ok(())
    }

    /// Looks in the working folder, as iscc does, and then beside the script.
    pub fn find(self, name: Word) -> Outcome<PathBuf> {
        self.permit(name)?;
        let path = PathBuf::from(name.text);
        let exists = |path: &PathBuf| host::current().locate(path).is_some();
        let beside_script = self.folder.filter(|_| !exists(&path)).map(|folder| folder.join(&path));
        Ok(beside_script.filter(exists).unwrap_or(path))
    }

    /// The file, and where it was found.
    pub fn read_stored(self, name: Word) -> Outcome<(PathBuf, StoredText)> {
        let path = self.find(name)?;
        let file = read_stored(&path).map_err(|error| cannot("read", name, &error))?;
        Ok((path, file))
    }

    pub fn write(self, name: Word, contents: &(impl AsRef<[u8]> + ?Sized)) -> Outcome<()> {
        let contents = contents.as_ref();
        self.permit(name)?;
        let extension = Path::new(name.text).extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if contents.starts_with(b"<svg") && OTHER_PICTURES.contains(&&*extension) {
            let drawing = Path::new(name.text).with_extension("svg");
            let help = format!("draw `{}`, and convert it with a program such as `rsvg-convert`", drawing.display());
            return Err(Problem::new(name.span, format!("a drawing is SVG, and no `.{extension}` file"))
                .with_help(help)
                .into());
        }
        host::current().write(Path::new(name.text), contents).map_err(|error| cannot("write", name, &error).into())
    }
}

pub fn cannot(verb: &str, name: Word, error: &io::Error) -> Problem {
    if let Some(&stop) = error.get_ref().and_then(|cause| cause.downcast_ref::<Stop>()) {
        return placed(Error::Stopped(stop), name.span);
    }
    Problem::new(name.span, format!("cannot {verb} `{}`: {}", name.text, cause(error))).of_kind(ErrorKind::File)
}

/// The error in words, without the system's number for it.
pub fn cause(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "no such file or folder".into(),
        _ => error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase(),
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

pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(read_stored(path)?.text)
}

pub fn read_stored(path: &Path) -> io::Result<StoredText> {
    read_all(host::current().open(path)?)
}

pub fn read_all(source: impl Read) -> io::Result<StoredText> {
    let (mut file, mut bytes) = (source.take(LARGEST_FILE), Vec::new());
    file.read_to_end(&mut bytes)?;
    if file.limit() == 0 {
        return Err(io::Error::other(format!("it is larger than {} megabytes", LARGEST_FILE >> 20)));
    }
    Ok(StoredText { text: io::read_to_string(decoded(&bytes[..]))?, bytes })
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
