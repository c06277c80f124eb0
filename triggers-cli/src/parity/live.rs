//! `parity live`: runs the suite against each service, and draws the matrix.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::future::ready;
use std::time::Duration;

use anyhow::{Result, bail};
use async_nats::{Client, Request, RequestErrorKind};
use futures_util::future::{join_all, try_join_all};
use futures_util::{StreamExt, stream};
use serde_json::json;
use tokio::sync::mpsc;
use tokio::time::timeout;
use triggers_core::Manifest;
use triggers_core::nats::connect;
use triggers_core::nats::{Event, queue_group, subject};

use super::live_cases::{self, Case, NO_PARAMS};
use crate::connection::Connection;
use crate::report::{Finding, Report, counted};

/// Longer than the longest sleep, so that a handler with no bound is caught answering.
const PATIENCE: Duration = Duration::from_millis(2500);
const QUEUE_GROUP: &str = "queue_group";

/// The cell, or why the case failed.
type Verdict = Result<&'static str, String>;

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
    let (quick, slow) = (live_cases::quick(), live_cases::slow());
    let columns = services.iter().map(|service| column(&client, service, &quick, &slow));
    let columns = tokio::select! {
        columns = try_join_all(columns) => columns?,
        Some(denial) = denied.recv() => {
            bail!("NATS denied the suite ({denial}); grant that subject")
        }
    };

    let mut rows: Vec<_> = quick
        .iter()
        .chain(&slow)
        .map(|case| (case.name, case.expected.is_settled()))
        .chain([(QUEUE_GROUP, true)])
        .collect();
    rows.sort_by_key(|(_, is_settled)| !is_settled);
    let (mut report, mut matrix) = (Report::default(), Vec::new());
    report.row(["case", "contract"].into_iter().chain(services.iter().map(|service| &***service)));
    for (case, is_settled) in rows {
        let cells = columns.iter().map(|column| {
            column.as_ref().map_or("-", |column| *column[case].as_ref().unwrap_or(&"FAIL"))
        });
        report.row(
            [case, if is_settled { "settled" } else { "open" }].into_iter().chain(cells.clone()),
        );
        let results: BTreeMap<_, _> = services.iter().zip(cells).collect();
        matrix.push(json!({"case": case, "settled": is_settled, "results": results}));
    }
    report.set("cases", matrix);

    for (service, column) in services.iter().zip(&columns) {
        let Some(column) = column else {
            let finding = Finding::error(
                "conformance_no_responder",
                format!("nothing serves the conformance lookups as service {service:?}"),
            );
            report.findings.push(
                finding
                    .help(format!(
                        "start a service that answers on {}",
                        subject(service, "conformance_echo")
                    ))
                    .with("service", service),
            );
            continue;
        };
        let failures =
            column.iter().filter_map(|(case, verdict)| Some((case, verdict.as_ref().err()?)));
        report.findings.extend(failures.map(|(case, why)| {
            Finding::error("conformance_failed", format!("{service} fails {case}: {why}"))
                .with("service", service)
                .with("case", case)
        }));
    }
    report.summary = format!(
        "{} checked, {}",
        counted(services.len(), "service"),
        counted(report.findings.len(), "failure")
    );
    Ok(report)
}

/// One service's verdicts, by case. `None` if it serves none of the lookups.
async fn column(
    client: &Client,
    service: &str,
    quick: &[Case],
    slow: &[Case],
) -> Result<Option<BTreeMap<&'static str, Verdict>>> {
    let mut replies = join_all(quick.iter().map(|case| send(client, service, case))).await;
    if replies.iter().all(|reply| *reply == Err(RequestErrorKind::NoResponders)) {
        return Ok(None);
    }
    // These go last and in turn, so that a service that answers one at a time is not held up.
    let sharing = shares_requests(client, service).await?;
    for case in slow {
        replies.push(send(client, service, case).await);
    }
    let verdicts =
        quick.iter().chain(slow).zip(replies).map(|(case, reply)| (case.name, judge(case, reply)));
    Ok(Some(verdicts.chain([(QUEUE_GROUP, sharing)]).collect()))
}

async fn send(client: &Client, service: &str, case: &Case) -> Result<Vec<u8>, RequestErrorKind> {
    let request = Request::new().payload(case.request.clone().into()).timeout(Some(PATIENCE));
    let reply = client
        .send_request(subject(service, &format!("conformance_{}", case.lookup)), request)
        .await;
    reply.map(|reply| reply.payload.into()).map_err(|error| error.kind())
}

fn judge(case: &Case, reply: Result<Vec<u8>, RequestErrorKind>) -> Verdict {
    let got = match &reply {
        Ok(body) => format!("{:.300}", String::from_utf8_lossy(body)),
        Err(RequestErrorKind::TimedOut) => "no reply".to_owned(),
        Err(_) if !case.expected.is_settled() => return Ok("-"),
        Err(fault) => return Err(format!("conformance_{} cannot be called: {fault}", case.lookup)),
    };
    case.expected
        .judge(reply.as_deref().ok())
        .map_err(|expected| format!("{} should get {expected}, and got {got}", case.request))
}

/// Joins the contract's queue group. If the service is in it too, each request goes to one of us.
async fn shares_requests(client: &Client, service: &str) -> Result<Verdict> {
    const REQUESTS: usize = 200;
    const QUIET: Duration = Duration::from_millis(250);
    let (lookup, inbox) = ("conformance_absent", client.new_inbox());
    let (subject, group) = (subject(service, lookup), queue_group(service, lookup));
    let taken = client
        .queue_subscribe(subject.clone(), group.clone())
        .await?
        .map(|request| (request.reply, true));
    let answered =
        client.subscribe(format!("{inbox}.*")).await?.map(|reply| (Some(reply.subject), false));
    for number in 0..REQUESTS {
        client
            .publish_with_reply(subject.clone(), format!("{inbox}.{number}"), NO_PARAMS.into())
            .await?;
    }

    let (mut events, mut takers) = (stream::select(taken, answered), HashMap::<_, Vec<_>>::new());
    // Once every request has a taker, there is a short wait for a second one.
    while let Ok(Some((reply, is_ours))) =
        timeout(if takers.len() < REQUESTS { PATIENCE } else { QUIET }, events.next()).await
    {
        if let Some(reply) = reply.filter(|reply| reply.starts_with(&inbox)) {
            let takers = takers.entry(reply.into_string()).or_default();
            takers.push(is_ours);
            if takers.len() > 1 {
                return Ok(Err(format!(
                    "a request was taken twice, so a responder is outside the queue group {group}"
                )));
            }
        }
    }
    Ok(match takers.len() {
        REQUESTS if takers.values().any(|takers| takers[0]) => Ok("pass"),
        REQUESTS => Err(format!(
            "this runner was given no request in the queue group {group}; let its user subscribe \
             to {subject}"
        )),
        count => Err(format!("{} of {REQUESTS} requests got no reply", REQUESTS - count)),
    })
}
