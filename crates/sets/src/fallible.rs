//! `retain` and `all` for tests that can fail, as every question to the solver can.

use crate::error::Result;

/// Keeps the items that pass a test that can fail.
pub fn try_retain<T>(items: &mut Vec<T>, mut keep: impl FnMut(&T) -> Result<bool>) -> Result<()> {
    for index in (0..items.len()).rev() {
        if !keep(&items[index])? {
            items.remove(index);
        }
    }
    Ok(())
}

/// Whether all items pass a test that can fail.
pub fn try_all<T>(items: impl IntoIterator<Item = T>, mut test: impl FnMut(T) -> Result<bool>) -> Result<bool> {
    for item in items {
        if !test(item)? {
            return Ok(false);
        }
    }
    Ok(true)
}
