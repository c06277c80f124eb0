//! Answers the lookups.

use anyhow::{Context, Result};
use chrono::Utc;
use triggers_core::{Answer, LookupError};

use crate::api::{
    Activity, Application, Basket, ByKey, ByMember, BySku, Claim, Eligibility, Enrollment, Loyalty,
    Profile, Purchase, Quote, Receipt, Reward, Since, Standing,
};
use crate::model::{Member, Sale};
use crate::scalars::{MemberId, Points, Timestamp};
use crate::store::Store;

pub struct Program {
    pub store: Store,
    pub rewards: Vec<Reward>,
}

impl Program {
    fn find_member(&self, id: MemberId) -> Result<Option<Member>> {
        self.store.get(&id.0.to_string())
    }

    fn find_reward(&self, sku: &str) -> Option<&Reward> {
        self.rewards.iter().find(|reward| reward.sku == sku)
    }
}

impl Loyalty for Program {
    fn member(&self, p: ByMember) -> Answer<Profile> {
        let Some(member) = self.find_member(p.member_id)? else { return Ok(None) };
        let Member { joined_at, points, last_purchase_at, .. } = member;
        Ok(Some(Profile { joined_at, points, last_purchase_at }))
    }

    fn standing(&self, p: ByMember) -> Answer<Standing> {
        let Some(member) = self.find_member(p.member_id)? else { return Ok(None) };
        let (next_tier, points_to_go) = member.next_tier().unzip();
        Ok(Some(Standing { tier: member.tier(), next_tier, points_to_go }))
    }

    fn activity(&self, p: Since) -> Answer<Activity> {
        let Some(member) = self.find_member(p.member_id)? else { return Ok(None) };
        Ok(Some(Activity { is_active: member.last_purchase_at.is_some_and(|at| at >= p.since) }))
    }

    fn quote(&self, p: Basket) -> Answer<Quote> {
        let Some(member) = self.find_member(p.member_id)? else { return Ok(None) };
        Ok(Some(Quote { points: member.earns(p.amount)? }))
    }

    fn receipt(&self, p: ByKey) -> Answer<Receipt> {
        Ok(self.store.get::<Sale>(&p.idempotency_key)?.map(|sale| sale.receipt))
    }

    async fn reward(&self, p: BySku) -> Answer<Reward> {
        Ok(self.find_reward(&p.sku).cloned())
    }

    fn eligibility(&self, p: Claim) -> Answer<Eligibility> {
        let (Some(member), Some(reward)) =
            (self.find_member(p.member_id)?, self.find_reward(&p.sku))
        else {
            return Ok(None);
        };
        Ok(Some(Eligibility { can_claim: member.can_claim(reward) }))
    }

    fn best_reward(&self, p: ByMember) -> Answer<Reward> {
        let Some(member) = self.find_member(p.member_id)? else { return Ok(None) };
        let within_reach = self.rewards.iter().filter(|reward| member.can_claim(reward));
        Ok(within_reach.max_by_key(|reward| reward.cost.0).cloned())
    }

    // A flow may drive a write twice, so a replay must change nothing. A blocking handler is never
    // cancelled, so a deadline cannot split a transaction.

    fn enroll(&self, p: Application) -> Answer<Enrollment> {
        let key = p.member_id.0.to_string();
        let txn = self.store.begin()?;
        if let Some(Member { joined_at, .. }) = txn.get(&key)? {
            return Ok(Some(Enrollment { joined_at }));
        }
        let joined_at = Timestamp(Utc::now());
        txn.put(
            &key,
            &Member { email: p.email, joined_at, points: Points(0), last_purchase_at: None },
        )?;
        txn.commit()?;
        Ok(Some(Enrollment { joined_at }))
    }

    fn earn(&self, purchase: Purchase) -> Answer<Receipt> {
        let txn = self.store.begin()?;
        if let Some(first) = txn.get::<Sale>(&purchase.idempotency_key)? {
            if first.purchase != purchase {
                return Err(LookupError::public("the key belongs to another purchase"));
            }
            return Ok(Some(first.receipt));
        }
        let key = purchase.member_id.0.to_string();
        let Some(mut member) = txn.get::<Member>(&key)? else { return Ok(None) };
        let earned = member.earns(purchase.amount)?;
        member.points.0 = member.points.0.checked_add(earned.0).context("the balance overflows")?;
        // Purchases may arrive out of order.
        member.last_purchase_at = member.last_purchase_at.max(Some(purchase.paid_at));

        let sale = Sale { purchase, receipt: Receipt { earned, balance: member.points } };
        txn.put(&key, &member)?;
        txn.put(&sale.purchase.idempotency_key, &sale)?;
        txn.commit()?;
        Ok(Some(sale.receipt))
    }
}
