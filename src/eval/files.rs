//! Finding, reading and writing the files that scripts name. The host has the files.

mod text;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use zpoly_notation::pasted::Unnumbered;
use zpoly_notation::syntax::{Problem, Word};
use zpoly_scop::from_c;
use zpoly_sets::error::{Error, ErrorKind, Stop};
use zpoly_sets::host;

use super::failure::{Outcome, placed};
pub use text::script_text;
use text::{all_bytes, decoded, listed_file};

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

/// A file as it is stored, and as [`decoded`] text. Of a listing, both have only the listed file's characters.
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

/// The text of a file just as it stands, for a header or for one of zpoly's own.
pub fn read_text(path: &Path) -> io::Result<String> {
    io::read_to_string(decoded(&all_bytes(host::current().open(path)?)?[..]))
}

pub fn read_stored(path: &Path) -> io::Result<StoredText> {
    read_all(host::current().open(path)?)
}

/// A listing with line numbers gives the file that it shows.
pub fn read_all(source: impl Read) -> io::Result<StoredText> {
    let bytes = all_bytes(source)?;
    let text = io::read_to_string(decoded(&bytes[..]))?;
    Ok(match listed_file(&text)? {
        Some(Unnumbered { text, original }) => StoredText { bytes: original.into(), text },
        None => StoredText { bytes, text },
    })
}
