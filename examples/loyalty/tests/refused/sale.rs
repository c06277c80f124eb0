/// A till's sale may have no member, so it must never become a lookup's params.
#[derive(serde::Deserialize, triggers_core::LookupParams)]
struct Sale {
    member_id: Option<String>, //~ optional_param
}
