//! `triggers generate`: its output passes each language's tools, and derives the same manifest.

use std::process::Command;
use std::sync::LazyLock;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use regex::Regex;
use serde_json::{Value, json};
use testkit::stdout;

use crate::{PRESENCE, Project};

/// Keywords, names that a model or a derive already uses, and names that collide as identifiers.
const AWKWARD: &str = "type self crate super gen match from from_ class lambda l int str bool \
    json copy schema model_config model_dump_id model_id func range id i_d a_1 a1 a__1 a_1_ a_1_2 \
    lookup manifest service params field field_1 none true register";
const NOT_SNAKE_CASE: &str =
    "playerId PlayerID player_id player-id Self 1 _x __ é 名前 a.b {x} %s */ // <b> $(x) #x a:b";

fn field_names(is_any_case: bool) -> BoxedStrategy<String> {
    let listed = |names: &'static str| select(names.split_whitespace().collect::<Vec<_>>());
    let snake_case = prop_oneof![
        3 => listed(AWKWARD).prop_map(String::from),
        2 => "[a-z][a-z0-9_]{0,12}",
        1 => "[a-z][a-z0-9_]{30,110}",
    ];
    if is_any_case {
        prop_oneof![snake_case, listed(NOT_SNAKE_CASE).prop_map(String::from)].boxed()
    } else {
        snake_case.boxed()
    }
}

/// Seeded manifests, some without a `service` key.
fn manifests(is_any_case: bool) -> Vec<Value> {
    let fields = |least: usize, are_required: bool| {
        let kind = (select(["int", "bool", "string", "double"].as_slice()), any::<bool>());
        btree_map(field_names(is_any_case), kind, least..9).prop_map(move |fields| {
            let field = |(name, (ty, required))| {
                json!({"name": name, "type": ty, "required": are_required || required})
            };
            fields.into_iter().map(field).collect::<Vec<_>>()
        })
    };
    let name = prop_oneof!["[aA1_-]{1,3}", "lookup|type|Self|new", "[a-zA-Z0-9_-]{5,128}"];
    let lookups = btree_map(name, (fields(0, true), fields(1, false)), 0..7);
    let all = vec((lookups, any::<bool>()), 24).new_tree(&mut TestRunner::deterministic());
    let mut manifests = Vec::new();
    for (lookups, is_named) in all.unwrap().current() {
        let lookup = |(name, (params, result))| {
            json!({
                "name": name, "params": params, "result_fields": result,
            })
        };
        let lookups = Vec::from_iter(lookups.into_iter().map(lookup));
        let mut manifest = json!({"supports_nodes": ["lookup"], "runtime_lookups": lookups});
        if is_named {
            manifest["service"] = "players".into();
        }
        manifests.push(manifest);
    }
    manifests
}

fn generated(project: &Project, language: &str, manifest: &Value) -> String {
    let output =
        project.write("given.json", manifest).run(&format!("generate {language} given.json"));
    assert_eq!((output.code, &*output.stderr), (0, ""), "{manifest}");
    output.stdout
}

/// `derived` is a program's output: one manifest after another.
fn assert_same(project: &Project, given: &[Value], derived: &str) {
    let derived: Vec<_> =
        serde_json::Deserializer::from_str(derived).into_iter::<Value>().collect();
    assert_eq!(derived.len(), given.len());
    for (given, derived) in given.iter().zip(derived) {
        project.write("given.json", given).write("derived.json", derived.unwrap());
        let (code, report) = project.report("parity manifests given.json derived.json");
        assert!(code == 0 && !crate::ids(&report).contains(&"parity_order"), "{report:#}");
    }
}

fn assert_passes(tool: &mut Command) {
    let output = crate::Output::of(tool);
    assert_eq!(output.code, 0, "{tool:?}:\n{}{}", output.stdout, output.stderr);
}

#[test]
fn rust_passes_rustfmt_and_clippy_and_derives_the_same_manifest() {
    let (project, manifests) = (Project::new(), manifests(true));
    let (mut modules, mut main) = (String::new(), String::new());
    for (number, manifest) in manifests.iter().enumerate() {
        project.write(&format!("p/src/m{number:02}.rs"), generated(&project, "rust", manifest));
        modules += &format!("pub mod m{number:02};\n");
        main +=
            &format!("    println!(\"{{}}\", ported::m{number:02}::manifest(\"s\").unwrap());\n");
    }
    project
        .write("p/src/lib.rs", modules)
        .write("p/src/main.rs", format!("fn main() {{\n{main}}}\n"));
    let package = include_str!("../../src/parity/suite/rust/package.toml");
    let package = package.replace("VERSION", env!("CARGO_PKG_VERSION"));
    project.write("p/Cargo.toml", package.replace("\"suite\"", "\"ported\"")).add_rust_sdk("p");

    assert_passes(project.cargo("p").args(["fmt", "--check"]));
    assert_passes(project.cargo("p").args(["clippy", "--", "-D", "warnings"]));
    assert_same(&project, &manifests, &stdout(project.cargo("p").arg("run")));
}

#[test]
fn go_passes_gofmt_and_vet_and_derives_the_same_manifest() {
    static STEM: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\nconst (\w+)Lookup =").unwrap());
    let (project, manifests) = (Project::new(), manifests(true));
    project.add_go_sdk("sdk");
    let (mut imports, mut main) = (String::new(), String::new());
    for (number, manifest) in manifests.iter().enumerate() {
        let (package, source) = (format!("m{number}"), generated(&project, "go", manifest));
        let name = if STEM.is_match(&source) { &package } else { "_" };
        imports += &format!("import {name} \"example.com/triggers/ported/{package}\"\n");
        main += "s = triggers.NewService(\"s\")\n";
        for stem in STEM.captures_iter(&source) {
            let stem = format!("{package}.{}", &stem[1]);
            main +=
                &format!("triggers.Lookup(s, {stem}Lookup, handle[{stem}Params, {stem}Result])\n");
        }
        main += "show(s.Manifest())\n";
        project.write(&format!("sdk/ported/{package}/lookups.go"), source);
    }
    let program = format!(
        r#"package main
        import ("context"; "encoding/json"; "os"; "example.com/triggers")
        {imports}
        func handle[P, R any](context.Context, P) (_ bool, _ R, _ error) {{ return }}
        func show(manifest any, err error) {{
            if err != nil {{ panic(err) }}
            json.NewEncoder(os.Stdout).Encode(manifest)
        }}
        func main() {{ var s *triggers.Service; {main} }}"#
    );
    project.write("sdk/show/main.go", program);

    assert_eq!(stdout(project.go("sdk").args(["fmt", "./ported/..."])), "");
    assert_passes(project.go("sdk").args(["vet", "./ported/..."]));
    assert_same(&project, &manifests, &stdout(project.go("sdk").args(["run", "./show"])));
}

const SHOW_PYTHON: &str = r#"
import importlib, json, sys
from triggers import Service

for number in range(int(sys.argv[1])):
    items, svc = vars(importlib.import_module(f"ported.m{number}")), Service("s")
    def all_named(ending):
        return [item for name, item in items.items() if name.endswith(ending)]
    for name, P, R in zip(*map(all_named, ["_LOOKUP", "Params", "Result"]), strict=True):
        async def handler(params: P) -> tuple[bool, R]: ...
        svc.lookup(name)(handler)
    print(json.dumps(svc.manifest()))
"#;

#[test]
fn python_passes_ruff_and_mypy_and_derives_the_same_manifest() {
    let (project, manifests) = (Project::new(), manifests(false));
    project.write("p/show.py", SHOW_PYTHON).add_python_sdk("p");
    for (number, manifest) in manifests.iter().enumerate() {
        project.write(&format!("p/ported/m{number}.py"), generated(&project, "python", manifest));
    }
    for tool in ["ruff check", "ruff format --diff", "mypy --strict"] {
        assert_passes(project.python("p").arg("-m").args(tool.split(' ')).arg("ported"));
    }
    let arguments = ["-W", "error", "show.py", &manifests.len().to_string()];
    assert_same(&project, &manifests, &stdout(project.python("p").args(arguments)));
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
