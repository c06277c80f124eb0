//! A manifest's JSON form.
//!
//! Reading follows Go, whose manifests we must take: keys match in any case (`ResultFields` is
//! `result_fields`), and `null` is an empty list.

use std::collections::BTreeMap;
use std::fmt;

use serde_core::de::{Deserialize, Deserializer, Error, MapAccess, Visitor};
use serde_core::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Map;

use super::{Declaration, DeclaredType, Field, FieldDetails, LookupDetails, Manifest};
use crate::declare::field_type::FieldType;

/// Implements both directions from one list of keys. An `optional` key may be missing or null.
macro_rules! json_object {
    ($ty:ident, $expecting:literal, {
        $($field:ident: $key:literal, $presence:ident $(, omit_if $omit:expr)?;)*
    }) => {
        impl Serialize for $ty {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut map = serializer.serialize_map(None)?;
                $(if true $(&& !$omit(&self.$field))? {
                    map.serialize_entry($key, &self.$field)?;
                })*
                self.extra.iter().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
                map.end()
            }
        }

        impl<'de> Deserialize<'de> for $ty {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct Object;

                impl<'de> Visitor<'de> for Object {
                    type Value = $ty;

                    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                        f.write_str($expecting)
                    }

                    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<$ty, A::Error> {
                        $(let mut $field = None;)*
                        let mut extra = Map::new();
                        while let Some(key) = map.next_key::<String>()? {
                            let repeated = $(if is_key(&key, $key) {
                                $field.replace(map.next_value::<Option<_>>()?).is_some()
                            } else)* {
                                extra.insert(key.clone(), map.next_value()?).is_some()
                            };
                            if repeated {
                                let message = format!("the key {key:?} is given twice");
                                return Err(Error::custom(message));
                            }
                        }
                        Ok($ty { $($field: self::$presence($field, $key)?,)* extra })
                    }
                }

                deserializer.deserialize_map(Object)
            }
        }
    };
}

json_object!(Manifest, "a manifest: an object with `runtime_lookups`", {
    service: "service", optional, omit_if String::is_empty;
    supports_nodes: "supports_nodes", optional;
    runtime_lookups: "runtime_lookups", optional, omit_if Vec::is_empty;
    field_details: "field_details", optional, omit_if BTreeMap::is_empty;
});

json_object!(Declaration, "a lookup: an object with `name`, `params` and `result_fields`", {
    name: "name", required;
    params: "params", optional;
    result_fields: "result_fields", optional;
});

json_object!(Field, "a field: an object with `name` and `type`", {
    name: "name", required;
    ty: "type", required;
    required: "required", optional, omit_if |required: &bool| !required;
});

json_object!(LookupDetails, "a lookup's details: an object with `params` or `result_fields`", {
    params: "params", optional, omit_if BTreeMap::is_empty;
    result_fields: "result_fields", optional, omit_if BTreeMap::is_empty;
});

json_object!(FieldDetails, "a field's details: an object with `values` or `format`", {
    values: "values", optional, omit_if Vec::is_empty;
    variants: "variants", optional, omit_if BTreeMap::is_empty;
    catch_all: "catch_all", optional, omit_if |catch_all: &bool| !catch_all;
    open: "open", optional, omit_if |open: &bool| !open;
    format: "format", optional, omit_if Option::is_none;
});

/// Whether a manifest's reader takes the `written` key for `key`, which is in snake_case. It
/// ignores case and underscores, so a tool that inspects a manifest's JSON must do the same.
pub fn is_key(written: &str, key: &str) -> bool {
    let is_letter = |byte: &u8| *byte != b'_';
    // A leading underscore marks an extension, such as `_name`.
    !written.starts_with('_')
        && written
            .bytes()
            .filter(is_letter)
            .map(|byte| byte.to_ascii_lowercase())
            .eq(key.bytes().filter(is_letter))
}

/// The outer `None` is a key that is missing, and the inner one a key that is null.
fn required<T, E: Error>(value: Option<Option<T>>, key: &'static str) -> Result<T, E> {
    match value {
        Some(Some(value)) => Ok(value),
        Some(None) => Err(E::custom(format_args!("the key `{key}` is null; give it a string"))),
        None => Err(E::custom(format_args!("the key `{key}` is missing"))),
    }
}

fn optional<T: Default, E>(value: Option<Option<T>>, _key: &'static str) -> Result<T, E> {
    Ok(value.flatten().unwrap_or_default())
}

impl Serialize for DeclaredType {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for DeclaredType {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Ok(FieldType::from_name(&name).map_or(Self::Unknown(name), Self::Scalar))
    }
}
