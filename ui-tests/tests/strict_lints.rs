//! Generated code raises no lint, and carries no `allow` that a `forbid` would reject.

#![deny(warnings, clippy::pedantic, clippy::nursery)]
#![forbid(
    absolute_paths_not_starting_with_crate,
    dead_code,
    elided_lifetimes_in_paths,
    non_camel_case_types,
    non_local_definitions,
    non_snake_case,
    non_upper_case_globals,
    single_use_lifetimes,
    trivial_casts,
    unreachable_code,
    unreachable_patterns,
    unused_extern_crates,
    unused_imports,
    unused_mut,
    unused_parens,
    unused_qualifications,
    unused_results,
    unused_variables,
    clippy::indexing_slicing,
    clippy::unwrap_used,
    clippy::wildcard_imports
)]

include!("hygiene/every_feature.rs");
include!("hygiene/service_trait.rs");
