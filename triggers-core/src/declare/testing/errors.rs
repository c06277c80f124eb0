//! Has rustc check some files, and reads its errors.

use std::collections::HashSet;
use std::io::{self, Error};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::{fs, thread};

use serde_json::Value;

use super::compiler::{Compiler, text};

/// One error that rustc gave for a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CompileError {
    /// Our refusal's code, such as `optional_param`. For any other error it is rustc's code, such
    /// as `E0308`, or `error` if there is none.
    pub code: String,
    /// The line of the file that it points at, counted from 1.
    pub line: Option<usize>,
    /// The whole error, as rustc prints it.
    pub rendered: String,
}

/// Checks each file as a crate of its own, and gives each one's errors. A file that compiles has
/// none. It must run under `cargo test` or `cargo run`. A file gets the very libraries, features
/// and flags that the running program was built with.
///
/// # Errors
///
/// If a file is missing, or if cargo or rustc cannot be run.
pub fn compile_errors(files: &[PathBuf]) -> io::Result<Vec<Vec<CompileError>>> {
    let files = files.iter().map(fs::canonicalize).collect::<io::Result<Vec<_>>>()?;
    let compiler = &Compiler::of_running_program()?;
    let threads = thread::available_parallelism().map_or(1, NonZero::get);
    thread::scope(|scope| {
        let shares = files.chunks(files.len().div_ceil(threads).max(1)).enumerate();
        let workers = Vec::from_iter(shares.map(|(worker, files)| {
            let name = format!("refused_{worker}");
            scope.spawn(move || Vec::from_iter(files.iter().map(|it| check(compiler, &name, it))))
        }));
        workers.into_iter().flat_map(|worker| worker.join().expect("a check panicked")).collect()
    })
}

fn check(compiler: &Compiler, name: &str, file: &Path) -> io::Result<Vec<CompileError>> {
    let output = compiler.check(name, file).arg("--error-format=json").output()?;
    let log = String::from_utf8_lossy(&output.stderr);
    let messages = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let (mut errors, mut seen) = (Vec::new(), HashSet::new());
    for message in messages.filter(|message| message["level"] == "error") {
        let (error, words) = (CompileError::read(&message, file), text(&message["message"]));
        // Two derives may both find one mistake. Whether rustc merges them depends on its version.
        let start = primary_spans(&message).next().map(|span| span["byte_start"].as_u64());
        let is_new = seen.insert((words.to_owned(), error.line, start));
        if is_new && !words.starts_with("aborting due to") {
            errors.push(error);
        }
    }
    if errors.is_empty() && !output.status.success() {
        return Err(Error::other(format!("rustc failed on {}:\n{log}", file.display())));
    }
    Ok(errors)
}

impl CompileError {
    fn read(message: &Value, file: &Path) -> Self {
        let ours = our_code(text(&message["message"]));
        Self {
            code: ours.or(message["code"]["code"].as_str()).unwrap_or("error").to_owned(),
            line: primary_spans(message).find_map(|span| line_in(file, span)),
            rendered: text(&message["rendered"]).to_owned(),
        }
    }
}

fn primary_spans(message: &Value) -> impl Iterator<Item = &Value> {
    let spans = message["spans"].as_array().into_iter().flatten();
    spans.filter(|span| span["is_primary"] == true)
}

/// The `[code]` that opens a refusal. rustc may put words of its own and a colon before it.
fn our_code(message: &str) -> Option<&str> {
    let (before, rest) = message.split_once('[')?;
    let (code, _) = rest.split_once("] ")?;
    let is_code = code.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    (is_code && (before.is_empty() || before.ends_with(": "))).then_some(code)
}

/// A span inside another file's macro counts as the line that calls the macro.
fn line_in(file: &Path, mut span: &Value) -> Option<usize> {
    while Path::new(span["file_name"].as_str()?) != file {
        span = &span["expansion"]["span"];
    }
    span["line_start"].as_u64()?.try_into().ok()
}
