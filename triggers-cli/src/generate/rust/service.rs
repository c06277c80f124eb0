//! The `#[lookups]` trait.

use triggers_core::Manifest;

use super::{WIDTH, attribute, raw, unreserved};
use crate::generate::names::identifiers;

/// rustfmt's `attr_fn_like_width`.
const ATTRIBUTE_WIDTH: usize = 70;

/// `stems` has what the names of each lookup's two structs begin with.
pub(super) fn item(name: &str, manifest: &Manifest, stems: &[String]) -> String {
    let service = &manifest.service;
    let mut text = format!(
        "\n/// The `{service}` service. Implement this to serve it.\n{}pub trait {name} {{",
        lookups_attribute(service)
    );
    let lookups = || manifest.runtime_lookups.iter().map(|lookup| &*lookup.name);
    let methods = identifiers(lookups(), "lookup", |words| match words {
        // The client has a `new` of its own.
        "new" => "new_".to_owned(),
        _ => unreserved(words),
    });
    for ((lookup, method), stem) in lookups().zip(methods).zip(stems) {
        text += &format!("\n    /// The `{lookup}` lookup.\n");
        if method != lookup {
            text += &attribute(&format!("rename = {lookup:?}"));
        }
        text += &signature(&raw(&method), stem);
    }
    text + "}\n"
}

fn lookups_attribute(service: &str) -> String {
    let options = format!("service = {service:?}, callable");
    if options.len() <= ATTRIBUTE_WIDTH {
        format!("#[lookups({options})]\n")
    } else {
        format!("#[lookups(\n    service = {service:?},\n    callable\n)]\n")
    }
}

fn signature(method: &str, stem: &str) -> String {
    let (params, answer) = (format!("params: {stem}Params"), format!("-> Answer<{stem}Result>;"));
    let head = format!("    async fn {method}(&self, {params})");
    let width = head.len() + " ".len() + answer.len();
    if width < WIDTH {
        format!("{head} {answer}\n")
    } else if width == WIDTH {
        // rustfmt keeps room for a ` {` here, and so moves only the return type.
        format!("{head}\n    {answer}\n")
    } else {
        format!("    async fn {method}(\n        &self,\n        {params},\n    ) {answer}\n")
    }
}
