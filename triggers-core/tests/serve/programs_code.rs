//! None of the program's code can stop replies: not its subscriber, its recorder, its callbacks or
//! its destructors. Each test of a global has a process of its own.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, mpsc};

use futures_util::future::join_all;
use metrics::{CounterFn, Key, KeyName, Metadata, Recorder, SharedString, Unit};
use testkit::{Server, eventually};
use tracing::Level;
use triggers_core::nats::{ConnectOptions, Event};
use triggers_core::service::Running;
use triggers_core::{Answer, ServeOptions, Service};

use crate::gate::Gate;
use crate::{Number, call, code, found, is_in_own_process, start_call};

async fn fail(_: Number) -> Answer<Number> {
    Err("out of order".into())
}

/// Makes each kind of thing happen that is logged or counted, and checks every reply.
async fn it_answers_through_everything(break_it: impl FnOnce()) {
    let (mut server, gate) = (Server::start(), Gate::new());
    let service = gate.service().lookup("fail", fail).build().unwrap();
    let options = ServeOptions::default().max_requests(1.try_into().unwrap());
    let running = service.serve_with(server.url(), options).await.unwrap();
    break_it();

    // A thread that has a subscriber of its own keeps the test's client out of the broken one.
    let _own_log = testkit::Log::capture();
    server.kill();
    running.readiness().not_ready().await;
    server.restart();
    assert!(running.readiness().ready().await);
    let client = server.client().await;
    let hung = start_call(&client, "hang", 1);
    gate.started.reaches(1).await;
    for _ in 0..3 {
        assert_eq!(code(&call(&client, "fail", 1).await), "error");
        assert_eq!(code(&call(&client, "hang", 1).await), "overloaded");
    }
    assert_eq!(code(&hung.await.unwrap()), "timeout");
    assert_eq!(call(&client, "echo", 1).await, found(1));
    running.shutdown().await.unwrap();
}

static IS_BROKEN: AtomicBool = AtomicBool::new(false);

fn log_to(write: fn()) {
    struct Writer(fn());
    impl io::Write for Writer {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            if IS_BROKEN.load(SeqCst) {
                self.0();
            }
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let subscriber = tracing_subscriber::fmt().with_max_level(Level::TRACE);
    subscriber.with_writer(move || Writer(write)).init();
}

#[tokio::test]
async fn a_subscriber_that_panics() {
    if is_in_own_process("programs_code::a_subscriber_that_panics") {
        log_to(|| panic!("the disk is full"));
        it_answers_through_everything(|| IS_BROKEN.store(true, SeqCst)).await;
    }
}

#[tokio::test]
async fn a_subscriber_that_comes_late_and_blocks() {
    if is_in_own_process("programs_code::a_subscriber_that_comes_late_and_blocks") {
        IS_BROKEN.store(true, SeqCst);
        it_answers_through_everything(|| {
            log_to(|| {
                loop {
                    std::thread::park();
                }
            });
        })
        .await;
    }
}

struct Panics;

impl CounterFn for Panics {
    fn increment(&self, _: u64) {
        panic!("in a counter");
    }

    fn absolute(&self, _: u64) {}
}

impl Recorder for Panics {
    fn describe_counter(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}

    fn describe_gauge(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}

    fn describe_histogram(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}

    fn register_counter(&self, _: &Key, _: &Metadata<'_>) -> metrics::Counter {
        metrics::Counter::from_arc(Arc::new(Self))
    }

    fn register_gauge(&self, _: &Key, _: &Metadata<'_>) -> metrics::Gauge {
        metrics::Gauge::noop()
    }

    fn register_histogram(&self, _: &Key, _: &Metadata<'_>) -> metrics::Histogram {
        panic!("in the recorder");
    }
}

#[tokio::test]
async fn a_recorder_that_panics() {
    if is_in_own_process("programs_code::a_recorder_that_panics") {
        assert!(metrics::set_global_recorder(Panics).is_ok());
        it_answers_through_everything(|| {}).await;
    }
}

#[tokio::test]
async fn callbacks_that_panic() {
    let (sender, events) = mpsc::channel();
    let options = ConnectOptions::new()
        .reconnect_delay_callback(|_| panic!("in the delay's callback"))
        .reconnect_to_server_callback(|_, _| async { panic!("in the server's callback") })
        .event_callback(move |event| {
            sender.send(event).unwrap();
            async { panic!("in the events' callback") }
        });
    let (mut server, service) = (Server::start(), crate::service().0);
    let _running: Running = service.serve_with(server.url(), options).await.unwrap();
    server.restart();
    let client = server.client().await;
    eventually("it answers again", async || call(&client, "echo", 1).await == found(1)).await;
    eventually("the callback is still called", async || {
        events.try_iter().any(|event| event == Event::Disconnected)
    })
    .await;
}

#[derive(Clone)]
struct PanicsOnDrop;

impl Drop for PanicsOnDrop {
    fn drop(&mut self) {
        panic!("in a destructor");
    }
}

#[tokio::test]
async fn destructors_that_panic() {
    let cancelled = |_: Number| async {
        let _guard = PanicsOnDrop;
        std::future::pending::<Answer<Number>>().await
    };
    async fn payload(_: Number) -> Answer<Number> {
        std::panic::panic_any(PanicsOnDrop)
    }
    let state = Arc::new(PanicsOnDrop);
    let service = Service::builder("test")
        .lookup("cancelled", cancelled)
        .lookup("payload", payload)
        .lookup_with("state", state, |_, params: Number| async { Ok(Some(params)) });
    let server = Server::start();
    let running = service.build().unwrap().serve(server.url()).await.unwrap();
    let client = server.client().await;
    let replies = join_all(["cancelled", "payload"].map(|name| call(&client, name, 1))).await;
    assert_eq!([code(&replies[0]), code(&replies[1])], ["timeout", "panic"]);
    assert_eq!(call(&client, "state", 1).await, found(1));
    running.shutdown().await.unwrap();
}
