//! What the derives declare, and what they put on the wire.

/// Declares `One`, with a single field `v` of this type, and `echo`, which decodes a JSON value
/// into that field and encodes it again.
macro_rules! one {
    ($(#[$option:meta])* $ty:ty) => {
        #[derive(triggers_core::LookupParams, triggers_core::LookupResult)]
        struct One {
            $(#[$option])*
            v: $ty,
        }
        fn echo(value: &str) -> Result<String, String> {
            let fields = crate::encode(&crate::decode::<One>(&format!(r#"{{"v":{value}}}"#))?)?;
            Ok(fields[5..fields.len() - 1].to_owned())
        }
    };
}

mod adapters;
mod callable;
mod cases;
mod declarations;
mod details;
mod enums;
mod numbers;
mod properties;
mod routes;
mod scalars;
mod serde_route;
mod validation;

use serde_json::{Value, json};
use triggers_core::{LookupParams, LookupResult};

/// Decodes `{"params":PARAMS}`.
fn decode<P: LookupParams>(params: &str) -> Result<P, String> {
    P::from_request(format!(r#"{{"params":{params}}}"#).as_bytes())
        .map_err(|error| error.to_string())
}

/// The text of a reply's `fields`.
fn encode(result: &impl LookupResult) -> Result<String, String> {
    let reply = String::from_utf8(result.to_reply().map_err(|error| error.to_string())?).unwrap();
    Ok(reply
        .strip_prefix(r#"{"found":true,"fields":"#)
        .unwrap()
        .strip_suffix('}')
        .unwrap()
        .to_owned())
}

fn params<P: LookupParams>() -> Value {
    json!(P::FIELDS)
}

fn results<R: LookupResult>() -> Value {
    json!(R::FIELDS)
}

fn required(name: &str, ty: &str) -> Value {
    json!({"name": name, "type": ty, "required": true})
}
