//! Every kind of change: its code, its class, and what clients must do.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    /// Old readers and old writers both keep working.
    Compatible,
    /// It breaks nothing that we judge, and wants a look.
    Advisory,
    Breaking,
}

/// The release that the contract's table asks for, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Release {
    None,
    Minor,
    Coordinated,
    Major,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    pub code: &'static str,
    pub class: Class,
    pub release: Release,
    pub action: &'static str,
}

macro_rules! rules {
    ($($name:ident: $code:literal, $class:ident, $release:ident, $action:expr;)*) => {
        $(pub const $name: Rule = Rule {
            code: $code,
            class: Class::$class,
            release: Release::$release,
            action: $action,
        };)*
    };
}

const UPGRADE: &str = "clients can upgrade when convenient";
const MIGRATE: &str = "clients must migrate code and stored data";
const CONSTRUCT: &str = "clients must update constructors and decoders";
const ALL_FAIL: &str = "every released flow that calls it will fail; keep the lookup as it \
    was, and add the new form under a new name";
const KEEP_RUNNING: &str = "released flows keep running";

rules! {
    SCHEMA_ADDED: "schema_added", Compatible, Minor, UPGRADE;
    SCHEMA_REMOVED: "schema_removed", Breaking, Major, MIGRATE;
    OPTIONAL_FIELD_ADDED: "optional_field_added", Compatible, Minor, UPGRADE;
    LANE_KEY_ADDED: "lane_key_added", Compatible, None, "clients should preserve it and pass it on";
    REQUIRED_FIELD_ADDED: "required_field_added", Breaking, Major, CONSTRUCT;
    CLOSED_OBJECT_EXTENDED: "closed_object_extended", Breaking, Major,
        "every reader must upgrade before any writer sends it";
    FIELD_REMOVED: "field_removed", Breaking, Major, MIGRATE;
    FIELD_NOW_REQUIRED: "field_now_required", Breaking, Major, CONSTRUCT;
    FIELD_NOW_OPTIONAL: "field_now_optional", Breaking, Major, CONSTRUCT;
    TYPE_CHANGED: "type_changed", Breaking, Major, MIGRATE;
    NULLABILITY_CHANGED: "nullability_changed", Breaking, Major, CONSTRUCT;
    ENUM_VALUE_ADDED: "enum_value_added", Breaking, Coordinated,
        "clients must update decoders, or fall back on an unknown value";
    ENUM_VALUE_REMOVED: "enum_value_removed", Breaking, Major, MIGRATE;
    VARIANT_ADDED: "variant_added", Breaking, Major, "clients must update decoders";
    VARIANT_REMOVED: "variant_removed", Breaking, Major, MIGRATE;
    CONSTRAINT_CHANGED: "constraint_changed", Breaking, Major,
        "clients must update validation, and check stored data against it";
    EXTRA_KEYS_CHANGED: "extra_keys_changed", Breaking, Major,
        "clients must update how they treat unknown keys";
    DEFAULT_CHANGED: "default_changed", Breaking, Major,
        "an absent value has a new meaning, so clients must send it or upgrade together";
    CHANGE_UNJUDGED: "change_unjudged", Breaking, Major,
        "review it, and acknowledge it if old readers and writers both keep working";
    REF_UNRESOLVED: "ref_unresolved", Breaking, Major,
        "nothing is fetched, so put its target in the folder and compare folders";
    KEY_NOT_SNAKE_CASE: "key_not_snake_case", Advisory, None,
        "wire keys stay snake_case, so rename it before release";
    LANE_KEY_DECLARED: "lane_key_declared", Advisory, None,
        "keys that start with `_` are middleware lanes, which clients pass on without declaring";
    IGNORED_KEYWORD_CHANGED: "ignored_keyword_changed", Advisory, None,
        "review it if a code generator of yours reads it";
    BASELINE_UNKNOWN: "baseline_unknown", Breaking, Major,
        "the change cannot be judged, so review it; and commit the folder after each update";

    SERVICE_ADDED: "service_added", Compatible, Minor,
        "deploy it before releasing a flow against it";
    SERVICE_REMOVED: "service_removed", Breaking, Major,
        "every released flow that calls it will fail; move them first";
    LOOKUP_ADDED: "lookup_added", Compatible, Minor, KEEP_RUNNING;
    LOOKUP_REMOVED: "lookup_removed", Breaking, Major,
        "every released flow that calls it will fail; move them first";
    REORDERED: "reordered", Compatible, Minor, KEEP_RUNNING;
    PARAM_ADDED: "param_added", Breaking, Major, ALL_FAIL;
    PARAM_REMOVED: "param_removed", Breaking, Major,
        "released flows keep running, and must unbind it before they are released again";
    RESULT_ADDED: "result_added", Compatible, Minor,
        "released flows keep running; deploy before releasing against it, and look for collisions \
         with `--flows`";
    RESULT_NOW_REQUIRED: "result_now_required", Compatible, Minor,
        "released flows keep running; deploy before releasing against it";
    RESULT_NOW_OPTIONAL: "result_now_optional", Breaking, Major, ALL_FAIL;
    REQUIRED_RESULT_REMOVED: "required_result_removed", Breaking, Major, ALL_FAIL;
    OPTIONAL_RESULT_REMOVED: "optional_result_removed", Breaking, Major,
        "flows that use it will lose it; `--flows` names them";
    DECLARED_TYPE_CHANGED: "type_changed", Breaking, Major, ALL_FAIL;
    PARAM_VALUE_ADDED: "param_value_added", Compatible, Minor,
        "released flows keep running; deploy before releasing against it";
    PARAM_VALUE_REMOVED: "param_value_removed", Breaking, Major,
        "a call that sends it is refused or misread; `--flows` names the flows that bind it";
    RESULT_VALUE_ADDED: "result_value_added", Breaking, Coordinated,
        "a caller with the old enum cannot read it; update the callers first, and give the enum a \
         catch-all for next time";
    RESULT_VALUE_CAUGHT: "result_value_added", Compatible, Minor,
        "callers read it as the enum's catch-all";
    RESULT_VALUE_REMOVED: "result_value_removed", Breaking, Major,
        "a flow that tests for it never finds it again; `--flows` names those";
    VALUE_RENUMBERED: "value_renumbered", Breaking, Major,
        "flows and callers still use the old number; give each variant the number that it had";
    FORMAT_CHANGED: "format_changed", Breaking, Major,
        "its values have a new meaning, so flows and callers go wrong with no error; keep the \
         field as it was, and add the new form under a new name";
    DETAILS_REMOVED: "details_removed", Advisory, None,
        "a change in them can no longer be seen, so check that they are what they were";
    DECLARATION_INVALID: "declaration_invalid", Breaking, Major,
        "no flow can be released against it until it is fixed";
    OUTSIDE_LOOKUPS: "outside_lookups", Advisory, Minor,
        "it is no part of a lookup and is not judged, so review it";

    FLOW_WOULD_FAIL: "flow_would_fail", Breaking, Major,
        "move the flow to a lookup that fits before you deploy";
    FLOW_UNRELEASABLE: "flow_unreleasable", Breaking, Major,
        "the released flow keeps running; fix it before its next release";
    FLOW_COLLISION: "flow_collision", Advisory, None,
        "the released flow keeps running; choose another `lookup_ref` before its next release";
}
