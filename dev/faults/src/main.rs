//! Runs replicas and callers on a three-node cluster, applies faults to them, and checks the
//! manual's promises against a ledger of every request.
//!
//! [`plan`] chooses the faults of each round, and [`run`] plays the rounds. [`ledger`] has the
//! promises that are checked afterwards, and [`world`] those that need waiting for.

mod accounts;
mod apply;
mod cluster;
mod ledger;
mod load;
mod plan;
mod program;
mod replica;
mod run;
mod starvation;
mod wait;
mod world;

use std::env;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::accounts::Scheme;

#[tokio::main(worker_threads = 1)]
async fn main() -> ExitCode {
    let Err(error) = run_command().await else { return ExitCode::SUCCESS };
    eprintln!("{error:#}");
    ExitCode::FAILURE
}

async fn run_command() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["replica", index, url, login] => program::run(index.parse()?, url, login.as_ref()).await,
        ["short"] => run::run(Scheme::Jwt, plan::short()).await,
        [seed, seconds] => {
            let (seed, start): (u64, _) = (seed.parse()?, Instant::now());
            let length = Duration::from_secs(seconds.parse()?);
            let scheme = if seed.is_multiple_of(2) { Scheme::Jwt } else { Scheme::Password };
            run::run(scheme, plan::random(seed).take_while(|_| start.elapsed() < length)).await
        }
        _ => bail!("usage: faults SEED SECONDS, or faults short"),
    }
}
