//! Those who wait for a base.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use xpilot_pilot::Status;
use xpilot_wire::contact::{Answer, Refusal, Reply};

use super::Core;
use super::admission::Denial;
use crate::guest::Guest;

const MAX_WAITING: usize = 20;
const MAX_WAITING_FROM_ONE_ADDRESS: usize = 8;
/// The original clients ask again every 10 s.
const PATIENCE: Duration = Duration::from_secs(30);
/// They give up after 12 s without a word.
const REMINDER: Duration = Duration::from_secs(3);

#[derive(Debug)]
struct Waiter {
    guest: Guest,
    address: SocketAddr,
    heard: Instant,
}

#[derive(Debug)]
pub(super) struct Queue {
    waiters: Vec<Waiter>,
    next_reminder: Instant,
    /// Nobody is let in before this.
    pub(super) held_until: Instant,
}

impl Queue {
    pub(super) fn new(now: Instant) -> Self {
        Self {
            waiters: Vec::new(),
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

    /// Gives the guest's place, from 1.
    pub(super) fn add(
        &mut self,
        now: Instant,
        address: SocketAddr,
        guest: Guest,
    ) -> Result<u16, Denial> {
        let is_neighbour = |other: &&Guest| other.origin.household() == guest.origin.household();
        let why = if self.waiters.len() >= MAX_WAITING {
            "the game is full, and so is its queue"
        } else if !guest.origin.is_local
            && self.guests().filter(is_neighbour).count() >= MAX_WAITING_FROM_ONE_ADDRESS
        {
            "the game is full, and too many from your address are waiting"
        } else {
            tracing::info!(nick = guest.identity.nick, address = %guest.origin.ip, "queued");
            // Whoever had a ship on the last map goes before those who had none.
            let ahead = self.guests().filter(|it| it.is_back || !guest.is_back);
            let (index, heard) = (ahead.count(), now);
            let waiter = Waiter {
                guest,
                address,
                heard,
            };
            self.waiters.insert(index, waiter);
            return Ok(index as u16 + 1);
        };
        Err((Refusal::GAME_FULL, Some(why.to_owned())))
    }

    /// The place of a guest who is waiting already.
    pub(super) fn refresh(&mut self, now: Instant, from: SocketAddr, guest: &Guest) -> Option<u16> {
        let (place, waiter) = (1..)
            .zip(&mut self.waiters)
            .find(|(_, waiter)| waiter.guest.is_like(guest))?;
        (waiter.address, waiter.heard) = (from, now);
        Some(place)
    }

    /// Moves a guest to the front, and gives the nick as it is spelt.
    pub(super) fn advance(&mut self, nick: &str) -> Option<&str> {
        let is_named = |guest: &Guest| guest.identity.nick.eq_ignore_ascii_case(nick);
        let index = self.guests().position(is_named)?;
        self.waiters[..=index].rotate_right(1);
        Some(&self.waiters[0].guest.identity.nick)
    }
}

impl Core {
    pub(super) fn tend_queue(&mut self, now: Instant) {
        (self.queue.waiters).retain(|waiter| now < waiter.heard + PATIENCE);
        if now >= self.queue.held_until {
            self.call_next(now);
        }
        if now < self.queue.next_reminder {
            return;
        }
        self.queue.next_reminder = now + REMINDER;
        let waiting = (1..).zip(&self.queue.waiters);
        let waiting = waiting.map(|(place, it)| (it.address, &it.guest, Answer::Queued(place)));
        let admitted = self.tickets.iter().filter_map(|ticket| {
            let answer = Answer::Admitted { port: self.port };
            ticket
                .has_queued
                .then_some((ticket.asker, &ticket.guest, answer))
        });
        for (address, guest, answer) in waiting.chain(admitted) {
            let version = guest.dialect.version();
            (self.outbox).send(address, |out| Reply { version, answer }.write(out));
        }
    }

    /// One who insists on a full team does not hold up the others.
    fn call_next(&mut self, now: Instant) {
        let is_let_in = |guest: &Guest| !self.is_locked || guest.is_back || guest.is_operator;
        if !self.queue.guests().any(is_let_in) {
            return;
        }
        let next = self.queue.guests().enumerate().find_map(|(index, guest)| {
            let team = self.team_for(guest).ok().filter(|_| is_let_in(guest))?;
            Some((index, team))
        });
        let Some((index, team)) = next else {
            return self.evict_a_pauser();
        };
        let Waiter { guest, address, .. } = self.queue.waiters.remove(index);
        let answer = Answer::Admitted { port: self.port };
        self.send_answer(address, guest.dialect.version(), answer);
        self.issue_ticket(now, guest, team, address, true);
    }

    fn evict_a_pauser(&mut self) {
        let is_full = self.seating.place_person(&self.sitters(), None).is_err();
        let pauser = self.peers.iter().find(|(_, peer)| {
            let standing = peer.pilot().and_then(|id| self.world.standing(id));
            !peer.guest.is_operator && standing.is_some_and(|it| it.status == Status::Paused)
        });
        if let Some((&address, _)) = pauser.filter(|_| is_full) {
            self.dismiss(address, "you were paused while others waited for a base");
        }
    }
}
