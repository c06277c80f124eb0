//! The responder's threads. One leads: it drives the pump and runs quick handlers. It lays the
//! pump down while it is inside a handler, and if it stays away, a stand-by picks the pump up and
//! leads in its place. So a handler that blocks holds up others for 20 ms at most, once.

use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::pump::Pump;
use super::state::Event;

/// A leader that is in one handler for two looks in a row is relieved. Any shorter, and a leader
/// that the system has merely paused would be too, and each new thread costs an allocator arena.
const LOOK_INTERVAL: Duration = Duration::from_millis(10);

#[derive(Default)]
struct Relay {
    desk: Mutex<Desk>,
    activity: Condvar,
}

#[derive(Default)]
struct Desk {
    /// The pump, and the route whose handler the leader is in.
    pump: Option<(Box<Pump>, usize)>,
    /// Counts handler calls, so that a relieved leader does not take the pump of its successor.
    turn: u64,
    stand_by_sleeps: bool,
    ended: bool,
}

impl Relay {
    fn desk(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Makes the pump on a new thread, and runs it to its end.
pub(super) fn start(connect: impl FnOnce() -> Option<Pump> + Send + 'static) -> io::Result<()> {
    spawn(move || {
        if let Some(pump) = connect() {
            lead(&Arc::default(), Box::new(pump));
        }
    })
}

fn spawn(body: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().name("triggers-responder".to_owned()).spawn(body).map(drop)
}

fn lead(relay: &Arc<Relay>, mut pump: Box<Pump>) {
    let watched = Arc::clone(relay);
    if let Err(error) = spawn(move || stand_by(&watched)) {
        tracing::error!(
            "cannot start a stand-by thread, so a handler that blocks will delay others: {error}"
        );
    }
    let (handlers, events) = (pump.state.handlers(), pump.state.events());
    // What a handler spawns, times or opens belongs to the program's runtime, not the pump's.
    let _context = handlers.enter();
    let mut now = Instant::now();
    let result = loop {
        let job = match pump.next_job(&mut now) {
            Ok(job) => job,
            Err(result) => break result,
        };
        let turn = lay_down(relay, pump, job.route);
        let report = job.run(now);
        now += report.took;
        let Some((same, _)) = Some(relay.desk())
            .filter(|desk| desk.turn == turn)
            .and_then(|mut desk| desk.pump.take())
        else {
            let _already_ended = events.send(Event::Ran(report));
            return;
        };
        pump = same;
        pump.state.settle(report);
    };
    relay.desk().ended = true;
    relay.activity.notify_one();
    pump.close(result);
}

fn lay_down(relay: &Relay, pump: Box<Pump>, route: usize) -> u64 {
    let mut desk = relay.desk();
    desk.pump = Some((pump, route));
    desk.turn += 1;
    if std::mem::take(&mut desk.stand_by_sleeps) {
        relay.activity.notify_one();
    }
    desk.turn
}

fn stand_by(relay: &Arc<Relay>) {
    let mut desk = relay.desk();
    while !desk.ended {
        let seen = desk.turn;
        drop(desk);
        thread::sleep(LOOK_INTERVAL);
        desk = relay.desk();
        if desk.turn != seen {
            continue;
        }
        if let Some((mut pump, route)) = desk.pump.take() {
            drop(desk);
            pump.state.write_off(route);
            return lead(relay, pump);
        }
        // An idle service costs no wake-ups.
        desk.stand_by_sleeps = true;
        desk = relay
            .activity
            .wait_while(desk, |desk| desk.stand_by_sleeps && !desk.ended)
            .unwrap_or_else(PoisonError::into_inner);
    }
}
