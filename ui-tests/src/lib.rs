//! Runs `cargo check` on throwaway programs, for the tests that trybuild cannot express.

#[cfg(doctest)]
mod docs;
#[cfg(all(doctest, released))]
mod released;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use testkit::workspace;

/// The entries of `folder`, sorted.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    entries
}

/// Checks each program as a binary that knows `triggers-core` as `dependency`, and returns each
/// one's errors as rustc renders them.
pub fn errors(
    scratch: &Path,
    dependency: &str,
    programs: &BTreeMap<String, String>,
) -> BTreeMap<String, Vec<String>> {
    let sources = scratch.join("src/bin");
    if sources.exists() {
        fs::remove_dir_all(&sources).unwrap();
    }
    fs::create_dir_all(&sources).unwrap();
    for (name, source) in programs {
        fs::write(sources.join(format!("{name}.rs")), source).unwrap();
    }
    let core = workspace().join("triggers-core");
    let manifest = format!(
        r#"
        package = {{ name = "scratch", edition = "2024" }}
        workspace = {{}}

        [dependencies]
        {dependency} = {{ package = "triggers-core", path = {core:?}, features = ["service"] }}
        anyhow = "1"
        serde = {{ version = "1", features = ["derive"] }}
        serde_json = "1"
        serde_with = {{ version = "3", default-features = false, features = ["macros"] }}
        uuid = "1"
        "#
    );
    fs::write(scratch.join("Cargo.toml"), manifest).unwrap();
    fs::copy(workspace().join("Cargo.lock"), scratch.join("Cargo.lock")).unwrap();

    let output = Command::new(env!("CARGO"))
        .args([
            "check",
            "--offline",
            "--bins",
            "--keep-going",
            "--message-format=json",
            "--target-dir",
        ])
        .arg(scratch.with_file_name("scratch-target"))
        .current_dir(scratch)
        .output()
        .unwrap();

    let mut errors = BTreeMap::<_, Vec<_>>::new();
    for line in String::from_utf8(output.stdout).unwrap().lines() {
        let event: Value = serde_json::from_str(line).unwrap();
        let Some(name) =
            event["target"]["name"].as_str().filter(|name| programs.contains_key(*name))
        else {
            continue;
        };
        let found = errors.entry(name.to_owned()).or_default();
        let text = event["message"]["rendered"].as_str().unwrap_or_default().to_owned();
        // cargo shows an author each distinct error once.
        if event["message"]["level"] == "error" && !found.contains(&text) {
            found.push(text);
        }
    }
    assert_eq!(
        errors.len(),
        programs.len(),
        "cargo did not reach every program:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    errors
}
