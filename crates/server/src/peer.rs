//! One client's connection, from the proof of its address on.

mod absence;
mod frame_rate;
mod inputs;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use xpilot_formats::Ship;
use xpilot_formats::options::Rules;
use xpilot_pilot::{Modifiers, PilotId, Step, View, Viewport};
use xpilot_sim::{Command, World};
use xpilot_wire::secret::{Checker, Secret};
use xpilot_wire::{
    Change, ClientPacket, ExactShip, Extensions, FrameWriter, LoginStep, MAX_DATAGRAM, Malformed,
    Receipt, Speech, StreamPacket, StreamSender, motd,
};

use self::absence::Absence;
use self::frame_rate::FrameRate;
use self::inputs::Inputs;
use crate::clock::Clock;
use crate::game::HostedGame;
use crate::guest::Guest;
use crate::limits::{Allowance, Rate};
use crate::message::Audience;
use crate::outbox::Outbox;
use crate::picture::Picture;

/// How long a login may stand still.
const LOGIN_PATIENCE: Duration = Duration::from_secs(40);
/// However it moves. Until its end a login holds a base where no operator can see it.
const LONGEST_LOGIN: Duration = Duration::from_secs(600);
/// How long a pilot may send nothing.
const PLAY_PATIENCE: Duration = Duration::from_secs(30);
/// How long a gateway may hold the seat of a pilot who is away.
const LONGEST_ABSENCE: Duration = Duration::from_secs(300);
/// Room for the arrival of every ship at once. The map has a limit of its own.
const MAX_BACKLOG: usize = 1 << 20;
/// A client that is this far behind misses chat, so that others' talk cannot end its connection.
const MAX_BACKLOG_FOR_CHAT: usize = 16 << 10;
const MAX_BACKLOG_FOR_MOTD: usize = 512;
const TALK: Rate = Rate::new(8, Duration::from_millis(500));
/// Of a nick, a team or a ship, each of which is news for everyone.
const CHANGES: Rate = Rate::new(3, Duration::from_secs(5));
/// A pilot who has been quiet for the first is sent news, and by the second has not answered it.
const QUIET: Duration = Duration::from_secs(1);
const GONE: Duration = Duration::from_secs(3);
/// Of a pilot's handling and modifier banks. Beyond this a step takes no more.
const MAX_WAITING_SETTINGS: usize = 256;
/// The seconds that an input may be stamped ahead.
const LONGEST_WAIT: i32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PeerState {
    /// The setup waits for an acknowledgement, so that its head starts a segment.
    Verified,
    Downloading,
    AwaitingPlay,
    /// The ship enters the world at the next step.
    Boarding(PilotId),
    /// Frames wait until the client has seen the answer to PLAY.
    Welcomed(PilotId),
    Playing(PilotId),
}

/// What a packet asks of the game.
#[derive(Debug)]
pub(crate) enum PeerRequest {
    Play {
        shape: Option<String>,
    },
    /// A line as it was typed.
    Talk(PilotId, String),
    Speak(PilotId, Speech),
    Change(PilotId, Change),
    /// Only a spectator's counts.
    Follow(Option<PilotId>),
    Quit,
}

#[derive(Debug)]
pub(crate) struct Peer {
    pub(crate) guest: Guest,
    pub(crate) viewport: Viewport,
    /// Each login may have the option list once, outside the limits: a bot cannot fly without it.
    pub(crate) is_owed_options: bool,
    /// The secret that the client is about to prove.
    pub(crate) claim: Option<(Secret, Checker)>,
    /// For the pilot's next life, as are the guest's next nick and team.
    pub(crate) next_ship: Option<Arc<Ship>>,
    pub(crate) changes: Allowance,
    change_sequence: u32,
    last_heard: Instant,
    /// A gateway has lost touch with the pilot, though we have not with the gateway.
    says_away: bool,
    absence: Option<Absence>,
    state: PeerState,
    verified: Instant,
    last_progress: Instant,
    pub(crate) stream: StreamSender,
    frames: FrameWriter,
    /// What it has been sent in place of a polygon map.
    picture: Option<Arc<Picture>>,
    shape: Option<String>,
    inputs: Inputs,
    talk_sequence: u32,
    frame_rate: FrameRate,
    frame_count: u16,
    told_rules: Option<Arc<Rules>>,
    wants_motd: bool,
    /// The pieces that are still to be sent.
    motd: std::vec::IntoIter<StreamPacket>,
    /// For the world, in the order that they came.
    settings: Vec<Command>,
    talk: Allowance,
    /// Segments are stamped with a count of ticks from a secret start, which acknowledgements echo.
    /// The start is the number with which the client proved its address.
    first_stamp: u32,
    first_tick: u32,
}

impl Peer {
    pub(crate) fn new(
        now: Instant,
        tick: u32,
        first_stamp: u32,
        guest: Guest,
        game: &HostedGame,
    ) -> Self {
        let mut stream = StreamSender::new(guest.dialect, game.setup.fps);
        stream.queue(&StreamPacket::Reply {
            step: LoginStep::Verify,
            accepted: true,
        });
        stream.queue(&StreamPacket::Magic(0));
        let picture = game.picture_for(guest.dialect).cloned();
        let map = picture.as_ref().map_or(&game.setup.map, |it| &it.map);
        Self {
            frames: FrameWriter::new(guest.dialect, map),
            picture,
            frame_rate: FrameRate::new(guest.dialect, game),
            guest,
            viewport: Viewport::default(),
            is_owed_options: true,
            claim: None,
            says_away: false,
            absence: None,
            next_ship: None,
            changes: Allowance::new(now, CHANGES),
            change_sequence: 0,
            last_heard: now,
            state: PeerState::Verified,
            verified: now,
            last_progress: now,
            stream,
            shape: None,
            inputs: Inputs::default(),
            talk_sequence: 0,
            frame_count: 0,
            told_rules: None,
            wants_motd: false,
            motd: Default::default(),
            settings: Vec::new(),
            talk: Allowance::new(now, TALK),
            first_stamp,
            first_tick: tick,
        }
    }

    fn stamp(&self, tick: u32) -> u32 {
        self.first_stamp
            .wrapping_add(tick.wrapping_sub(self.first_tick))
    }

    fn is_echo(&self, stamp: u32, tick: u32) -> bool {
        stamp.wrapping_sub(self.first_stamp) <= tick.wrapping_sub(self.first_tick)
    }

    pub(crate) fn is_playing(&self) -> bool {
        matches!(self.state, PeerState::Playing(_))
    }

    pub(crate) fn pilot(&self) -> Option<PilotId> {
        match self.state {
            PeerState::Boarding(id) | PeerState::Welcomed(id) | PeerState::Playing(id) => Some(id),
            PeerState::Verified | PeerState::Downloading | PeerState::AwaitingPlay => None,
        }
    }

    /// The pilot, once the stream may carry the game's news.
    pub(crate) fn listener(&self) -> Option<PilotId> {
        self.pilot()
            .filter(|&id| self.state != PeerState::Boarding(id))
    }

    pub(crate) fn is_among(&self, audience: Audience) -> bool {
        self.listener()
            .is_some_and(|id| audience.includes(id, self.guest.identity.team))
    }

    pub(crate) fn board(&mut self, now: Instant, id: PilotId) {
        (self.state, self.last_progress) = (PeerState::Boarding(id), now);
    }

    /// Answers PLAY.
    pub(crate) fn welcome(&mut self, id: PilotId) {
        self.state = PeerState::Welcomed(id);
        self.tell(&StreamPacket::Reply {
            step: LoginStep::Play,
            accepted: true,
        });
    }

    pub(crate) fn tell(&mut self, packet: &StreamPacket) {
        match (packet, &self.picture) {
            (StreamPacket::Player(player), _) if self.pilot() == Some(player.id) => {
                self.stream.queue(&StreamPacket::OwnPlayer(player.clone()));
            }
            (_, Some(picture)) => picture
                .translate(packet)
                .iter()
                .for_each(|it| self.stream.queue(it)),
            (_, None) => self.stream.queue(packet),
        }
    }

    /// `plain` is the same packet for a client that knows nicks only in ASCII, if it differs.
    pub(crate) fn tell_either(&mut self, packet: &StreamPacket, plain: Option<&StreamPacket>) {
        let needs_plain = !self.guest.dialect.uses(Extensions::UTF8);
        self.tell(plain.filter(|_| needs_plain).unwrap_or(packet));
    }

    /// Our client must know its nick to come back by it, so this also answers `/name`.
    pub(crate) fn confirm_change(&mut self) {
        if !self.guest.is_old() {
            let nick = self.guest.next_nick().unwrap_or(&self.guest.identity.nick);
            self.tell(&StreamPacket::ChangeAck(
                self.change_sequence,
                nick.to_owned(),
            ));
        }
    }

    pub(crate) fn wants_change(&self) -> bool {
        self.guest.next_team.is_some()
            || self.next_ship.is_some()
            || self.guest.next_nick().is_some()
    }

    /// Whether it takes news to find out if the client is still there.
    pub(crate) fn needs_calling(&self, now: Instant) -> bool {
        self.is_playing() && now >= self.last_heard + QUIET && self.stream.backlog() == 0
    }

    /// Whether the client has stopped answering, though its connection may not have timed out.
    pub(crate) fn is_gone(&self, now: Instant) -> bool {
        self.is_playing() && (self.says_away || !self.has_just_spoken(now))
    }

    /// In the game, or on the way in.
    pub(crate) fn has_just_spoken(&self, now: Instant) -> bool {
        now < self.last_heard + GONE
    }

    pub(crate) fn has_room_for_chat(&self) -> bool {
        self.stream.backlog() <= MAX_BACKLOG_FOR_CHAT
    }

    /// Why the connection should end, if it should.
    pub(crate) fn fault(&self, now: Instant) -> Option<&'static str> {
        let idle = now.saturating_duration_since(self.last_progress);
        match self.state {
            state if state != PeerState::Downloading && self.stream.backlog() > MAX_BACKLOG => {
                Some("your client has fallen too far behind")
            }
            PeerState::Playing(_) => {
                let has_stayed_away =
                    (self.absence.as_ref()).is_some_and(|it| now >= it.since + LONGEST_ABSENCE);
                (idle >= PLAY_PATIENCE || has_stayed_away).then_some(xpilot_wire::TIMEOUT)
            }
            _ => (idle >= LOGIN_PATIENCE || now >= self.verified + LONGEST_LOGIN)
                .then_some("the login took too long"),
        }
    }

    /// A packet that does not belong to this state is a late or early copy, and is ignored.
    pub(crate) fn receive(
        &mut self,
        now: Instant,
        tick: u32,
        packet: ClientPacket,
        game: &HostedGame,
    ) -> Result<Option<PeerRequest>, Malformed> {
        self.last_heard = now;
        if self.is_playing() {
            self.last_progress = now;
        }
        let awaiting_play = self.state == PeerState::AwaitingPlay;
        match packet {
            ClientPacket::Quit => return Ok(Some(PeerRequest::Quit)),
            ClientPacket::Ack { offset, stamp } => {
                if self.is_echo(stamp, tick)
                    && self.stream.acknowledge(offset, stamp, self.stamp(tick))? > 0
                {
                    self.last_progress = now;
                    self.advance(game);
                }
            }
            ClientPacket::Shape(text) if awaiting_play => self.shape = Some(text.joined()),
            ClientPacket::Play if awaiting_play => {
                return Ok(Some(PeerRequest::Play {
                    shape: self.shape.take(),
                }));
            }
            ClientPacket::Seen {
                fixture,
                frame,
                index,
            } if self.is_playing() => self.frames.confirm(fixture, index, frame)?,
            ClientPacket::Display {
                viewport,
                spark_colours,
            } => {
                self.viewport = viewport;
                self.frames.set_spark_colours(spark_colours);
            }
            ClientPacket::FrameRate(rate) => self.frame_rate.ask_per_second(rate),
            ClientPacket::Ping {
                number,
                frames_per_tick,
            } => {
                self.inputs.take_ping(number);
                self.frame_rate.ask_per_tick(frames_per_tick);
            }
            ClientPacket::Follow(choice) => return Ok(Some(PeerRequest::Follow(choice))),
            ClientPacket::Away(is_away) => self.says_away = is_away && self.guest.has_token(),
            ClientPacket::Motd { .. } => self.wants_motd = true,
            ClientPacket::Talk { sequence, text } => {
                return Ok(self
                    .hear(now, sequence)
                    .map(|id| PeerRequest::Talk(id, text)));
            }
            ClientPacket::Speak(sequence, speech) => {
                return Ok(self
                    .hear(now, sequence)
                    .map(|id| PeerRequest::Speak(id, speech)));
            }
            // It is repeated until it is answered, as a line of chat is, and counts as one.
            ClientPacket::Change(sequence, change) => {
                let is_new = sequence > self.change_sequence;
                if let Some(id) = self.listener().filter(|_| is_new && self.talk.take(now)) {
                    self.change_sequence = sequence;
                    return Ok(Some(PeerRequest::Change(id, change)));
                }
            }
            control => self.obey(&control),
        }
        Ok(None)
    }

    /// After the client has acknowledged something new.
    fn advance(&mut self, game: &HostedGame) {
        let drained = self.stream.backlog() == 0;
        self.state = match self.state {
            PeerState::Verified if drained => {
                self.tell(&StreamPacket::Setup(game.setup_for(self.guest.dialect)));
                PeerState::Downloading
            }
            PeerState::Downloading if drained => PeerState::AwaitingPlay,
            PeerState::Welcomed(id) => PeerState::Playing(id),
            state => state,
        };
    }

    /// A line that comes too soon is not lost: the client repeats it until it is answered.
    fn hear(&mut self, now: Instant, sequence: u32) -> Option<PilotId> {
        let id = self
            .listener()
            .filter(|_| sequence > self.talk_sequence && self.talk.take(now))?;
        self.talk_sequence = sequence;
        self.tell(&StreamPacket::TalkAck(sequence));
        Some(id)
    }

    fn obey(&mut self, packet: &ClientPacket) {
        let Some(id) = self.pilot() else { return };
        match *packet {
            ClientPacket::Keyboard { sequence, keys } => self.inputs.take_keys(sequence, keys),
            ClientPacket::Pointer(total) if self.guest.dialect.has_pointer_total() => {
                self.inputs.take_pointer_total(total);
            }
            ClientPacket::Pointer(pixels) => self.inputs.take_pointer(pixels),
            ClientPacket::Input(input) => self.inputs.take_stamped(input),
            _ if self.settings.len() >= MAX_WAITING_SETTINGS => {}
            ClientPacket::Tune(set, control, value) => {
                self.settings.push(Command::Tune(id, set, control, value));
            }
            ClientPacket::ModifierBank {
                bank,
                ref modifiers,
            } => (self.settings).push(Command::Bank(id, bank, Modifiers::parse(modifiers))),
            _ => {}
        }
    }

    /// Adds the commands that are due in the world's step with this number, which counts as
    /// `World::steps` does. While the game stands still it is `u64::MAX`, and all are due.
    pub(crate) fn hand_over_commands(&mut self, step: u64, commands: &mut Vec<Command>) {
        if let Some(id) = self.pilot() {
            commands.append(&mut self.settings);
            let inputs = self.inputs.due_in(step).filter(|_| self.absence.is_none());
            commands.extend(inputs.map(|input| Command::Input(id, input)));
        }
    }

    /// The message of the day goes a piece at a time, so that the game's news does not wait behind it.
    pub(crate) fn send_motd(&mut self, motd: &str) {
        if self.listener().is_none() {
            return;
        }
        if std::mem::take(&mut self.wants_motd) && self.motd.len() == 0 {
            self.motd = motd::pieces(motd, self.guest.dialect).into_iter();
        }
        if self.stream.backlog() < MAX_BACKLOG_FOR_MOTD
            && let Some(piece) = self.motd.next()
        {
            self.tell(&piece);
        }
    }

    /// Until frames can carry it, the stream goes out as fast as it is acknowledged.
    pub(crate) fn send_login_segments(
        &mut self,
        address: SocketAddr,
        tick: u32,
        outbox: &mut Outbox,
    ) {
        if !self.is_playing() {
            while let Some(segment) = self.stream.poll_segment(self.stamp(tick)) {
                outbox.send(address, |out| segment.write(out));
            }
        }
    }

    /// For a spectator. The stream rides on the frame if there is room.
    pub(crate) fn send_shared_frame(
        &mut self,
        to: SocketAddr,
        frame: &[u8],
        tick: u32,
        outbox: &mut Outbox,
    ) {
        let mut segment = self.stream.poll_segment(self.stamp(tick));
        let tail = segment.take_if(|it| frame.len() + it.size() <= MAX_DATAGRAM);
        outbox.send(to, |out| {
            out.extend_from_slice(frame);
            tail.inspect(|it| it.write(out));
        });
        if let Some(segment) = segment {
            outbox.send(to, |out| segment.write(out));
        }
    }

    /// Whether its frames may follow a step within a tick.
    pub(crate) fn sees_steps(&self) -> bool {
        self.frame_rate.counts_steps || self.guest.dialect.uses(Extensions::PREDICTION)
    }

    /// The pilot, if a frame is to follow the step that has just run.
    pub(crate) fn due_a_frame(&self, clock: &Clock, game: &HostedGame) -> Option<PilotId> {
        let PeerState::Playing(id) = self.state else {
            return None;
        };
        (self.frame_rate.is_due(id, self.guest.dialect, clock, game)).then_some(id)
    }

    /// It changes the view into what this client is to be told.
    pub(crate) fn write_frame(
        &mut self,
        out: &mut Vec<u8>,
        view: &mut View,
        world: &World,
        tick: u32,
    ) {
        if self.frame_rate.counts_steps {
            (view.tick, view.step) = (view.steps() as u32, Step::WHOLE);
        }
        if let Some(picture) = &self.picture {
            picture.translate_view(view);
        }
        let predicts = self.guest.dialect.uses(Extensions::PREDICTION);
        let prediction = (self.pilot().filter(|_| predicts)).map(|id| {
            if view.step.is_last() && self.told_rules.as_deref() != Some(world.rules()) {
                self.inputs.longest_wait =
                    world.pace().steps_in(world.rules().ticks(LONGEST_WAIT)) as u64;
                let rules = self.told_rules.insert(Arc::new(world.rules().clone()));
                self.stream.queue(&StreamPacket::Rules(Arc::clone(rules)));
            }
            self.frame_count = self.frame_count.wrapping_add(1);
            let receipt = Receipt {
                frame: self.frame_count,
                applied: self.inputs.applied,
                pong: self.inputs.pong(),
            };
            // A blinded pilot is told nothing of their ship, or a client could fly on by the map.
            (receipt, own_ship(world, id).filter(|_| view.blinded == 0))
        });
        let segment = self.stream.poll_segment(self.stamp(tick));
        (self.frames).write_step(out, view, self.inputs.received, prediction, segment);
    }
}

/// `None` while something other than the pilot's keys decides how it flies.
fn own_ship(world: &World, pilot: PilotId) -> Option<ExactShip> {
    let ship = world.ship_state(pilot)?;
    let (craft, controls) = (ship.craft, ship.controls);
    let is_free = !(ship.autopilot || ship.hovering || ship.held) && ship.stunned == 0;
    is_free.then(|| ExactShip {
        position: craft.body.position,
        velocity: craft.body.velocity,
        mass: craft.body.mass,
        gravity: world.map().gravity_at(craft.body.cell()),
        heading: craft.heading,
        fine_heading: craft.fine_heading,
        turn_rate: craft.turn_rate,
        turn_input: craft.turn_input,
        handling: controls.handling,
        keys: ship.keys,
        thrusting: controls.thrusting,
        phased: controls.phased,
        firing: ship.firing,
        afterburners: controls.afterburners,
        gun_ahead: ship.gun_ahead,
        gun_wait: ship.gun_wait.try_into().unwrap_or(u16::MAX),
        shots_in_flight: ship.shots_in_flight.try_into().unwrap_or(u16::MAX),
    })
}
