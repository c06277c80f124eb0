//! The command line that the example services share.

use std::{env, io};

use anyhow::bail;
use tokio::signal::unix::{SignalKind, signal};
use triggers_core::Service;

/// With `--manifest`, prints the manifest. With `--serve URL`, serves until SIGINT or SIGTERM.
/// With neither, prints the manifest and answers `samples`, each a lookup's name and a request.
pub async fn run(service: &Service, samples: &[(&str, &str)]) -> anyhow::Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--manifest"] => println!("{}", service.manifest()),
        ["--serve", url] => serve(service, url).await?,
        [] => {
            println!("{}", service.manifest());
            for (lookup, request) in samples {
                let reply = service.answer(lookup, request.as_bytes()).await;
                println!("\n{lookup} <- {request}\n{lookup} -> {}", String::from_utf8(reply)?);
            }
        }
        _ => bail!("expected no arguments, `--manifest` or `--serve URL`"),
    }
    Ok(())
}

async fn serve(service: &Service, url: &str) -> anyhow::Result<()> {
    tracing_subscriber::fmt().with_writer(io::stderr).init();
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);

    let running = service.serve(url).await?;
    println!("serving {}", service.manifest().service);
    tokio::select! {
        end = running.closed() => return Ok(end?),
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
    }
    Ok(running.shutdown().await?)
}
