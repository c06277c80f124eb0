//! A nats-server of one's own, on a free loopback port.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs, thread};

use async_nats::{Client, Request};
use futures_util::StreamExt;
use serde_json::Value;
use tempfile::TempDir;

use crate::{Process, eventually};

/// The current server, unless the variable `NATS_SERVER` gives the path of another.
static NATS_SERVER: LazyLock<PathBuf> = LazyLock::new(|| match env::var_os("NATS_SERVER") {
    Some(path) => path.into(),
    None => crate::tool("nats-server"),
});

pub struct Server {
    process: Option<Process>,
    folder: TempDir,
    /// -1, which lets the server choose, until it has.
    port: i32,
}

impl Server {
    pub fn start() -> Self {
        Self::with_config("")
    }

    pub fn with_config(config: &str) -> Self {
        let mut server = Self { process: None, folder: TempDir::new().unwrap(), port: -1 };
        server.write_config(config);
        server.restart();
        server
    }

    /// Servers that are all routed to each other.
    pub async fn cluster<const N: usize>(config: &str) -> [Self; N] {
        let ports = [(); N].map(|()| free_port());
        let routes = ports.map(|port| format!("nats://127.0.0.1:{port}")).join(",");
        let servers = ports.map(|port| {
            let cluster = format!("name: test, listen: \"127.0.0.1:{port}\", routes: [{routes}]");
            Self::with_config(&format!("cluster {{ {cluster} }}\n{config}"))
        });
        for from in &servers {
            for to in &servers {
                from.reaches(to).await;
            }
        }
        servers
    }

    /// Waits until a request from this server is answered on `other`.
    pub async fn reaches(&self, other: &Self) {
        let (near, far) = (self.client().await, other.client().await);
        let subject = far.new_inbox();
        let mut requests = far.subscribe(subject.clone()).await.unwrap();
        let echo = tokio::spawn(async move {
            while let Some(request) = requests.next().await {
                far.publish(request.reply.unwrap(), request.payload).await.unwrap();
            }
        });
        eventually("the servers are joined", async || {
            let request = Request::new().timeout(Some(Duration::from_millis(250)));
            near.send_request(subject.clone(), request).await.is_ok()
        })
        .await;
        echo.abort();
    }

    /// Has the running server take another configuration.
    pub fn reload(&self, config: &str) {
        self.write_config(config);
        self.process().signal("HUP");
    }

    /// Begins the shutdown by which NATS is upgraded.
    pub fn enter_lame_duck_mode(&self) {
        self.process().signal("USR2");
    }

    /// The server reads it when it next starts.
    pub fn write_config(&self, config: &str) {
        let path = self.folder.path().join("nats.conf");
        fs::write(path, format!("host: 127.0.0.1\n{config}\n")).unwrap();
    }

    /// What the server has logged so far. With `trace: true`, that is all that it sends and gets.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.path().join("log")).unwrap()).into_owned()
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    pub async fn client(&self) -> Client {
        async_nats::connect(self.url()).await.unwrap()
    }

    pub fn process(&self) -> &Process {
        self.process.as_ref().expect("the server is running")
    }

    pub fn has_ended(&mut self) -> bool {
        self.process.as_mut().is_none_or(Process::has_ended)
    }

    pub fn kill(&mut self) {
        self.process = None;
    }

    /// Starts the server again, on the same port.
    pub fn restart(&mut self) {
        self.kill();
        let folder = self.folder.path();
        let mut command = Command::new(&*NATS_SERVER);
        command.args([
            "--config",
            "nats.conf",
            "--log",
            "log",
            "--ports_file_dir",
            ".",
            &format!("--port={}", self.port),
        ]);
        let mut process = Process::spawn(command.current_dir(folder).stdout(Stdio::null()));

        // The server writes this file once it is listening.
        let program = Path::new(&*NATS_SERVER).file_name().unwrap().display();
        let ports = folder.join(format!("{program}_{}.ports", process.id()));
        self.port = loop {
            if let Some(port) = listening_port(&ports) {
                break port;
            }
            assert!(
                !process.has_ended(),
                "nats-server ended: {:?}",
                fs::read_to_string(folder.join("log"))
            );
            thread::sleep(Duration::from_millis(2));
        };
        self.process = Some(process);
    }
}

fn listening_port(ports_file: &Path) -> Option<i32> {
    let ports: Value = serde_json::from_slice(&fs::read(ports_file).ok()?).ok()?;
    ports["nats"][0].as_str()?.rsplit(':').next()?.parse().ok()
}

/// A loopback port that was free a moment ago.
pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Makes one request as any NATS client would. `None` is no responder, or no reply.
pub async fn request(
    client: &Client,
    service: &str,
    lookup: &str,
    body: impl ToString,
) -> Option<Value> {
    let subject = format!("triggers.v2.service.{service}.lookup.{lookup}");
    let reply = client.request(subject, body.to_string().into()).await.ok()?;
    Some(serde_json::from_slice(&reply.payload).unwrap())
}
