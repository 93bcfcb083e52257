//! One pilot's private server, whose datagrams never leave memory.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use tracing::Dispatch;
use tracing::dispatcher::with_default;
use tracing::subscriber::NoSubscriber;
use xpilot_client::{Client, Login, State};
use xpilot_formats::options::Host;
use xpilot_server::{Config, Core, Opponents};
use xpilot_sim::World;

use crate::attempt::Attempt;
use crate::{Lesson, Report};

/// No socket has these addresses.
const SERVER: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 1);
const PILOT: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 2);
/// The steps of a longer stall are not made up, so the game waits for a pilot who could not see it.
const STALL: Duration = Duration::from_millis(300);
/// The most steps that one call runs ahead of time to get the pilot in. A login takes far fewer.
const MOST_HURRIED: u32 = 1000;

/// A lesson's comings and goings are not for the log of the host whose gateway it runs in.
static NO_LOG: LazyLock<Dispatch> = LazyLock::new(|| Dispatch::new(NoSubscriber::default()));

/// A server for one [`Client`], with no socket, thread or clock.
///
/// Call [`serve`](Self::serve) after anything has been asked of the client, and once the time that
/// [`poll_timeout`](Self::poll_timeout) names has come. That is all the carrying that the client needs.
pub struct School {
    core: Core,
    /// The core lives in a time of its own, which leaps through a login and leaves out a stall.
    core_time: Instant,
    /// When the next step is due, in the caller's time.
    due: Instant,
    attempt: Attempt,
    seed: u64,
}

impl School {
    /// Gives the school, and its pilot's client, which is in the game already. All chance follows
    /// from the `seed`.
    pub fn open(now: Instant, lesson: Arc<Lesson>, mut login: Login, seed: u64) -> (Self, Client) {
        let (map, rules) = (Arc::clone(&lesson.map), lesson.rules.clone());
        let mut config = Config::new(map, rules, Host::default(), seed);
        config.opponents = Some(Opponents::Exactly(lesson.robots));
        let core = with_default(&NO_LOG, || Core::new(now, SERVER.port(), config));
        let mut school = Self {
            core: core.expect("the default host options are sound"),
            core_time: now,
            due: now,
            attempt: Attempt::new(lesson),
            seed,
        };
        (login.team, login.owner_key, login.key) = (None, None, None);
        (login.watches, login.comes_back) = (false, false);
        let mut client = Client::new(now, SERVER, PILOT.port(), login);
        school.serve(now, &mut client);
        (school, client)
    }

    /// Starts a lesson afresh. To the client that is a change of map, which the next
    /// [`serve`](Self::serve) sees through to its end.
    pub fn begin(&mut self, lesson: Arc<Lesson>) {
        self.start(Attempt::new(lesson));
    }

    pub fn restart(&mut self) {
        self.begin(Arc::clone(self.lesson()));
    }

    pub fn lesson(&self) -> &Arc<Lesson> {
        &self.attempt.lesson
    }

    pub fn report(&self) -> Report {
        self.attempt.report()
    }

    pub fn world(&self) -> &World {
        self.core.world()
    }

    /// Holds the game and its clock still, as for a menu.
    pub fn set_paused(&mut self, paused: bool) {
        self.core.set_paused(paused);
    }

    pub fn poll_timeout(&self) -> Instant {
        self.due
    }

    /// Runs the steps that are due, and carries all datagrams both ways.
    pub fn serve(&mut self, now: Instant, client: &mut Client) {
        with_default(&NO_LOG, || {
            // After a stall the client must hear from the server, or it would take it for dead.
            let mut is_overdue = now > self.due + STALL;
            self.carry(now, client);
            if client.poll_timeout().is_none() {
                self.due = now + STALL;
                return;
            }
            for _ in 0..MOST_HURRIED {
                if is_overdue || !self.attempt.is_set_up() {
                    self.due = now;
                }
                if self.due > now {
                    break;
                }
                is_overdue &= !self.run_step(now, client);
            }
            client.handle_timeout(now);
            self.carry(now, client);
        });
    }

    fn start(&mut self, attempt: Attempt) {
        self.seed = self.seed.wrapping_add(1);
        let (lesson, core) = (&attempt.lesson, &mut self.core);
        let (map, rules) = (Arc::clone(&lesson.map), lesson.rules.clone());
        let opponents = Opponents::Exactly(lesson.robots);
        with_default(&NO_LOG, || {
            core.start_solo(map, rules, self.seed, opponents)
        });
        core.set_paused(false);
        self.attempt = attempt;
    }

    /// Gives whether the client was sent anything.
    fn run_step(&mut self, now: Instant, client: &mut Client) -> bool {
        let steps = self.world().steps();
        self.core_time = self.core.run_next_step();
        self.due += (self.core.poll_timeout()).map_or(STALL, |next| next - self.core_time);
        let has_sent = self.carry(now, client);
        if let State::Playing(game) = client.state()
            && self.world().steps() != steps
        {
            for command in self.attempt.follow(self.core.world(), game.me) {
                self.core.order(command);
            }
        }
        if let Some(next) = self.attempt.retry() {
            self.start(next);
            self.carry(now, client);
        }
        has_sent
    }

    /// Until neither end has more to say. Gives whether the server said anything.
    fn carry(&mut self, now: Instant, client: &mut Client) -> bool {
        let mut has_sent = false;
        loop {
            while let Some((_, datagram)) = self.core.poll_transmit() {
                client.handle_datagram(now, SERVER, datagram);
                has_sent = true;
            }
            let Some(sent) = client.poll_transmit() else {
                return has_sent;
            };
            (self.core).handle_datagram(self.core_time, PILOT, &sent.datagram);
        }
    }
}
