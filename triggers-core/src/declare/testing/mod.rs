//! [`assert_refused`] is a compile-fail test: it shows that a struct cannot become a lookup's.
//!
//! Write the struct in a file of its own, and mark the line that must be refused with `//~` and
//! the refusal's code:
//!
//! ```text
//! #[derive(triggers_core::LookupParams)]
//! struct Sale {
//!     member_id: Option<String>, //~ optional_param
//! }
//! ```
//!
//! Then call [`assert_refused`] in a plain `#[test]`. It compares codes and lines alone, so a new
//! rustc, or a new wording of ours, does not fail it.

mod compiler;
mod errors;
mod units;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

pub use errors::{CompileError, compile_errors};

/// Asserts that the `.rs` file at `path`, or each one under that folder, fails to compile with the
/// errors that it marks, and with no others.
///
/// A mark is `//~` and one or more codes, at the end of the line at fault or alone on the line
/// below it. A code is one of ours, such as `optional_param`, or one of rustc's, such as `E0308`.
///
/// A file needs no `main`. It sees the package and its dependencies as the calling test does, with
/// the same features. Nothing is built again: the libraries are found in cargo's `target` folder,
/// so run the test where it was built, and not from an archive.
///
/// ```no_run
/// #[test]
/// fn a_sale_cannot_be_params() {
///     triggers_core::testing::assert_refused("tests/refused");
/// }
/// ```
///
/// # Panics
///
/// If a file compiles, fails with another code or on another line, or marks nothing. Also if there
/// is no file, or if cargo or rustc cannot be run.
#[track_caller]
pub fn assert_refused(path: impl AsRef<Path>) {
    let path = path.as_ref();
    match mismatches(path) {
        Ok(report) if report.is_empty() => {}
        Ok(report) => panic!("not every file is refused as it is marked:\n{report}"),
        Err(error) => panic!("cannot test {}: {error}", path.display()),
    }
}

fn mismatches(path: &Path) -> io::Result<String> {
    let mut files = Vec::new();
    collect_files(path, &mut files)?;
    if files.is_empty() {
        return Err(io::Error::other("it holds no `.rs` file"));
    }
    files.sort();

    let mut report = String::new();
    for (file, errors) in files.iter().zip(compile_errors(&files)?) {
        let mut marks = marks(&fs::read_to_string(file)?);
        let file = file.display();
        let mut note = |line: std::fmt::Arguments<'_>| {
            writeln!(report, "{line}").expect("a string takes any text");
        };
        if marks.is_empty() {
            note(format_args!("{file} marks no error; end the line at fault with `//~ CODE`"));
        }
        let outcome = if errors.is_empty() { "the file compiles" } else { "it has no such error" };
        for error in errors {
            match marks.iter().position(|mark| mark.is_met_by(&error)) {
                Some(position) => drop(marks.remove(position)),
                None => note(format_args!("{file} has an unmarked error:\n{}", error.rendered)),
            }
        }
        for Mark { line, code } in marks {
            note(format_args!("{file}:{line} expects `{code}`, but {outcome}"));
        }
    }
    Ok(report)
}

fn collect_files(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if fs::metadata(path)?.is_dir() {
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            // Editors keep locks and backups in hidden files.
            if !entry.file_name().to_string_lossy().starts_with('.') {
                collect_files(&entry.path(), files)?;
            }
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        files.push(path.to_owned());
    }
    Ok(())
}

/// One error that a file expects.
struct Mark {
    line: usize,
    code: String,
}

impl Mark {
    fn is_met_by(&self, error: &CompileError) -> bool {
        error.line == Some(self.line) && error.code == self.code
    }
}

fn marks(source: &str) -> Vec<Mark> {
    let (mut marks, mut line) = (Vec::new(), 0);
    for (number, text) in (1..).zip(source.lines()) {
        let (before, codes) = text.split_once("//~").unwrap_or((text, ""));
        if before.trim_start().starts_with("//") {
            continue;
        }
        // rustfmt moves a comment that follows a `{` to a line of its own.
        if !before.trim().is_empty() {
            line = number;
        }
        let codes = codes.split([' ', '\t', ',', '^', '[', ']']).filter(|code| !code.is_empty());
        marks.extend(codes.map(|code| Mark { line, code: code.to_owned() }));
    }
    marks
}
