//! The Rust examples of the last release's manual, which `scripts/check-released` unpacks.

#[doc = include_str!("../../../target/released/0.2.0/README.md")]
mod readme {}

#[doc = include_str!("../../../target/released/0.2.0/docs/calling.md")]
mod calling {}

#[doc = include_str!("../../../target/released/0.2.0/docs/ci.md")]
mod ci {}

#[doc = include_str!("../../../target/released/0.2.0/docs/derives.md")]
mod derives {}

#[doc = include_str!("../../../target/released/0.2.0/docs/production.md")]
mod production {}

#[doc = include_str!("../../../target/released/0.2.0/docs/refusals.md")]
mod refusals {}

#[doc = include_str!("../../../target/released/0.2.0/docs/serving.md")]
mod serving {}

/// The pins and the manifests that each release wrote open whole.
///
/// ```
/// use serde_json::{Value, from_str, json};
/// use triggers_core::{Manifest, engine::Pins};
///
/// for release in ["0.1.0", "0.2.0"] {
///     let folder = std::path::Path::new("../../target/released").join(release);
///     let read = |path| std::fs::read_to_string(folder.join(path)).unwrap();
///     let pins = read("triggers-core/tests/golden/v1/pins.json");
///     assert_eq!(json!(from_str::<Pins>(&pins)?), from_str::<Value>(&pins)?);
///     let manifests = ["examples/presence.manifest.json", "examples/loyalty/manifest.json"];
///     for manifest in manifests.map(read) {
///         assert_eq!(json!(from_str::<Manifest>(&manifest)?), from_str::<Value>(&manifest)?);
///     }
/// }
/// # Ok::<_, serde_json::Error>(())
/// ```
mod stored {}
