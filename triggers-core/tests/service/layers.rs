//! tower's layers around lookups.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::future::join_all;
use opentelemetry::propagation::TextMapPropagator;
use opentelemetry::trace::{TraceContextExt, TracerProvider};
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::trace::SdkTracerProvider;
use serde_json::{Value, json};
use tower::layer::layer_fn;
use tower::limit::ConcurrencyLimitLayer;
use tower::timeout::TimeoutLayer;
use tower::util::MapRequestLayer;
use tower::{ServiceExt, service_fn};
use tracing::Span;
use tracing_opentelemetry::OpenTelemetrySpanExt;
use tracing_subscriber::layer::SubscriberExt;
use triggers_core::Service;
use triggers_core::service::{Reply, Request, Route, deadline};

use crate::{Outcome, Params, found};

async fn answer(service: &Service, lookup: &str, request: Value) -> Value {
    serde_json::from_slice(&service.answer(lookup, request.to_string().as_bytes()).await).unwrap()
}

fn ask(id: &str) -> Value {
    json!({"params": {"id": id}})
}

#[tokio::test(start_paused = true)]
async fn towers_concurrency_limit_and_timeout_work() {
    let running = Arc::new(AtomicUsize::new(0));
    let count_others = |running: Arc<AtomicUsize>, params: Params| async move {
        let score = running.fetch_add(1, SeqCst) as f64;
        tokio::time::sleep(Duration::from_millis(params.id.parse()?)).await;
        running.fetch_sub(1, SeqCst);
        Ok(Some(Outcome { score, site: None }))
    };
    let service = Service::builder("test")
        .lookup_with("it", running, count_others)
        .layer(TimeoutLayer::new(Duration::from_millis(100)))
        .layer(ConcurrencyLimitLayer::new(3))
        .build()
        .unwrap();
    let replies = join_all((0..20).map(|_| answer(&service, "it", ask("10")))).await;
    let most_others = replies.iter().map(|reply| reply["fields"]["score"].as_u64().unwrap()).max();
    assert_eq!(most_others, Some(2));
    assert!(answer(&service, "it", ask("200")).await["error"].is_string());
}

#[tokio::test]
async fn a_layer_sees_the_request_and_can_refuse_it() {
    let guard = layer_fn(|route: Route| {
        service_fn(move |request: Request| {
            let route = route.clone();
            async move {
                assert_eq!((request.service(), request.lookup()), ("test", "guarded"));
                assert!(request.body().starts_with(b"{") && deadline().is_none());
                match request.lane("_token") {
                    Some(r#""open""#) => route.oneshot(request).await,
                    _ => Ok(Reply::refuse("no token")),
                }
            }
        })
    });
    let builder = Service::builder("test").lookup("guarded", found).layer(guard);
    let service = builder.lookup("later", found).build().unwrap();
    let with_token = json!({"_token": "open", "params": {"id": "a"}});
    assert_eq!(answer(&service, "guarded", with_token).await["found"], true);
    assert_eq!(
        answer(&service, "guarded", ask("a")).await,
        json!({"error": "no token", "code": "error"})
    );
    assert_eq!(answer(&service, "later", ask("a")).await["found"], true);
}

#[tokio::test]
async fn a_layer_can_repeat_a_reply_but_only_for_its_own_lookup() {
    let kept = Arc::new(Mutex::new(None::<Reply>));
    let cache = layer_fn(move |route: Route| {
        let kept = Arc::clone(&kept);
        service_fn(move |request: Request| {
            let (route, kept) = (route.clone(), Arc::clone(&kept));
            async move {
                let Ok(reply) = route.oneshot(request).await;
                Ok::<_, Infallible>(kept.lock().unwrap().get_or_insert(reply).clone())
            }
        })
    });
    let builder = Service::builder("test").lookup("a", found).lookup("b", found);
    let service = builder.layer(cache).build().unwrap();
    assert_eq!(answer(&service, "a", ask("first")).await["fields"]["site"], "first");
    let repeated = answer(&service, "a", json!({"params": {"id": "second"}, "_own": 2})).await;
    assert_eq!((&repeated["fields"]["site"], &repeated["_own"]), (&json!("first"), &json!(2)));
    let text = "a layer answered with the reply of another lookup";
    let error = json!({"error": text, "code": "invalid_result"});
    assert_eq!(answer(&service, "b", ask("first")).await, error);
}

#[test]
fn a_layer_that_wraps_nothing_is_refused() {
    let builder = Service::builder("test").layer(ConcurrencyLimitLayer::new(1)).lookup("it", found);
    assert_eq!(builder.build().unwrap_err().problems()[0].code, "layer_unused");
}

#[tokio::test]
async fn a_layer_can_make_the_trace_context_the_opentelemetry_parent() {
    // With one subscriber alone, tracing would let another test's thread switch the span off.
    let _other = testkit::Log::capture();
    let tracer = SdkTracerProvider::builder().build().tracer("test");
    let subscriber =
        tracing_subscriber::registry().with(tracing_opentelemetry::layer().with_tracer(tracer));
    let _installed = tracing::subscriber::set_default(subscriber);

    let adopt_parent = |request: Request| {
        let lane = request.lane("_trace_context").unwrap_or("{}");
        let carrier: HashMap<String, String> = serde_json::from_str(lane).unwrap_or_default();
        request.span().set_parent(TraceContextPropagator::new().extract(&carrier)).unwrap();
        request
    };
    fn own_trace() -> Option<Outcome> {
        let trace = Span::current().context().span().span_context().trace_id();
        Some(Outcome { score: 0.0, site: Some(trace.to_string()) })
    }
    let service = Service::builder("test")
        .lookup("it", |_: Params| async { Ok(own_trace()) })
        .layer(ConcurrencyLimitLayer::new(1))
        .layer(MapRequestLayer::new(adopt_parent))
        .build()
        .unwrap();

    let trace = "4bf92f3577b34da6a3ce929d0e0e4736";
    let context = json!({"traceparent": format!("00-{trace}-00f067aa0ba902b7-01")});
    let request = json!({"params": {"id": ""}, "_trace_context": context});
    assert_eq!(answer(&service, "it", request).await["fields"]["site"], trace);
    assert_ne!(answer(&service, "it", ask("")).await["fields"]["site"], trace);
}
