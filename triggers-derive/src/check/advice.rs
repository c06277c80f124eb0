//! Picks the wording of a refusal by how a type is written.

use serde_derive_internals::ungroup;
use syn::Type;

use crate::spelling::{argument, is_named, last_name, without_option};

/// The refusal whose advice fits a type that is written like this, should it prove to be no scalar.
pub fn if_not_flat(ty: &Type) -> Option<&'static str> {
    match ungroup(ty) {
        Type::Array(_) | Type::Slice(_) => return Some("NotAList"),
        Type::Tuple(tuple) if tuple.elems.is_empty() => return Some("HasAValue"),
        Type::Tuple(_) => return Some("NotATuple"),
        Type::Reference(reference) => return if_not_flat(&reference.elem),
        _ => {}
    }
    Some(match last_name(ty)?.as_str() {
        "Option" if is_named(argument(ty)?, "Option") => "NotNested",
        "Option" => return if_not_flat(argument(ty)?),
        "Vec" | "VecDeque" | "HashSet" | "BTreeSet" => "NotAList",
        "HashMap" | "BTreeMap" | "Map" | "Value" => "NotAMap",
        "char" | "str" | "Rc" | "PathBuf" => "OwnedText",
        "SystemTime" | "DateTime" | "OffsetDateTime" | "UtcDateTime" | "Timestamp" | "Zoned" => {
            "HasATimeFormat"
        }
        "Instant" | "NaiveDateTime" | "PrimitiveDateTime" => "NamesAMoment",
        "Duration" | "TimeDelta" | "SignedDuration" => "HasAUnit",
        "Uuid" | "Ulid" | "Decimal" | "BigDecimal" | "Url" | "NaiveDate" | "IpAddr"
        | "Ipv4Addr" | "Ipv6Addr" | "SocketAddr" => "HasAFormat",
        "SecretString" => "NotASecret",
        "Box" | "Arc" if !is_named(argument(ty)?, "str") => "NotBoxed",
        "i128" | "u128" => "FitsAnInt",
        _ => return None,
    })
}

/// The times that have no zone. No trait tells them from other types, as one does the rest.
pub fn is_zoneless_time(ty: &Type) -> bool {
    let ty = without_option(ty);
    let Type::Path(path) = ungroup(ty) else { return false };
    let is_civil = path.path.segments.iter().any(|segment| segment.ident == "civil");
    is_named(ty, "NaiveDateTime")
        || is_named(ty, "PrimitiveDateTime")
        || (is_civil && is_named(ty, "DateTime"))
}
