//! Three servers, each behind a relay. Replicas and callers know only the relays.

use std::cell::{RefCell, RefMut};
use std::time::Duration;

use anyhow::{Context, Result};
use async_nats::{Client, ConnectErrorKind};
use futures_util::StreamExt;
use testkit::{Relay, Server, free_port};
use tokio::time::timeout;

use crate::accounts::{self, Accounts, User};
use crate::plan::SIZE;
use crate::wait;

pub struct Cluster {
    pub nodes: [Node; SIZE],
    pub accounts: RefCell<Accounts>,
}

pub struct Node {
    server: RefCell<Server>,
    pub relay: Relay,
    /// The part of its configuration that never changes.
    config: String,
}

impl Node {
    pub fn server(&self) -> RefMut<'_, Server> {
        self.server.borrow_mut()
    }
}

impl Cluster {
    pub async fn start(accounts: Accounts) -> Result<Self> {
        let ports = [(); SIZE].map(|()| free_port());
        let routes = ports.map(|port| format!("nats://127.0.0.1:{port}")).join(",");
        let nodes = ports.map(|port| {
            // A server must have chosen its port before it can be told of its relay's.
            let mut server = Server::start();
            let relay = Relay::to(&server);
            let config = format!(
                "cluster {{ name: faults, listen: \"127.0.0.1:{port}\", routes: [{routes}] }}
                 client_advertise: \"{}\"
                 lame_duck_grace_period: 3s
                 lame_duck_duration: 30s\n",
                relay.address()
            );
            server.write_config(&(config.clone() + &accounts.config()));
            server.restart();
            Node { server: RefCell::new(server), relay, config }
        });
        let cluster = Self { nodes, accounts: RefCell::new(accounts) };
        cluster.wait_until_joined().await?;
        Ok(cluster)
    }

    /// A connection of the test's own, which goes round the relay.
    pub async fn witness(&self, node: usize) -> Result<Client> {
        let options = accounts::plain_options(&self.accounts.borrow().login_file(User::Witness))?;
        let url = self.nodes[node].server().url();
        Ok(options.connect(url).await?)
    }

    /// Waits until a node has ended, and starts it again. As behind a load balancer, it gets no
    /// clients until it has joined the others.
    pub async fn restart(&self, node: usize, pause: Duration) -> Result<()> {
        let node = &self.nodes[node];
        wait::until("the node has ended", async || node.server().has_ended()).await?;
        node.relay.turn_away(true);
        tokio::time::sleep(pause).await;
        node.server().restart();
        self.wait_until_joined().await?;
        node.relay.turn_away(false);
        Ok(())
    }

    /// Changes the accounts, and waits until every node has taken that up.
    pub async fn change_accounts(&self, change: impl FnOnce(&mut Accounts)) -> Result<()> {
        let old_login = accounts::plain_options(&self.accounts.borrow().login_file(User::Canary))?;
        change(&mut self.accounts.borrow_mut());
        self.accounts.borrow_mut().rotate(User::Canary);
        let accounts = self.accounts.borrow().config();
        for node in &self.nodes {
            let (mut server, config) = (node.server(), node.config.clone() + &accounts);
            if server.has_ended() { server.write_config(&config) } else { server.reload(&config) }
        }
        for node in &self.nodes {
            let url = node.server().url();
            wait::until("a node has read the new accounts", async || {
                let result = old_login.clone().connect(&url).await;
                result.is_err_and(|error| error.kind() == ConnectErrorKind::AuthorizationViolation)
            })
            .await?;
        }
        Ok(())
    }

    async fn wait_until_joined(&self) -> Result<()> {
        wait::until("the nodes are joined", async || self.hear_each_other().await.is_ok()).await
    }

    /// Returns when a message from each node has reached each node.
    async fn hear_each_other(&self) -> Result<()> {
        let mut clients = Vec::new();
        for node in 0..SIZE {
            clients.push(self.witness(node).await?);
        }
        for listener in &clients {
            for speaker in &clients {
                let subject = listener.new_inbox();
                let mut heard = listener.subscribe(subject.clone()).await?;
                let message = loop {
                    speaker.publish(subject.clone(), "".into()).await?;
                    if let Ok(message) = timeout(Duration::from_millis(20), heard.next()).await {
                        break message;
                    }
                };
                message.context("the node has ended")?;
            }
        }
        Ok(())
    }
}
