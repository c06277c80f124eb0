//! The declaration suite, on all three SDKs and on peers that are broken on purpose.

use std::fs;

use serde_json::{Value, json};
use testkit::{stdout, workspace};

use crate::{Project, findings};

/// Writes the suite beside a copy of the peer, changes the peer by `edit`, and gives the report.
fn report_of(language: &str, edit: Option<(&str, &str, &str)>) -> String {
    let project = Project::new();
    project.finds(&format!("parity suite {language} --out sdk/suite"), 0, &[]);
    match language {
        "go" => project.add_go_sdk("sdk"),
        "python" => project.add_python_sdk("sdk/suite"),
        _ => project.add_rust_sdk("sdk/suite"),
    }
    if let Some((file, from, to)) = edit {
        assert!(project.read(file).contains(from), "{file} has no `{from}`");
        project.write(file, project.read(file).replace(from, to));
    }
    match language {
        "go" => stdout(project.go("sdk/suite").args(["run", "."])),
        "python" => stdout(project.python("sdk/suite").arg("run.py")),
        _ => stdout(project.cargo("sdk/suite").arg("run")),
    }
}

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
        let report: Value = serde_json::from_str(&report_of(language, None)).unwrap();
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

/// The findings for a broken peer, each as its code and its case.
fn failures(language: &str, file: &str, from: &str, to: &str) -> Vec<String> {
    let project = Project::new();
    project.write("report", report_of(language, Some((file, from, to))));
    let (_, report) = project.report("parity declarations report");
    let named = |finding: &Value| format!("{} {}", finding["code"], finding["case"]);
    findings(&report).iter().map(|finding| named(finding).replace('"', "")).collect()
}

#[test]
fn a_peer_that_is_broken_in_any_kind_of_rule_fails() {
    for (from, to, expected) in [
        ("field.serialization_alias or name", "name", "fields_differ name_given_to_a_param"),
        ("not SNAKE_CASE.fullmatch(name)", "False", "wrongly_accepted name_not_snake_case"),
        ("alias != field.serial", "alias == 0 != field.serial", "wrongly_accepted param_read_by"),
        ("if not field.exclude", "if True", "fields_differ skipped_result"),
        (r#"float: "double""#, r#"float: "int""#, "fields_differ four_param_types"),
        (r#"raise RegistrationError(f"{name} is not a"#, r#"return "int" or (f""#, "list_param"),
        ("if not fields:", "if False:", "wrongly_accepted no_result_fields"),
        (r#"not declared.get("required") or "#, "", "wrongly_accepted param_with_a_default"),
        (r#"options.get("required") is True"#, "False", "wrongly_refused param_forced_required"),
        (r#"== "forbid""#, "== 0", "wrongly_accepted unknown_keys_forbidden"),
        ("not is_optional and", "False and", "wrongly_accepted nullable_result"),
        ("declared != actual and", "False and", "wrongly_accepted bool_declared_string"),
        ("<= NUMBERS", "<= set()", "wrongly_refused int_declared_double"),
    ] {
        let found = failures("python", "sdk/suite/triggers/declare.py", from, to);
        assert!(found.iter().any(|found| found.contains(expected)), "`{from}`: {found:?}");
    }
}

#[test]
fn a_panic_or_an_exception_in_one_case_does_not_stop_the_rest() {
    let crash =
        ["refusal_not_quiet no_result_fields", "refusal_not_quiet only_skipped_result_fields"];
    let (file, refusal) = ("sdk/declare.go", r#"return nil, errors.New("the result"#);
    assert_eq!(failures("go", file, refusal, r#"panic("the result"#), crash);
    let (file, refusal) = ("sdk/suite/triggers/declare.py", r#"RegistrationError("the result"#);
    assert_eq!(failures("python", file, refusal, r#"SystemExit("the result"#), crash);
}

#[test]
fn a_missing_case_fails_and_so_do_misspelled_keys() {
    let mut report: Value = serde_json::from_str(&report_of("python", None)).unwrap();
    report["cases"].as_object_mut().unwrap().remove("named_scalar");
    let case = &mut report["cases"]["no_params"];
    *case = case.to_string().replace("result_fields", "resultFields").parse().unwrap();
    let project = Project::new();
    project.write("r", report).finds(
        "parity declarations r",
        1,
        &["case_missing", "fields_differ"],
    );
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
                let mut contract = case["contract"].as_str().unwrap().to_owned();
                if let Some(own) = case["go"]["contract"].as_str() {
                    contract += &format!(", {own} in Go");
                }
                assert_eq!(json!(row[4].trim_end_matches(" |")), json!(contract), "{name}");
                rows_checked += 1;
            }
        }
    }
    assert!(rows_checked > 15);
}
