//! Plays the rounds, and gives the verdict.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::accounts::Scheme;
use crate::ledger::{Conditions, SharedLedger};
use crate::load::{self, Witness};
use crate::plan::{Round, SIZE};
use crate::starvation::{Monitor, Starvation};
use crate::world::World;
use crate::{apply, wait};

/// The load runs for this long before a round's faults, and after them.
const LEAD: Duration = Duration::from_millis(250);

/// A request that a replica has accepted is answered within a second.
const LAST_REPLY: Duration = Duration::from_millis(1500);

pub async fn run(scheme: Scheme, rounds: impl Iterator<Item = Round>) -> Result<()> {
    let (folder, ledger) = (tempfile::tempdir()?, SharedLedger::default());
    let result = play(scheme, rounds, folder.path(), &ledger).await;

    let ledger = ledger.lock();
    let mut broken = ledger.broken_promises();
    broken.extend(result.err().map(|error| format!("round {}: {error:#}", ledger.round())));
    let count = |level| ledger.rounds[1..].iter().filter(|it| it.starvation == level).count();
    let (slow, halted) = (count(Starvation::Slow), count(Starvation::Halted));
    println!(
        "{} rounds, {} requests, {} broken promises; the machine was slow in {slow} rounds, and \
         halted in {halted}",
        ledger.round(),
        ledger.requests.len(),
        broken.len(),
    );
    if !broken.is_empty() {
        bail!("{}\nThe replicas' logs are in {}", broken.join("\n"), folder.keep().display());
    }
    ensure!(halted < ledger.round(), "the machine was too busy for any round to count");
    Ok(())
}

async fn play(
    scheme: Scheme,
    rounds: impl Iterator<Item = Round>,
    folder: &Path,
    ledger: &SharedLedger,
) -> Result<()> {
    // Round 0 is the start, when a caller may be ahead of the replicas' subscriptions.
    ledger.lock().rounds.push(Conditions { may_lose_requests: true, ..Conditions::default() });
    let (world, monitor) = (World::start(scheme, folder, ledger).await?, Monitor::start());
    world.check_recovery(&Witness::new(world.cluster.witness(0).await?, ledger).await?).await?;
    note_starvation(&monitor, ledger).await;

    let start = Instant::now();
    for (number, round) in (1..).zip(rounds) {
        println!("round {number}, at {:.0?}: {round:?}", start.elapsed());
        ledger.lock().rounds.push(Conditions {
            may_lose_requests: round.may_lose_requests(),
            may_lose_confirmed_replies: round.may_lose_confirmed_replies(),
            restarts_a_replica: round.restarts_a_replica(),
            starvation: Starvation::None,
        });
        let result = play_round(round, &world).await;
        note_starvation(&monitor, ledger).await;
        result?;
    }

    (0..SIZE).for_each(|index| world.replica(index).order("shut down"));
    for index in 0..SIZE {
        world.wait_until_ended(index).await?;
    }
    note_starvation(&monitor, ledger).await;
    Ok(())
}

async fn note_starvation(monitor: &Monitor, ledger: &SharedLedger) {
    let seen = monitor.take().await;
    let mut ledger = ledger.lock();
    let round = ledger.rounds.last_mut().expect("there is a round");
    round.starvation = round.starvation.max(seen);
}

async fn play_round(round: Round, world: &World) -> Result<()> {
    let ledger = &world.ledger;
    let witness = Witness::new(world.cluster.witness(round.spared_node()).await?, ledger).await?;
    let (is_wanted, mut callers) = (watch::Sender::new(true), JoinSet::new());
    for caller in &world.callers {
        callers.spawn(load::keep_calling(caller.clone(), ledger.clone(), is_wanted.subscribe()));
    }
    let faults = async {
        sleep(LEAD).await;
        apply::round(round, world, &witness).await?;
        world.check_recovery(&witness).await?;
        sleep(LEAD).await;
        Ok(())
    };
    let result = tokio::select! {
        result = faults => result,
        result = witness.keep_sending() => result,
    };
    is_wanted.send_replace(false);
    callers.join_all().await;

    // Whatever has no reply after this is lost, and the ledger says whether it may be.
    let end = Instant::now();
    let _lost = wait::until("every request has its reply", async || {
        let is_over = (round.may_lose_requests() || result.is_err()) && end.elapsed() > LAST_REPLY;
        is_over || !ledger.lock().awaits_a_reply()
    })
    .await;
    result?;
    world.check_recovery(&witness).await
}
