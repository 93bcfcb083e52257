//! The listener, and what its connections share.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{fmt, io};

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::runtime::{Builder, Handle};
use tokio::sync::{Semaphore, oneshot, watch};
use tokio::time::{sleep, timeout};
use xpilot_formats::Ship;

use crate::address::TcpAddress;
use crate::assets::Assets;
use crate::connections::Connections;
use crate::limits::{self, Requests, Slots};
use crate::lobby::Lobby;
use crate::metrics::Counters;
use crate::profile::Profiles;
use crate::tickets::Tickets;
use crate::{MetricsToken, Profile, Proxies, Upstream, routes};

/// How long the browsers get to hear that the gateway is stopping.
const CLOSING_TIME: Duration = Duration::from_millis(500);

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    pub upstream: Upstream,
    pub proxies: Proxies,
    /// Without it nobody may read `/metrics`.
    pub metrics_token: Option<MetricsToken>,
    /// The ships to choose from, by their names.
    pub gallery: Vec<Ship>,
    /// For the browser that opens [`Gateway::link`], and no other.
    pub own_profile: Option<Profile>,
}

impl Config {
    pub fn new(upstream: Upstream) -> Self {
        Self {
            upstream,
            proxies: Proxies::default(),
            metrics_token: None,
            gallery: Vec::new(),
            own_profile: None,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    #[error("TCP port {} is taken at {}", .0.port(), .0.ip())]
    PortTaken(SocketAddr),
    #[error("cannot serve the page at {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("the page for another's server is for this machine alone, with no proxy")]
    NotPrivate,
}

/// Serves on threads of its own. Dropping it stops it, and its pilots leave the game.
#[must_use = "the gateway stops when it is dropped"]
pub struct Gateway {
    address: SocketAddr,
    own_path: String,
    stop: watch::Sender<bool>,
    thread: Option<JoinHandle<()>>,
}

pub(crate) struct Shared {
    pub(crate) config: Config,
    /// Whether only this machine's browsers are meant to get here.
    pub(crate) is_private: bool,
    pub(crate) profiles: Profiles,
    pub(crate) assets: Assets,
    pub(crate) lobby: Lobby,
    pub(crate) counters: Counters,
    pub(crate) requests: Requests,
    pub(crate) browsers: Slots,
    pub(crate) bystanders: Arc<Semaphore>,
    pub(crate) lessons: Arc<Semaphore>,
    pub(crate) tickets: Tickets,
    /// Runs the sessions of those who watch.
    pub(crate) spectators: Handle,
    /// Runs those in a lesson, with their games.
    pub(crate) school: Handle,
    pub(crate) stop: watch::Receiver<bool>,
}

impl Gateway {
    /// Port 0 takes any free one.
    pub fn start(address: SocketAddr, config: Config) -> Result<Self, StartError> {
        let is_private = address.ip().to_canonical().is_loopback() && config.proxies.is_empty();
        if matches!(config.upstream, Upstream::Foreign(_)) && !is_private {
            return Err(StartError::NotPrivate);
        }
        Self::listen(address, config, is_private).map_err(|cause| match cause.kind() {
            io::ErrorKind::AddrInUse => StartError::PortTaken(address),
            _ => StartError::Listen(address, cause),
        })
    }

    pub fn local_addr(&self) -> SocketAddr {
        self.address
    }

    /// The page's address for a browser on this machine. With [`Config::own_profile`] it has a secret
    /// in it, and must not be given to others.
    pub fn link(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        format!("http://{address}{}", self.own_path)
    }

    fn listen(address: SocketAddr, mut config: Config, is_private: bool) -> io::Result<Self> {
        let mut runtime = Builder::new_current_thread();
        let runtime = runtime.enable_all().max_blocking_threads(4).build()?;
        let socket = match address {
            SocketAddr::V4(_) => TcpSocket::new_v4()?,
            SocketAddr::V6(_) => TcpSocket::new_v6()?,
        };
        // A restart can then have its port again. On Windows it would let another program take it.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        let listener = runtime.block_on(async { socket.listen(limits::WAITING_CONNECTIONS) })?;
        let address = listener.local_addr()?;

        let profiles = Profiles::new(config.own_profile.take())?;
        let own_path = profiles.own_path();
        let (spectators, school) = (
            SideThread::start("spectators")?,
            SideThread::start("school")?,
        );
        let (stop, stopped) = watch::channel(false);
        let shared = Arc::new(Shared {
            config,
            is_private,
            profiles,
            assets: Assets::default(),
            lobby: Lobby::new(Instant::now()),
            counters: Counters::default(),
            requests: Requests::new(),
            browsers: Slots::new(limits::BROWSERS, limits::BROWSERS_PER_ADDRESS),
            bystanders: Arc::new(Semaphore::new(limits::BYSTANDERS)),
            lessons: Arc::new(Semaphore::new(limits::LESSONS)),
            tickets: Tickets::default(),
            spectators: spectators.handle.clone(),
            school: school.handle.clone(),
            stop: stopped,
        });
        let thread = thread::Builder::new().name("gateway".to_owned());
        let thread = thread.spawn(move || {
            runtime.block_on(serve(listener, shared));
            spectators.stop();
            school.stop();
            // A question to a silent server may still be waiting.
            runtime.shutdown_background();
        })?;
        Ok(Self {
            address,
            own_path,
            stop,
            thread: Some(thread),
        })
    }
}

/// For sessions that no pilot's frame is to wait behind.
struct SideThread {
    handle: Handle,
    /// The thread ends when this is dropped.
    life: oneshot::Sender<()>,
    thread: JoinHandle<()>,
}

impl SideThread {
    fn start(name: &str) -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_time().build()?;
        let (handle, (life, end)) = (runtime.handle().clone(), oneshot::channel());
        let thread = thread::Builder::new().name(name.to_owned());
        let thread = thread.spawn(move || runtime.block_on(end).unwrap_or_default())?;
        Ok(Self {
            handle,
            life,
            thread,
        })
    }

    fn stop(self) {
        drop(self.life);
        // A panic there has been printed.
        let _ = self.thread.join();
    }
}

/// It leaves out the secret.
impl fmt::Debug for Gateway {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Gateway({})", self.address)
    }
}

impl Drop for Gateway {
    fn drop(&mut self) {
        self.stop.send_replace(true);
        // A panic there has been printed.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

async fn serve(listener: TcpListener, shared: Arc<Shared>) {
    let router = routes::router(&shared);
    let mut connections = Connections::default();
    let mut each_second = tokio::time::interval(Duration::from_secs(1));
    let mut stop = shared.stop.clone();
    loop {
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok((stream, from)) => {
                    // A proxy speaks for many, and must limit each of them itself.
                    let ip = Some(from.ip()).filter(|&ip| !shared.config.proxies.trusts(ip));
                    let router = router.clone().layer(Extension(TcpAddress(from.ip())));
                    let task = tokio::spawn(serve_http(stream, router));
                    if connections.add(ip, task.abort_handle()) {
                        shared.counters.refusals.add(1);
                    }
                    // Each newcomer is heard, and each closed socket let go, before the next comes in.
                    tokio::task::yield_now().await;
                }
                Err(error) => {
                    // Mostly a lack of file descriptors, which trying again at once would not mend.
                    tracing::warn!(%error, "could not accept a browser");
                    sleep(Duration::from_millis(100)).await;
                }
            },
            _ = each_second.tick() => {
                shared.requests.forget();
                shared.lobby.note_progress(&shared.config.upstream, Instant::now());
            }
            _ = stop.changed() => break,
        }
    }
    let all_gone = async {
        while shared.browsers.total() > 0 {
            sleep(Duration::from_millis(5)).await;
        }
    };
    let _ = timeout(CLOSING_TIME, all_gone).await;
}

/// Until the connection ends or becomes a WebSocket.
async fn serve_http(stream: TcpStream, router: Router) {
    // Without it the game is slower, but still plays.
    let _ = stream.set_nodelay(true);
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(limits::HEAD_TIME)
        .max_buf_size(limits::HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router));
    let mut connection = std::pin::pin!(connection.with_upgrades());
    if timeout(limits::CONNECTION_TIME, &mut connection)
        .await
        .is_err()
    {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(limits::CONNECTION_TIME, connection).await;
    }
}
