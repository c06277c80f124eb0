//! A client whose runtime is idle, blocked or gone. A call still ends, and the breaker does not
//! blame the service.

use std::pin::pin;
use std::thread;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::join_all;
use testkit::{Server, eventually};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::Semaphore;
use triggers_core::service::Running;
use triggers_core::{CallErrorKind, Client, Service};

use crate::{ASK, Ask, Fixture, Told, ask, connect_client};

const QUICK_TO_TRIP: (&str, &str) = ("BREAKER_TRIP", "1");
const SHORT: (&str, &str) = ("TIMEOUT_MS", "50");

/// A service on a runtime of its own, and a runtime that runs only inside its `block_on`.
struct Setup {
    caller: Runtime,
    _running: Running,
    program: Runtime,
    server: Server,
}

impl Setup {
    fn new(service: &Service) -> Self {
        let server = Server::start();
        let program = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let _running = program.block_on(service.serve(server.url())).unwrap();
        let caller = Builder::new_current_thread().enable_all().build().unwrap();
        Self { caller, _running, program, server }
    }

    fn connect(&self, vars: &[(&str, &str)]) -> Client {
        self.caller.block_on(connect_client(&self.server.url(), vars))
    }

    /// Calls from another client, which has the same breaker.
    fn call_afresh(&self) -> Option<Told> {
        let call = async { ask(&connect_client(&self.server.url(), &[]).await, "found", 0).await };
        self.program.block_on(call).unwrap()
    }
}

#[test]
fn a_call_ends_while_the_runtime_that_connected_is_idle_and_is_not_sent_later() {
    let fixture = Fixture::new(&[]);
    let setup = Setup::new(&fixture.service);
    let client = setup.connect(&[SHORT, QUICK_TO_TRIP]);
    let with_no_timers = Builder::new_current_thread().build().unwrap();
    for error in [
        setup.program.block_on(ask(&client, "found", 0)),
        with_no_timers.block_on(ask(&client, "found", 0)),
        setup.caller.handle().block_on(ask(&client, "found", 0)),
    ] {
        let error = error.unwrap_err();
        assert_eq!(error.kind(), CallErrorKind::Timeout);
        assert!(error.message().contains("was not running"), "{error}");
    }
    assert_eq!(client.pending(), 0);

    // Whatever was queued would reach the server before this request, which nobody serves.
    setup.caller.block_on(eventually("the server has answered", async || {
        let result = client.call("nobody", ASK, &Ask { what: String::new(), ms: 0 }).await;
        result.unwrap_err().kind() == CallErrorKind::NoResponder
    }));
    assert_eq!(setup.call_afresh(), Some(Told { call: 1, note: None }));
}

#[test]
fn replies_that_came_while_the_caller_was_blocked_are_delivered() {
    static GATE: Semaphore = Semaphore::const_new(0);
    let fixture = Fixture::new(&[]);
    let inner = fixture.service.clone();
    let gated = move |params: Ask| {
        let inner = inner.clone();
        async move {
            let told = inner.call(ASK, &params).await?;
            GATE.acquire().await?.forget();
            Ok(told)
        }
    };
    let setup = Setup::new(&Service::builder("test").lookup(ASK, gated).build().unwrap());
    let client = setup.connect(&[QUICK_TO_TRIP]);
    let results = setup.caller.block_on(async {
        let calls = join_all((0..5).map(|_| ask(&client, "absent", 0)));
        let stall = async {
            eventually("the handlers have started", async || fixture.calls() == 5).await;
            GATE.add_permits(5);
            // This is the fault itself: a stall that outlasts the timeout.
            thread::sleep(Duration::from_millis(1250));
        };
        tokio::join!(calls, stall).0
    });
    assert!(results.iter().all(|result| *result == Ok(None)), "{results:?}");
}

#[test]
fn a_stall_before_the_request_is_sent_is_not_the_services_fault() {
    let fixture = Fixture::new(&[]);
    let setup = Setup::new(&fixture.service);
    let client = setup.connect(&[("TIMEOUT_MS", "200"), QUICK_TO_TRIP]);
    // The first stall outlasts the call. The second leaves its handler too little time.
    for (stall, handler) in [(250, 0), (120, 150)] {
        let result = setup.caller.block_on(async {
            let mut call = pin!(ask(&client, "found", handler));
            assert!((&mut call).now_or_never().is_none());
            thread::sleep(Duration::from_millis(stall));
            call.await
        });
        assert_eq!(result.unwrap_err().kind(), CallErrorKind::Timeout);
    }
    assert!(setup.call_afresh().is_some());
}

#[test]
fn a_client_whose_runtime_has_gone_says_so_and_leaves_the_breaker_alone() {
    let setup = Setup::new(&Fixture::new(&[]).service);
    let gone = Builder::new_current_thread().enable_all().build().unwrap();
    let client = gone.block_on(connect_client(&setup.server.url(), &[QUICK_TO_TRIP]));
    drop(gone);
    for _ in 0..5 {
        let error = ask(&client, "found", 0).now_or_never().unwrap().unwrap_err();
        assert_eq!(error.kind(), CallErrorKind::NoResponder);
        assert!(error.message().contains("has shut down"), "{error}");
    }
    assert!(setup.call_afresh().is_some());
}
