//! Locks that a panic does not make useless.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Nothing that runs under our locks can panic halfway through a change.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
