//! Joins and leaves the queue groups, in step with the server.

use async_nats::Subscriber;

use super::Setup;
use crate::nats::{ConnectError, Link, queue_group, subject};

/// Connects, and returns one subscriber for each lookup once the server has them all.
pub(super) async fn join(setup: &Setup) -> Result<(Link, Vec<Subscriber>), ConnectError> {
    let service = &setup.service;
    let link = Link::open(&setup.servers, setup.connect.clone(), &subject(service, "")).await?;
    let subscribe = async {
        let mut subscribers = Vec::new();
        for name in setup.lookups.iter().map(|lookup| lookup.name()) {
            subscribers.push(
                link.client
                    .queue_subscribe(subject(service, name), queue_group(service, name))
                    .await?,
            );
        }
        Ok(subscribers)
    };
    let subscribers = link.confirm(subscribe).await?;
    Ok((link, subscribers))
}

/// Asks the server to send no more, while still receiving what is on its way.
///
/// The client's `unsubscribe` and `drain` both forget the subscription before the server has
/// acted, which loses requests under load. This limit is too long for the server to parse, so it
/// unsubscribes at once, while the client keeps counting towards it.
pub(super) async fn leave(subscriber: &mut Subscriber) {
    let _connection_closed = subscriber.unsubscribe_after(u64::MAX).await;
}
