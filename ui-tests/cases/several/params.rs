use triggers_core::LookupParams;

#[derive(LookupParams)]
#[serde(deny_unknown_fields)] //~ deny_unknown_fields
struct Params {
    #[manifest(renam = "a")] //~ bad_attribute
    first: String,
    #[serde(with = "codec")] //~ custom_codec
    second: i64,
    third: Vec<u8>,       //~ not_flat_scalar
    fourth: &'static str, //~ wrong_direction
    fifth: Option<i64>,   //~ optional_param
    #[manifest(type = "bool")] //~ type_override_mismatch
    sixth: i64,
    #[serde(alias = "7")] //~ split_name
    seventh: i64,
    #[serde(rename = "Eighth")] //~ wire_name_case
    eighth: i64,
    fine: bool,
    #[serde(rename = "fine")] //~ duplicate_wire_name
    ninth: i64,
}

fn main() {}
