//! A round trip to the server. The client's own `flush` only waits for the socket.

use async_nats::Client;
use bytes::Bytes;
use futures_util::StreamExt;
use tokio::sync::watch;

/// Returns `Some` once the server has handled all that was sent before, and `None` if the
/// connection has closed. `denials` holds the text of the server's latest permission error.
pub(crate) async fn fence(client: &Client, mut denials: watch::Receiver<String>) -> Option<()> {
    let inbox = client.new_inbox();
    let mut echo = client.subscribe(inbox.clone()).await.ok()?;
    // With `no_echo`, the reply subject brings a "no responders" in place of the message.
    client.publish_with_reply(inbox.clone(), inbox.clone(), Bytes::new()).await.ok()?;
    // A responder often has no right to an inbox. The refusal comes in order, so it serves too.
    tokio::select! {
        message = echo.next() => message.map(drop),
        denial = denials.wait_for(|denial| denial.contains(&inbox)) => denial.ok().map(drop),
    }
}
