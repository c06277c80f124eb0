//! Runs programs in each language, against this SDK or a copy of a peer.

use std::fs;
use std::process::Command;

use testkit::{cargo_in, go_in, tool, workspace};

use crate::Project;

impl Project {
    /// Copies the files of a folder of this repository, but not its subfolders.
    pub fn copy(&self, from: &str, to: &str) {
        for entry in fs::read_dir(workspace().join(from)).unwrap() {
            let path = entry.unwrap().path();
            if path.is_file() {
                let name = path.file_name().unwrap().to_str().unwrap();
                self.write(&format!("{to}/{name}"), fs::read_to_string(&path).unwrap());
            }
        }
    }

    /// Replaces each piece of text wherever it is under `folder`. Each must be there.
    pub fn replace_in(&self, folder: &str, replacements: &[(&str, &str)]) {
        for (from, to) in replacements {
            let mut is_found = false;
            for entry in walkdir::WalkDir::new(self.path(folder)) {
                let path = entry.unwrap().into_path();
                if path.is_file() {
                    let text = fs::read_to_string(&path).unwrap();
                    if text.contains(from) {
                        fs::write(path, text.replace(from, to)).unwrap();
                        is_found = true;
                    }
                }
            }
            assert!(is_found, "{folder} has no `{from}`");
        }
    }

    /// Makes `folder` a Go module that holds the peer's SDK.
    pub fn add_go_sdk(&self, folder: &str) {
        self.copy("examples/peers/go", folder);
    }

    /// Lets scripts in `folder` import the peer's SDK.
    pub fn add_python_sdk(&self, folder: &str) {
        self.copy("examples/peers/python/triggers", &format!("{folder}/triggers"));
    }

    /// Points the package in `folder` at this checkout, with the versions that it locks.
    pub fn add_rust_sdk(&self, folder: &str) {
        let (path, core) = (format!("{folder}/Cargo.toml"), workspace().join("triggers-core"));
        let patch = format!("\n[patch.crates-io]\ntriggers-core.path = {core:?}\n");
        self.write(&path, self.read(&path) + &patch);
        fs::copy(workspace().join("Cargo.lock"), self.path(folder).join("Cargo.lock")).unwrap();
    }

    pub fn go(&self, folder: &str) -> Command {
        go_in(self.path(folder))
    }

    pub fn python(&self, folder: &str) -> Command {
        let mut python = Command::new(tool("python"));
        python.current_dir(self.path(folder));
        python
    }

    pub fn cargo(&self, folder: &str) -> Command {
        cargo_in(self.path(folder))
    }
}
