//! What the tests of our refusals share: the cases, their recorded errors, and scratch programs.

use std::fs;
use std::path::{Path, PathBuf};

/// Case folders that are not named after a code.
pub const OTHER_FOLDERS: [&str; 3] = ["handler", "several", "traits"];

/// The entries of `folder`, sorted.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    entries
}

/// A program that must not compile, with the errors that trybuild recorded for it.
pub struct Case {
    pub folder: String,
    /// Such as `optional_param/option`.
    pub name: String,
    pub source: String,
    pub stderr: String,
}

pub fn cases() -> Vec<Case> {
    let files = entries(Path::new("cases")).into_iter().flat_map(|folder| entries(&folder));
    let read = |file: PathBuf| {
        let folder = file.parent().unwrap().file_name().unwrap().display().to_string();
        Case {
            name: format!("{folder}/{}", file.file_stem().unwrap().display()),
            folder,
            source: fs::read_to_string(&file).unwrap(),
            stderr: fs::read_to_string(file.with_extension("stderr")).unwrap(),
        }
    };
    files.filter(|file| file.extension().is_some_and(|ending| ending == "rs")).map(read).collect()
}

impl Case {
    pub fn is_of_one_code(&self) -> bool {
        !OTHER_FOLDERS.contains(&self.folder.as_str())
    }

    /// The name in `Lookup::new` is a value and not a type, so only a panic can refuse it.
    pub fn is_a_panic(&self) -> bool {
        self.name == "bad_name/dotted"
    }

    /// The lines of its errors that say what to write: each label, note and help of ours.
    pub fn advice(&self) -> Vec<&str> {
        let mut advice = Vec::new();
        for line in self.stderr.lines() {
            let line = line.trim_start_matches([' ', '|']);
            let label = line.strip_prefix('^').map(|rest| rest.trim_start_matches('^').trim());
            advice.extend(label.or(line.strip_prefix("help: ")).or(line.strip_prefix("= note: ")));
        }
        let is_rustcs = |text: &str| {
            ["this error originates", "required for", "the trait `"]
                .iter()
                .any(|it| text.starts_with(it))
        };
        advice.retain(|text| !text.is_empty() && !is_rustcs(text));
        advice
    }
}

/// Writes `source` as the file `name` under `folder`, and gives its path.
pub fn write_program(folder: &str, name: &str, source: &str) -> PathBuf {
    let path = Path::new(folder).join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, source).unwrap();
    path
}
