//! Advice that depends on how a type is spelt. Whether a type is refused does not: rustc judges
//! that, and a hint only picks the fix that its refusal offers.

use serde_derive_internals::ungroup;
use syn::{GenericArgument, PathArguments, Type};

const LIST: &str = "a lookup has no lists: declare what the flow needs of it, such as a count or one joined `String`";
const MAP: &str =
    "a lookup has no maps or free-form JSON: declare each value that the flow needs as a field";
const TEXT: &str = "use `String`";
const TIME: &str = "use an `i64` of Unix time or a `String` in RFC 3339, or wrap it in a newtype that implements `CustomScalar`";
const TIME_NEWTYPE: &str =
    "remove the derive, and implement `CustomScalar` to send it as Unix time or as RFC 3339";
const BOXED: &str = "use the type inside it";
const DURATION: &str = "use an integer with the unit in its name, such as `idle_ms: u64`";
const DISPLAY: &str = "add `#[manifest(display)]` to send it as a string";
const WIDE: &str =
    "an `int` has 64 bits: use `i64`, or add `#[manifest(display)]` to send it as a string";
const TUPLE: &str = "declare each of its values as a field";
const UNIT: &str = "remove the field, or leave it out with `#[manifest(skip)]`";
const NESTED: &str =
    "use a single `Option`: a field is either absent or has a value, and is never `null`";
const OPTION: &str =
    "wrap the type inside the `Option`, and make the result field an `Option` of the newtype";

pub fn for_type(ty: &Type) -> &'static str {
    match ungroup(ty) {
        Type::Array(_) | Type::Slice(_) => LIST,
        Type::Tuple(tuple) if tuple.elems.is_empty() => UNIT,
        Type::Tuple(_) => TUPLE,
        Type::Reference(reference) if matches!(ungroup(&reference.elem), Type::Slice(_)) => LIST,
        _ => match last_name(ty).as_deref().unwrap_or_default() {
            "Option" => match argument(ty) {
                Some(inner) if last_name(inner).as_deref() == Some("Option") => NESTED,
                inner => inner.map_or("", for_type),
            },
            "Vec" | "VecDeque" | "HashSet" | "BTreeSet" => LIST,
            "HashMap" | "BTreeMap" | "Map" | "Value" => MAP,
            "char" | "str" | "Rc" | "PathBuf" => TEXT,
            "SystemTime" | "Instant" | "DateTime" | "NaiveDateTime" | "NaiveDate"
            | "OffsetDateTime" | "PrimitiveDateTime" | "Date" | "Timestamp" | "Zoned" => TIME,
            "Duration" | "TimeDelta" => DURATION,
            "Uuid" | "Ulid" | "Decimal" | "BigDecimal" | "Url" | "IpAddr" | "Ipv4Addr"
            | "Ipv6Addr" | "SocketAddr" => DISPLAY,
            "Box" | "Arc"
                if argument(ty).and_then(last_name).is_some_and(|inner| inner != "str") =>
            {
                BOXED
            }
            "i128" | "u128" => WIDE,
            _ => "",
        },
    }
}

pub fn for_newtype(ty: &Type) -> &'static str {
    match for_type(ty) {
        _ if last_name(ty).as_deref() == Some("Option") => OPTION,
        TIME => TIME_NEWTYPE,
        hint => hint,
    }
}

pub fn last_name(ty: &Type) -> Option<String> {
    let Type::Path(ty) = ungroup(ty) else { return None };
    Some(ty.path.segments.last()?.ident.to_string())
}

fn argument(ty: &Type) -> Option<&Type> {
    let Type::Path(ty) = ungroup(ty) else { return None };
    let PathArguments::AngleBracketed(arguments) = &ty.path.segments.last()?.arguments else {
        return None;
    };
    let GenericArgument::Type(inner) = arguments.args.first()? else { return None };
    Some(inner)
}
