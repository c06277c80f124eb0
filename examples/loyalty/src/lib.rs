//! A loyalty program as ten lookups: members earn points, which unlock tiers and rewards.

pub mod api;
mod handlers;
mod model;
pub mod scalars;
mod store;

use anyhow::Result;
use redb::{Database, backends::InMemoryBackend};
use triggers_core::Service;

use api::LoyaltyService;
use handlers::Program;
use store::Store;

pub fn service(db: Database) -> Result<Service> {
    let rewards = serde_json::from_str(include_str!("../rewards.json"))?;
    Ok(LoyaltyService::builder(Program { store: Store::new(db)?, rewards }).build()?)
}

/// For tests, which should leave no file behind.
pub fn in_memory() -> Result<Service> {
    service(Database::builder().create_with_backend(InMemoryBackend::new())?)
}
