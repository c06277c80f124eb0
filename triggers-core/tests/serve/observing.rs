//! What an operator sees: metrics, spans and warnings.

use std::time::Duration;

use futures_util::future::join_all;
use metrics_exporter_prometheus::PrometheusBuilder;
use serde_json::json;
use testkit::{Log, Server, request};
use triggers_core::{Answer, LookupParams, LookupResult, ServeOptions, Service};

use crate::{Counter, Number, block, call, found};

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
async fn an_async_handler_that_blocks_gets_one_warning() {
    let (log, _capturing) = Log::capture();
    let hog = |started: Counter, params: Number| async move {
        tokio::time::sleep(Duration::from_millis(1)).await;
        block(started, params)
    };
    let server = Server::start();
    let service = Service::builder("test")
        .lookup_with("hog", Counter::default(), hog)
        .lookup_blocking("block", Counter::default(), block);
    let _running = service.build().unwrap().serve(server.url()).await.unwrap();
    let client = server.client().await;
    let replies = join_all(
        [["hog"; 8], ["block"; 8]].concat().into_iter().map(|name| call(&client, name, 20)),
    )
    .await;
    assert_eq!(replies, [20; 16].map(found));

    let text = log.text();
    let warnings: Vec<_> = text.lines().filter(|line| line.contains("`lookup_blocking`")).collect();
    assert!(matches!(warnings[..], [only] if only.contains(r#"lookup="hog""#)), "{text}");
}
