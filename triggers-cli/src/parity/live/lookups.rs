//! The lookups that the suite calls. docs/parity.md specifies them.

#[derive(Clone, Copy)]
pub struct Lookup {
    pub name: &'static str,
    /// What the lookup must do, if a service may lack it because 0.2.0 did not call it.
    pub to_add: Option<&'static str>,
}

const fn required(name: &'static str) -> Lookup {
    Lookup { name, to_add: None }
}

const fn added(name: &'static str, what_it_does: &'static str) -> Lookup {
    Lookup { name, to_add: Some(what_it_does) }
}

pub const ABSENT: Lookup = required("conformance_absent");
pub const ECHO: Lookup = required("conformance_echo");
pub const ERROR: Lookup = required("conformance_error");
pub const NUMBERS: Lookup = required("conformance_numbers");
pub const OPTIONAL: Lookup = required("conformance_optional");
pub const SLEEP: Lookup = required("conformance_sleep");

pub const RENAMED: Lookup = added(
    "conformance_renamed",
    "takes and answers two strings: `from`, which a tag or an alias gives to a field of another \
     name, and `tenant_name`, which has no tag or alias",
);
pub const SKIPPED: Lookup = added(
    "conformance_skipped",
    "has a skipped string param `note`, empty by default, and answers with it in the string \
     `seen`, beside a skipped result field that it sets",
);
pub const FAILS_ONCE: Lookup = added(
    "conformance_fails_once",
    "counts its runs for each string `id`; the first sleeps for the int `ms` and fails, and each \
     later one answers at once with the count in the int `runs`",
);
pub const DECLARED: Lookup = added(
    "conformance_declared",
    "takes no params, and answers with the service's manifest as JSON in the string `manifest`; \
     give its result all that your SDK accepts of a `serialization_alias`, a computed field, an \
     extra field and a serializer of its own",
);
