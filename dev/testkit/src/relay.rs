//! A link to a server that a test can stall or cut.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;

use crate::Server;

/// Passes bytes between its own loopback port and a server's. It has threads of its own, so it
/// works whatever a test does to its runtime.
pub struct Relay {
    address: SocketAddr,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    is_stalled: bool,
    is_turning_away: bool,
    is_dropped: bool,
    dials: usize,
    sockets: Vec<Arc<TcpStream>>,
}

impl Relay {
    pub fn to(server: &Server) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let relay = Self { address: listener.local_addr().unwrap(), shared: Arc::default() };
        let (shared, server) = (Arc::clone(&relay.shared), server.url().replace("nats://", ""));
        thread::spawn(move || {
            for near in listener.incoming().flatten() {
                if shared.state().is_dropped {
                    return;
                }
                shared.state().dials += 1;
                let is_open = !shared.state().is_turning_away;
                if is_open && let Ok(far) = TcpStream::connect(&server) {
                    shared.join(Arc::new(near), Arc::new(far));
                }
            }
        });
        relay
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn url(&self) -> String {
        format!("nats://{}", self.address)
    }

    /// Passes nothing on in either direction, and closes nothing.
    pub fn stall(&self) {
        self.shared.state().is_stalled = true;
    }

    pub fn restore(&self) {
        self.shared.state().is_stalled = false;
        self.shared.changed.notify_all();
    }

    /// Closes the connections that are open, and loses whatever they held.
    pub fn cut(&self) {
        for socket in self.shared.state().sockets.drain(..) {
            let _already_closed = socket.shutdown(Shutdown::Both);
        }
    }

    /// While this is set, each new connection is closed at once.
    pub fn turn_away(&self, is_turning_away: bool) {
        self.shared.state().is_turning_away = is_turning_away;
    }

    /// How many times a client has connected.
    pub fn dials(&self) -> usize {
        self.shared.state().dials
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.shared.state().is_dropped = true;
        self.cut();
        self.restore();
        let _wakes_the_listener = TcpStream::connect(self.address);
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    fn join(self: &Arc<Self>, near: Arc<TcpStream>, far: Arc<TcpStream>) {
        for (from, to) in [(Arc::clone(&near), Arc::clone(&far)), (far, near)] {
            let _already_closed = to.set_nodelay(true);
            self.state().sockets.push(Arc::clone(&to));
            let shared = Arc::clone(self);
            thread::spawn(move || shared.pass_on(&from, &to));
        }
    }

    fn pass_on(&self, mut from: &TcpStream, mut to: &TcpStream) {
        let mut buffer = [0; 16 * 1024];
        loop {
            let count = from.read(&mut buffer).unwrap_or(0);
            drop(self.changed.wait_while(self.state(), |state| state.is_stalled));
            if count == 0 || to.write_all(&buffer[..count]).is_err() {
                let _already_closed = to.shutdown(Shutdown::Both);
                self.state().sockets.retain(|socket| !std::ptr::eq(&**socket, to));
                return;
            }
        }
    }
}
