//! The lookups that `triggers parity live` calls, as docs/parity.md specifies them.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use triggers_core::{Answer, LookupParams, LookupResult, Service};

#[derive(LookupParams)]
struct NoParams;

#[derive(LookupResult)]
struct NeverSent {
    never: bool,
}

#[derive(LookupParams, LookupResult)]
struct Scalars {
    s: String,
    i: i64,
    d: f64,
    b: bool,
}

#[derive(LookupParams)]
struct OptionalParams {
    present: bool,
}

#[derive(LookupResult)]
struct Optionals {
    present: bool,
    s: Option<&'static str>,
    i: Option<i64>,
    d: Option<f64>,
    b: Option<bool>,
}

/// Each number under the other's declaration.
#[derive(LookupParams, LookupResult)]
struct Numbers {
    #[manifest(type = "int")]
    i: f64,
    #[manifest(type = "double")]
    d: i64,
}

#[derive(LookupParams, LookupResult)]
struct Pause {
    ms: u64,
}

#[derive(LookupParams, LookupResult)]
struct Renamed {
    #[manifest(rename = "from")]
    origin: String,
    tenant_name: String,
}

#[derive(LookupParams)]
struct SkippedParams {
    #[manifest(skip)]
    note: String,
}

#[derive(LookupResult)]
struct Seen {
    seen: String,
    #[manifest(skip)]
    _secret: &'static str,
}

#[derive(LookupParams)]
struct Run {
    id: String,
    ms: u64,
}

#[derive(LookupResult)]
struct Runs {
    runs: u64,
}

#[derive(LookupResult)]
struct Declared {
    manifest: &'static str,
    #[serde(rename(serialize = "written_name"))]
    own_name: bool,
}

static MANIFEST: OnceLock<String> = OnceLock::new();
static RUNS: Mutex<BTreeMap<String, u64>> = Mutex::new(BTreeMap::new());

async fn absent(_: NoParams) -> Answer<NeverSent> {
    Ok(None)
}

async fn declared(_: NoParams) -> Answer<Declared> {
    Ok(MANIFEST.get().map(|manifest| Declared { manifest, own_name: true }))
}

async fn echo<P>(params: P) -> Answer<P> {
    Ok(Some(params))
}

async fn error(_: NoParams) -> Answer<NeverSent> {
    Err("conformance-secret".into())
}

async fn fails_once(Run { id, ms }: Run) -> Answer<Runs> {
    let runs = count_run(id);
    if runs > 1 {
        return Ok(Some(Runs { runs }));
    }
    tokio::time::sleep(Duration::from_millis(ms)).await;
    Err("the first run fails".into())
}

fn count_run(id: String) -> u64 {
    let mut counts = RUNS.lock().expect("nothing panics while it counts");
    *counts.entry(id).and_modify(|runs| *runs += 1).or_insert(1)
}

async fn optional(OptionalParams { present }: OptionalParams) -> Answer<Optionals> {
    Ok(Some(Optionals {
        present,
        s: present.then_some(""),
        i: present.then_some(0),
        d: present.then_some(0.0),
        b: present.then_some(false),
    }))
}

async fn skipped(params: SkippedParams) -> Answer<Seen> {
    Ok(Some(Seen { seen: params.note, _secret: "conformance-secret" }))
}

async fn sleep(params: Pause) -> Answer<Pause> {
    tokio::time::sleep(Duration::from_millis(params.ms)).await;
    Ok(Some(params))
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let service = Service::builder("conformance_rust")
        .lookup("conformance_absent", absent)
        .lookup("conformance_declared", declared)
        .lookup("conformance_echo", echo::<Scalars>)
        .lookup("conformance_error", error)
        .lookup("conformance_fails_once", fails_once)
        .lookup("conformance_numbers", echo::<Numbers>)
        .lookup("conformance_optional", optional)
        .lookup("conformance_renamed", echo::<Renamed>)
        .lookup("conformance_skipped", skipped)
        .lookup("conformance_sleep", sleep)
        .build()?;
    MANIFEST.get_or_init(|| service.manifest().to_string());
    examples::run(&service, &[]).await
}
