//! The typed client, which has the node's timeout, breaker and metrics.

use metrics_exporter_prometheus::PrometheusBuilder;
use serde_json::json;
use testkit::Server;
use triggers_core::engine::{Degraded, Outcome};
use triggers_core::nats::ConnectOptions;
use triggers_core::{CallErrorKind, Client, Lookup};

use crate::{Ask, Fixture, Told, connect, limits, run};

const ASK: Lookup<Ask, Told> = Lookup::new("ask");

#[tokio::test]
async fn each_outcome_is_told_apart_and_counted() {
    let recorder = PrometheusBuilder::new().build_recorder();
    let _installed = metrics::set_default_local_recorder(&recorder);
    let (server, fixture) = (Server::start(), Fixture::new(&[]));
    let _running = fixture.service.serve(server.url()).await.unwrap();
    let limits = limits(&[("TIMEOUT_MS", "500"), ("BREAKER_TRIP", "2")]);
    let client = Client::connect(server.url(), ConnectOptions::new(), limits).await.unwrap();
    let ask = async |service, what: &str, ms| {
        client
            .call(service, ASK, &Ask { what: what.into(), ms })
            .await
            .map_err(|error| error.kind())
    };

    assert_eq!(ask("test", "found", 0).await, Ok(Some(Told { call: 1, note: None })));
    assert_eq!(ask("test", "absent", 0).await, Ok(None));
    assert_eq!(ask("test", "found", 900).await, Err(CallErrorKind::Timeout));
    assert_eq!(ask("test", "error", 0).await, Err(CallErrorKind::Service));
    for (service, ms) in [("test", u64::MAX), ("a.*", 0)] {
        assert!(matches!(ask(service, "", ms).await, Err(CallErrorKind::InvalidParams)));
    }
    for expected in
        [CallErrorKind::NoResponder, CallErrorKind::NoResponder, CallErrorKind::BreakerOpen]
    {
        assert_eq!(ask("absent", "", 0).await, Err(expected));
    }
    assert_eq!(client.pending(), 0);

    let text = recorder.handle().render();
    for result in ["found", "not_found", "timeout", "error", "invalid_params"] {
        let labels = format!(r#"service="test",lookup="ask",result="{result}""#);
        assert!(
            text.contains(&format!("triggers_v2_lookup_results_total{{{labels}}} 1")),
            "{text}"
        );
    }

    // A node has the same breaker.
    let engine = connect(&server, &[]).await;
    let node = fixture.node_in(&engine, "absent", "n");
    let (outcome, _) = run(&engine, &node, json!({"what": "", "ms": 0})).await;
    assert_eq!(outcome, Outcome::Degraded(Degraded::BreakerOpen));
}
