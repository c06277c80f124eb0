//! `parity manifests`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::{Map, Value, json};
use triggers_core::Manifest;
use triggers_core::manifest::{Declaration, Field, FieldDetails};

use super::keys::{self, OtherKey};
use crate::files::{self, Document, Places, Source};
use crate::report::{Finding, Report, Severity, counted};
use crate::wire_names::is_snake_case;

/// The parts of a place such as `presence.params.id`.
type Place = Vec<String>;

/// What one manifest says at each place.
type Facts = BTreeMap<Place, String>;

const ABSENT: &str = "(absent)";

/// One of the manifests that are compared.
struct Side<'a> {
    name: &'a str,
    document: &'a Document<'a>,
    places: Places<'a>,
    manifest: Manifest,
    other_keys: BTreeSet<OtherKey>,
}

/// A place where the manifests disagree.
struct Difference {
    place: Place,
    /// What each side says.
    cells: Vec<String>,
    /// The side that the finding points at.
    culprit: usize,
}

pub fn run(paths: &[PathBuf]) -> Result<Report> {
    let sources: Vec<_> = paths.iter().map(|path| Source::read(path)).collect::<Result<_>>()?;
    let documents: Vec<_> = sources.iter().map(Document::parse).collect::<Result<_>>()?;
    let sides: Vec<_> = documents.iter().map(Side::read).collect::<Result<_>>()?;

    // Each side's findings, with the value that each is about.
    let mut found: Vec<_> = sides.iter().map(Side::faults).collect();
    let violations =
        found.iter().flatten().filter(|(it, _)| it.severity == Severity::Error).count();

    // An engine reads one key, so SDKs that disagree on it cannot all be right.
    let keys_differ = sides.iter().any(|side| side.other_keys != sides[0].other_keys);
    for (side, found) in sides.iter().zip(&mut found) {
        for key in &side.other_keys {
            let mut finding = key.finding(side.name);
            if keys_differ {
                finding.severity = Severity::Error;
                finding.message += ", and the manifests do not all use that key";
            }
            found.push((finding, &side.document.json));
        }
    }

    let mut report = Report::default();
    let mut add = |severity, code, subject: String, difference: Difference| {
        let Difference { place, cells, culprit } = difference;
        let said = sides.iter().zip(&cells).map(|(side, cell)| format!("{} has {cell}", side.name));
        let message = format!("{subject} differs: {}", Vec::from_iter(said).join("; "));
        let finding = Finding::new(severity, code, message).with("place", &subject);
        found[culprit].push((finding.with("values", &cells), sides[culprit].value_at(&place)));
        report.row([subject].into_iter().chain(cells));
    };
    // A manifest that lacks a lookup has no say on its fields.
    let has_lookup =
        |facts: &Facts, place: &Place| place.len() == 1 || facts.contains_key(&place[..1]);
    let mut differing_lookups = BTreeSet::new();
    for difference in differences(&sides, declared, has_lookup) {
        differing_lookups.insert(difference.place[0].clone());
        add(Severity::Error, "parity_mismatch", difference.place.join("."), difference);
    }
    // Only this SDK writes details, so a manifest with none says nothing about a field's values.
    for difference in differences(&sides, details, Facts::contains_key) {
        let subject = format!("the meaning of {}", difference.place.join("."));
        add(Severity::Error, "parity_mismatch", subject, difference);
    }
    // Fields are matched by name everywhere, so their order is only a sign of drift.
    for difference in differences(&sides, orders, Facts::contains_key) {
        if !differing_lookups.contains(&difference.place[0]) {
            let subject = format!("the order of {}", difference.place.join("."));
            add(Severity::Warning, "parity_order", subject, difference);
        }
    }

    for (side, found) in sides.iter().zip(found) {
        report.findings.extend(side.document.point(found));
    }
    if !report.table.is_empty() {
        let names = sides.iter().map(|side| side.name.to_owned());
        report.table.insert(0, [String::new()].into_iter().chain(names).collect());
    }
    report.summary = format!(
        "{} compared: {}, {} of the contract",
        counted(paths.len(), "manifest"),
        counted(report.count(Severity::Error) - violations, "difference"),
        counted(violations, "violation")
    );
    Ok(report)
}

impl<'a> Side<'a> {
    fn read(document: &'a Document<'a>) -> Result<Self> {
        let (name, mut manifest) = (&*document.source.name, document.source.manifest()?);
        let other_keys = keys::adopt_lists(&mut manifest);
        if let Some(unread) = other_keys.iter().find(|key| matches!(key, OtherKey::Unread(_))) {
            let Finding { message, help, .. } = unread.finding(name);
            bail!(help.into_iter().fold(Finding::failure(message), Finding::help));
        }
        Ok(Self { name, document, places: Places::of(&document.json), manifest, other_keys })
    }

    /// The field at `place`, or else its lookup, or else the whole manifest.
    fn value_at(&self, place: &[String]) -> &'a Value {
        let field = self.places.field(&place[..place.len().min(3)].join("."));
        field.or_else(|| self.places.lookup_or_field(&place[0])).unwrap_or(&self.document.json)
    }

    /// What is wrong with this manifest, whatever the others say.
    fn faults(&self) -> Vec<(Finding, &'a Value)> {
        let json = &self.document.json;
        let mut faults = keys::faults(self.name, json);
        for violation in files::violations(&self.manifest) {
            let value = self.places.lookup_or_field(&violation.place).unwrap_or(json);
            faults.push((Finding::error(violation.code, violation.message), value));
        }
        for (place, field) in self.manifest.runtime_lookups.iter().flat_map(fields) {
            if !is_snake_case(&field.name) {
                let message = format!(
                    "lookup {:?} has the field {:?}, which Python refuses",
                    place[0], field.name
                );
                let warning = Finding::new(Severity::Warning, "key_not_snake_case", message);
                faults.push((warning.help("give it a name in snake_case"), self.value_at(&place)));
            }
        }
        faults
    }
}

/// Each place where the sides that have a say disagree.
fn differences(
    sides: &[Side<'_>],
    facts_of: fn(&Manifest) -> Facts,
    has_a_say: impl Fn(&Facts, &Place) -> bool,
) -> Vec<Difference> {
    let all: Vec<_> = sides.iter().map(|side| facts_of(&side.manifest)).collect();
    let mut differences = Vec::new();
    for place in BTreeSet::from_iter(all.iter().flat_map(Facts::keys)) {
        let said = |side: usize| all[side].get(place);
        let mut voices = (0..all.len()).filter(|&side| has_a_say(&all[side], place));
        let Some(first) = voices.next() else { continue };
        let Some(other) = voices.find(|&side| said(side) != said(first)) else { continue };
        let cell = |side| said(side).map_or(ABSENT, String::as_str).to_owned();
        differences.push(Difference {
            place: place.clone(),
            cells: (0..all.len()).map(cell).collect(),
            culprit: if said(other).is_some() { other } else { first },
        });
    }
    differences
}

fn lists(lookup: &Declaration) -> [(&str, &[Field]); 2] {
    [("params", &lookup.params), ("result_fields", &lookup.result_fields)]
}

fn fields(lookup: &Declaration) -> impl Iterator<Item = (Place, &Field)> {
    lists(lookup).into_iter().flat_map(move |(list, fields)| {
        fields.iter().map(move |field| (place(&[&lookup.name, list, &field.name]), field))
    })
}

fn place(parts: &[&str]) -> Place {
    parts.iter().map(|&part| part.to_owned()).collect()
}

fn declared(manifest: &Manifest) -> Facts {
    let with_extra = |fact: String, extra: &Map<String, Value>| {
        if extra.is_empty() { fact } else { format!("{fact} {}", json!(extra)) }
    };
    let mut facts = Facts::new();
    for lookup in &manifest.runtime_lookups {
        facts.insert(place(&[&lookup.name]), with_extra("the lookup".to_owned(), &lookup.extra));
        for (place, field) in fields(lookup) {
            let ty = format!("{}{}", if field.required { "" } else { "optional " }, field.ty);
            facts.insert(place, with_extra(ty, &field.extra));
        }
    }
    facts
}

fn details(manifest: &Manifest) -> Facts {
    let mut facts = Facts::new();
    for (lookup, details) in &manifest.field_details {
        for (list, fields) in
            [("params", &details.params), ("result_fields", &details.result_fields)]
        {
            for (name, details) in fields {
                // Nothing reads an enum's values by position. A variant's name is not on the wire,
                // so its number is compared only with a side that has the same name.
                let mut sorted = details.clone();
                sorted.values.sort_by_cached_key(Value::to_string);
                for (variant, number) in std::mem::take(&mut sorted.variants) {
                    facts.insert(place(&[lookup, list, name, &variant]), number.to_string());
                }
                if sorted != FieldDetails::default() {
                    facts.insert(place(&[lookup, list, name]), json!(sorted).to_string());
                }
            }
        }
    }
    facts
}

fn orders(manifest: &Manifest) -> Facts {
    let mut facts = Facts::new();
    for lookup in &manifest.runtime_lookups {
        for (list, fields) in lists(lookup) {
            let names = Vec::from_iter(fields.iter().map(|field| &*field.name));
            facts.insert(place(&[&lookup.name, list]), names.join(", "));
        }
    }
    facts
}
