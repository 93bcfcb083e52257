//! Those who wait for a base.
//!
//! Our client proves its address before it joins the queue, and keeps its turn for as long as it
//! keeps asking. An original client can prove nothing until it is let in, and may be a forgery. So
//! its turn is only a head start, and it gives up its place to a proven waiter if the queue is full.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use xpilot_wire::contact::{Answer, Refusal};
use xpilot_wire::names;

use super::seats::{Refused, reject};
use crate::guest::Guest;
use crate::outbox::Outbox;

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
const CALL_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Debug)]
struct Waiter {
    guest: Guest,
    address: SocketAddr,
    heard: Instant,
    is_proven: bool,
}

impl Waiter {
    fn is(&self, from: SocketAddr, guest: &Guest) -> bool {
        self.has_token_of(guest)
            || self.guest.is_like(guest) && (self.address == from || !self.is_proven)
    }

    /// A pilot who has started again, at any address, takes up their own place.
    fn has_token_of(&self, guest: &Guest) -> bool {
        guest.has_token() && guest.succeeds(&self.guest) && guest.is_namesake_of(&self.guest)
    }
}

/// A base that is free for someone in the queue.
#[derive(Debug)]
struct Offer {
    since: Instant,
    calls: u32,
}

#[derive(Debug)]
pub(crate) struct Queue {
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

    pub(crate) fn is_empty(&self) -> bool {
        self.waiters.is_empty()
    }

    /// From the front.
    pub(crate) fn guests(&self) -> impl ExactSizeIterator<Item = &Guest> {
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
    ) -> Result<u16, Refused> {
        let household = Some(guest.machine.household()).filter(|_| !guest.machine.is_local);
        let why_not = |counts: fn(&&Waiter) -> bool| {
            let counted = self.waiters.iter().filter(counts);
            let is_neighbour = |it: &&Waiter| Some(it.guest.machine.household()) == household;
            if counted.clone().count() >= MAX_WAITING {
                Some("the game is full, and so is its queue")
            } else if counted.filter(is_neighbour).count() >= MAX_WAITING_FROM_ONE_ADDRESS {
                Some("the game is full, and too many from your address are waiting")
            } else {
                None
            }
        };
        if let Some(why) = why_not(|waiter| waiter.is_proven) {
            return reject(Refusal::GAME_FULL, why);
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
        tracing::info!(nick = guest.identity.nick, address = %guest.machine.ip, "queued");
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
        if waiter.has_token_of(guest) {
            (guest.is_back, guest.has_dropped) = (waiter.guest.is_back, waiter.guest.has_dropped);
            waiter.guest.clone_from(guest);
        }
        let dialect = guest.dialect;
        guest.clone_from(&waiter.guest);
        guest.dialect = dialect;
        Some(place)
    }

    /// It takes the waiter's own address, which a stranger does not know.
    pub(crate) fn leave(&mut self, from: SocketAddr, guest: &Guest) {
        (self.waiters).retain(|waiter| waiter.address != from || !waiter.is(from, guest));
    }

    /// Someone has taken a base, so the next one is offered afresh.
    pub(super) fn note_entry(&mut self, from: SocketAddr, guest: &Guest) {
        self.waiters.retain(|waiter| !waiter.is(from, guest));
        self.offer = None;
    }

    /// Moves a guest to the front, and gives the nick as it is spelt.
    pub(crate) fn advance(&mut self, nick: &str) -> Option<&str> {
        let is_named = |guest: &Guest| names::fold(&guest.identity.nick) == names::fold(nick);
        let index = self.guests().position(is_named)?;
        self.waiters[..=index].rotate_right(1);
        Some(&self.waiters[0].guest.identity.nick)
    }

    /// Whether nobody who waits has a better claim to a free base.
    pub(super) fn has_turn(
        &self,
        now: Instant,
        from: SocketAddr,
        guest: &Guest,
        could_enter: impl Fn(&Guest) -> bool + Copy,
    ) -> bool {
        let Self { waiters, offer, .. } = self;
        let own = waiters.iter().position(|waiter| waiter.is(from, guest));
        if own.is_some() && now < self.held_until {
            return false;
        }
        let is_head_start = offer.as_ref().is_none_or(|it| now < it.since + HEAD_START);
        let is_called = |it| self.called(could_enter).any(|one| std::ptr::eq(one, it));
        let is_unhindered = !is_head_start || own.is_some_and(|own| is_called(&waiters[own]));
        let has_claim = |waiter: &&Waiter| match waiter.is_proven {
            true => now < waiter.heard + SILENCE,
            false => !is_unhindered,
        };
        let ahead = &waiters[..own.unwrap_or(waiters.len())];
        !(ahead.iter().filter(has_claim)).any(|waiter| could_enter(&waiter.guest))
    }

    /// The unproven waiters who have been told of the offer.
    fn called(&self, could_enter: impl Fn(&Guest) -> bool) -> impl Iterator<Item = &Waiter> {
        let calls = self.offer.as_ref().map_or(0, |offer| offer.calls);
        (self.waiters.iter())
            .filter(move |waiter| !waiter.is_proven && could_enter(&waiter.guest))
            .take(calls as usize)
    }

    /// Gives those who are to be told now that they are admitted.
    pub(super) fn tend(
        &mut self,
        now: Instant,
        could_enter: impl Fn(&Guest) -> bool + Copy,
    ) -> Vec<(SocketAddr, Guest)> {
        self.waiters.retain(|waiter| now < waiter.heard + PATIENCE);
        if now < self.held_until || !self.guests().any(could_enter) {
            self.offer = None;
            return Vec::new();
        }
        let (since, calls) = (now, 0);
        let offer = self.offer.get_or_insert(Offer { since, calls });
        if now < offer.since + CALL_INTERVAL * offer.calls {
            return Vec::new();
        }
        offer.calls += 1;
        let has_turn = |it: &&Waiter| self.has_turn(now, it.address, &it.guest, could_enter);
        let called = self.called(could_enter).filter(has_turn);
        called.map(|it| (it.address, it.guest.clone())).collect()
    }

    /// Our client needs no reminder, since it asks so often.
    pub(super) fn remind(&mut self, now: Instant, outbox: &mut Outbox) {
        if now < self.next_reminder {
            return;
        }
        self.next_reminder = now + REMINDER;
        for (place, waiter) in (1..).zip(&self.waiters).filter(|(_, it)| !it.is_proven) {
            let version = waiter.guest.dialect.version();
            outbox.answer(waiter.address, version, Answer::Queued(place));
        }
    }
}
