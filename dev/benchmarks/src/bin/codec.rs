//! Decodes a request and encodes a reply, with the derives, with serde_json and with sonic-rs.
//!
//! sonic-rs needs `RUSTFLAGS="-C target-cpu=native"` to be at its best.

use std::hint::black_box;
use std::net::IpAddr;

use benchmarks::{Reply, Request, burst, side_by_side, table};
use chrono::{DateTime, Utc};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use triggers_core::via::Rfc3339;
use triggers_core::{LookupParams, LookupResult, LookupScalar};
use uuid::Uuid;

macro_rules! echoed {
    ($name:ident { $($($field:ident)*: $ty:ty,)* }) => {
        #[derive(Serialize, Deserialize, LookupParams, LookupResult)]
        struct $name { $($($field: $ty,)*)* }
    };
}

echoed!(Typical { player_id tenant_id: String, level: i64, is_vip: bool, });
echoed!(Doubles { latitude longitude amount ratio: f64, });
echoed!(Wide {
    name email city country locale currency device channel campaign segment
        referrer tier site brand region: String,
    age level points wins losses streak deposits withdrawals sessions logins bets rank
        days_idle limit tickets: i64,
    is_vip is_active is_new is_locked has_card has_bonus opted_in verified flagged trusted: bool,
    balance average risk churn margin spend payout rate score weight: f64,
});

#[derive(Serialize, Deserialize, LookupScalar)]
struct PlayerId(String);

#[derive(Serialize, Deserialize, LookupScalar)]
struct Cents(i64);

#[derive(Serialize, Deserialize, LookupScalar)]
#[serde(rename_all = "snake_case")]
enum Tier {
    Bronze,
    Silver,
    Gold,
}

/// What the manual tells people to write.
#[derive(Serialize, Deserialize, LookupParams, LookupResult)]
struct Mix {
    site: String,
    player_id: PlayerId,
    #[manifest(display)]
    order_id: Uuid,
    level: i64,
    tier: Tier,
    #[manifest(via = Rfc3339)]
    placed_at: DateTime<Utc>,
    is_vip: bool,
    stake: Cents,
    #[manifest(display)]
    address: IpAddr,
    odds: f64,
}

#[derive(Serialize, LookupResult)]
struct Presence {
    is_active: bool,
    last_site: String,
}

/// A lookup that answers with its own params.
fn compare<T: LookupParams + LookupResult + Serialize + DeserializeOwned>(name: &str, body: &str) {
    compare_with(name, body, |params: T| params);
}

fn compare_with<P, R>(name: &str, body: &str, handler: impl Fn(P) -> R)
where
    P: LookupParams + DeserializeOwned,
    R: LookupResult + Serialize,
{
    let ours = || handler(P::from_request(black_box(body.as_bytes())).unwrap()).to_reply().unwrap();
    let theirs = || {
        let request: Request<P> = serde_json::from_slice(black_box(body.as_bytes())).unwrap();
        serde_json::to_vec(&Reply { found: true, fields: handler(request.params) }).unwrap()
    };
    let sonic = || {
        let request: Request<P> = sonic_rs::from_slice(black_box(body.as_bytes())).unwrap();
        sonic_rs::to_vec(&Reply { found: true, fields: handler(request.params) }).unwrap()
    };
    assert!(ours() == theirs() && ours() == sonic(), "{name}: all must do the same job");
    let (time, serde_json) = side_by_side(41, || burst(ours), || burst(theirs));
    let (time_beside_sonic, sonic) = side_by_side(41, || burst(ours), || burst(sonic));
    let (over_serde_json, over_sonic) = (serde_json / time, sonic / time_beside_sonic);
    println!("| {name} | {time:.0} ns | {over_serde_json:.2}x | {over_sonic:.2}x |");
}

fn request<'a>(members: impl IntoIterator<Item = &'a str>) -> String {
    format!(r#"{{"params":{{{}}}}}"#, members.into_iter().collect::<Vec<_>>().join(","))
}

fn wide_members() -> Vec<String> {
    let fields = <Wide as LookupParams>::FIELDS.iter().zip(1_u32..);
    let members = fields.map(|(field, n)| {
        let value = match field.ty.name() {
            "string" => json!(format!("value-{}", n * 7919)),
            "int" => json!(n.pow(3)),
            "bool" => json!(n % 2 == 0),
            _ => json!(f64::from(n) * 1.25 + 0.125),
        };
        format!(r#""{}":{value}"#, field.name)
    });
    members.collect()
}

fn main() {
    table("Decode plus encode", &["request", "triggers", "against serde_json", "against sonic-rs"]);
    compare::<Mix>(
        "the mix of ten fields, echoed",
        &request([
            r#""site":"eu-west-casino""#,
            r#""player_id":"p-8842719""#,
            r#""order_id":"6f1c1d0e-5a0b-4b55-9d53-0c6c3f0a7e11""#,
            r#""level":42"#,
            r#""tier":"silver""#,
            r#""placed_at":"2026-11-14T22:13:20.250Z""#,
            r#""is_vip":true"#,
            r#""stake":125000"#,
            r#""address":"203.0.113.57""#,
            r#""odds":2.75"#,
        ]),
    );
    let [player, tenant, level, vip] = [
        r#""player_id":"p-8842719""#,
        r#""tenant_id":"eu-west-casino""#,
        r#""level":42"#,
        r#""is_vip":true"#,
    ];
    compare_with(
        "four params in, two fields out",
        &request([player, tenant, level, vip]),
        |params: Typical| {
            let params = black_box(params);
            Presence { is_active: params.is_vip, last_site: params.tenant_id }
        },
    );
    compare::<Typical>("four params, echoed", &request([player, tenant, level, vip]));
    compare::<Typical>(
        "keys out of order (sorted, as from a Go map)",
        &request([vip, level, player, tenant]),
    );
    compare::<Typical>(
        "spaces, as from Python's `json`",
        &request([player, tenant, level, vip]).replace(':', ": ").replace(',', ", "),
    );
    compare::<Typical>(
        "unknown keys",
        &request([
            player,
            r#""region":"emea""#,
            tenant,
            r#""tags":{"a":[1,2,3],"b":null}"#,
            level,
            vip,
            r#""score":1.5"#,
        ]),
    );
    compare::<Typical>(
        "escapes",
        &request([
            r#""player_id":"Zo\u00eb \"Z\" O'Neil\n""#,
            r#""tenant_id":"C:\\tenants\\eu\t1""#,
            level,
            vip,
        ]),
    );
    compare::<Doubles>(
        "doubles",
        &request([
            r#""latitude":51.507351"#,
            r#""longitude":-0.127758"#,
            r#""amount":1299.99"#,
            r#""ratio":0.3333333333333333"#,
        ]),
    );

    let mut members = wide_members();
    compare::<Wide>("50 fields", &request(members.iter().map(String::as_str)));
    members.sort();
    compare::<Wide>("50 fields, out of order", &request(members.iter().map(String::as_str)));

    let megabyte = "lorem ipsum dolor sit amet, ".repeat(1_000_000 / 28);
    compare::<Typical>(
        "1 MB in a param",
        &request([&*format!(r#""player_id":"{megabyte}""#), tenant, level, vip]),
    );
    let rows = format!(
        r#""history":[{}]"#,
        vec![r#"{"at":1700000000,"site":"eu-west","ok":true}"#; 22_000].join(",")
    );
    compare::<Typical>("1 MB under an unknown key", &request([player, tenant, level, vip, &rows]));
}
