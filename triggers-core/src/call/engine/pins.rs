//! The results that one execution has resolved.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The results that one execution has resolved, by node. A re-walk replays them, so that a retry
/// cannot get another answer. Keep one for each execution; it serializes, to outlive a restart.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pins {
    /// Each is a reply's text, which no store can round as it might a number.
    replies: BTreeMap<String, String>,
}

impl Pins {
    pub(super) fn get(&self, node: &str) -> Option<&str> {
        self.replies.get(node).map(String::as_str)
    }

    pub(super) fn set(&mut self, node: &str, reply: String) {
        self.replies.insert(node.to_owned(), reply);
    }
}
