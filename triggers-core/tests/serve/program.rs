//! A runtime apart from the test's own, which a handler may block or which may shut down.

use std::cell::Cell;

use testkit::Server;
use tokio::runtime::{Builder, Handle, Runtime};
use triggers_core::Service;
use triggers_core::service::Running;

thread_local! {
    pub static IS_PROGRAMS_THREAD: Cell<bool> = const { Cell::new(false) };
}

pub struct Program {
    runtime: Option<Runtime>,
    pub handle: Handle,
}

impl Program {
    pub fn start(workers: usize) -> Self {
        let runtime = Builder::new_multi_thread()
            .worker_threads(workers)
            .thread_stack_size(16 << 20)
            .on_thread_start(|| IS_PROGRAMS_THREAD.set(true))
            .enable_all()
            .build()
            .unwrap();
        Self { handle: runtime.handle().clone(), runtime: Some(runtime) }
    }

    pub async fn serve(&self, service: Service, server: &Server) -> Running {
        let url = server.url();
        self.handle.spawn(async move { service.serve(url).await }).await.unwrap().unwrap()
    }
}

/// It does not wait for handlers that never return.
impl Drop for Program {
    fn drop(&mut self) {
        self.runtime.take().unwrap().shutdown_background();
    }
}
