//! What `#[lookups]` generates, as other crates see it.

use testkit::{cargo_in, workspace};
use triggers_core::testing::compile_errors;
use ui_tests::write_program;

const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");
const TRAITS: &str = include_str!("hygiene/service_trait.rs");
const STRICT: &str = "//! A contract.\n#![deny(warnings, missing_docs)]\n";

/// It also has an older edition, and knows `triggers-core` by another name.
#[test]
fn a_crate_that_holds_only_the_trait_needs_only_the_manifest_feature() {
    let folder = format!("{SCRATCH}/contract");
    let manifest = format!(
        "package = {{ name = 'contract', edition = '2021' }}\nworkspace = {{}}\n\
         dependencies.sdk = {{ package = 'triggers-core', path = {:?}, features = ['manifest'] }}",
        workspace().join("triggers-core")
    );
    write_program(&folder, "Cargo.toml", &manifest);
    write_program(&folder, "Cargo.lock", include_str!("../../Cargo.lock"));
    let renamed = (TRAITS.replace("::triggers_core", "::sdk"))
        .replace("lookups(", "lookups(crate = \"::sdk\", ")
        .replace("#[manifest(callable", "#[manifest(crate = \"::sdk\", callable");

    let check = |uses: &str| {
        write_program(&folder, "src/lib.rs", &format!("{STRICT}{renamed}const _: () = {uses};"));
        let output = cargo_in(&folder).args(["check", "--offline"]).output().unwrap();
        (output.status.success(), String::from_utf8(output.stderr).unwrap())
    };
    let (compiles, log) = check("{ let _ = (WalletService::manifest, WalletService::BALANCE); }");
    assert!(compiles, "{log}");
    let (_, log) = check("{ let _ = (WalletService::builder, WalletClient::new); }");
    assert!(log.contains("`builder`") && log.contains("`WalletClient`"), "{log}");
}

#[test]
fn nothing_generated_lacks_docs_and_cfg_and_deprecated_follow_their_method() {
    let uses = [
        ("WalletService::BALANCE, WalletClient::balance", None),
        ("WalletService::MATCH", Some("deprecated")),
        ("WalletClient::r#match", Some("deprecated")),
        ("WalletService::BUILDER", Some("deprecated")),
        ("VacantService::name", Some("deprecated")),
        ("WalletService::ABSENT", Some("E0599")),
        ("WalletClient::absent", Some("E0599")),
    ];
    let write = |(number, (path, _))| {
        let source = format!("{STRICT}{TRAITS}const _: () = {{ let _ = ({path},); }};");
        write_program(SCRATCH, &format!("service_trait/use_{number}.rs"), &source)
    };
    let files: Vec<_> = uses.into_iter().enumerate().map(write).collect();
    for (errors, (path, code)) in compile_errors(&files).unwrap().iter().zip(uses) {
        let codes: Vec<_> = errors.iter().map(|error| error.code.as_str()).collect();
        assert_eq!(codes, Vec::from_iter(code), "{path}: {errors:#?}");
    }
}
