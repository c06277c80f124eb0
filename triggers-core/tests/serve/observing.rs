//! What an operator sees: metrics, spans and warnings.

use std::time::Duration;

use metrics_exporter_prometheus::PrometheusBuilder;
use metrics_util::MetricKindMask;
use serde_json::json;
use testkit::{Log, Server, eventually, request};
use triggers_core::{Answer, LookupParams, LookupResult, ServeOptions, Service};

use crate::{Counter, Number, block, call, found, service};

#[derive(LookupParams)]
struct Order {
    what: String,
}

#[derive(LookupResult)]
struct Ratio {
    ratio: f64,
}

async fn obey(started: Counter, order: Order) -> Answer<Ratio> {
    started.add();
    tracing::info!("inside the handler");
    match &*order.what {
        "absent" => Ok(None),
        "error" => Err("out of order".into()),
        "nan" => Ok(Some(Ratio { ratio: f64::NAN })),
        "panic" => panic!("as told"),
        "hang" => std::future::pending().await,
        _ => Ok(Some(Ratio { ratio: 0.5 })),
    }
}

#[tokio::test]
async fn metrics_count_what_the_caller_saw_and_our_lines_are_in_the_span() {
    let recorder = PrometheusBuilder::new().set_buckets(&[0.9]).unwrap().build_recorder();
    let (_installed, (log, _capturing)) =
        (metrics::set_default_local_recorder(&recorder), Log::capture());
    let shows = |line: &str| {
        let line =
            format!("triggers_sdk_lookup_{line}").replace("..", r#"service="test",lookup="it""#);
        let text = recorder.handle().render();
        assert!(text.lines().any(|shown| shown == line), "{line} is not in:\n{text}");
    };
    let (server, started) = (Server::start(), Counter::default());
    let service =
        Service::builder("test").lookup_with("it", started.clone(), obey).build().unwrap();
    let options = ServeOptions::default().max_requests(1.try_into().unwrap());
    let _running = service.serve_with(server.url(), options).await.unwrap();
    let client = server.client().await;
    let order =
        async |what| request(&client, "test", "it", json!({"params": {"what": what}})).await;

    for what in ["found", "found", "absent", "error", "nan", "panic"] {
        order(json!(what)).await.unwrap();
    }
    order(json!(5)).await.unwrap();
    tokio::join!(order(json!("hang")), async {
        started.reaches(7).await;
        shows("in_flight{..} 1");
        order(json!("found")).await.unwrap();
    });

    let once = [
        "not_found",
        "error",
        "invalid_params",
        "invalid_result",
        "panic",
        "timeout",
        "overloaded",
    ];
    for (result, count) in
        once.map(|result| (result, 1)).into_iter().chain([("found", 2), ("expired", 0)])
    {
        shows(&format!(r#"results_total{{..,result="{result}"}} {count}"#));
    }
    shows("duration_seconds_count{..} 9");
    shows(r#"duration_seconds_bucket{..,le="0.9"} 8"#);
    shows("in_flight{..} 0");

    eventually("the last line is written", async || log.text().contains("of one second")).await;
    let (text, span) = (log.text(), r#"lookup{service="test" lookup="it""#);
    for (words, outcome) in [
        ("inside the handler", "}"),
        ("out of order", r#" outcome="error"}"#),
        ("bound of one second", r#" outcome="timeout"}"#),
        ("is overloaded", r#" outcome="overloaded"}"#),
    ] {
        let line = text.lines().find(|line| line.contains(words)).unwrap();
        assert!(line.contains(&format!("{span}{outcome}")), "{line}");
    }
}

#[tokio::test]
async fn a_recorder_may_come_late_and_forget_idle_series() {
    let server = Server::start();
    let (client, _running) =
        (server.client().await, service().0.serve(server.url()).await.unwrap());
    assert_eq!(call(&client, "echo", 1).await, found(1));

    let every_kind =
        PrometheusBuilder::new().idle_timeout(MetricKindMask::ALL, Some(Duration::from_millis(20)));
    let recorder = every_kind.build_recorder();
    let _installed = metrics::set_default_local_recorder(&recorder);
    let shows = |words| recorder.handle().render().contains(words);
    for _ in 0..2 {
        eventually("the series are there", async || {
            assert_eq!(call(&client, "echo", 1).await, found(1));
            let text = recorder.handle().render();
            [r#"result="found"} 1"#, "duration_seconds_count", "# HELP", r#"lookup="echo"} 0"#]
                .iter()
                .all(|words| text.contains(words))
        })
        .await;
        eventually("they are forgotten", async || !shows("echo")).await;
    }
}

#[tokio::test]
async fn an_async_handler_gets_one_warning_if_it_blocks_call_after_call() {
    let (log, _capturing) = Log::capture();
    let hog = |started: Counter, params: Number| async move {
        tokio::task::yield_now().await;
        block(started, params)
    };
    let server = Server::start();
    let service = Service::builder("test")
        .lookup_with("hog", Counter::default(), hog)
        .lookup_blocking("block", Counter::default(), block);
    let _running = service.build().unwrap().serve(server.url()).await.unwrap();
    let client = server.client().await;
    let warnings_after = async |lookup, times: &[u64]| {
        for &millis in times {
            assert_eq!(call(&client, lookup, millis).await, found(millis));
        }
        log.text().matches("`lookup_blocking`").count()
    };
    // This is how a handler that never blocks looks on a machine that is short of cores.
    assert_eq!(warnings_after("hog", &[20, 0, 0, 0, 0, 20, 20, 0, 0, 0, 0, 20]).await, 0);
    assert_eq!(warnings_after("block", &[20; 6]).await, 0);
    assert_eq!(warnings_after("hog", &[20; 12]).await, 1);
    assert!(log.text().contains(r#"lookup="hog""#));
}
