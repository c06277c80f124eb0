//! What the YAML parser needs help with when a flow is JSON.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use serde::de::IgnoredAny;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// A flow's text as the YAML parser is given it.
pub(super) struct Prepared<'a> {
    pub(super) text: Cow<'a, str>,
    /// For the start, and for the end of each escape that was put in: its offset in `text`, and its
    /// offset in the original.
    offsets: Vec<(usize, usize)>,
}

impl<'a> Prepared<'a> {
    /// Drops a byte order mark. In JSON, it escapes the characters that the parser refuses raw.
    pub(super) fn new(original: &'a str) -> Self {
        let source = original.trim_start_matches(BYTE_ORDER_MARK);
        let start = original.len() - source.len();
        let mut offsets = vec![(0, start)];
        if !source.contains(needs_an_escape) || serde_json::from_str::<IgnoredAny>(source).is_err()
        {
            return Self { text: source.into(), offsets };
        }
        let mut text = String::new();
        for (at, letter) in source.char_indices() {
            if needs_an_escape(letter) {
                write!(text, "\\u{:04x}", u32::from(letter)).expect("a string takes any text");
                offsets.push((text.len(), start + at + letter.len_utf8()));
            } else {
                text.push(letter);
            }
        }
        Self { text: text.into(), offsets }
    }

    pub(super) fn in_original(&self, span: Range<usize>) -> Range<usize> {
        let moved = |offset: usize| {
            let after = self.offsets.partition_point(|&(prepared, _)| prepared <= offset);
            let (prepared, original) = self.offsets[after - 1];
            original + offset - prepared
        };
        moved(span.start)..moved(span.end)
    }
}

fn needs_an_escape(letter: char) -> bool {
    matches!(letter, '\u{7f}'..='\u{9f}' | BYTE_ORDER_MARK | '\u{fffe}' | '\u{ffff}')
}

/// The opening of a comment, if the text is JSON up to there. YAML would read it as text, and
/// either fail later or not at all.
pub(super) fn comment(source: &str) -> Option<Range<usize>> {
    let error = serde_json::from_str::<IgnoredAny>(source).err()?;
    let lines = source.split_inclusive('\n').take(error.line().checked_sub(1)?);
    let at = lines.map(str::len).sum::<usize>() + error.column().checked_sub(1)?;
    ["//", "/*"].contains(&source.get(at..at + 2)?).then_some(at..at + 2)
}
