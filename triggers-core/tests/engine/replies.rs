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
        "result_fields": [{"name": "i", "type": "int", "required": true}, {"name": "d", "type": "double"}],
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
        (r#"{"found":false,"fields":{"i":"x"}}"#, "not_found", json!({})),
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
        (r#"{"found":true,"fields":{"i":1.0}}"#, malformed, json!({})),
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
async fn malformed_replies_open_the_breaker_of_the_whole_process() {
    let server = Server::start();
    let (engine, node) = parrot(&server, "trip", "2").await;
    for _ in 0..2 {
        let why = r#"the reply lacks the required field "i""#.to_owned();
        assert_eq!(
            run(&engine, &node, json!({"reply": r#"{"found":true,"fields":{}}"#})).await.0,
            Outcome::MalformedReply(why)
        );
    }
    let (engine, node) = parrot(&server, "trip", "2").await;
    assert_eq!(
        run(&engine, &node, json!({"reply": r#"{"found":false}"#})).await.0,
        Outcome::Degraded(Degraded::BreakerOpen)
    );
}
