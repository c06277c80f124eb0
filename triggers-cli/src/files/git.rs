//! Files as a git commit has them.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use anyhow::{Context, Result, bail, ensure};

use super::snapshot::{MAX_FOLDER_LINKS, has_extension, is_hidden, not_utf_8, too_many_links};
use super::{Snapshot, Source};

/// What a commit has at a path, with links followed.
enum Object {
    File(String),
    Folder(String),
    Nothing,
}

/// One line of a folder's listing.
struct Entry {
    mode: String,
    id: String,
    name: Vec<u8>,
}

const LINK: &str = "120000";
const SUBMODULE: &str = "160000";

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
        let name = format!("{reference}^{{commit}}");
        let id = self.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &name]).ok();
        id.with_context(|| {
            format!(
                "git has no commit {reference:?} in {}; check the name of the branch, and in \
                 a shallow CI checkout fetch it first",
                self.0.display()
            )
        })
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

    /// The JSON files under `path`, or the file at `path` by the name "".
    ///
    /// It is empty only if the commit is known to have nothing there. What git cannot read is an
    /// error, since it would otherwise count as new.
    pub fn snapshot(&self, commit: &str, path: &str) -> Result<Snapshot> {
        let label = |name: &str| format!("{commit:.12}:{}", join(path, name));
        let (mut files, mut pending, mut folders) = (Vec::new(), vec![String::new()], 0);
        while let Some(name) = pending.pop() {
            ensure!(
                !label(&name).contains('\n'),
                "{:?} has a line break in its name",
                label(&name)
            );
            let folder = match self.object(commit, &join(path, &name))? {
                Object::Folder(id) => id,
                Object::File(id) => {
                    files.push((name, id));
                    continue;
                }
                Object::Nothing => continue,
            };
            folders += 1;
            ensure!(folders <= MAX_FOLDER_LINKS, too_many_links(label("")));
            for entry in self.list(&["-r", &folder])? {
                let name = join(&name, &String::from_utf8_lossy(&entry.name));
                if is_hidden(&name) {
                    continue;
                }
                let is_misread = str::from_utf8(&entry.name).is_err();
                ensure!(!(is_misread && has_extension(&name, &["json"])), not_utf_8(label(&name)));
                match &*entry.mode {
                    LINK | SUBMODULE => pending.push(name),
                    _ => files.push((name, entry.id)),
                }
            }
        }
        files.retain(|(name, _)| name.is_empty() || has_extension(name, &["json"]));

        let contents = self.contents(&files, label)?;
        let read = |((name, _), bytes): ((String, String), Vec<u8>)| {
            let source = Source::new(label(&name), &bytes)?;
            Ok((name, source))
        };
        files.into_iter().zip(contents).map(read).collect()
    }

    /// The text files that `commit` has and that have since been deleted or changed, as they were,
    /// by their whole paths.
    pub fn changed_since(
        &self,
        commit: &str,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Snapshot> {
        let label = |path: &str| format!("{commit:.12}:{path}");
        let mut files = Vec::new();
        // Each file is `:MODE NEW_MODE ID NEW_ID STATUS`, and then its path.
        let changes = ["diff-index", "-z", "--no-renames", "--diff-filter=DMT", commit];
        for [head, path] in self.words(&changes)?.as_chunks().0 {
            if head.starts_with(":100") && is_wanted(path) {
                let id = head.split(' ').nth(2).context("git's listing cannot be read")?;
                files.push((path.clone(), id.to_owned()));
            }
        }
        let contents = self.contents(&files, label)?;
        let read = |((path, _), bytes): ((String, String), Vec<u8>)| {
            let source = Source::new(label(&path), &bytes).ok()?;
            Some((path, source))
        };
        Ok(files.into_iter().zip(contents).filter_map(read).collect())
    }

    /// The present path of each file that git finds renamed since `commit`, by its path then.
    ///
    /// It asks about each step, since a file that is moved and later rewritten is a rename in none
    /// of the longer views.
    pub fn renames_since(&self, commit: &str) -> Result<HashMap<String, String>> {
        const RENAMES: [&str; 4] = ["-z", "--find-renames", "--diff-filter=R", "--name-status"];
        let since = format!("{commit}..HEAD");
        let commits = self.line(&["rev-list", "--reverse", "--topo-order", &since])? + "\n";
        let committed = [&["diff-tree", "--stdin", "-r", "--no-commit-id"], &RENAMES[..]].concat();
        let staged = [&["diff-index", "--cached"], &RENAMES[..], &["HEAD"]].concat();
        let whole = [&["diff-index"], &RENAMES[..], &[commit]].concat();

        // Each rename is its status, its old path and its new one.
        let mut first_paths = HashMap::new();
        let steps = [words(&self.run(&committed, commits.trim_start())?), self.words(&staged)?];
        for [_, from, to] in steps.concat().as_chunks().0 {
            let first = first_paths.remove(from).unwrap_or_else(|| from.clone());
            first_paths.insert(to.clone(), first);
        }
        let mut renames = HashMap::new();
        for [_, from, to] in self.words(&whole)?.as_chunks().0 {
            renames.insert(from.clone(), to.clone());
        }
        renames.extend(first_paths.into_iter().map(|(to, from)| (from, to)));
        renames.retain(|_, to| self.0.join(to).is_file());
        Ok(renames)
    }

    /// The bytes of each file, which is a name and the id of its object.
    fn contents(
        &self,
        files: &[(String, String)],
        label: impl Fn(&str) -> String,
    ) -> Result<Vec<Vec<u8>>> {
        let ids: String = files.iter().map(|(_, id)| format!("{id}\n")).collect();
        let output = self.run(&["cat-file", "--batch=%(objectsize)"], &ids)?;
        let (mut output, mut contents) = (&output[..], Vec::new());
        for (name, _) in files {
            let mut size = String::new();
            output.read_line(&mut size)?;
            let size = size.trim_end().parse::<usize>().ok();
            let line = size.and_then(|size| output.split_off(..size + "\n".len()));
            let line = line.with_context(|| unreadable(&label(name)))?;
            contents.push(line[..line.len() - 1].to_vec());
        }
        Ok(contents)
    }

    fn object(&self, commit: &str, path: &str) -> Result<Object> {
        let label = format!("{commit:.12}:{path}");
        let arguments =
            ["cat-file", "--batch-check=%(objecttype) %(objectname)", "--follow-symlinks"];
        let answer = self.run(&arguments, &format!("{commit}:{path}\n"))?;
        match String::from_utf8_lossy(&answer).trim_end().split_once(' ') {
            Some(("blob", id)) => return Ok(Object::File(id.to_owned())),
            Some(("tree", id)) => return Ok(Object::Folder(id.to_owned())),
            Some(("symlink", _)) => bail!("{label} is a link out of the checkout, so git lacks it"),
            _ => ensure!(!path.is_empty(), unreadable(&label)),
        }
        // git gives one answer for a path that is not there and for one that it cannot read. The
        // listing of the folder above tells them apart.
        let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
        let Object::Folder(folder) = self.object(commit, parent)? else {
            return Ok(Object::Nothing);
        };
        match self.list(&[&folder])?.iter().find(|entry| entry.name == name.as_bytes()) {
            None => Ok(Object::Nothing),
            Some(entry) if entry.mode == SUBMODULE => {
                bail!("{label} is a submodule; check it out, and compare the two folders")
            }
            Some(_) => bail!(unreadable(&label)),
        }
    }

    fn list(&self, arguments: &[&str]) -> Result<Vec<Entry>> {
        let listing = self.run(&[&["ls-tree", "-z"], arguments].concat(), "")?;
        // A line is `MODE TYPE ID<tab>NAME`.
        let entry = |line: &[u8]| {
            let (head, name) = line.split_at(line.iter().position(|byte| *byte == b'\t')?);
            let mut words = str::from_utf8(head).ok()?.split(' ').map(str::to_owned);
            Some(Entry { mode: words.next()?, id: words.next_back()?, name: name[1..].to_vec() })
        };
        let lines = listing.split(|byte| *byte == 0).filter(|line| !line.is_empty());
        lines.map(entry).collect::<Option<_>>().context("git's listing cannot be read")
    }

    fn words(&self, arguments: &[&str]) -> Result<Vec<String>> {
        Ok(words(&self.run(arguments, "")?))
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

/// The parts of what git prints with `-z`.
fn words(output: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(output).split_terminator('\0').map(str::to_owned).collect()
}

pub fn join(folder: &str, name: &str) -> String {
    format!("{folder}/{name}").trim_matches('/').to_owned()
}

fn unreadable(label: &str) -> String {
    format!(
        "git cannot read {label}, so the old side is not known; in a partial clone, fetch it \
         first, and if it is a link, compare what it leads to"
    )
}
