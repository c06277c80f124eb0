//! The declaration suite, on all three SDKs and on peers that are broken on purpose.

use std::fs;
use std::sync::LazyLock;

use serde_json::{Value, json};
use testkit::{stdout, workspace};

use crate::parity::found_in;
use crate::{Project, findings};

/// Writes the suite into `sdk/suite`, beside a copy of the SDK.
fn suite(language: &str) -> Project {
    let project = Project::new();
    project.finds(&format!("parity suite {language} --out sdk/suite"), 0, &[]);
    match language {
        "go" => project.add_go_sdk("sdk"),
        "python" => project.add_python_sdk("sdk/suite"),
        _ => project.add_rust_sdk("sdk/suite"),
    }
    project
}

fn run(project: &Project, language: &str) -> Value {
    let printed = match language {
        "go" => stdout(project.go("sdk/suite").args(["run", "."])),
        "python" => stdout(project.python("sdk/suite").arg("run.py")),
        _ => stdout(project.cargo("sdk/suite").arg("run")),
    };
    serde_json::from_str(&printed).unwrap()
}

static PYTHON_REPORT: LazyLock<Value> = LazyLock::new(|| run(&suite("python"), "python"));

fn cases() -> Vec<Value> {
    let file: Value = toml::from_str(include_str!("../../src/parity/suite/cases.toml")).unwrap();
    file["case"].as_array().unwrap().clone()
}

fn schema() -> jsonschema::Validator {
    let path = workspace().join("triggers-core/schemas/v1/declarations.schema.json");
    jsonschema::validator_for(&serde_json::from_slice(&fs::read(path).unwrap()).unwrap()).unwrap()
}

#[test]
fn the_three_sdks_accept_and_refuse_what_the_contract_does() {
    let project = Project::new();
    for language in ["rust", "go", "python"] {
        let report = match language {
            "python" => PYTHON_REPORT.clone(),
            _ => run(&suite(language), language),
        };
        assert!(schema().is_valid(&report), "{report:#}");
        // A mistake in a case's own source must not pass for a refusal.
        let own_words = if language == "rust" { "] " } else { "lookup " };
        for (name, outcome) in report["cases"].as_object().unwrap() {
            let reason = outcome["reason"].as_str().unwrap_or(own_words);
            assert!(reason.contains(own_words), "{language}, {name}: {reason}");
        }
        project.write(language, report);
    }
    let report = project.finds("parity declarations rust go python", 0, &[]);
    assert_eq!(report["cases"].as_array().unwrap().len(), cases().len());
}

#[test]
fn a_case_cites_the_contract_unless_it_is_open_in_every_language() {
    for case in cases() {
        let own = ["rust", "go", "python"].map(|language| &case[language]["contract"]);
        let is_settled =
            own.iter().chain([&&case["contract"]]).any(|it| it.is_string() && *it != "open");
        assert_eq!(case["section"].is_string(), is_settled, "{}", case["name"]);
    }
}

/// A piece of a peer's source, what replaces it, and a finding that must follow.
type Bug = (&'static str, &'static str, &'static str);

/// Bugs in one kind of rule, which may show in several cases.
const PYTHON_BUGS: &[Bug] = &[
    ("field.serialization_alias or name", "name", "fields_differ name_given_to_a_param"),
    ("not SNAKE_CASE.fullmatch(name)", "False", "wrongly_accepted name_not_snake_case"),
    ("alias != field.serial", "alias == 0 != field.serial", "wrongly_accepted param_read_by"),
    ("if not field.exclude", "if True", "fields_differ skipped_result"),
    (r#"float: "double""#, r#"float: "int""#, "fields_differ four_param_types"),
    (r#"raise RegistrationError(f"{name} is not a"#, r#"return "int" or (f""#, "list_param"),
    ("if not fields:", "if False:", "wrongly_accepted no_result_fields"),
    (r#"if not declared.get("required") or "#, "if ", "wrongly_accepted param_with_a_default"),
    (r#"options.get("required") is True"#, "False", "wrongly_refused param_forced_required"),
    (r#"== "forbid""#, "== 0", "wrongly_accepted unknown_keys_forbidden"),
    ("not is_optional and", "False and", "wrongly_accepted nullable_result"),
    ("declared != actual and", "False and", "wrongly_accepted bool_declared_string"),
    ("<= NUMBERS", "<= set()", "wrongly_refused int_declared_double"),
    // Pydantic gives a field with a factory no `default`, so a careless test takes it for required.
    (
        "not field.is_required())",
        "not (field.is_required() or field.default_factory))",
        "wrongly_accepted result_with_a_default_factory",
    ),
    (
        "field.default is None",
        "(field.default is None or field.default_factory)",
        "wrongly_accepted optional_with_a_default_factory",
    ),
    (
        "= field.is_required() or",
        "= field.is_required() or field.default_factory or",
        "wrongly_accepted param_with_a_default_factory",
    ),
    (
        r#"RegistrationError("the result"#,
        r#"SystemExit("the result"#,
        "refusal_not_quiet no_result_fields",
    ),
];

/// Bugs and choices that must give exactly one finding, however many cases they show in.
const PYTHON_SINGLE_FINDINGS: &[Bug] = &[
    ("if decorators.computed_fields:", "if False:", "fields_differ computed_result"),
    (r#"["lookup"]"#, "[]", "lookup_node_unsupported"),
    ("if is_required else {}", r#"if is_required else {"required": False}"#, "required_false"),
    (r#""result_fields":"#, r#""result":"#, "list_key_differs"),
    (r#""result_fields":"#, r#""resultFields":"#, "key_misspelled"),
];

/// Runs the suite once for each copy of the SDK. The cases are loaded only once.
const RUN_EACH_COPY: &str = r#"
import contextlib, runpy, sys

sys.path.append("sdk/suite")
for copy in sys.argv[1:]:
    for module in [it for it in sys.modules if it.split(".")[0] in ("triggers", "sdk")]:
        del sys.modules[module]
    sys.path[0] = copy
    with open(f"{copy}.json", "w") as report, contextlib.redirect_stdout(report):
        runpy.run_path("sdk/suite/run.py")
"#;

#[test]
fn each_bug_of_the_python_peer_is_found() {
    let (project, bugs) = (suite("python"), [PYTHON_BUGS, PYTHON_SINGLE_FINDINGS].concat());
    let copies = Vec::from_iter((0..bugs.len()).map(|number| format!("copy{number}")));
    for (copy, (from, to, _)) in copies.iter().zip(&bugs) {
        project.add_python_sdk(copy);
        project.replace_in(copy, &[(from, to)]);
    }
    stdout(project.write("each.py", RUN_EACH_COPY).python(".").arg("each.py").args(&copies));

    let (_, report) =
        project.report(&format!("parity declarations {}.json", copies.join(".json ")));
    for (copy, bug @ (from, _, expected)) in copies.iter().zip(&bugs) {
        let found = found_in(&report, &format!("{copy}.json"));
        assert!(found.iter().any(|found| found.contains(expected)), "`{from}`: {found:?}");
        assert!(found.len() == 1 || PYTHON_BUGS.contains(bug), "`{from}`: {found:?}");
    }
    for finding in findings(&report) {
        let is_warning = ["required_false", "list_key_differs", "refusal_not_quiet"];
        assert_eq!(
            finding["severity"] == "warning",
            is_warning.iter().any(|it| finding["code"] == *it)
        );
    }
}

/// These bugs do not hide each other, so one build has them all.
#[test]
fn each_bug_of_the_go_peer_is_found() {
    let project = suite("go");
    project.replace_in(
        "sdk",
        &[
            (r#"return nil, errors.New("the result"#, r#"panic("the result"#),
            (r#"[]string{"lookup"}"#, "nil"),
            ("required,omitempty", "required"),
            (r#"json:"result_fields""#, r#"json:"result""#),
        ],
    );
    let (_, report) = project.write("go", run(&project, "go")).report("parity declarations go");
    let expected = [
        "lookup_node_unsupported",
        "list_key_differs",
        "required_false",
        "refusal_not_quiet no_result_fields",
        "refusal_not_quiet only_skipped_result_fields",
    ];
    assert_eq!(found_in(&report, "go"), expected);
}

#[test]
fn a_computed_field_may_be_declared_and_a_list_is_never_guessed() {
    let project = Project::new();
    let mut report = PYTHON_REPORT.clone();
    let mut declared = report["cases"]["name_given_to_a_result"].clone();
    let fields =
        declared["manifest"]["runtime_lookups"][0]["result_fields"].as_array_mut().unwrap();
    fields.push(json!({"name": "twice", "type": "int", "required": true}));
    report["cases"]["computed_result"] = declared;
    project.write("r", &report).finds("parity declarations r", 0, &[]);

    let nested = json!({"name": "case", "signature": {"in": [], "out": []}});
    for outcome in report["cases"].as_object_mut().unwrap().values_mut() {
        if let Some(manifest) = outcome.get_mut("manifest") {
            manifest["runtime_lookups"][0] = nested.clone();
        }
    }
    project.write("r", report).finds("parity declarations r", 1, &["list_key_differs"]);
}

#[test]
fn a_missing_case_fails_unless_the_report_is_of_an_earlier_suite() {
    let project = Project::new();
    let without = |is_left_out: fn(&Value) -> bool| {
        let mut report = PYTHON_REPORT.clone();
        for case in cases().into_iter().filter(is_left_out) {
            report["cases"].as_object_mut().unwrap().remove(case["name"].as_str().unwrap());
        }
        project.write("r", report)
    };
    without(|case| case["name"] == "named_scalar").finds(
        "parity declarations r",
        1,
        &["case_missing"],
    );
    without(|case| case["name"] == "computed_result").finds(
        "parity declarations r",
        1,
        &["case_missing"],
    );
    without(|case| case["since"].is_string()).finds("parity declarations r", 0, &["cases_not_run"]);
}

#[test]
fn writing_the_suite_again_keeps_the_maintainers_file() {
    let project = Project::new();
    project.write("suite/sdk.go", "mine").write("suite/cases.go", "stale");
    project.finds("parity suite go --out suite", 0, &[]);
    assert_eq!(project.read("suite/sdk.go"), "mine");
    assert_ne!(project.read("suite/cases.go"), "stale");
}

#[test]
fn the_schema_and_the_command_take_the_same_reports() {
    for line in include_str!("golden/v1/declarations.jsonl").lines() {
        let fixture: Value = serde_json::from_str(line).unwrap();
        let (is_good, report) = match fixture.get("accept") {
            Some(report) => (true, report),
            None => (false, &fixture["refuse"]),
        };
        let is_read = Project::new().write("r", report).run("parity declarations r").code != 2;
        assert_eq!((schema().is_valid(report), is_read), (is_good, is_good), "{line}");
    }
}

/// A row of such a table is a case's name, then a part of its spelling in each language.
#[test]
fn the_manuals_tables_of_three_languages_agree_with_the_cases() {
    let (cases, mut rows_checked) = (cases(), 0);
    for (page, text) in crate::docs::pages() {
        for table in text.split("\n\n").filter(|block| block.starts_with('|')) {
            let rows: Vec<Vec<_>> = table.lines().map(|row| row.split(" | ").collect()).collect();
            if !rows[0].contains(&"Python") {
                continue;
            }
            assert_eq!(rows[0], ["| Case", "Rust", "Go", "Python", "Contract |"], "{page:?}");
            for row in &rows[2..] {
                let name = row[0].trim_matches(['|', ' ', '`']);
                let case = cases.iter().find(|case| case["name"] == name).expect(name);
                for (language, cell) in ["rust", "go", "python"].into_iter().zip(&row[1..]) {
                    let code = cell.trim_matches(['`', ' ']).replace("\\|", "|");
                    let parts = case[language].as_object().unwrap();
                    let has_code = |part: &Value| part.as_str().is_some_and(|p| p.contains(&code));
                    let is_spelled = !parts.contains_key("cannot");
                    let agrees =
                        if is_spelled { parts.values().any(has_code) } else { code == "none" };
                    assert!(agrees, "{page:?}: {name} in {language} is not `{code}`");
                }
                let mut contract = case["contract"].as_str().unwrap().replace('_', " ");
                for (language, name) in [("go", "Go"), ("python", "Python")] {
                    if let Some(own) = case[language]["contract"].as_str() {
                        contract += &format!(", {own} in {name}");
                    }
                }
                assert_eq!(json!(row[4].trim_end_matches(" |")), json!(contract), "{name}");
                rows_checked += 1;
            }
        }
    }
    assert!(rows_checked > 15);
}
