//! What a client knows of the game.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Instant;

use xpilot_formats::map::Team;
use xpilot_formats::{Map, printable};
use xpilot_pilot::{Award, GameView, Message, PilotId, Player, Status, View};
use xpilot_wire::{AllianceMark, Dialect, Setup, StreamPacket, motd};

use crate::LinkQuality;
use crate::chat::{self, Preview};
use crate::prediction::Prediction;

/// How many messages, and how many awards, are kept.
const RECENT: usize = 48;
/// Far more than any server seats; it bounds what a bad one can make us hold.
const MAX_PLAYERS: usize = 4096;
/// How many lines of the message of the day appear among the chat.
const GREETING_LINES: usize = 4;

/// The game as of the latest frame. It also has the fields of a [`GameView`], such as `view`.
///
/// Its map is as the server shows it: without a gravity field, or the things that it hides. An
/// original server sends no velocities, so there they are estimates. XPilot NG shows every polygon as
/// a wall, and no balls' homes, cannons, targets or wormholes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Game {
    shown: GameView,
    /// The tick rate, rounded as the original programs know it.
    pub fps: u16,
    pub view_arrived: Instant,
    /// The number of the last input that the view shows the effect of, as
    /// [`Client::inputs_sent`](crate::Client::inputs_sent) counts them.
    pub applied_input: u32,
    pub link: LinkQuality,
    /// Whether a turn resistance of 0 makes the ship turn by just what the pointer says. On servers
    /// before XPilot 4.2 it stops all turning.
    pub exact_pointer: bool,
    /// How many messages there have been in all.
    pub message_count: usize,
    /// The message of the day, once all of it is here. Its first lines are among the messages too.
    pub motd: Option<Arc<str>>,
    pub(crate) prediction: Prediction,
    dialect: Dialect,
}

impl Deref for Game {
    type Target = GameView;

    fn deref(&self) -> &GameView {
        &self.shown
    }
}

impl Game {
    pub fn player(&self, id: PilotId) -> Option<&Player> {
        self.players.iter().find(|player| player.id == id)
    }

    /// The pointer's moves that the view does not show yet, each in pixels to the right. Unless the
    /// login [predicts](crate::Login::predicts), those made since it arrived are left out.
    pub fn pending_moves(&self) -> impl Iterator<Item = i16> {
        let inputs = self.prediction.inputs.iter();
        let pending = inputs.filter(|it| it.sequence > self.applied_input);
        pending
            .map(|it| it.input.pointer)
            .filter(|&pixels| pixels != 0 && self.dialect.has_pointer())
    }

    /// The messages that have come since there were `heard` in all, which is then brought up to date.
    pub fn new_messages(&self, heard: &mut usize) -> &[Message] {
        let earlier = std::mem::replace(heard, self.message_count);
        let new = self.message_count.saturating_sub(earlier);
        &self.messages[self.messages.len().saturating_sub(new)..]
    }

    /// Who would get this line of chat.
    pub fn preview(&self, typed: &str) -> Preview {
        chat::preview(typed, &self.players, self.dialect)
    }
}

/// What the latest frame has shown.
#[derive(Debug)]
pub(crate) struct LatestFrame {
    pub(crate) view: View,
    pub(crate) arrived: Instant,
    pub(crate) tick_rate: f32,
    pub(crate) applied_input: u32,
    pub(crate) link: LinkQuality,
}

/// What the reliable stream has told so far.
#[derive(Debug)]
pub(crate) struct Record {
    /// The nick to know ourselves by, on a server that does not say who we are and where nicks do not change.
    nick: Option<String>,
    me: Option<PilotId>,
    players: Arc<Vec<Player>>,
    team_scores: Vec<(Team, f32)>,
    messages: Vec<Message>,
    message_count: usize,
    awards: Vec<Award>,
    motd_so_far: Vec<u8>,
    motd: Option<Arc<str>>,
    /// Of the latest frame; 0 before the first.
    tick: u32,
}

impl Record {
    pub(crate) fn new(nick: Option<String>) -> Self {
        Self {
            nick,
            me: None,
            players: Arc::default(),
            team_scores: Vec::new(),
            messages: Vec::new(),
            message_count: 0,
            awards: Vec::new(),
            motd_so_far: Vec::new(),
            motd: None,
            tick: 0,
        }
    }

    pub(crate) fn set_tick(&mut self, tick: u32) {
        if self.tick == 0 {
            // The welcome comes before any frame, and must not look as old as the server.
            self.messages
                .iter_mut()
                .for_each(|message| message.tick = tick);
        }
        self.tick = tick;
    }

    pub(crate) fn note(&mut self, packet: StreamPacket, map: &Map) {
        match packet {
            StreamPacket::Player(player) => self.add(player),
            StreamPacket::OwnPlayer(player) => {
                (self.me, self.nick) = (Some(player.id), None);
                self.add(player);
            }
            StreamPacket::Team(pilot, team) => {
                if let Some(player) = self.player_mut(pilot) {
                    player.team = team;
                }
            }
            StreamPacket::Leave(pilot) => self.remove(pilot),
            StreamPacket::Score {
                pilot,
                score,
                lives,
                status,
                alliance,
            } => {
                if let Some(player) = self.player_mut(pilot) {
                    let standing = &mut player.standing;
                    (standing.score, standing.lives, standing.status) = (score, lives, status);
                    self.mark(pilot, alliance);
                }
            }
            StreamPacket::Timing {
                pilot,
                lap,
                checkpoint,
            } => {
                if let Some(player) = self.player_mut(pilot) {
                    (player.standing.lap, player.standing.checkpoint) = (lap, checkpoint);
                }
            }
            StreamPacket::Base(pilot, base) if usize::from(base) < map.bases().len() => {
                if let Some(player) = self.player_mut(pilot) {
                    player.standing.base = Some(base);
                }
            }
            StreamPacket::TeamScore(team, score) => {
                self.team_scores.retain(|&(other, _)| other != team);
                self.team_scores.push((team, score));
                self.team_scores.sort_by_key(|&(team, _)| team);
            }
            StreamPacket::Award {
                points,
                cell,
                label,
            } => {
                let (label, tick) = (printable(&label), self.tick);
                keep_recent(
                    &mut self.awards,
                    Award {
                        points,
                        cell,
                        label,
                        tick,
                    },
                );
            }
            StreamPacket::War {
                robot,
                enemy: Some(enemy),
            } => {
                if let [Some(robot), Some(enemy)] = [robot, enemy].map(|id| self.nick_of(id)) {
                    self.say(format!("{robot} declares war on {enemy}."));
                }
            }
            StreamPacket::Seek {
                programmer,
                robot,
                sought,
            } => {
                let nicks = [programmer, robot, sought].map(|id| self.nick_of(id));
                if let [Some(programmer), Some(robot), Some(sought)] = nicks {
                    self.say(format!(
                        "{programmer} has programmed {robot} to seek {sought}."
                    ));
                }
            }
            _ => {}
        }
    }

    /// A login that was repeated gets the message again, and those pieces are passed over.
    pub(crate) fn note_motd(&mut self, offset: u32, bytes: &[u8], dialect: Dialect) {
        let so_far = self.motd_so_far.len();
        if self.motd.is_some()
            || offset as usize != so_far
            || so_far + bytes.len() > motd::MAX_BYTES
        {
            return;
        }
        self.motd_so_far.extend(bytes);
        if bytes.is_empty() && so_far > 0 {
            let text = motd::text(&std::mem::take(&mut self.motd_so_far), dialect);
            let lines: Vec<_> = text.replace('\t', "    ").lines().map(printable).collect();
            let worded = lines
                .iter()
                .filter(|line| line.contains(char::is_alphanumeric));
            for line in worded.take(GREETING_LINES) {
                self.say(format!("{:.160} [*Message of the day*]", line.trim()));
            }
            self.motd = Some(lines.join("\n").into());
        }
    }

    /// `None` until the server has said who we are.
    pub(crate) fn game(
        &self,
        setup: &Setup,
        latest: &LatestFrame,
        prediction: Prediction,
        dialect: Dialect,
    ) -> Option<Game> {
        let mut view = latest.view.clone();
        let me = self.me?;
        let team_of = |id| self.player(id).and_then(|player| player.team);
        let my_team = team_of(me);
        for ship in view.ships.iter_mut().filter(|ship| ship.pilot != me) {
            let mate = my_team.is_some() && team_of(ship.pilot) == my_team;
            ship.friend = mate
                || self
                    .player(ship.pilot)
                    .is_some_and(|player| player.standing.allied);
        }
        let manned = |team| self.players.iter().any(|player| player.team == Some(team));
        let shown = GameView {
            map: Arc::clone(&setup.map),
            tick_rate: (prediction.rules()).map_or(latest.tick_rate, |it| it.ticks_per_second()),
            limited_lives: setup.lives.is_some(),
            me,
            players: Arc::clone(&self.players),
            team_scores: self
                .team_scores
                .iter()
                .copied()
                .filter(|&(team, _)| manned(team))
                .collect(),
            view,
            messages: self.messages.clone(),
            awards: self.awards.clone(),
        };
        Some(Game {
            shown,
            fps: latest.tick_rate.round().max(1.0) as u16,
            view_arrived: latest.arrived,
            applied_input: latest.applied_input,
            link: latest.link,
            exact_pointer: dialect.has_exact_pointer(),
            message_count: self.message_count,
            motd: self.motd.clone(),
            prediction,
            dialect,
        })
    }

    fn add(&mut self, mut player: Player) {
        // Servers introduce the newcomer first; the nick settles it for one that does not.
        if self.me.is_none()
            || self.nick.as_ref() == Some(&player.nick) && player.standing.status != Status::Tank
        {
            self.me = Some(player.id);
        }
        for name in [&mut player.nick, &mut player.user, &mut player.host] {
            *name = printable(name);
        }
        if let Some(known) = self.player_mut(player.id) {
            *known = player;
        } else if self.players.len() < MAX_PLAYERS {
            Arc::make_mut(&mut self.players).push(player);
        }
    }

    /// A change in our own number changes who our allies are.
    fn mark(&mut self, pilot: PilotId, mark: AllianceMark) {
        if let Some(Player { standing, .. }) = self.player_mut(pilot) {
            (standing.alliance, standing.allied) = match mark {
                AllianceMark::Blank => (None, false),
                AllianceMark::Yours => (None, true),
                AllianceMark::Announced(number) => (Some(number), false),
            };
        }
        let ours = self.me.and_then(|me| self.player(me)?.standing.alliance);
        for Player { standing, .. } in Arc::make_mut(&mut self.players) {
            if standing.alliance.is_some() {
                standing.allied = standing.alliance == ours;
            }
        }
    }

    fn remove(&mut self, pilot: PilotId) {
        if let Some(player) = self.player(pilot) {
            // Servers speak for robots themselves.
            if !matches!(player.standing.status, Status::Tank | Status::Robot) {
                self.say(format!("{} left this world.", player.nick));
            }
            Arc::make_mut(&mut self.players).retain(|player| player.id != pilot);
        }
    }

    pub(crate) fn players(&self) -> &[Player] {
        &self.players
    }

    pub(crate) fn say(&mut self, text: String) {
        self.message_count += 1;
        keep_recent(
            &mut self.messages,
            Message {
                text,
                tick: self.tick,
            },
        );
    }

    fn player(&self, id: PilotId) -> Option<&Player> {
        self.players.iter().find(|player| player.id == id)
    }

    fn player_mut(&mut self, id: PilotId) -> Option<&mut Player> {
        Arc::make_mut(&mut self.players)
            .iter_mut()
            .find(|player| player.id == id)
    }

    fn nick_of(&self, id: PilotId) -> Option<&str> {
        self.player(id).map(|player| player.nick.as_str())
    }
}

fn keep_recent<T>(list: &mut Vec<T>, newest: T) {
    if list.len() == RECENT {
        list.remove(0);
    }
    list.push(newest);
}
