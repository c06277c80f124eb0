//! Has cargo check some files, in a throwaway package with the tested package's dependencies.

use std::ffi::OsStr;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Error};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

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
/// none. It must run under `cargo test` or `cargo run`, whose package's dependencies the files get.
///
/// # Errors
///
/// If a file is missing, cargo cannot be run, or a dependency does not compile.
pub fn compile_errors(files: &[PathBuf]) -> io::Result<Vec<Vec<CompileError>>> {
    let files = files.iter().map(fs::canonicalize).collect::<io::Result<Vec<_>>>()?;
    let package = Package::under_test()?;
    let manifest = package.write_project(&files)?;
    let output = package.cargo([
        "check".as_ref(),
        "--examples".as_ref(),
        "--keep-going".as_ref(),
        "--message-format=json".as_ref(),
        "--manifest-path".as_ref(),
        manifest.as_os_str(),
        // Sharing the package's folder saves checking its dependencies again.
        "--target-dir".as_ref(),
        package.target_folder().as_os_str(),
    ])?;

    let mut errors: Vec<Option<Vec<CompileError>>> = vec![None; files.len()];
    let mut elsewhere = String::new();
    for event in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>() {
        let event = event?;
        let (source, message) = (Path::new(text(&event["target"]["src_path"])), &event["message"]);
        let is_error = message["level"] == "error";
        match files.iter().position(|file| file == source) {
            Some(position) => {
                let found = errors[position].get_or_insert_default();
                // cargo shows an author each distinct error once.
                let error = is_error.then(|| CompileError::read(message, source));
                found.extend(error.filter(|error| !found.contains(error)));
            }
            None if is_error => elsewhere.push_str(text(&message["rendered"])),
            None => {}
        }
    }
    errors.into_iter().collect::<Option<_>>().ok_or_else(|| {
        let log = String::from_utf8_lossy(&output.stderr);
        Error::other(format!("cargo did not get as far as every file:\n{elsewhere}{log}"))
    })
}

impl CompileError {
    fn read(message: &Value, file: &Path) -> Self {
        let ours = our_code(text(&message["message"]));
        let spans = message["spans"].as_array().into_iter().flatten();
        let mut primary = spans.filter(|span| span["is_primary"] == true);
        Self {
            code: ours.or(message["code"]["code"].as_str()).unwrap_or("error").to_owned(),
            line: primary.find_map(|span| line_in(file, span)),
            rendered: text(&message["rendered"]).to_owned(),
        }
    }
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

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The package whose test is running, as `cargo metadata` describes it.
struct Package {
    folder: PathBuf,
    workspace: Value,
}

impl Package {
    fn under_test() -> io::Result<Self> {
        let folder = env::var_os("CARGO_MANIFEST_DIR")
            .ok_or_else(|| Error::other("this needs to know its package; run it through cargo"))?;
        let mut package = Self { folder: folder.into(), workspace: Value::Null };
        let output = package.cargo(["metadata", "--no-deps", "--format-version=1"])?;
        if !output.status.success() {
            return Err(Error::other(String::from_utf8_lossy(&output.stderr)));
        }
        package.workspace = serde_json::from_slice(&output.stdout)?;
        Ok(package)
    }

    /// Runs in the package's folder, so that its `.cargo/config.toml` applies.
    fn cargo(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> io::Result<Output> {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        // cargo sets these for a test, and some build scripts would run again because of them.
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
                cargo.env_remove(name);
            }
        }
        cargo.args(arguments).current_dir(&self.folder).output()
    }

    fn target_folder(&self) -> &Path {
        Path::new(text(&self.workspace["target_directory"]))
    }

    fn root(&self) -> &Path {
        Path::new(text(&self.workspace["workspace_root"]))
    }

    /// Writes a package that has each file as an example, and gives the path of its manifest.
    fn write_project(&self, files: &[PathBuf]) -> io::Result<PathBuf> {
        let mut packages = self.workspace["packages"].as_array().into_iter().flatten();
        let manifest_path = self.folder.join("Cargo.toml");
        let package = packages
            .find(|package| Path::new(text(&package["manifest_path"])) == manifest_path)
            .ok_or_else(|| Error::other("cargo does not list the package that is being tested"))?;

        // Tests run side by side, so each set of files has a project of its own.
        let mut hasher = DefaultHasher::new();
        files.hash(&mut hasher);
        let name = format!("refused-{:x}", hasher.finish());
        let examples = files.iter().enumerate().map(|(position, file)| {
            json!({"name": format!("case_{position}"), "path": file, "crate-type": ["lib"]})
        });
        let mut manifest = json!({
            "package": {"name": name, "edition": package["edition"]},
            "workspace": {},
            "example": examples.collect::<Vec<_>>(),
            "patch": self.patches()?,
        });
        self.add_dependencies(package, &mut manifest);

        let project = self.target_folder().join("triggers").join(name);
        fs::create_dir_all(&project)?;
        let lock = self.root().join("Cargo.lock");
        if lock.exists() {
            fs::copy(lock, project.join("Cargo.lock"))?;
        }
        let path = project.join("Cargo.toml");
        fs::write(&path, toml::to_string(&manifest).map_err(Error::other)?)?;
        Ok(path)
    }

    fn add_dependencies(&self, package: &Value, manifest: &mut Value) {
        let mut targets = package["targets"].as_array().into_iter().flatten();
        if targets.any(|target| matches!(text(&target["kind"][0]), "lib" | "rlib" | "proc-macro")) {
            manifest["dependencies"][text(&package["name"])] = json!({"path": self.folder});
        }
        for dependency in package["dependencies"].as_array().into_iter().flatten() {
            let table = match dependency["kind"].as_str() {
                None => "dependencies",
                Some("dev") => "dev-dependencies",
                Some(_) => continue,
            };
            let tables = match dependency["target"].as_str() {
                Some(platform) => &mut manifest["target"][platform],
                None => &mut *manifest,
            };
            let key = dependency["rename"].as_str().unwrap_or(text(&dependency["name"]));
            tables[table][key] = as_written(dependency);
        }
    }

    /// The workspace's `[patch]` tables, which `cargo metadata` leaves out.
    fn patches(&self) -> io::Result<Map<String, Value>> {
        let manifest = fs::read_to_string(self.root().join("Cargo.toml"))?;
        let mut manifest: Value = toml::from_str(&manifest).map_err(Error::other)?;
        let Value::Object(mut sources) = manifest["patch"].take() else { return Ok(Map::new()) };
        for patches in sources.values_mut().filter_map(Value::as_object_mut) {
            for path in patches.values_mut().filter_map(|patch| patch.get_mut("path")) {
                *path = json!(self.root().join(text(path)));
            }
        }
        Ok(sources)
    }
}

/// A dependency of `cargo metadata`, as a manifest would have it.
fn as_written(dependency: &Value) -> Value {
    let mut written = json!({
        "package": dependency["name"],
        "features": dependency["features"],
        "default-features": dependency["uses_default_features"],
    });
    if let Some(path) = dependency["path"].as_str() {
        written["path"] = path.into();
    } else if let Some(url) = text(&dependency["source"]).strip_prefix("git+") {
        let (url, reference) = url.split_once('?').unwrap_or((url, ""));
        written["git"] = url.into();
        if let Some((kind, name)) = reference.split_once('=') {
            written[kind] = percent_decode_str(name).decode_utf8_lossy().into();
        }
    } else {
        written["version"] = dependency["req"].clone();
        if let Some(index) = dependency["registry"].as_str() {
            written["registry-index"] = index.into();
        }
    }
    written
}
