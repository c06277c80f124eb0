//! The lookups that one client has called.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use super::LOG;
use super::breaker::Level;
use super::limits::Limits;
use super::meters::Meters;
use super::target::Target;
use super::transport::{Address, Transport};
use crate::declare::call_error::{CallError, CallErrorKind};
use crate::declare::manifest::bad_name;
use crate::nats::Log;

/// Names can come from a program's input, and a recorder keeps every series that it has seen. So
/// only this many lookups are remembered, and have labels of their own.
const REMEMBERED: usize = 1024;

/// The `service` and the `lookup` label of the rest. No real name has parentheses.
const OTHER: &str = "(other)";

pub(crate) struct Targets {
    pub(super) transport: Arc<Transport>,
    pub(crate) limits: Limits,
    remembered: RwLock<Remembered>,
    other: OnceLock<Arc<Meters>>,
    log: Log,
}

#[derive(Default)]
struct Remembered {
    /// By service, and then by lookup.
    targets: BTreeMap<String, BTreeMap<String, Arc<Target>>>,
    count: usize,
}

impl Targets {
    pub(super) fn new(transport: Transport, limits: Limits) -> Self {
        let transport = Arc::new(transport);
        Self {
            transport,
            limits,
            remembered: RwLock::default(),
            other: OnceLock::new(),
            log: Log::new(),
        }
    }

    pub(super) fn get(&self, service: &str, lookup: &str) -> Result<Arc<Target>, CallError> {
        let remembered = self.remembered.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(target) = remembered.targets.get(service).and_then(|all| all.get(lookup)) {
            return Ok(Arc::clone(target));
        }
        let is_full = remembered.count >= REMEMBERED;
        drop(remembered);

        if let Some(violation) = bad_name("service", service).or(bad_name("lookup", lookup)) {
            return Err(CallError::new(CallErrorKind::InvalidParams, violation.message));
        }
        if is_full {
            let address = Address::new(service, lookup);
            let meters = |_| self.other_meters();
            return Ok(Arc::new(Target::new(
                address,
                &self.transport,
                self.limits,
                self.log.clone(),
                meters,
            )));
        }
        let target = Arc::new(self.with_own_labels(service, lookup));
        let mut remembered = self.remembered.write().unwrap_or_else(PoisonError::into_inner);
        let lookups = remembered.targets.entry(service.to_owned()).or_default();
        let is_new = lookups.insert(lookup.to_owned(), Arc::clone(&target)).is_none();
        remembered.count += usize::from(is_new);
        Ok(target)
    }

    /// A target that its owner keeps. The names must be valid.
    pub(crate) fn with_own_labels(&self, service: &str, lookup: &str) -> Target {
        let meters = |level| Arc::new(Meters::new(service, lookup, level));
        Target::new(
            Address::new(service, lookup),
            &self.transport,
            self.limits,
            self.log.clone(),
            meters,
        )
    }

    fn other_meters(&self) -> Arc<Meters> {
        Arc::clone(self.other.get_or_init(|| {
            self.log.write(|| {
                tracing::warn!(
                    target: LOG,
                    "this client has called {REMEMBERED} different lookups; the metrics of any \
                     more are labelled {OTHER}"
                );
            });
            Arc::new(Meters::new(OTHER, OTHER, Level::Closed))
        }))
    }
}
