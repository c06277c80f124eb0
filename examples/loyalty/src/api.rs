//! The service's contract: its lookups, and their params and results. A caller needs only this
//! module and `scalars`.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use triggers_core::{Answer, LookupParams, LookupResult, lookups};

use crate::scalars::{Amount, MemberId, Points, Tier, Timestamp};

/// The lookups that use the database block, so they are plain functions.
#[lookups(service = "loyalty", callable)]
pub trait Loyalty {
    fn member(&self, params: ByMember) -> Answer<Profile>;
    fn standing(&self, params: ByMember) -> Answer<Standing>;
    fn activity(&self, params: Since) -> Answer<Activity>;
    fn quote(&self, params: Basket) -> Answer<Quote>;
    fn receipt(&self, params: ByKey) -> Answer<Receipt>;
    async fn reward(&self, params: BySku) -> Answer<Reward>;
    fn eligibility(&self, params: Claim) -> Answer<Eligibility>;
    fn best_reward(&self, params: ByMember) -> Answer<Reward>;

    /// Enrolling again gives the first enrollment.
    fn enroll(&self, params: Application) -> Answer<Enrollment>;

    /// A replay gives the first receipt, and earns nothing.
    fn earn(&self, params: Purchase) -> Answer<Receipt>;
}

#[derive(LookupParams)]
#[manifest(callable)]
pub struct ByMember {
    pub member_id: MemberId,
}

#[derive(Debug, PartialEq, LookupResult)]
#[manifest(callable)]
pub struct Profile {
    pub joined_at: Timestamp,
    pub points: Points,
    pub last_purchase_at: Option<Timestamp>,
}

#[derive(Debug, PartialEq, LookupResult)]
#[manifest(callable)]
pub struct Standing {
    pub tier: Tier,
    pub next_tier: Option<Tier>,
    pub points_to_go: Option<Points>,
}

#[derive(LookupParams)]
#[manifest(callable)]
pub struct Since {
    pub member_id: MemberId,
    pub since: Timestamp,
}

#[derive(Debug, PartialEq, LookupResult)]
#[manifest(callable)]
pub struct Activity {
    pub is_active: bool,
}

#[derive(LookupParams)]
#[manifest(callable)]
pub struct Basket {
    pub member_id: MemberId,
    pub amount: Amount,
}

#[derive(Debug, PartialEq, LookupResult)]
#[manifest(callable)]
pub struct Quote {
    pub points: Points,
}

#[derive(LookupParams)]
#[manifest(callable)]
pub struct ByKey {
    pub idempotency_key: String,
}

#[derive(LookupParams)]
#[manifest(callable)]
pub struct BySku {
    pub sku: String,
}

#[derive(LookupParams)]
#[manifest(callable)]
pub struct Claim {
    pub member_id: MemberId,
    pub sku: String,
}

#[derive(Debug, PartialEq, LookupResult)]
#[manifest(callable)]
pub struct Eligibility {
    pub can_claim: bool,
}

/// The caller picks the id, so it is also the idempotency key.
#[derive(LookupParams)]
#[manifest(callable)]
pub struct Application {
    pub member_id: MemberId,
    pub email: String,
}

#[derive(Debug, PartialEq, LookupResult)]
#[manifest(callable)]
pub struct Enrollment {
    pub joined_at: Timestamp,
}

// serde stores or loads the rest, and the same structs serve the lookups.

#[derive(PartialEq, Serialize, Deserialize, LookupParams)]
#[manifest(callable)]
pub struct Purchase {
    pub idempotency_key: String,
    pub member_id: MemberId,
    pub amount: Amount,
    pub paid_at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, LookupResult)]
#[manifest(callable)]
pub struct Receipt {
    pub earned: Points,
    pub balance: Points,
}

/// An entry of `rewards.json`.
#[derive(Clone, Debug, PartialEq, Deserialize, LookupResult)]
#[manifest(callable)]
pub struct Reward {
    pub sku: String,
    pub cost: Points,
    pub min_tier: Tier,
    #[manifest(display)]
    pub cash_value: Option<Decimal>,
}
