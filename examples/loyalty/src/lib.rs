//! A loyalty program as ten lookups: members earn points, which unlock tiers and rewards.

pub mod api;
mod model;
mod reads;
pub mod scalars;
mod store;
mod writes;

use std::sync::Arc;

use anyhow::Result;
use redb::{Database, backends::InMemoryBackend};
use triggers_core::Service;

use api::Reward;
use model::Member;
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
    Ok(Service::builder(api::SERVICE)
        .lookup_blocking(api::MEMBER, state.clone(), reads::member)
        .lookup_blocking(api::STANDING, state.clone(), reads::standing)
        .lookup_blocking(api::ACTIVITY, state.clone(), reads::activity)
        .lookup_blocking(api::QUOTE, state.clone(), reads::quote)
        .lookup_blocking(api::RECEIPT, state.clone(), reads::receipt)
        .lookup_with(api::REWARD, state.clone(), reads::reward)
        .lookup_blocking(api::ELIGIBILITY, state.clone(), reads::eligibility)
        .lookup_blocking(api::BEST_REWARD, state.clone(), reads::best_reward)
        .lookup_blocking(api::ENROLL, state.clone(), writes::enroll)
        .lookup_blocking(api::EARN, state, writes::earn)
        .build()?)
}

/// For tests, which should leave no file behind.
pub fn in_memory() -> Result<Service> {
    service(Database::builder().create_with_backend(InMemoryBackend::new())?)
}
