//! The four variables.

use std::num::NonZeroU64;
use std::time::Duration;

use triggers_core::engine::{Limits, LimitsError};

use crate::limits;

#[test]
fn the_defaults_are_the_contracts() {
    let spelt_out = [
        ("TIMEOUT_MS", "200"),
        ("ATTEMPT_BUDGET_MS", "600"),
        ("BREAKER_TRIP", "5"),
        ("BREAKER_COOLDOWN_MS", "10000"),
    ];
    assert_eq!(Limits::default(), limits(&spelt_out));
    assert_eq!(Limits::default(), limits(&[("TIMEOUT_MS", "")]));
}

#[test]
fn the_bounds_are_inclusive() {
    for (text, millis) in [("20", 20), (" 1000\r", 1000)] {
        assert_eq!(limits(&[("TIMEOUT_MS", text)]).timeout(), Duration::from_millis(millis));
    }
    let least =
        limits(&[("ATTEMPT_BUDGET_MS", "1"), ("BREAKER_TRIP", "1"), ("BREAKER_COOLDOWN_MS", "1")]);
    assert_ne!(least, Limits::default());
}

#[test]
fn each_bad_value_is_named_with_its_bounds() {
    for text in ["19", "1001", "200ms", "-1", "2e2"] {
        let error = Limits::from_vars([("TRIGGERS_LOOKUP_TIMEOUT_MS", text)]).unwrap_err();
        let expected = format!(
            "TRIGGERS_LOOKUP_TIMEOUT_MS is {text:?}, but must be a whole number from 20 to 1000; \
             unset it to get 200"
        );
        assert_eq!(error.to_string(), expected);
    }
    let names = ["ATTEMPT_BUDGET_MS", "BREAKER_TRIP", "BREAKER_COOLDOWN_MS"]
        .map(|name| format!("TRIGGERS_LOOKUP_{name}"));
    let error = Limits::from_vars(names.iter().map(|name| (name, "0"))).unwrap_err().to_string();
    assert_eq!(error.lines().count(), 3);
    for (line, name) in error.lines().zip(names) {
        assert!(line.starts_with(&name) && line.contains("of at least 1"), "{line}");
    }
}

#[test]
fn the_setters_have_the_bounds_of_the_variables() -> Result<(), LimitsError> {
    let ms = Duration::from_millis;
    let set = Limits::default()
        .with_timeout(ms(20))?
        .with_attempt_budget(ms(1))?
        .with_breaker_trip(NonZeroU64::MIN)
        .with_breaker_cooldown(ms(2))?;
    let spelt_out = [
        ("TIMEOUT_MS", "20"),
        ("ATTEMPT_BUDGET_MS", "1"),
        ("BREAKER_TRIP", "1"),
        ("BREAKER_COOLDOWN_MS", "2"),
    ];
    assert_eq!(set, limits(&spelt_out));
    assert_eq!(
        set.with_timeout(Duration::from_micros(1_000_001)).unwrap_err().to_string(),
        "the timeout is 1.000001s, but the contract needs one from 20 to 1000 ms"
    );
    assert!(set.with_timeout(ms(19)).is_err());
    assert!(set.with_attempt_budget(Duration::ZERO).is_err());
    assert!(set.with_breaker_cooldown(Duration::from_micros(999)).is_err());
    Ok(())
}
