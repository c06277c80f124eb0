//! What `cargo check` costs for a service of 100 lookups: `#[lookups]` against tarpc's `service`
//! macro with serde. Each side gets a server and a client, for four params and four results each.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use benchmarks::table;
use testkit::workspace;

const LOOKUPS: usize = 100;
const ROUNDS: usize = 5;

const PARAMS: &str = "id: String, site: i64, is_new: bool, ratio: f64";
const RESULTS: &str = "name: String, count: i64, is_active: bool, score: Option<f64>";

/// How much of a service the crate holds.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// The trait, with one pair of structs for all of its lookups. This is nearly the macro alone.
    Trait,
    /// The trait, and each lookup's own structs.
    Contract,
    /// Those, an impl, the code that serves it, and a call of each lookup.
    Program,
}

impl Part {
    fn structs(self) -> usize {
        if self == Self::Trait { 1 } else { LOOKUPS }
    }

    /// `line` for each lookup, with its number for `$n`, and its structs' number for `$s`.
    fn each_lookup(self, line: &str) -> String {
        let fill = |n: usize| {
            line.replace("$n", &n.to_string()).replace("$s", &(n % self.structs()).to_string())
        };
        (0..LOOKUPS).map(fill).collect::<Vec<_>>().join("\n")
    }

    fn each_struct(self, line: &str) -> String {
        (0..self.structs()).map(|s| line.replace("$s", &s.to_string()) + "\n").collect()
    }
}

fn triggers(part: Part) -> String {
    let structs = part.each_struct(&format!(
        "#[derive(LookupParams)] #[manifest(callable)] pub struct Params$s {{ {PARAMS} }}
         #[derive(LookupResult)] #[manifest(callable)] pub struct Reply$s {{ {RESULTS} }}"
    ));
    let method = "async fn lookup_$n(&self, params: Params$s) -> Answer<Reply$s>";
    let methods = part.each_lookup(&format!("{method};"));
    let contract = format!(
        "use triggers_core::*; {structs}
         #[lookups(service = \"bench\", callable)] pub trait Bench {{ {methods} }}"
    );
    if part != Part::Program {
        return contract;
    }
    let handlers = part.each_lookup(&format!("{method} {{ Ok(None) }}"));
    let calls = part.each_lookup(
        "pub async fn call_$n(client: &BenchClient, id: String) -> bool {
            let params = Params$s { id, site: 1, is_new: true, ratio: 0.5 };
            client.lookup_$n(&params).await.is_ok()
        }",
    );
    format!(
        "{contract} struct Server; impl Bench for Server {{ {handlers} }} {calls}
         pub fn serve() -> ServiceBuilder {{ BenchService::builder(Server) }}"
    )
}

/// tarpc can take params as a method's arguments. That is no dearer than a struct for each lookup,
/// and dearer than one struct for them all, so it gets whichever is cheaper.
fn tarpc(part: Part) -> String {
    let derives = "#[derive(Debug, Serialize, Deserialize)]";
    let mut structs = part.each_struct(&format!("{derives} pub struct Reply$s {{ {RESULTS} }}"));
    let mut arguments = PARAMS;
    if part == Part::Trait {
        structs += &part.each_struct(&format!("{derives} pub struct Params$s {{ {PARAMS} }}"));
        arguments = "params: Params$s";
    }
    let returns = "-> Result<Option<Reply$s>, String>";
    let methods = part.each_lookup(&format!("async fn lookup_$n({arguments}) {returns};"));
    let contract = format!(
        "use serde::{{Deserialize, Serialize}}; use tarpc::context::{{self, Context}}; {structs}
         #[tarpc::service] pub trait Bench {{ {methods} }}"
    );
    if part != Part::Program {
        return contract;
    }
    let handlers = part.each_lookup(&format!(
        "async fn lookup_$n(self, _: Context, {PARAMS}) {returns} {{ Ok(None) }}"
    ));
    let calls = part.each_lookup(
        "pub async fn call_$n(client: &BenchClient, id: String) -> bool {
            client.lookup_$n(context::current(), id, 1, true, 0.5).await.is_ok()
        }",
    );
    format!(
        "{contract} #[derive(Clone)] struct Server; impl Bench for Server {{ {handlers} }} {calls}
         pub fn serve() -> impl tarpc::server::Serve {{ Server.serve() }}"
    )
}

/// In seconds.
#[derive(Clone, Copy)]
struct Cost {
    wall: f64,
    cpu: f64,
}

struct Project(PathBuf);

impl Project {
    /// Also checks its dependencies, so that they are not counted.
    fn new(name: &str, dependencies: &str) -> Self {
        let root = workspace().join("target/compile-service").join(name);
        fs::create_dir_all(root.join("src")).unwrap();
        let manifest = format!(
            "[package]\nname = \"bench\"\nedition = \"2024\"\n[workspace]\n\
             [dependencies]\n{dependencies}"
        );
        fs::write(root.join("Cargo.toml"), manifest).unwrap();
        fs::copy(workspace().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
        let project = Self(root);
        project.check("");
        project
    }

    fn check(&self, source: &str) -> Cost {
        fs::write(self.0.join("src/lib.rs"), format!("#![allow(unused)] {source}")).unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["check", "--quiet"]).current_dir(&self.0);
        cargo.env("CARGO_INCREMENTAL", "0").env_remove("CARGO_TARGET_DIR");
        let (start, cpu_before) = (Instant::now(), cpu_of_children());
        assert!(cargo.status().unwrap().success());
        Cost { wall: start.elapsed().as_secs_f64(), cpu: cpu_of_children() - cpu_before }
    }
}

/// The user and system time of the child processes that have ended, in seconds. Linux only.
fn cpu_of_children() -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    let after_name = stat.rsplit_once(')').unwrap().1.split_whitespace();
    after_name.skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
}

pub fn measure() {
    let core = workspace().join("triggers-core");
    let ours = format!("triggers-core = {{ path = {core:?}, features = ['client', 'service'] }}");
    let theirs = "tarpc = { version = '0.38', features = ['serde1'] }\n\
                  serde = { version = '1', features = ['derive'] }";
    let (ours, theirs) = (Project::new("triggers", &ours), Project::new("tarpc", theirs));

    table(
        "`cargo check` on a service of 100 lookups: wall time, and CPU time",
        &["", "triggers", "tarpc + serde", "faster by"],
    );
    for (part, name) in [
        (Part::Trait, "the trait, with one pair of structs"),
        (Part::Contract, "the trait and each lookup's structs"),
        (Part::Program, "those, an impl and a call of each"),
    ] {
        // The sides take turns, and the round whose ratio is the median is shown.
        let round = |_| (ours.check(&triggers(part)), theirs.check(&tarpc(part)));
        let mut rounds: Vec<_> = (0..ROUNDS).map(round).collect();
        rounds.sort_by(|(a, b), (c, d)| (b.cpu / a.cpu).total_cmp(&(d.cpu / c.cpu)));
        let (a, b) = rounds[ROUNDS / 2];
        let [we, they] = [a, b].map(|cost| format!("{:.2} s, {:.2} s", cost.wall, cost.cpu));
        println!("| {name} | {we} | {they} | {:.1}x, {:.1}x |", b.wall / a.wall, b.cpu / a.cpu);
    }
}
