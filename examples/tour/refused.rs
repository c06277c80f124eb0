#[derive(triggers_core::LookupParams)]
struct PresenceParams {
    player_id: Option<String>,
}
