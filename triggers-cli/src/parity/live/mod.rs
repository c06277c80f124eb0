//! `parity live`: runs the suite against each service.

mod bound;
mod cases;
mod declared;
mod lookups;
mod matrix;
mod queue_group;
mod reply;
mod retry;
mod service;
mod verdict;

use std::collections::HashSet;
use std::future::ready;

use anyhow::{Result, bail};
use async_nats::Client;
use futures_util::future::try_join_all;
use serde_json::json;
use tokio::sync::mpsc;
use triggers_core::Manifest;
use triggers_core::nats::{Event, connect};

use self::cases::Exchange;
use self::matrix::Column;
use self::reply::Kind;
use self::service::{PATIENCE, Response, Service};
use crate::connection::Connection;
use crate::report::Report;

pub async fn run(services: &[String], connection: &Connection) -> Result<Report> {
    for service in services {
        if let Some(violation) =
            serde_json::from_value::<Manifest>(json!({"service": service}))?.violations().pop()
        {
            bail!(violation.message);
        }
    }
    let mut distinct = HashSet::new();
    let services: Vec<_> = services.iter().filter(|service| distinct.insert(*service)).collect();
    // The server tells of a denial apart from the request, which would only time out.
    let (denials, mut denied) = mpsc::unbounded_channel();
    let options = connection.options().await?.event_callback(move |event| {
        if matches!(event, Event::ServerError(_)) && event.to_string().contains("Violation") {
            let _run_has_ended = denials.send(event);
        }
        ready(())
    });
    let client = connect(&connection.servers, options).await?;
    let exchanges = cases::all();
    let columns = services.iter().map(|service| column(&client, service, &exchanges));
    tokio::select! {
        columns = try_join_all(columns) => Ok(matrix::report(&columns?)),
        Some(denial) = denied.recv() => {
            bail!("NATS denied the suite ({denial}); grant that subject")
        }
    }
}

async fn column<'a>(
    client: &'a Client,
    name: &'a str,
    exchanges: &[Exchange],
) -> Result<Column<'a>> {
    let mut column = Column { service: name, verdicts: Vec::new(), misread: None };
    let service = Service::meet(client, name).await?;
    let requests = exchanges.iter().map(|it| service.send(it.lookup, &it.request, PATIENCE));
    let responses = try_join_all(requests).await?;
    if responses.iter().all(|response| matches!(response, Response::NoResponder)) {
        return Ok(column);
    }
    column.misread = responses.iter().find_map(misreading);
    let verdicts = &mut column.verdicts;
    verdicts.extend(exchanges.iter().zip(&responses).map(|(it, got)| (it.case, it.judge(got))));

    let failed = retry::Failed::cause(&service, 0).await?;
    verdicts.push((declared::CASE, declared::check(&service).await?));
    verdicts.push((queue_group::CASE, queue_group::check(&service).await?));
    // Both take a second. If a service answers one at a time, the sleeper only has to try again.
    let mut sleeper = bound::Sleeper::new(&service);
    let overrun = retry::Failed::cause(&service, retry::OVERRUN_MS);
    let (within, overrun) = tokio::try_join!(sleeper.within(), overrun)?;
    verdicts.extend(sleeper.finish(within).await?);
    verdicts.push((retry::AFTER_AN_ERROR, failed.judge(&service).await?));
    verdicts.push((retry::AFTER_THE_BOUND, overrun.judge(&service).await?));
    Ok(column)
}

/// Tells of a reply that the contract allows, and that our own caller takes for another kind.
fn misreading(response: &Response) -> Option<String> {
    let Response::Reply(meant, reply) = response else { return None };
    match (meant, reply.kind_to_our_caller()) {
        (Kind::Error, read @ Kind::Absence)
        | (Kind::Answer(_) | Kind::Absence, read @ Kind::Error) => {
            Some(format!("sends {meant} as {reply}, which this SDK's caller reads as {read}"))
        }
        _ => None,
    }
}
