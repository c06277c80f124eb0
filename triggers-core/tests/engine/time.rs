//! The timeout, the attempt budget and the breaker, on a paused clock.

use std::time::Duration;

use serde_json::json;
use tokio::time::{Instant, advance, timeout};
use triggers_core::engine::{Degraded, Outcome, Pins, Port};

use crate::{Fixture, record, run};

const TIMEOUT: Outcome = Outcome::Degraded(Degraded::Timeout);
const OPEN: Outcome = Outcome::Degraded(Degraded::BreakerOpen);
const EXHAUSTED: Outcome = Outcome::Degraded(Degraded::BudgetExhausted);
const COOLDOWN: Duration = Duration::from_secs(10);

impl Fixture {
    async fn time_out(&self, times: usize) {
        for _ in 0..times {
            assert_eq!(self.ask("found", 900).await, TIMEOUT);
        }
    }

    /// Runs a node for each of `waits` in one attempt. Gives each outcome and the time that it
    /// took.
    async fn walk(&self, waits: &[u64]) -> Vec<(Outcome, u128)> {
        let (mut attempt, mut steps) = (self.engine.attempt(), Vec::new());
        for ms in waits {
            let (mut record, start) = (record(json!({"what": "found", "ms": ms})), Instant::now());
            let outcome = self.node("n").run(&mut record, &mut attempt, &mut Pins::default()).await;
            steps.push((outcome, start.elapsed().as_millis()));
            // Time outside lookups is not the budget's.
            advance(Duration::from_secs(1)).await;
        }
        steps
    }
}

#[tokio::test(start_paused = true)]
async fn a_call_waits_for_the_timeout_and_is_not_retried() {
    let fixture = Fixture::new(&[]);
    assert_eq!(fixture.walk(&[199, 201]).await, [(Outcome::Found, 199), (TIMEOUT, 200)]);
    assert_eq!(fixture.calls(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_call_waits_for_what_is_left_of_the_budget() {
    let fixture = Fixture::new(&[("BREAKER_TRIP", "1")]);
    let found = (Outcome::Found, 180);
    assert_eq!(
        fixture.walk(&[180, 180, 180, 180, 0]).await,
        [found.clone(), found.clone(), found, (EXHAUSTED, 60), (EXHAUSTED, 0)]
    );
    assert_eq!(fixture.calls(), 4, "with no budget, nothing is sent");
    assert_eq!(fixture.ask("found", 0).await, Outcome::Found, "the breaker is untouched");
}

#[tokio::test(start_paused = true)]
async fn a_call_that_had_the_whole_budget_times_out() {
    let fixture = Fixture::new(&[("ATTEMPT_BUDGET_MS", "50")]);
    assert_eq!(fixture.walk(&[100, 0]).await, [(TIMEOUT, 50), (EXHAUSTED, 0)]);
}

#[tokio::test(start_paused = true)]
async fn five_failures_open_the_breaker_for_every_node_of_that_lookup_alone() {
    let fixture = Fixture::new(&[]);
    fixture.time_out(5).await;
    assert_eq!(fixture.walk(&[0]).await, [(OPEN, 0)]);
    assert_eq!(fixture.calls(), 5);
    let other = fixture.node_in(&fixture.engine, "other", "n");
    assert_eq!(
        run(&fixture.engine, &other, json!({"what": "", "ms": 0})).await.0,
        Outcome::Degraded(Degraded::NoResponder)
    );
}

#[tokio::test(start_paused = true)]
async fn an_answer_resets_the_count() {
    let fixture = Fixture::new(&[]);
    for (what, outcome) in [
        ("found", Outcome::Found),
        ("absent", Outcome::NotFound),
        ("error", Outcome::Error("no such tenant".to_owned())),
        ("found", Outcome::Found),
    ] {
        fixture.time_out(4).await;
        assert_eq!(fixture.ask(what, 0).await, outcome);
    }
}

#[tokio::test(start_paused = true)]
async fn bad_params_neither_count_nor_reset() {
    let fixture = Fixture::new(&[]);
    fixture.time_out(4).await;
    for _ in 0..10 {
        let (outcome, _) = run(&fixture.engine, &fixture.node("n"), json!({})).await;
        assert_eq!(outcome.label(), "invalid_params");
    }
    fixture.time_out(1).await;
    assert_eq!(fixture.ask("found", 0).await, OPEN);
}

#[tokio::test(start_paused = true)]
async fn a_probe_that_gets_an_error_reply_closes_the_breaker() {
    let fixture = Fixture::new(&[]);
    fixture.time_out(5).await;
    advance(COOLDOWN).await;
    for _ in 0..10 {
        assert_eq!(fixture.ask("error", 0).await, Outcome::Error("no such tenant".to_owned()));
    }
    assert_eq!(fixture.ask("found", 0).await, Outcome::Found);
}

#[tokio::test(start_paused = true)]
async fn a_probe_that_the_budget_cuts_short_lets_the_next_call_probe() {
    let fixture = Fixture::new(&[("ATTEMPT_BUDGET_MS", "200")]);
    let (node, mut attempt, mut pins) =
        (fixture.node("n"), fixture.engine.attempt(), Pins::default());
    let mut slow = record(json!({"what": "absent", "ms": 150}));
    assert_eq!(node.run(&mut slow, &mut attempt, &mut pins).await, Outcome::NotFound);
    fixture.time_out(5).await;
    advance(COOLDOWN).await;
    assert_eq!(node.run(&mut slow, &mut attempt, &mut pins).await, EXHAUSTED);
    assert_eq!(fixture.ask("found", 0).await, Outcome::Found);
}

#[tokio::test(start_paused = true)]
async fn each_cooldown_admits_one_probe() {
    let fixture = Fixture::new(&[]);
    fixture.time_out(5).await;
    advance(COOLDOWN - Duration::from_millis(1)).await;
    assert_eq!(fixture.ask("found", 0).await, OPEN);
    advance(Duration::from_millis(1)).await;
    assert_eq!(
        tokio::join!(biased; fixture.ask("found", 900), fixture.ask("found", 0)),
        (TIMEOUT, OPEN)
    );
    assert_eq!(fixture.ask("found", 0).await, OPEN);

    advance(COOLDOWN).await;
    assert_eq!(fixture.ask("found", 0).await, Outcome::Found);
    fixture.time_out(5).await;
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_probe_does_not_wedge_the_breaker() {
    let fixture = Fixture::new(&[]);
    fixture.time_out(5).await;
    advance(COOLDOWN).await;
    timeout(Duration::from_millis(10), fixture.ask("found", 100)).await.unwrap_err();
    assert_eq!(fixture.ask("found", 0).await, Outcome::Found);
}

#[tokio::test(start_paused = true)]
async fn a_success_from_before_the_breaker_opened_does_not_close_it() {
    let fixture = Fixture::new(&[("BREAKER_TRIP", "1")]);
    let late = async {
        tokio::time::sleep(Duration::from_millis(150)).await;
        fixture.ask("found", 100).await
    };
    assert_eq!(tokio::join!(fixture.ask("found", 900), late), (TIMEOUT, Outcome::Found));
    assert_eq!(fixture.ask("found", 0).await, OPEN);
}

#[test]
fn the_status_stays_ok_and_only_the_contracts_four_reasons_are_degraded() {
    let reasons = [
        (Degraded::Timeout, "lookup_timeout"),
        (Degraded::NoResponder, "lookup_no_responder"),
        (Degraded::BreakerOpen, "lookup_breaker_open"),
        (Degraded::BudgetExhausted, "lookup_budget_exhausted"),
    ];
    let seen = |outcome: Outcome| (outcome.port(), json!(outcome.event()));
    for (reason, name) in reasons {
        assert_eq!(
            seen(Outcome::Degraded(reason)),
            (Port::Failed, json!({"status": "ok", "degraded": name}))
        );
    }
    let text = String::new;
    for outcome in [
        Outcome::NotFound,
        Outcome::Error(text()),
        Outcome::InvalidParams(text()),
        Outcome::MalformedReply(text()),
    ] {
        assert_eq!(seen(outcome), (Port::Failed, json!({"status": "ok"})));
    }
    for outcome in [Outcome::Found, Outcome::Pinned] {
        assert_eq!(seen(outcome), (Port::Ok, json!({"status": "ok"})));
    }
}
