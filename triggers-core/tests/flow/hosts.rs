//! A host evaluates the expressions that were checked.

use std::collections::HashMap;

use serde_json::json;
use triggers_core::flow::cel::{Program, Record};
use triggers_core::flow::{Analysis, Flow, Source};

use crate::{END, flow, manifests, presence, uses};

fn programs<'a>(analysis: &Analysis<'a>, node: &str) -> Vec<(&'a str, Program)> {
    let bindings = analysis.bindings(node).unwrap().into_iter();
    let program = |source| match source {
        Source::Expression(program) => program,
        Source::Field(name) => panic!("{name} is a field"),
    };
    bindings.map(|binding| (binding.name, program(binding.source))).collect()
}

#[test]
fn every_kind_of_node_gives_its_bindings() {
    let nodes = [
        &presence("p", "p"),
        "id: if, kind: condition, cel: 'p_site == null && n / 2 == 2'",
        "id: m, kind: mapping, outputs: {half: {cel: 'double(n) / 2.0'}, on: {cel: '!p_on'}}",
        "id: end, kind: action, inputs: {all: {cel: '{\"ids\": [id, id + id]}'}}",
    ];
    let (flow, manifests) = (Flow::parse(&flow(&nodes, "in p if m end")).unwrap(), manifests());
    let analysis = flow.analyze(&manifests);
    let record = serde_json::from_value(json!({"id": "a", "n": 5.0, "p_on": true})).unwrap();
    let values = |node| -> Record {
        let all = programs(&analysis, node).into_iter();
        all.map(|(name, program)| (name.to_owned(), program.evaluate(&record).unwrap())).collect()
    };
    assert_eq!(json!(values("in")), json!({}));
    assert_eq!(json!(values("if")), json!({"cel": true}));
    assert_eq!(json!(values("m")), json!({"half": 2.5, "on": false}));
    assert_eq!(json!(values("end")), json!({"all": {"ids": ["a", "aa"]}}));
    let param = analysis.bindings("p").unwrap().remove(0);
    assert!(matches!((param.name, param.source), ("id", Source::Field(name)) if name == "id"));
}

#[test]
fn a_mappings_output_keeps_the_type_that_json_would_lose() {
    let nodes = [
        "id: m, kind: mapping, outputs: {at: {cel: 'timestamp(n)'}, ns: {cel: '[n, 5.0]'}}",
        "id: if, kind: condition, cel: 'at.getSeconds() == ns[0] && ns[1] / 2.0 == 2.5'",
    ];
    let flow = Flow::parse(&flow(&nodes, "in m if")).unwrap();
    let analysis = flow.analyze(&[]);
    let record = serde_json::from_value(json!({"n": 7})).unwrap();
    let mut typed = HashMap::new();
    for (name, program) in ["m", "if"].into_iter().flat_map(|node| programs(&analysis, node)) {
        typed.insert(name.to_owned(), program.evaluate_with(&record, &typed).unwrap());
    }
    assert_eq!(typed["cel"].to_json(), Ok(json!(true)));
}

#[test]
fn only_a_node_of_a_flow_that_passes_has_them() {
    for (text, node, code) in [
        (flow(&[END], "in end"), "nobody", "node_unknown"),
        (flow(&[&uses("end", "gone")], "in end"), "in", "field_unavailable"),
    ] {
        let error = Flow::parse(&text).unwrap().analyze(&[]).bindings(node).unwrap_err();
        assert_eq!(error.problems()[0].code, code);
    }
}
