//! The public API, its limits, and the comparison with cel-go.

mod api;
mod cel_go;
mod cost;

use serde_json::Value;
use triggers_cel::{EvaluationError, Fields, compile};

/// The value of `source`, which may read any field of `record`.
fn evaluate(source: &str, record: Value) -> Result<Value, EvaluationError> {
    compile(source, &Fields::new().open()).unwrap().evaluate(record.as_object().unwrap())
}
