//! Where comparing starts: each file, and its definitions.

use std::collections::BTreeMap;
use std::error::Error;
use std::ops::Range;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use referencing::{Registry, Retrieve, Uri};
use serde_json::{Value, json};

use super::Files;
use super::arena::{Arena, FOLDER, UNFETCHED};
use super::variant::{Kind, NodeId};
use super::walk::quoted;

/// The old files or the new ones, in normal form.
pub struct Side {
    /// By place.
    pub roots: BTreeMap<String, Root>,
    pub nodes: Range<NodeId>,
}

pub struct Root {
    pub node: NodeId,
    pub reach: Reach,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// A file, or a definition in a file that holds nothing else. Others know it by its name.
    Entry,
    /// No entry leads to it, yet an SDK generates a type for it.
    Unreferenced,
    /// It is compared where it is used, so its name is free to change.
    Referenced,
}

impl Side {
    pub fn read<'a>(
        arena: &mut Arena<'a>,
        registry: &'a Registry<'a>,
        names: &[&str],
    ) -> Result<Self, referencing::Error> {
        let (start, mut roots, mut entries) = (arena.len(), BTreeMap::new(), Vec::new());
        for name in names {
            let resolver = registry.resolver(referencing::uri::from_str(&uri(name))?);
            let node = arena.resolved(resolver.lookup("")?);
            let prefix = if name.is_empty() { String::new() } else { format!("{name}:") };
            roots.insert(format!("{prefix}$"), Root { node, reach: Reach::Entry });
            entries.push((prefix, node));
        }

        let mut holders = Vec::new();
        while let Some((prefix, entry)) = entries.pop() {
            let is_bare = arena.is_anything(&[entry])
                || arena.form_of(entry).variants[..] == [Kind::Object as usize];
            if !is_bare {
                holders.push((prefix, entry));
                continue;
            }
            for (place, definition) in definitions(&prefix, arena.value(entry)) {
                let node = arena.child(entry, definition);
                entries.push((format!("{place}/"), node));
                roots.insert(place, Root { node, reach: Reach::Entry });
            }
        }

        // Every node so far is one that an entry leads to.
        let referenced = arena.normalize_from(start);
        while let Some((prefix, holder)) = holders.pop() {
            for (place, definition) in definitions(&prefix, arena.value(holder)) {
                let node = arena.child(holder, definition);
                let is_referenced = referenced.contains(&node);
                let reach = if is_referenced { Reach::Referenced } else { Reach::Unreferenced };
                holders.push((format!("{place}/"), node));
                roots.insert(place, Root { node, reach });
            }
        }
        Ok(Self { roots, nodes: start..arena.normalize_from(referenced.end).end })
    }
}

/// Each definition of `holder`, with its place.
fn definitions<'a>(prefix: &str, holder: &'a Value) -> BTreeMap<String, &'a Value> {
    let mut found = BTreeMap::new();
    for keyword in ["$defs", "definitions"] {
        let members = holder[keyword].as_object().into_iter().flatten();
        for (name, schema) in members.filter(|(_, it)| it.is_object() || it.is_boolean()) {
            let mut place = format!("{prefix}{}", quoted(name));
            if found.contains_key(&place) {
                place += "(definitions)";
            }
            found.insert(place, schema);
        }
    }
    found
}

fn uri(name: &str) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    format!("{FOLDER}{}", utf8_percent_encode(name, ESCAPED))
}

pub fn registry<'a>(files: &Files<'a>) -> Result<Registry<'a>, referencing::Error> {
    let files = files.iter().map(|(name, schema)| (uri(name), *schema));
    Registry::new().retriever(NeverFetch).extend(files)?.prepare()
}

/// Gives a marker in place of every document that is not among the files.
struct NeverFetch;

impl Retrieve for NeverFetch {
    fn retrieve(&self, _: &Uri<String>) -> Result<Value, Box<dyn Error + Send + Sync>> {
        Ok(json!({UNFETCHED: true}))
    }
}
