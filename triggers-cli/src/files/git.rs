//! Files as a git commit has them.

use std::ffi::OsStr;
use std::io::{BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use anyhow::{Context, Result, bail, ensure};

use super::snapshot::is_listed;
use super::{Snapshot, Source};

/// A git checkout, by its top folder.
pub struct Checkout(pub PathBuf);

impl Checkout {
    /// The checkout around `path`, which need not exist, and `path` within it.
    pub fn around(path: &Path) -> Result<(Self, String)> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(&path);
        let top = Self(folder.to_owned())
            .line(&["rev-parse", "--show-toplevel"])
            .with_context(|| format!("{} is not in a git checkout", path.display()))?;
        let top = Path::new(&top).canonicalize()?;
        let within = folder.canonicalize()?.strip_prefix(&top)?.join(path.strip_prefix(folder)?);
        Ok((Self(top), within.iter().map(OsStr::to_string_lossy).collect::<Vec<_>>().join("/")))
    }

    pub fn commit(&self, reference: &str) -> Result<String> {
        self.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{reference}^{{commit}}")])
            .ok()
            .with_context(|| format!("git has no commit {reference:?} in {}; check the name, and in a shallow CI checkout fetch it first", self.0.display()))
    }

    /// The last commit that changed `path`, if any did.
    pub fn last_change(&self, path: &str) -> Option<String> {
        self.line(&["rev-list", "-1", "HEAD", "--", path]).ok().filter(|commit| !commit.is_empty())
    }

    pub fn origin(&self) -> Option<String> {
        self.line(&["remote", "get-url", "origin"]).ok()
    }

    /// The JSON files under `path`, or the file at `path` by the name "". Empty if it is not there.
    pub fn snapshot(&self, commit: &str, path: &str) -> Result<Snapshot> {
        let listing = self.run(
            &[
                "ls-tree",
                "-r",
                "-z",
                "--name-only",
                commit,
                "--",
                if path.is_empty() { "." } else { path },
            ],
            "",
        )?;
        let listing = String::from_utf8_lossy(&listing);
        let files = listing
            .split_terminator('\0')
            .filter_map(|file| Some((file.strip_prefix(path)?.trim_start_matches('/'), file)));
        let files: Vec<_> =
            files.filter(|(name, _)| name.is_empty() || is_listed(name, &["json"])).collect();

        let requests: String = files.iter().map(|(_, file)| format!("{commit}:{file}\n")).collect();
        ensure!(
            requests.lines().count() == files.len(),
            "a file under {path} has a line break in its name; rename it"
        );
        let output = self.run(
            &["cat-file", "--batch=%(objecttype) %(objectsize)", "--follow-symlinks"],
            &requests,
        )?;
        let mut output = &output[..];
        let read = |&(name, file): &(&str, &str)| {
            let (mut header, label) = (String::new(), format!("{commit:.12}:{file}"));
            output.read_line(&mut header)?;
            let size: usize = header
                .trim_end()
                .strip_prefix("blob ")
                .with_context(|| format!("git has no file's content at {label}"))?
                .parse()?;
            let mut bytes = vec![0; size + "\n".len()];
            output.read_exact(&mut bytes)?;
            Ok((name.to_owned(), Source::new(label, &bytes[..size])?))
        };
        files.iter().map(read).collect()
    }

    fn line(&self, arguments: &[&str]) -> Result<String> {
        Ok(String::from_utf8(self.run(arguments, "")?)?.trim_end_matches('\n').to_owned())
    }

    fn run(&self, arguments: &[&str], input: &str) -> Result<Vec<u8>> {
        let mut git = Command::new("git");
        git.arg("--literal-pathspecs")
            .args(arguments)
            .current_dir(&self.0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        // A git hook sets these for its own repository, which may not be this one.
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        let mut child = git.spawn().context("cannot run git; put it on PATH")?;
        let mut stdin = child.stdin.take().expect("it is piped");
        let output = thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            child.wait_with_output()
        })?;
        if !output.status.success() {
            bail!("git says: {}", String::from_utf8_lossy(&output.stderr).trim_end());
        }
        Ok(output.stdout)
    }
}
