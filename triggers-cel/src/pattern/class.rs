//! Sets of letters: RE2's named classes, and the other cases of a set's letters.

use std::sync::LazyLock;

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

use crate::budget::{Budget, Spent};

/// Copying, sorting or negating one range, or finding the other cases of one letter.
pub(super) const COST_OF_A_RANGE: usize = 32;

/// Every letter that has another case is among these.
static CASED: LazyLock<ClassUnicode> =
    LazyLock::new(|| parsed(r"\p{Cased}").expect("regex-syntax has Unicode's properties"));

pub(super) fn range(first: char, last: char) -> ClassUnicode {
    ClassUnicode::new([ClassUnicodeRange::new(first, last)])
}

/// `\d`, `\s` or `\w`, which are ASCII in RE2.
pub(super) fn perl(letter: char) -> Option<ClassUnicode> {
    parsed(match letter {
        'd' => "[0-9]",
        's' => r"[\t\n\f\r ]",
        'w' => "[0-9A-Za-z_]",
        _ => return None,
    })
}

pub(super) fn posix(name: &str) -> Option<ClassUnicode> {
    const NAMES: &str =
        "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";
    let known = NAMES.split(' ').find(|known| *known == name)?;
    parsed(&format!("[[:{known}:]]"))
}

/// RE2 has Unicode's general categories and scripts, and none of its other properties.
pub(super) fn unicode(name: &str) -> Option<ClassUnicode> {
    if !name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_') {
        return None;
    }
    ["gc", "sc"].into_iter().find_map(|property| parsed(&format!(r"\p{{{property}={name}}}")))
}

fn parsed(syntax: &str) -> Option<ClassUnicode> {
    match regex_syntax::parse(syntax).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class),
        HirKind::Literal(only) => {
            str::from_utf8(&only.0).ok()?.chars().next().map(|letter| range(letter, letter))
        }
        _ => None,
    }
}

/// regex-syntax tries every letter of a range, which takes milliseconds for a wide one. So it is
/// given only the few thousand that can have another case.
pub(super) fn add_other_cases(class: &mut ClassUnicode, budget: &mut Budget) -> Result<(), Spent> {
    let mut cased = class.clone();
    cased.intersect(&CASED);
    budget.bytes(cased.iter().map(ClassUnicodeRange::len).sum::<usize>() * COST_OF_A_RANGE)?;
    cased.case_fold_simple();
    class.union(&cased);
    Ok(())
}

#[test]
fn no_letter_outside_the_cased_ones_has_another_case() {
    let mut others = CASED.clone();
    others.negate();
    let mut folded = ClassUnicode::new(others.ranges().iter().copied());
    folded.case_fold_simple();
    assert_eq!(folded, others);
}
