//! Compile cost of the derives, against serde + schemars doing the same job: half the structs
//! are decoded, half are encoded, and each one's declaration is used.
//!
//! An argument picks one row by a word of its name, such as `mix` or `clean`.

use std::fmt::Write;

use benchmarks::builds::{Project, compare, heading};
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
        let mut source = self.prelude().to_owned();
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

fn projects(has_real_types: bool) -> [(Side, Project); 2] {
    [Side::Ours, Side::Theirs].map(|side| {
        let name = format!("{}-{has_real_types}", side.pick("ours", "theirs"));
        (side, Project::new(&name, &side.dependencies(has_real_types)))
    })
}

fn main() {
    let filter = std::env::args().nth(1).unwrap_or_default();
    heading("Compile cost", "serde + schemars");
    if "clean".contains(&filter) {
        let projects = projects(false);
        let from_clean = |(_, project): &(Side, Project)| {
            project.compile("fetch", "");
            project.compile("clean", "");
            project.compile("build", "")
        };
        compare("a clean build of the dependencies", 3, || projects.each_ref().map(from_clean));
    }

    let projects = projects(true);
    let row = |name: &str, command: &str, workload: &Workload, width: usize, rounds: usize| {
        let name = format!("{name}, `cargo {command}`");
        let compile = |(side, project): &(Side, Project)| {
            project.compile(command, &side.source(workload, width))
        };
        if name.contains(&filter) {
            projects.iter().for_each(|(_, project)| _ = project.compile(command, ""));
            compare(&name, rounds, || projects.each_ref().map(compile));
        }
    };
    for (command, rounds) in [("check", 5), ("build", 3), ("build --release", 3)] {
        for (index, workload) in WORKLOADS.iter().enumerate() {
            // One kind of field alone has a wide margin, and is measured once.
            row(workload.name, command, workload, 10, if index < 2 { rounds } else { 1 });
        }
    }
    row("the mix, in structs 500 wide", "check", &WORKLOADS[0], 500, 1);
}
