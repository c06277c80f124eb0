//! Lookups that change nothing.

use std::sync::Arc;

use rust_decimal::Decimal;
use triggers_core::{Answer, LookupParams, LookupResult};

use crate::State;
use crate::model::{Member, Receipt, Reward};
use crate::scalars::{MemberId, Points, Tier, Timestamp};

#[derive(LookupParams)]
pub struct ByMember {
    member_id: MemberId,
}

pub async fn member(state: Arc<State>, p: ByMember) -> Answer<Member> {
    Ok(state.member(p.member_id)?)
}

#[derive(LookupResult)]
pub struct Standing {
    tier: Tier,
    next_tier: Option<Tier>,
    points_to_go: Option<Points>,
}

pub async fn standing(state: Arc<State>, p: ByMember) -> Answer<Standing> {
    Ok(state.member(p.member_id)?.map(|member| {
        let (next_tier, points_to_go) = member.next_tier().unzip();
        Standing { tier: member.tier(), next_tier, points_to_go }
    }))
}

#[derive(LookupParams)]
pub struct Since {
    member_id: MemberId,
    since: Timestamp,
}

#[derive(LookupResult)]
pub struct Activity {
    is_active: bool,
}

pub async fn activity(state: Arc<State>, p: Since) -> Answer<Activity> {
    let member = state.member(p.member_id)?;
    Ok(member.map(|m| Activity { is_active: m.last_purchase_at.is_some_and(|at| at >= p.since) }))
}

#[derive(LookupParams)]
pub struct Basket {
    member_id: MemberId,
    #[manifest(display)]
    amount: Decimal,
}

#[derive(LookupResult)]
pub struct Quote {
    points: Points,
}

pub async fn quote(state: Arc<State>, p: Basket) -> Answer<Quote> {
    let Some(member) = state.member(p.member_id)? else { return Ok(None) };
    Ok(Some(Quote { points: member.earns(p.amount)? }))
}

#[derive(LookupParams)]
pub struct ByKey {
    idempotency_key: String,
}

pub async fn receipt(state: Arc<State>, p: ByKey) -> Answer<Receipt> {
    Ok(state.store.get(&p.idempotency_key)?)
}

#[derive(LookupParams)]
pub struct BySku {
    sku: String,
}

pub async fn reward(state: Arc<State>, p: BySku) -> Answer<Reward> {
    Ok(state.reward(&p.sku).cloned())
}

#[derive(LookupParams)]
pub struct Claim {
    member_id: MemberId,
    sku: String,
}

#[derive(LookupResult)]
pub struct Eligibility {
    can_claim: bool,
}

pub async fn eligibility(state: Arc<State>, p: Claim) -> Answer<Eligibility> {
    let both = state.member(p.member_id)?.zip(state.reward(&p.sku));
    Ok(both.map(|(member, reward)| Eligibility { can_claim: member.can_claim(reward) }))
}

pub async fn best_reward(state: Arc<State>, p: ByMember) -> Answer<Reward> {
    let Some(member) = state.member(p.member_id)? else { return Ok(None) };
    Ok(state.rewards.iter().filter(|r| member.can_claim(r)).max_by_key(|r| r.cost.0).cloned())
}
