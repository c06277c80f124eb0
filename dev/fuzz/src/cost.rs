//! A target that fails on time or memory.
//!
//! Costly inputs are mostly short ones many times over, which a fuzzer seldom makes by itself. So
//! an input is `USE~START~MIDDLE~END`. The middle is repeated, with the copy's number for `#`.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::json;
use triggers_core::flow::Flow;
use triggers_core::flow::cel::{Fields, Record, Types, compile};

/// How much slower than a release build this one is, at most, with its coverage counters.
const SLOWDOWN: u32 = if cfg!(debug_assertions) { 20 } else { 1 };
const MOST_FOR_AN_EVALUATION: Duration = Duration::from_millis(200);
const MOST_FOR_A_FLOW: Duration = Duration::from_secs(3);
const MOST_KIB: u64 = 1_000_000_000 / 1024;

static RECORD: LazyLock<Record> = LazyLock::new(|| {
    let bits = (0_u32..6000).flat_map(|number| (0..17).map(move |bit| number.pow(2) >> bit & 1));
    let text: String = bits.map(|bit| if bit == 1 { 'a' } else { 'b' }).collect();
    serde_json::from_value(json!({"s": text, "l": vec!["1.5"; 1000], "d": 5e-324, "i": 7})).unwrap()
});

pub fn cost(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let [usage, start, middle, end] = text.splitn(4, '~').collect::<Vec<_>>()[..] else { return };
    let filling = |length: usize| {
        let copies = length.saturating_sub(start.len() + end.len()) / (middle.len() + 2);
        let middle: String = (0..copies).map(|n| middle.replace('#', &n.to_string())).collect();
        [start, &middle, end].concat()
    };
    match usage {
        "pattern" => {
            [100, 1000, 10_000].map(filling).iter().for_each(|it| evaluate("s.matches(p)", it))
        }
        "expression" => evaluate(&filling(4000), ""),
        "flow" => check_flow(&filling(4000)),
        _ => {}
    }
    let peak = testkit::peak_kib(std::process::id());
    assert!(peak <= MOST_KIB, "{peak} KiB were resident");
}

fn evaluate(source: &str, pattern: &str) {
    let fields = Fields::new().with("d", Types::DOUBLE).with("i", Types::INT).open();
    let Ok(program) = compile(source, &fields.with("s", Types::STRING)) else { return };
    let mut record = RECORD.clone();
    record.insert("p".to_owned(), pattern.into());
    assert_within(MOST_FOR_AN_EVALUATION, || _ = program.evaluate(&record));
}

/// A `@` in the expression is each node's number, so that no two are the same.
fn check_flow(source: &str) {
    let (mut nodes, mut edges) = (Vec::new(), Vec::new());
    nodes.push(json!({"id": "0", "kind": "source", "fields": {"s": "string", "i": "int"}}));
    for node in 1..400 {
        let outputs = json!({"out": {"cel": source.replace('@', &node.to_string())}});
        nodes.push(json!({"id": node, "kind": "mapping", "outputs": outputs}));
        edges.push(json!({"source": node - 1, "target": node}));
    }
    let text = json!({"nodes": nodes, "edges": edges}).to_string();
    assert_within(MOST_FOR_A_FLOW, || _ = Flow::parse(&text).map(|it| it.analyze(&[]).findings()));
}

/// A busy machine can slow one run, so only three slow runs in a row are a failure.
fn assert_within(limit: Duration, job: impl Fn()) {
    let is_quick = |_| {
        let start = Instant::now();
        job();
        start.elapsed() <= limit * SLOWDOWN
    };
    assert!((0..3).any(is_quick), "it took longer than {:?}", limit * SLOWDOWN);
}
