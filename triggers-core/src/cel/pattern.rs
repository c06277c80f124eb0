//! RE2 patterns, rewritten for the `regex` crate.
//!
//! The two read many patterns differently: `\d` and `\b` are ASCII in RE2, and `{`, `[` and `&&`
//! are often plain text there. So each part is read by RE2's rules, and written out in a form that
//! can be read in one way only.

use regex::{Regex, RegexBuilder};

use super::budget::{Budget, Fault};

const LITERAL_BYTES: usize = 10 << 20;
/// A pattern that comes from the record is compiled for each record, so it gets less.
const COMPUTED_BYTES: usize = 256 << 10;
/// Ignoring case in a wide class takes milliseconds, before the compiler's own limit applies.
const BYTES_FOR_A_WIDE_FOLD: usize = 64 << 10;
const MAX_REPEAT: usize = 1000;

/// Completes "the pattern ..".
type Reason = &'static str;

const BAD_ESCAPE: Reason = "has an escape that RE2 lacks";
const BAD_GROUP: Reason = "has a kind of group that RE2 lacks";
const UNBALANCED: Reason = "has a bracket or a parenthesis with no partner";

#[derive(Debug)]
pub(super) struct Pattern {
    regex: Regex,
    /// At worst, a search does this much for each byte of the text.
    weight: usize,
}

impl Pattern {
    /// The `count` patterns of one expression share one limit.
    pub(super) fn of_literal(source: &str, count: usize) -> Result<Self, Reason> {
        Self::compile(source, LITERAL_BYTES / count)
    }

    pub(super) fn of_value(source: &str, budget: &mut Budget) -> Result<Self, Fault> {
        budget.steps(source.len() * 16)?;
        budget.bytes(COMPUTED_BYTES * 4)?;
        Self::compile(source, COMPUTED_BYTES)
            .map_err(|_| "has a pattern that is not RE2, or is too large")
    }

    fn compile(source: &str, most_bytes: usize) -> Result<Self, Reason> {
        let mut reader = Reader { rest: source, flags: String::new(), depth: 0, wide_folds: 0 };
        let whole = reader.alternatives()?;
        if !reader.rest.is_empty() {
            return Err(UNBALANCED);
        }
        if reader.wide_folds > most_bytes / BYTES_FOR_A_WIDE_FOLD {
            return Err("is too large; use fewer wide classes under `(?i)`");
        }
        let regex = RegexBuilder::new(&whole.text).size_limit(most_bytes).build();
        let regex = regex.map_err(|_| "is too large or too deep; use fewer or shorter repeats")?;
        Ok(Self { regex, weight: whole.weight.max(1) })
    }

    pub(super) fn is_match(&self, text: &str, budget: &mut Budget) -> Result<bool, Fault> {
        budget.bytes(text.len().saturating_mul(self.weight))?;
        Ok(self.regex.is_match(text))
    }
}

/// A part of a pattern, in the `regex` crate's syntax.
#[derive(Default)]
struct Part {
    text: String,
    /// Its letters and classes, with repeats written out.
    weight: usize,
    /// The largest product of nested repeat counts within it, which RE2 limits.
    repeats: usize,
}

struct Reader<'a> {
    rest: &'a str,
    /// Those of `i`, `m` and `s` that are on.
    flags: String,
    depth: usize,
    /// The Unicode classes and the wide ranges so far that are under `(?i)`.
    wide_folds: usize,
}

impl<'a> Reader<'a> {
    fn take(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = &self.rest[letter.len_utf8()..];
        Some(letter)
    }

    fn until(&mut self, end: &str) -> Option<&'a str> {
        let (before, after) = self.rest.split_once(end)?;
        self.rest = after;
        Some(before)
    }

    fn atom(&self, text: &str) -> Part {
        Part { text: format!("(?{}:{text})", self.flags), weight: 1, repeats: 1 }
    }

    /// Reads up to the `)` that ends the current group.
    fn alternatives(&mut self) -> Result<Part, Reason> {
        let mut whole = Part::default();
        loop {
            for part in self.sequence()? {
                whole.text += &part.text;
                whole.weight = whole.weight.saturating_add(part.weight);
                whole.repeats = whole.repeats.max(part.repeats);
            }
            if !self.take("|") {
                return Ok(whole);
            }
            whole.text.push('|');
        }
    }

    fn sequence(&mut self) -> Result<Vec<Part>, Reason> {
        let (mut parts, mut follows_repeat) = (Vec::new(), false);
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            let Some((least, most)) = self.repeat() else {
                self.read_into(&mut parts)?;
                follows_repeat = false;
                continue;
            };
            let Some(part) = parts.last_mut().filter(|_| !follows_repeat) else {
                return Err("repeats nothing, or repeats a repeat");
            };
            let count = most.unwrap_or(least.max(1));
            part.weight = part.weight.saturating_mul(count);
            part.repeats = part.repeats.max(1).saturating_mul(count);
            if count < least || part.repeats > MAX_REPEAT {
                return Err("has a repeat whose counts are reversed, or come to more than 1000");
            }
            let most = most.map(|most| most.to_string()).unwrap_or_default();
            part.text = format!("(?:{}{{{least},{most}}})", part.text);
            // Whether it is lazy makes no difference to whether the text matches.
            self.take("?");
            follows_repeat = true;
        }
        Ok(parts)
    }

    /// The least and the most times, if a repeat comes next. Any other `{` is plain text.
    fn repeat(&mut self) -> Option<(usize, Option<usize>)> {
        for (sign, counts) in [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))] {
            if self.take(sign) {
                return Some(counts);
            }
        }
        let count = |digits: &str| {
            let is_plain = digits == "0" || digits.starts_with(|first| matches!(first, '1'..='9'));
            let is_number = is_plain && digits.bytes().all(|byte| byte.is_ascii_digit());
            is_number.then(|| digits.parse().unwrap_or(usize::MAX))
        };
        let (inside, rest) = self.rest.strip_prefix('{')?.split_once('}')?;
        let counts = match inside.split_once(',').unwrap_or((inside, inside)) {
            (least, "") => (count(least)?, None),
            (least, most) => (count(least)?, Some(count(most)?)),
        };
        self.rest = rest;
        Some(counts)
    }

    fn read_into(&mut self, parts: &mut Vec<Part>) -> Result<(), Reason> {
        if self.take("(") {
            parts.extend(self.group()?);
        } else if self.take(r"\Q") {
            let quoted = self.until(r"\E").unwrap_or_else(|| std::mem::take(&mut self.rest));
            parts.extend(quoted.chars().map(|letter| self.atom(&escaped(letter))));
        } else {
            let text = self.single()?;
            parts.push(self.atom(&text));
        }
        Ok(())
    }

    /// An anchor, a class or a letter.
    fn single(&mut self) -> Result<String, Reason> {
        for same in [".", "^", "$", r"\A", r"\z", r"\b", r"\B"] {
            if self.take(same) {
                let is_word_boundary = same.ends_with(['b', 'B']);
                return Ok(if is_word_boundary {
                    format!("(?-u:{same})")
                } else {
                    same.to_owned()
                });
            }
        }
        if self.take("[") {
            return self.class();
        }
        match self.named_class()? {
            Some(class) => Ok(class),
            None => self.letter().map(escaped),
        }
    }

    /// Reads what follows a `(`. `None` if it only sets flags.
    fn group(&mut self) -> Result<Option<Part>, Reason> {
        let outer_flags = self.flags.clone();
        if self.take("?P<") || self.take("?<") {
            let is_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
            let name = self.until(">").ok_or(BAD_GROUP)?;
            if name.is_empty() || !name.chars().all(is_word) {
                return Err(BAD_GROUP);
            }
        } else if self.take("?") && self.set_flags()? == ')' {
            return Ok(None);
        }
        self.depth += 1;
        if self.depth > 50 {
            return Err("nests more than 50 groups");
        }
        let inner = self.alternatives()?;
        (self.flags, self.depth) = (outer_flags, self.depth - 1);
        let group = Part { text: format!("(?:{})", inner.text), ..inner };
        if self.take(")") { Ok(Some(group)) } else { Err(UNBALANCED) }
    }

    /// Gives the `:` or the `)` that ends the flags.
    fn set_flags(&mut self) -> Result<char, Reason> {
        let (mut turns_on, mut previous) = (true, '?');
        loop {
            let letter = self.next().ok_or(BAD_GROUP)?;
            match letter {
                'i' | 'm' | 's' => {
                    self.flags.retain(|flag| flag != letter);
                    self.flags.extend(turns_on.then_some(letter));
                }
                'U' => {}
                '-' if turns_on => turns_on = false,
                ':' | ')' if previous != '-' => return Ok(letter),
                _ => return Err(BAD_GROUP),
            }
            previous = letter;
        }
    }

    /// Reads what follows a `[`.
    fn class(&mut self) -> Result<String, Reason> {
        let opening = if self.take("^") { "[^" } else { "[" };
        let mut members = String::new();
        while members.is_empty() || !self.take("]") {
            if self.rest.starts_with("[:") && self.rest[2..].contains(":]") {
                self.take("[:");
                members += &posix_class(self.until(":]").unwrap_or_default())?;
            } else if let Some(class) = self.named_class()? {
                members += &class;
            } else {
                let first = self.letter()?;
                let is_range = !self.rest.starts_with("-]") && self.take("-");
                let last = if is_range { self.letter()? } else { first };
                if last < first {
                    return Err("has a range that runs backwards");
                }
                let is_wide = u32::from(last) - u32::from(first) > 2000;
                self.wide_folds += usize::from(is_wide && self.flags.contains('i'));
                members += &format!("{}-{}", escaped(first), escaped(last));
            }
        }
        Ok(format!("{opening}{members}]"))
    }

    /// `\d` and its like, or `\p{Greek}`, if one comes next.
    fn named_class(&mut self) -> Result<Option<String>, Reason> {
        let [b'\\', kind, ..] = *self.rest.as_bytes() else { return Ok(None) };
        if !b"dswp".contains(&kind.to_ascii_lowercase()) {
            return Ok(None);
        }
        self.rest = &self.rest[2..];
        self.wide_folds += usize::from(b"pP".contains(&kind) && self.flags.contains('i'));
        let mut is_negated = kind.is_ascii_uppercase();
        let members = match kind.to_ascii_lowercase() {
            b'd' => "0-9".to_owned(),
            b's' => r"\t\n\f\r\x20".to_owned(),
            b'w' => "0-9A-Za-z_".to_owned(),
            _ if self.take("{") => {
                is_negated ^= self.take("^");
                unicode_class(self.until("}").ok_or(UNBALANCED)?)?
            }
            _ => unicode_class(&self.next().ok_or(BAD_ESCAPE)?.to_string())?,
        };
        Ok(Some(format!("[{}{members}]", if is_negated { "^" } else { "" })))
    }

    fn letter(&mut self) -> Result<char, Reason> {
        if !self.take("\\") {
            return self.next().ok_or(UNBALANCED);
        }
        let octal =
            self.rest.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
        // One digit alone would be a backreference.
        let (digits, radix) = if octal > 1 || self.rest.starts_with('0') {
            (self.leading(octal), 8)
        } else if self.take("x{") {
            (self.until("}"), 16)
        } else if self.take("x") {
            (self.leading(2), 16)
        } else {
            return match self.next().ok_or(BAD_ESCAPE)? {
                'a' => Ok('\x07'),
                'f' => Ok('\x0c'),
                'n' => Ok('\n'),
                'r' => Ok('\r'),
                't' => Ok('\t'),
                'v' => Ok('\x0b'),
                sign if sign.is_ascii() && !sign.is_ascii_alphanumeric() => Ok(sign),
                _ => Err(BAD_ESCAPE),
            };
        };
        let digits = digits.filter(|digits| !digits.starts_with('+')).ok_or(BAD_ESCAPE)?;
        u32::from_str_radix(digits, radix).ok().and_then(char::from_u32).ok_or(BAD_ESCAPE)
    }

    fn leading(&mut self, bytes: usize) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_at_checked(bytes)?;
        self.rest = rest;
        Some(taken)
    }
}

fn escaped(letter: char) -> String {
    format!(r"\x{{{:x}}}", u32::from(letter))
}

fn posix_class(name: &str) -> Result<String, Reason> {
    const NAMES: &str =
        "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";
    let is_known = NAMES.split(' ').any(|known| known == name.strip_prefix('^').unwrap_or(name));
    if is_known { Ok(format!("[:{name}:]")) } else { Err("names a class that RE2 lacks") }
}

/// RE2 has Unicode's general categories and scripts, and none of its other properties.
fn unicode_class(name: &str) -> Result<String, Reason> {
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
    let classes = ["gc", "sc"].map(|property| format!(r"\p{{{property}={name}}}"));
    let known = classes.into_iter().find(|class| is_word && regex_syntax::parse(class).is_ok());
    known.ok_or("names a Unicode class that RE2 lacks")
}
