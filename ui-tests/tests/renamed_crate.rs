//! A crate that knows `triggers-core` by another name needs only the `crate` option.

use testkit::{cargo_in, workspace};
use ui_tests::write_program;

#[test]
fn the_crate_option_is_enough() {
    let folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/renamed");
    let every_feature =
        include_str!("hygiene/every_feature.rs").replace("::triggers_core", "::sdk");
    let with_option: String = every_feature
        .lines()
        .map(|line| match line.starts_with("#[derive(") && line.contains("::sdk") {
            true => format!("{line} #[manifest(crate = \"::sdk\")]\n"),
            false => format!("{line}\n"),
        })
        .collect();
    let manifest = format!(
        "package = {{ name = 'renamed', edition = '2024' }}\nworkspace = {{}}\n\
         dependencies.sdk = {{ package = 'triggers-core', path = {:?} }}",
        workspace().join("triggers-core")
    );
    write_program(folder, "Cargo.toml", &manifest);
    write_program(folder, "Cargo.lock", include_str!("../../Cargo.lock"));

    let check = |source: &str| {
        write_program(folder, "src/lib.rs", source);
        let output = cargo_in(folder).args(["check", "--offline"]).output().unwrap();
        (output.status.success(), String::from_utf8(output.stderr).unwrap())
    };
    let (compiles, log) = check(&with_option);
    assert!(compiles, "{log}");
    let (compiles, log) = check(&every_feature);
    assert!(!compiles && log.contains("triggers_core"), "{log}");
}
