//! A file's text, and places in it.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};

use crate::report::Location;

pub(super) const MAX_BYTES: u64 = 64 << 20;
/// A longer line, as in minified JSON, is not shown.
const MAX_EXCERPT_BYTES: usize = 1000;

#[derive(Clone)]
pub struct Source {
    /// The path as the user gave it.
    pub name: String,
    /// With no byte order mark, and `\n` for every line ending.
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {}", path.display()))?;
        Self::new(path.display().to_string(), &bytes)
    }

    pub fn new(name: String, bytes: &[u8]) -> Result<Self> {
        ensure!(
            bytes.len() as u64 <= MAX_BYTES,
            "{name} is larger than {} MiB; split it",
            MAX_BYTES >> 20
        );
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        ensure!(
            !is_malformed && !text.contains('\0'),
            "{name} is not UTF-8 text; save it as UTF-8"
        );
        Ok(Self {
            name,
            text: text.replace("\r\n", "\n").replace('\r', "\n"),
            line_starts: OnceLock::new(),
        })
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect()
        })
    }

    /// The offset of a line's byte, both counted from 1.
    pub(super) fn offset(&self, line: usize, byte: usize) -> usize {
        self.line_starts()
            .get(line.saturating_sub(1))
            .map_or(self.text.len(), |start| start + byte.saturating_sub(1))
    }

    /// Where `span` starts. Unless it is empty, its first line is shown and underlined.
    pub fn locate(&self, span: Range<usize>) -> Location {
        let (start, starts) = (self.text.floor_char_boundary(span.start), self.line_starts());
        let line = starts.partition_point(|&line_start| line_start <= start);
        let (first, last) =
            (starts[line - 1], starts.get(line).map_or(self.text.len(), |next| next - 1));
        let is_short = last - first <= MAX_EXCERPT_BYTES;
        let underlined =
            start - first..self.text.ceil_char_boundary(span.end.clamp(start, last)) - first;
        Location {
            file: self.name.clone(),
            line,
            // On a long line, counting letters for each finding would take quadratic time.
            column: 1 + if is_short {
                self.text[first..start].chars().count()
            } else {
                start - first
            },
            excerpt: (is_short && !span.is_empty())
                .then(|| (self.text[first..last].to_owned(), underlined)),
        }
    }
}
