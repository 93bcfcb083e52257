//! A page's WebSocket. Sending never waits.

use std::future::ready;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::ws::{Message, WebSocket, close_code};
use futures_util::stream::SplitStream;
use futures_util::{SinkExt, StreamExt};
use governor::{DefaultDirectRateLimiter, RateLimiter};
use tokio::sync::mpsc;
use tokio::time::{timeout, timeout_at};

use crate::limits::{self, Slot};
use crate::messages::{Numbered, ToPage};

/// A cut connection does not close, so this much silence is taken for one.
const SILENCE: Duration = Duration::from_millis(1200);
/// How long a page may say nothing, or take to accept one message.
const PATIENCE: Duration = Duration::from_secs(20);
/// How long a page has to answer our goodbye.
const LINGER: Duration = Duration::from_secs(2);
/// Far more than a page that acknowledges its frames honestly can have waiting.
const BACKLOG: usize = 512;
/// The codes with which `page/connection.js` closes a socket, other than for a goodbye.
const GIVEN_UP: u16 = 4000;
const UNLOADED: u16 = 4001;

pub(crate) struct Socket {
    /// `None` only while it is dropped.
    incoming: Option<SplitStream<WebSocket>>,
    pub(crate) slot: Arc<Slot>,
    outgoing: mpsc::Sender<Message>,
    opened: Instant,
    heard: Instant,
    is_silent: bool,
    /// To the browser and back, as the last ping found it.
    pub(crate) round_trip: Duration,
    messages: DefaultDirectRateLimiter,
    has_overflowed: bool,
}

pub(crate) enum Heard {
    Message(Numbered),
    /// The page has just fallen silent.
    Silence,
    /// It has nothing to say, but its silence is over.
    Life,
}

/// Why a socket has no more to say.
pub(crate) enum End {
    /// The page said goodbye.
    Left,
    /// The tab was closed, or is being reloaded.
    Unloaded,
    /// The page may be back.
    Lost,
    /// The page broke a rule.
    Fault(String),
}

impl Socket {
    /// The slot is held until the socket has closed.
    pub(crate) fn new(socket: WebSocket, slot: Slot) -> Self {
        let (mut sink, incoming) = socket.split();
        let (outgoing, mut queue) = mpsc::channel(BACKLOG);
        let slot = Arc::new(slot);
        let writers_slot = Arc::clone(&slot);
        tokio::spawn(async move {
            while let Some(message) = queue.recv().await {
                if !matches!(timeout(PATIENCE, sink.send(message)).await, Ok(Ok(()))) {
                    return;
                }
            }
            // The other end may be gone already.
            let _ = timeout(PATIENCE, sink.close()).await;
            drop(writers_slot);
        });
        Self {
            incoming: Some(incoming),
            slot,
            outgoing,
            opened: Instant::now(),
            heard: Instant::now(),
            is_silent: false,
            round_trip: Duration::ZERO,
            messages: RateLimiter::direct(limits::MESSAGES),
            has_overflowed: false,
        }
    }

    pub(crate) fn tell(&mut self, message: &ToPage) {
        self.send(message.into());
    }

    /// A browser answers a ping even while its page is asleep, and sends back the time that is in it.
    pub(crate) fn ping(&mut self) {
        let micros = self.opened.elapsed().as_micros() as u64;
        self.send(Message::Ping(micros.to_le_bytes().to_vec().into()));
        self.tell(&ToPage::Heartbeat);
    }

    pub(crate) fn send(&mut self, message: Message) {
        // The stream cannot be read past a gap, so one lost message is the end.
        self.has_overflowed = self.has_overflowed || self.outgoing.try_send(message).is_err();
    }

    pub(crate) async fn next_message(&mut self) -> Result<Numbered, End> {
        loop {
            if let Heard::Message(message) = self.next().await? {
                return Ok(message);
            }
        }
    }

    /// Nothing is lost if this is cancelled.
    pub(crate) async fn next(&mut self) -> Result<Heard, End> {
        while let Some(incoming) = self.incoming.as_mut().filter(|_| !self.has_overflowed) {
            let deadline = self.heard + if self.is_silent { PATIENCE } else { SILENCE };
            let message = match timeout_at(deadline.into(), incoming.next()).await {
                Ok(Some(Ok(message))) => message,
                Err(_) if !self.is_silent => {
                    self.is_silent = true;
                    return Ok(Heard::Silence);
                }
                _ => break,
            };
            self.heard = Instant::now();
            let was_silent = std::mem::take(&mut self.is_silent);
            let units = message.to_text().map_or(0, str::len) / limits::MESSAGE_UNIT;
            let cost = NonZeroU32::MIN.saturating_add(units as u32);
            if !matches!(self.messages.check_n(cost), Ok(Ok(()))) {
                return Err(End::Fault("the page sent too much".to_owned()));
            }
            match message {
                Message::Text(json) => {
                    let fault = |error| format!("the page sent something unknown: {error}");
                    let message = serde_json::from_str(&json).map(Heard::Message);
                    return message.map_err(|it| End::Fault(fault(it)));
                }
                Message::Binary(_) => return Err(End::Fault("the page sent no text".to_owned())),
                Message::Close(frame) => {
                    return Err(match frame.map(|it| it.code) {
                        Some(GIVEN_UP) => End::Lost,
                        Some(UNLOADED | close_code::AWAY) => End::Unloaded,
                        _ => End::Left,
                    });
                }
                Message::Pong(echo) => {
                    if let Ok(micros) = echo[..].try_into().map(u64::from_le_bytes) {
                        let sent = Duration::from_micros(micros);
                        self.round_trip = self.opened.elapsed().saturating_sub(sent);
                    }
                }
                Message::Ping(_) => {}
            }
            if was_silent {
                return Ok(Heard::Life);
            }
        }
        Err(End::Lost)
    }
}

/// Closing a connection with something unread resets it, and the page may then miss our last words.
impl Drop for Socket {
    fn drop(&mut self) {
        let (incoming, slot) = (self.incoming.take(), Arc::clone(&self.slot));
        let Some(incoming) = incoming else { return };
        let rest = incoming.take(BACKLOG).take_while(|it| ready(it.is_ok()));
        tokio::spawn(async move {
            let _ = timeout(LINGER, rest.count()).await;
            drop(slot);
        });
    }
}
