//! No refusal's advice leads in a circle, or to a second error. Each piece of advice is applied to
//! a case that gets it, and the result must compile.

use triggers_core::testing::compile_errors;
use ui_tests::{cases, write_program};

/// One block of `advice.txt` or `advice_for_services.txt`.
struct Fix<'a> {
    case: &'a str,
    /// Words that stand in the case's advice.
    words: &'a str,
    /// What to replace in the case's source, and with what.
    edits: Vec<(&'a str, &'a str)>,
}

fn fixes() -> Vec<Fix<'static>> {
    let files = [include_str!("advice.txt"), include_str!("advice_for_services.txt")];
    let blocks = files.into_iter().flat_map(|file| file.split("\n\n").skip(1));
    let read = |block: &'static str| {
        let mut lines = block.lines();
        let (case, words) = lines.next().unwrap().split_once(": ").unwrap();
        let edits = lines.map(|line| line.split_once("=>").unwrap());
        Fix { case, words, edits: edits.map(|(old, new)| (old.trim(), new.trim())).collect() }
    };
    blocks.map(read).collect()
}

#[test]
fn every_piece_of_advice_is_followed_somewhere() {
    let (fixes, mut unfollowed) = (fixes(), Vec::new());
    for case in cases().iter().filter(|case| case.is_of_one_code() && !case.is_a_panic()) {
        let advice = case.advice().into_iter();
        let missing = advice.filter(|advice| !fixes.iter().any(|fix| advice.contains(fix.words)));
        unfollowed.extend(missing.map(|advice| format!("{}: {advice}", case.name)));
    }
    assert!(unfollowed.is_empty(), "add these to advice.txt:\n{}", unfollowed.join("\n"));
}

#[test]
fn following_the_advice_compiles() {
    let (cases, mut program) = (cases(), String::from(include_str!("advice/adapters.rs")));
    for (number, Fix { case: name, words, edits }) in fixes().into_iter().enumerate() {
        let case = cases.iter().find(|case| case.name == name).expect(name);
        assert!(case.stderr.contains(words), "{name} does not say {words:?}");
        // With the layout and the marks gone, an edit may span lines.
        let code = case.source.lines().map(|line| line.split("//~").next().unwrap());
        let mut source = code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
        for (old, new) in edits {
            assert!(source.contains(old), "{name} has no {old:?}");
            source = source.replacen(old, new, 1);
        }
        program += &format!("mod fix_{number} {{ /* {name} */ {source} }}\n");
    }
    let file = write_program(env!("CARGO_TARGET_TMPDIR"), "advice.rs", &program);
    let errors = compile_errors(&[file]).unwrap().concat();
    assert!(errors.is_empty(), "{}", String::from_iter(errors.into_iter().map(|it| it.rendered)));
}
