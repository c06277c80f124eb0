//! Text that looks harmless, and that YAML reads as part of a value: a no-break space, or a comment
//! from another language. The parser then fails at some later place.

use std::ops::Range;

use super::tree::{self, ParseError};

/// A space that a web page or a word processor puts in, and that is no space to YAML.
pub(super) fn is_odd_space(letter: char) -> bool {
    !letter.is_ascii() && (letter.is_whitespace() || letter == '\u{200b}')
}

pub(super) fn odd_space_advice(space: char) -> String {
    let name = if space == '\u{a0}' { "a no-break space" } else { "an unusual space" };
    let code = u32::from(space);
    format!("there is {name} (U+{code:04X}) here, which YAML reads as text; type a plain space")
}

pub(super) fn comment_error(span: Range<usize>) -> ParseError {
    let message = "the flow has a comment that neither JSON nor YAML allows; remove it, or start \
                   it with `#` in YAML";
    ParseError { message: message.to_owned(), span: Some(span) }
}

/// The stray text that caused `error`, if mending all such text gets the parser further. It may be
/// harmless otherwise, as it is inside quotes.
pub(super) fn cause_of(error: &ParseError, source: &str) -> Option<ParseError> {
    let failed_line = line_of(error, source)?;
    let (mut mended, mut cause, mut start) = (String::new(), None, 0);
    for (number, line) in source.split_inclusive('\n').enumerate() {
        let indent = line.len() - line.trim_start_matches(' ').len();
        let is_comment = line[indent..].starts_with("//");
        // The parser fails soon after the cause, so the last before the failure is taken.
        if number <= failed_line && is_comment {
            cause = Some(comment_error(start + indent..start + indent + 2));
        } else if number <= failed_line
            && let Some((at, space)) = line.char_indices().find(|(_, it)| is_odd_space(*it))
        {
            let message = format!("the flow is not valid YAML: {}", odd_space_advice(space));
            let span = start + at..start + at + space.len_utf8();
            cause = Some(ParseError { message, span: Some(span) });
        }
        mended +=
            &if is_comment { line.replacen("//", "#", 1) } else { line.replace(is_odd_space, " ") };
        start += line.len();
    }
    cause.filter(|_| match tree::parse(&mended) {
        Ok(_) => true,
        Err(later) => line_of(&later, &mended).is_some_and(|line| line > failed_line),
    })
}

fn line_of(error: &ParseError, source: &str) -> Option<usize> {
    Some(source[..error.span.as_ref()?.start].matches('\n').count())
}
