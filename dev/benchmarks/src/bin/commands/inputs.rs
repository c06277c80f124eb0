//! Flows, manifests and schemas of any size.

use std::fmt::Write;

use serde_json::{Map, Value, json};

/// The edges into node `n`, each from an earlier node, or back to one through a timer.
pub type Wiring = fn(usize) -> Vec<(usize, usize)>;

pub const WIRINGS: [(&str, Wiring); 6] = [
    ("a chain", |n| vec![(n - 1, n)]),
    ("a tree", |n| vec![((n - 1) / 2, n)]),
    ("diamonds", |n| vec![(n - 1, n), (n.saturating_sub(2), n)]),
    ("random joins", |n| vec![(n - 1, n), (n.wrapping_mul(2_654_435_761) % 1_000_003 % n, n)]),
    ("diamonds that retry from the start", |n| {
        [(n - 1, n), (n.saturating_sub(2), n)]
            .into_iter()
            .chain((n % 4 == 0).then_some((n, 1)))
            .collect()
    }),
    ("nested retries", |n| {
        [(n - 1, n)].into_iter().chain((n % 4 == 0).then_some((n, n / 2))).collect()
    }),
];

/// A quarter each of lookups, conditions, mappings and timers. No two expressions are the same.
pub fn flow(nodes: usize, wiring: Wiring) -> String {
    let mut text =
        "nodes:\n  - {id: n0, kind: source, fields: {id: string, count: int}}\n".to_owned();
    for n in 1..nodes {
        let node = match n % 4 {
            1 => format!(
                "lookup\n    service: s\n    lookup: l0\n    lookup_ref: r{n}\n    \
                 params: {{id: {{field: id}}}}"
            ),
            2 => format!("condition\n    cel: count > {n} && id != ''"),
            3 => format!("mapping\n    outputs: {{m{n}: {{cel: id + '{n}'}}}}"),
            _ => "durable_timer".to_owned(),
        };
        writeln!(text, "  - id: n{n}\n    kind: {node}").unwrap();
    }
    text += "  - {id: end, kind: action}\nedges:\n";
    for n in 1..nodes {
        wiring(n).iter().for_each(|(source, target)| {
            writeln!(text, "  - {{source: n{source}, target: n{target}}}").unwrap()
        });
        if n % 4 == 1 {
            writeln!(text, "  - {{source: n{n}, source_port: failed, target: end}}").unwrap();
        }
    }
    text
}

/// Each lookup has an enum and a time. In the second version, every tenth lookup has a new type.
pub fn manifest(lookups: usize, is_second: bool) -> Value {
    let lookup = |n: usize| {
        let ty = if is_second && n % 10 == 9 { "string" } else { "int" };
        let results: Vec<_> = (0..4)
            .map(|field| json!({"name": format!("field_{field}"), "type": ty, "required": true}))
            .collect();
        json!({
            "name": format!("l{n}"),
            "params": [{"name": "id", "type": "string", "required": true}],
            "result_fields": results,
        })
    };
    let details = json!({
        "params": {"id": {"values": ["bronze", "silver", "gold", "platinum", "staff"]}},
        "result_fields": {"field_0": {"format": "unix-millis"}},
    });
    json!({
        "service": "s",
        "field_details": Value::from_iter((0..lookups).map(|n| (format!("l{n}"), details.clone()))),
        "supports_nodes": ["lookup"],
        "runtime_lookups": (0..lookups).map(lookup).collect::<Vec<_>>(),
    })
}

/// Models as Pydantic writes them, about 1.25 kB each, that all reach each other. In the second
/// version, every hundredth has a new bound.
pub fn schema(models: usize, is_second: bool) -> Value {
    let to = |n: usize| json!({"$ref": format!("#/$defs/Model{}", n % models)});
    let model = |n: usize| {
        let fields = json!({
            "kind": {"const": format!("m{n}"), "type": "string"},
            "count": {
                "type": "integer",
                "minimum": usize::from(is_second && n.is_multiple_of(100)),
                "default": 1,
            },
            "state": {"enum": ["new", "done"], "type": "string"},
            "parent": {"anyOf": [to(n + 1), {"type": "null"}], "default": null},
            "children": {"type": "array", "items": {"oneOf": [to(2 * n), to(2 * n + 1)]}},
            "by_name": {"type": "object", "additionalProperties": to(n / 2)},
        });
        (
            format!("Model{n}"),
            json!({
                "title": format!("Model{n}"),
                "type": "object",
                "properties": fields,
                "required": ["kind"],
            }),
        )
    };
    json!({"$ref": "#/$defs/Model0", "$defs": (0..models).map(model).collect::<Map<_, _>>()})
}
