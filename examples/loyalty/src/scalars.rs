//! Values that fit in one field, both in a stored row and on the wire.

use chrono::{DateTime, Utc};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use triggers_core::LookupScalar;
use triggers_core::via::Rfc3339;
use uuid::Uuid;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, LookupScalar)]
#[manifest(inner, display)]
pub struct MemberId(pub Uuid);

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize, LookupScalar)]
pub struct Points(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize, LookupScalar)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    Bronze,
    Silver,
    Gold,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, LookupScalar,
)]
#[manifest(inner, via = Rfc3339)]
pub struct Timestamp(pub DateTime<Utc>);

/// Money that was paid. It travels as text, because a double cannot hold it exactly.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, LookupScalar)]
#[manifest(try_from, display)]
pub struct Amount(Decimal);

/// A request is read through this too, so no handler sees a negative amount.
impl TryFrom<Decimal> for Amount {
    type Error = anyhow::Error;

    fn try_from(amount: Decimal) -> anyhow::Result<Self> {
        anyhow::ensure!(amount >= Decimal::ZERO, "an amount cannot be negative");
        Ok(Self(amount))
    }
}

impl Amount {
    pub fn get(self) -> Decimal {
        self.0
    }
}
