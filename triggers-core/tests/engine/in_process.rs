//! A caller's tests, with no server: a fake service, error codes, hooks and spans.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use serde_json::json;
use testkit::Log;
use tokio::time::{Instant, advance};
use tower::util::MapRequestLayer;
use triggers_core::client::{Limits, Request};
use triggers_core::engine::{Engine, Outcome};
use triggers_core::{Answer, CallErrorKind, Client, Service, service};

use crate::{ASK, Ask, Fixture, Told, ask, run};

fn client() -> Client {
    Client::in_process([Fixture::new(&[]).service], Limits::default())
}

/// The body and the `tenant` header of each request.
type Seen = Arc<Mutex<Vec<(String, Option<String>)>>>;

fn recording_service() -> (Service, Seen) {
    let seen = Seen::default();
    let record = {
        let seen = Arc::clone(&seen);
        move |request: service::Request| {
            let body = String::from_utf8(request.body().to_vec()).unwrap();
            seen.lock().unwrap().push((body, request.header("tenant").map(str::to_owned)));
            request
        }
    };
    async fn absent(_: Ask) -> Answer<Told> {
        Ok(None)
    }
    let builder = Service::builder("test").lookup(ASK, absent).layer(MapRequestLayer::new(record));
    (builder.build().unwrap(), seen)
}

#[tokio::test(start_paused = true)]
async fn a_fake_that_sleeps_times_out_and_five_of_those_open_its_own_breaker() {
    let (client, other) = (client(), client());
    for _ in 0..5 {
        let start = Instant::now();
        assert_eq!(ask(&client, "found", 60_000).await.unwrap_err().kind(), CallErrorKind::Timeout);
        assert_eq!(start.elapsed(), Duration::from_millis(200));
    }
    assert_eq!(ask(&client, "found", 0).await.unwrap_err().kind(), CallErrorKind::BreakerOpen);
    assert_eq!(ask(&other, "found", 199).await, Ok(Some(Told { call: 1, note: None })));

    advance(Duration::from_secs(10)).await;
    assert_eq!(ask(&client, "absent", 0).await, Ok(None));
}

#[tokio::test(start_paused = true)]
async fn an_error_has_a_code_and_names_its_service_its_lookup_and_its_param() {
    let client = client();
    for (what, ms, code, param, reason) in [
        ("sold out", 0, "sold_out", None, "the service answered with an error (sold_out): \"0\""),
        ("error", 0, "error", None, "the service answered with an error (error): no such tenant"),
        ("found", 900, "timeout", None, "no reply came within the timeout"),
        ("found", u64::MAX, "invalid_params", Some("ms"), "param `ms` "),
    ] {
        let error = ask(&client, what, ms).await.unwrap_err();
        assert_eq!((error.code(), error.param()), (Some(code), param));
        assert_eq!((error.service(), error.lookup()), (Some("test"), Some("ask")));
        let start = format!(r#"lookup "ask" of service "test" failed: {reason}"#);
        assert!(error.to_string().starts_with(&start), "{error}");
    }
    for (service, code) in [("other", "no_responder"), ("a.*", "invalid_params")] {
        let error = client.call(service, ASK, &Ask { what: String::new(), ms: 0 }).await;
        let error = error.unwrap_err();
        assert_eq!((error.service(), error.code()), (Some(service), Some(code)));
    }
}

#[tokio::test(start_paused = true)]
async fn hooks_run_in_order_in_the_callers_task_and_only_for_their_own_client() {
    tokio::task_local!(static TENANT: &'static str);
    let (service, seen) = recording_service();
    let plain = Client::in_process([service], Limits::default());
    let hooked = plain.clone().on_request(|request| {
        request.set_header("tenant", TENANT.get());
        request.set_lane("_to", format!("{}/{}", request.service(), request.lookup()));
        request.set_lane("_\"", "first");
    });
    let hooked = hooked.on_request(|request| request.set_lane("_\"", json!({"n": 2})));

    assert_eq!(TENANT.scope("eu", ask(&hooked, "", 0)).await, Ok(None));
    assert_eq!(ask(&plain, "", 0).await, Ok(None));
    let with_lanes = r#"{"params":{"what":"","ms":0},"_to":"test/ask","_\"":{"n":2}}"#;
    let alone = r#"{"params":{"what":"","ms":0}}"#;
    assert_eq!(
        *seen.lock().unwrap(),
        [(with_lanes.to_owned(), Some("eu".to_owned())), (alone.to_owned(), None)]
    );
}

#[tokio::test(start_paused = true)]
async fn an_engine_takes_a_hook_too() {
    let (service, seen) = recording_service();
    let engine = Engine::in_process([service], Limits::default()).on_request(|request| {
        request.set_header("tenant", "eu");
        request.set_lane("_n", 1);
    });
    let node = Fixture::new(&[]).node_in(&engine, "test", "n");
    assert_eq!(run(&engine, &node, json!({"what": "", "ms": 0})).await.0, Outcome::NotFound);
    let body = r#"{"params":{"what":"","ms":0},"_n":1}"#;
    assert_eq!(*seen.lock().unwrap(), [(body.to_owned(), Some("eu".to_owned()))]);
}

#[tokio::test(start_paused = true)]
async fn a_lane_or_a_header_that_cannot_be_sent_fails_the_call() {
    let (service, seen) = recording_service();
    let client = Client::in_process([service], Limits::default());
    let refusal = async |hook: fn(&mut Request<'_>)| {
        let error = ask(&client.clone().on_request(hook), "", 0).await.unwrap_err();
        assert_eq!(error.kind(), CallErrorKind::InvalidParams);
        error.message().to_owned()
    };
    assert_eq!(
        refusal(|request| request.set_lane("params", 1)).await,
        r#"the lane "params" must start with `_`"#
    );
    assert_eq!(
        refusal(|request| request.set_lane("_map", BTreeMap::from([((), 1)]))).await,
        r#"the lane "_map" cannot be sent as JSON: key must be a string"#
    );
    assert_eq!(
        refusal(|request| request.set_header("tenant", "eu\r\nrole: admin")).await,
        r#"the value of the header "tenant" has a line break; encode it, or use a lane"#
    );
    assert!(refusal(|request| request.set_header("a b", "")).await.contains("cannot name"));
    assert!(refusal(|request| request.set_header("", "")).await.contains("cannot name"));
    assert!(seen.lock().unwrap().is_empty());
}

#[tokio::test(start_paused = true)]
async fn each_call_has_a_span_with_its_outcome() {
    let (log, _capturing) = Log::capture();
    let span = Arc::new(Mutex::new(tracing::Span::none()));
    let kept = Arc::clone(&span);
    let client = client().on_request(move |_| *kept.lock().unwrap() = tracing::Span::current());
    for (what, ms, outcome) in [("absent", 0, "not_found"), ("found", 900, "timeout")] {
        let _any = ask(&client, what, ms).await;
        span.lock().unwrap().in_scope(|| tracing::info!("afterwards"));
        let fields = format!(r#"lookup_call{{service="test" lookup="ask" outcome="{outcome}"}}"#);
        assert!(log.text().contains(&fields), "{}", log.text());
    }
}

#[tokio::test(start_paused = true)]
async fn a_handlers_deadline_follows_the_paused_clock() {
    async fn time_left(_: Ask) -> Answer<Told> {
        let left = Instant::from_std(service::deadline().unwrap()) - Instant::now();
        Ok(Some(Told { call: left.as_millis().try_into()?, note: None }))
    }
    let service = Service::builder("test").lookup(ASK, time_left).build().unwrap();
    let client = Client::in_process([service], Limits::default());
    for _ in 0..2 {
        assert_eq!(ask(&client, "", 0).await, Ok(Some(Told { call: 1000, note: None })));
        advance(Duration::from_secs(60)).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_subscriber_that_blocks_does_not_hold_up_the_call_that_opens_the_breaker() {
    let (writing, is_writing) = mpsc::sync_channel(0);
    let writer = move || {
        // This waits until the test has had its answers.
        let _test_has_ended = writing.send(());
        std::io::sink()
    };
    let _other = Log::capture();
    let subscriber = tracing_subscriber::fmt().with_writer(writer).finish();
    let _in_effect = tracing::subscriber::set_default(subscriber);
    let client = Client::in_process([], Limits::default());
    for _ in 0..5 {
        assert_eq!(ask(&client, "", 0).await.unwrap_err().kind(), CallErrorKind::NoResponder);
    }
    assert_eq!(ask(&client, "", 0).await.unwrap_err().kind(), CallErrorKind::BreakerOpen);
    is_writing.recv().unwrap();
}
