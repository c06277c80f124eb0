//! Values that fit in one field, both in a stored row and on the wire.

use chrono::{DateTime, SecondsFormat, Utc};
use serde::{Deserialize, Serialize};
use triggers_core::{CustomScalar, LookupScalar};
use uuid::Uuid;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, LookupScalar)]
#[manifest(display)]
pub struct MemberId(pub Uuid);

#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize, LookupScalar)]
pub struct Points(pub u32);

#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize, LookupScalar)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    Bronze,
    Silver,
    Gold,
}

/// Sent as RFC 3339, which chrono's `Display` is not.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Timestamp(pub DateTime<Utc>);

impl CustomScalar for Timestamp {
    type Wire = String;

    fn from_wire(text: String) -> Option<Self> {
        text.parse().ok().map(Self)
    }

    fn to_wire(&self) -> Option<String> {
        Some(self.0.to_rfc3339_opts(SecondsFormat::AutoSi, true))
    }
}
