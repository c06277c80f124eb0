//! Evaluating typical bindings, against cel-go with its optimiser on.

use std::io::Write;
use std::process::{Command, Stdio};

use benchmarks::{burst, side_by_side, table};
use serde_json::json;
use triggers_core::flow::cel::{Fields, Record, Types, compile};

const BINDINGS: [&str; 7] = [
    r#"tenant + ":" + player"#,
    r#"site == null ? "none" : "site-" + site"#,
    r#"amount * 1.5 > 100.0 && level >= 3"#,
    r#"string(level * 10 + 1)"#,
    r#"tenant in ["us", "uk", "eu"] && player.startsWith("p-")"#,
    r#"player.matches("^p-\\d{1,9}$")"#,
    r#"timestamp(at).getHours() >= 22"#,
];

fn main() {
    let fields = json!({
        "tenant": ["string", "eu"], "player": ["string", "p-104729"], "site": ["string?", "casino"],
        "amount": ["double", 80.25], "level": ["int", 7], "at": ["string", "2026-03-01T23:10:00Z"],
    });
    let values = fields.as_object().unwrap().iter();
    let record: Record = values.map(|(name, field)| (name.clone(), field[1].clone())).collect();
    let declared = Fields::from_iter([
        ("tenant", Types::STRING),
        ("player", Types::STRING),
        ("site", Types::STRING | Types::NULL),
        ("amount", Types::DOUBLE),
        ("level", Types::INT),
        ("at", Types::STRING),
    ]);
    let cel_go = testkit::go_program("dev/go/cel");

    table("Evaluating a binding", &["expression", "triggers", "cel-go", "ratio"]);
    for cel in BINDINGS {
        let program = compile(cel, &declared).unwrap();
        let in_go = || {
            let mut go = Command::new(&cel_go);
            let go = go.args(["time", "200000"]).stdin(Stdio::piped()).stdout(Stdio::piped());
            let go = go.spawn().unwrap();
            writeln!(go.stdin.as_ref().unwrap(), "{}", json!({"cel": cel, "fields": fields}))
                .unwrap();
            String::from_utf8(go.wait_with_output().unwrap().stdout)
                .unwrap()
                .trim()
                .parse()
                .unwrap()
        };
        let in_rust = || burst(|| program.evaluate(&record).unwrap());
        let (ours, theirs) = side_by_side(7, in_rust, in_go);
        println!("| `{cel}` | {ours:.0} ns | {theirs:.0} ns | {:.1}x |", theirs / ours);
    }
}
