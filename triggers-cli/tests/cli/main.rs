//! The command, run as its users run it, in a folder of its own.

mod call;
mod declarations;
mod diff_details;
mod diff_drafts;
mod diff_git;
mod diff_manifests;
mod diff_models;
mod diff_moves;
mod diff_properties;
mod diff_schemas;
mod docs;
mod flow;
mod generate;
mod languages;
mod output;
mod parity;
mod schemas;
mod schemas_safety;
mod wire_names;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const TRIGGERS: &str = env!("CARGO_BIN_EXE_triggers");
const PRESENCE: &str = include_str!("../../../examples/presence.manifest.json");
const LOGIN: &str = include_str!("../../../examples/flows/login.yaml");
const BROKEN: &str = include_str!("../../../examples/flows/broken.yaml");

struct Project {
    folder: TempDir,
    vars: Vec<(&'static str, String)>,
}

#[derive(Debug)]
struct Output {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Project {
    fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), vars: Vec::new() }
    }

    fn with(mut self, variable: &'static str, value: impl ToString) -> Self {
        self.vars.push((variable, value.to_string()));
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, content: impl ToString) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content.to_string()).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A program that sees none of this machine's settings.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.folder.path())
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap());
        command
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CEILING_DIRECTORIES", self.folder.path().parent().unwrap())
            .envs(self.vars.clone());
        command
    }

    /// Commits all that is in `folder`, which becomes a repository if it is none. Gives the commit.
    fn commit(&self, folder: &str) -> String {
        let git = |arguments: &str| {
            testkit::stdout(
                self.command("git")
                    .args(["-C", folder, "-c", "user.name=test", "-c", "user.email=test@invalid"])
                    .args(arguments.split(' ')),
            )
        };
        for arguments in
            ["init --initial-branch=main", "add --all", "commit --allow-empty --message=test"]
        {
            git(arguments);
        }
        git("rev-parse HEAD").trim().to_owned()
    }

    /// The arguments have spaces between them.
    fn run(&self, arguments: &str) -> Output {
        Output::of(self.command(TRIGGERS).args(arguments.split(' ')))
    }

    /// The exit code and the JSON report.
    fn report(&self, arguments: &str) -> (i32, Value) {
        let output = self.run(&format!("{arguments} --format json"));
        (output.code, serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{output:?}")))
    }

    /// Asserts the exit code, and each finding's id or else its code, in any order.
    #[track_caller]
    fn finds(&self, arguments: &str, code: i32, expected: &[&str]) -> Value {
        let (exit, report) = self.report(arguments);
        let mut expected = expected.to_vec();
        expected.sort_unstable();
        assert_eq!((exit, ids(&report)), (code, expected), "{report:#}");
        report
    }

    /// Asserts that the job could not be done, for a reason with these words in it.
    #[track_caller]
    fn cannot(&self, arguments: &str, words: &str) {
        let output = self.run(arguments);
        assert!(output.code == 2 && output.stderr.contains(words), "{output:#?}");
    }
}

impl Output {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

fn findings(report: &Value) -> &[Value] {
    report["findings"].as_array().unwrap()
}

fn ids(report: &Value) -> Vec<&str> {
    let mut ids: Vec<_> = findings(report)
        .iter()
        .map(|finding| finding["id"].as_str().or(finding["code"].as_str()).unwrap())
        .collect();
    ids.sort_unstable();
    ids
}
