//! The client as a state machine.

mod entry;
mod watching;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use xpilot_pilot::{Control, HandlingSet, Input, Viewport};
use xpilot_wire::contact::{Answer, GateReply, Query, Reply, is_request};
use xpilot_wire::{ClientPacket, Dialect, Extensions, Token, Version, names};

use self::entry::Entry;
use crate::changes::Changes;
use crate::chat::Chat;
use crate::gate::Gate;
use crate::outbox::{Outbox, Transmit};
use crate::session::{Heard, Session, Uplink};
use crate::unconfirmed::Unconfirmed;
use crate::watcher::Watcher;
use crate::{Disconnect, Game, Login};

/// How often a login step, or in play a sign of life, is sent.
const NUDGE: Duration = Duration::from_millis(500);
const CONTACT_PATIENCE: Duration = Duration::from_secs(6);
/// How long a server that has answered may then say nothing.
const PATIENCE: Duration = Duration::from_secs(15);
/// After so long a silence we may have a new address, which the server must be told of.
const LOST_TOUCH: Duration = Duration::from_secs(3);
/// For how long a login that comes back tries to. Our server keeps a score for as long.
const COMING_BACK: Duration = Duration::from_secs(300);
/// An original passes everyone through its queue, so a shorter wait than this says nothing.
const FORMALITY: Duration = Duration::from_secs(2);
/// A goodbye is not acknowledged, so it is said this many times.
const GOODBYES: usize = 3;

#[derive(Clone, Debug)]
pub enum State {
    /// At first, and again when the server changes its map.
    Connecting,
    Playing(Arc<Game>),
    Closed(Disconnect),
}

#[derive(Debug)]
enum Phase {
    Contacting,
    Entering(Entry),
    Connected(Box<Session>),
    Closed(Disconnect),
}

/// One connection, with no socket and no clock.
///
/// Pass it each datagram that arrives, and call [`handle_timeout`](Self::handle_timeout) once the
/// time that [`poll_timeout`](Self::poll_timeout) names has come. After any call, send everything
/// that [`poll_transmit`](Self::poll_transmit) gives, all from one socket.
#[derive(Debug)]
pub struct Client {
    phase: Phase,
    uplink: Uplink,
    local_port: u16,
    last_heard: Instant,
    next_nudge: Instant,
    /// The latest change of map that we have followed.
    change: Option<u32>,
    token: Option<Token>,
    gate: Gate,
    /// The number that our nick has been given, counting the bare nick as 1.
    namesake: u32,
    /// When a frame last came.
    last_played: Option<Instant>,
    is_coming_back: bool,
}

impl Client {
    /// `local_port` is that of our own socket, which the oldest servers need to be told.
    pub fn new(now: Instant, server: SocketAddr, local_port: u16, mut login: Login) -> Self {
        (login.nick, login.user) = (names::nick(&login.nick), names::user(&login.user));
        let (unconfirmed, outbox) = (
            Unconfirmed::new(login.viewport, login.predicts),
            Outbox::new(server),
        );
        let token = login.key.as_ref().map(|key| key.token_for(server));
        let mut client = Self {
            phase: Phase::Contacting,
            uplink: Uplink {
                chat: Chat::new(login.owner_key.clone()),
                changes: Changes::new(&login),
                login,
                unconfirmed,
                outbox,
                watcher: Watcher::default(),
                is_away: false,
            },
            local_port,
            last_heard: now,
            next_nudge: now,
            change: None,
            token,
            gate: Gate::default(),
            namesake: 1,
            last_played: None,
            is_coming_back: false,
        };
        client.nudge(now);
        client
    }

    pub fn state(&self) -> State {
        match &self.phase {
            Phase::Closed(why) => State::Closed(why.clone()),
            Phase::Connected(session) => session
                .game()
                .cloned()
                .map_or(State::Connecting, State::Playing),
            Phase::Contacting | Phase::Entering(..) => State::Connecting,
        }
    }

    /// What the pilot would join with now: the present nick, team and ship, or those that are to come
    /// with the next life, and whether they still only watch.
    pub fn login(&self) -> &Login {
        &self.uplink.login
    }

    /// Whether a game has fallen silent or stopped, and the client is trying to get back into it.
    pub fn is_coming_back(&self) -> bool {
        self.is_coming_back && !matches!(self.phase, Phase::Closed(_))
    }

    /// For a gateway that has lost touch with its pilot, or found them again. Our server keeps the
    /// ship from harm meanwhile, as it does when the link falls silent, if the login has a key.
    pub fn set_away(&mut self, is_away: bool) {
        if std::mem::replace(&mut self.uplink.is_away, is_away) != is_away
            && let Phase::Connected(session) = &mut self.phase
            && session.is_playing()
        {
            session.nudge(&mut self.uplink);
        }
    }

    /// From 1, while we wait for a base on a full server. There is no limit to that wait.
    pub fn queue_place(&self) -> Option<u16> {
        let Phase::Entering(entry) = &self.phase else {
            return self.awaited_game().and(self.uplink.watcher.queue_place);
        };
        let (place, since) = entry.queued?;
        (entry.dialect.extensions().is_some() || self.last_heard >= since + FORMALITY)
            .then_some(place)
    }

    pub fn handle_datagram(&mut self, now: Instant, from: SocketAddr, datagram: &[u8]) {
        let Outbox {
            server, game_port, ..
        } = self.uplink.outbox;
        // A server with several addresses may answer from another than the one we called. The
        // owner's key is proved to no other, which could pass the proof on to the real server.
        let first_word =
            matches!(self.phase, Phase::Contacting) && self.uplink.login.owner_key.is_none();
        // Replies begin as requests do.
        let is_game = matches!(self.phase, Phase::Connected(_)) && !is_request(datagram);
        let port = if is_game { game_port } else { server.port() };
        if from.port() != port || from.ip() != server.ip() && !first_word {
            return;
        }
        let understood = match &mut self.phase {
            Phase::Closed(_) => return,
            Phase::Connected(session) if is_game => {
                session.receive(now, datagram, &mut self.uplink)
            }
            Phase::Connected(session) => {
                return match Reply::read(datagram).map(|it| it.answer) {
                    Ok(Answer::Options(entries)) => session.note_options(&entries),
                    Ok(Answer::Admitted { .. }) => self.enter_again(now),
                    // One who is in already can wait.
                    Ok(Answer::Gate(GateReply::TooManyTries)) => {}
                    Ok(Answer::Gate(reply)) => {
                        (self.hear_gate(now, reply)).unwrap_or_else(|why| self.close(why))
                    }
                    Ok(answer) if self.awaited_game().is_some() => self.hear_of_the_queue(&answer),
                    _ => {}
                };
            }
            Phase::Contacting | Phase::Entering(..) => match Reply::read(datagram) {
                Ok(reply) => {
                    self.uplink.outbox.server = from;
                    self.on_reply(now, reply).map(|()| Heard::News)
                }
                Err(_) => Ok(Heard::Nothing),
            },
        };
        match understood {
            Ok(Heard::News) => {
                self.last_heard = now;
                if matches!(&self.phase, Phase::Connected(session) if session.is_playing()) {
                    (self.last_played, self.is_coming_back) = (Some(now), false);
                }
            }
            Ok(Heard::Rejoin(change)) if self.change != Some(change) => {
                self.uplink.changes.change_map(&mut self.uplink.login);
                self.rejoin(now, Some(change))
            }
            Ok(Heard::Nothing | Heard::Rejoin(_)) => {}
            Err(why) if why.is_stopping() || why.is_timeout() => self.come_back_or_close(now, why),
            Err(why) => self.close(why),
        }
    }

    fn come_back_or_close(&mut self, now: Instant, why: Disconnect) {
        let is_recent = self.last_played.is_some_and(|it| now < it + COMING_BACK);
        if !self.uplink.login.comes_back || !is_recent {
            return self.close(why);
        }
        self.is_coming_back = true;
        // A server that starts again counts its changes of map afresh.
        self.rejoin(now, None);
    }

    /// The dialect of a game in which we have lost touch, and can ask for our place again.
    fn lost_game(&self, now: Instant) -> Option<Dialect> {
        let Phase::Connected(session) = &self.phase else {
            return None;
        };
        let is_lost = session.is_playing() && now >= self.last_heard + LOST_TOUCH;
        let can_resume = self.token.is_some() && session.dialect().uses(Extensions::PILOT);
        (is_lost && (can_resume || session.is_spectator())).then(|| session.dialect())
    }

    /// The server has a new connection for one who had lost touch, or a base for a spectator.
    fn enter_again(&mut self, now: Instant) {
        if let Some(dialect) = self.lost_game(now).or(self.awaited_game()) {
            self.last_heard = now;
            self.uplink.unconfirmed.start_again();
            self.connect(dialect);
            self.nudge(now);
        }
    }

    fn connect(&mut self, dialect: Dialect) {
        let nick = names::classic(&self.uplink.login.nick);
        self.phase = Phase::Connected(Box::new(Session::new(dialect, nick)));
        self.uplink.chat.begin(dialect);
        self.uplink.watcher.start_again();
    }

    fn rejoin(&mut self, now: Instant, change: Option<u32>) {
        (self.phase, self.change, self.last_heard) = (Phase::Contacting, change, now);
        self.uplink.unconfirmed.start_again();
        self.nudge(now);
    }

    pub fn handle_timeout(&mut self, now: Instant) {
        let silence = now.saturating_duration_since(self.last_heard);
        match self.phase {
            Phase::Closed(_) => {}
            Phase::Contacting
                if self.change.is_none() && !self.is_coming_back && silence >= CONTACT_PATIENCE =>
            {
                self.close(Disconnect::NoAnswer(self.uplink.outbox.server));
            }
            _ if silence >= PATIENCE => self.come_back_or_close(now, Disconnect::Silent),
            _ if now >= self.next_nudge => self.nudge(now),
            _ => {}
        }
        if let Phase::Connected(session) = &mut self.phase {
            session.handle_timeout(now, &mut self.uplink);
        }
    }

    /// `None` once the connection has closed.
    pub fn poll_timeout(&self) -> Option<Instant> {
        match &self.phase {
            Phase::Closed(_) => None,
            Phase::Connected(session) => session
                .poll_timeout()
                .into_iter()
                .chain([self.next_nudge])
                .min(),
            Phase::Contacting | Phase::Entering(_) => Some(self.next_nudge),
        }
    }

    pub fn poll_transmit(&mut self) -> Option<Transmit> {
        self.uplink.outbox.pop()
    }

    /// Every change of keys goes out at once, so that no tap is merged away. It takes effect as soon
    /// as it arrives.
    pub fn input(&mut self, input: Input) {
        self.send_input(None, input);
    }

    /// The same, but if the login [predicts](Login::predicts), it takes effect in just the step that
    /// a forecast for `now` shows.
    pub fn input_at(&mut self, now: Instant, input: Input) {
        self.send_input(Some(now), input);
    }

    /// The number of the latest input.
    pub fn inputs_sent(&self) -> u32 {
        self.uplink.unconfirmed.inputs.sequence()
    }

    fn send_input(&mut self, now: Option<Instant>, input: Input) {
        let inputs = &mut self.uplink.unconfirmed.inputs;
        match &mut self.phase {
            _ if self.uplink.login.watches => {}
            Phase::Connected(session) if session.is_playing() => {
                session.input(now, input, &mut self.uplink);
            }
            _ if input.keys == inputs.keys() => {}
            _ => {
                inputs.push(0, input.keys.into());
                inputs.forget_earlier();
            }
        }
    }

    fn send_settings(&mut self) {
        if let Phase::Connected(session) = &self.phase
            && session.is_playing()
        {
            let packets = self.uplink.unconfirmed.controls(session.dialect());
            self.uplink.outbox.send(&packets, session.dialect());
        }
    }

    /// `nick:` or `team:` in front addresses a line, as [`Game::preview`] tells. A long one is sent
    /// in pieces. If it cannot be sent, a message says why.
    pub fn talk(&mut self, text: &str) {
        self.uplink.chat.say(text, false);
    }

    /// The same, but whatever stands before a colon is part of the text.
    pub fn tell_everyone(&mut self, text: &str) {
        self.uplink.chat.say(text, true);
    }

    /// The server serves the nearest size that it can.
    pub fn set_viewport(&mut self, viewport: Viewport) {
        self.uplink.unconfirmed.look(viewport);
    }

    /// Repeated until the server has it.
    pub fn tune(&mut self, set: HandlingSet, control: Control, value: f32) {
        let Uplink {
            login, unconfirmed, ..
        } = &mut self.uplink;
        let handling = match set {
            HandlingSet::Active => &mut login.handling,
            HandlingSet::Spare => &mut login.spare_handling,
        };
        handling.set(control, value);
        unconfirmed.tune(set, control, handling.get(control));
        self.send_settings();
    }

    /// Takes on the nick, team, ship and modifier banks of `wanted`. The banks change at once, and
    /// the rest at the pilot's next life. If the server is too old for a change, a message says so.
    /// A spectator in the queue who takes another nick or team goes to its end.
    pub fn change(&mut self, wanted: &Login) {
        match (self.is_baseless(), self.uplink.watcher.wants_to_play) {
            (true, true) => return self.play(wanted),
            (true, false) => return self.take_on(wanted),
            (false, _) => {}
        }
        let Uplink {
            login,
            changes,
            unconfirmed,
            ..
        } = &mut self.uplink;
        changes.ask(login, wanted);
        if login.modifier_banks != wanted.modifier_banks {
            login.modifier_banks = wanted.modifier_banks;
            unconfirmed.fill_banks(login.modifier_banks);
            self.send_settings();
        }
    }

    /// Says goodbye, if there is anyone to say it to. Does nothing once closed.
    pub fn close(&mut self, why: Disconnect) {
        self.leave_the_queue();
        match &self.phase {
            Phase::Closed(_) => return,
            Phase::Connected(session) if !matches!(why, Disconnect::Ended(_)) => {
                for _ in 0..GOODBYES {
                    self.uplink
                        .outbox
                        .send(&[ClientPacket::Quit], session.dialect());
                }
            }
            _ => {}
        }
        self.phase = Phase::Closed(why);
    }

    fn nudge(&mut self, now: Instant) {
        self.next_nudge = now + NUDGE;
        match &mut self.phase {
            Phase::Closed(_) => {}
            Phase::Contacting => {
                self.ask(Version::POLYGONS, Some(Extensions::all()), Query::Contact)
            }
            &mut Phase::Entering(Entry { dialect, team, .. }) => self.ask_to_enter(dialect, team),
            Phase::Connected(session) => {
                session.nudge(&mut self.uplink);
                if session.wants_options() {
                    let version = session.dialect().version();
                    self.ask(version, None, Query::Options);
                }
                match self.lost_game(now) {
                    Some(dialect) => {
                        self.is_coming_back = true;
                        self.ask_to_enter(dialect, self.uplink.login.team);
                    }
                    None => self.ask_for_a_base(),
                }
            }
        }
    }
}
