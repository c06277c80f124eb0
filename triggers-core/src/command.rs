//! Not public API: logic that the `triggers` command, the tests and the benchmarks share with this
//! crate, so that it is written once. The command pins this crate's exact version.

use serde_json::Value;

use crate::FieldType;
use crate::cel::{Expression, Types};
use crate::engine::Record;
pub use crate::flow::suggest::did_you_mean;
pub use crate::manifest::json::is_key;
use crate::nats::{ConnectError, ConnectOptions, Connector};
pub use crate::wire::envelope::read_with_raw_fields;

/// Connects as a service or a caller does, and gives the bare client.
///
/// # Errors
///
/// If a URL is malformed, or no server accepts the connection.
pub async fn connect(
    servers: &str,
    options: ConnectOptions,
) -> Result<async_nats::Client, ConnectError> {
    Ok(Connector::new(servers, options)?.open().await?.client)
}

/// Compiles an expression as a node does, and gives what evaluates it. `field` gives a field's
/// type, and whether it is optional.
///
/// # Errors
///
/// If the release check would refuse it.
pub fn compile_cel<F: Fn(&str) -> Option<(FieldType, bool)>>(
    source: &str,
    field: F,
) -> Result<impl Fn(&Record) -> Result<Value, &'static str> + use<F>, String> {
    let types = |name: &str| {
        let (ty, is_optional) = field(name)?;
        Some(if is_optional { Types::of(ty) | Types::NULL } else { Types::of(ty) })
    };
    let expression = Expression::parse(source)?;
    if let Some(name) = expression.fields(&types).find(|name| types(name).is_none()) {
        return Err(format!("reads `{name}`, which is no field"));
    }
    let program = expression.program(&types, FieldType::String)?;
    Ok(move |record: &Record| program.evaluate(record))
}
