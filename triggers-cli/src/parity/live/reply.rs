//! What came back, read as the contract has it and as our own caller does.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde_json::{Map, Value, json};
use triggers_core::{CallErrorKind, engine};

pub struct Reply {
    body: Vec<u8>,
    /// Null if the body is not JSON.
    json: Value,
    header_names: BTreeSet<String>,
}

#[derive(Debug, PartialEq)]
pub enum Kind {
    /// With its fields.
    Answer(Value),
    Absence,
    Error,
    Malformed,
}

/// All that a reply says besides its fields and its lanes. An empty value says nothing.
type Marks = BTreeMap<String, Value>;

/// How one service says that there is no such record.
///
/// The contract shows no error reply, so an error is whatever can be told from this and from an
/// answer.
#[derive(Default)]
pub struct Absence {
    marks: Option<Marks>,
    /// Keys such as a request's id, whose values differ from one absence to the next.
    varying: BTreeSet<String>,
}

impl Absence {
    pub fn learn(first: &Reply, second: &Reply) -> Self {
        let (first, second) = (first.marks(), second.marks());
        let keys = first.keys().chain(second.keys());
        let varying = keys.filter(|key| first.get(*key) != second.get(*key)).cloned().collect();
        Self { marks: Some(first), varying }
    }

    fn matches(&self, reply: &Reply) -> bool {
        let steady = |mut marks: Marks| {
            marks.retain(|key, _| !self.varying.contains(key));
            marks
        };
        let (marks, plain) = (steady(reply.marks()), Marks::from([("found".into(), json!(false))]));
        marks == plain || Some(marks) == self.marks.clone().map(steady)
    }
}

impl Reply {
    pub fn new(message: async_nats::Message) -> Self {
        let headers = message.headers.iter().flat_map(|headers| headers.iter());
        Self {
            json: serde_json::from_slice(&message.payload).unwrap_or_default(),
            header_names: headers.map(|(name, _)| name.to_string()).collect(),
            body: message.payload.into(),
        }
    }

    pub fn kind(&self, absence: &Absence) -> Kind {
        // The key `error` is our own, so another SDK is free to send it empty beside an answer.
        let kind = match self.json.as_object() {
            Some(members) if members.get("error").is_some_and(is_empty) => {
                let mut members = members.clone();
                members.remove("error");
                read_as_our_caller(json!(members).to_string().as_bytes())
            }
            _ => self.kind_to_our_caller(),
        };
        match kind {
            Kind::Answer(fields) => Kind::Answer(fields),
            _ if self.json["found"] == true => Kind::Malformed,
            _ if !absence.matches(self) => Kind::Error,
            Kind::Absence => Kind::Absence,
            Kind::Error | Kind::Malformed => Kind::Malformed,
        }
    }

    pub fn kind_to_our_caller(&self) -> Kind {
        read_as_our_caller(&self.body)
    }

    pub fn contains(&self, text: &str) -> bool {
        String::from_utf8_lossy(&self.body).contains(text)
    }

    /// The reply's form, without its text.
    pub fn spelling(&self) -> String {
        let elided = |(key, value): (&String, &Value)| match value {
            Value::Null | Value::Bool(_) | Value::Number(_) => (key.clone(), value.clone()),
            _ => (key.clone(), json!("..")),
        };
        let mut spelling = match &self.json {
            Value::Object(members) => json!(Map::from_iter(members.iter().map(elided))).to_string(),
            _ if self.body.is_empty() => "no body".to_owned(),
            _ => "no JSON object".to_owned(),
        };
        for name in &self.header_names {
            spelling += &format!(", header {name}");
        }
        format!("{spelling:.100}")
    }

    fn marks(&self) -> Marks {
        let members = self.json.as_object().into_iter().flatten();
        let is_mark = |key: &str| key != "fields" && !key.starts_with('_');
        let said = members.filter(|(key, value)| is_mark(key) && !is_empty(value));
        let headers = self.header_names.iter().map(|name| (format!("header {name}"), Value::Null));
        said.map(|(key, value)| (key.clone(), value.clone())).chain(headers).collect()
    }
}

fn read_as_our_caller(body: &[u8]) -> Kind {
    match engine::read_reply(body) {
        Ok(Some(fields)) => serde_json::from_slice(fields).map_or(Kind::Malformed, Kind::Answer),
        Ok(None) => Kind::Absence,
        Err(error) if error.kind() == CallErrorKind::Service => Kind::Error,
        Err(_) => Kind::Malformed,
    }
}

fn is_empty(value: &Value) -> bool {
    [json!(null), json!(""), json!([]), json!({})].contains(value)
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.300}", String::from_utf8_lossy(&self.body))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Answer(_) => "an answer",
            Self::Absence => "an absence",
            Self::Error => "an error",
            Self::Malformed => "malformed",
        })
    }
}
