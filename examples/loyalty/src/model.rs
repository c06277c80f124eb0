//! The program's records and rules. A struct that serde stores or loads is also a lookup's own.

use rust_decimal::{Decimal, prelude::ToPrimitive};
use serde::{Deserialize, Serialize};
use triggers_core::{LookupError, LookupParams, LookupResult};

use crate::scalars::{MemberId, Points, Tier, Timestamp};

#[derive(Serialize, Deserialize, LookupResult)]
pub struct Member {
    /// Stored for billing, and kept out of flows.
    #[manifest(skip)]
    pub email: String,
    pub joined_at: Timestamp,
    pub points: Points,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_purchase_at: Option<Timestamp>,
}

#[derive(Serialize, Deserialize, PartialEq, LookupParams)]
pub struct Purchase {
    pub idempotency_key: String,
    pub member_id: MemberId,
    /// Text on the wire, because a double cannot hold money exactly.
    #[manifest(display)]
    pub amount: Decimal,
    pub paid_at: Timestamp,
}

#[derive(Serialize, Deserialize, LookupResult)]
pub struct Receipt {
    /// Kept to tell a replay from another purchase under the same key.
    #[manifest(skip)]
    pub purchase: Purchase,
    pub earned: Points,
    pub balance: Points,
}

/// An entry of `rewards.json`.
#[derive(Clone, Deserialize, LookupResult)]
pub struct Reward {
    pub sku: String,
    pub cost: Points,
    pub min_tier: Tier,
    #[manifest(display)]
    pub cash_value: Option<Decimal>,
}

const THRESHOLDS: [(Tier, u32); 2] = [(Tier::Silver, 500), (Tier::Gold, 2000)];

impl Member {
    pub fn tier(&self) -> Tier {
        let reached = THRESHOLDS.into_iter().rfind(|&(_, from)| self.points.0 >= from);
        reached.map_or(Tier::Bronze, |(tier, _)| tier)
    }

    /// The next tier, and the points still to earn for it.
    pub fn next_tier(&self) -> Option<(Tier, Points)> {
        let (tier, from) = THRESHOLDS.into_iter().find(|&(_, from)| self.points.0 < from)?;
        Some((tier, Points(from - self.points.0)))
    }

    pub fn earns(&self, amount: Decimal) -> Result<Points, LookupError> {
        let rate = match self.tier() {
            Tier::Bronze => Decimal::ONE,
            Tier::Silver => Decimal::new(15, 1),
            Tier::Gold => Decimal::TWO,
        };
        let points = amount.checked_mul(rate).and_then(|points| points.floor().to_u32());
        points.map(Points).ok_or_else(|| LookupError::public("the amount is out of range"))
    }

    pub fn can_claim(&self, reward: &Reward) -> bool {
        self.points >= reward.cost && self.tier() >= reward.min_tier
    }
}
