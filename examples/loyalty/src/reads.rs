//! Lookups that change nothing. Those that read the database block, so they are plain functions.

use std::sync::Arc;

use triggers_core::Answer;

use crate::State;
use crate::api::{
    Activity, Basket, ByKey, ByMember, BySku, Claim, Eligibility, Profile, Quote, Receipt, Reward,
    Since, Standing,
};
use crate::model::{Member, Sale};

pub fn member(state: Arc<State>, p: ByMember) -> Answer<Profile> {
    let Some(member) = state.member(p.member_id)? else { return Ok(None) };
    let Member { joined_at, points, last_purchase_at, .. } = member;
    Ok(Some(Profile { joined_at, points, last_purchase_at }))
}

pub fn standing(state: Arc<State>, p: ByMember) -> Answer<Standing> {
    let Some(member) = state.member(p.member_id)? else { return Ok(None) };
    let (next_tier, points_to_go) = member.next_tier().unzip();
    Ok(Some(Standing { tier: member.tier(), next_tier, points_to_go }))
}

pub fn activity(state: Arc<State>, p: Since) -> Answer<Activity> {
    let Some(member) = state.member(p.member_id)? else { return Ok(None) };
    Ok(Some(Activity { is_active: member.last_purchase_at.is_some_and(|at| at >= p.since) }))
}

pub fn quote(state: Arc<State>, p: Basket) -> Answer<Quote> {
    let Some(member) = state.member(p.member_id)? else { return Ok(None) };
    Ok(Some(Quote { points: member.earns(p.amount)? }))
}

pub fn receipt(state: Arc<State>, p: ByKey) -> Answer<Receipt> {
    Ok(state.store.get::<Sale>(&p.idempotency_key)?.map(|sale| sale.receipt))
}

/// The rewards are in memory, so this one does not block.
pub async fn reward(state: Arc<State>, p: BySku) -> Answer<Reward> {
    Ok(state.reward(&p.sku).cloned())
}

pub fn eligibility(state: Arc<State>, p: Claim) -> Answer<Eligibility> {
    let (Some(member), Some(reward)) = (state.member(p.member_id)?, state.reward(&p.sku)) else {
        return Ok(None);
    };
    Ok(Some(Eligibility { can_claim: member.can_claim(reward) }))
}

pub fn best_reward(state: Arc<State>, p: ByMember) -> Answer<Reward> {
    let Some(member) = state.member(p.member_id)? else { return Ok(None) };
    let within_reach = state.rewards.iter().filter(|reward| member.can_claim(reward));
    Ok(within_reach.max_by_key(|reward| reward.cost.0).cloned())
}
