//! `parity manifests`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, Value, json};
use triggers_core::Manifest;
use triggers_core::manifest::{Declaration, Field};

use crate::files::{self, Document, MisspelledKey, Places, Source, misspelled_keys};
use crate::report::{Finding, Report, Severity, counted};
use crate::wire_names::is_snake_case;

/// What one manifest says at each place, such as `presence.params.id`, by that place's parts.
type Facts = BTreeMap<Vec<String>, String>;

const ABSENT: &str = "(absent)";

pub fn run(paths: &[PathBuf]) -> Result<Report> {
    let mut report = Report::default();
    let (mut names, mut facts, mut orders) = (Vec::new(), Vec::new(), Vec::new());
    for path in paths {
        let source = Source::read(path)?;
        let manifest = source.manifest()?;
        let document = Document::parse(&source)?;
        report.findings.extend(document.point(faults(&manifest, &document.json)));
        facts.push(Facts::from_iter(manifest.runtime_lookups.iter().flat_map(facts_of)));
        orders.push(Facts::from_iter(manifest.runtime_lookups.iter().flat_map(orders_of)));
        names.push(source.name);
    }

    let violations = report.count(Severity::Error);
    let mut add = |severity, code, place: String, cells: Vec<&str>| {
        let sides: Vec<_> =
            names.iter().zip(&cells).map(|(name, cell)| format!("{name} has {cell}")).collect();
        let finding =
            Finding::new(severity, code, format!("{place} differs: {}", sides.join("; ")));
        report.findings.push(finding.with("place", &place).with("values", &cells));
        report.row([&*place].into_iter().chain(cells));
    };
    let mut differing_lookups = Vec::new();
    for (place, cells) in differences(&facts) {
        differing_lookups.push(&place[0]);
        add(Severity::Error, "parity_mismatch", place.join("."), cells);
    }
    // Fields are matched by name everywhere, so their order is only a sign of drift.
    for (place, cells) in differences(&orders)
        .filter(|(place, _)| differing_lookups.binary_search(&&place[0]).is_err())
    {
        add(Severity::Warning, "parity_order", format!("the order of {}", place.join(".")), cells);
    }

    if !report.table.is_empty() {
        report.table.insert(0, [String::new()].into_iter().chain(names).collect());
    }
    let differences = report.count(Severity::Error) - violations;
    report.summary = format!(
        "{} compared: {}, {} of the contract",
        counted(paths.len(), "manifest"),
        counted(differences, "difference"),
        counted(violations, "violation")
    );
    Ok(report)
}

/// What is wrong with one manifest, whatever the others say.
fn faults<'a>(manifest: &Manifest, json: &'a Value) -> Vec<(Finding, &'a Value)> {
    let (places, mut faults) = (Places::of(json), Vec::new());
    for violation in files::violations(manifest) {
        let at = places.lookup_or_field(&violation.place).unwrap_or(json);
        faults.push((Finding::error(violation.code, violation.message), at));
    }
    for MisspelledKey { written, expected, value } in misspelled_keys(json) {
        let message =
            format!("the contract has no key {written:?}, so an engine would not read it");
        faults.push((
            Finding::error("key_misspelled", message).help(format!("write `{expected}`")),
            value,
        ));
    }
    for lookup in &manifest.runtime_lookups {
        let fields = lists(lookup)
            .into_iter()
            .flat_map(|(list, fields)| fields.iter().map(move |field| (list, &field.name)));
        for (list, name) in fields.filter(|(_, name)| !is_snake_case(name)) {
            let message = format!(
                "lookup {:?} has the field {name:?}, which Go can declare and Python refuses",
                lookup.name
            );
            let warning = Finding::new(Severity::Warning, "key_not_snake_case", message);
            let at = places.field(&format!("{}.{list}.{name}", lookup.name)).unwrap_or(json);
            faults.push((warning.help("give it a name in snake_case"), at));
        }
    }
    faults
}

/// Each place where the manifests disagree. One that lacks a lookup has no say on its fields.
fn differences(all: &[Facts]) -> impl Iterator<Item = (&Vec<String>, Vec<&str>)> {
    let places = BTreeSet::from_iter(all.iter().flat_map(Facts::keys));
    places.into_iter().filter_map(move |place| {
        let cells: Vec<_> =
            all.iter().map(|facts| facts.get(place).map_or(ABSENT, String::as_str)).collect();
        let mut voices = all
            .iter()
            .zip(&cells)
            .filter(|(facts, _)| place.len() == 1 || facts.contains_key(&place[..1]))
            .map(|(_, cell)| cell);
        let first = voices.next();
        voices.any(|cell| Some(cell) != first).then_some((place, cells.clone()))
    })
}

fn lists(lookup: &Declaration) -> [(&str, &[Field]); 2] {
    [("params", &lookup.params), ("result_fields", &lookup.result_fields)]
}

fn facts_of(lookup: &Declaration) -> Vec<(Vec<String>, String)> {
    let with = |fact: String, extra: &Map<String, Value>| {
        if extra.is_empty() { fact } else { format!("{fact} {}", json!(extra)) }
    };
    let mut facts = vec![(vec![lookup.name.clone()], with("the lookup".to_owned(), &lookup.extra))];
    for (list, fields) in lists(lookup) {
        let fact = |field: &Field| {
            with(
                format!("{}{}", if field.required { "" } else { "optional " }, field.ty),
                &field.extra,
            )
        };
        facts.extend(fields.iter().map(|field| {
            (vec![lookup.name.clone(), list.to_owned(), field.name.clone()], fact(field))
        }));
    }
    facts
}

fn orders_of(lookup: &Declaration) -> impl Iterator<Item = (Vec<String>, String)> {
    let order = |(list, fields): (&str, &[Field])| {
        (
            vec![lookup.name.clone(), list.to_owned()],
            fields.iter().map(|field| &*field.name).collect::<Vec<_>>().join(", "),
        )
    };
    lists(lookup).map(order).into_iter().chain([(vec![lookup.name.clone()], String::new())])
}
