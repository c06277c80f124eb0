//! The test helper that keeps a committed manifest file in step with the code.

use std::path::Path;
use std::{env, fs, io};

use super::Manifest;

const UPDATE: &str = "TRIGGERS_UPDATE_MANIFEST";

impl Manifest {
    /// Asserts that the file at `path` holds this manifest. With `TRIGGERS_UPDATE_MANIFEST=1` in
    /// the environment, it rewrites a file that does not.
    ///
    /// Layout, key order and line endings do not matter.
    ///
    /// # Panics
    ///
    /// If the file is stale, missing or unreadable. With the `testing` feature it shows a diff.
    #[track_caller]
    pub fn assert_fresh(&self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        let Some(problem) = self.staleness(path) else { return };
        if env::var_os(UPDATE).is_none_or(|value| value != "1") {
            panic!(
                "{} {problem}\nhelp: run this test with {UPDATE}=1 to write the file, then commit \
                 it",
                path.display()
            );
        }
        let written = path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(path, format!("{self}\n")));
        if let Err(error) = written {
            panic!("cannot write {}: {error}", path.display());
        }
    }

    fn staleness(&self, path: &Path) -> Option<String> {
        let committed = fs::read_to_string(path).and_then(|text| {
            Ok(serde_json::from_str::<Self>(text.trim_start_matches('\u{feff}'))?)
        });
        match committed {
            Ok(committed) if committed == *self => None,
            Ok(committed) => {
                let diff = diff(&format!("{committed}\n"), &format!("{self}\n"));
                Some(format!("is stale: the service now declares something else\n\n{diff}"))
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Some("does not exist".to_owned())
            }
            Err(error) => Some(format!("cannot be read as a manifest: {error}")),
        }
    }
}

#[cfg(feature = "testing")]
fn diff(committed: &str, derived: &str) -> String {
    let diff = similar::TextDiff::from_lines(committed, derived);
    diff.unified_diff().header("committed", "derived").to_string()
}

/// A production build is spared the library that finds the changes.
#[cfg(not(feature = "testing"))]
fn diff(_: &str, _: &str) -> String {
    "note: to see a diff here, turn on the `testing` feature in your dev-dependencies".to_owned()
}
