use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;
use std::{future, io};

use anyhow::Context;
use testkit::Log;
use tokio::time::{Instant, sleep};
use triggers_core::service::Handler;
use triggers_core::{Answer, LookupError, Service};

use crate::{Outcome, Params, found};

const REQUEST: &str = r#"{"params":{"id":"ada"}}"#;
const FAILED: &str =
    r#"{"error":"the handler failed; the service's log has the cause","code":"error"}"#;
const PANICKED: &str =
    r#"{"error":"the handler failed; the service's log has the cause","code":"panic"}"#;
const TOO_SLOW: &str =
    r#"{"error":"the handler did not answer within its bound of one second","code":"timeout"}"#;

async fn answer<Fut: Send>(handler: impl Handler<Params, Outcome, Fut>, request: &str) -> String {
    let service = Service::builder("test").lookup("it", handler).build().unwrap();
    String::from_utf8(service.answer("it", request.as_bytes()).await).unwrap()
}

#[tokio::test]
async fn a_reply_is_found_absent_or_an_error() {
    assert_eq!(
        answer(found, REQUEST).await,
        r#"{"found":true,"fields":{"score":1.5,"site":"ada"}}"#
    );
    assert_eq!(answer(|_| async { Ok(None) }, REQUEST).await, r#"{"found":false}"#);
    assert_eq!(
        answer(|_| async { Err(LookupError::public("a \"b\"")) }, REQUEST).await,
        r#"{"error":"a \"b\"","code":"error"}"#
    );
    assert_eq!(
        answer(|_| async { Err(LookupError::coded("sold_out", "none left")) }, REQUEST).await,
        r#"{"error":"none left","code":"sold_out"}"#
    );
    let nan =
        answer(|_| async { Ok(Some(Outcome { score: f64::NAN, site: None })) }, REQUEST).await;
    assert!(nan.starts_with(r#"{"error":"result field `score` is NaN"#));
}

#[tokio::test]
async fn closures_infer_their_state_and_error_types() {
    let service = Service::builder("test")
        .lookup_with("count", Arc::new(AtomicU32::new(0)), |calls, params: Params| async move {
            let score =
                params.id.parse::<f64>()? + f64::from(calls.fetch_add(1, Ordering::Relaxed));
            Ok(Some(Outcome { score, site: None }))
        })
        .build()
        .unwrap();
    for expected in
        [r#"{"found":true,"fields":{"score":2}}"#, r#"{"found":true,"fields":{"score":3}}"#]
    {
        assert_eq!(service.answer("count", br#"{"params":{"id":"2"}}"#).await, expected.as_bytes());
    }
    assert_eq!(
        service.answer("other", b"{}").await,
        br#"{"error":"service \"test\" has no lookup named \"other\"","code":"error"}"#
    );
}

#[tokio::test]
async fn a_handlers_error_goes_to_the_log_whole_and_not_to_the_wire() {
    let (log, _guard) = Log::capture();
    let chained = |_| async {
        Err(io::Error::other("password hunter2\nINFO forged")).context("query failed")?
    };
    assert_eq!(answer(chained, REQUEST).await, FAILED);
    assert_eq!(answer(|_| async { Err("a str")? }, REQUEST).await, FAILED);
    assert_eq!(answer(|_| async { Err("a String".to_owned())? }, REQUEST).await, FAILED);
    assert!(
        log.text().contains(r#"lookup="it" error="query failed: password hunter2\nINFO forged""#),
        "{}",
        log.text()
    );
}

#[tokio::test]
async fn a_bad_request_is_logged_without_its_values_and_without_a_flood() {
    let (log, _guard) = Log::capture();
    let service = Service::builder("test").lookup("it", found).build().unwrap();
    for _ in 0..2000 {
        service.answer("it", br#"{"params":{"id":4111111111111111}}"#).await;
    }
    assert!(log.text().contains("param `id` must be a string") && !log.text().contains("4111"));
    assert!(log.text().lines().count() < 200);
}

struct PanicsOnDrop;

impl Drop for PanicsOnDrop {
    fn drop(&mut self) {
        panic!("in a destructor");
    }
}

#[tokio::test(start_paused = true)]
async fn a_panic_at_any_stage_costs_one_reply() {
    let (log, _guard) = Log::capture();
    let before_the_future = |_| -> future::Ready<Answer<Outcome>> { panic!("before") };
    let after_a_wait = |params: Params| async move {
        sleep(Duration::from_millis(1)).await;
        panic!("after, for {}", params.id)
    };
    let when_cancelled = |_| async {
        let _guard = PanicsOnDrop;
        future::pending().await
    };
    assert_eq!(answer(before_the_future, REQUEST).await, PANICKED);
    assert_eq!(answer(|_| async { panic!("at once") }, REQUEST).await, PANICKED);
    assert_eq!(answer(after_a_wait, REQUEST).await, PANICKED);
    assert_eq!(answer(when_cancelled, REQUEST).await, PANICKED);
    assert!(
        ["before", "at once", "after, for ada", "in a destructor"]
            .iter()
            .all(|text| log.text().contains(text))
    );
}

#[tokio::test(start_paused = true)]
async fn a_handler_is_cancelled_at_one_second() {
    let alive = Arc::new(());
    let sleeper = |millis| {
        let alive = Arc::downgrade(&alive);
        move |_| {
            let held = alive.upgrade();
            async move {
                sleep(Duration::from_millis(millis)).await;
                drop(held);
                Ok(None)
            }
        }
    };
    assert_eq!(answer(sleeper(999), REQUEST).await, r#"{"found":false}"#);
    let start = Instant::now();
    assert_eq!(answer(sleeper(60_000), REQUEST).await, TOO_SLOW);
    assert_eq!((start.elapsed(), Arc::strong_count(&alive)), (Duration::from_secs(1), 1));
}

#[tokio::test]
async fn a_handler_that_blocks_past_the_bound_gets_the_same_error() {
    let blocks = |_| async {
        std::thread::sleep(Duration::from_millis(1010));
        Ok(None)
    };
    assert_eq!(answer(blocks, REQUEST).await, TOO_SLOW);
}

#[tokio::test]
async fn lanes_come_back_unchanged_on_every_arm() {
    let absent = |_| async { Ok(None) };
    let request = r#"{ "_trace_context" : {"n": 1.50},
        "params":{"id":"_a","_inner":1},"other":1,"\u005fb":"\ud800"}"#;
    assert_eq!(
        answer(absent, request).await,
        r#"{"found":false,"_trace_context" : {"n": 1.50},"\u005fb":"\ud800"}"#
    );
    assert!(
        answer(found, r#"{"params":{"id":"a"},"_t":1}"#).await.ends_with(r#""site":"a"},"_t":1}"#)
    );
    assert!(
        answer(found, r#"{"params":{"id":5},"_t":1}"#)
            .await
            .ends_with(r#"Unicode","code":"invalid_params","_t":1}"#)
    );
}
