//! A [`Core`] on a UDP port.

mod archivist;
mod ban_file;
mod handle;
mod sockets;
mod stopwatch;

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use xpilot_wire::MAX_DATAGRAM;

use self::archivist::Archivist;
use self::ban_file::BanFile;
pub use self::ban_file::parse_bans;
pub use self::handle::{Handle, StandIn};
use self::handle::{Request, lock};
use self::sockets::Sockets;
use self::stopwatch::Stopwatch;
use crate::notes::Scribe;
use crate::{Config, Core, Delivery, Snapshot, StartError};

const SNAPSHOT_PACE: Duration = Duration::from_millis(250);
/// The most datagrams between two looks at the clock, so that a flood cannot hold up a tick.
const BATCH: usize = 512;
/// The longest that a stranger's question waits while a game is on.
const LONGEST_NAP: Duration = Duration::from_millis(20);
/// Datagrams that may gather during a nap. A socket has room for a few times more.
const PER_NAP: u32 = 64;

/// A server that has its port, and is ready to [`run`](Self::run) or [`spawn`](Self::spawn).
pub struct Server {
    core: Core,
    scribe: Option<Scribe>,
    archivist: Option<Archivist>,
    ban_file: Option<BanFile>,
    /// The thread that is on an errand, and what to deliver if it fails.
    runner: Option<(JoinHandle<Delivery>, Delivery)>,
    sockets: Sockets,
    address: SocketAddr,
    stop: Arc<AtomicBool>,
    hangup: Arc<AtomicBool>,
    requests: (Sender<Request>, Receiver<Request>),
    snapshot: Arc<Mutex<Arc<Snapshot>>>,
    next_snapshot: Instant,
    stopwatch: Stopwatch,
    /// What the steps of this tick have taken so far.
    tick_time: Duration,
}

impl Server {
    /// Port 0 takes any free one.
    pub fn bind(address: SocketAddr, config: Config) -> Result<Self, StartError> {
        let (socket, address) = sockets::bind(address)?;
        let sockets =
            Sockets::new(socket).map_err(|cause| StartError::Listen { address, cause })?;
        let scribe = Scribe::hire(&config.host).map_err(|cause| StartError::Notes {
            path: config.host.admin_message_file_name.clone(),
            cause,
        })?;
        let record_file = config.host.record_file.clone();
        let ban_path = config.ban_file.clone();
        let now = Instant::now();
        let mut core = Core::new(now, address.port(), config)?;
        core.listen_at(address);
        let ban_file = ban_path.map(|path| {
            BanFile::open(path.clone(), &mut core).map_err(|cause| StartError::Bans { path, cause })
        });
        Ok(Self {
            snapshot: Arc::new(Mutex::new(Arc::new(core.snapshot()))),
            core,
            scribe,
            ban_file: ban_file.transpose()?,
            // Last, so that a server that cannot start leaves no empty file.
            archivist: Archivist::hire(record_file)?,
            runner: None,
            sockets,
            address,
            stop: Arc::default(),
            hangup: Arc::default(),
            requests: mpsc::channel(),
            next_snapshot: now,
            stopwatch: Stopwatch::default(),
            tick_time: Duration::ZERO,
        })
    }

    pub fn local_addr(&self) -> SocketAddr {
        self.address
    }

    /// Once it is set, the server says goodbye and ends within a tick. A signal handler may set it.
    pub fn stop_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.stop)
    }

    /// Setting it tells the server that its terminal has closed. It then stops, unless `noQuit` is on.
    pub fn hangup_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.hangup)
    }

    /// The file that it records to, which has a number added if that of `recordFile` existed.
    pub fn recording(&self) -> Option<&Path> {
        Some(&self.archivist.as_ref()?.path)
    }

    /// Serves on this thread until it is stopped, the game ends or the socket fails.
    pub fn run(mut self) -> io::Result<()> {
        let outcome = self.serve();
        self.core.stop();
        self.flush();
        self.file_takes();
        outcome
    }

    /// Serves on a thread of its own, until the handle is dropped.
    pub fn spawn(self) -> io::Result<Handle> {
        Handle::new(self)
    }

    fn serve(&mut self) -> io::Result<()> {
        let mut buffer = [0; MAX_DATAGRAM];
        let (mut arrivals, mut last_arrivals) = (0_u32, 0);
        while let Some(deadline) = self.core.poll_timeout() {
            if self.stop.load(Ordering::Acquire) {
                break;
            }
            if self.hangup.swap(false, Ordering::Acquire) && !self.core.outlives_terminal() {
                break;
            }
            let count = self.take_datagrams(&mut buffer)?;
            arrivals += count as u32;
            self.file_notes();
            if let Some(ban_file) = &self.ban_file {
                ban_file.follow(&mut self.core);
            }
            self.run_errands();
            let now = Instant::now();
            self.core.handle_timeout(now);
            self.flush();
            if now >= deadline {
                self.file_takes();
                self.note_step(now);
                last_arrivals = std::mem::take(&mut arrivals);
            }
            if count < BATCH {
                self.wait(last_arrivals.max(arrivals))?;
            }
        }
        Ok(())
    }

    /// Gives how many there were. Fewer than a [`BATCH`] means that none is left.
    fn take_datagrams(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        for count in 0..BATCH {
            let arrival = self.sockets.receive(buffer);
            // Here, so that a gateway's word is in force for any datagram that it sent afterwards.
            self.take_requests()?;
            match arrival {
                Ok((length, from)) => {
                    (self.core).handle_datagram(Instant::now(), from, &buffer[..length]);
                    self.flush();
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(count),
                // Some systems report one peer's trouble here, such as a closed port.
                Err(error) => tracing::debug!(%error, "could not receive"),
            }
        }
        Ok(BATCH)
    }

    /// Keys do nothing until the next step, and waking for each would cost more than the step does.
    /// So unless someone is logging in, it sleeps through them.
    fn wait(&mut self, arrivals_per_step: u32) -> io::Result<()> {
        let Some(deadline) = self.core.poll_timeout() else {
            return Ok(());
        };
        let patience = deadline.saturating_duration_since(Instant::now());
        if !self.core.is_all_in_play() {
            return self.sockets.wait(patience);
        }
        let share = self.core.period() / (1 + arrivals_per_step / PER_NAP);
        thread::sleep(patience.min(share).min(LONGEST_NAP));
        Ok(())
    }

    fn take_requests(&mut self) -> io::Result<()> {
        for request in self.requests.1.try_iter() {
            match request {
                Request::Pause(paused) => self.core.set_paused(paused),
                Request::StandIn(source, remote) => {
                    self.core.set_stand_in(Instant::now(), source, remote)
                }
                Request::Open(socket, address) => {
                    self.sockets.add(socket)?;
                    self.core.listen_at(address);
                }
            }
        }
        Ok(())
    }

    fn note_step(&mut self, began: Instant) {
        self.tick_time += began.elapsed();
        if !self.core.has_ended_tick() {
            return;
        }
        self.stopwatch.add(std::mem::take(&mut self.tick_time));
        if began >= self.next_snapshot {
            self.next_snapshot = began + SNAPSHOT_PACE;
            let mut snapshot = self.core.snapshot();
            snapshot.tick_times = self.stopwatch.times();
            *lock(&self.snapshot) = Arc::new(snapshot);
        }
    }

    fn file_notes(&mut self) {
        let Some(scribe) = &self.scribe else { return };
        while let Some(note) = self.core.poll_note() {
            if let Some(refused) = scribe.take(note) {
                self.core.handle_filed(refused, false);
            }
        }
        for (note, filed) in scribe.finished() {
            self.core.handle_filed(note, filed);
        }
    }

    fn file_takes(&mut self) {
        if let Some(archivist) = &mut self.archivist {
            archivist.collect(&mut self.core);
        }
    }

    fn run_errands(&mut self) {
        if let Some((thread, apology)) = self.runner.take_if(|(thread, _)| thread.is_finished()) {
            (self.core).handle_delivery(Instant::now(), thread.join().unwrap_or(apology));
        }
        if let Some(errand) = self.core.poll_errand() {
            let (apology, builder) = (errand.apology(), thread::Builder::new());
            match builder.name("maps".to_owned()).spawn(|| errand.run()) {
                Ok(thread) => self.runner = Some((thread, apology)),
                Err(_) => self.core.handle_delivery(Instant::now(), apology),
            }
        }
    }

    fn flush(&mut self) {
        self.sockets.send(self.core.transmits());
    }
}
