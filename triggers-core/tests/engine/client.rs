//! The typed client, which has the node's timeout, breaker and metrics.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use metrics_exporter_prometheus::PrometheusBuilder;
use metrics_util::MetricKindMask;
use serde_json::json;
use testkit::{Server, eventually};
use triggers_core::CallErrorKind;
use triggers_core::engine::{Degraded, Outcome};

use crate::{ASK, Ask, Fixture, Told, ask, connect, connect_client, run, silent_responder};

#[tokio::test]
async fn each_outcome_is_told_apart_and_counted() {
    let recorder = PrometheusBuilder::new().build_recorder();
    let _installed = metrics::set_default_local_recorder(&recorder);
    let (server, fixture) = (Server::start(), Fixture::new(&[]));
    let _running = fixture.service.serve(server.url()).await.unwrap();
    let _never_answers = silent_responder(&server, "silent").await;
    let client = connect_client(&server.url(), &[("BREAKER_TRIP", "2")]).await;
    let ask = async |service, what: &str, ms| {
        client
            .call(service, ASK, &Ask { what: what.into(), ms })
            .await
            .map_err(|error| error.kind())
    };

    assert_eq!(ask("test", "found", 0).await, Ok(Some(Told { call: 1, note: None })));
    assert_eq!(ask("test", "absent", 0).await, Ok(None));
    assert_eq!(ask("silent", "", 0).await, Err(CallErrorKind::Timeout));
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
        let service = if result == "timeout" { "silent" } else { "test" };
        let labels = format!(r#"service="{service}",lookup="ask",result="{result}""#);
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

#[tokio::test]
async fn a_breaker_is_shared_within_one_nats_system_and_no_further() {
    let (healthy, empty, fixture) = (Server::start(), Server::start(), Fixture::new(&[]));
    let _running = fixture.service.serve(healthy.url()).await.unwrap();
    let call_on = async |server: &Server| {
        let client = connect_client(&server.url(), &[]).await;
        ask(&client, "absent", 0).await.map_err(|error| error.kind())
    };
    for _ in 0..5 {
        assert_eq!(call_on(&empty).await, Err(CallErrorKind::NoResponder));
    }
    assert_eq!(call_on(&empty).await, Err(CallErrorKind::BreakerOpen));
    assert_eq!(call_on(&healthy).await, Ok(None));
}

#[tokio::test]
async fn slow_calls_from_one_tenant_open_the_breaker_for_all() {
    let (server, fixture) = (Server::start(), Fixture::new(&[]));
    let _running = fixture.service.serve(server.url()).await.unwrap();
    let client = connect_client(&server.url(), &[("TIMEOUT_MS", "20")]).await;
    // On a busy machine, some of the timeouts are the caller's own.
    eventually("the breaker is open", async || {
        ask(&client, "found", 900).await.unwrap_err().kind() == CallErrorKind::BreakerOpen
    })
    .await;
    assert_eq!(ask(&client, "found", 0).await.unwrap_err().kind(), CallErrorKind::BreakerOpen);
}

#[tokio::test]
async fn the_series_stop_growing_with_the_number_of_names() {
    let recorder = PrometheusBuilder::new().build_recorder();
    let _installed = metrics::set_default_local_recorder(&recorder);
    let server = Server::start();
    let client = connect_client(&server.url(), &[]).await;
    let call = async |number: u32| {
        let (service, params) = (format!("s{number}"), Ask { what: String::new(), ms: 0 });
        let error = client.call(&service, ASK, &params).await.unwrap_err();
        assert_eq!(error.service(), Some(&*service));
    };
    stream::iter(0..3000).for_each_concurrent(50, call).await;

    let text = recorder.handle().render();
    let gauges = text.lines().filter(|line| line.starts_with("triggers_v2_lookup_breaker_state"));
    assert_eq!(gauges.count(), 1024 + 1);
    let rest = r#"duration_seconds_count{service="(other)",lookup="(other)"} 1976"#;
    assert!(text.contains(rest));
}

#[tokio::test]
async fn a_recorder_that_comes_late_or_drops_idle_series_gets_later_calls() {
    let (server, fixture) = (Server::start(), Fixture::new(&[]));
    let _running = fixture.service.serve(server.url()).await.unwrap();
    let client = connect_client(&server.url(), &[]).await;
    assert_eq!(ask(&client, "absent", 0).await, Ok(None));

    let idle_timeout = Some(Duration::from_millis(150));
    let recorder = PrometheusBuilder::new().idle_timeout(MetricKindMask::ALL, idle_timeout);
    let recorder = recorder.build_recorder();
    let _installed = metrics::set_default_local_recorder(&recorder);
    let shows = |text: &str| recorder.handle().render().contains(text);
    eventually("the recorder has a call", async || {
        ask(&client, "absent", 0).await.is_ok() && shows("triggers_v2_lookup_results_total")
    })
    .await;
    eventually("the series are dropped", async || !shows("triggers_v2_lookup")).await;

    assert_eq!(ask(&client, "absent", 0).await, Ok(None));
    let text = recorder.handle().render();
    for line in [
        r#"results_total{service="test",lookup="ask",result="not_found"} 1"#,
        r#"duration_seconds_count{service="test",lookup="ask"} 1"#,
        r#"breaker_state{service="test",lookup="ask"} 0"#,
    ] {
        assert!(text.contains(line), "{line} is not in:\n{text}");
    }
}
