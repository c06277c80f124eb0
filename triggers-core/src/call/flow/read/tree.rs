//! YAML, which takes in JSON, as a tree that knows where each value is.

use std::fmt;
use std::ops::Range;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::granit_parser::ErrorKind;
use serde_saphyr::{
    ExternalMessageSource, Location, NonFiniteFloatPolicy, RenderOptions, SnippetMode, Spanned,
    Tagged, UserMessageFormatter,
};

const MAX_BYTES: usize = 32 << 20;
const MAX_DEPTH: usize = 32;
/// Scalars, lists and maps, with aliases written out. A node takes about twenty.
const MAX_VALUES: usize = 1_000_000;

pub(super) const QUOTE_IT: &str = "quote the whole expression, as in `cel: '!a && (b ? c : d)'`";

/// Why a text is not a flow at all: it is not YAML or JSON, or is past a limit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct ParseError {
    /// The thing, the reason and the fix.
    pub message: String,
    /// The bytes at fault, if any are.
    pub span: Option<Range<usize>>,
}

pub(super) type Tree = Spanned<Value>;

pub(super) enum Value {
    Null,
    Text(String),
    /// A bare number. Its text is taken from the source, so that `007` and `1.0` stay as written.
    Number,
    /// Anything after a tag. `!banned && vip` is the tag `!banned`, an anchor, and the text `vip`.
    Tagged,
    List(Vec<Tree>),
    Map(Vec<(Spanned<String>, Tree)>),
}

pub(super) fn span(location: Location) -> Range<usize> {
    let start = location.span().byte_offset().unwrap_or_default() as usize;
    start..start + location.span().byte_len().unwrap_or_default() as usize
}

pub(super) fn check_size(source: &str) -> Result<(), ParseError> {
    if source.len() > MAX_BYTES {
        return Err(ParseError {
            message: format!("the flow is larger than {} MiB; split it", MAX_BYTES >> 20),
            span: None,
        });
    }
    Ok(())
}

pub(super) fn parse(source: &str) -> Result<Tree, ParseError> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: 2 * MAX_VALUES },
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_total_scalar_bytes: 2 * MAX_BYTES,
            max_nodes: MAX_VALUES,
            max_events: 2 * MAX_VALUES,
            max_aliases: MAX_VALUES,
            max_merge_keys: MAX_VALUES,
            // One anchor for many nodes is what a flow looks like.
            enforce_alias_anchor_ratio: false,
        },
    };
    serde_saphyr::from_str_with_options(source, options).map_err(|error| explain(&error, source))
}

fn explain(error: &serde_saphyr::Error, source: &str) -> ParseError {
    // A syntax error's location counts characters.
    let offset = error.location().map(|location| location.span().offset() as usize);
    let letter = offset.and_then(|offset| source.char_indices().nth(offset));
    let span = letter.map(|(start, letter)| start..start + letter.len_utf8());

    let mut options = RenderOptions::new(&UserMessageFormatter);
    options.snippets = SnippetMode::Off;
    let reason = error.render_with_options(options);
    let too_deep = format!("the flow nests more than {MAX_DEPTH} levels deep; flatten it");
    let message = match error.budget_breach() {
        Some(BudgetBreach::Depth { .. }) => too_deep,
        Some(BudgetBreach::ScalarBytes { .. }) => {
            "the flow is too large: the limit is 64 MiB of text, with aliases written out; split it"
                .to_owned()
        }
        Some(_) => format!(
            "the flow is too large: the limit is {MAX_VALUES} values, with aliases written out; \
             split it"
        ),
        // The scanner reads ahead through brackets, and meets a limit of its own first.
        None if is_too_deep_to_scan(error) => too_deep,
        None if !is_a_repeated_key(error)
            && span.as_ref().is_some_and(|span| is_in_an_expression(source, span.start)) =>
        {
            format!("the flow is not valid YAML or JSON: {reason}; {QUOTE_IT}")
        }
        None => format!("the flow is not valid YAML or JSON: {reason}"),
    };
    ParseError { message, span }
}

fn is_a_repeated_key(error: &serde_saphyr::Error) -> bool {
    matches!(error, serde_saphyr::Error::DuplicateMappingKey { .. })
}

fn is_too_deep_to_scan(error: &serde_saphyr::Error) -> bool {
    let serde_saphyr::Error::ExternalMessage { source, .. } = error else { return false };
    let ExternalMessageSource::Parser(error) = &**source else { return false };
    matches!(error.kind(), ErrorKind::RecursionLimitExceeded)
}

fn is_in_an_expression(source: &str, offset: usize) -> bool {
    let line_start = source[..offset].rfind('\n').map_or(0, |end| end + 1);
    source[line_start..].lines().next().is_some_and(|line| line.contains("cel:"))
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Tagged(Untagged(value), tag) = Tagged::deserialize(deserializer)?;
        // These three tags only repeat what the value is.
        let is_harmless = |tag: &str| {
            matches!(tag.strip_prefix("tag:yaml.org,2002:"), Some("str" | "map" | "seq"))
        };
        Ok(if tag.as_deref().is_none_or(is_harmless) { value } else { Self::Tagged })
    }
}

struct Untagged(Value);

impl<'de> Deserialize<'de> for Untagged {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue).map(Self)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a list or a map")
    }

    fn visit_unit<E: Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E: Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Text(value.to_string()))
    }

    fn visit_i64<E: Error>(self, _: i64) -> Result<Value, E> {
        Ok(Value::Number)
    }

    fn visit_u64<E: Error>(self, _: u64) -> Result<Value, E> {
        Ok(Value::Number)
    }

    fn visit_f64<E: Error>(self, _: f64) -> Result<Value, E> {
        Ok(Value::Number)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Value::Map)
    }
}
