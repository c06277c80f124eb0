//! Files as a git commit has them.

use std::ffi::OsStr;
use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use anyhow::{Context, Result, bail, ensure};

use super::snapshot::{has_extension, is_hidden};
use super::{Snapshot, Source};

const MAX_LINKS: usize = 8;

/// A git checkout, by its top folder.
pub struct Checkout(pub PathBuf);

impl Checkout {
    /// The checkout around `path`, which need not exist, and `path` within it. Links within the
    /// checkout are left for git to follow, since a commit may have had them point elsewhere.
    pub fn around(path: &Path) -> Result<(Self, String)> {
        let path = std::path::absolute(path)?;
        let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(&path);
        let top = Self(folder.to_owned())
            .line(&["rev-parse", "--show-toplevel"])
            .with_context(|| format!("{} is not in a git checkout", path.display()))?;
        let top = Path::new(&top).canonicalize()?;
        let is_top = |folder: &&Path| folder.canonicalize().is_ok_and(|folder| folder == top);
        let within = match path.ancestors().find(is_top).and_then(|top| path.strip_prefix(top).ok())
        {
            Some(within) if !within.iter().any(|part| part == "..") => within.to_owned(),
            _ => folder.canonicalize()?.strip_prefix(&top)?.join(path.strip_prefix(folder)?),
        };
        Ok((Self(top), within.iter().map(OsStr::to_string_lossy).collect::<Vec<_>>().join("/")))
    }

    pub fn commit(&self, reference: &str) -> Result<String> {
        self.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{reference}^{{commit}}")])
            .ok()
            .with_context(|| format!("git has no commit {reference:?} in {}; check the name, and in a shallow CI checkout fetch it first", self.0.display()))
    }

    /// The last few commits that changed `path`, newest first.
    pub fn last_changes(&self, path: &str, count: usize) -> Vec<String> {
        let commits =
            self.line(&["rev-list", &format!("-{count}"), "HEAD", "--", path]).unwrap_or_default();
        commits.lines().map(str::to_owned).collect()
    }

    pub fn origin(&self) -> Option<String> {
        self.line(&["remote", "get-url", "origin"]).ok()
    }

    /// The JSON files under `path`, or the file at `path` by the name "". Empty if it is not there.
    pub fn snapshot(&self, commit: &str, path: &str) -> Result<Snapshot> {
        let label = |name: &str| format!("{commit:.12}:{}", join(path, name));
        let mut blobs = Vec::new();
        let mut pending = vec![(String::new(), 0)];
        while let Some((name, links)) = pending.pop() {
            ensure!(
                links <= MAX_LINKS && !label(&name).contains('\n'),
                "{} is a loop of links, or has a line break in its name",
                label(&name)
            );
            let found = self.run(
                &["cat-file", "--batch-check=%(objecttype) %(objectname)", "--follow-symlinks"],
                &format!("{commit}:{}\n", join(path, &name)),
            )?;
            match String::from_utf8_lossy(&found).trim_end().split_once(' ') {
                Some(("blob", id)) => blobs.push((name, id.to_owned())),
                Some(("tree", id)) => {
                    for entry in
                        String::from_utf8_lossy(&self.run(&["ls-tree", "-r", "-z", id], "")?)
                            .split_terminator('\0')
                    {
                        let (head, file) =
                            entry.split_once('\t').context("git's listing cannot be read")?;
                        match (head.split(' ').collect::<Vec<_>>().as_slice(), join(&name, file)) {
                            (_, name) if is_hidden(&name) => {}
                            (["120000", ..], name) => pending.push((name, links + 1)),
                            ([_, "blob", id], name) => blobs.push((name, (*id).to_owned())),
                            (_, name) => bail!(
                                "{} is a submodule; compare a path inside it, or beside it",
                                label(&name)
                            ),
                        }
                    }
                }
                Some(("symlink", _)) => {
                    bail!("{} is a link out of the checkout, so git does not have it", label(&name))
                }
                _ => {}
            }
        }
        blobs.retain(|(name, _)| name.is_empty() || has_extension(name, &["json"]));

        let output = self.run(
            &["cat-file", "--batch=%(objectsize)"],
            &blobs.iter().map(|(_, id)| format!("{id}\n")).collect::<String>(),
        )?;
        let mut output = &output[..];
        let read = |(name, _): (String, String)| {
            let mut size = String::new();
            output.read_line(&mut size)?;
            let bytes = output
                .split_off(..size.trim_end().parse::<usize>()? + "\n".len())
                .context("git's output ends early")?;
            let source = Source::new(label(&name), &bytes[..bytes.len() - 1])?;
            Ok((name, source))
        };
        blobs.into_iter().map(read).collect()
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

fn join(folder: &str, name: &str) -> String {
    format!("{folder}/{name}").trim_matches('/').to_owned()
}
