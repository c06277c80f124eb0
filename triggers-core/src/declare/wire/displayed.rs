//! Collects what a `Display` writes, with no allocation for a short text.

use std::fmt;

/// Room for a UUID, an IP address or a decimal.
const SHORT: usize = 64;

pub(super) enum Displayed {
    Short { bytes: [u8; SHORT], length: usize },
    Long(String),
}

impl Displayed {
    #[inline]
    pub(super) fn new() -> Self {
        Self::Short { bytes: [0; SHORT], length: 0 }
    }

    #[inline]
    pub(super) fn as_str(&self) -> &str {
        match self {
            Self::Short { bytes, length } => {
                str::from_utf8(&bytes[..*length]).expect("only whole strings are copied in")
            }
            Self::Long(text) => text,
        }
    }
}

impl fmt::Write for Displayed {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        match self {
            Self::Short { bytes, length } if piece.len() <= SHORT - *length => {
                bytes[*length..][..piece.len()].copy_from_slice(piece.as_bytes());
                *length += piece.len();
            }
            Self::Short { .. } => *self = Self::Long([self.as_str(), piece].concat()),
            Self::Long(text) => text.push_str(piece),
        }
        Ok(())
    }
}
