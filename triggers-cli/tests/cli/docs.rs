//! Runs the manual's `console` blocks, and checks that it explains every code.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use testkit::{Peer, Process, Server, workspace};

use crate::{Output, Project, TRIGGERS};

fn files(folder: &str) -> impl Iterator<Item = (PathBuf, String)> {
    let files = walkdir::WalkDir::new(workspace().join(folder))
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.is_file());
    files.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

pub fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    files("docs").chain(files("README.md"))
}

/// Hides times, which are the numbers with two decimals.
fn without_times(text: &str) -> Vec<String> {
    let is_time = |word: &str| word.parse::<f64>().is_ok() && word.contains('.');
    text.trim_end()
        .split(' ')
        .map(|word| if is_time(word) { "TIME" } else { word }.to_owned())
        .collect()
}

#[test]
fn each_console_block_shows_what_its_commands_print() {
    let path = format!(
        "{}:{}",
        Path::new(TRIGGERS).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut commands_run = 0;
    for (page, text) in pages() {
        let (mut project, mut server, mut services) =
            (Project::new().with("PATH", &path), None, Vec::new());
        std::os::unix::fs::symlink(workspace().join("examples"), project.path("examples")).unwrap();
        let blocks =
            text.split("```console").skip(1).map(|block| block.split("```").next().unwrap());
        for step in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
            let example = command
                .strip_prefix("cargo run -q --example ")
                .and_then(|rest| rest.strip_suffix(" -- --serve nats://127.0.0.1:4222 &"));
            // The manual's server is on the default port, and a test's must be on a free one.
            if command == "nats-server --addr 127.0.0.1 &" {
                project = project.with("NATS_URL", server.insert(Server::start()).url());
            } else if let Some(example) = example {
                services.push(Process::serving(
                    &mut Peer::Rust.command(example),
                    &server.as_ref().unwrap().url(),
                ));
            } else {
                assert!(
                    server.is_some() || !(command.contains(" call ") || command.contains(" live "))
                );
                let output = Output::of(project.command("bash").args(["-c", command]));
                let printed = output.stdout + &output.stderr;
                assert!(
                    without_times(&printed) == without_times(expected),
                    "{}: `{command}` printed:\n{printed}",
                    page.display()
                );
                commands_run += 1;
            }
        }
    }
    assert!(commands_run >= 6);
}

/// A code is a snake_case literal with a `_`, where a finding, a violation or a rule is made.
#[test]
fn the_manual_has_every_code_of_a_finding() {
    let makers = r"Finding::error\(|Violation::new\(|Severity::\w+,|\b(add|error)\(|at_id\(\w+,";
    let others = r"=> \{?\s*\(|[A-Z_]{5}:|let code = .*\{";
    let code = Regex::new(&format!(r#"(?:{makers}|{others})\s*"([a-z]+_[a-z_]+)""#)).unwrap();
    let mut codes = BTreeSet::new();
    for (_, source) in ["triggers-cli/src", "triggers-core/src"].into_iter().flat_map(files) {
        codes.extend(code.captures_iter(&source).map(|found| found[2].to_owned()));
    }
    for known in ["lookup_param_repeated", "layer_unused", "duplicate_wire_name", "case_missing"] {
        assert!(codes.contains(known), "the search misses {known}");
    }
    let manual: String = files("docs").map(|(_, text)| text).collect();
    codes.retain(|code| !manual.contains(&format!("`{code}`")));
    assert!(codes.is_empty(), "docs/ does not explain {codes:?}");
}
