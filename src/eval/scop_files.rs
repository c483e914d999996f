//! SCoPs from files, for `read`, `parse_file` and `zpoly scop`.

use std::path::Path;

use zpoly_notation::ReadError;
use zpoly_notation::interpret::Read;
use zpoly_notation::syntax::{Problem, Span, Word};
use zpoly_scop::from_c::{self, Corners, Options, Reading};
use zpoly_scop::{Action, Scop, polly, to_c};
use zpoly_sets::error::Result;

use super::failure::{At, Outcome, placed};
use super::files::{Files, StoredText, read_text};
use super::message::located;
use super::value::Value;

/// The SCoPs in one of Polly's files or in a file of C, at least one; `None` if it is neither.
pub fn scops_in(path: &Path, file: &StoredText, options: &Options) -> Option<Read<Vec<Scop>>> {
    Some(reading_of(path, file, options)?.map(|reading| reading.scops))
}

/// The same, with the loops that cannot be modelled.
pub fn reading_of(path: &Path, file: &StoredText, options: &Options) -> Option<Read<Reading>> {
    let name = path.to_string_lossy();
    let as_c = || from_c::is_recognised(&name, &file.text).then(|| c_scops(path, file, options, Corners::Exclude));
    let from_polly = polly::read(&name, &file.text);
    from_polly.map(|scops| Ok(Reading { scops: scops?, ..Reading::default() })).or_else(as_c)
}

/// The SCoP of each region in a file of C. Its headers come from the host.
fn c_scops(path: &Path, file: &StoredText, options: &Options, corners: Corners) -> Read<Reading> {
    from_c::read(&from_c::Input { path, bytes: &file.bytes, text: &file.text, options, read_file: &read_text }, corners)
}

/// iscc's list: the instances, the must-writes, the may-writes, the reads and the schedule tree.
fn five_parts(scop: &Scop) -> Result<Value> {
    let parts = [
        Value::Set(scop.domain()),
        Value::Map(scop.visible_accesses(&[Action::MustWrite])?),
        Value::Map(scop.visible_accesses(Action::WRITES)?),
        Value::Map(scop.visible_accesses(&[Action::Read])?),
        Value::Tree(scop.present_tree()?),
    ];
    Ok(Value::List(parts.into()))
}

/// `parse_file "name"`. The list has no place for a context, so its model is right for all parameters.
pub fn parse_file(files: Files, operands: &[Value], span: Span) -> Outcome<Value> {
    let [Value::String(name)] = operands else {
        let problem = Problem::new(span, "`parse_file` takes the name of a file");
        return Err(problem.with_help("write `parse_file \"kernel.c\"`").into());
    };
    let name = Word { text: name, span };
    let (path, file) = files.read_stored(name)?;
    let Reading { mut scops, is_marked, .. } =
        c_scops(&path, &file, files.c_options, Corners::Cover).map_err(|error| match error {
            ReadError::Problem(problem) => in_file(name, &file.text, problem),
            ReadError::Engine(error) => placed(error, span),
        })?;
    if !is_marked {
        // As iscc does, it takes the largest region of the first function.
        let size = |scop: &Scop| scop.statements.len() + scop.source().map_or(0, |source| source.loops.len());
        let function = scops[0].function.clone();
        let own = scops.into_iter().filter(|scop| scop.function == function);
        scops = own.rev().max_by_key(size).into_iter().collect();
    }
    scops.iter().map(five_parts).collect::<Result<_>>().map(Value::one_or_list).at(span)
}

/// What `write` puts into a `.c` file for a SCoP or a list of them: their own file, with new regions.
pub fn as_c_file(name: Word, value: &Value) -> Outcome<Option<Vec<u8>>> {
    let items = if let Value::List(items) = value { items } else { std::slice::from_ref(value) };
    let scops = items.iter().map(|item| if let Value::Scop(scop) = item { Some(&**scop) } else { None });
    let is_c = Path::new(name.text).extension().is_some_and(|extension| extension == "c" || extension == "h");
    let Some(scops) = scops.collect::<Option<Vec<_>>>().filter(|scops| is_c && !scops.is_empty()) else {
        return Ok(None);
    };
    to_c::rewritten_file(&scops, to_c::Options::default()).map(Some).at(name.span)
}

/// A problem in the file `name`, as one of the script that names it.
pub fn in_file(name: Word, text: &str, problem: Problem) -> Problem {
    let message = located(name.text, text, problem);
    Problem { kind: message.kind, span: name.span, message: message.to_string(), help: message.help }
}
