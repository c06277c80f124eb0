//! Shares one thread between the connection and the handlers that answer at once.

use std::time::{Duration, Instant};

use tokio::runtime::{self, Runtime};
use tokio::sync::watch;

use super::job::Job;
use super::state::State;
use super::{End, ServeError, Setup, subscribe};

/// How long handlers may keep the thread from its connection.
const TURN: Duration = Duration::from_micros(500);

/// A turn runs a quarter of what is waiting, and at least this many. Replies that leave early keep
/// the server and the callers working meanwhile, while each write costs as much as ten handlers.
const MIN_JOBS_A_TURN: usize = 64;

pub(super) struct Pump {
    pub(super) state: State,
    /// Drives the connection, and only while the pump is inside `block_on`.
    runtime: Runtime,
    end: watch::Sender<End>,
    turn_ends: Instant,
    jobs_left: usize,
}

impl Pump {
    pub(super) fn connect(setup: Setup, end: watch::Sender<End>) -> Result<Self, ServeError> {
        let runtime = runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(ServeError::resources)?;
        let (link, subscribers) = runtime.block_on(subscribe::join(&setup))?;
        let state = State::new(setup, link, subscribers);
        Ok(Self { state, runtime, end, turn_ends: Instant::now(), jobs_left: 0 })
    }

    /// Drives the connection until there is a job for this thread, or the service has ended.
    /// It keeps `now` current, which saves reading the clock for each job.
    pub(super) fn next_job(&mut self, now: &mut Instant) -> Result<Job, Result<(), ServeError>> {
        loop {
            if self.jobs_left > 0
                && *now < self.turn_ends
                && let Some(job) = self.state.next_job(*now)
            {
                self.jobs_left -= 1;
                return Ok(job);
            }
            if let Some(end) = self.runtime.block_on(self.state.exchange()) {
                return Err(end);
            }
            *now = Instant::now();
            self.turn_ends = *now + TURN;
            self.jobs_left = MIN_JOBS_A_TURN.max(self.state.accepted() / 4);
        }
    }

    pub(super) fn close(self, result: Result<(), ServeError>) {
        let Self { state, runtime, end, .. } = self;
        drop(state);
        // A name lookup may be stuck in the runtime's blocking pool.
        runtime.shutdown_background();
        if let Err(error) = &result {
            tracing::error!("{error}");
        }
        end.send_replace(Some(result));
    }
}
