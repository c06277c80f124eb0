//! Reads an RE2 pattern into regex-syntax's tree.
//!
//! That crate's own parser reads many patterns differently: `\d` and `\b` are ASCII in RE2, and
//! `{`, `[` and `&&` are often plain text there.

use regex_syntax::hir::{Class, ClassUnicode, Dot, Hir, Look, Repetition};

use self::Refusal::NotRe2;
use super::class;
use crate::budget::{Budget, Spent};

const MAX_REPEAT: u32 = 1000;
const MAX_DEPTH: usize = 50;
const COST_OF_A_BYTE: usize = 16 * Budget::STEP;

/// Each text completes "the pattern ..".
pub(super) enum Refusal {
    NotRe2(&'static str),
    TooLarge(&'static str),
    Spent(Spent),
}

const BAD_ESCAPE: Refusal = NotRe2("has an escape that RE2 lacks");
const BAD_GROUP: Refusal = NotRe2("has a kind of group that RE2 lacks");
const UNBALANCED: Refusal = NotRe2("has a bracket or a parenthesis with no partner");

impl From<Spent> for Refusal {
    fn from(spent: Spent) -> Self {
        Self::Spent(spent)
    }
}

pub(super) fn parse(source: &str, budget: &mut Budget) -> Result<Hir, Refusal> {
    budget.bytes(source.len().saturating_mul(COST_OF_A_BYTE))?;
    let mut reader = Reader { rest: source, flags: Flags::default(), depth: 0, budget };
    let whole = reader.alternatives()?;
    if reader.rest.is_empty() { Ok(whole.hir) } else { Err(UNBALANCED) }
}

struct Part {
    hir: Hir,
    /// The largest product of nested repeat counts within it, which RE2 limits.
    repeats: u32,
}

impl Part {
    fn single(hir: Hir) -> Self {
        Self { hir, repeats: 1 }
    }

    fn joined(parts: Vec<Self>, join: fn(Vec<Hir>) -> Hir) -> Self {
        let repeats = parts.iter().map(|part| part.repeats).max().unwrap_or(1);
        Self { hir: join(parts.into_iter().map(|part| part.hir).collect()), repeats }
    }
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignores_case: bool,
    is_multi_line: bool,
    dot_takes_newline: bool,
}

struct Reader<'a> {
    rest: &'a str,
    flags: Flags,
    depth: usize,
    budget: &'a mut Budget,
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

    /// Reads up to the `)` that ends the current group.
    fn alternatives(&mut self) -> Result<Part, Refusal> {
        let mut alternatives = vec![self.sequence()?];
        while self.take("|") {
            alternatives.push(self.sequence()?);
        }
        Ok(Part::joined(alternatives, Hir::alternation))
    }

    fn sequence(&mut self) -> Result<Part, Refusal> {
        let (mut parts, mut follows_repeat) = (Vec::new(), false);
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            let Some((min, max)) = self.repeat() else {
                self.read_into(&mut parts)?;
                follows_repeat = false;
                continue;
            };
            let Some(part) = parts.pop().filter(|_| !follows_repeat) else {
                return Err(NotRe2("repeats nothing, or repeats a repeat"));
            };
            let count = max.unwrap_or(min.max(1));
            let repeats = part.repeats.max(1).saturating_mul(count);
            if count < min || repeats > MAX_REPEAT {
                let reason = "has a repeat whose counts are reversed, or come to more than 1000";
                return Err(NotRe2(reason));
            }
            // Whether it is lazy makes no difference to whether the text matches.
            self.take("?");
            let hir = Hir::repetition(Repetition { min, max, greedy: true, sub: part.hir.into() });
            parts.push(Part { hir, repeats });
            follows_repeat = true;
        }
        Ok(Part::joined(parts, Hir::concat))
    }

    /// The least and the most times, if a repeat comes next. Any other `{` is plain text.
    fn repeat(&mut self) -> Option<(u32, Option<u32>)> {
        for (sign, counts) in [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))] {
            if self.take(sign) {
                return Some(counts);
            }
        }
        let count = |digits: &str| {
            let is_plain = digits == "0" || digits.starts_with(|first| matches!(first, '1'..='9'));
            let is_number = is_plain && digits.bytes().all(|byte| byte.is_ascii_digit());
            is_number.then(|| digits.parse().unwrap_or(u32::MAX))
        };
        let (inside, rest) = self.rest.strip_prefix('{')?.split_once('}')?;
        let counts = match inside.split_once(',').unwrap_or((inside, inside)) {
            (least, "") => (count(least)?, None),
            (least, most) => (count(least)?, Some(count(most)?)),
        };
        self.rest = rest;
        Some(counts)
    }

    fn read_into(&mut self, parts: &mut Vec<Part>) -> Result<(), Refusal> {
        if self.take("(") {
            parts.extend(self.group()?);
        } else if self.take(r"\Q") {
            let quoted = self.until(r"\E").unwrap_or_else(|| std::mem::take(&mut self.rest));
            for letter in quoted.chars() {
                let class = self.range(letter, letter)?;
                parts.push(Part::single(Hir::class(Class::Unicode(class))));
            }
        } else {
            parts.push(Part::single(self.single()?));
        }
        Ok(())
    }

    /// An anchor, a class or a letter.
    fn single(&mut self) -> Result<Hir, Refusal> {
        let Flags { is_multi_line, dot_takes_newline, .. } = self.flags;
        let anchors = [
            ("^", if is_multi_line { Look::StartLF } else { Look::Start }),
            ("$", if is_multi_line { Look::EndLF } else { Look::End }),
            (r"\A", Look::Start),
            (r"\z", Look::End),
            (r"\b", Look::WordAscii),
            (r"\B", Look::WordAsciiNegate),
        ];
        if let Some((_, anchor)) = anchors.into_iter().find(|(sign, _)| self.take(sign)) {
            return Ok(Hir::look(anchor));
        }
        if self.take(".") {
            let dot = if dot_takes_newline { Dot::AnyChar } else { Dot::AnyCharExceptLF };
            return Ok(Hir::dot(dot));
        }
        let class = if self.take("[") {
            self.bracketed()?
        } else if let Some(class) = self.named_class()? {
            class
        } else {
            let letter = self.letter()?;
            self.range(letter, letter)?
        };
        Ok(Hir::class(Class::Unicode(class)))
    }

    /// Reads what follows a `(`. `None` if it only sets flags.
    fn group(&mut self) -> Result<Option<Part>, Refusal> {
        let outer_flags = self.flags;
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
        if self.depth > MAX_DEPTH {
            return Err(Refusal::TooLarge("nests more than 50 groups; flatten it"));
        }
        let inner = self.alternatives()?;
        (self.flags, self.depth) = (outer_flags, self.depth - 1);
        if self.take(")") { Ok(Some(inner)) } else { Err(UNBALANCED) }
    }

    /// Gives the `:` or the `)` that ends the flags.
    fn set_flags(&mut self) -> Result<char, Refusal> {
        let (mut turns_on, mut previous) = (true, '?');
        loop {
            let letter = self.next().ok_or(BAD_GROUP)?;
            match letter {
                'i' => self.flags.ignores_case = turns_on,
                'm' => self.flags.is_multi_line = turns_on,
                's' => self.flags.dot_takes_newline = turns_on,
                'U' => {}
                '-' if turns_on => turns_on = false,
                ':' | ')' if previous != '-' => return Ok(letter),
                _ => return Err(BAD_GROUP),
            }
            previous = letter;
        }
    }

    /// Reads what follows a `[`.
    fn bracketed(&mut self) -> Result<ClassUnicode, Refusal> {
        let is_negated = self.take("^");
        // A `]` that comes first is a member.
        let mut ranges = self.member()?.ranges().to_vec();
        while !self.take("]") {
            ranges.extend(self.member()?.ranges());
        }
        let mut class = ClassUnicode::new(ranges);
        if is_negated {
            class.negate();
        }
        Ok(class)
    }

    fn member(&mut self) -> Result<ClassUnicode, Refusal> {
        if self.rest.starts_with("[:") && self.rest[2..].contains(":]") {
            self.take("[:");
            let is_negated = self.take("^");
            let class = self.until(":]").and_then(class::posix);
            return self
                .with_flags(class.ok_or(NotRe2("names a class that RE2 lacks"))?, is_negated);
        }
        if let Some(class) = self.named_class()? {
            return Ok(class);
        }
        let first = self.letter()?;
        let is_range = !self.rest.starts_with("-]") && self.take("-");
        let last = if is_range { self.letter()? } else { first };
        if last < first {
            return Err(NotRe2("has a range that runs backwards"));
        }
        self.range(first, last)
    }

    /// `\d` and its like, or `\p{Greek}`, if one comes next.
    fn named_class(&mut self) -> Result<Option<ClassUnicode>, Refusal> {
        let [b'\\', kind, ..] = *self.rest.as_bytes() else { return Ok(None) };
        if !b"dswp".contains(&kind.to_ascii_lowercase()) {
            return Ok(None);
        }
        self.rest = &self.rest[2..];
        let mut is_negated = kind.is_ascii_uppercase();
        let class = match kind.to_ascii_lowercase() {
            b'p' if self.take("{") => {
                is_negated ^= self.take("^");
                class::unicode(self.until("}").ok_or(UNBALANCED)?)
            }
            b'p' => class::unicode(&self.next().ok_or(BAD_ESCAPE)?.to_string()),
            letter => class::perl(letter.into()),
        };
        let class = class.ok_or(NotRe2("names a Unicode class that RE2 lacks"))?;
        self.with_flags(class, is_negated).map(Some)
    }

    fn range(&mut self, first: char, last: char) -> Result<ClassUnicode, Refusal> {
        self.with_flags(class::range(first, last), false)
    }

    /// As in Go, the other cases are added before the class is negated.
    fn with_flags(
        &mut self,
        mut class: ClassUnicode,
        is_negated: bool,
    ) -> Result<ClassUnicode, Refusal> {
        self.budget.bytes(class.ranges().len() * class::COST_OF_A_RANGE)?;
        if self.flags.ignores_case {
            class::add_other_cases(&mut class, self.budget)?;
        }
        if is_negated {
            class.negate();
        }
        Ok(class)
    }

    fn letter(&mut self) -> Result<char, Refusal> {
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
