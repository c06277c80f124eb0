//! What all commands share: formats, help and completions.

use serde_json::json;

use crate::{BROKEN, PRESENCE, Project, findings};

#[test]
fn a_habit_that_json_does_not_allow_is_named() {
    for (text, advice) in [
        ("// mine\n{}", "no comments"),
        ("{\n  /* mine */ }", "no comments"),
        ("```json\n{}\n```", "Markdown fence"),
        ("{'a': 1}", "double quotes"),
        (r#"{"minimum": NaN}"#, "no `NaN`"),
    ] {
        Project::new().write("a.json", text).cannot("diff a.json a.json", advice);
    }
    let unquoted_key = Project::new().write("a.json", "{Name: 1}").run("diff a.json a.json");
    assert!(unquoted_key.code == 2 && !unquoted_key.stderr.contains("NaN"));
}

#[test]
fn github_gets_one_annotation_a_finding_with_its_location_in_the_message() {
    let project = Project::new();
    project.write("m.json", PRESENCE).write("a,b:100%.yaml", BROKEN);
    let output = project.run("flow check ./a,b:100%.yaml --manifest m.json --format github");
    let expected = concat!(
        "::error file=a%2Cb%3A100%25.yaml,line=11,col=7,title=lookup_param_undeclared::",
        "a,b:100%25.yaml:11:7: ",
        r#"lookup "presence" does not declare a param named "tenantid""#,
        r#"%0Ahelp: did you mean "tenant_id"?"#,
    );
    assert_eq!(
        (output.code, output.stdout.lines().count(), output.stdout.lines().nth(1)),
        (1, 4, Some(expected))
    );
}

#[test]
fn a_users_text_stays_text_in_every_format() {
    let text = "::error::x\n::stop-commands::y\r##[error]%0A\u{1b}[2J\u{9b}\u{202e}";
    let project = Project::new();
    let flow = json!({
        "nodes": [
            {"id": text, "kind": "source", "fields": {text: "int"}, text: 1},
            {"id": "n", "kind": "action"},
        ],
        "edges": [{"source": text, "target": "n"}],
    });
    project
        .write("f.json", flow.to_string().replace('\u{9b}', "\\u009b"))
        .write("old.json", json!({"properties": {text: {}}}))
        .write("new.json", "{}");

    for command in [
        "flow check f.json",
        "flow fields f.json n",
        "diff old.json new.json",
        "diff old.json gone\n::error::x",
    ] {
        for format in ["text", "json", "github"] {
            let output = project.run(&format!("{command} --format {format}"));
            let all = format!("{}{}", output.stdout, output.stderr);
            assert!(
                all.contains("error::x") && !all.contains(['\x1b', '\r', '\u{9b}', '\u{202e}']),
                "{all}"
            );
            for line in all.lines() {
                let is_ours = format == "github"
                    && ["::error file=", "::error title=", "::warning file=", "::notice title="]
                        .iter()
                        .any(|start| line.starts_with(start));
                assert!(
                    is_ours || !(line.trim_start().starts_with("::") || line.contains("##[")),
                    "{line}"
                );
                assert!(!is_ours || !line.contains("]%0A\\u"), "{line}");
            }
        }
    }
    assert_eq!(project.report("flow fields f.json n").1["fields"][0]["name"], text);
}

#[test]
fn a_failure_is_a_json_finding_too() {
    let report = Project::new().finds("diff a b", 2, &["cannot_run"]);
    assert_eq!(findings(&report)[0]["severity"], "error");
    assert!(findings(&report)[0]["message"].as_str().unwrap().starts_with("cannot read a"));
}

#[test]
fn every_help_has_an_example_and_no_password() {
    let project = Project::new().with("NATS_URL", "nats://me:hunter2@127.0.0.1");
    for command in [
        "",
        "call",
        "flow check",
        "flow fields",
        "diff",
        "schemas check",
        "schemas update",
        "schemas check-upstream",
        "parity manifests",
        "parity live",
        "completions",
    ] {
        let help = project.run(format!("{command} --help").trim()).stdout;
        assert!(help.contains("Example") && !help.contains("hunter2"), "{help}");
    }
    assert!(project.run("call --help").stdout.contains("may write"));
}

#[test]
fn bash_completes_a_subcommand() {
    let project = Project::new();
    project.write("complete.bash", project.run("completions bash").stdout);
    let script = r#"source complete.bash; COMP_WORDS=(triggers par); COMP_CWORD=1
        _triggers triggers par triggers; echo "$COMPREPLY""#;
    assert_eq!(testkit::stdout(project.command("bash").args(["-c", script])), "parity\n");
}

#[test]
fn a_null_in_a_manifest_is_not_called_a_missing_key() {
    let project = Project::new();
    for (written, faulty, words) in [
        (r#""name": "presence""#, r#""name": null"#, "the key `name` is null; give it a string"),
        (r#""name": "player_id""#, r#""name": null"#, "the key `name` is null"),
        (r#""type": "bool""#, r#""type": null"#, "the key `type` is null"),
        (r#""name": "presence","#, "", "the key `name` is missing"),
    ] {
        project.write("m", PRESENCE.replace(written, faulty)).cannot("generate go m", words);
    }
}
