//! Each command, whole, and the library call behind it: on a small input, a large one, and ten
//! times that.

mod inputs;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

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
            for nodes in [12, 10_000, 100_000] {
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
            &["lookups", "`diff`", "with `--flows`, a tenth as many flows", "`parity manifests`"],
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
            println!("| {lookups} | {} |", times.join(" | "));
        }
        table("Schemas", &["size", "`diff`", "`schemas update`", "`schemas check`"]);
        for models in [4, 4000, 40_000] {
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
        ("nats", Bench::over_nats),
    ] {
        if only.as_ref().is_none_or(|only| only == name) {
            part(&bench);
        }
    }
}
