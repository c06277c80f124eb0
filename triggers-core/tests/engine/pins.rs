//! Merging, and replaying what was resolved.

use serde_json::{Value, json};
use triggers_core::engine::{Outcome, Pins};

use crate::{Fixture, record, run};

impl Fixture {
    async fn rewalk(
        &self,
        id: &str,
        what: &str,
        ms: u64,
        pins: &mut Pins,
    ) -> (Outcome, Option<Value>) {
        let mut record = record(json!({"what": what, "ms": ms}));
        let outcome = self.node(id).run(&mut record, &mut self.engine.attempt(), pins).await;
        (outcome, record.remove(&format!("{id}_call")))
    }
}

#[tokio::test(start_paused = true)]
async fn only_ok_merges_and_it_adds_no_flag() {
    let fixture = Fixture::new(&[]);
    let after = async |fields| run(&fixture.engine, &fixture.node("who"), fields).await.1;
    assert_eq!(
        after(json!({"what": "note", "ms": 0})).await,
        json!({"what": "note", "ms": 0, "who_call": 1, "who_note": "note"})
    );
    assert_eq!(
        after(json!({"what": "", "ms": 0, "who_note": "stale"})).await,
        json!({"what": "", "ms": 0, "who_call": 2})
    );
    for fields in [
        json!({"what": "absent", "ms": 0}),
        json!({"what": "error", "ms": 0}),
        json!({"what": "note", "ms": 900}),
    ] {
        assert_eq!(after(fields.clone()).await, fields);
    }
}

#[tokio::test(start_paused = true)]
async fn a_result_is_pinned_for_its_node_and_execution() {
    let (fixture, mut pins) = (Fixture::new(&[("BREAKER_TRIP", "1")]), Pins::default());
    assert_eq!(fixture.rewalk("a", "found", 0, &mut pins).await, (Outcome::Found, Some(json!(1))));
    assert_eq!(fixture.rewalk("b", "found", 0, &mut pins).await, (Outcome::Found, Some(json!(2))));
    assert_eq!(
        fixture.rewalk("a", "found", 0, &mut Pins::default()).await,
        (Outcome::Found, Some(json!(3)))
    );

    assert_eq!(fixture.ask("found", 900).await.label(), "timeout");
    assert_eq!(
        fixture.rewalk("a", "absent", 0, &mut pins).await,
        (Outcome::Pinned, Some(json!(1))),
        "even with the breaker open"
    );
    assert_eq!(fixture.calls(), 4);
}

#[tokio::test(start_paused = true)]
async fn no_failure_is_pinned() {
    let (fixture, mut pins) = (Fixture::new(&[]), Pins::default());
    for (what, ms) in [("absent", 0), ("error", 0), ("found", 900)] {
        assert_eq!(fixture.rewalk("a", what, ms, &mut pins).await.1, None);
    }
    assert_eq!(pins, Pins::default());
}

#[tokio::test(start_paused = true)]
async fn pins_outlive_a_restart() {
    let (fixture, mut pins) = (Fixture::new(&[]), Pins::default());
    assert_eq!(fixture.rewalk("a", "note", 0, &mut pins).await.0, Outcome::Found);
    let stored = include_str!("../golden/v1/pins.json");
    assert_eq!(json!(pins), serde_json::from_str::<Value>(stored).unwrap());

    let restarted = Fixture::new(&[]);
    assert_eq!(
        restarted.rewalk("a", "", 0, &mut serde_json::from_str(stored).unwrap()).await,
        (Outcome::Pinned, Some(json!(1)))
    );
    assert_eq!(restarted.calls(), 0);
}
