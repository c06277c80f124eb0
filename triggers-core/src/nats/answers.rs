//! Tells the errors that a round trip provokes on purpose from the server's real ones.

/// A token of a round trip's subjects, by which we know the errors that it causes on purpose.
pub(super) const ROUND_TRIP: &str = "(round-trip)";

/// The server's errors that answer a round trip, counted.
#[derive(Clone, Default)]
pub(super) struct Answers {
    pub(super) to_subscribe: usize,
    pub(super) to_publish: usize,
    pub(super) limit_errors: usize,
    pub(super) last: Confirmation,
}

/// What the end of a round trip shows.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(feature = "service"), expect(dead_code))]
pub(crate) struct Confirmation {
    /// How many of the publishes before it the server has denied, on this connection in all.
    pub(crate) denials: usize,
    /// The server took it for a violation of the user's rights, and wrote that in its log.
    pub(crate) was_violation: bool,
}

impl Answers {
    /// Counts a server's error, if it may be a round trip's answer.
    pub(super) fn recognize(&mut self, text: &str, denials: usize) -> bool {
        let was_violation = text.contains(ROUND_TRIP);
        if was_violation && text.contains("Violation for Publish") {
            self.to_publish += 1;
        } else if was_violation || text.eq_ignore_ascii_case("Invalid Subject") {
            self.to_subscribe += 1;
        } else if text.contains("maximum subscriptions") {
            self.limit_errors += 1;
        } else {
            return false;
        }
        self.last = Confirmation { denials, was_violation };
        true
    }
}
