//! Compiles and runs the manual's Rust examples. `scripts/try-release` builds the tutorial's.

#[doc = include_str!("../../../README.md")]
mod readme {}

#[doc = include_str!("../../../docs/calling.md")]
mod calling {}

#[doc = include_str!("../../../docs/derives.md")]
mod derives {}

#[doc = include_str!("../../../docs/flows.md")]
mod flows {}

#[doc = include_str!("../../../docs/refusals.md")]
mod refusals {}

#[doc = include_str!("../../../docs/serving.md")]
mod serving {}

#[doc = include_str!("../../../docs/production.md")]
mod production {}

#[doc = include_str!("../../../docs/architecture.md")]
mod architecture {}
