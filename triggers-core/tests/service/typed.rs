//! A lookup as one typed value, and handlers with error types of their own.

use anyhow::{bail, ensure};
use triggers_core::{
    Answer, CallErrorKind, Lookup, LookupError, LookupParams, LookupResult, Manifest, Service,
};

#[derive(LookupParams)]
#[manifest(callable)]
struct Player {
    id: u8,
}

#[derive(Debug, PartialEq, LookupResult)]
#[manifest(callable)]
struct Balance {
    cents: f64,
}

const BALANCE: Lookup<Player, Balance> = Lookup::new("balance");

async fn balance(player: Player) -> Answer<Balance> {
    match player.id {
        0 => Ok(None),
        1 => Ok(Some(Balance { cents: 2.5 })),
        2 => Ok(Some(Balance { cents: f64::NAN })),
        _ => Err(LookupError::public("frozen")),
    }
}

#[test]
fn a_manifest_needs_no_handler_and_equals_the_services() {
    let declared = Manifest::builder("wallet").declare::<Player, Balance>("other").declare(BALANCE);
    let service = Service::builder("wallet").lookup(BALANCE, balance).lookup("other", balance);
    assert_eq!(&declared.build().unwrap(), service.build().unwrap().manifest());
    let twice = Manifest::builder("wallet").declare(BALANCE).declare(BALANCE).build().unwrap_err();
    assert_eq!(twice.problems()[0].code, "duplicate_lookup");
}

#[tokio::test]
async fn a_call_in_process_goes_through_the_real_codec() {
    let service = Service::builder("wallet").lookup(BALANCE, balance).build().unwrap();
    let call = async |id| service.call(BALANCE, &Player { id }).await;
    assert_eq!(call(0).await, Ok(None));
    assert_eq!(call(1).await, Ok(Some(Balance { cents: 2.5 })));
    assert!(call(2).await.unwrap_err().message().contains("NaN"));
    assert_eq!(call(3).await.unwrap_err().message(), "frozen");
    assert_eq!(service.call("balance", &Player { id: 1 }).await, call(1).await);
    let unknown = service.call::<_, Balance>("other", &Player { id: 1 }).await;
    let unknown = unknown.unwrap_err();
    assert_eq!(unknown.kind(), CallErrorKind::NoResponder);
    assert_eq!((unknown.service(), unknown.lookup()), (Some("wallet"), Some("other")));
}

#[tokio::test]
async fn a_handler_may_have_its_own_error_type() {
    #[derive(Debug)]
    struct Frozen;
    impl From<Frozen> for LookupError {
        fn from(_: Frozen) -> Self {
            Self::public("frozen")
        }
    }
    async fn with_anyhow(player: Player) -> anyhow::Result<Option<Balance>> {
        ensure!(player.id == 0, "no such id");
        Ok(None)
    }
    async fn with_own((): (), _: Player) -> Result<Option<Balance>, Frozen> {
        Err(Frozen)
    }
    fn blocking((): (), _: Player) -> anyhow::Result<Option<Balance>> {
        bail!("the disk is full")
    }
    let service = Service::builder("wallet")
        .try_lookup("anyhow", with_anyhow)
        .try_lookup_with("own", (), with_own)
        .try_lookup_blocking("blocking", (), blocking)
        .build()
        .unwrap();
    let call = async |name, id| service.call::<_, Balance>(name, &Player { id }).await;
    let failed = "the handler failed; the service's log has the cause";
    assert_eq!(call("anyhow", 0).await, Ok(None));
    assert_eq!(call("anyhow", 1).await.unwrap_err().message(), failed);
    assert_eq!(call("own", 1).await.unwrap_err().message(), "frozen");
    assert_eq!(call("blocking", 1).await.unwrap_err().message(), failed);
}
