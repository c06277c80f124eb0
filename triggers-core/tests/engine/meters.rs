//! The three metrics, as Prometheus shows them.

use std::time::Duration;

use metrics_exporter_prometheus::PrometheusBuilder;

use crate::Fixture;

#[tokio::test(start_paused = true)]
async fn the_rendered_text_has_the_contracts_names_and_labels() {
    let recorder = PrometheusBuilder::new().set_buckets(&[0.05, 0.25]).unwrap().build_recorder();
    let _installed = metrics::set_default_local_recorder(&recorder);
    let shows = |lines: &[&str]| {
        let text = recorder.handle().render();
        for line in lines {
            let line = line.replace("{..", r#"{service="test",lookup="ask""#);
            assert!(text.lines().any(|shown| shown == line), "{line} is not in:\n{text}");
        }
    };
    let fixture = Fixture::new(&[("BREAKER_TRIP", "1")]);

    for what in ["found", "found", "absent", "error"] {
        assert_ne!(fixture.ask(what, 10).await.label(), "timeout");
    }
    shows(&[
        "# TYPE triggers_v2_lookup_breaker_state gauge",
        "triggers_v2_lookup_breaker_state{..} 0",
    ]);
    for label in ["timeout", "breaker_open"] {
        assert_eq!(fixture.ask("found", 900).await.label(), label);
    }
    shows(&[
        "# TYPE triggers_v2_lookup_results_total counter",
        r#"triggers_v2_lookup_results_total{..,result="found"} 2"#,
        r#"triggers_v2_lookup_results_total{..,result="not_found"} 1"#,
        r#"triggers_v2_lookup_results_total{..,result="error"} 1"#,
        r#"triggers_v2_lookup_results_total{..,result="timeout"} 1"#,
        r#"triggers_v2_lookup_results_total{..,result="breaker_open"} 1"#,
        r#"triggers_v2_lookup_results_total{..,result="no_responder"} 0"#,
        "# TYPE triggers_v2_lookup_duration_seconds histogram",
        r#"triggers_v2_lookup_duration_seconds_bucket{..,le="0.05"} 4"#,
        r#"triggers_v2_lookup_duration_seconds_bucket{..,le="0.25"} 5"#,
        "triggers_v2_lookup_duration_seconds_count{..} 5",
        "triggers_v2_lookup_breaker_state{..} 2",
    ]);

    tokio::time::advance(Duration::from_secs(10)).await;
    let (probe, ()) = tokio::join!(
        biased; fixture.ask("found", 10),
        async { shows(&["triggers_v2_lookup_breaker_state{..} 1"]) }
    );
    assert_eq!(probe.label(), "found");
    shows(&["triggers_v2_lookup_breaker_state{..} 0"]);
}
