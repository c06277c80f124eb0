// One use of each thing that `#[lookups]` generates. Each hygiene test includes it in its own
// surroundings, so it too relies on no prelude.

/// Names a player.
#[derive(::triggers_core::LookupParams)]
#[manifest(callable)]
pub struct Player {
    id: i64,
}

/// What a player has.
#[derive(::triggers_core::LookupResult)]
#[manifest(callable)]
pub struct Balance {
    cents: i64,
}

/// An answer whose spelling hides its result.
pub type Aliased<R> = ::core::result::Result<::core::option::Option<R>, ::std::io::Error>;

/// A service with a client.
#[::triggers_core::lookups(service = "wallet", callable)]
pub trait Wallet {
    /// Runs as a task.
    async fn balance(&self, player: Player) -> ::triggers_core::Answer<Balance>;

    /// Runs on the blocking pool.
    ///
    /// # Errors
    ///
    /// If the disk fails.
    #[manifest(rename = "on-disk")]
    fn stored(&self, _: Player) -> Aliased<Balance>;

    /// Is on its way out.
    #[deprecated = "use `balance`"]
    async fn r#match(&self, player: Player) -> Aliased<Balance>;

    /// Is never compiled.
    #[cfg(false)]
    async fn absent(&self, player: Absent) -> Absent;

    /// Is named as one of the service's own functions is.
    #[cfg_attr(true, deprecated)]
    async fn builder(&self, player: Player) -> Aliased<Balance>;
}

/// A service that is on its way out, with no lookups and no client.
#[deprecated]
#[::triggers_core::lookups(service = "empty")]
pub trait Vacant {}
