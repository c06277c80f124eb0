/// Each file in that folder must fail to compile, with the code and on the line that it marks.
#[test]
fn what_must_not_be_a_lookup_is_refused() {
    triggers_core::testing::assert_refused("tests/refused");
}
