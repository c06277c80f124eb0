/// Whether every SDK can declare this wire name: `[a-z][a-z0-9_]*`.
pub fn is_snake_case(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

/// The names that Go's `encoding/json` takes in a tag. None of them needs an escape in JSON, and
/// the codec counts on that.
pub fn fits_a_go_tag(name: &str) -> bool {
    let is_allowed =
        |letter: char| letter.is_alphanumeric() || "!#$%&()*+-./:;<=>?@[]^_{|}~ ".contains(letter);
    !matches!(name, "" | "-") && name.chars().all(is_allowed)
}
