//! Limits on the copying of arguments and results.
//!
//! Rust ends the process when an allocation fails, and a small Python object may stand for any amount of data: a
//! range, a generator, or a list that holds one large string many times. So each copy is announced here first.

use std::cell::{Cell, RefCell};

use pyo3::prelude::*;
use zpoly::Stop;

use crate::call::{Allowance, poll};
use crate::errors::exception;

/// Measuring the memory takes a tenth of a millisecond, so it is done once for so many bytes.
const BYTES_PER_MEASUREMENT: usize = 1 << 20;

thread_local! {
    static UNMEASURED: Cell<usize> = const { Cell::new(0) };
    /// That of the outermost [`copying`].
    static ALLOWANCE: RefCell<Option<Allowance>> = const { RefCell::new(None) };
}

/// Runs `work`, whose copies together may take as much memory as one call.
pub fn copying<T>(work: impl FnOnce() -> T) -> T {
    struct End;
    impl Drop for End {
        fn drop(&mut self) {
            ALLOWANCE.set(None);
        }
    }
    if ALLOWANCE.with_borrow(Option::is_some) {
        return work();
    }
    ALLOWANCE.set(Some(Allowance::default()));
    let _end = End;
    work()
}

/// Announces a copy of so many bytes. It fails if they are too many.
pub fn reserve(py: Python<'_>, bytes: usize) -> PyResult<()> {
    let unmeasured = UNMEASURED.take().saturating_add(bytes);
    if unmeasured < BYTES_PER_MEASUREMENT {
        UNMEASURED.set(unmeasured);
        return Ok(());
    }
    let fits = ALLOWANCE.with_borrow(|allowance| allowance.as_ref().unwrap_or(&Allowance::default()).fits(bytes));
    if fits { Ok(()) } else { Err(exception(py, &Stop::Memory.into())) }
}

/// Adds an item that takes so many `bytes` elsewhere. It also fails for Ctrl-C or a `Limit`.
pub fn push<T>(py: Python<'_>, items: &mut Vec<T>, item: T, bytes: usize) -> PyResult<()> {
    poll(py)?;
    // A full vector moves to one of twice the size.
    let growth = if items.len() == items.capacity() { 2 * size_of_val(&items[..]) } else { 0 };
    reserve(py, size_of::<T>() + bytes + growth)?;
    items.push(item);
    Ok(())
}

/// The bytes of an object's own text, if it is a string.
pub fn text_bytes(object: &Bound<'_, PyAny>) -> usize {
    object.cast::<pyo3::types::PyString>().ok().and_then(|text| text.len().ok()).unwrap_or(0)
}
