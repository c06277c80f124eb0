//! Every refusal's text is pinned, and every code has cases and an entry in the docs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use testkit::workspace;
use ui_tests::{entries, errors};

/// The compiler that recorded the `.stderr` files. Others frame our messages differently.
const RECORDED_WITH: &str = "rustc 1.95.";

/// Case folders that are not named after a code.
const OTHER_FOLDERS: [&str; 3] = ["handler", "several", "traits"];

fn cases() -> Vec<PathBuf> {
    let files = entries(Path::new("cases")).into_iter().flat_map(|folder| entries(&folder));
    files.filter(|file| file.extension().is_some_and(|extension| extension == "rs")).collect()
}

fn folder(case: &Path) -> &str {
    case.parent().unwrap().file_name().unwrap().to_str().unwrap()
}

fn snapshot(case: &Path) -> String {
    fs::read_to_string(case.with_extension("stderr")).unwrap()
}

/// Our own words in each error of a snapshot: its first line, and the fix below it.
fn messages(snapshot: &str) -> Vec<Vec<&str>> {
    let mut messages = Vec::<Vec<_>>::new();
    for line in snapshot.lines() {
        if let Some((_, message)) = line.split_once(": ").filter(|_| line.starts_with("error")) {
            messages.push(vec![message.trim_start_matches("evaluation panicked: ")]);
        } else if line.starts_with(' ') && line.trim_start().starts_with("help: ") {
            messages.last_mut().unwrap().push(line.trim_start());
        }
    }
    messages
}

fn code(message: &str) -> Option<&str> {
    let (code, _) = message.strip_prefix('[')?.split_once(']')?;
    code.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_').then_some(code)
}

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

#[test]
fn every_case_fails_with_its_recorded_text() {
    let version =
        String::from_utf8(Command::new("rustc").arg("-V").output().unwrap().stdout).unwrap();
    if version.starts_with(RECORDED_WITH) {
        trybuild::TestCases::new().compile_fail("cases/*/*.rs");
    }

    // On any compiler: the same errors in our own words, whatever rustc puts around them.
    let name = |case: &Path| format!("{}-{}", folder(case), case.file_stem().unwrap().display());
    let programs =
        cases().iter().map(|case| (name(case), fs::read_to_string(case).unwrap())).collect();
    let found = errors(&scratch("cases"), "triggers-core", &programs);
    for case in cases() {
        let (snapshot, found) = (snapshot(&case), &found[&name(&case)]);
        let expected = messages(&snapshot);
        assert_eq!(found.len(), expected.len(), "{}:\n{}", case.display(), found.concat());
        for lines in expected {
            let is_shown = found.iter().any(|error| lines.iter().all(|line| error.contains(line)));
            assert!(is_shown, "{} lacks {lines:?}:\n{}", case.display(), found.concat());
        }
    }
}

#[test]
fn a_case_in_a_codes_folder_gives_that_code_and_a_fix_and_nothing_else() {
    for case in cases().iter().filter(|case| !OTHER_FOLDERS.contains(&folder(case))) {
        let snapshot = snapshot(case);
        let messages = messages(&snapshot);
        assert!(!messages.is_empty(), "{}", case.display());
        for lines in messages {
            assert_eq!(
                (code(lines[0]), lines.len()),
                (Some(folder(case)), 2),
                "{}",
                case.display()
            );
        }
        assert!(
            !snapshot.contains("$RUST") && !snapshot.contains("$WORKSPACE"),
            "{} cites a library",
            case.display()
        );
    }
}

/// The codes that the two crates' sources can raise.
fn codes_in_source() -> BTreeSet<String> {
    let read = |path: &Path| fs::read_to_string(path).unwrap();
    let derive = ["check", "parse"]
        .iter()
        .flat_map(|folder| entries(&workspace().join("triggers-derive/src").join(folder)));
    let mut codes = BTreeSet::new();
    for source in derive.map(|file| read(&file).split_whitespace().collect::<String>()) {
        for opening in ["Refusal::new(\"", "Option,\""] {
            codes.extend(
                source
                    .split(opening)
                    .skip(1)
                    .map(|rest| rest.split('"').next().unwrap().to_owned()),
            );
        }
    }
    let judge = read(&workspace().join("triggers-core/src/private/judge.rs"));
    codes.extend(judge.split('"').filter_map(code).map(str::to_owned));
    codes
}

fn refusals_page() -> String {
    fs::read_to_string(workspace().join("docs/refusals.md")).unwrap()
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
    let folders = cases()
        .iter()
        .map(|case| folder(case).to_owned())
        .filter(|name| !OTHER_FOLDERS.contains(&name.as_str()))
        .collect();
    assert_eq!(codes, folders);
    assert_eq!(codes, documented(&refusals_page()).into_keys().collect());
}

/// The body of each block in `text` that is fenced as `language`.
fn blocks<'a>(text: &'a str, language: &str) -> Vec<&'a str> {
    text.split(&format!("```{language}\n"))
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        .collect()
}

/// rustdoc shows that these examples fail; this shows that they fail for the stated reason.
#[test]
fn failing_examples_in_the_docs_give_the_error_that_they_claim() {
    let (page, readme) =
        (refusals_page(), fs::read_to_string(workspace().join("README.md")).unwrap());
    let mut examples = BTreeMap::new();
    for (code, section) in documented(&page) {
        assert!(!blocks(section, "rust").is_empty(), "`{code}` shows no fix");
        examples
            .insert(code.clone(), (blocks(section, "rust,compile_fail")[0], format!("[{code}]")));
    }
    let quoted = messages(blocks(&readme, "text")[0]).concat().join(" ");
    examples.insert("readme".to_owned(), (blocks(&readme, "rust,compile_fail")[0], quoted));

    let programs = examples
        .iter()
        .map(|(name, (source, _))| (name.clone(), format!("{source}\nfn main() {{}}")))
        .collect();
    for (name, found) in errors(&scratch("docs"), "triggers-core", &programs) {
        assert_eq!(found.len(), 1, "{name}: {}", found.concat());
        let words = found[0].split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(words.contains(&examples[&name].1), "{name}: {}", found[0]);
    }
}

#[test]
fn a_renamed_crate_needs_only_the_crate_option() {
    let program = |attribute: &str| {
        format!(
            "#[derive(sdk::LookupScalar)] {attribute} pub struct Id(#[manifest(display)] u64);
             #[derive(sdk::LookupScalar)] {attribute} pub enum Tier {{ Free }}
             #[derive(sdk::LookupParams, sdk::LookupResult)] {attribute}
             pub struct Both {{ id: Id, tier: Tier, #[manifest(type = \"int\")] score: f64 }}
             fn main() {{}}"
        )
    };
    let programs = [
        ("with".to_owned(), program(r#"#[manifest(crate = "sdk")]"#)),
        ("without".to_owned(), program("")),
    ];
    let found = errors(&scratch("renamed"), "sdk", &programs.into());
    assert_eq!(found["with"], [""; 0]);
    assert!(found["without"][0].contains("triggers_core"));
}
