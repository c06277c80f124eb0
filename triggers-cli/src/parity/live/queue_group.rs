//! Whether a service shares its requests with replicas that are written in other languages.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use futures_util::{StreamExt, stream};
use tokio::time::timeout;
use triggers_core::nats::{queue_group, subject};

use super::lookups::ABSENT;
use super::service::{NO_PARAMS, PATIENCE, Service};
use super::verdict::{Case, Verdict};
use crate::parity::section::Section;

pub const CASE: Case = Case::settled(
    "queue_group",
    Section::Transport,
    "Every SDK joins a queue group of the same name, so that each request is answered once.",
);

/// Joins the contract's queue group. If the service is in it too, each request goes to one of us.
pub async fn check(service: &Service<'_>) -> Result<Verdict> {
    const REQUESTS: usize = 200;
    const QUIET: Duration = Duration::from_millis(250);
    let (client, inbox) = (service.client, service.client.new_inbox());
    let (subject, group) =
        (subject(service.name, ABSENT.name), queue_group(service.name, ABSENT.name));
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
                return Ok(Verdict::Fail(format!(
                    "a request was taken twice, so a responder is outside the queue group {group}"
                )));
            }
        }
    }
    Ok(match takers.len() {
        REQUESTS if takers.values().any(|takers| takers[0]) => Verdict::Pass,
        REQUESTS => Verdict::Fail(format!(
            "this runner was given no request in the queue group {group}; let its user subscribe \
             to {subject}"
        )),
        count => Verdict::Fail(format!("{} of {REQUESTS} requests got no reply", REQUESTS - count)),
    })
}
