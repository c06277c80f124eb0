//! Every refusal has its code on its line, its text is pinned, and every code is in the manual.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use testkit::workspace;
use triggers_core::testing::{assert_refused, compile_errors};
use ui_tests::{cases, entries, write_program};

const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

/// `scripts/test-other-compiler` runs this with a second rustc too.
#[test]
fn every_case_fails_with_its_marked_codes() {
    assert_refused("cases");
}

/// Another compiler frames our messages differently, so this needs the one that recorded them.
#[test]
fn every_case_fails_with_its_recorded_text() {
    let version = testkit::stdout(std::process::Command::new("rustc").arg("-V"));
    if version.starts_with("rustc 1.95.") {
        trybuild::TestCases::new().compile_fail("cases/*/*.rs");
    } else {
        assert!(std::env::var_os("CI").is_none(), "CI must have Rust 1.95, and has {version}");
        // Straight to the stream, which the test harness does not hide.
        let notice = b"note: the refusals' exact text is checked only on Rust 1.95\n";
        std::io::Write::write_all(&mut std::io::stderr(), notice).unwrap();
    }
}

#[test]
fn a_refusal_gives_its_code_and_advice_and_shows_nothing_of_ours() {
    for case in cases().iter().filter(|case| case.is_of_one_code() && !case.is_a_panic()) {
        let errors: Vec<_> = case.stderr.lines().filter(|line| line.starts_with("error")).collect();
        let code = format!(": [{}] ", case.folder);
        assert!(errors.iter().all(|error| error.contains(&code)), "{}", case.name);
        assert!(case.advice().len() >= errors.len().max(1), "{}", case.name);
    }
    for case in cases().iter().filter(|case| case.folder != "handler" && !case.is_a_panic()) {
        for word in ["panic", "evaluation", "__private", "__lookups", "_::", "$RUST", "warning"] {
            assert!(!case.stderr.contains(word), "{} says {word:?}", case.name);
        }
        let may_cite_us = case.folder == "traits";
        assert!(may_cite_us || !case.stderr.contains("$WORKSPACE"), "{} cites us", case.name);
    }
}

/// The text of every file under `folder`, which is relative to the workspace.
fn sources(folder: &Path) -> String {
    let read = |entry: PathBuf| {
        if entry.is_dir() { sources(&entry) } else { fs::read_to_string(entry).unwrap() }
    };
    entries(&workspace().join(folder)).into_iter().map(read).collect()
}

/// The codes that the two crates' sources can raise at compile time.
fn codes_in_source() -> BTreeSet<String> {
    let macros: String = sources("triggers-derive/src".as_ref()).split_whitespace().collect();
    let calls = macros.split("Refusal::new(\"").skip(1).map(|rest| rest.split('"').next());

    let folders = ["triggers-core/src/declare/rules", "triggers-core/src/service_trait"];
    let rules = folders.map(|folder| sources(folder.as_ref())).concat();
    let messages = rules.split("\"[").skip(1).map(|rest| rest.split(']').next());
    calls.chain(messages).map(|code| code.unwrap().to_owned()).collect()
}

fn page(name: &str) -> String {
    fs::read_to_string(workspace().join(name)).unwrap()
}

/// The sections of docs/refusals.md whose heading is a code.
fn documented(page: &str) -> BTreeMap<String, &str> {
    let sections =
        page.split("\n## ").filter_map(|section| section.strip_prefix('`')?.split_once('`'));
    sections.map(|(code, text)| (code.to_owned(), text)).collect()
}

#[test]
fn every_code_has_cases_and_an_entry_in_the_docs() {
    let codes = codes_in_source();
    let cases = cases().into_iter().filter(|case| case.is_of_one_code());
    assert_eq!(codes, cases.map(|case| case.folder).collect());
    assert_eq!(codes, documented(&page("docs/refusals.md")).into_keys().collect());
}

/// The body of each block in `text` that is fenced as `language`.
fn blocks<'a>(text: &'a str, language: &str) -> Vec<&'a str> {
    let opening = format!("```{language}\n");
    text.split(&opening).skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

/// rustdoc shows that these examples fail; this shows that they fail for the stated reason.
#[test]
fn failing_examples_in_the_docs_give_the_error_that_they_claim() {
    let (refusals, readme) = (page("docs/refusals.md"), page("README.md"));
    let (mut files, mut claims) = (Vec::new(), Vec::new());
    for (code, section) in documented(&refusals) {
        assert!(!blocks(section, "rust").is_empty(), "`{code}` shows no fix");
        let example = blocks(section, "rust,compile_fail")[0];
        files.push(write_program(SCRATCH, &format!("docs/{code}.rs"), example));
        claims.push(vec![format!("[{code}]")]);
    }
    files.push(write_program(SCRATCH, "docs/readme.rs", blocks(&readme, "rust,compile_fail")[0]));
    let quoted = blocks(&readme, "text")[0].lines().filter(|line| !line.contains("-->"));
    claims.push(quoted.map(str::to_owned).collect());

    for (errors, claim) in compile_errors(&files).unwrap().iter().zip(claims) {
        let [error] = &errors[..] else { panic!("{claim:?} has the errors {errors:#?}") };
        for line in claim {
            assert!(error.rendered.contains(&line), "{line}\nis not in\n{}", error.rendered);
        }
    }
}
