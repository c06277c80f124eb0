//! Compile cost of the derives, against serde + schemars doing the same job: half the structs
//! are decoded, half are encoded, and each one's declaration is used.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use benchmarks::{median, side_by_side, table};
use testkit::workspace;

const TYPES: [&str; 5] = ["String", "i64", "bool", "f64", "u32"];

struct Sdk {
    name: &'static str,
    dependencies: String,
    prelude: &'static str,
    /// The derives and the functions of a params struct and of a result struct, named `NAME`.
    params: (&'static str, &'static str),
    result: (&'static str, &'static str),
}

fn triggers() -> Sdk {
    Sdk {
        name: "ours",
        dependencies: format!(
            "triggers-core = {{ path = {:?} }}",
            workspace().join("triggers-core")
        ),
        prelude: "use triggers_core::{InputField, LookupParams, LookupResult};",
        params: (
            "LookupParams",
            "pub fn codec(body: &[u8]) -> Option<NAME> { NAME::from_request(body).ok() }
             pub fn declaration() -> &'static [InputField] { NAME::FIELDS }",
        ),
        result: (
            "LookupResult",
            "pub fn codec(&self) -> Option<Vec<u8>> { self.to_reply().ok() }
             pub fn declaration() -> &'static [InputField] { NAME::FIELDS }",
        ),
    }
}

fn serde() -> Sdk {
    Sdk {
        name: "theirs",
        dependencies: "serde = { version = \"1\", features = [\"derive\"] }\n\
                serde_json = \"1\"\nschemars = \"1\""
            .to_owned(),
        prelude: "use schemars::{JsonSchema, Schema, schema_for};
            use serde::{Deserialize, Serialize};
            #[derive(Deserialize)] struct Request<P> { params: P }
            #[derive(Serialize)] struct Reply<R> { found: bool, fields: R }",
        params: (
            "Deserialize, JsonSchema",
            "pub fn codec(body: &[u8]) -> Option<NAME> { \
             Some(serde_json::from_slice::<Request<NAME>>(body).ok()?.params) }
             pub fn declaration() -> Schema { schema_for!(NAME) }",
        ),
        result: (
            "Serialize, JsonSchema",
            "pub fn codec(&self) -> Option<Vec<u8>> { serde_json::to_vec(&Reply { found: true, \
             fields: self }).ok() }
             pub fn declaration() -> Schema { schema_for!(NAME) }",
        ),
    }
}

struct Project {
    root: PathBuf,
    sdk: Sdk,
}

impl Project {
    fn new(sdk: Sdk) -> Self {
        let root = workspace().join("target/compile-bench").join(sdk.name);
        fs::create_dir_all(root.join("src")).unwrap();
        let manifest = format!(
            "[package]\nname = \"bench\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n{}",
            sdk.dependencies
        );
        fs::write(root.join("Cargo.toml"), manifest).unwrap();
        fs::copy(workspace().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
        Self { root, sdk }
    }

    fn source(&self, structs: usize, fields: usize) -> String {
        let mut source = format!("#![allow(unused)] {}", self.sdk.prelude);
        for index in 0..structs {
            let (derives, functions) =
                if index % 2 == 0 { self.sdk.params } else { self.sdk.result };
            let name = format!("Struct{index}");
            writeln!(source, "#[derive({derives})] pub struct {name} {{").unwrap();
            for field in 0..fields {
                writeln!(
                    source,
                    "pub field_{index}_{field}: {},",
                    TYPES[(index + field) % TYPES.len()]
                )
                .unwrap();
            }
            writeln!(source, "}} impl {name} {{ {} }}", functions.replace("NAME", &name)).unwrap();
        }
        source
    }

    /// Seconds to rebuild the one crate.
    fn compile(&self, command: &str, structs: usize, fields: usize) -> f64 {
        fs::write(self.root.join("src/lib.rs"), self.source(structs, fields)).unwrap();
        self.cargo(command)
    }

    fn clean_build(&self) -> f64 {
        fs::write(self.root.join("src/lib.rs"), "").unwrap();
        self.cargo("fetch");
        self.cargo("clean");
        self.cargo("build")
    }

    fn cargo(&self, command: &str) -> f64 {
        let start = Instant::now();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(command.split(' ')).arg("--quiet").current_dir(&self.root);
        assert!(
            cargo
                .env("CARGO_INCREMENTAL", "0")
                .env_remove("CARGO_TARGET_DIR")
                .status()
                .unwrap()
                .success()
        );
        start.elapsed().as_secs_f64()
    }
}

fn main() {
    let (ours, theirs) = (Project::new(triggers()), Project::new(serde()));

    table("Compile cost", &["", "triggers", "serde + schemars", "ratio"]);
    let (a, b) = side_by_side(3, || ours.clean_build(), || theirs.clean_build());
    println!("| clean build of dependencies | {a:.2} s | {b:.2} s | {:.2}x the time |", a / b);
    for (command, rounds) in [("check", 5), ("build", 3), ("build --release", 3)] {
        for project in [&ours, &theirs] {
            project.compile(command, 0, 0);
        }
        let (a, b) = side_by_side(
            rounds,
            || ours.compile(command, 200, 10),
            || theirs.compile(command, 200, 10),
        );
        println!(
            "| 200 ten-field structs, `cargo {command}` | {a:.2} s | {b:.2} s | {:.1}x faster |",
            b / a
        );
    }

    table(
        "Cost per field, of 2,000 fields in all",
        &["fields a struct", "check", "debug", "release"],
    );
    for fields in [10, 50, 100, 500] {
        let [check, debug, release] = ["check", "build", "build --release"].map(|command| {
            median((0..3).map(|_| ours.compile(command, 2000 / fields, fields)).collect()) / 2000.0
                * 1e6
        });
        println!("| {fields} | {check:.0} µs | {debug:.0} µs | {release:.0} µs |");
    }
}
