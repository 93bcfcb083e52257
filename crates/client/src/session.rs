//! A connection to a game port, from VERIFY on.

use std::sync::Arc;
use std::time::Instant;

use xpilot_formats::{Ship, printable};
use xpilot_pilot::{Control, HandlingSet};
use xpilot_wire::{
    ClientPacket, Dialect, Downlink, Extensions, Frame, LoginStep, Segment, Setup, ShipText,
    StreamPacket, StreamReceiver, motd, names,
};

use crate::changes::Changes;
use crate::chat::Chat;
use crate::game::{Record, Sight};
use crate::hands::{Hands, bank_packets};
use crate::map_state::MapState;
use crate::outbox::Outbox;
use crate::tracking::Tracker;
use crate::{Disconnect, Game, Login};

/// The X display that a player sits at, which servers insist on being told and then ignore.
pub(crate) const DISPLAY: &str = ":0";

/// The pilot's side of a connection.
#[derive(Debug)]
pub(crate) struct Cockpit {
    pub(crate) login: Login,
    pub(crate) hands: Hands,
    pub(crate) chat: Chat,
    pub(crate) changes: Changes,
    pub(crate) outbox: Outbox,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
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
    stage: Stage,
    stream: StreamReceiver,
    last_ack: Option<ClientPacket>,
    arena: Option<(Setup, MapState)>,
    record: Record,
    tracker: Tracker,
    sight: Option<Sight>,
    game: Option<Arc<Game>>,
}

impl Session {
    pub(crate) fn new(dialect: Dialect, nick: String) -> Self {
        Self {
            dialect,
            stage: Stage::Verifying,
            stream: StreamReceiver::new(dialect),
            last_ack: None,
            arena: None,
            record: Record::new((!dialect.uses(Extensions::PILOT)).then(|| nick.clone())),
            nick,
            tracker: Tracker::default(),
            sight: None,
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
        self.stage == Stage::Playing
    }

    /// Repeats the current step of the login; in play, shows that we are alive.
    pub(crate) fn nudge(&mut self, cockpit: &mut Cockpit) {
        let login = &cockpit.login;
        let packets = match self.stage {
            Stage::Verifying => vec![ClientPacket::Verify {
                user: login.user.clone(),
                nick: self.nick.clone(),
                display: DISPLAY.to_owned(),
            }],
            Stage::Downloading | Stage::AwaitingFrames => Vec::from_iter(self.last_ack.clone()),
            Stage::AskingToPlay => self.request_to_play(cockpit),
            Stage::Playing => {
                let mut packets = cockpit.hands.controls(self.dialect);
                // A paused game has no new frames to answer.
                packets.extend(self.next_change(cockpit));
                packets.extend(self.next_line(cockpit));
                packets
            }
        };
        cockpit.outbox.send(&packets, self.dialect);
    }

    fn next_change(&mut self, cockpit: &mut Cockpit) -> Option<ClientPacket> {
        let Cockpit { login, changes, .. } = cockpit;
        if self.dialect.uses(Extensions::PILOT) {
            return changes.packet(login, self.dialect);
        }
        self.record.say(changes.give_up(login, self.dialect)?);
        self.publish();
        None
    }

    fn next_line(&mut self, cockpit: &mut Cockpit) -> Option<ClientPacket> {
        let packet = cockpit.chat.packet(self.record.players(), self.dialect);
        for refusal in cockpit.chat.take_refusals() {
            self.record.say(refusal);
            self.publish();
        }
        packet
    }

    fn publish(&mut self) {
        if let (Some((setup, _)), Some(sight)) = (&self.arena, &self.sight) {
            self.game = self.record.game(setup, sight, self.dialect).map(Arc::new);
        }
    }

    /// The order is the one that original servers depend on.
    fn request_to_play(&self, cockpit: &Cockpit) -> Vec<ClientPacket> {
        let Login {
            ship,
            handling,
            spare_handling,
            modifier_banks,
            ..
        } = &cockpit.login;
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
        packets.push(cockpit.hands.display());
        packets.extend(motd::request(self.dialect));
        packets.extend(bank_packets(modifier_banks));
        packets
    }

    pub(crate) fn receive(
        &mut self,
        now: Instant,
        datagram: &[u8],
        cockpit: &mut Cockpit,
    ) -> Result<Heard, Disconnect> {
        let grid = self.arena.as_ref().map(|(setup, _)| setup.map.grid());
        let (frame, segment) = match Downlink::read(datagram, self.dialect, grid) {
            Ok(Downlink::Quit(reason)) => return Err(Disconnect::Ended(printable(&reason))),
            Ok(Downlink::Rejoin(change)) => return Ok(Heard::Rejoin(change)),
            Ok(Downlink::Stream(segment)) => (None, Some(segment)),
            Ok(Downlink::Frame(frame, segment)) => (Some(frame), segment),
            Err(fault) => {
                tracing::debug!(%fault, "dropped a datagram");
                return Ok(Heard::Nothing);
            }
        };
        let latest = self.sight.as_ref().map_or(0, |sight| sight.view.tick);
        let frame = frame.filter(|frame| frame.view.tick > latest);
        if let Some(frame) = &frame {
            self.record.set_tick(frame.view.tick);
        }
        if let Some(segment) = segment {
            self.on_segment(segment, cockpit)?;
        }
        if let Some(frame) = frame {
            self.on_frame(now, *frame, cockpit);
        } else if segment.is_none() {
            return Ok(Heard::News);
        }
        self.publish();
        Ok(Heard::News)
    }

    fn on_segment(
        &mut self,
        segment: Segment<'_>,
        cockpit: &mut Cockpit,
    ) -> Result<(), Disconnect> {
        let ack = self.last_ack.insert(self.stream.accept(segment));
        cockpit.outbox.send(std::slice::from_ref(ack), self.dialect);
        while let Some(packet) = self.stream.next_packet()? {
            match packet {
                StreamPacket::Reply {
                    accepted: false, ..
                } => {
                    return Err(Disconnect::Refused("it turned down the login".to_owned()));
                }
                StreamPacket::Reply { step, .. } => {
                    self.stage = match (step, self.stage) {
                        (LoginStep::Verify, Stage::Verifying) => Stage::Downloading,
                        (LoginStep::Play, Stage::AskingToPlay) => Stage::AwaitingFrames,
                        (_, stage) => stage,
                    };
                }
                StreamPacket::Setup(setup) if self.arena.is_none() => {
                    let state = MapState::new(&setup.map);
                    (self.arena, self.stage) = (Some((setup, state)), Stage::AskingToPlay);
                    self.nudge(cockpit);
                }
                StreamPacket::Message(text) if warns_of_polygons(&text) => {
                    return Err(Disconnect::PolygonMap);
                }
                StreamPacket::TalkAck(sequence) => cockpit.chat.heard(sequence),
                StreamPacket::ChangeAck(sequence, nick) => {
                    cockpit.login.nick = names::nick(&nick);
                    cockpit.changes.heard(sequence, &cockpit.login.nick);
                }
                StreamPacket::Share(share) => cockpit.chat.answer(share),
                StreamPacket::Motd { offset, bytes, .. } => {
                    self.record.note_motd(offset, &bytes, self.dialect)
                }
                news => {
                    if let Some((setup, _)) = &self.arena {
                        self.record.note(news, &setup.map);
                    }
                }
            }
        }
        Ok(())
    }

    fn on_frame(&mut self, now: Instant, frame: Frame, cockpit: &mut Cockpit) {
        if !self.dialect.uses(Extensions::PILOT)
            && self.dialect.has_commands()
            && (frame.view.blinded == 0 && !frame.view.hud.flying)
            && let Some(command) = cockpit.changes.team_command()
        {
            cockpit.chat.say(&command, false);
        }
        let line = self.next_line(cockpit);
        let Some((setup, map_state)) = &mut self.arena else {
            return;
        };
        self.stage = Stage::Playing;
        let mut answer = map_state.learn(&frame.view);
        cockpit.hands.repeat(&frame, self.dialect, &mut answer);
        answer.extend(line);
        cockpit.outbox.send(&answer, self.dialect);

        let mut view = frame.view;
        if !view.has_velocities {
            self.tracker.follow(&mut view, setup.map.grid());
        }
        if let Some(Sight { view: last, .. }) = self.sight.take() {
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
        self.sight = Some(Sight { view, arrived: now });
    }
}

/// XPilot NG passes a polygon map off as blocks, which are not where the walls are. Only this notice
/// tells.
fn warns_of_polygons(message: &str) -> bool {
    message.starts_with("Your client doesn't support polygon maps")
        && message.ends_with("[*Server notice*]")
}
