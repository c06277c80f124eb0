//! Each command, whole, and the library call behind it: on a small input, a large one, and ten
//! times that.

mod costly;
mod inputs;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use benchmarks::{median, table};
use testkit::{Peer, Process, Server, stdout};
use triggers_core::Manifest;
use triggers_core::flow::Flow;

struct Bench<'a> {
    triggers: PathBuf,
    folder: &'a Path,
}

fn time<T>(mut job: impl FnMut() -> T) -> String {
    let once = |_| {
        let start = Instant::now();
        drop(std::hint::black_box(job()));
        start.elapsed().as_secs_f64() * 1e3
    };
    let millis = median((0..3).map(once).collect());
    format!("{millis:.*} ms", usize::from(millis < 10.0))
}

impl Bench<'_> {
    /// Gives its size in MB.
    fn write(&self, name: &str, text: impl ToString) -> f64 {
        let (path, text) = (self.folder.join(name), text.to_string());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, &text).unwrap();
        text.len() as f64 / 1e6
    }

    fn run(&self, arguments: &str, code: i32) -> String {
        let mut command = Command::new(&self.triggers);
        command.args(arguments.split(' ')).current_dir(self.folder).stdout(Stdio::null());
        time(|| assert_eq!(command.status().unwrap().code(), Some(code), "{arguments}"))
    }

    fn flows(&self) {
        let manifests: [Manifest; 1] =
            [serde_json::from_value(inputs::manifest(1, false)).unwrap()];
        self.write("m.json", &manifests[0]);
        table(
            "Flows",
            &[
                "wiring",
                "nodes",
                "`Flow::parse`",
                "`analyze`, `findings`",
                "`flow check`",
                "`flow fields`",
            ],
        );
        for (name, wiring) in inputs::WIRINGS {
            // One small flow is like another.
            for nodes in [12, 1000, 10_000].into_iter().skip(usize::from(name != "a chain")) {
                let text = inputs::flow(nodes, wiring);
                self.write("f.yaml", &text);
                let flow = Flow::parse(&text).unwrap();
                let (parse, check) =
                    (time(|| Flow::parse(&text)), time(|| flow.analyze(&manifests).findings()));
                let commands = ["check f.yaml".to_owned(), format!("fields f.yaml n{}", nodes - 1)]
                    .map(|command| self.run(&format!("flow {command} --manifest m.json"), 0));
                println!("| {name} | {nodes} | {parse} | {check} | {} |", commands.join(" | "));
            }
        }
    }

    fn contracts(&self) {
        table(
            "Manifests",
            &[
                "lookups",
                "`diff`",
                "with `--flows`, a tenth as many flows",
                "`parity manifests`",
                "`generate rust`",
            ],
        );
        for lookups in [10, 1000, 10_000] {
            self.write("old.json", format!("{:#}", inputs::manifest(lookups, false)));
            self.write("new.json", format!("{:#}", inputs::manifest(lookups, true)));
            (0..lookups / 10).for_each(|n| {
                _ = self.write(&format!("flows/{n}.yaml"), inputs::flow(12, inputs::WIRINGS[0].1))
            });
            let times = [
                "diff old.json new.json",
                "diff old.json new.json --flows flows",
                "parity manifests old.json new.json",
            ]
            .map(|command| self.run(command, 1));
            let generate = self.run("generate rust new.json", 0);
            println!("| {lookups} | {} | {generate} |", times.join(" | "));
        }
        table("Schemas", &["size", "`diff`", "`schemas update`", "`schemas check`"]);
        for models in [4, 1400, 14_000] {
            let dir = format!("schemas{models}");
            let size = self.write(
                &format!("{dir}/v1/old.json"),
                format!("{:#}", inputs::schema(models, false)),
            );
            self.write("new.json", format!("{:#}", inputs::schema(models, true)));
            let commands = [
                (format!("diff {dir}/v1/old.json new.json"), 1),
                (format!("schemas update --dir {dir}"), 0),
                (format!("schemas check --dir {dir}"), 0),
            ];
            println!(
                "| {size:.3} MB | {} |",
                commands.map(|(command, code)| self.run(&command, code)).join(" | ")
            );
        }
    }

    /// The most memory that a command takes, which is read until the process ends.
    fn peak(&self, arguments: &str) -> String {
        let mut command = Command::new(&self.triggers);
        command.args(arguments.split(' ')).current_dir(self.folder);
        let mut process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let (start, mut kib) = (Instant::now(), 0.0);
        let status = loop {
            let facts = fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap();
            let mut words = facts.split_whitespace().skip_while(|word| *word != "VmHWM:");
            kib = words.nth(1).map_or(kib, |peak| peak.parse().unwrap());
            match process.try_wait().unwrap() {
                Some(status) => break status.code().unwrap(),
                None => std::thread::sleep(Duration::from_millis(1)),
            }
        };
        format!("{status} | {} ms | {:.0} MB", start.elapsed().as_millis(), kib * 1024.0 / 1e6)
    }

    fn at_the_limits(&self) {
        table("At and past the limits", &["input", "size", "exit", "time", "most resident"]);
        for fields in [199_000, 2_400_000] {
            let dense = (0..fields).map(|number| format!(r#""f{number}":{{"type":"string"}}"#));
            let dense = format!(r#"{{"properties":{{{}}}}}"#, Vec::from_iter(dense).join(","));
            let (size, run) = (self.write("dense.json", dense), "diff dense.json dense.json");
            println!("| `diff`, {fields} fields | {size:.1} MB | {} |", self.peak(run));
        }
        let keys: String = (0..1000).map(|number| format!(", k{number}: 1")).collect();
        let flow = format!("nodes: [&bad {{id: a, kind: source{keys}}}{}]", ", *bad".repeat(450));
        let (size, run) = (self.write("f.yaml", flow), "flow check f.yaml");
        println!("| `flow check`, 450,000 findings | {size:.3} MB | {} |", self.peak(run));
    }

    fn costly_flows(&self) {
        table("Costly flows", &["`flow check` of", "size", "exit", "time", "most resident"]);
        self.write("m.json", inputs::manifest(1, false));
        for (name, flow) in costly::flows() {
            let (size, run) = (self.write("f.yaml", flow), "flow check f.yaml --manifest m.json");
            println!("| {name} | {size:.3} MB | {} |", self.peak(run));
        }
    }

    fn over_nats(&self) {
        let server = Server::start();
        let _service = Process::serving(&mut Peer::Rust.command("conformance"), &server.url());
        self.write("m.json", stdout(Peer::Rust.command("conformance").arg("--manifest")));
        let call = "call conformance_rust conformance_optional present=true --manifest m.json";
        table("Over NATS", &["command", "time"]);
        for (name, command) in [
            ("call", call),
            ("call --repeat 10000", &format!("{call} --repeat 10000")),
            ("parity live", "parity live conformance_rust"),
        ] {
            println!(
                "| `{name}` | {} |",
                self.run(&format!("{command} --nats {}", server.url()), 0)
            );
        }
    }
}

fn main() {
    let (folder, only) = (tempfile::tempdir().unwrap(), std::env::args().nth(1));
    let bench = Bench { triggers: testkit::triggers(), folder: folder.path() };
    for (name, part) in [
        ("flows", Bench::flows as fn(_)),
        ("contracts", Bench::contracts),
        ("limits", Bench::at_the_limits),
        ("costly", Bench::costly_flows),
        ("nats", Bench::over_nats),
    ] {
        if only.as_ref().is_none_or(|only| only == name) {
            part(&bench);
        }
    }
}
