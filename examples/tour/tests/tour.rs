use std::process::Command;

#[test]
fn it_shows_a_struct_its_manifest_an_answer_and_a_refusal() {
    let output = Command::new(env!("CARGO_BIN_EXE_tour")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let printed = String::from_utf8(output.stdout).unwrap();
    for part in [
        "pub struct PresenceParams {",
        r#""runtime_lookups": ["#,
        r#"{"found":true,"fields":{"is_active":true}}"#,
        "refused: ",
        "[optional_param] a param cannot be `Option<",
    ] {
        assert!(printed.contains(part), "{part} is not in:\n{printed}");
    }
}
