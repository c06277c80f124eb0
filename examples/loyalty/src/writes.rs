//! Lookups that write. A flow may drive one twice, so a replay must change nothing.
//! Neither awaits, so cancellation cannot split a transaction.

use std::sync::Arc;

use anyhow::Context;
use chrono::Utc;
use triggers_core::{Answer, LookupError, LookupParams, LookupResult};

use crate::State;
use crate::model::{Member, Purchase, Receipt};
use crate::scalars::{MemberId, Points, Timestamp};

/// The caller picks the id, so it is also the idempotency key.
#[derive(LookupParams)]
pub struct Application {
    member_id: MemberId,
    email: String,
}

#[derive(LookupResult)]
pub struct Enrollment {
    joined_at: Timestamp,
}

pub async fn enroll(state: Arc<State>, p: Application) -> Answer<Enrollment> {
    let key = p.member_id.0.to_string();
    let txn = state.store.begin()?;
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

pub async fn earn(state: Arc<State>, purchase: Purchase) -> Answer<Receipt> {
    let txn = state.store.begin()?;
    if let Some(first) = txn.get::<Receipt>(&purchase.idempotency_key)? {
        if first.purchase != purchase {
            return Err(LookupError::public("the key belongs to another purchase"));
        }
        return Ok(Some(first));
    }
    let key = purchase.member_id.0.to_string();
    let Some(mut member) = txn.get::<Member>(&key)? else { return Ok(None) };
    let earned = member.earns(purchase.amount)?;
    member.points.0 = member.points.0.checked_add(earned.0).context("the balance overflows")?;
    // Purchases may arrive out of order.
    member.last_purchase_at = member.last_purchase_at.max(Some(purchase.paid_at));

    let receipt = Receipt { purchase, earned, balance: member.points };
    txn.put(&key, &member)?;
    txn.put(&receipt.purchase.idempotency_key, &receipt)?;
    txn.commit()?;
    Ok(Some(receipt))
}
