//! The library's errors and warnings as the classes of `zpoly/_errors.py`.

use std::ops::Range;

use pyo3::import_exception;
use pyo3::prelude::*;
use zpoly::{ErrorKind, Stop};

import_exception!(zpoly._errors, FileError);
import_exception!(zpoly._errors, InputError);
import_exception!(zpoly._errors, InternalError);
import_exception!(zpoly._errors, TooLargeError);

pub fn exception(py: Python<'_>, error: &zpoly::Error) -> PyErr {
    let class = match error.kind() {
        ErrorKind::Invalid => "InputError",
        ErrorKind::Unbounded => "UnboundedError",
        ErrorKind::TooLarge => "TooLargeError",
        ErrorKind::NoSchedule => "NoScheduleError",
        ErrorKind::File => "FileError",
        ErrorKind::Stopped(Stop::Timeout) => "TimeLimitError",
        ErrorKind::Stopped(Stop::Memory) => "MemoryLimitError",
        ErrorKind::Stopped(_) => "CancelledError",
        _ => "InternalError",
    };
    let message = [vec![error.to_string()], error.trace()].concat().join("\n");
    let made = instance(py, class, message, error.position(), error.excerpt(), error.help());
    made.map_or_else(|failure| failure, PyErr::from_value)
}

pub fn warn(py: Python<'_>, warning: &zpoly::Warning) -> PyResult<()> {
    let (position, excerpt) = (Some(warning.position()), Some(warning.excerpt()));
    let warning = instance(py, "ScriptWarning", warning.to_string(), position, excerpt, warning.help())?;
    py.import("warnings")?.call_method1("warn", (warning,)).map(drop)
}

fn instance<'py>(
    py: Python<'py>,
    class: &str,
    message: String,
    position: Option<(usize, usize)>,
    excerpt: Option<(&str, Range<usize>)>,
    hint: Option<&str>,
) -> PyResult<Bound<'py, PyAny>> {
    let instance = py.import("zpoly._errors")?.call_method1(class, (message,))?;
    let parts = excerpt.map(|(line, place)| (&line[..place.start], &line[place.clone()], &line[place.end..]));
    instance.setattr("position", position)?;
    instance.setattr("excerpt", parts)?;
    instance.setattr("hint", hint)?;
    Ok(instance)
}
