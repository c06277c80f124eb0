use triggers_core::LookupResult;

#[derive(LookupResult)]
#[manifest(any_case)]
struct Outcome {
    #[manifest(rename = "area_m²")] //~ wire_name_case
    area: f64,
}

fn main() {}
