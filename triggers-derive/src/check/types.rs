//! The rules that a field's type must keep, whatever serde's options on it are.

use quote::ToTokens;
use serde_derive_internals::ungroup;
use syn::Type;

use super::{Question, Rule};
use crate::model::{Conversion, Direction, Field, WireType};
use crate::spelling::{argument, is_named, is_standard_scalar, last_name, without_option};

/// Whether a field's type can be judged by the bounds of one trait, `rules::Param` or its like.
pub fn is_ordinary(field: &Field) -> bool {
    field.options.conversion.is_none() && advice(field.ty).is_none()
}

/// The rules for a field of a params or result struct, besides those of that trait.
pub fn of_field(field: &Field, direction: Direction, is_callable: bool) -> Vec<Rule> {
    let conversion = &field.options.conversion;
    let mut rules = Vec::new();
    if !is_ordinary(field) {
        rules = flatness(field.ty, conversion);
        if direction == Direction::Params || is_callable {
            let names = ["Receivable", "Parsed", "ReceivedVia"];
            rules.push(for_conversion(conversion, names, Question::CannotBeReceived));
        }
        if direction == Direction::Result || is_callable {
            let names = ["Sendable", "Displayed", "SentVia"];
            rules.push(for_conversion(conversion, names, Question::CannotBeSent));
        }
        if direction == Direction::Params {
            rules.push(Rule::new("Required", Question::IsOptional));
            rules.push(Rule::new("Validated", Question::HidesChecks));
        }
    }
    if conversion.is_none() && argument(without_option(field.ty)).is_some() {
        rules.push(Rule::new(
            direction.pick("Validated", "OwnFormat"),
            Question::HidesAnImpl(direction),
        ));
    }

    if let Some((declared, place)) = field.options.declared {
        let name = match declared {
            WireType::Int | WireType::Double => "TravelsAsNumber",
            WireType::Bool => "TravelsAsBool",
            WireType::String => "TravelsAsString",
        };
        rules.push(Rule::new(name, Question::CannotTravelAs(declared)).at(place));
    }
    rules
}

/// The rules for the type inside a newtype, which may travel in one direction only.
pub fn of_newtype(ty: &Type, conversion: &Conversion) -> Vec<Rule> {
    let mut rules = Vec::new();
    match conversion {
        Conversion::None if is_standard_scalar(ty) => {}
        _ if is_named(ty, "Option") => rules.push(Rule::new("NotAnOption", Question::IsNotFlat)),
        Conversion::None => {
            rules.push(Rule::new(advice(ty).unwrap_or("Wrappable"), Question::IsNotFlat));
        }
        Conversion::Display => {
            rules.push(Rule::new(advice_for_a_time(ty), Question::IsDisplayedTime));
        }
        Conversion::Via(_) => {}
    }
    if !conversion.is_none() {
        let names = ["", "ParsedOrDisplayed", "ConvertedVia"];
        rules.push(for_conversion(conversion, names, Question::CannotTravel));
    }
    rules
}

fn flatness(ty: &Type, conversion: &Conversion) -> Vec<Rule> {
    let not_nested = Rule::new("NotNested", Question::IsNotFlat);
    match conversion {
        Conversion::None => match advice(ty) {
            Some(name) => vec![Rule::new(name, Question::IsNotFlat)],
            None => Vec::new(),
        },
        Conversion::Display => {
            vec![not_nested, Rule::new(advice_for_a_time(ty), Question::IsDisplayedTime)]
        }
        Conversion::Via(_) => vec![not_nested],
    }
}

/// Picks the rule whose message fits the way that the type travels.
fn for_conversion(
    conversion: &Conversion,
    [plain, display, via]: [&'static str; 3],
    question: Question,
) -> Rule {
    match conversion {
        Conversion::None => Rule::new(plain, question),
        Conversion::Display => Rule::new(display, question),
        Conversion::Via(adapter) => {
            Rule { argument: Some(adapter.to_token_stream()), ..Rule::new(via, question) }
        }
    }
}

/// An adapter would not take a time that has no zone, so `NotATime`'s advice would fail it.
fn advice_for_a_time(ty: &Type) -> &'static str {
    if crate::spelling::is_zoneless_time(ty) { "HasAZone" } else { "NotATime" }
}

/// The rule whose advice fits a type that is written like this, should it prove to be no scalar.
fn advice(ty: &Type) -> Option<&'static str> {
    match ungroup(ty) {
        Type::Array(_) | Type::Slice(_) => return Some("NotAList"),
        Type::Tuple(tuple) if tuple.elems.is_empty() => return Some("HasAValue"),
        Type::Tuple(_) => return Some("NotATuple"),
        Type::Reference(reference) => return advice(&reference.elem),
        _ => {}
    }
    Some(match last_name(ty)?.as_str() {
        "Option" if is_named(argument(ty)?, "Option") => "NotNested",
        "Option" => return advice(argument(ty)?),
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
