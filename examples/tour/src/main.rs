//! Shows a lookup, its manifest, an answer and a refusal. Run it with `cargo run -p tour`.

mod players;

use std::env;
use std::error::Error;

use triggers_core::testing::compile_errors;
use triggers_core::{Answer, LookupParams, LookupResult};

use self::players::{Players, PlayersService, Presence, PresenceParams};

struct Lobby;

impl Players for Lobby {
    fn presence(&self, params: PresenceParams) -> Answer<Presence> {
        Ok(Some(Presence { is_active: params.player_id == "ada", last_site: None }))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("1. You declare a service:\n\n{}", include_str!("players.rs"));
    println!("2. That gives its manifest:\n\n{}\n", PlayersService::manifest()?);

    println!("3. The same fields are read from each request, and written to each reply:\n");
    for request in [r#"{"params":{"player_id":"ada"}}"#, r#"{"params":{"player_id":7}}"#] {
        let outcome = match PresenceParams::from_request(request.as_bytes()) {
            Ok(params) => reply_to(params)?,
            Err(error) => format!("refused: {error}"),
        };
        println!("{request}\n    {outcome}");
    }

    println!(
        "\n4. A struct that the contract forbids does not compile. This is rustc, just now:\n"
    );
    env::set_current_dir(env!("CARGO_MANIFEST_DIR"))?;
    for error in compile_errors(&["refused.rs".into()])?.concat() {
        print!("{}", error.rendered);
    }
    Ok(())
}

/// With the `service` feature, `PlayersService::builder(Lobby)` does this, over NATS.
fn reply_to(params: PresenceParams) -> Result<String, Box<dyn Error>> {
    let presence = Lobby.presence(params).map_err(|error| error.to_string())?;
    Ok(String::from_utf8(presence.ok_or("no such player")?.to_reply()?)?)
}
