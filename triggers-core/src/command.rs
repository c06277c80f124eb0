//! Not public API: logic that the `triggers` command shares with this crate, so that it is written
//! once. The command pins this crate's exact version.

pub use crate::flow::suggest::did_you_mean;
pub use crate::manifest::json::is_key;
pub use crate::nats::connect::connect;
pub use crate::wire::envelope::read_with_raw_fields;

triggers_derive::__define_is_snake_case!();
