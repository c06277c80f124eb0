//! Keeps a panic in the program's code, such as its subscriber or its recorder, out of ours.

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Runs `work`, and gives `None` if it panics. The panic hook has reported that by then.
pub(crate) fn contain<T>(work: impl FnOnce() -> T) -> Option<T> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(value) => Some(value),
        Err(payload) => {
            // The payload is the program's too, so its destructor may panic in turn.
            mem::forget(catch_unwind(AssertUnwindSafe(|| drop(payload))));
            None
        }
    }
}

/// Locks a mutex whose data no panic can leave half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
