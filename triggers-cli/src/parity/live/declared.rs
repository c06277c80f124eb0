//! Whether a reply holds what its service's own manifest declares, and nothing else.

use anyhow::Result;
use serde_json::{Value, json};
use triggers_core::manifest::Field;
use triggers_core::{FieldType, Manifest};

use super::lookups::DECLARED;
use super::reply::Kind;
use super::service::{Response, Service};
use super::verdict::{Case, Verdict};
use crate::parity::keys;
use crate::parity::section::Section;

pub const CASE: Case = Case::settled(
    "sent_as_declared",
    Section::Refusals,
    "An SDK refuses whatever could make a reply differ from its declaration.",
);

pub async fn check(service: &Service<'_>) -> Result<Verdict> {
    let sent = match service.call(DECLARED, json!({})).await? {
        Response::NoResponder => return Ok(Verdict::Unserved(DECLARED)),
        Response::Reply(Kind::Answer(fields), _) => fields,
        other => {
            return Ok(Verdict::Fail(format!("{} should answer, and gave {other}", DECLARED.name)));
        }
    };
    let Some(declared) = declared_fields(&sent) else {
        let why = format!(
            "the field `manifest` holds no manifest with the result fields of {}",
            DECLARED.name
        );
        return Ok(Verdict::Unsure(why));
    };

    let mut faults = Vec::new();
    for name in sent.as_object().into_iter().flat_map(|fields| fields.keys()) {
        if declared.iter().all(|field| field.name != *name) {
            faults.push(format!("{name:?} is sent and not declared"));
        }
    }
    for Field { name, ty, required, .. } in &declared {
        match sent.get(name) {
            None if *required => faults.push(format!("{name:?} is declared and not sent")),
            Some(value) if !ty.scalar().is_some_and(|ty| holds(ty, value)) => {
                faults.push(format!(
                    "{name:?} is declared {ty} and sent as {:.60}",
                    value.to_string()
                ));
            }
            _ => {}
        }
    }
    Ok(if faults.is_empty() { Verdict::Pass } else { Verdict::Fail(faults.join("; ")) })
}

fn declared_fields(sent: &Value) -> Option<Vec<Field>> {
    let mut manifest: Manifest = serde_json::from_str(sent["manifest"].as_str()?).ok()?;
    keys::adopt_lists(&mut manifest);
    let fields = &manifest.lookup(DECLARED.name)?.result_fields;
    (!fields.is_empty()).then(|| fields.clone())
}

fn holds(ty: FieldType, value: &Value) -> bool {
    match ty {
        FieldType::Int | FieldType::Double => value.is_number(),
        FieldType::Bool => value.is_boolean(),
        FieldType::String => value.is_string(),
    }
}
