//! Makes each fault happen, and mends it.

use std::time::Duration;

use anyhow::Result;
use tokio::time::sleep;

use crate::accounts::{Rights, User};
use crate::load::Witness;
use crate::plan::{Fault, Kind, Round};
use crate::program::{Job, SHARED, own};
use crate::wait;
use crate::world::{CALLERS, World};

pub async fn round(round: Round, world: &World, witness: &Witness) -> Result<()> {
    let apply = async |one| fault(one, world, witness, round.spared_node()).await;
    match round {
        Round::Alone(only) => apply(only).await,
        Round::InARow(first, second) => {
            apply(first).await?;
            apply(second).await
        }
        Round::Overlapping(first, delay, second) => {
            let later = async {
                sleep(delay).await;
                apply(second).await
            };
            tokio::try_join!(apply(first), later).map(drop)
        }
    }
}

async fn fault(fault: Fault, world: &World, witness: &Witness, spared_node: usize) -> Result<()> {
    let Fault { kind, target, length } = fault;
    let (cluster, node) = (&world.cluster, &world.cluster.nodes[target]);
    let signal = |name| node.server().process().signal(name);
    match kind {
        Kind::LameDuck => {
            node.server().enter_lame_duck_mode();
            cluster.restart(target, Duration::ZERO).await?;
        }
        Kind::KillNode | Kind::StopNode => {
            signal(if kind == Kind::KillNode { "KILL" } else { "TERM" });
            cluster.restart(target, length).await?;
        }
        Kind::FreezeNode => {
            signal("STOP");
            sleep(length).await;
            signal("CONT");
        }
        Kind::StallLink | Kind::StallAndCutLink => {
            node.relay.stall();
            sleep(length).await;
            if kind == Kind::StallAndCutLink {
                node.relay.cut();
            }
            node.relay.restore();
        }
        Kind::RevokeSubscribing => restrict(world, target, Rights::NoSubscribing, length).await?,
        Kind::RevokePublishing => restrict(world, target, Rights::NoPublishing, length).await?,
        Kind::RotateCredentials => {
            let users = [User::Replica(target), User::Caller(target % CALLERS)];
            let change = cluster.change_accounts(|accounts| {
                users.into_iter().for_each(|user| accounts.rotate(user));
            });
            change.await?;
        }
        Kind::RestartReplica => {
            world.replica(target).order("shut down");
            world.replace_replica(target, spared_node).await?;
        }
        Kind::KillReplica => {
            world.replica(target).kill();
            world.replace_replica(target, spared_node).await?;
        }
        Kind::HangHandlers => flood(witness, target).await?,
        Kind::FailLog => {
            world.replica(target).order("fail the log");
            // A handler's failure is logged.
            for _ in 0..4 {
                sleep(length / 5).await;
                let job = Job { should_fail: true, ..Job::default() };
                witness.send_hopeless(&own(SHARED, target), job, 0).await?;
            }
            sleep(length / 5).await;
            world.replica(target).order("mend the log");
        }
    }
    Ok(())
}

/// A replica that cannot answer must not say that it is ready.
async fn restrict(world: &World, replica: usize, rights: Rights, length: Duration) -> Result<()> {
    let user = User::Replica(replica);
    world.cluster.change_accounts(|accounts| accounts.grant(user, rights)).await?;
    let what = format!("replica {replica}, which lacks a right, is not ready");
    wait::until(&what, async || !world.replica(replica).is_ready()).await?;
    sleep(length).await;
    world.cluster.change_accounts(|accounts| accounts.grant(user, Rights::All)).await
}

/// Sends a replica's two hanging lookups far more than their layer lets through, and 40 MiB in
/// all. Requests come in bursts, so that many expire just as a permit comes free.
async fn flood(witness: &Witness, replica: usize) -> Result<()> {
    let job = Job { millis: 2500, ..Job::default() };
    for _ in 0..40 {
        for _ in 0..8 {
            witness.send_hopeless(&own("hang", replica), job, 0).await?;
        }
        for _ in 0..4 {
            witness.send_hopeless(&own("block", replica), job, 256 * 1024).await?;
        }
        sleep(Duration::from_millis(50)).await;
    }
    Ok(())
}
