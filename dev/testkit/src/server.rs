//! A nats-server of one's own, on a free loopback port.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs, thread};

use async_nats::Client;
use serde_json::Value;
use tempfile::TempDir;

use crate::Process;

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
        fs::write(server.folder.path().join("nats.conf"), format!("host: 127.0.0.1\n{config}\n"))
            .unwrap();
        server.restart();
        server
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
        let ports = folder.join(format!("nats-server_{}.ports", process.id()));
        self.port = loop {
            if let Some(ports) =
                fs::read(&ports).ok().and_then(|text| serde_json::from_slice::<Value>(&text).ok())
            {
                break ports["nats"][0]
                    .as_str()
                    .unwrap()
                    .rsplit(':')
                    .next()
                    .unwrap()
                    .parse()
                    .unwrap();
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
