//! The compile-fail call that our users' CI makes can fail in each way that it promises.

use std::panic::catch_unwind;

use triggers_core::testing::assert_refused;
use ui_tests::write_program;

const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

fn failure(path: &str) -> String {
    let panic = catch_unwind(|| assert_refused(format!("{SCRATCH}/{path}"))).unwrap_err();
    *panic.downcast().unwrap()
}

#[test]
fn each_way_of_missing_a_mark_is_reported() {
    let params = |fields: &str| {
        format!("#[derive(triggers_core::LookupParams)]\nstruct Params {{\n{fields}\n}}\n")
    };
    let files = [
        ("good", params("a: Option<u8>, //~ optional_param\nb: Vec<u8>, //~ not_flat_scalar")),
        ("good_on_windows", params("a: Option<u8>, //~ optional_param").replace('\n', "\r\n")),
        ("good_with_rustcs_code", "const A: u8 = \"\"; //~ E0308".to_owned()),
        (
            "good_after_rustfmt",
            "#[derive(triggers_core::LookupResult)]\nstruct R {\n//~ empty_result\n}".to_owned(),
        ),
        (
            "good_with_a_comment",
            params("/// Mark it with `//~`.\na: Option<u8>, //~ optional_param"),
        ),
        ("compiles", params("a: u8, //~ optional_param")),
        ("other_code", params("a: Vec<u8>, //~ optional_param")),
        ("other_line", params("a: u8, //~ optional_param\nb: Option<u8>,")),
        ("unmarked", params("a: u8,")),
        ("typo", params("a: Option<u8>, //~ optional_param\nb: Strng,")),
    ];
    for (name, source) in files {
        write_program(SCRATCH, &format!("marks/{name}.rs"), &source);
    }
    let report = failure("marks");
    for expected in [
        "compiles.rs:3 expects `optional_param`, but the file compiles",
        "other_code.rs has an unmarked error:\nerror[E0277]: [not_flat_scalar]",
        "other_code.rs:3 expects `optional_param`, but it has no such error",
        "other_line.rs has an unmarked error:\nerror[E0277]: [optional_param]",
        "other_line.rs:3 expects `optional_param`, but it has no such error",
        "unmarked.rs marks no error",
        "typo.rs has an unmarked error",
    ] {
        assert!(report.contains(expected), "{expected}\nis not in\n{report}");
    }
    assert!(!report.contains("marks/good"), "{report}");
}

#[test]
fn a_path_with_no_case_is_a_failure() {
    write_program(SCRATCH, "no_cases/notes.txt", "");
    assert!(failure("no_cases").ends_with("it holds no `.rs` file"));
    assert!(failure("no_such_folder").contains("No such file"));
}
