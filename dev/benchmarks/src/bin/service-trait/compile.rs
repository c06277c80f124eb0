//! What `cargo check` costs for a service of 100 lookups: `#[lookups]` against tarpc's `service`
//! macro with serde. Each side gets a server and a client, for four params and four results each.

use benchmarks::builds::{Project, compare, heading};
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

pub fn measure() {
    let core = workspace().join("triggers-core");
    let ours = format!("triggers-core = {{ path = {core:?}, features = ['client', 'service'] }}");
    let theirs = "tarpc = { version = '0.38', features = ['serde1'] }\n\
                  serde = { version = '1', features = ['derive'] }";
    let (ours, theirs) = (Project::new("triggers", &ours), Project::new("tarpc", theirs));
    ours.compile("check", "");
    theirs.compile("check", "");

    heading("`cargo check` on a service of 100 lookups", "tarpc + serde");
    for (part, name) in [
        (Part::Trait, "the trait, with one pair of structs"),
        (Part::Contract, "the trait and each lookup's structs"),
        (Part::Program, "those, an impl and a call of each"),
    ] {
        let round =
            || [ours.compile("check", &triggers(part)), theirs.compile("check", &tarpc(part))];
        compare(name, ROUNDS, round);
    }
}
