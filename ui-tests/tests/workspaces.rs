//! `assert_refused` sees a crate as the test that calls it does, whatever the workspace is like.

use std::process::Command;

use testkit::{cargo_in, workspace};
use ui_tests::write_program;

const FOLDER: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/workspaces");

/// `Token` is a scalar only if some feature is on, and `Login` is then accepted.
const FILES: [(&str, &str); 11] = [
    ("Cargo.toml", "workspace = { resolver = '3', members = ['service', 'tokens', 'other'] }"),
    (
        "tokens/Cargo.toml",
        "package = { name = 'tokens-package', edition = '2024' }\nlib.name = 'tokens'\n\
         features.sent = []\ndependencies.triggers-core.path = CORE",
    ),
    (
        "tokens/src/lib.rs",
        r#"#[cfg_attr(feature = "sent", derive(triggers_core::LookupScalar))]
        pub struct Token(pub String);"#,
    ),
    (
        "other/Cargo.toml",
        "package = { name = 'other', edition = '2024' }\n\
         dependencies.tokens-package = { path = '../tokens', features = ['sent'] }",
    ),
    ("other/src/lib.rs", ""),
    (
        "service/Cargo.toml",
        "package = { name = 'service', edition = '2024' }\nlib.crate-type = ['cdylib', 'rlib']\n\
         features.plain = []\ndependencies.tokens-package.path = '../tokens'\n\
         dependencies.triggers-core = { path = CORE, features = ['testing'] }",
    ),
    ("service/build.rs", r#"fn main() { println!("cargo::rustc-cfg=from_script"); }"#),
    (
        "service/src/lib.rs",
        r#"#![deny(warnings)]
        #[cfg(any(test, not(feature = "plain")))] pub use tokens::Token;
        #[cfg(all(not(test), feature = "plain"))] pub type Token = String;
        #[cfg(test)] use triggers_core::testing::assert_refused;
        #[test] fn unit() { assert_refused("tests/refused"); }"#,
    ),
    (
        "service/src/main.rs",
        r#"fn main() { triggers_core::testing::assert_refused("service/tests/refused"); }"#,
    ),
    (
        "service/tests/secret.rs",
        r#"#[test] fn integration() { triggers_core::testing::assert_refused("tests/refused"); }"#,
    ),
    (
        "service/tests/refused/login.rs",
        "#[cfg(not(from_script))] compile_error!(\"the build script is not seen\");
        use tokens as _;
        #[derive(triggers_core::LookupResult)]
        struct Login { token: service::Token } //~ not_flat_scalar",
    ),
];

/// Runs cargo, and says how many of its tests found that the secret compiles. Any other failure
/// is a panic.
fn leaks(arguments: &str) -> usize {
    let mut cargo = cargo_in(FOLDER);
    cargo.args(arguments.split(' ')).arg("--offline").env_remove("RUSTFLAGS");
    if arguments.contains(" -Z") {
        // Unstable options need this variable, which would make every shared build stale.
        cargo.env("RUSTC_BOOTSTRAP", "1").env_remove("CARGO_TARGET_DIR");
    }
    let output = cargo.output().unwrap();
    let log = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    let leaks = log.matches("expects `not_flat_scalar`, but the file compiles").count();
    assert_eq!(output.status.success(), leaks == 0, "cargo {arguments}:\n{log}");
    assert!(!log.contains("unmarked error") && !log.contains("cannot test"), "{log}");
    assert!(arguments.starts_with("run") || log.contains("test integration ..."), "{log}");
    leaks
}

#[test]
fn a_file_sees_what_its_test_was_built_with() {
    let core = format!("{:?}", workspace().join("triggers-core"));
    for (name, text) in FILES {
        write_program(FOLDER, name, &text.replace("CORE", &core));
    }
    write_program(FOLDER, "Cargo.lock", include_str!("../../Cargo.lock"));

    const TEST: &str = "test --no-fail-fast --lib --test secret";
    assert_eq!(leaks(&format!("{TEST} -p service")), 0);
    assert_eq!(leaks("run -p service"), 0);
    assert_eq!(leaks(&format!("{TEST} -p service --features plain")), 2);
    // Here another member turns on a feature of the dependency.
    assert_eq!(leaks(&format!("{TEST} --workspace")), 2);

    // Each flag would build every dependency again, so the rest are tried together, in one build.
    let host = testkit::stdout(Command::new("rustc").args(["--print", "host-tuple"]));
    let flags = "--config build.rustflags=['--remap-path-prefix=/=elsewhere/','-Dwarnings']";
    let unusual = format!("{TEST} -p service -Zbuild-dir-new-layout --target {}", host.trim());
    assert_eq!(leaks(&format!("{unusual} {flags}")), 0);
}
