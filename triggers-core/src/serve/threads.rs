//! Shares a runtime's blocking pool between its lookups, of whichever service.
//!
//! A lookup may use half of the threads that the others leave. So one whose calls never return, or
//! several, cannot take the last thread from a lookup that is healthy.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex};

use tokio::runtime::{self, Handle};
use tokio::sync::Notify;

use crate::nats::contain::lock;

/// Of the 512 threads in tokio's default pool. The rest cover `AT_LEAST`, and the program's own.
const SHARED: usize = 448;

/// The threads that a lookup may use, however many the others have.
const AT_LEAST: usize = 2;

/// The threads that all lookups are using, for each runtime that has any in use.
static IN_USE: LazyLock<Mutex<HashMap<runtime::Id, usize>>> = LazyLock::new(Mutex::default);
static FREED: Notify = Notify::const_new();

/// One lookup's part of the pool.
#[derive(Default)]
pub(super) struct Threads {
    /// It changes only while `IN_USE` is locked.
    in_use: AtomicUsize,
    /// Calls queue here in order, so that a thread that is freed wakes only one for each lookup.
    turn: tokio::sync::Mutex<()>,
}

/// The right to one thread, until it is dropped.
pub(super) struct Thread {
    lookup: Arc<Threads>,
    runtime: runtime::Id,
}

impl Threads {
    pub(super) async fn take(self: &Arc<Self>) -> Thread {
        let _turn = self.turn.lock().await;
        loop {
            let freed = FREED.notified();
            match self.try_take(Handle::current().id()) {
                Some(thread) => return thread,
                None => freed.await,
            }
        }
    }

    fn try_take(self: &Arc<Self>, runtime: runtime::Id) -> Option<Thread> {
        let mut in_use = lock(&IN_USE);
        let (all, own) = (in_use.get(&runtime).copied().unwrap_or(0), self.in_use.load(Relaxed));
        let left_by_others = SHARED.saturating_sub(all.saturating_sub(own));
        if own >= AT_LEAST.max(left_by_others / 2) {
            return None;
        }
        in_use.insert(runtime, all + 1);
        self.in_use.fetch_add(1, Relaxed);
        Some(Thread { lookup: Arc::clone(self), runtime })
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        let mut in_use = lock(&IN_USE);
        if let Some(all @ 2..) = in_use.remove(&self.runtime) {
            in_use.insert(self.runtime, all - 1);
        }
        self.lookup.in_use.fetch_sub(1, Relaxed);
        drop(in_use);
        FREED.notify_waiters();
    }
}
