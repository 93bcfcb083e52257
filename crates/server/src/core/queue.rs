//! Those who wait for a base.
//!
//! Our client proves its address before it joins the queue, and keeps its turn for as long as it
//! keeps asking. An original client can prove nothing until it is let in, and may be a forgery. So
//! its turn is only a head start, and it gives up its place to a proven waiter if the queue is full.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use xpilot_wire::contact::{Answer, Refusal, Reply};
use xpilot_wire::names;

use super::Core;
use super::admission::Denial;
use crate::guest::Guest;

const MAX_WAITING: usize = 20;
const MAX_WAITING_FROM_ONE_ADDRESS: usize = 8;
/// The original clients ask again every 10 s.
const PATIENCE: Duration = Duration::from_secs(30);
/// They give up after 12 s without a word.
const REMINDER: Duration = Duration::from_secs(3);
/// Our client asks twice a second. One that has been silent for this long holds nobody up.
const SILENCE: Duration = Duration::from_secs(3);
/// For how long a free base is kept for unproven waiters, however many they are.
const HEAD_START: Duration = Duration::from_secs(2);
/// They do not ask often, so they are called, and one more is called each time.
const CALL_PACE: Duration = Duration::from_secs(1);

#[derive(Debug)]
struct Waiter {
    guest: Guest,
    address: SocketAddr,
    heard: Instant,
    is_proven: bool,
}

impl Waiter {
    fn is(&self, from: SocketAddr, guest: &Guest) -> bool {
        self.guest.is_like(guest) && (self.address == from || !self.is_proven)
    }
}

/// A base that is free for someone in the queue.
#[derive(Debug)]
struct Offer {
    since: Instant,
    calls: u32,
}

#[derive(Debug)]
pub(super) struct Queue {
    waiters: Vec<Waiter>,
    offer: Option<Offer>,
    next_reminder: Instant,
    /// Nobody who waits is let in before this.
    pub(super) held_until: Instant,
}

impl Queue {
    pub(super) fn new(now: Instant) -> Self {
        Self {
            waiters: Vec::new(),
            offer: None,
            next_reminder: now,
            held_until: now,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.waiters.is_empty()
    }

    /// From the front.
    pub(super) fn guests(&self) -> impl ExactSizeIterator<Item = &Guest> {
        self.waiters.iter().map(|waiter| &waiter.guest)
    }

    pub(super) fn proven_besides(
        &self,
        from: SocketAddr,
        guest: &Guest,
    ) -> impl Iterator<Item = &Guest> {
        let others = (self.waiters.iter()).filter(move |it| it.is_proven && !it.is(from, guest));
        others.map(|waiter| &waiter.guest)
    }

    /// Gives the guest's place, from 1.
    pub(super) fn add(
        &mut self,
        now: Instant,
        address: SocketAddr,
        guest: Guest,
        is_proven: bool,
    ) -> Result<u16, Denial> {
        let household = Some(guest.origin.household()).filter(|_| !guest.origin.is_local);
        let why_not = |counts: fn(&&Waiter) -> bool| {
            let counted = self.waiters.iter().filter(counts);
            let is_neighbour = |it: &&Waiter| Some(it.guest.origin.household()) == household;
            if counted.clone().count() >= MAX_WAITING {
                Some("the game is full, and so is its queue")
            } else if counted.filter(is_neighbour).count() >= MAX_WAITING_FROM_ONE_ADDRESS {
                Some("the game is full, and too many from your address are waiting")
            } else {
                None
            }
        };
        if let Some(why) = why_not(|waiter| waiter.is_proven) {
            return Err((Refusal::GAME_FULL, Some(why.to_owned())));
        }
        // Those in its way may be forgeries. It keeps asking, and is let in if they do not come.
        if !is_proven && why_not(|_| true).is_some() {
            return Ok(self.waiters.len() as u16 + 1);
        }
        if self.waiters.len() >= MAX_WAITING
            && let Some(last) = self.waiters.iter().rposition(|waiter| !waiter.is_proven)
        {
            self.waiters.remove(last);
        }
        tracing::info!(nick = guest.identity.nick, address = %guest.origin.ip, "queued");
        // Whoever had a ship on the last map goes before those who had none.
        let ahead = self.guests().filter(|it| it.is_back || !guest.is_back);
        let (index, heard) = (ahead.count(), now);
        let waiter = Waiter {
            guest,
            address,
            heard,
            is_proven,
        };
        self.waiters.insert(index, waiter);
        Ok(index as u16 + 1)
    }

    /// The place of a guest who is waiting already, and who keeps the rights that they came with.
    pub(super) fn refresh(
        &mut self,
        now: Instant,
        from: SocketAddr,
        guest: &mut Guest,
    ) -> Option<u16> {
        let (place, waiter) = (1..)
            .zip(&mut self.waiters)
            .find(|(_, waiter)| waiter.is(from, guest))?;
        (waiter.address, waiter.heard) = (from, now);
        let dialect = guest.dialect;
        guest.clone_from(&waiter.guest);
        guest.dialect = dialect;
        Some(place)
    }

    /// Someone has taken a base, so the next one is offered afresh.
    pub(super) fn note_entry(&mut self, from: SocketAddr, guest: &Guest) {
        self.waiters.retain(|waiter| !waiter.is(from, guest));
        self.offer = None;
    }

    /// Moves a guest to the front, and gives the nick as it is spelt.
    pub(super) fn advance(&mut self, nick: &str) -> Option<&str> {
        let is_named = |guest: &Guest| names::fold(&guest.identity.nick) == names::fold(nick);
        let index = self.guests().position(is_named)?;
        self.waiters[..=index].rotate_right(1);
        Some(&self.waiters[0].guest.identity.nick)
    }
}

impl Core {
    /// One who insists on a full team does not hold up the others.
    fn could_enter(&self, waiter: &Waiter) -> bool {
        self.passes_lock(&waiter.guest) && self.place_for(&waiter.guest).is_ok()
    }

    /// Whether nobody who waits has a better claim to a free base.
    pub(super) fn has_turn(&self, now: Instant, from: SocketAddr, guest: &Guest) -> bool {
        let Queue { waiters, offer, .. } = &self.queue;
        let own = waiters.iter().position(|waiter| waiter.is(from, guest));
        if own.is_some() && now < self.queue.held_until {
            return false;
        }
        let is_head_start = offer.as_ref().is_none_or(|it| now < it.since + HEAD_START);
        let is_called = |it: &Waiter| self.called().any(|called| std::ptr::eq(called, it));
        let is_unhindered = !is_head_start || own.is_some_and(|own| is_called(&waiters[own]));
        let has_claim = |waiter: &&Waiter| match waiter.is_proven {
            true => now < waiter.heard + SILENCE,
            false => !is_unhindered,
        };
        let ahead = &waiters[..own.unwrap_or(waiters.len())];
        !(ahead.iter().filter(has_claim)).any(|waiter| self.could_enter(waiter))
    }

    /// The unproven waiters who have been told of the offer.
    fn called(&self) -> impl Iterator<Item = &Waiter> {
        let calls = self.queue.offer.as_ref().map_or(0, |offer| offer.calls);
        (self.queue.waiters.iter())
            .filter(|waiter| !waiter.is_proven && self.could_enter(waiter))
            .take(calls as usize)
    }

    pub(super) fn tend_queue(&mut self, now: Instant) {
        (self.queue.waiters).retain(|waiter| now < waiter.heard + PATIENCE);
        let is_open = now >= self.queue.held_until
            && (self.queue.waiters.iter()).any(|waiter| self.could_enter(waiter));
        match is_open {
            true => self.call(now),
            false => self.queue.offer = None,
        }
        if now >= self.queue.next_reminder {
            self.queue.next_reminder = now + REMINDER;
            self.remind();
        }
    }

    fn call(&mut self, now: Instant) {
        let (since, calls) = (now, 0);
        let offer = self.queue.offer.get_or_insert(Offer { since, calls });
        if now < offer.since + CALL_PACE * offer.calls {
            return;
        }
        offer.calls += 1;
        let called = (self.called()).filter(|it| self.has_turn(now, it.address, &it.guest));
        let called: Vec<_> = called.map(|it| (it.address, it.guest.clone())).collect();
        for (address, guest) in called {
            let version = guest.dialect.version();
            let answer = self.issue_ticket(now, address, guest);
            self.send_answer(address, version, answer);
        }
    }

    /// Our client needs no reminder, since it asks so often.
    fn remind(&mut self) {
        for (place, waiter) in (1..).zip(&self.queue.waiters) {
            if !waiter.is_proven {
                let (version, answer) = (waiter.guest.dialect.version(), Answer::Queued(place));
                (self.outbox).send(waiter.address, |out| Reply { version, answer }.write(out));
            }
        }
    }
}
