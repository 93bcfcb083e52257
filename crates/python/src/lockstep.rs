//! A real server and real clients in virtual time. Python carries the datagrams between them, so
//! they may be in different processes.

use std::collections::BTreeMap;
use std::fs::File;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use xpilot::flags::{self, Request};
use xpilot::{host, report};
use xpilot_client::{Client, Login};
use xpilot_formats::options;
use xpilot_replay::Writer;
use xpilot_server::Core;

use crate::arguments::{refusal, wrong};

/// No socket has this address, or those of the seats, which follow it.
const SERVER: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 1);
const FIRST_SEAT: u16 = 2;

type Datagrams = Vec<Vec<u8>>;

/// A server whose clock moves only when it is told to.
#[pyclass(frozen, module = "xpilot._native")]
pub(crate) struct Lockstep {
    server: Mutex<VirtualServer>,
    /// It makes a client an operator.
    #[pyo3(get)]
    owner_key: String,
    /// As a server lists them.
    #[pyo3(get)]
    options: BTreeMap<&'static str, String>,
    /// The file that it records to, which has a number added if that of `recordFile` existed.
    #[pyo3(get)]
    recording: Option<PathBuf>,
}

struct VirtualServer {
    core: Core,
    started: Instant,
    now: Instant,
    writer: Option<Writer<File>>,
}

#[pymethods]
impl Lockstep {
    /// Takes the flags of `xpilots`.
    #[new]
    fn new(words: Vec<String>) -> PyResult<Self> {
        let layers = match flags::parse(words).map_err(|error| refusal(&[error]))? {
            Request::Serve(layers) => layers,
            Request::Print(_) => return Err(wrong("ask `xpilots` itself for its help")),
        };
        let loaded = host::load(&layers);
        if loaded.has_errors() {
            return Err(refusal(&loaded.diagnostics));
        }
        report::eprint(&loaded.diagnostics);
        let config = host::config(&layers, loaded, None, Arc::default());
        let mut config = config.map_err(|error| refusal(&[error]))?;
        if !config.rotation.is_empty() {
            return Err(wrong("a game in lockstep has one map, and no mapRotation"));
        }
        (config.library, config.secret) = (None, config.seed);
        let options = BTreeMap::from_iter(options::listed(&config.rules, &config.host));
        let wanted = PathBuf::from(&config.host.record_file);
        let now = Instant::now();
        let core = Core::new(now, SERVER.port(), config).map_err(wrong)?;
        let (mut writer, mut recording) = (None, None);
        if !wanted.as_os_str().is_empty() {
            let (file, path) = xpilot_replay::create_file(&wanted)
                .map_err(|cause| wrong(format!("cannot write to {}: {cause}", wanted.display())))?;
            (writer, recording) = (Some(Writer::new(file)?), Some(path));
        }
        Ok(Self {
            owner_key: core.owner_key().reveal().to_owned(),
            options,
            recording,
            server: Mutex::new(VirtualServer {
                core,
                started: now,
                now,
                writer,
            }),
        })
    }

    /// Takes what each seat has sent, and runs a tick. Gives the nanoseconds since the start, and
    /// what each seat receives.
    fn tick(&self, sent: Vec<Datagrams>) -> PyResult<(u64, Vec<Datagrams>)> {
        let server = &mut *self.server.lock().unwrap_or_else(PoisonError::into_inner);
        let mut received = vec![Datagrams::new(); sent.len()];
        for (port, datagrams) in (FIRST_SEAT..=u16::MAX).zip(sent) {
            for datagram in datagrams {
                (server.core).handle_datagram(server.now, (SERVER.ip(), port).into(), &datagram);
            }
        }
        server.now = server.core.run_tick();
        while let Some((to, datagram)) = server.core.poll_transmit() {
            let seat = usize::from(to.port().wrapping_sub(FIRST_SEAT));
            if let Some(received) = received.get_mut(seat) {
                received.push(datagram.to_vec());
            }
        }
        server.record()?;
        Ok(((server.now - server.started).as_nanos() as u64, received))
    }

    /// Completes the recording.
    fn stop(&self) -> PyResult<()> {
        let server = &mut *self.server.lock().unwrap_or_else(PoisonError::into_inner);
        server.core.stop();
        server.record()?;
        server.writer.take().map(Writer::finish).transpose()?;
        Ok(())
    }
}

impl VirtualServer {
    fn record(&mut self) -> std::io::Result<()> {
        while let (Some(take), Some(writer)) = (self.core.poll_take(), &mut self.writer) {
            writer.write(take)?;
        }
        Ok(())
    }
}

/// A client of a [`Lockstep`].
pub(crate) struct Seat {
    pub(crate) client: Client,
    pub(crate) options: BTreeMap<String, String>,
    /// Takes what the client sends. It gives the time and the datagrams of the next tick, or `None`
    /// when the game is over.
    exchange: Py<PyAny>,
    started: Instant,
}

impl Seat {
    pub(crate) fn new(
        login: Login,
        options: BTreeMap<String, String>,
        exchange: Py<PyAny>,
    ) -> Self {
        let started = Instant::now();
        Self {
            client: Client::new(started, SERVER, FIRST_SEAT, login),
            options,
            exchange,
            started,
        }
    }

    /// Lets a tick pass, and tells whether the game goes on.
    pub(crate) fn tick(&mut self, py: Python<'_>) -> PyResult<bool> {
        let sent = std::iter::from_fn(|| Some(self.client.poll_transmit()?.datagram));
        let answer = self.exchange.call1(py, (Datagrams::from_iter(sent),))?;
        let Some((nanoseconds, received)) = answer.extract::<Option<(u64, Datagrams)>>(py)? else {
            return Ok(false);
        };
        let now = self.started + Duration::from_nanos(nanoseconds);
        for datagram in received {
            self.client.handle_datagram(now, SERVER, &datagram);
        }
        self.client.handle_timeout(now);
        Ok(true)
    }
}
