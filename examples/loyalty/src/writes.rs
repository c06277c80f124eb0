//! Lookups that write. A flow may drive one twice, so a replay must change nothing.
//! A blocking handler is never cancelled, so a deadline cannot split a transaction.

use std::sync::Arc;

use anyhow::Context;
use chrono::Utc;
use triggers_core::{Answer, LookupError};

use crate::State;
use crate::api::{Application, Enrollment, Purchase, Receipt};
use crate::model::{Member, Sale};
use crate::scalars::{Points, Timestamp};

pub fn enroll(state: Arc<State>, p: Application) -> Answer<Enrollment> {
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

pub fn earn(state: Arc<State>, purchase: Purchase) -> Answer<Receipt> {
    let txn = state.store.begin()?;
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
