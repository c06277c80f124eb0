//! The program's records and rules.

use rust_decimal::{Decimal, prelude::ToPrimitive};
use serde::{Deserialize, Serialize};
use triggers_core::LookupError;

use crate::api::{Purchase, Receipt, Reward};
use crate::scalars::{Amount, Points, Tier, Timestamp};

#[derive(Serialize, Deserialize)]
pub struct Member {
    /// Stored for billing, and kept out of flows.
    pub email: String,
    pub joined_at: Timestamp,
    pub points: Points,
    pub last_purchase_at: Option<Timestamp>,
}

/// The purchase is kept to tell a replay from another purchase under the same key.
#[derive(Serialize, Deserialize)]
pub struct Sale {
    pub purchase: Purchase,
    #[serde(flatten)]
    pub receipt: Receipt,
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

    pub fn earns(&self, amount: Amount) -> Result<Points, LookupError> {
        let rate = match self.tier() {
            Tier::Bronze => Decimal::ONE,
            Tier::Silver => Decimal::new(15, 1),
            Tier::Gold => Decimal::TWO,
        };
        let points = amount.get().checked_mul(rate).and_then(|points| points.floor().to_u32());
        points.map(Points).ok_or_else(|| LookupError::public("the amount is out of range"))
    }

    pub fn can_claim(&self, reward: &Reward) -> bool {
        self.points >= reward.cost && self.tier() >= reward.min_tier
    }
}
