//! A [`Core`] on a UDP port.

mod ban_file;
mod handle;
mod note_file;
mod rank_file;
mod record_file;
mod sockets;
mod stopwatch;
mod worker;

use std::io;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use self::ban_file::BanFile;
pub use self::ban_file::parse_bans;
pub use self::handle::{Handle, StandIn};
use self::handle::{Request, lock};
use self::note_file::NoteFile;
use self::rank_file::RankFile;
use self::record_file::RecordFile;
use self::sockets::Sockets;
use self::stopwatch::Stopwatch;
use crate::config::{Config, StartError};
use crate::core::Core;
use crate::maps::MapOutcome;
use crate::summary::Summary;

const SUMMARY_INTERVAL: Duration = Duration::from_millis(250);
/// The most batches of datagrams between two looks at the clock, so that a flood cannot hold up a step.
const MAX_BATCHES: usize = 64;
/// The longest that a stranger's question waits while a game is on.
const LONGEST_NAP: Duration = Duration::from_millis(20);
/// Datagrams that may gather during a nap. A socket has room for a few times more.
const PER_NAP: u32 = 64;

/// A server that has its port, and is ready to [`run`](Self::run) or [`spawn`](Self::spawn).
pub struct Server {
    core: Core,
    note_file: Option<NoteFile>,
    record_file: Option<RecordFile>,
    ban_file: Option<BanFile>,
    rank_file: Option<RankFile>,
    /// The thread that is on a map job, and the outcome if it fails.
    runner: Option<(JoinHandle<MapOutcome>, MapOutcome)>,
    sockets: Sockets,
    address: SocketAddr,
    stop: Arc<AtomicBool>,
    hangup: Arc<AtomicBool>,
    requests: (Sender<Request>, Receiver<Request>),
    summary: Arc<Mutex<Arc<Summary>>>,
    next_summary: Instant,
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
        let note_file = NoteFile::open(&config.host).map_err(|cause| StartError::Notes {
            path: config.host.admin_message_file_name.clone(),
            cause,
        })?;
        let record_path = config.host.record_file.clone();
        let ban_path = config.ban_file.clone();
        let now = Instant::now();
        let mut core = Core::new(now, address.port(), config)?;
        core.listen_at(address);
        let ban_file = ban_path.map(|path| {
            BanFile::open(path.clone(), &mut core.denied)
                .map_err(|cause| StartError::Bans { path, cause })
        });
        let ban_file = ban_file.transpose()?;
        let path = core.game.host.rankings_file_name.clone();
        let rank_file = (!path.is_empty()).then(|| RankFile::open(path.as_ref(), &mut core));
        let rank_file =
            (rank_file.transpose()).map_err(|cause| StartError::Rankings { path, cause })?;
        Ok(Self {
            summary: Arc::new(Mutex::new(Arc::new(core.summary()))),
            core,
            note_file,
            ban_file,
            rank_file,
            // Last, so that a server that cannot start leaves no empty file.
            record_file: RecordFile::open(record_path)?,
            runner: None,
            sockets,
            address,
            stop: Arc::default(),
            hangup: Arc::default(),
            requests: mpsc::channel(),
            next_summary: now,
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
        Some(&self.record_file.as_ref()?.path)
    }

    /// Serves on this thread until it is stopped, the game ends or the socket fails.
    pub fn run(mut self) -> io::Result<()> {
        let outcome = self.serve();
        self.core.stop();
        self.flush();
        self.tend_files();
        outcome
    }

    /// Serves on a thread of its own, until the handle is dropped.
    pub fn spawn(self) -> io::Result<Handle> {
        let (address, builder) = (self.address, thread::Builder::new());
        Ok(Handle {
            address,
            owner_key: self.core.owner_key().clone(),
            public: Mutex::new(Some(address).filter(|&it| !sockets::is_loopback(it))),
            stop: self.stop_flag(),
            requests: self.requests.0.clone(),
            summary: Arc::clone(&self.summary),
            waker: self.sockets.waker()?,
            thread: Mutex::new(Some(
                builder.name("server".to_owned()).spawn(|| self.run())?,
            )),
        })
    }

    fn serve(&mut self) -> io::Result<()> {
        let (mut arrivals, mut last_arrivals) = (0_u32, 0);
        while let Some(deadline) = self.core.poll_timeout() {
            if self.stop.load(Ordering::Acquire) {
                break;
            }
            if self.hangup.swap(false, Ordering::Acquire) && !self.outlives_terminal() {
                break;
            }
            let is_drained = self.take_datagrams(&mut arrivals)?;
            self.run_map_jobs();
            let now = Instant::now();
            self.core.handle_timeout(now);
            self.flush();
            if self.core.clock.keeps_house {
                self.tend_files();
            }
            if now >= deadline {
                self.note_step(now);
                last_arrivals = std::mem::take(&mut arrivals);
            }
            self.core.serve_spectators();
            self.flush();
            if is_drained {
                self.wait(last_arrivals.max(arrivals))?;
            }
        }
        Ok(())
    }

    /// Adds their number to `count`, and gives whether none is left.
    fn take_datagrams(&mut self, count: &mut u32) -> io::Result<bool> {
        for _ in 0..MAX_BATCHES {
            let has_more = self.sockets.receive();
            // Here, so that a gateway's word is in force for any datagram that it sent afterwards.
            self.take_requests()?;
            for (from, datagram) in self.sockets.received() {
                let began = Instant::now();
                // The core would do this by itself, but the time is part of the tick's.
                if self.core.catch_up() {
                    self.tick_time += began.elapsed();
                }
                self.core.handle_datagram(began, from, datagram);
                *count += 1;
            }
            if !has_more {
                return Ok(true);
            }
            self.flush();
        }
        Ok(false)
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
        self.sockets.watch(false)?;
        let share = self.core.clock.period / (1 + arrivals_per_step / PER_NAP);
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
        if !self.core.clock.is_tick_over() {
            return;
        }
        self.stopwatch.add(std::mem::take(&mut self.tick_time));
        if began >= self.next_summary {
            self.next_summary = began + SUMMARY_INTERVAL;
            let mut summary = self.core.summary();
            summary.tick_times = self.stopwatch.times();
            *lock(&self.summary) = Arc::new(summary);
        }
    }

    /// Whether the server goes on when its terminal closes. The log is told either way.
    fn outlives_terminal(&self) -> bool {
        let no_quit = self.core.game.host.no_quit;
        tracing::info!(
            no_quit,
            "SIGHUP came, which stops a server only if noQuit is off"
        );
        no_quit
    }

    fn tend_files(&mut self) {
        let core = &mut self.core;
        if let Some(file) = &self.note_file {
            file.follow(&mut core.notes, &mut core.listeners);
        }
        self.record_file.iter().for_each(|file| file.follow(core));
        self.rank_file.iter().for_each(|file| file.follow(core));
        if let Some(file) = &self.ban_file {
            file.follow(&mut core.denied, &mut core.listeners);
        }
    }

    fn run_map_jobs(&mut self) {
        if let Some((thread, failure)) = self.runner.take_if(|(thread, _)| thread.is_finished()) {
            (self.core).handle_map_outcome(Instant::now(), thread.join().unwrap_or(failure));
        }
        if let Some(job) = self.core.poll_map_job() {
            let (failure, builder) = (job.failure(), thread::Builder::new());
            match builder.name("maps".to_owned()).spawn(|| job.run()) {
                Ok(thread) => self.runner = Some((thread, failure)),
                Err(_) => self.core.handle_map_outcome(Instant::now(), failure),
            }
        }
    }

    fn flush(&mut self) {
        self.sockets.send(self.core.outbox.drain());
    }
}
