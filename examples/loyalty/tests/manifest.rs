/// `TRIGGERS_UPDATE_MANIFEST=1 cargo test` rewrites the file.
#[test]
fn the_manifest_is_fresh() {
    loyalty::api::manifest().unwrap().assert_fresh("manifest.json");
}

#[test]
fn every_declared_lookup_has_a_handler() {
    assert_eq!(loyalty::in_memory().unwrap().manifest(), &loyalty::api::manifest().unwrap());
}
