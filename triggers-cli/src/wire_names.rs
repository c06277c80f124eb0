//! The rules for a wire name. The derives have the same ones, but a macro crate cannot export a
//! function, so a test checks that the two copies agree.

use unicode_general_category::{GeneralCategory, get_general_category};

/// Whether every SDK can declare this wire name: `[a-z][a-z0-9_]*`.
pub fn is_snake_case(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

/// The names that Go's `encoding/json` takes in a tag; it ignores any other in silence.
pub fn fits_a_go_tag(name: &str) -> bool {
    !matches!(name, "" | "-") && name.chars().all(is_allowed_in_a_go_tag)
}

/// `char::is_alphanumeric` takes more than Go does, such as `²` and the vowel signs of Hindi.
fn is_allowed_in_a_go_tag(character: char) -> bool {
    match get_general_category(character) {
        GeneralCategory::UppercaseLetter
        | GeneralCategory::LowercaseLetter
        | GeneralCategory::TitlecaseLetter
        | GeneralCategory::ModifierLetter
        | GeneralCategory::OtherLetter
        | GeneralCategory::DecimalNumber => true,
        _ => "!#$%&()*+-./:;<=>?@[]^_{|}~ ".contains(character),
    }
}
