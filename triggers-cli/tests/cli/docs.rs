//! Runs the manual's `console` blocks, and checks that it explains every code.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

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

#[test]
fn the_manual_has_every_code_of_a_finding() {
    let manual: String = files("docs").map(|(_, text)| text).collect();
    let mut codes = BTreeSet::new();
    for (_, source) in ["triggers-cli/src", "triggers-core/src/flow", "triggers-core/src/binding"]
        .into_iter()
        .flat_map(files)
    {
        let is_code = |text: &&str| {
            text.contains('_')
                && text.starts_with(char::is_lowercase)
                && text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
        };
        let source = source.split_whitespace().collect::<String>();
        for start in
            ["Finding::error(\"", "Severity::Warning,\"", "Severity::Error,\"", "code:\"", "=>(\""]
        {
            codes.extend(
                source
                    .split(start)
                    .skip(1)
                    .filter_map(|rest| rest.split('"').next())
                    .filter(is_code)
                    .map(str::to_owned),
            );
        }
    }
    let rules = include_str!("../../src/diff/rules.rs").split_once("\nrules! {").unwrap().1;
    codes.extend(rules.lines().filter_map(|line| line.split('"').nth(1)).map(str::to_owned));
    assert!(codes.len() > 60, "{codes:?}");
    codes.retain(|code| !manual.contains(&format!("`{code}`")));
    assert!(codes.is_empty(), "docs/ does not explain {codes:?}");
}
