//! The cluster with its replicas and callers, and the promises that they keep between rounds.

use std::cell::{Ref, RefCell};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use triggers_core::Client;
use triggers_core::client::Limits;

use crate::accounts::{self, Accounts, Scheme, User};
use crate::cluster::Cluster;
use crate::ledger::SharedLedger;
use crate::load::{self, Witness};
use crate::plan::SIZE;
use crate::program::{PING_INTERVAL, SHARED, own};
use crate::replica::Replica;
use crate::wait;

pub const CALLERS: usize = 2;

pub struct World {
    replicas: Vec<RefCell<Replica>>,
    pub callers: Vec<Client>,
    pub cluster: Cluster,
    pub ledger: SharedLedger,
}

impl World {
    /// Each replica and caller is given one node, and has to learn of the others from it.
    pub async fn start(scheme: Scheme, folder: &Path, ledger: &SharedLedger) -> Result<Self> {
        let users = (0..SIZE).map(User::Replica).chain((0..CALLERS).map(User::Caller));
        let accounts = Accounts::new(scheme, folder, users.chain([User::Witness, User::Canary]));
        let (cluster, ledger) = (Cluster::start(accounts).await?, ledger.clone());
        let mut world = Self { replicas: Vec::new(), callers: Vec::new(), cluster, ledger };
        for index in 0..SIZE {
            world.replicas.push(RefCell::new(world.new_replica(index, index)?));
        }
        let limits = Limits::default().with_timeout(Duration::from_secs(1))?;
        let limits = limits.with_breaker_cooldown(Duration::from_millis(200))?;
        for index in 0..CALLERS {
            let login = world.cluster.accounts.borrow().login_file(User::Caller(index));
            let options = accounts::options(&login).await?.ping_interval(PING_INTERVAL);
            let url = world.cluster.nodes[index].relay.url();
            world.callers.push(Client::connect(url, options, limits).await?);
        }
        Ok(world)
    }

    pub fn replica(&self, index: usize) -> Ref<'_, Replica> {
        self.replicas[index].borrow()
    }

    pub async fn wait_until_ended(&self, index: usize) -> Result<()> {
        let has_ended = async || self.replica(index).has_ended();
        wait::until(&format!("replica {index} has ended"), has_ended).await
    }

    /// Waits until a replica has ended, and starts another on `node`.
    pub async fn replace_replica(&self, index: usize, node: usize) -> Result<()> {
        self.wait_until_ended(index).await?;
        self.replicas[index].replace(self.new_replica(index, node)?);
        self.wait_until_ready(index).await
    }

    /// With nothing wrong, every replica becomes ready, a ready replica answers, every caller is
    /// answered, and no replica has outgrown its bounds.
    pub async fn check_recovery(&self, witness: &Witness) -> Result<()> {
        for index in 0..SIZE {
            self.wait_until_ready(index).await?;
            let answers = async || witness.is_answered_by(&own(SHARED, index)).await;
            wait::until(&format!("replica {index}, which is ready, answers"), answers).await?;
            self.replica(index).check_memory()?;
        }
        for (index, caller) in self.callers.iter().enumerate() {
            let is_answered = async || load::call(caller.clone(), self.ledger.clone()).await;
            wait::until(&format!("caller {index} is answered"), is_answered).await?;
        }
        Ok(())
    }

    async fn wait_until_ready(&self, index: usize) -> Result<()> {
        let is_ready = async || self.replica(index).is_ready();
        wait::until(&format!("replica {index} is ready"), is_ready).await
    }

    fn new_replica(&self, index: usize, node: usize) -> Result<Replica> {
        let login = self.cluster.accounts.borrow().login_file(User::Replica(index));
        Replica::start(index, &self.cluster.nodes[node].relay.url(), &login, &self.ledger)
    }
}
