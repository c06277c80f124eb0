//! One OpenTelemetry trace from a caller to a handler, over a real server.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use opentelemetry::propagation::TextMapPropagator;
use opentelemetry::trace::{SpanId, TracerProvider};
use opentelemetry_sdk::error::OTelSdkResult;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::trace::{SdkTracerProvider, SpanData, SpanExporter};
use testkit::{Log, Server, eventually};
use tower::util::MapRequestLayer;
use tracing::{Instrument, Span, info_span};
use tracing_opentelemetry::OpenTelemetrySpanExt;
use tracing_subscriber::layer::SubscriberExt;
use triggers_core::{Answer, Service, client, service};

use crate::{ASK, Ask, Told, ask, connect_client};

type Carrier = HashMap<String, String>;

#[derive(Clone, Debug, Default)]
struct Exported(Arc<Mutex<Vec<SpanData>>>);

impl SpanExporter for Exported {
    async fn export(&self, batch: Vec<SpanData>) -> OTelSdkResult {
        self.0.lock().unwrap().extend(batch);
        Ok(())
    }
}

fn current_context() -> Carrier {
    let mut carrier = Carrier::new();
    TraceContextPropagator::new().inject_context(&Span::current().context(), &mut carrier);
    carrier
}

async fn assert_one_trace(
    send: fn(&mut client::Request),
    receive: fn(&service::Request) -> Carrier,
) {
    // With one subscriber alone, tracing would let another test's thread switch the spans off.
    let _other = Log::capture();
    let exported = Exported::default();
    let provider = SdkTracerProvider::builder().with_simple_exporter(exported.clone()).build();
    let layer = tracing_opentelemetry::layer().with_tracer(provider.tracer("test"));
    let _installed = tracing::subscriber::set_default(tracing_subscriber::registry().with(layer));

    async fn handler(_: Ask) -> Answer<Told> {
        info_span!("query").in_scope(|| Ok(None))
    }
    let adopt_parent = move |request: service::Request| {
        let parent = TraceContextPropagator::new().extract(&receive(&request));
        request.span().set_parent(parent).unwrap();
        request
    };
    let service = Service::builder("test").lookup(ASK, handler);
    let service = service.layer(MapRequestLayer::new(adopt_parent)).build().unwrap();
    let server = Server::start();
    let _running = service.serve(server.url()).await.unwrap();
    let client = connect_client(&server.url(), &[]).await.on_request(send);
    assert_eq!(ask(&client, "", 0).instrument(info_span!("checkout")).await, Ok(None));

    eventually("every span has ended", async || exported.0.lock().unwrap().len() >= 4).await;
    let spans = exported.0.lock().unwrap();
    let mut parent = SpanId::INVALID;
    for name in ["checkout", "lookup_call", "lookup", "query"] {
        let span = spans.iter().find(|span| span.name == name).expect(name);
        assert_eq!(span.span_context.trace_id(), spans[0].span_context.trace_id(), "{name}");
        assert_eq!(span.parent_span_id, parent, "{name}");
        parent = span.span_context.span_id();
    }
}

#[tokio::test]
async fn a_trace_travels_in_the_trace_context_lane() {
    assert_one_trace(
        |request| request.set_lane("_trace_context", current_context()),
        |request| serde_json::from_str(request.lane("_trace_context").unwrap()).unwrap(),
    )
    .await;
}

#[tokio::test]
async fn a_trace_travels_in_the_traceparent_header() {
    assert_one_trace(
        |request| request.set_header("traceparent", &current_context()["traceparent"]),
        |request| {
            let value = request.header("traceparent").unwrap();
            Carrier::from([("traceparent".to_owned(), value.to_owned())])
        },
    )
    .await;
}
