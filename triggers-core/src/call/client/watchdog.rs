//! The timer of a client's calls. It is a thread, because a runtime's timers stop when the runtime
//! is idle, blocked or gone, and a call may be waiting on another runtime or on none.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::task::Waker;
use std::thread;
use std::time::{Duration, Instant};

use tokio::sync::Notify;

use super::calls::Calls;
use crate::nats::contain::lock;

/// How often it looks while a call is overdue.
const TICK: Duration = Duration::from_millis(2);

/// The thread ends when this is dropped.
pub(super) struct Watchdog {
    _stop: mpsc::Sender<()>,
}

impl Watchdog {
    /// It ends no call itself, because the reply may be waiting in the socket. It wakes the
    /// connection's task through `work`, and the caller too in case that task does not run.
    pub(super) fn start(calls: Arc<Mutex<Calls>>, work: Arc<Notify>, timeout: Duration) -> Self {
        let (stop, stopped) = mpsc::channel();
        let watch = move || {
            let mut pause = timeout;
            while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let now = Instant::now();
                let (first_deadline, callers) = {
                    let calls = lock(&calls);
                    (calls.first_deadline(), calls.overdue_callers(now - TICK))
                };
                pause = match first_deadline {
                    // A call that begins during the pause times out after it.
                    None => timeout,
                    Some(deadline) if deadline > now => deadline - now,
                    Some(_) => {
                        work.notify_one();
                        callers.into_iter().for_each(Waker::wake);
                        TICK
                    }
                };
            }
        };
        let thread = thread::Builder::new().name("triggers-timeouts".to_owned());
        thread.spawn(watch).expect("the system can start a thread");
        Self { _stop: stop }
    }
}
