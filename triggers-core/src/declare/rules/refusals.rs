//! The text of each refusal that depends on a type: its message, its label and its notes.

#![expect(non_upper_case_globals, reason = "a refusal's number has the name of its trait")]

use super::verdict::{Number, Ruled, Verdict};
use crate::declare::scalar::Own;
use crate::declare::scalar::route::Text;
use crate::declare::scalar::serde::Serde;
use crate::declare::via::route::Via;

/// Writes a trait that nothing implements, and has `Ruled` ask for it when the verdict is
/// `$number`, for the route `$route`.
macro_rules! refusal {
    (
        $number:literal $name:ident $(<$named:ident>)? for [$($generic:ident)?] $route:ty
        { $message:tt, $label:tt $(, $note:tt)* $(,)? }
    ) => {
        #[diagnostic::on_unimplemented(message = $message, label = $label $(, note = $note)*)]
        pub trait $name<T: ?Sized, $($named,)? const POSITION: usize> {}

        impl<T: ?Sized, $($generic,)? const POSITION: usize> Ruled<T, $route, POSITION>
            for Number<$number>
        where
            Self: $name<T, $($named,)? POSITION>,
        {
        }
    };
}

/// Refusals whose text is the same on every route. Each has a constant with its number.
macro_rules! refusals {
    ($($number:literal $name:ident $text:tt)*) => {$(
        pub const $name: Verdict = $number;
        refusal!($number $name for [R] R $text);
    )*};
}

// A type that is not a scalar. Its spelling picks the one whose advice fits.
refusals! {
    10 Flat {
        "[not_flat_scalar] a field cannot be `{T}`: a lookup carries only `int`, `bool`, \
         `string` and `double`",
        "if this is a newtype or a unit enum of your own, derive `LookupScalar` on it",
        "for a nested struct, a list or a map, declare each value that the flow needs as a field",
        "for a time, add `#[manifest(via = triggers_core::via::UnixMillis)]`",
        "for any other type that has both `Display` and `FromStr`, add `#[manifest(display)]`",
        "for one that serde writes as a scalar, add `#[manifest(serde = \"string\")]`, or \
         \"int\", \"double\" or \"bool\"",
        "for one that has neither, write an adapter, and name it in `#[manifest(via = ..)]`",
    }
    11 NotAList {
        "[not_flat_scalar] a field cannot be `{T}`: a lookup has no lists",
        "declare what the flow needs of it, such as a count or one joined `String`",
    }
    12 NotAMap {
        "[not_flat_scalar] a field cannot be `{T}`: a lookup has no maps or free-form JSON",
        "declare each value that the flow needs as a field",
    }
    13 NotATuple {
        "[not_flat_scalar] a field cannot be `{T}`: a field holds one value",
        "declare each of its values as a field",
    }
    14 HasAValue {
        "[not_flat_scalar] a field cannot be `{T}`: it holds no value",
        "remove the field, or leave it out with `#[manifest(skip)]`",
    }
    15 OwnedText {
        "[not_flat_scalar] a field cannot be `{T}`: it is not one of the types that travel as \
         a `string`",
        "use `String`",
    }
    16 NotBoxed {
        "[not_flat_scalar] a field cannot be `{T}`: a pointer is not a scalar",
        "use the type inside it",
    }
    17 NotNested {
        "[not_flat_scalar] a field cannot be `{T}`: it is either absent or has a value, and is \
         never `null`",
        "use a single `Option`",
    }
    18 FitsAnInt {
        "[not_flat_scalar] a field cannot be `{T}`: an `int` has 64 bits",
        "use `i64`, or add `#[manifest(display)]` to send it as a string",
    }
    19 HasAFormat {
        "[not_flat_scalar] a field cannot be `{T}` unless it says how it travels",
        "add `#[manifest(display)]` to send it as a string",
    }
    20 HasATimeFormat {
        "[not_flat_scalar] a field cannot be a bare `{T}`: the contract has no type for a time",
        "add `#[manifest(via = triggers_core::via::UnixMillis)]`",
        "`UnixSeconds` is another adapter, and so is `Rfc3339`, with the `rfc3339` feature",
    }
    21 NamesAMoment {
        "[not_flat_scalar] a field cannot be `{T}`: it does not name a moment that another \
         machine would know",
        "use `SystemTime` or a time with a zone, and add `#[manifest(via = \
         triggers_core::via::UnixMillis)]`",
    }
    22 HasAUnit {
        "[not_flat_scalar] a field cannot be `{T}`: the contract has no type for a duration",
        "use an integer with the unit in its name, such as `idle_ms: u64`",
    }
    23 NotASecret {
        "[not_flat_scalar] a field cannot be `{T}` unless it says how it travels",
        "on a param, add `#[manifest(via = triggers_core::via::Secret)]`",
        "a secret is never sent, so on a result, leave it out with `#[manifest(skip)]`",
    }
    24 Wrappable {
        "[not_flat_scalar] a scalar cannot hold `{T}`: a lookup carries only `int`, `bool`, \
         `string` and `double`",
        "if this is a newtype or a unit enum of your own, derive `LookupScalar` on it too",
        "for a time, add `#[manifest(via = triggers_core::via::UnixMillis)]`",
        "for any other type that has both `Display` and `FromStr`, add `#[manifest(display)]`",
        "for one that serde writes as a scalar, add `#[manifest(serde = \"string\")]` to the \
         field, or \"int\", \"double\" or \"bool\"",
        "for one that has neither, write an adapter, and name it in `#[manifest(via = ..)]`",
    }
    25 NotAnOption {
        "[not_flat_scalar] a scalar cannot hold `{T}`: it always has a value",
        "wrap the type inside the `Option`, and make the result field an `Option` of the newtype",
    }
    26 NotATime {
        "[not_flat_scalar] `{T}` cannot be `display`: a time's `Display` is not a format that \
         other SDKs read",
        "in place of `display`, write `via = triggers_core::via::Rfc3339`",
        "`Rfc3339` needs the `rfc3339` feature; `UnixMillis` and `UnixSeconds` need none",
    }
    27 HasAZone {
        "[not_flat_scalar] `{T}` cannot be `display`: it has no zone, and its `Display` is not \
         a format that other SDKs read",
        "use a time with a zone, and in place of `display`, write `via = \
         triggers_core::via::Rfc3339`",
    }
}

// A derived scalar with no one route.
refusals! {
    28 SerdeOrInner {
        "[ambiguous_scalar] `{T}` could travel through its serde impls, or as the value inside \
         it",
        "add `#[manifest(inner)]` to send the value inside it, and run none of its own code",
        "to run its `Serialize` and `Deserialize`, write `#[manifest(serde = \"string\")]`, or \
         \"int\", \"double\" or \"bool\", in place of any other `manifest` option",
    }
    29 SerdeOrTryFrom {
        "[ambiguous_scalar] `{T}` could be built by its `TryFrom`, or travel through its serde \
         impls, which need not run that",
        "add `#[manifest(try_from)]` to send the value inside it, and check it by its `TryFrom`",
        "to run its `Serialize` and `Deserialize`, write `#[manifest(serde = \"string\")]`, or \
         \"int\", \"double\" or \"bool\", in place of any other `manifest` option",
    }
    30 ParsedOrInner {
        "[ambiguous_scalar] `{T}` is parsed from text by code of its own, which a request would \
         get past",
        "add `#[manifest(display)]`, and see that it has `FromStr` to be received and `Display` to \
         be sent",
        "or implement `TryFrom` for the type inside it, and add `#[manifest(try_from)]`",
        "if any text is valid, add `#[manifest(inner)]`",
    }
    54 CheckedOrInner {
        "[ambiguous_scalar] `{T}` has a `TryFrom` for another number than the one inside it, which \
         a request would get past",
        "implement `TryFrom` for the number inside it too, and a request will be checked by that",
        "if every such number is valid, add `#[manifest(inner)]`",
    }
    31 SerdeOrNames {
        "[ambiguous_scalar] `{T}` has serde impls, and they do not see this `manifest` option",
        "add `#[manifest(type = \"string\")]` to the enum, to send its variants' names and not run \
         serde",
        "or write the option as `#[serde(..)]`, so that serde sees it",
    }
    32 SerdeType {
        "[ambiguous_scalar] `{T}` has serde impls, but nothing says which type they send",
        "add `#[manifest(serde = \"string\")]` to the type, or \"int\", \"double\" or \"bool\"",
        "to travel through its own `Display` and `FromStr`, add `#[manifest(display)]`",
    }
    33 OneValue {
        "[unsupported_item] `{T}` cannot derive `LookupScalar` as it is: it does not hold \
         exactly one value",
        "use a newtype, such as `struct Id(String);`, or an enum of unit variants",
        "if its own code makes one value of it, add `#[manifest(display)]` or `#[manifest(serde = \
         \"string\")]`, or implement `CustomScalar`",
    }
    34 UnitVariants {
        "[unsupported_item] `{T}` cannot derive `LookupScalar` as it is: this variant holds \
         data, and a scalar is one flat value",
        "keep unit variants only, and declare the data as a field of its own",
        "if its own code makes one value of it, add `#[manifest(display)]` or `#[manifest(serde = \
         \"string\")]`, or implement `CustomScalar`",
    }
    35 SerdeDerived {
        "[custom_codec] `{T}` has serde's `from`, `try_from` or `into`, but no serde impl that \
         would run it",
        "derive `Deserialize` to receive it, and `Serialize` to send it",
    }
    36 SameWire {
        "[custom_codec] serde converts `{T}` through another type than the one that it would be \
         declared as",
        "name the type that serde sends, as in `#[manifest(serde = \"string\")]`",
    }
    37 HasTryFrom {
        "[wrong_direction] `{T}` is `try_from`, but it has no `TryFrom` for the type inside it",
        "implement that `TryFrom`, or write `#[manifest(inner)]` if every value is valid",
    }
    38 HasSerde {
        "[wrong_direction] `{T}` is `serde`, but it has neither `Serialize` nor `Deserialize`",
        "derive `Deserialize` to receive it, and `Serialize` to send it",
    }
    39 HasOwnFormat {
        "[wrong_direction] `{T}` is `display`, but it has neither `Display` nor `FromStr`",
        "on the type that has this derive, implement `Display` to send it and `FromStr` to \
         receive it",
    }
}

// A scalar that cannot travel as this struct needs.
refusals! {
    40 ZonedForAdapter {
        "[wrong_direction] the adapter cannot convert `{T}`: it has no zone, so it does not \
         name a moment",
        "use a type with a zone, such as `DateTime<Utc>`, `OffsetDateTime` or `Timestamp`",
    }
    41 Validated {
        "[validation_bypassed] `{T}` cannot be received: it would be built without nutype's \
         validation",
        "on the nutype, derive `TryFrom` or `Deserialize`, and remove any `#[manifest(inner)]`",
    }
    42 OneName {
        "[split_name] `{T}` sends a variant under one name and reads it under another, so a \
         service and its callers could not read each other",
        "give the variant one name, or have `#[serde(alias = \"..\")]` accept the one that is sent",
    }
}

// These four have a text for each route.

pub const Receivable: Verdict = 100;
pub const Sendable: Verdict = 101;
/// The value inside a newtype can be neither received nor sent.
pub const Travels: Verdict = 102;
/// A field of a `callable` struct lacks a direction.
pub const Callable: Verdict = 103;

refusal!(100 Receivable for [] Own {
    "[wrong_direction] `{T}` can be sent but not received",
    "use a type that can be received, such as `String` in place of `&'static str`",
    "a scalar with `Serialize` needs `Deserialize` too; to run neither, add `#[manifest(inner)]` \
     or `#[manifest(try_from)]` to a newtype, or `#[manifest(type = \"string\")]` to an enum",
    "a `display` scalar needs `FromStr` to be received, and an adapter needs `FromWire`",
    "a generic `display` newtype uses the impls of the type inside it only with \
     `#[manifest(inner)]`",
});
refusal!(101 Sendable for [] Own {
    "[wrong_direction] `{T}` can be received but not sent",
    "use a type that can be sent, or leave the field out with `#[manifest(skip)]`",
    "a scalar with `Deserialize` needs `Serialize` too; to run neither, add `#[manifest(inner)]` \
     or `#[manifest(try_from)]` to a newtype, or `#[manifest(type = \"string\")]` to an enum",
    "a `display` scalar needs `Display` to be sent, and an adapter needs `ToWire`",
    "a generic `display` newtype uses the impls of the type inside it only with \
     `#[manifest(inner)]`",
});
refusal!(102 Travels for [] Own {
    "[wrong_direction] `{T}` can be neither sent nor received",
    "use a type that has the impls that its route needs",
});
refusal!(103 Callable for [] Own {
    "[wrong_direction] `{T}` does not travel both ways, as a field of a `callable` struct must",
    "use a type that can be sent and received, or leave the field out with `#[manifest(skip)]`",
    "a scalar with one of `Serialize` and `Deserialize` needs both; to run neither, add \
     `#[manifest(inner)]` or `#[manifest(try_from)]` to a newtype, or \
     `#[manifest(type = \"string\")]` to an enum",
    "a `display` scalar needs `Display` and `FromStr`, and an adapter needs `ToWire` and \
     `FromWire`",
    "a generic `display` newtype uses the impls of the type inside it only with \
     `#[manifest(inner)]`",
});

refusal!(100 Parsed for [] Text {
    "[wrong_direction] `{T}` is `display`, but it has no `FromStr`, so it cannot be received",
    "in place of `display`, name an adapter that implements `FromWire` in `via = ..`",
    "for a type of your own, implementing `FromStr` is enough",
});
refusal!(101 Displayed for [] Text {
    "[wrong_direction] `{T}` is `display`, but it has no `Display`, so it cannot be sent",
    "in place of `display`, name an adapter that implements `ToWire` in `via = ..`",
    "for a type of your own, implementing `Display` is enough",
});
refusal!(102 ParsedOrDisplayed for [] Text {
    "[wrong_direction] `{T}` is `display`, but it has neither `Display` nor `FromStr`",
    "on the type that has this derive, implement `Display` to send it and `FromStr` to receive it",
});
refusal!(103 ParsedAndDisplayed for [] Text {
    "[wrong_direction] `{T}` is `display` in a `callable` struct, so it needs both `Display` and \
     `FromStr`",
    "implement the one that it lacks, or in place of `display`, name an adapter in `via = ..`",
});

refusal!(100 ReceivedVia<A> for [A] Via<A> {
    "[wrong_direction] the adapter `{A}` cannot receive `{T}`",
    "name an adapter that implements `FromWire` for this type",
});
refusal!(101 SentVia<A> for [A] Via<A> {
    "[wrong_direction] the adapter `{A}` cannot send `{T}`",
    "leave the field out with `#[manifest(skip)]`, or name an adapter that implements `ToWire` \
     for this type",
});
refusal!(102 ConvertedVia<A> for [A] Via<A> {
    "[wrong_direction] the adapter `{A}` can neither send nor receive `{T}`",
    "name an adapter that implements `FromWire` or `ToWire` for this type",
});
refusal!(103 ReceivedAndSentVia<A> for [A] Via<A> {
    "[wrong_direction] the adapter `{A}` cannot both send and receive `{T}`, as a `callable` \
     struct needs",
    "name an adapter that implements `ToWire` and `FromWire` for this type, or remove `callable`",
});

refusal!(100 Deserialized for [W] Serde<W> {
    "[wrong_direction] `{T}` is `serde`, but it has no `Deserialize`, so it cannot be received",
    "derive `Deserialize` on it, or turn on the `serde` feature of its crate",
});
refusal!(101 Serialized for [W] Serde<W> {
    "[wrong_direction] `{T}` is `serde`, but it has no `Serialize`, so it cannot be sent",
    "derive `Serialize` on it, or turn on the `serde` feature of its crate",
});
refusal!(102 SerializedOrDeserialized for [W] Serde<W> {
    "[wrong_direction] `{T}` is `serde`, but it has neither `Serialize` nor `Deserialize`",
    "derive `Deserialize` to receive it, and `Serialize` to send it",
});
refusal!(103 SerializedAndDeserialized for [W] Serde<W> {
    "[wrong_direction] `{T}` is `serde` in a `callable` struct, so it needs both `Serialize` and \
     `Deserialize`",
    "derive the one that it lacks, or turn on the `serde` feature of its crate",
});

// An option that does not fit the field's type.
refusals! {
    43 Required {
        "[optional_param] a param cannot be `{T}`: every param is required",
        "use the type inside the `Option`",
        "if the value is not always known, register a second lookup without it",
    }
    44 AlwaysGiven {
        "[optional_param] this option makes the `{T}` param optional, but every param is \
         required",
        "remove the option, or add `#[manifest(required)]` to keep it for serde alone",
    }
    45 AlwaysSent {
        "[omit_without_option] `{T}` can be left out but is not an `Option`, so a real `0`, \
         `\"\"` or `false` would be lost",
        "remove `skip_serializing_if`, or make the field an `Option` and have it skip \
         `Option::is_none`",
    }
    46 AbsentWhenNone {
        "[optional_spelling] `{T}` is left out by a predicate of its own, but an optional \
         result is absent exactly when it is `None`",
        "remove the predicate, or write `skip_serializing_if = \"Option::is_none\"`",
    }
    47 NoDefault {
        "[optional_spelling] `{T}` has a default, but a caller never sees one: a result is \
         either always sent, or an `Option`",
        "remove `default`, or add `#[manifest(required)]` to keep it for serde alone",
    }
    48 NoDefaults {
        "[optional_spelling] `{T}` gives its fields defaults, but a caller never sees one: a \
         result is either always sent, or an `Option`",
        "remove `default`, or add `#[manifest(required)]` to each field that is not an `Option`",
    }
    49 DefaultsToNone {
        "[optional_spelling] `{T}` has a default of its own, but a caller sees only an absent \
         field",
        "write a bare `default`, which is `None`, or remove it",
    }
    50 NeverNone {
        "[optional_spelling] `{T}` cannot be `required`: `None` would leave out a field that \
         the manifest promises",
        "remove `required`, or use the type inside the `Option`",
    }

    51 TravelsAsNumber {
        "[type_override_mismatch] `{T}` is declared as a number, but does not travel as one",
        "remove the override; only `int` and `double` interchange",
        "to send an enum as its discriminant, put `#[manifest(type = \"int\")]` on the enum itself",
    }
    52 TravelsAsBool {
        "[type_override_mismatch] `{T}` is declared `bool`, but does not travel as one",
        "remove the override, or change the field's type to `bool`",
    }
    53 TravelsAsString {
        "[type_override_mismatch] `{T}` is declared `string`, but does not travel as one",
        "remove the override",
        "to send a number or a bool as text, write `display` in place of the override",
    }
}
