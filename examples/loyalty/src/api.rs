//! The service's contract: its lookups, and their params and results. A caller needs only this
//! module and `scalars`.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use triggers_core::manifest::BuildError;
use triggers_core::{Lookup, LookupParams, LookupResult, Manifest};

use crate::scalars::{Amount, MemberId, Points, Tier, Timestamp};

pub const SERVICE: &str = "loyalty";

pub const MEMBER: Lookup<ByMember, Profile> = Lookup::new("member");
pub const STANDING: Lookup<ByMember, Standing> = Lookup::new("standing");
pub const ACTIVITY: Lookup<Since, Activity> = Lookup::new("activity");
pub const QUOTE: Lookup<Basket, Quote> = Lookup::new("quote");
pub const RECEIPT: Lookup<ByKey, Receipt> = Lookup::new("receipt");
pub const REWARD: Lookup<BySku, Reward> = Lookup::new("reward");
pub const ELIGIBILITY: Lookup<Claim, Eligibility> = Lookup::new("eligibility");
pub const BEST_REWARD: Lookup<ByMember, Reward> = Lookup::new("best_reward");
pub const ENROLL: Lookup<Application, Enrollment> = Lookup::new("enroll");
pub const EARN: Lookup<Purchase, Receipt> = Lookup::new("earn");

/// It needs no database, so CI can print it.
pub fn manifest() -> Result<Manifest, BuildError> {
    Manifest::builder(SERVICE)
        .declare(MEMBER)
        .declare(STANDING)
        .declare(ACTIVITY)
        .declare(QUOTE)
        .declare(RECEIPT)
        .declare(REWARD)
        .declare(ELIGIBILITY)
        .declare(BEST_REWARD)
        .declare(ENROLL)
        .declare(EARN)
        .build()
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
