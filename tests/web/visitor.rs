//! A server with its gateway, and a visitor who is no browser. The benchmark uses these too.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::client::{ClientRequestBuilder, client};
use tungstenite::{Message, WebSocket};

/// Only a failure waits this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) const TOKEN: &str = "0123456789abcdef";

pub(crate) fn xpilots(flags: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xpilots"));
    command.env("XDG_CONFIG_HOME", env!("CARGO_TARGET_TMPDIR"));
    command.args(["-serverHost", "127.0.0.1", "-port", "0", "-webPort", "0"]);
    command.args(flags).env("RUST_LOG", "warn");
    command
}

pub(crate) struct Site {
    pub(crate) server: Child,
    /// Of the page.
    pub(crate) address: SocketAddr,
    pub(crate) game: SocketAddr,
}

impl Site {
    pub(crate) fn start(flags: &[&str]) -> Self {
        let mut token = tempfile::NamedTempFile::new().expect("a file");
        write!(token, "{TOKEN}\r\n").expect("room for it");
        let mut command = xpilots(flags);
        Self::run(command.arg("-metricsTokenFileName").arg(token.path()))
    }

    pub(crate) fn run(command: &mut Command) -> Self {
        let server = command.stdout(Stdio::piped()).spawn();
        let mut server = server.expect("xpilots runs");
        let lines = BufReader::new(server.stdout.as_mut().expect("piped")).lines();
        let mut lines = lines.map_while(Result::ok);
        let game = lines.find_map(|line| line.split(' ').nth(2)?.parse().ok());
        let game = game.expect("it prints its address");
        let address = lines.find_map(|line| line.split('/').nth(2)?.parse().ok());
        let address = address.expect("it prints its link");
        Self {
            server,
            address,
            game,
        }
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

pub(crate) fn connect(site: SocketAddr) -> TcpStream {
    let stream = TcpStream::connect(site).expect("the gateway listens");
    stream.set_read_timeout(Some(PATIENCE)).expect("a time");
    stream.set_nodelay(true).expect("TCP");
    stream
}

/// The whole answer. `rest` is further headers, an empty line, and the body.
pub(crate) fn ask(site: SocketAddr, request: &str, host: &str, rest: &str) -> Vec<u8> {
    let (mut stream, mut answer) = (connect(site), Vec::new());
    let request = format!("{request} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n{rest}");
    // A refusal may come, and the connection close, before all is sent.
    let _ = stream.write_all(request.as_bytes());
    let _ = stream.read_to_end(&mut answer);
    answer
}

pub(crate) fn get(site: SocketAddr, path: &str) -> String {
    let answer = ask(site, &format!("GET {path}"), "localhost", "\r\n");
    String::from_utf8_lossy(&answer).into_owned()
}

pub(crate) fn metric(site: SocketAddr, name: &str) -> f64 {
    let proof = format!("Authorization: Bearer {TOKEN}\r\n\r\n");
    let page = ask(site, "GET /metrics", "localhost", &proof);
    let (page, name) = (String::from_utf8_lossy(&page), format!("xpilot_{name} "));
    let mut lines = page.lines();
    let value = lines.find_map(|line| line.strip_prefix(&name)?.parse().ok());
    value.expect("there is such a metric")
}

pub(crate) struct Visitor {
    pub(crate) socket: WebSocket<TcpStream>,
    pub(crate) frames: u64,
    pub(crate) bytes: usize,
}

impl Visitor {
    /// The error holds the HTTP status.
    pub(crate) fn open(site: SocketAddr, header: &str, value: &str) -> Result<Self, String> {
        Self::open_at(site, "/", header, value)
    }

    /// The same for the page at `path`.
    pub(crate) fn open_at(
        site: SocketAddr,
        path: &str,
        header: &str,
        value: &str,
    ) -> Result<Self, String> {
        let link = format!("ws://{site}{path}play").parse().expect("a link");
        let request = ClientRequestBuilder::new(link).with_header(header, value);
        let (socket, _) = client(request, connect(site)).map_err(|error| error.to_string())?;
        Ok(Self {
            socket,
            frames: 0,
            bytes: 0,
        })
    }

    /// `from` counts only where loopback is a trusted proxy.
    pub(crate) fn join(site: SocketAddr, from: &str, name: &str, watch: bool) -> Self {
        let mut visitor = Self::open(site, "X-Forwarded-For", from).expect("it lets us in");
        visitor.send(json!({
            "type": "join", "ticket": format!("{name:16}"), "visit": 1, "name": name,
            "watch": watch, "size": [1280, 768], "touch": false,
        }));
        visitor
    }

    pub(crate) fn send(&mut self, order: Value) {
        // A socket that has closed shows at the next read.
        let _ = self.socket.send(Message::text(order.to_string()));
    }

    pub(crate) fn acknowledge(&mut self) {
        self.send(json!({ "type": "seen", "frames": self.frames }));
    }

    /// A frame is `null`. `None` once the socket has closed.
    pub(crate) fn next(&mut self) -> Option<Value> {
        loop {
            let message = self.socket.read().ok()?;
            // With the most that a WebSocket's header takes for these.
            self.bytes += message.len() + 4;
            match message {
                Message::Text(json) => return Some(serde_json::from_str(&json).expect("JSON")),
                Message::Binary(_) => {
                    self.frames += 1;
                    return Some(Value::Null);
                }
                _ => {}
            }
        }
    }
}
