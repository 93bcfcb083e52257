//! A connection to a game port, from VERIFY on.

mod timing;
mod watching;

use std::sync::Arc;
use std::time::Instant;

use xpilot_formats::{Ship, printable};
use xpilot_pilot::{Control, HandlingSet, Key};
use xpilot_wire::{
    ClientPacket, Dialect, Downlink, Extensions, Frame, LoginStep, Segment, Setup, ShipText,
    StreamPacket, StreamReceiver, motd, names,
};

use crate::changes::Changes;
use crate::chat::Chat;
use crate::frame_clock::FrameClock;
use crate::game::{LatestFrame, Record};
use crate::link_meter::LinkMeter;
use crate::map_state::MapState;
use crate::outbox::Outbox;
use crate::prediction::Predictor;
use crate::tracking::Tracker;
use crate::unconfirmed::{Unconfirmed, bank_packets};
use crate::watcher::Watcher;
use crate::{Disconnect, Game, Login, inquiry};

/// The X display that a player sits at, which servers insist on being told and then ignore.
pub(crate) const DISPLAY: &str = ":0";

/// All that goes up to the server. It lasts through changes of map.
#[derive(Debug)]
pub(crate) struct Uplink {
    pub(crate) login: Login,
    pub(crate) unconfirmed: Unconfirmed,
    pub(crate) chat: Chat,
    pub(crate) changes: Changes,
    pub(crate) outbox: Outbox,
    pub(crate) watcher: Watcher,
    /// A gateway has lost touch with the pilot.
    pub(crate) is_away: bool,
}

impl Uplink {
    pub(crate) fn stop_watching(&mut self) {
        (self.login.watches, self.watcher) = (false, Watcher::default());
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Handshake {
    Verifying,
    Downloading,
    AskingToPlay,
    AwaitingFrames,
    Playing,
}

/// What a datagram from the game port came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Heard {
    Nothing,
    News,
    Rejoin(u32),
}

#[derive(Debug)]
pub(crate) struct Session {
    dialect: Dialect,
    /// As the request to enter spelt it for old servers, which VERIFY must repeat.
    nick: String,
    handshake: Handshake,
    stream: StreamReceiver,
    last_ack: Option<ClientPacket>,
    arena: Option<(Setup, MapState)>,
    record: Record,
    tracker: Tracker,
    /// For a server that may be XPilot NG.
    clock: Option<FrameClock>,
    /// The steps of the latest frame, as the server counts them.
    newest: u64,
    latest: Option<LatestFrame>,
    predictor: Predictor,
    meter: LinkMeter,
    pings: u16,
    /// When the latest input is to be sent again.
    second_copy: Option<Instant>,
    /// The server sends one view over and over, as in a paused solo game.
    stands_still: bool,
    has_shown_badge: bool,
    game: Option<Arc<Game>>,
}

impl Session {
    pub(crate) fn new(dialect: Dialect, nick: String) -> Self {
        Self {
            dialect,
            handshake: Handshake::Verifying,
            stream: StreamReceiver::new(dialect),
            last_ack: None,
            arena: None,
            record: Record::new((!dialect.uses(Extensions::PILOT)).then(|| nick.clone())),
            nick,
            tracker: Tracker::default(),
            clock: FrameClock::new(dialect),
            newest: 0,
            latest: None,
            predictor: Predictor::default(),
            meter: LinkMeter::default(),
            pings: 0,
            second_copy: None,
            stands_still: false,
            has_shown_badge: false,
            game: None,
        }
    }

    pub(crate) fn dialect(&self) -> Dialect {
        self.dialect
    }

    pub(crate) fn game(&self) -> Option<&Arc<Game>> {
        self.game.as_ref()
    }

    /// Until then an original server drops a client that sends keys.
    pub(crate) fn is_playing(&self) -> bool {
        self.handshake == Handshake::Playing
    }

    /// Whether to ask for the option list now.
    pub(crate) fn wants_options(&mut self) -> bool {
        self.clock.as_mut().is_some_and(FrameClock::take_request)
    }

    pub(crate) fn note_options(&mut self, entries: &[String]) {
        let options = entries.iter().filter_map(|entry| entry.split_once(':'));
        options.for_each(|option| self.note_option(option));
    }

    fn note_option(&mut self, (name, value): (&str, &str)) {
        if let Some(clock) = &mut self.clock {
            clock.note_option(name, value);
        }
    }

    /// Repeats the current step of the login; in play, shows that we are alive.
    pub(crate) fn nudge(&mut self, uplink: &mut Uplink) {
        let login = &uplink.login;
        let packets = match self.handshake {
            Handshake::Verifying => vec![ClientPacket::Verify {
                user: login.user.clone(),
                nick: self.nick.clone(),
                display: DISPLAY.to_owned(),
            }],
            Handshake::Downloading | Handshake::AwaitingFrames => {
                Vec::from_iter(self.last_ack.clone())
            }
            Handshake::AskingToPlay => self.request_to_play(uplink),
            Handshake::Playing if self.is_spectator() => {
                vec![ClientPacket::Follow(uplink.watcher.choice)]
            }
            Handshake::Playing => {
                let mut packets = uplink.unconfirmed.controls(self.dialect);
                packets.push(ClientPacket::Away(uplink.is_away));
                // A paused game has no new frames to answer.
                packets.extend(self.next_change(uplink));
                packets.extend(self.next_line(uplink));
                packets
            }
        };
        uplink.outbox.send(&packets, self.dialect);
    }

    fn next_change(&mut self, uplink: &mut Uplink) -> Option<ClientPacket> {
        let Uplink { login, changes, .. } = uplink;
        if self.dialect.uses(Extensions::PILOT) {
            return changes.packet(login, self.dialect);
        }
        self.record.say(changes.give_up(login, self.dialect)?);
        self.publish(uplink);
        None
    }

    fn next_line(&mut self, uplink: &mut Uplink) -> Option<ClientPacket> {
        let packet = match self.is_spectator() {
            true => {
                uplink.chat.keep_silent();
                None
            }
            false => uplink.chat.packet(self.record.players(), self.dialect),
        };
        for refusal in uplink.chat.take_refusals() {
            self.record.say(refusal);
            self.publish(uplink);
        }
        packet
    }

    pub(crate) fn say(&mut self, text: String) {
        self.record.say(text);
    }

    pub(crate) fn publish(&mut self, uplink: &Uplink) {
        if let (Some((setup, _)), Some(latest)) = (&self.arena, &self.latest) {
            let mut prediction = self.predictor.prediction.clone();
            prediction.inputs = uplink.unconfirmed.inputs.entries();
            let watching = uplink.login.watches.then(|| uplink.watcher.watching());
            let game = self
                .record
                .game(setup, latest, prediction, self.dialect, watching);
            self.game = game.map(Arc::new);
        }
    }

    /// The order is the one that original servers depend on.
    fn request_to_play(&self, uplink: &Uplink) -> Vec<ClientPacket> {
        let Login {
            ship,
            handling,
            spare_handling,
            modifier_banks,
            ..
        } = &uplink.login;
        let mut packets = Vec::new();
        if *ship != Ship::default() {
            packets.push(ClientPacket::Shape(match self.dialect.extensions() {
                Some(_) => ShipText::new(ship, self.dialect),
                None => ShipText::new(&ship.for_original_server(), self.dialect),
            }));
        }
        packets.push(ClientPacket::Play);
        for (set, handling) in [
            (HandlingSet::Active, handling),
            (HandlingSet::Spare, spare_handling),
        ] {
            packets.extend(
                Control::ALL.map(|control| ClientPacket::Tune(set, control, handling.get(control))),
            );
        }
        packets.push(uplink.unconfirmed.display(self.dialect));
        packets.push(self.ping_packet(&uplink.login));
        packets.extend(motd::request(self.dialect));
        packets.extend(bank_packets(modifier_banks));
        // Unasked, NG sends at most 50 frames a second.
        packets.extend(
            self.clock
                .as_ref()
                .map(|_| ClientPacket::FrameRate(u8::MAX)),
        );
        packets
    }

    pub(crate) fn receive(
        &mut self,
        now: Instant,
        datagram: &[u8],
        uplink: &mut Uplink,
    ) -> Result<Heard, Disconnect> {
        let extent = self.arena.as_ref().map(|(setup, _)| setup.map.extent());
        let (frame, segment) = match Downlink::read(datagram, self.dialect, extent) {
            Ok(Downlink::Quit(reason)) => return Err(Disconnect::Ended(printable(&reason))),
            Ok(Downlink::Rejoin(change)) => return Ok(Heard::Rejoin(change)),
            Ok(Downlink::Stream(segment)) => (None, Some(segment)),
            Ok(Downlink::Frame(frame, segment)) => (Some(frame), segment),
            Err(fault) => {
                tracing::debug!(%fault, "dropped a datagram");
                return Ok(Heard::Nothing);
            }
        };
        let was_still = self.stands_still;
        let mut frame = frame.filter(|frame| self.is_news(frame));
        let mut seen = Vec::new();
        if let (Some(frame), Some((setup, map_state))) = (&mut frame, &mut self.arena) {
            // A spectator's frame has all of the map's state, and needs no answer.
            if self.record.is_spectator {
                *map_state = MapState::new(&setup.map);
            }
            // The answers name the frame by the server's number.
            seen = map_state.learn(&frame.view, &setup.map);
            seen.retain(|_| !self.record.is_spectator);
            if let Some(clock) = &mut self.clock {
                clock.convert(&mut frame.view);
            }
            self.record.set_tick(frame.view.tick);
        }
        if let Some(segment) = segment {
            self.on_segment(segment, uplink)?;
        }
        if let Some(frame) = frame {
            self.on_frame(now, *frame, seen, uplink);
        } else if segment.is_none() && self.stands_still == was_still {
            return Ok(Heard::News);
        }
        self.publish(uplink);
        Ok(Heard::News)
    }

    fn on_segment(&mut self, segment: Segment<'_>, uplink: &mut Uplink) -> Result<(), Disconnect> {
        let ack = self.last_ack.insert(self.stream.accept(segment));
        uplink.outbox.send(std::slice::from_ref(ack), self.dialect);
        while let Some(packet) = self.stream.next_packet()? {
            match packet {
                StreamPacket::Reply {
                    accepted: false, ..
                } => {
                    return Err(Disconnect::Refused("it turned down the login".to_owned()));
                }
                StreamPacket::Reply { step, .. } => {
                    self.handshake = match (step, self.handshake) {
                        (LoginStep::Verify, Handshake::Verifying) => Handshake::Downloading,
                        (LoginStep::Play, Handshake::AskingToPlay) => Handshake::AwaitingFrames,
                        (_, handshake) => handshake,
                    };
                }
                StreamPacket::Setup(setup) if self.arena.is_none() => {
                    let state = MapState::new(&setup.map);
                    if let Some(clock) = &mut self.clock {
                        clock.set_fps(setup.fps);
                    }
                    (self.arena, self.handshake) = (Some((setup, state)), Handshake::AskingToPlay);
                    self.nudge(uplink);
                }
                StreamPacket::Message(text) => {
                    if let Some(option) = inquiry::changed_option(&text) {
                        self.note_option(option);
                    }
                    self.record.note_message(&text, self.dialect);
                }
                StreamPacket::TalkAck(sequence) => uplink.chat.heard(sequence),
                StreamPacket::ChangeAck(sequence, nick) => {
                    uplink.login.nick = names::nick(&nick);
                    uplink.changes.heard(sequence, &uplink.login.nick);
                }
                StreamPacket::Rules(rules) => {
                    if let Some((setup, _)) = &self.arena {
                        self.predictor.note_rules(&setup.map, rules);
                    }
                }
                StreamPacket::Share(share) => uplink.chat.answer(share),
                StreamPacket::BadgeRequest(request) => {
                    if let Some(key) = uplink.login.key.as_ref().filter(|_| uplink.login.is_ranked)
                        && self.dialect.uses(Extensions::SPEECH)
                        && !std::mem::replace(&mut self.has_shown_badge, true)
                    {
                        uplink.chat.show_badge(request.sign(key));
                    }
                }
                StreamPacket::Motd { offset, bytes, .. } => {
                    self.record.note_motd(offset, &bytes, self.dialect)
                }
                news => {
                    if let Some((setup, _)) = &self.arena {
                        let was = self.record.own_team();
                        let placed = match &news {
                            StreamPacket::Player(it) | StreamPacket::OwnPlayer(it) => Some(it.id),
                            &StreamPacket::Team(pilot, _) => Some(pilot),
                            _ => None,
                        };
                        self.record.note(news, &setup.map);
                        if let Some(team) =
                            self.record.own_team().filter(|_| placed == self.record.me)
                        {
                            uplink.changes.placed(&mut uplink.login, was, team);
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// `answer` is the start of what to send back.
    fn on_frame(
        &mut self,
        now: Instant,
        mut frame: Frame,
        mut answer: Vec<ClientPacket>,
        uplink: &mut Uplink,
    ) {
        if !self.dialect.uses(Extensions::PILOT)
            && self.dialect.has_commands()
            && (frame.view.blinded == 0 && !frame.view.hud.flying)
            && let Some(command) = uplink.changes.team_command()
        {
            uplink.chat.say(&command, false);
        }
        let line = self.next_line(uplink);
        uplink.unconfirmed.shares_frames = self.is_spectator();
        if self.is_spectator() {
            let wanted = uplink.unconfirmed.wanted_viewport(self.dialect);
            frame.view.size = frame.view.size.min(wanted.size);
        } else {
            self.keep_time(now, &frame, &uplink.login);
        }
        if uplink.login.watches {
            self.watch(&frame, uplink);
        }
        self.predictor.prediction.sparks = uplink.unconfirmed.viewport.sparks;
        self.predictor.note_frame(self.game.as_deref(), &mut frame);
        let Some((setup, map_state)) = &mut self.arena else {
            return;
        };
        self.handshake = Handshake::Playing;
        uplink.unconfirmed.repeat(&frame, self.dialect, &mut answer);
        answer.extend(line);
        uplink.outbox.send(&answer, self.dialect);

        let (applied_input, mut view) = (frame.applied(), frame.view);
        // NG does not say whether the engine runs.
        if self.clock.as_ref().is_some_and(FrameClock::is_ng) {
            let keys = uplink.unconfirmed.inputs.applied_keys();
            view.hud.thrusting = view.hud.flying && keys.contains(Key::Thrust);
        }
        if !view.has_velocities {
            self.tracker.follow(&mut view, &setup.map);
        }
        if let Some(LatestFrame { view: last, .. }) = self.latest.take() {
            // An original sends the game's clock once a second, and a blinded pilot gets no instruments.
            let earlier = last
                .hud
                .time_left
                .filter(|_| self.dialect.extensions().is_none());
            let time_left = view.hud.time_left.or(earlier);
            if view.blinded > 0 {
                (view.centre, view.size, view.hud) = (last.centre, last.size, last.hud);
            }
            view.hud.time_left = time_left;
        }
        map_state.fill_in(&mut view, &setup.map);
        let tick_rate = (self.clock.as_ref()).map_or(setup.fps.into(), FrameClock::tick_rate);
        self.record.note_pause(&view, tick_rate);
        self.latest = Some(LatestFrame {
            view,
            arrived: now,
            tick_rate,
            applied_input,
            link: self.meter.quality(),
        });
    }
}
