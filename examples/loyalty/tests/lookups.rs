use serde_json::{Value, json};
use triggers_core::Service;

const ID: &str = "6f1c2a52-8d0e-4b7a-9c35-0e4d5b6a7f81";
const PAID_AT: &str = "2026-03-01T12:00:00Z";

async fn call(service: &Service, lookup: &str, params: Value) -> Value {
    let request = json!({ "params": params }).to_string();
    serde_json::from_slice(&service.answer(lookup, request.as_bytes()).await).unwrap()
}

fn found(fields: Value) -> Value {
    json!({ "found": true, "fields": fields })
}

fn purchase(key: &str, amount: &str) -> Value {
    json!({ "idempotency_key": key, "member_id": ID, "amount": amount, "paid_at": PAID_AT })
}

async fn enroll(service: &Service) -> Value {
    call(service, "enroll", json!({ "member_id": ID, "email": "member@example.com" })).await
}

async fn with_a_silver_member() -> Service {
    let service = loyalty::in_memory().unwrap();
    enroll(&service).await;
    call(&service, "earn", purchase("sale-1", "650.99")).await;
    service
}

#[tokio::test]
async fn reads_give_what_was_written() {
    let service = with_a_silver_member().await;
    let joined_at = &enroll(&service).await["fields"]["joined_at"];
    let member = || json!({ "member_id": ID });
    let cases = [
        (
            "member",
            member(),
            json!({ "joined_at": joined_at, "points": 650, "last_purchase_at": PAID_AT }),
        ),
        (
            "standing",
            member(),
            json!({ "tier": "silver", "next_tier": "gold", "points_to_go": 1350 }),
        ),
        ("activity", json!({ "member_id": ID, "since": PAID_AT }), json!({ "is_active": true })),
        (
            "activity",
            json!({ "member_id": ID, "since": "2026-04-01T00:00:00Z" }),
            json!({ "is_active": false }),
        ),
        ("quote", json!({ "member_id": ID, "amount": "10.90" }), json!({ "points": 16 })),
        (
            "receipt",
            json!({ "idempotency_key": "sale-1" }),
            json!({ "earned": 650, "balance": 650 }),
        ),
        (
            "reward",
            json!({ "sku": "lounge" }),
            json!({ "sku": "lounge", "cost": 500, "min_tier": "gold" }),
        ),
        ("eligibility", json!({ "member_id": ID, "sku": "coffee" }), json!({ "can_claim": true })),
        ("eligibility", json!({ "member_id": ID, "sku": "lounge" }), json!({ "can_claim": false })),
        (
            "best_reward",
            member(),
            json!({ "sku": "voucher", "cost": 600, "min_tier": "silver", "cash_value": "25.00" }),
        ),
    ];
    for (lookup, params, fields) in cases {
        assert_eq!(call(&service, lookup, params).await, found(fields), "{lookup}");
    }
}

#[tokio::test]
async fn a_replay_gives_the_first_result_and_writes_nothing() {
    let service = with_a_silver_member().await;
    assert_eq!(enroll(&service).await, enroll(&service).await);
    let replay = call(&service, "earn", purchase("sale-1", "650.99")).await;
    assert_eq!(replay, found(json!({ "earned": 650, "balance": 650 })));
    let next = call(&service, "earn", purchase("sale-2", "100")).await;
    assert_eq!(next, found(json!({ "earned": 150, "balance": 800 })));
}

#[tokio::test]
async fn a_bad_purchase_is_an_error() {
    let service = with_a_silver_member().await;
    let reused = call(&service, "earn", purchase("sale-1", "5")).await;
    assert_eq!(reused, json!({ "error": "the key belongs to another purchase" }));
    let negative = call(&service, "earn", purchase("sale-2", "-0.01")).await;
    assert_eq!(negative, json!({ "error": "the amount is out of range" }));
}

#[tokio::test]
async fn an_unknown_member_is_not_found() {
    let service = loyalty::in_memory().unwrap();
    assert_eq!(call(&service, "earn", purchase("sale-1", "5")).await, json!({ "found": false }));
}
