//! `NAME=VALUE` arguments, typed by the declaration.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Number, Value};
use triggers_core::FieldType;
use triggers_core::engine::Record;
use triggers_core::manifest::Declaration;

use super::unknown;

/// A param's name on the record, which no merged field can have.
pub(super) fn field(param: &str) -> String {
    format!("={param}")
}

pub(super) fn parse(arguments: &[String], lookup: &Declaration) -> Result<Record> {
    let mut record = Record::new();
    for argument in arguments {
        let (name, text) = argument
            .split_once('=')
            .with_context(|| format!("{argument:?} has no value; write a param as NAME=VALUE"))?;
        let Some(param) = lookup.params.iter().find(|param| param.name == name) else {
            let message =
                format!("lookup {:?} does not declare a param named {name:?}", lookup.name);
            bail!(unknown(message, name, lookup.params.iter().map(|param| &*param.name)));
        };
        let (value, expected) = match param.ty.scalar() {
            Some(FieldType::Int) => {
                (text.parse::<i64>().ok().map(Value::from), "a whole number that fits 64 bits")
            }
            Some(FieldType::Double) => {
                (text.parse().ok().and_then(Number::from_f64).map(Value::from), "a finite number")
            }
            Some(FieldType::Bool) => {
                (text.to_ascii_lowercase().parse::<bool>().ok().map(Value::from), "true or false")
            }
            Some(FieldType::String) | None => (Some(text.into()), "text"),
        };
        let value = value.with_context(|| {
            format!("param {name:?} is declared {}, and {text:?} is not {expected}", param.ty)
        })?;
        ensure!(
            record.insert(field(name), value).is_none(),
            "param {name:?} is given twice; keep one"
        );
    }
    let missing = lookup.params.iter().filter(|param| !record.contains_key(&field(&param.name)));
    let missing: Vec<_> = missing.map(|param| format!("{}=<{}>", param.name, param.ty)).collect();
    ensure!(missing.is_empty(), "every param is required; add {}", missing.join(" "));
    Ok(record)
}
