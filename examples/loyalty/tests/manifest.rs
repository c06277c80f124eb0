/// `TRIGGERS_UPDATE_MANIFEST=1 cargo test` rewrites the file.
#[test]
fn the_manifest_is_fresh() {
    loyalty::api::LoyaltyService::manifest().unwrap().assert_fresh("manifest.json");
}
