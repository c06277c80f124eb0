use triggers_core::{Answer, LookupParams, LookupResult, lookups};

#[derive(LookupParams)]
pub struct PresenceParams {
    pub player_id: String,
}

#[derive(LookupResult)]
pub struct Presence {
    pub is_active: bool,
    pub last_site: Option<String>,
}

#[lookups(service = "players")]
pub trait Players {
    fn presence(&self, params: PresenceParams) -> Answer<Presence>;
}
