//! JSON files: manifests and schemas.

use anyhow::{Result, ensure};
use foldhash::{HashMap, HashSet};
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;
use triggers_core::Manifest;
use triggers_core::manifest::is_key;

use super::{Source, ValueId, member};
use crate::report::{Finding, Location};

/// Comparing takes some kilobytes for each subschema, so a limit on bytes alone is not enough.
const MAX_OBJECTS: usize = 200_000;
const MAX_VALUES: usize = 1_000_000;

/// Refuses files that together would take too much memory to compare.
pub fn ensure_few_values<'a>(files: impl IntoIterator<Item = &'a Source>) -> Result<()> {
    let (mut objects, mut values) = (0, 0);
    for file in files {
        let (mut is_in_text, mut bytes) = (false, file.text.bytes());
        while let Some(byte) = bytes.next() {
            match byte {
                b'"' => is_in_text = !is_in_text,
                b'\\' => _ = bytes.next(),
                b'{' if !is_in_text => objects += 1,
                b',' | b'[' if !is_in_text => values += 1,
                _ => {}
            }
        }
        ensure!(
            objects <= MAX_OBJECTS && values <= MAX_VALUES,
            "{} is past the limit of {MAX_OBJECTS} JSON objects or {MAX_VALUES} values, for a file \
             or a folder; split it, and take the parts one at a time",
            file.name
        );
    }
    Ok(())
}

impl Source {
    /// `what` completes "the file is not ..".
    pub fn parse<T: DeserializeOwned>(&self, what: &str) -> Result<T> {
        serde_json::from_str(&self.text).map_err(|error| {
            let (name, start, reason) =
                (&self.name, self.offset(error.line(), error.column()), error.to_string());
            let message =
                match reason.rsplit_once(" at line ").map_or(&*reason, |(reason, _)| reason) {
                    _ if self.text.trim().is_empty() => {
                        format!("{name} is empty, and should hold {what}")
                    }
                    "recursion limit exceeded" => {
                        format!("{name} nests more than 127 levels deep; flatten it")
                    }
                    reason if error.is_data() => format!("{name} is not {what}: {reason}"),
                    reason => {
                        let advice = advice_for(self.text.get(start..).unwrap_or_default());
                        format!("{name} is not valid JSON: {reason}{advice}")
                    }
                };
            Finding::failure(message).at(self.locate(start..start + 1)).into()
        })
    }

    pub fn manifest(&self) -> Result<Manifest> {
        let manifest: Manifest = self.parse("a lookup manifest")?;
        // Each of a manifest's keys may be left out, so any JSON object would pass for one.
        let has_content = !manifest.service.is_empty() || !manifest.runtime_lookups.is_empty();
        ensure!(
            has_content || Document::parse(self)?.is_manifest(),
            "{} is not a lookup manifest: it has no `runtime_lookups`",
            self.name
        );
        Ok(manifest)
    }
}

/// What to do about the text at which the parser stopped, if it is a common habit.
fn advice_for(rest: &str) -> &'static str {
    match rest.chars().next() {
        Some('/' | '#') => "; JSON has no comments, so remove this one",
        Some('`') => "; remove the Markdown fence around it",
        Some('\'' | '\u{201c}' | '\u{201d}') => "; put text in plain double quotes",
        _ if ["NaN", "Infinity", "None"].iter().any(|word| rest.starts_with(word)) => {
            "; JSON has no `NaN`, `Infinity` or `None`"
        }
        _ => "",
    }
}

/// A schema has one of these at its top, and a manifest has none.
const SCHEMA_KEYWORDS: [&str; 12] = [
    "$defs",
    "$ref",
    "$schema",
    "allOf",
    "anyOf",
    "definitions",
    "enum",
    "items",
    "oneOf",
    "properties",
    "required",
    "type",
];

/// Places, by the value that is written there.
pub type Locations = HashMap<ValueId, Option<Location>>;

/// A parsed file that can say where each of its values is written.
pub struct Document<'a> {
    pub source: &'a Source,
    pub json: Value,
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a Source) -> Result<Self> {
        Ok(Self { source, json: source.parse("JSON")? })
    }

    /// Whether it is meant as a lookup manifest, however faulty. No schema keyword has these names.
    pub fn is_manifest(&self) -> bool {
        self.has_any(&["runtime_lookups", "supports_nodes"])
            || (self.has_any(&["service"]) && !self.has_schema_keywords())
    }

    pub fn has_schema_keywords(&self) -> bool {
        self.has_any(&SCHEMA_KEYWORDS)
    }

    fn has_any(&self, names: &[&str]) -> bool {
        self.json.as_object().is_some_and(|top| {
            top.keys().any(|key| names.iter().any(|name| key == name || is_key(key, name)))
        })
    }

    /// A manifest's lookup, or the whole manifest if it has no such lookup.
    pub fn lookup(&self, index: usize) -> &Value {
        let lookups = member(&self.json, "runtime_lookups");
        lookups.and_then(|lookups| lookups.get(index)).unwrap_or(&self.json)
    }

    /// Points each finding at the value of this document that comes with it.
    pub fn point(&self, findings: Vec<(Finding, &Value)>) -> Vec<Finding> {
        let mut locations: Locations =
            findings.iter().map(|(_, value)| (ValueId::of(value), None)).collect();
        self.locate(&mut locations);
        let location = |value: &Value| locations[&ValueId::of(value)].clone();
        findings.into_iter().map(|(finding, value)| finding.at(location(value))).collect()
    }

    /// Fills in the place of each of the `wanted` that is a value of this document.
    pub fn locate(&self, wanted: &mut Locations) {
        let mut trail = HashSet::default();
        mark_trail(&self.json, wanted, &mut trail);
        self.visit(&self.json, self.source.text.trim(), &trail, wanted);
    }

    fn visit(&self, value: &Value, text: &str, trail: &HashSet<ValueId>, wanted: &mut Locations) {
        if let Some(location) = wanted.get_mut(&ValueId::of(value)) {
            let start = text.as_ptr().addr() - self.source.text.as_ptr().addr();
            *location = Some(self.source.locate(start..start));
        }
        match value {
            _ if !trail.contains(&ValueId::of(value)) => {}
            Value::Array(items) => {
                let texts: Vec<&RawValue> = serde_json::from_str(text).unwrap_or_default();
                items
                    .iter()
                    .zip(texts)
                    .for_each(|(item, text)| self.visit(item, text.get(), trail, wanted));
            }
            Value::Object(members) => {
                let texts: HashMap<String, &RawValue> =
                    serde_json::from_str(text).unwrap_or_default();
                for (member, text) in
                    texts.iter().filter_map(|(key, text)| Some((members.get(key)?, text)))
                {
                    self.visit(member, text.get(), trail, wanted);
                }
            }
            _ => {}
        }
    }
}

/// Notes each value that has a wanted one inside it, and says whether `value` is or has one.
fn mark_trail(value: &Value, wanted: &Locations, trail: &mut HashSet<ValueId>) -> bool {
    let children = value
        .as_array()
        .into_iter()
        .flatten()
        .chain(value.as_object().into_iter().flat_map(|members| members.values()));
    if children.filter(|child| mark_trail(child, wanted, trail)).count() > 0 {
        return trail.insert(ValueId::of(value));
    }
    wanted.contains_key(&ValueId::of(value))
}
