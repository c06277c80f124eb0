//! rustc, set up as it was for the test that is running: with the same libraries, features and
//! flags.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::{self, Error};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs, process};

use serde_json::Value;

use super::units::{Unit, by_fingerprint, file_name, units_in};

pub(super) struct Compiler {
    arguments: Vec<OsString>,
    /// Holds what rustc writes, and is removed at the end.
    scratch: PathBuf,
}

impl Compiler {
    pub(super) fn of_running_program() -> io::Result<Self> {
        let package = package_under_test()?;
        let (profile, own) = running_unit()?;
        let record = own.record()?;

        static USES: AtomicUsize = AtomicUsize::new(0);
        let name = format!("{}-{}", process::id(), USES.fetch_add(1, Ordering::Relaxed));
        let mut this =
            Self { arguments: Vec::new(), scratch: profile.join(".triggers").join(name) };
        fs::create_dir_all(&this.scratch)?;
        this.add("--edition", text(&package["edition"]));
        this.add("-C", format!("debug-assertions={}", cfg!(debug_assertions)));
        for feature in &record.features {
            this.add("--cfg", format!("feature={feature:?}"));
        }
        this.arguments.extend(record.rustflags.iter().map(Into::into));
        // A file's struct is seldom used, which is no fault even if the flags deny warnings.
        this.add("-W", "warnings");

        let mut units = units_in(&profile);
        if let Some((target, host_profile)) = cross_target(&profile)? {
            this.add("--target", target);
            units.extend(units_in(&host_profile));
        }
        this.add_dependencies(&units, &record.dependencies)?;
        if record.kind_and_name.starts_with("test-lib-") {
            this.add_own_library(&package)?;
        }
        // Only now, since the library has to be the one that is really built.
        if record.kind_and_name.starts_with("test-") {
            this.add("--cfg", "test");
        }
        Ok(this)
    }

    fn add(&mut self, option: &str, value: impl Into<OsString>) {
        self.arguments.extend([option.into(), value.into()]);
    }

    fn add_path(&mut self, option: &str, name: &str, path: &Path) {
        let mut value = OsString::from(format!("{name}="));
        value.push(path);
        self.add(option, value);
    }

    fn add_dependencies(&mut self, units: &[Unit], wanted: &[(String, u64)]) -> io::Result<()> {
        let found = by_fingerprint(units);
        let libraries = found.values().filter(|(_, kind)| kind.starts_with("lib-"));
        for folder in libraries.map(|(unit, _)| &unit.output).collect::<BTreeSet<_>>() {
            self.add_path("-L", "dependency", folder);
        }
        for (name, fingerprint) in wanted {
            let changed = || {
                Error::other(format!(
                    "`{name}` has changed since this test was built; run it again"
                ))
            };
            let (unit, kind_and_name) = found.get(fingerprint).ok_or_else(changed)?;
            if let Some(library) = kind_and_name.strip_prefix("lib-") {
                // A library that is only a `staticlib` has no file that Rust can use.
                unit.library(library).inspect(|file| self.add_path("--extern", name, file));
            } else if kind_and_name.starts_with("run-") {
                unit.script_cfgs()?.into_iter().for_each(|cfg| self.add("--cfg", cfg));
            }
        }
        Ok(())
    }

    /// A unit test is its crate, and does not link to it. So that crate is checked here.
    fn add_own_library(&mut self, package: &Value) -> io::Result<()> {
        let is_library = |target: &&Value| {
            let mut kinds = target["kind"].as_array().into_iter().flatten();
            kinds.any(|kind| matches!(text(kind), "lib" | "rlib" | "dylib"))
        };
        let Some(library) = package["targets"].as_array().into_iter().flatten().find(is_library)
        else {
            return Ok(());
        };
        let name = text(&library["name"]).replace('-', "_");
        let mut rustc = self.check(&name, Path::new(text(&library["src_path"])));
        succeeded(rustc.arg("--cap-lints=allow").output()?)?;
        let file = self.scratch.join(format!("lib{name}.rmeta"));
        self.add_path("--extern", &name, &file);
        Ok(())
    }

    /// The command that checks `file` as the library `name`.
    pub(super) fn check(&self, name: &str, file: &Path) -> Command {
        let mut rustc = rustc();
        rustc.args(&self.arguments).args(["--crate-name", name, "--crate-type=lib"]);
        // The last mapping wins, so errors name the file whatever the flags map its folder to.
        let mut unchanged = OsString::from(file);
        unchanged.extend(["=".as_ref(), file.as_os_str()]);
        rustc.arg("--remap-path-prefix").arg(unchanged);
        rustc.arg("--emit=metadata").arg("--out-dir").arg(&self.scratch).arg(file);
        rustc
    }
}

impl Drop for Compiler {
    fn drop(&mut self) {
        // What is left is under `target`, and harms nothing.
        let _ = fs::remove_dir_all(&self.scratch);
    }
}

fn rustc() -> Command {
    Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn succeeded(output: Output) -> io::Result<Vec<u8>> {
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(Error::other(String::from_utf8_lossy(&output.stderr))),
    }
}

/// The package whose test is running, as `cargo metadata` describes it.
fn package_under_test() -> io::Result<Value> {
    let folder = env::var_os("CARGO_MANIFEST_DIR")
        .ok_or_else(|| Error::other("this needs to know its package; run it through cargo"))?;
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["metadata", "--no-deps", "--format-version=1"]).current_dir(&folder);
    let workspace: Value = serde_json::from_slice(&succeeded(cargo.output()?)?)?;
    let manifest = Path::new(&folder).join("Cargo.toml");
    let mut packages = workspace["packages"].as_array().into_iter().flatten();
    let package = packages.find(|package| Path::new(text(&package["manifest_path"])) == manifest);
    package.cloned().ok_or_else(|| Error::other("cargo does not list the package under test"))
}

/// The unit that built this program, and the folder of its profile.
fn running_unit() -> io::Result<(PathBuf, Unit)> {
    let program = env::current_exe()?;
    // The deepest layout is `debug/build/PACKAGE/HASH/out/PROGRAM`.
    for profile in program.ancestors().skip(1).take(5) {
        if let Some(unit) = units_in(profile).into_iter().find(|unit| unit.made(&program)) {
            return Ok((profile.to_owned(), unit));
        }
    }
    Err(Error::other(format!(
        "cargo has no record of how it built {}; call this from a `#[test]`, and run that where \
         cargo built it",
        program.display()
    )))
}

/// With `--target`, the profile's folder is inside one that is named after the target, and the
/// macros are in the host's. This gives the target, and the host's folder.
fn cross_target(profile: &Path) -> io::Result<Option<(String, PathBuf)>> {
    let Some(parent) = profile.parent() else { return Ok(None) };
    let targets = succeeded(rustc().args(["--print", "target-list"]).output()?)?;
    let is_target = String::from_utf8_lossy(&targets).lines().any(|it| it == file_name(parent));
    let host_profile = parent.with_file_name(file_name(profile));
    Ok(is_target.then(|| (file_name(parent).to_owned(), host_profile)))
}
