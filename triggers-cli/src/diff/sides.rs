//! Work that is done once for the old side and once for the new.

use std::{panic, thread};

/// Runs `job` on both sides at once.
pub fn both<T: Send, U: Send>(old: T, new: T, job: impl Fn(T) -> U + Sync) -> (U, U) {
    thread::scope(|scope| {
        let (old, new) = (scope.spawn(|| job(old)), job(new));
        (old.join().unwrap_or_else(|payload| panic::resume_unwind(payload)), new)
    })
}
