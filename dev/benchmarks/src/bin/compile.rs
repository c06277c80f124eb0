//! Compile cost of the derives, against serde + schemars doing the same job: half the structs
//! are decoded, half are encoded, and each one's declaration is used.
//!
//! An argument picks one row by a word of its name, such as `mix` or `clean`.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use benchmarks::table;
use testkit::workspace;

/// A field's type, and the option that we need on it. serde and schemars know each type as it is.
#[derive(Clone, Copy)]
struct Field(&'static str, &'static str);

const PLAIN: [Field; 5] =
    [Field("String", ""), Field("i64", ""), Field("bool", ""), Field("f64", ""), Field("u32", "")];
const NEWTYPES: [Field; 3] = [Field("PlayerId", ""), Field("Cents", ""), Field("Rate", "")];
const ENUMS: [Field; 2] = [Field("Tier", ""), Field("State", "")];
const DISPLAY: [Field; 2] = [Field("uuid::Uuid", "display"), Field("std::net::IpAddr", "display")];
const TIME: Field = Field("chrono::DateTime<chrono::Utc>", "via = triggers_core::via::Rfc3339");
const SERDE: Field = Field("uuid::Uuid", r#"serde = "string""#);

/// What the manual tells people to write.
const MIX: [Field; 10] = [
    PLAIN[0],
    NEWTYPES[0],
    DISPLAY[0],
    PLAIN[1],
    ENUMS[0],
    TIME,
    PLAIN[2],
    NEWTYPES[1],
    DISPLAY[1],
    PLAIN[3],
];

/// A service's own types have serde's derives on both sides, since they are stored too.
const SCALARS: [&str; 5] = [
    "pub struct PlayerId(pub String);",
    "pub struct Cents(pub i64);",
    "pub struct Rate(pub f64);",
    r#"#[serde(rename_all = "snake_case")] pub enum Tier { Bronze, Silver, Gold }"#,
    r#"#[serde(rename_all = "snake_case")] pub enum State { Open, OnHold, Closed, Void }"#,
];

struct Workload {
    name: &'static str,
    fields: &'static [Field],
    /// Every second pair of structs travels both ways.
    is_half_callable: bool,
}

const WORKLOADS: [Workload; 7] = [
    Workload { name: "the mix", fields: &MIX, is_half_callable: true },
    Workload { name: "plain fields", fields: &PLAIN, is_half_callable: false },
    Workload { name: "newtypes", fields: &NEWTYPES, is_half_callable: true },
    Workload { name: "enums", fields: &ENUMS, is_half_callable: true },
    Workload { name: "`display`", fields: &DISPLAY, is_half_callable: true },
    Workload { name: "`via`", fields: &[TIME], is_half_callable: true },
    Workload { name: "`serde`", fields: &[SERDE], is_half_callable: true },
];

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Ours,
    Theirs,
}

impl Side {
    fn pick<T>(self, ours: T, theirs: T) -> T {
        if self == Self::Ours { ours } else { theirs }
    }

    fn dependencies(self, has_real_types: bool) -> String {
        let core = workspace().join("triggers-core");
        let serde = "serde = { version = '1', features = ['derive'] }\n";
        let real_types = "chrono = { version = '0.4', features = ['serde'] }\n\
            uuid = { version = '1', features = ['serde'] }\n";
        match (self, has_real_types) {
            (Self::Ours, false) => format!("triggers-core.path = {core:?}"),
            (Self::Theirs, false) => format!("{serde}serde_json = '1'\nschemars = '1'"),
            (Self::Ours, true) => format!(
                "{serde}{real_types}triggers-core = {{ path = {core:?}, features = ['rfc3339'] }}"
            ),
            (Self::Theirs, true) => format!(
                "{serde}{real_types}serde_json = '1'\n\
                 schemars = {{ version = '1', features = ['chrono04', 'uuid1'] }}"
            ),
        }
    }

    fn prelude(self) -> &'static str {
        self.pick(
            "use serde::{Deserialize, Serialize};
            use triggers_core::*;",
            "use schemars::{JsonSchema, Schema, schema_for};
            use serde::{Deserialize, Serialize};
            #[derive(Serialize, Deserialize)] struct Request<P> { params: P }
            #[derive(Serialize, Deserialize)] struct Reply<R> { found: bool, fields: R }",
        )
    }

    fn attributes(self, is_params: bool, is_callable: bool) -> &'static str {
        match (self, is_params, is_callable) {
            (Self::Ours, true, false) => "#[derive(LookupParams)]",
            (Self::Ours, false, false) => "#[derive(LookupResult)]",
            (Self::Ours, true, true) => "#[derive(LookupParams)] #[manifest(callable)]",
            (Self::Ours, false, true) => "#[derive(LookupResult)] #[manifest(callable)]",
            (Self::Theirs, true, false) => "#[derive(Deserialize, JsonSchema)]",
            (Self::Theirs, false, false) => "#[derive(Serialize, JsonSchema)]",
            (Self::Theirs, _, true) => "#[derive(Serialize, Deserialize, JsonSchema)]",
        }
    }

    fn decoder(self, is_params: bool) -> String {
        let body = match (self, is_params) {
            (Self::Ours, true) => "Self::from_request(body).ok()",
            (Self::Ours, false) => "Self::from_reply(body).ok()?",
            (Self::Theirs, true) => {
                "Some(serde_json::from_slice::<Request<Self>>(body).ok()?.params)"
            }
            (Self::Theirs, false) => {
                "Some(serde_json::from_slice::<Reply<Self>>(body).ok()?.fields)"
            }
        };
        format!("pub fn decode(body: &[u8]) -> Option<Self> {{ {body} }}")
    }

    fn encoder(self, is_params: bool) -> String {
        let body = match (self, is_params) {
            (Self::Ours, true) => "self.to_request()",
            (Self::Ours, false) => "self.to_reply()",
            (Self::Theirs, true) => "serde_json::to_vec(&Request { params: self })",
            (Self::Theirs, false) => "serde_json::to_vec(&Reply { found: true, fields: self })",
        };
        format!("pub fn encode(&self) -> Option<Vec<u8>> {{ {body}.ok() }}")
    }

    /// A crate of 2,000 fields, in structs of `width` fields.
    fn source(self, workload: &Workload, width: usize) -> String {
        let mut source = format!("#![allow(unused)] {}\n", self.prelude());
        let derive = self.pick("LookupScalar", "JsonSchema");
        let is_used = |scalar: &&str| {
            workload.fields.iter().any(|Field(ty, _)| scalar.split([' ', '(']).any(|it| it == *ty))
        };
        for scalar in SCALARS.into_iter().filter(is_used) {
            writeln!(source, "#[derive(Serialize, Deserialize, {derive})] {scalar}").unwrap();
        }
        for index in 0..2000 / width {
            let (is_params, is_callable) =
                (index % 2 == 0, workload.is_half_callable && index % 4 < 2);
            let attributes = self.attributes(is_params, is_callable);
            writeln!(source, "{attributes} pub struct Struct{index} {{").unwrap();
            for position in 0..width {
                let Field(ty, option) = workload.fields[(index + position) % workload.fields.len()];
                if self == Self::Ours && !option.is_empty() {
                    write!(source, "#[manifest({option})] ").unwrap();
                }
                writeln!(source, "pub field_{index}_{position}: {ty},").unwrap();
            }
            writeln!(source, "}} impl Struct{index} {{").unwrap();
            source.extend((is_params || is_callable).then(|| self.decoder(is_params)));
            source.extend((!is_params || is_callable).then(|| self.encoder(is_params)));
            source += self.pick(
                "pub fn declaration() -> &'static [InputField] { Self::FIELDS } }\n",
                "pub fn declaration() -> Schema { schema_for!(Self) } }\n",
            );
        }
        source
    }
}

/// Seconds on the clock, and of CPU.
#[derive(Clone, Copy)]
struct Cost {
    wall: f64,
    cpu: f64,
}

/// The user and system time of the processes that this one has waited for.
fn cpu_of_children() -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    let after_name = stat.rsplit(") ").next().unwrap().split(' ');
    after_name.skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
}

struct Project {
    root: PathBuf,
    side: Side,
}

impl Project {
    fn new(side: Side, has_real_types: bool) -> Self {
        let name = format!("{}-{has_real_types}", side.pick("ours", "theirs"));
        let root = workspace().join("target/compile-bench").join(name);
        fs::create_dir_all(root.join("src")).unwrap();
        let manifest = format!(
            "[package]\nname = \"bench\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n{}",
            side.dependencies(has_real_types)
        );
        fs::write(root.join("Cargo.toml"), manifest).unwrap();
        fs::copy(workspace().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
        Self { root, side }
    }

    /// Builds the one crate again, with this source.
    fn compile(&self, command: &str, source: &str) -> Cost {
        fs::write(self.root.join("src/lib.rs"), source).unwrap();
        let (start, cpu_before) = (Instant::now(), cpu_of_children());
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(command.split(' ')).arg("--quiet").current_dir(&self.root);
        cargo.env("CARGO_INCREMENTAL", "0").env_remove("CARGO_TARGET_DIR");
        assert!(cargo.status().unwrap().success());
        Cost { wall: start.elapsed().as_secs_f64(), cpu: cpu_of_children() - cpu_before }
    }
}

/// Prints a row for the round whose ratio of CPU time is the median. The sides take turns.
fn compare(name: &str, projects: &[Project; 2], rounds: usize, run: impl Fn(&Project) -> Cost) {
    let mut pairs: Vec<_> = (0..rounds).map(|_| projects.each_ref().map(&run)).collect();
    pairs.sort_by(|a, b| (a[1].cpu / a[0].cpu).total_cmp(&(b[1].cpu / b[0].cpu)));
    let [ours, theirs] = pairs[rounds / 2];
    let (wall, cpu) = (theirs.wall / ours.wall, theirs.cpu / ours.cpu);
    println!(
        "| {name} | {:.2} s | {:.2} s | {wall:.2}x | {:.2} s | {:.2} s | {cpu:.2}x |",
        ours.wall, theirs.wall, ours.cpu, theirs.cpu
    );
}

fn main() {
    let filter = std::env::args().nth(1).unwrap_or_default();
    let both =
        |has_real_types| [Side::Ours, Side::Theirs].map(|it| Project::new(it, has_real_types));
    table(
        "Compile cost",
        &["", "triggers", "serde + schemars", "faster by", "our CPU", "their CPU", "faster by"],
    );
    if "clean".contains(&filter) {
        compare("a clean build of the dependencies", &both(false), 3, |project| {
            project.compile("fetch", "");
            project.compile("clean", "");
            project.compile("build", "")
        });
    }

    let projects = both(true);
    for (command, rounds) in [("check", 5), ("build", 3), ("build --release", 3)] {
        for (index, workload) in WORKLOADS.iter().enumerate() {
            let name = format!("{}, `cargo {command}`", workload.name);
            if !name.contains(&filter) {
                continue;
            }
            projects.iter().for_each(|project| _ = project.compile(command, ""));
            // One kind of field alone has a wide margin, and is measured once.
            compare(&name, &projects, if index < 2 { rounds } else { 1 }, |project| {
                project.compile(command, &project.side.source(workload, 10))
            });
        }
        let name = format!("the mix, in structs 500 wide, `cargo {command}`");
        if name.contains(&filter) && command == "check" {
            compare(&name, &projects, 1, |project| {
                project.compile(command, &project.side.source(&WORKLOADS[0], 500))
            });
        }
    }
}
