//! Middleware lanes: top-level request keys that start with `_`, such as `_trace_context`. They
//! are copied onto the reply byte for byte.

use super::reader::Reader;

/// A request's lanes, each as `,"key":value`.
#[derive(Default)]
pub(crate) struct Lanes(Vec<u8>);

impl Lanes {
    /// Collects lanes up to the end of the body or its first syntax error, so that a refused
    /// request is still traced.
    pub(crate) fn of(body: &[u8]) -> Self {
        let mut lanes = Self::default();
        // A lane's key opens with `"_`, or with an escape for `_`.
        let opens_a_lane = |at: usize| at > 0 && body[at - 1] == b'"';
        if memchr::memchr2_iter(b'_', b'\\', body).any(opens_a_lane) {
            lanes.collect(body);
        }
        lanes
    }

    fn collect(&mut self, body: &[u8]) -> Option<()> {
        let mut reader = Reader::new(body);
        let mut first = true;
        loop {
            let before = reader.rest();
            let is_lane = reader.key(first, |key| key.starts_with('_'))??;
            reader.skip()?;
            let member = &before[memchr::memchr(b'"', before)?..before.len() - reader.rest().len()];
            // Broken UTF-8 would make the whole reply unreadable.
            if is_lane && str::from_utf8(member).is_ok() {
                self.0.push(b',');
                self.0.extend_from_slice(member);
            }
            first = false;
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.len()
    }

    /// Adds the lanes to `reply`, an object with at least one member.
    pub(crate) fn attach(&self, mut reply: Vec<u8>) -> Vec<u8> {
        if !self.0.is_empty() {
            let end = reply.len() - 1;
            reply.splice(end..end, self.0.iter().copied());
        }
        reply
    }
}
