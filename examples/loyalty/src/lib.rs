//! A loyalty program as ten lookups: members earn points, which unlock tiers and rewards.

mod model;
mod reads;
mod scalars;
mod store;
mod writes;

use std::sync::Arc;

use anyhow::Result;
use redb::{Database, backends::InMemoryBackend};
use triggers_core::Service;

use model::{Member, Reward};
use scalars::MemberId;
use store::Store;

struct State {
    store: Store,
    rewards: Vec<Reward>,
}

impl State {
    fn member(&self, id: MemberId) -> Result<Option<Member>> {
        self.store.get(&id.0.to_string())
    }

    fn reward(&self, sku: &str) -> Option<&Reward> {
        self.rewards.iter().find(|reward| reward.sku == sku)
    }
}

pub fn service(db: Database) -> Result<Service> {
    let rewards = serde_json::from_str(include_str!("../rewards.json"))?;
    let state = Arc::new(State { store: Store::new(db)?, rewards });
    Ok(Service::builder("loyalty")
        .lookup_with("member", state.clone(), reads::member)
        .lookup_with("standing", state.clone(), reads::standing)
        .lookup_with("activity", state.clone(), reads::activity)
        .lookup_with("quote", state.clone(), reads::quote)
        .lookup_with("receipt", state.clone(), reads::receipt)
        .lookup_with("reward", state.clone(), reads::reward)
        .lookup_with("eligibility", state.clone(), reads::eligibility)
        .lookup_with("best_reward", state.clone(), reads::best_reward)
        .lookup_with("enroll", state.clone(), writes::enroll)
        .lookup_with("earn", state, writes::earn)
        .build()?)
}

/// For tests and for printing the manifest, which should leave no file behind.
pub fn in_memory() -> Result<Service> {
    service(Database::builder().create_with_backend(InMemoryBackend::new())?)
}
