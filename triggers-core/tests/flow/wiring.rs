//! Ids, edges, ports, placement and retry segments.

use triggers_core::flow::Severity;

use crate::{END, TIMER, finds, flow, presence};

#[test]
fn a_lookup_may_follow_every_kind_and_leave_failed_unwired() {
    let kinds = [
        "service_in",
        "action",
        "condition, cel: 'true'",
        "mapping",
        "rate_limit",
        "durable_timer",
    ];
    for before in
        kinds.map(|kind| format!("id: x, kind: {kind}")).into_iter().chain([presence("x", "x")])
    {
        finds(&flow(&[&before, &presence("a", "p"), END], "in x a end"), &[]);
        finds(&flow(&[&before, &presence("a", "p"), END], "in a x end"), &[]);
    }
}

#[test]
fn a_lookup_is_terminal_only_with_no_edge_out() {
    finds(&flow(&[&presence("a", "p")], "in a"), &[("lookup_terminal", "a")]);
    finds(&flow(&[&presence("a", "p"), END], "in a:failed end"), &[]);
}

#[test]
fn a_port_must_be_one_of_its_nodes() {
    let nodes = [&presence("a", "p"), "id: c, kind: condition, cel: n > 1", END];
    finds(&flow(&nodes, "in a:ok c:true end, c:false end, a:failed end"), &[]);
    let found = finds(
        &flow(&nodes, "in:ok a:faild c:yes end"),
        &[("port_unknown", "ok"), ("lookup_port_unknown", "faild"), ("port_unknown", "yes")],
    );
    assert_eq!(found[1].help.as_deref(), Some(r#"did you mean "failed"?"#));
}

#[test]
fn in_a_retry_segment_failed_must_be_wired() {
    let nodes = [&presence("a", "p"), TIMER, END];
    finds(&flow(&nodes, "in a:failed timer a end"), &[]);
    finds(&flow(&nodes, "in timer a end"), &[]);
    let found = finds(
        &flow(&nodes, "in a end timer a"),
        &[("lookup_failed_port_unwired_in_retry", "a"), ("lookup_pin_replayed", "a")],
    );
    assert_eq!([found[0].severity, found[1].severity], [Severity::Error, Severity::Warning]);
    finds(&flow(&nodes, "in a timer a:failed end"), &[("lookup_pin_replayed", "a")]);
}

#[test]
fn every_cycle_needs_a_timer() {
    let nodes = [&presence("a", "p"), TIMER, END];
    finds(&flow(&nodes, "in a:failed a end timer"), &[("cycle_without_timer", "a")]);
    finds(&flow(&nodes, "in a:failed end a:failed timer a"), &[("cycle_without_timer", "a")]);
}

#[test]
fn a_broken_graph_is_named_once_for_each_fault() {
    finds(&flow(&[END, END], "in end"), &[("node_id_duplicate", "end")]);
    finds(&flow(&[END], "in end in"), &[("cycle_without_timer", "in"), ("edge_into_source", "in")]);
    finds(&flow(&[TIMER, END], "timer end"), &[("node_unreachable", "timer")]);
    let found = finds(&flow(&[END], "in end edn"), &[("node_unknown", "edn")]);
    assert_eq!(found[0].help.as_deref(), Some(r#"did you mean "end"?"#));
}
