//! Middleware lanes: top-level request keys that start with `_`, such as `_trace_context`. They
//! are copied onto the reply byte for byte.

use super::reader::Reader;

pub(crate) struct Lane<'a, Key> {
    pub(crate) key: Key,
    /// JSON text.
    pub(crate) value: &'a str,
    /// The key and the value, as they were written.
    member: &'a str,
}

/// The lanes up to the end of the body or its first syntax error, so that a refused request is
/// still traced. `read_key` takes what is wanted of each key, which may have had escapes.
pub(crate) fn of<Key>(
    body: &[u8],
    read_key: impl Fn(&str) -> Key,
) -> impl Iterator<Item = Lane<'_, Key>> {
    // A lane's key opens with `"_`, or with an escape for `_`. Most requests have neither.
    let opens_a_lane = |at: usize| at > 0 && body[at - 1] == b'"';
    let may_have_lanes = memchr::memchr2_iter(b'_', b'\\', body).any(opens_a_lane);
    let (mut reader, mut first) = (may_have_lanes.then(|| Reader::new(body)), true);
    std::iter::from_fn(move || {
        let reader = reader.as_mut()?;
        loop {
            let at_member = reader.rest();
            let is_first = std::mem::take(&mut first);
            let key = reader.key(is_first, |key| key.starts_with('_').then(|| read_key(key)))??;
            let at_value = reader.rest();
            reader.skip()?;
            let Some(key) = key else { continue };
            let since = |start: &'_ [u8]| start.len() - reader.rest().len();
            let member = &at_member[memchr::memchr(b'"', at_member)?..since(at_member)];
            // Broken UTF-8 would make the whole reply unreadable.
            if let Ok(member) = str::from_utf8(member) {
                let value = member[member.len() - since(at_value)..].trim_start();
                return Some(Lane { key, value, member });
            }
        }
    })
}

/// A request's lanes, each as `,"key":value`.
pub(crate) fn to_send_back(body: &[u8]) -> Vec<u8> {
    let mut members = Vec::new();
    for lane in of(body, |_| ()) {
        members.push(b',');
        members.extend_from_slice(lane.member.as_bytes());
    }
    members
}

/// Adds what [`to_send_back`] gave to `reply`, an object with at least one member.
pub(crate) fn attach(members: &[u8], reply: &mut Vec<u8>) {
    if !members.is_empty() {
        let end = reply.len() - 1;
        reply.splice(end..end, members.iter().copied());
    }
}
