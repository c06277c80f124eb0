//! Handlers that wait until the test lets them go.

use tokio::runtime::Handle;
use tokio::sync::watch;
use triggers_core::{Answer, Service, ServiceBuilder};

use crate::{Counter, Number, echo};

/// It opens when it is dropped too, so a test that fails leaves no thread behind.
pub struct Gate {
    is_open: watch::Sender<bool>,
    pub started: Counter,
}

#[derive(Clone)]
pub struct Waiter {
    is_open: watch::Receiver<bool>,
    started: Counter,
}

impl Gate {
    pub fn new() -> Self {
        Self { is_open: watch::Sender::new(false), started: Counter::default() }
    }

    pub fn open(&self) {
        self.is_open.send_replace(true);
    }

    pub fn waiter(&self) -> Waiter {
        Waiter { is_open: self.is_open.subscribe(), started: self.started.clone() }
    }

    /// The service `test`. Its `hold` waits at the gate, `hang` blocks there, and `echo` does not.
    pub fn service(&self) -> ServiceBuilder {
        Service::builder("test")
            .lookup_with("echo", Counter::default(), echo)
            .lookup_with("hold", self.waiter(), hold)
            .lookup_blocking("hang", self.waiter(), hang)
    }
}

pub async fn hold(mut waiter: Waiter, params: Number) -> Answer<Number> {
    waiter.started.add();
    let _test_has_ended = waiter.is_open.wait_for(|is_open| *is_open).await;
    Ok(Some(params))
}

pub fn hang(waiter: Waiter, params: Number) -> Answer<Number> {
    Handle::current().block_on(hold(waiter, params))
}
