//! An object that changes, shared between Python's threads. They take turns.
//!
//! A thread waits without the interpreter lock, which the one at work needs in order to finish. It wakes at every
//! tick, so that Ctrl-C and limits end the wait.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use pyo3::prelude::*;

use crate::call::{TICK, poll};
use crate::errors::InputError;

pub struct Turns<T> {
    /// What errors call the object.
    noun: &'static str,
    /// It is locked only for a moment, and never across a call of Python or of the library.
    state: Mutex<State<T>>,
    returned: Condvar,
}

struct State<T> {
    /// `None` during a turn.
    object: Option<Box<T>>,
    /// The threads that are inside a method of the object: at work, waiting, or in a callback.
    callers: Vec<ThreadId>,
}

/// One thread's stay in a method.
pub struct Visit<'a, T>(&'a Turns<T>);

impl<T: Send> Turns<T> {
    pub fn new(noun: &'static str, object: T) -> Turns<T> {
        let state = State { object: Some(Box::new(object)), callers: Vec::new() };
        Turns { noun, state: Mutex::new(state), returned: Condvar::new() }
    }

    /// Fails if the thread is already in a method, since it would wait for itself or see the wrong state.
    pub fn enter(&self) -> PyResult<Visit<'_, T>> {
        let (mut state, caller) = (self.lock(), thread::current().id());
        if state.callers.contains(&caller) {
            return Err(InputError::new_err(format!(
                "the {} cannot be used from a callback or a signal handler while one of its own calls is under way",
                self.noun
            )));
        }
        state.callers.push(caller);
        Ok(Visit(self))
    }

    /// What `work` gives, once the object is free.
    pub fn with<R>(&self, py: Python<'_>, work: impl FnOnce(&mut T) -> PyResult<R>) -> PyResult<R> {
        self.enter()?.with(py, work)
    }
}

impl<T> Turns<T> {
    fn lock(&self) -> MutexGuard<'_, State<T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Send> Visit<'_, T> {
    pub fn with<R>(&self, py: Python<'_>, work: impl FnOnce(&mut T) -> PyResult<R>) -> PyResult<R> {
        let turns = self.0;
        loop {
            let object = turns.lock().object.take();
            if object.is_some() {
                return work(Turn(turns, object).1.as_mut().expect("the turn has the object"));
            }
            py.detach(|| drop(turns.returned.wait_timeout_while(turns.lock(), TICK, |it| it.object.is_none())));
            poll(py)?;
        }
    }
}

impl<T> Drop for Visit<'_, T> {
    fn drop(&mut self) {
        let caller = thread::current().id();
        self.0.lock().callers.retain(|other| *other != caller);
    }
}

/// Gives the object back, however the work ends.
struct Turn<'a, T>(&'a Turns<T>, Option<Box<T>>);

impl<T> Drop for Turn<'_, T> {
    fn drop(&mut self) {
        let mut state = self.0.lock();
        state.object = self.1.take();
        if state.callers.len() > 1 {
            self.0.returned.notify_one();
        }
    }
}
