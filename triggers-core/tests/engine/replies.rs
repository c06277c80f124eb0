//! Replies that no SDK would send, from a responder that says what it is told to.

use futures_util::StreamExt;
use serde_json::{Value, json};
use testkit::Server;
use triggers_core::engine::{Degraded, Engine, Node, Outcome};
use triggers_core::nats::subject;

use crate::{connect, node, run};

/// Breakers are process-wide, so each test has a `service` of its own.
pub async fn parrot(server: &Server, service: &str, trip: &str) -> (Engine, Node) {
    let client = server.client().await;
    let mut requests = client.subscribe(subject(service, "say")).await.unwrap();
    client.request("round.trip", "".into()).await.unwrap_err();
    tokio::spawn(async move {
        while let Some(request) = requests.next().await {
            let body: Value = serde_json::from_slice(&request.payload).unwrap();
            client
                .publish(
                    request.reply.unwrap(),
                    body["params"]["reply"].as_str().unwrap().to_owned().into(),
                )
                .await
                .unwrap();
        }
    });
    let declaration = json!({
        "name": "say",
        "params": [{"name": "reply", "type": "string", "required": true}],
        "result_fields": [
            {"name": "i", "type": "int", "required": true}, {"name": "d", "type": "double"},
        ],
    });
    let engine = connect(server, &[("BREAKER_TRIP", trip)]).await;
    let node = node(&engine, service, "r", &serde_json::from_value(declaration).unwrap());
    (engine, node)
}

#[tokio::test]
async fn a_reply_is_read_against_the_declaration() {
    let server = Server::start();
    let (engine, node) = parrot(&server, "read", "1000").await;
    let malformed = "malformed_reply";
    let cases = [
        (
            r#"{"found":true,"fields":{"i":9007199254740993,"d":2}}"#,
            "found",
            json!({"r_i": 9007199254740993_i64, "r_d": 2.0}),
        ),
        (
            r#" {"fields":{"new":[{}],"\u0069":0},"_lane":1,"error":null,"found":true} "#,
            "found",
            json!({"r_i": 0}),
        ),
        (r#"{"found":false,"fields":{"i":1}}"#, malformed, json!({})),
        (r#"{"fields":{"new":1},"found":false}"#, malformed, json!({})),
        (r#"{"found":false,"fields":{ }}"#, "not_found", json!({})),
        (r#"{"found":false,"fields":null}"#, "not_found", json!({})),
        (r#"{"found":true,"fields":{"i":1.0}}"#, "found", json!({"r_i": 1})),
        (r#"{"found":true,"fields":{"i":1},"error":"no"}"#, "error", json!({})),
        (r#"{"found":7,"fields":{"i":"x"},"error":{"code":5}}"#, "error", json!({})),
        (r#"{"found":false,"error":""}"#, "error", json!({})),
        (r#"{}"#, malformed, json!({})),
        (r#"{"fields":{"i":1}}"#, malformed, json!({})),
        (r#"{"found":null}"#, malformed, json!({})),
        (r#"{"found":"false"}"#, malformed, json!({})),
        (r#"{"found":true}"#, malformed, json!({})),
        (r#"{"found":true,"fields":[1]}"#, malformed, json!({})),
        (r#"{"found":true,"fields":{"d":1}}"#, malformed, json!({})),
        (r#"{"found":true,"fields":{"i":1,"d":null}}"#, malformed, json!({})),
        (r#"{"found":true,"fields":{"i":1,"d":NaN}}"#, malformed, json!({})),
        (r#"{"found":true,"fields":{"i":1.5}}"#, malformed, json!({})),
        (r#"{"found":true,"fields":{"i":"1"}}"#, malformed, json!({})),
        (r#"{"found":true,"fields":{"i":9223372036854775808}}"#, malformed, json!({})),
        (r#"{"found":true,"fields":{"i":1,"i":2}}"#, malformed, json!({})),
        (r#"{"found":true,"found":false}"#, malformed, json!({})),
        (r#"{"found":false}x"#, malformed, json!({})),
        (r#"[false]"#, malformed, json!({})),
        ("", malformed, json!({})),
    ];
    for (reply, label, mut merged) in cases {
        let (outcome, record) = run(&engine, &node, json!({"reply": reply})).await;
        merged["reply"] = reply.into();
        assert_eq!((outcome.label(), record), (label, merged), "{reply}: {outcome}");
    }
}

#[tokio::test]
async fn only_a_reply_that_is_malformed_for_every_caller_opens_the_breaker() {
    let server = Server::start();
    let (engine, node) = parrot(&server, "trip", "2").await;
    let hear = async |reply| run(&engine, &node, json!({"reply": reply})).await.0;
    // A flow that was released against an older manifest sees these.
    for _ in 0..3 {
        let why = r#"the reply lacks the required field "i""#.to_owned();
        assert_eq!(hear(r#"{"found":true,"fields":{}}"#).await, Outcome::MalformedReply(why));
        assert_eq!(hear(r#"{"found":true,"fields":{"i":""}}"#).await.label(), "malformed_reply");
    }
    for reply in ["not JSON", r#"{"fields":{"i":1}}"#] {
        assert_eq!(hear(reply).await.label(), "malformed_reply");
    }

    // The breaker is the whole process's.
    let (engine, node) = parrot(&server, "trip", "2").await;
    assert_eq!(
        run(&engine, &node, json!({"reply": r#"{"found":false}"#})).await.0,
        Outcome::Degraded(Degraded::BreakerOpen)
    );
}
