//! One trait for each refusal that depends on a type, with its message, its label and its notes.

macro_rules! rules {
    ($($name:ident $(<$other:ident>)? { $message:tt, $label:tt $(, $note:tt)* $(,)? })*) => {$(
        #[doc = concat!("Refuses with: \\", $message)]
        #[diagnostic::on_unimplemented(message = $message, label = $label $(, note = $note)*)]
        pub trait $name<$($other,)? const FIELD: usize, const IS_BROKEN: bool> {
            #[doc(hidden)]
            const OK: () = ();
        }

        #[diagnostic::do_not_recommend]
        impl<T: ?Sized, $($other,)? const FIELD: usize> $name<$($other,)? FIELD, false> for T {}
    )*};
}

// These stand in for `Flat` where the spelling of a type suggests better advice.
rules! {
    NotAList {
        "[not_flat_scalar] a field cannot be `{Self}`: a lookup has no lists",
        "declare what the flow needs of it, such as a count or one joined `String`",
    }
    NotAMap {
        "[not_flat_scalar] a field cannot be `{Self}`: a lookup has no maps or free-form JSON",
        "declare each value that the flow needs as a field",
    }
    NotATuple {
        "[not_flat_scalar] a field cannot be `{Self}`: a field holds one value",
        "declare each of its values as a field",
    }
    HasAValue {
        "[not_flat_scalar] a field cannot be `{Self}`: it holds no value",
        "remove the field, or leave it out with `#[manifest(skip)]`",
    }
    OwnedText {
        "[not_flat_scalar] a field cannot be `{Self}`: it is not one of the types that travel as \
         a `string`",
        "use `String`",
    }
    NotBoxed {
        "[not_flat_scalar] a field cannot be `{Self}`: a pointer is not a scalar",
        "use the type inside it",
    }
    NotNested {
        "[not_flat_scalar] a field cannot be `{Self}`: it is either absent or has a value, and is \
         never `null`",
        "use a single `Option`",
    }
    FitsAnInt {
        "[not_flat_scalar] a field cannot be `{Self}`: an `int` has 64 bits",
        "use `i64`, or add `#[manifest(display)]` to send it as a string",
    }
    HasAFormat {
        "[not_flat_scalar] a field cannot be `{Self}` unless it says how it travels",
        "add `#[manifest(display)]` to send it as a string",
    }
    HasATimeFormat {
        "[not_flat_scalar] a field cannot be a bare `{Self}`: the contract has no type for a time",
        "add `#[manifest(via = triggers_core::via::UnixMillis)]`",
        "`UnixSeconds` is another adapter, and so is `Rfc3339`, with the `rfc3339` feature",
    }
    NamesAMoment {
        "[not_flat_scalar] a field cannot be `{Self}`: it does not name a moment that another \
         machine would know",
        "use `SystemTime` or a time with a zone, and add `#[manifest(via = \
         triggers_core::via::UnixMillis)]`",
    }
    HasAUnit {
        "[not_flat_scalar] a field cannot be `{Self}`: the contract has no type for a duration",
        "use an integer with the unit in its name, such as `idle_ms: u64`",
    }
    NotASecret {
        "[not_flat_scalar] a field cannot be `{Self}` unless it says how it travels",
        "on a param, add `#[manifest(via = triggers_core::via::Secret)]`",
        "a secret is never sent, so on a result, leave it out with `#[manifest(skip)]`",
    }
    Wrappable {
        "[not_flat_scalar] a scalar cannot hold `{Self}`: a lookup carries only `int`, `bool`, \
         `string` and `double`",
        "if this is a newtype or a unit enum of your own, derive `LookupScalar` on it too",
        "for a time, add `#[manifest(via = triggers_core::via::UnixMillis)]`",
        "for any other type that has both `Display` and `FromStr`, add `#[manifest(display)]`",
        "for one that lacks them, write an adapter, and name it in `#[manifest(via = ..)]`",
    }
    NotAnOption {
        "[not_flat_scalar] a scalar cannot hold `{Self}`: it always has a value",
        "wrap the type inside the `Option`, and make the result field an `Option` of the newtype",
    }
}

rules! {
    NotATime {
        "[not_flat_scalar] `{Self}` cannot be `display`: a time's `Display` is not a format that \
         other SDKs read",
        "in place of `display`, write `via = triggers_core::via::Rfc3339`",
        "`Rfc3339` needs the `rfc3339` feature; `UnixMillis` and `UnixSeconds` need none",
    }
    HasAZone {
        "[not_flat_scalar] `{Self}` cannot be `display`: it has no zone, and its `Display` is not \
         a format that other SDKs read",
        "use a time with a zone, and in place of `display`, write `via = \
         triggers_core::via::Rfc3339`",
    }

    Receivable {
        "[wrong_direction] `{Self}` can be sent but not received",
        "use a type that can be received, such as `String` in place of `&'static str`",
        "a `display` scalar needs `FromStr` to be received, and an adapter needs `FromWire`",
    }
    Sendable {
        "[wrong_direction] `{Self}` can be received but not sent",
        "use a type that can be sent, or leave the field out with `#[manifest(skip)]`",
        "a `display` scalar needs `Display` to be sent, and an adapter needs `ToWire`",
    }
    Parsed {
        "[wrong_direction] `{Self}` is `display`, but it has no `FromStr`, so it cannot be \
         received",
        "in place of `display`, name an adapter that implements `FromWire` in `via = ..`",
        "for a type of your own, implementing `FromStr` is enough",
    }
    Displayed {
        "[wrong_direction] `{Self}` is `display`, but it has no `Display`, so it cannot be sent",
        "in place of `display`, name an adapter that implements `ToWire` in `via = ..`",
        "for a type of your own, implementing `Display` is enough",
    }
    ParsedOrDisplayed {
        "[wrong_direction] `{Self}` is `display`, but it has neither `Display` nor `FromStr`",
        "on the type that has this derive, implement `Display` to send it and `FromStr` to \
         receive it",
    }
    ReceivedVia<A> {
        "[wrong_direction] the adapter `{A}` cannot receive `{Self}`",
        "name an adapter that implements `FromWire` for this type",
    }
    SentVia<A> {
        "[wrong_direction] the adapter `{A}` cannot send `{Self}`",
        "leave the field out with `#[manifest(skip)]`, or name an adapter that implements \
         `ToWire` for this type",
    }
    ConvertedVia<A> {
        "[wrong_direction] the adapter `{A}` can neither send nor receive `{Self}`",
        "name an adapter that implements `FromWire` or `ToWire` for this type",
    }

    Validated {
        "[validation_bypassed] a param cannot be `{Self}`: the derive cannot reach its \
         validation, so a request would get past it",
        "on a nutype, add `TryFrom` to the types that it derives",
        "on a generic newtype, give the struct the same bounds as its `TryFrom`, `FromStr` or \
         `Deserialize` impl",
        "if its `Deserialize` is only derived, say so with `#[serde(transparent)]`",
    }
    OwnFormat {
        "[validation_bypassed] `{Self}` has a `Display` that its derive cannot reach, so it would \
         be sent in another format",
        "give the struct the same bounds as its `Display` impl",
    }
    SameWireAs<S> {
        "[custom_codec] serde converts through `{S}`, which is not a scalar that travels as \
         `{Self}` does",
        "have serde's option name the type inside the newtype, and convert from that",
        "if serde's form is a string, and the newtype has its own `Display` and `FromStr`, add \
         `#[manifest(display)]` to it",
    }

    Required {
        "[optional_param] a param cannot be `{Self}`: every param is required",
        "use the type inside the `Option`",
        "if the value is not always known, register a second lookup without it",
    }
    AlwaysGiven {
        "[optional_param] this option makes the `{Self}` param optional, but every param is \
         required",
        "remove the option, or add `#[manifest(required)]` to keep it for serde alone",
    }
    AlwaysSent {
        "[omit_without_option] `{Self}` can be left out but is not an `Option`, so a real `0`, \
         `\"\"` or `false` would be lost",
        "remove `skip_serializing_if`, or make the field an `Option` and have it skip \
         `Option::is_none`",
    }
    AbsentWhenNone {
        "[optional_spelling] `{Self}` is left out by a predicate of its own, but an optional \
         result is absent exactly when it is `None`",
        "remove the predicate, or write `skip_serializing_if = \"Option::is_none\"`",
    }
    NoDefault {
        "[optional_spelling] `{Self}` has a default, but a caller never sees one: a result is \
         either always sent, or an `Option`",
        "remove `default`, or add `#[manifest(required)]` to keep it for serde alone",
    }
    NoDefaults {
        "[optional_spelling] `{Self}` gives its fields defaults, but a caller never sees one: a \
         result is either always sent, or an `Option`",
        "remove `default`, or add `#[manifest(required)]` to each field that is not an `Option`",
    }
    DefaultsToNone {
        "[optional_spelling] `{Self}` has a default of its own, but a caller sees only an absent \
         field",
        "write a bare `default`, which is `None`, or remove it",
    }
    NeverNone {
        "[optional_spelling] `{Self}` cannot be `required`: `None` would leave out a field that \
         the manifest promises",
        "remove `required`, or use the type inside the `Option`",
    }

    TravelsAsNumber {
        "[type_override_mismatch] `{Self}` is declared as a number, but does not travel as one",
        "remove the override; only `int` and `double` interchange",
        "to send an enum as its discriminant, put `#[manifest(type = \"int\")]` on the enum itself",
    }
    TravelsAsBool {
        "[type_override_mismatch] `{Self}` is declared `bool`, but does not travel as one",
        "remove the override, or change the field's type to `bool`",
    }
    TravelsAsString {
        "[type_override_mismatch] `{Self}` is declared `string`, but does not travel as one",
        "remove the override",
        "to send a number or a bool as text, write `display` in place of the override",
    }
}
