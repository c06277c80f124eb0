//! The Rust examples of the last release's manual, which `scripts/check-released` unpacks.

#[doc = include_str!("../../target/released/README.md")]
mod readme {}

#[doc = include_str!("../../target/released/docs/calling.md")]
mod calling {}

#[doc = include_str!("../../target/released/docs/ci.md")]
mod ci {}

#[doc = include_str!("../../target/released/docs/derives.md")]
mod derives {}

#[doc = include_str!("../../target/released/docs/refusals.md")]
mod refusals {}

#[doc = include_str!("../../target/released/docs/serving.md")]
mod serving {}

/// The pins and the manifests that it wrote open whole.
///
/// ```
/// use serde_json::{Value, from_str, json};
/// use triggers_core::{Manifest, engine::Pins};
///
/// let read = |path| std::fs::read_to_string(format!("../target/released/{path}")).unwrap();
/// let pins = read("triggers-core/tests/golden/v1/pins.json");
/// assert_eq!(json!(from_str::<Pins>(&pins)?), from_str::<Value>(&pins)?);
/// let manifests = ["examples/presence.manifest.json", "examples/loyalty/manifest.json"];
/// for manifest in manifests.map(read) {
///     assert_eq!(json!(from_str::<Manifest>(&manifest)?), from_str::<Value>(&manifest)?);
/// }
/// # Ok::<_, serde_json::Error>(())
/// ```
mod stored {}
