//! Evaluating typical bindings, against cel-go with its optimiser on, and the costliest
//! evaluations that we know.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use benchmarks::{burst, median, side_by_side, table};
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
    let only = std::env::args().nth(1);
    for (name, part) in [("typical", typical as fn()), ("costly", costly)] {
        if only.as_ref().is_none_or(|only| only == name) {
            part();
        }
    }
}

fn typical() {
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

fn costly() {
    let bits = (0_u32..6000).flat_map(|number| (0..17).map(move |bit| number.pow(2) >> bit & 1));
    let text: String = bits.map(|bit| if bit == 1 { 'a' } else { 'b' }).collect();
    let literal = |pattern: &str| (format!("s.matches(r'{pattern}')"), String::new());
    let given = |pattern: String| ("s.matches(p)".to_owned(), pattern);
    let each_pair = |test: &str, p: &str| (format!("l.all(x, l.all(y, {test}))"), p.to_owned());
    let letter = |number: u32| char::from_u32(0x100 + 2 * number).unwrap();
    let small_classes = (0..2000).map(|number| format!("[a{}]", letter(number)));
    let halfway = "2.47032822920623272088284396434110686e-324";
    let cases = [
        ("`[\\Da]` 100 times, from the record", given(format!("(?i){}", r"[\Da]".repeat(100)))),
        ("`[\\Da]` 3,000 times", given(format!("(?i){}", r"[\Da]".repeat(3000)))),
        ("wide classes in any case", given(format!("(?i){}", r"\pL{0}".repeat(500)))),
        ("2,000 classes as alternatives", given(Vec::from_iter(small_classes).join("|"))),
        ("unclosed `[:` and `{`", given(format!("{}[{}]", "{".repeat(4000), "[:a".repeat(3000)))),
        ("empty alternatives", literal(&format!("a(?:[ab](?:{})){{30}}c", "|".repeat(2000)))),
        ("a new state at each byte", literal("a[ab]{20}c")),
        ("a large new state at each byte", literal(r"a\pL{200}c")),
        ("large optional repeats", literal("a(?:[ab]?){1000}a[ab]{20}c")),
        ("a new pattern for each item", each_pair("!x.matches(p)", r"\pL+")),
        ("many searches", each_pair("!s.matches('c')", "")),
        ("printing doubles", each_pair("string(d) != ''", "")),
        ("parsing doubles", each_pair("double(p) >= 0.0", halfway)),
        ("parsing durations", each_pair("duration(p) != null", &"1.5s".repeat(1000))),
        ("time zones", each_pair("timestamp(1).getHours(p) >= 0", "Europe/Paris")),
        ("printing times", each_pair("string(timestamp(size(x))) != ''", "")),
        ("making lists", each_pair("[[x], [y]] != []", "")),
    ];
    table("Costly evaluations, on 100 kB of text", &["input", "time", "outcome"]);
    for (name, (source, pattern)) in cases {
        let fields = Fields::new().with("s", Types::STRING).with("p", Types::STRING);
        let program = compile(&source, &fields.with("d", Types::DOUBLE).open()).unwrap();
        let record = json!({"s": text, "p": pattern, "l": vec!["1"; 1000], "d": 1.5e-308});
        let evaluate = || program.evaluate(record.as_object().unwrap());
        let once = |_| {
            let start = Instant::now();
            drop(evaluate());
            start.elapsed().as_secs_f64() * 1e3
        };
        let millis = median((0..3).map(once).collect());
        let outcome = evaluate().map_or_else(|error| format!("{error:?}"), |it| it.to_string());
        println!("| {name} | {millis:.1} ms | `{outcome}` |");
    }
}
