//! `triggers generate`: its output passes each language's tools, derives the same manifest, and
//! carries values unchanged.

mod samples;

use std::process::Command;

use regex::Regex;
use serde_json::{Value, json};
use testkit::stdout;

use self::samples::manifests;
use crate::{PRESENCE, Project};

fn generated(project: &Project, language: &str, manifest: &Value) -> String {
    let output =
        project.write("given.json", manifest).run(&format!("generate {language} given.json"));
    assert_eq!((output.code, &*output.stderr), (0, ""), "{manifest}");
    output.stdout
}

/// Runs a program that is given `values.json`. It prints each manifest that it derives, and each
/// lookup's values once they have been through its types. Gives the manifests.
fn assert_same(project: &Project, given: &[Value], program: &mut Command) -> Vec<Value> {
    let values = samples::values(given);
    project.write("values.json", json!(values));
    let printed = stdout(program.arg(project.path("values.json")));
    let printed = serde_json::Deserializer::from_str(&printed).into_iter().map(Result::unwrap);
    let (echoed, derived): (Vec<_>, Vec<_>) = printed.partition(Value::is_array);

    assert_eq!((echoed.len(), derived.len()), (values.len(), given.len()));
    for (echoed, sent) in echoed.into_iter().zip(values) {
        assert_eq!(with_floats(echoed), with_floats(sent));
    }
    for (given, derived) in given.iter().zip(&derived) {
        project.write("given.json", given).write("derived.json", derived);
        let (code, report) = project.report("parity manifests given.json derived.json");
        assert!(code == 0 && !crate::ids(&report).contains(&"parity_order"), "{report:#}");
    }
    derived
}

/// A whole double may be written `2` or `2.0`.
fn with_floats(mut halves: Value) -> Value {
    let objects = halves.as_array_mut().unwrap().iter_mut().filter_map(Value::as_object_mut);
    for value in objects.flat_map(|object| object.values_mut()) {
        *value = value.as_f64().map_or_else(|| value.take(), Value::from);
    }
    halves
}

fn assert_passes(tool: &mut Command) {
    let output = crate::Output::of(tool);
    assert_eq!(output.code, 0, "{tool:?}:\n{}{}", output.stdout, output.stderr);
}

/// The first group of each match.
fn captured(pattern: &Regex, source: &str) -> Vec<String> {
    pattern.captures_iter(source).map(|found| found[1].to_owned()).collect()
}

const RUST_MAIN: &str = r##"
use serde_json::{Value, json};
use triggers_core::{CallableParams, CallableResult, Lookup};

fn echo<P: CallableParams, R: CallableResult>(_: Lookup<P, R>, values: Option<Value>) {
    let values = values.unwrap();
    let request = json!({"params": values[0]}).to_string();
    let request = P::from_request(request.as_bytes()).unwrap().to_request().unwrap();
    let reply = json!({"found": true, "fields": values[1]}).to_string();
    let reply = R::from_reply(reply.as_bytes()).unwrap().unwrap().to_reply().unwrap();
    let [request, reply] = [request, reply].map(|it| serde_json::from_slice::<Value>(&it).unwrap());
    println!("{}", json!([request["params"], reply["fields"]]));
}

fn main() {
    let values = std::fs::read(std::env::args().nth(1).unwrap()).unwrap();
    let mut values = serde_json::from_slice::<Vec<Value>>(&values).unwrap().into_iter();
"##;

#[test]
fn rust_passes_rustfmt_and_clippy_and_keeps_the_manifest_and_the_values() {
    let constant = Regex::new(r"\npub const (\w+):").unwrap();
    let service_trait = Regex::new(r"\npub trait (\w+)").unwrap();
    let (project, manifests) = (Project::new(), manifests(true));
    let (mut modules, mut main) = (String::new(), RUST_MAIN.to_owned());
    for (number, manifest) in manifests.iter().enumerate() {
        let (module, source) = (format!("m{number:02}"), generated(&project, "rust", manifest));
        modules += &format!("pub mod {module};\n");
        let (constants, traits) = (captured(&constant, &source), captured(&service_trait, &source));
        let service = manifest["service"].as_str();
        assert_eq!(traits.len(), usize::from(service.is_some() && !constants.is_empty()));

        let service = service.unwrap_or("s");
        main += &format!("let manifest = ported::{module}::manifest({service:?}).unwrap();\n");
        main += "println!(\"{manifest}\");\n";
        for name in traits {
            main += &format!(
                "assert_eq!(ported::{module}::{name}Service::manifest(), Ok(manifest));\n"
            );
        }
        for name in constants {
            main += &format!("echo(ported::{module}::{name}, values.next());\n");
        }
        project.write(&format!("p/src/{module}.rs"), source);
    }
    let package = include_str!("../../../src/parity/suite/rust/package.toml")
        .replace("VERSION", env!("CARGO_PKG_VERSION"))
        .replace("\"suite\"", "\"ported\"")
        .replace("\"manifest\"", "\"manifest\", \"rfc3339\"");
    project.write("p/src/lib.rs", modules).write("p/Cargo.toml", package).add_rust_sdk("p");

    assert_passes(project.cargo("p").args(["fmt", "--check"]));
    // Clippy spares what a library exports, and a service's module is seldom exported.
    project.write("p/clippy.toml", "avoid-breaking-exported-api = false");
    assert_passes(project.cargo("p").args(["clippy", "--", "-D", "warnings"]));
    project.write("p/src/main.rs", main + "}");
    let derived = assert_same(&project, &manifests, project.cargo("p").arg("run"));
    for (given, derived) in manifests.iter().zip(derived) {
        assert_eq!(given["field_details"], derived["field_details"]);
    }
}

/// The values go through `encoding/json` alone, and so by the tags alone.
const GO_MAIN: &str = r#"
var values [][2]json.RawMessage

func check(err error) { if err != nil { panic(err) } }

func show(value any, err error) {
    check(err)
    check(json.NewEncoder(os.Stdout).Encode(value))
}

func echo[P, R any](s *triggers.Service, name string) {
    triggers.Lookup(s, name, func(context.Context, P) (_ bool, _ R, _ error) { return })
    var params P
    var result R
    check(json.Unmarshal(values[0][0], &params))
    check(json.Unmarshal(values[0][1], &result))
    show([]any{params, result}, nil)
    values = values[1:]
}

func main() {
    text, err := os.ReadFile(os.Args[1])
    check(err)
    check(json.Unmarshal(text, &values))
    var s *triggers.Service
"#;

#[test]
fn go_passes_gofmt_and_vet_and_keeps_the_manifest_and_the_values() {
    let stem = Regex::new(r"\nconst (\w+)Lookup =").unwrap();
    let (project, manifests) = (Project::new(), manifests(true));
    project.add_go_sdk("sdk");
    let mut imports =
        r#"import ("context"; "encoding/json"; "os"; "example.com/triggers")"#.to_owned();
    let mut main = GO_MAIN.to_owned();
    for (number, manifest) in manifests.iter().enumerate() {
        let (package, source) = (format!("m{number}"), generated(&project, "go", manifest));
        let name = if stem.is_match(&source) { &package } else { "_" };
        imports += &format!("\nimport {name} \"example.com/triggers/ported/{package}\"");
        main += "s = triggers.NewService(\"s\")\n";
        for stem in captured(&stem, &source) {
            let stem = format!("{package}.{stem}");
            main += &format!("echo[{stem}Params, {stem}Result](s, {stem}Lookup)\n");
        }
        main += "show(s.Manifest())\n";
        project.write(&format!("sdk/ported/{package}/lookups.go"), source);
    }
    project.write("sdk/show/main.go", format!("package main\n{imports}\n{main}}}"));

    assert_eq!(stdout(project.go("sdk").args(["fmt", "./ported/..."])), "");
    assert_passes(project.go("sdk").args(["vet", "./ported/..."]));
    assert_same(&project, &manifests, project.go("sdk").args(["run", "./show"]));
}

/// Each model is read from the wire, and then built again by its fields' own names.
const SHOW_PYTHON: &str = r#"
import importlib, json, pathlib, sys
from triggers import Service

def echo(model, sent):
    rebuilt = model(**dict(model.model_validate(sent)))
    return json.loads(rebuilt.model_dump_json(exclude_none=True))

values = iter(json.loads(pathlib.Path(sys.argv[2]).read_bytes()))
for number in range(int(sys.argv[1])):
    items, svc = vars(importlib.import_module(f"ported.m{number}")), Service("s")
    def all_named(ending):
        return [item for name, item in items.items() if name.endswith(ending)]
    for name, P, R in zip(*map(all_named, ["_LOOKUP", "Params", "Result"]), strict=True):
        async def handler(params: P) -> tuple[bool, R]: ...
        svc.lookup(name)(handler)
        print(json.dumps(list(map(echo, [P, R], next(values)))))
    print(json.dumps(svc.manifest()))
"#;

const SET_BY_NAME: &str = r#"from ported.trip import PresenceResult

assert PresenceResult(is_active=True, from_="LHR").model_dump()["from"] == "LHR"
"#;

#[test]
fn python_passes_ruff_and_mypy_and_keeps_the_manifest_and_the_values() {
    let (project, manifests) = (Project::new(), manifests(false));
    let show = format!("{SHOW_PYTHON}import ported.set_by_name");
    project.write("p/show.py", show).add_python_sdk("p");
    for (number, manifest) in manifests.iter().enumerate() {
        project.write(&format!("p/ported/m{number}.py"), generated(&project, "python", manifest));
    }
    let trip = PRESENCE.replace("last_site", "from").parse().unwrap();
    project.write("p/ported/trip.py", generated(&project, "python", &trip));
    project.write("p/ported/set_by_name.py", SET_BY_NAME).write("p/ported/__init__.py", "");

    for tool in ["ruff check", "ruff format --diff", "mypy --strict"] {
        assert_passes(project.python("p").arg("-m").args(tool.split(' ')).arg("ported"));
    }
    let arguments = ["-W", "error", "show.py", &manifests.len().to_string()];
    assert_same(&project, &manifests, project.python("p").args(arguments));
}

/// The example's manifest, with details for its param `tenant_id`.
fn with_details(details: Value) -> Value {
    let mut manifest: Value = PRESENCE.parse().unwrap();
    manifest["field_details"]["presence"]["params"]["tenant_id"] = details;
    manifest
}

#[test]
fn go_and_python_get_the_values_and_the_format_in_a_comment() {
    let project = Project::new();
    for (details, words) in [
        (json!({"values": ["eu", "us"]}), r#"One of "eu", "us"."#),
        (
            json!({"values": [1], "catch_all": true}),
            "One of 1. A reader takes any other value too.",
        ),
        (json!({"format": "region"}), r#"Its format is "region"."#),
    ] {
        let manifest = with_details(details);
        assert!(
            generated(&project, "go", &manifest).contains(&format!("\t// {words}\n\tTenantID "))
        );
        let python = generated(&project, "python", &manifest);
        assert!(python.contains(&format!("    # {words}\n    tenant_id:")));
    }
}

#[test]
fn details_that_no_rust_type_derives_are_left_out_with_a_warning() {
    for details in [
        json!({"values": ["eu", 1]}),
        json!({"values": ["eu", "eu"]}),
        json!({"values": ["eu"], "format": "region"}),
        json!({"catch_all": true}),
        json!({"unit": "km"}),
    ] {
        let project = Project::new();
        let report = project.write("m", with_details(details)).finds(
            "generate rust m",
            0,
            &["key_left_out"],
        );
        assert!(report["document"].as_str().unwrap().contains("pub tenant_id: String,"));
    }
}

#[test]
fn numbered_variants_get_names_of_ours_if_the_manifests_are_not_plain() {
    for variants in [json!({}), json!({"Low": -1, "A = 3 } fn main() {": 2})] {
        let mut manifest = with_details(json!({"values": [-1, 2], "variants": variants}));
        manifest["runtime_lookups"][0]["params"][1]["type"] = "int".into();
        let source = generated(&Project::new(), "rust", &manifest);
        assert!(source.contains("{\n    Minus1 = -1,\n    Value2 = 2,\n}"), "{source}");
    }
}

#[test]
fn a_service_that_the_manifest_does_not_name_can_be_named() {
    let project = Project::new();
    project
        .write("named", PRESENCE)
        .write("unnamed", PRESENCE.replace(r#""service": "players","#, ""));
    let named = project.run("generate rust named").stdout;
    assert!(named.contains("#[lookups(service = \"players\", callable)]\npub trait Players {"));
    assert_eq!(project.run("generate rust unnamed --service players").stdout, named);
    project.cannot("generate rust named --service prizes", "and not of \"prizes\"");
    project.cannot("generate rust unnamed --service a\"b", "bad_name");
}

#[test]
fn what_a_language_cannot_declare_is_an_error_and_no_text_becomes_code() {
    let project = Project::new();
    project.write("m", PRESENCE.replace("player_id", "playerId"));
    project.cannot("generate python m", r#"has a field "playerId", but Python's SDK"#);
    for language in ["rust", "go", "python"] {
        for (from, to, words) in [
            ("player_id", "area_m²", "rename it"),
            ("player_id", r#"a\")] }"#, "rename it"),
            ("player_id", "a`b", "rename it"),
            ("player_id", r"a\nb", "rename it"),
            ("player_id", "a,omitempty", "rename it"),
            ("\"presence\"", r#""a\nfn b() {}""#, "bad_name"),
            ("\"players\"", r#""a\nimport os""#, "bad_name"),
            ("\"bool\"", "\"list\"", "not_flat_scalar"),
        ] {
            project.write("m", PRESENCE.replace(from, to));
            project.cannot(&format!("generate {language} m"), words);
        }
    }
}

#[test]
fn a_key_that_is_left_out_is_named_apart_from_the_code() {
    let manifest = PRESENCE.replace(r#""name": "presence""#, r#""name": "presence", "ttl": 5"#);
    let output = Project::new().write("m", manifest).run("generate go m");
    assert!(
        output.code == 0 && output.stderr.contains("\"ttl\"") && !output.stdout.contains("ttl")
    );
}
