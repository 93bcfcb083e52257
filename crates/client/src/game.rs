//! What a client knows of the game.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Instant;

use xpilot_formats::map::{Mode, Team};
use xpilot_formats::{Map, printable};
use xpilot_pilot::{
    Award, Death, GameView, Message, PilotId, Player, Results, Status, View, Watching, Winner,
};
use xpilot_wire::{AllianceMark, Dialect, Extensions, Setup, StreamPacket, motd};

use crate::chat::{self, Preview};
use crate::prediction::Prediction;
use crate::{LinkQuality, old_news};

/// How many messages, and how many awards, are kept.
const RECENT: usize = 48;
/// Far more than any server seats; it bounds what a bad one can make us hold.
const MAX_PLAYERS: usize = 4096;
/// How many lines of the message of the day appear among the chat.
const GREETING_LINES: usize = 4;
const GREETING_WIDTH: usize = 160;
/// The least that a pause lasts, for a server that does not show it.
const PAUSE_SECONDS: f32 = 10.0;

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
    /// For a spectator. `me` and the HUD are then the followed pilot's, or [`PilotId::NOBODY`]'s.
    pub watching: Option<Watching>,
    /// Of the last round, race or game to end.
    pub results: Option<Arc<Results>>,
    /// The pilot's last. An original server does not tell.
    pub death: Option<Death>,
    /// Of a race. An original server tells only when somebody starts.
    pub laps: Option<u16>,
    /// The tick from which the pilot's pause may be ended.
    pause_ends: Option<u32>,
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
        match self.watching.is_some() && self.dialect.uses(Extensions::PRESENCE) {
            true => Preview::for_a_spectator(),
            false => chat::preview(typed, &self.players, self.dialect),
        }
    }

    /// Whether the server keeps the ship from harm while the link is down, for a login with a key.
    pub fn is_kept_safe(&self) -> bool {
        self.dialect.uses(Extensions::PRESENCE)
    }

    /// The seconds until the pilot's pause may be ended. `None` if it may now, or there is none.
    pub fn pause_wait(&self) -> Option<f32> {
        let ticks = self.pause_ends?.saturating_sub(self.view.tick);
        (ticks > 0).then(|| ticks as f32 / self.tick_rate)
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
    pub(crate) me: Option<PilotId>,
    pub(crate) is_spectator: bool,
    results: Option<Arc<Results>>,
    death: Option<Death>,
    /// From the news of a server whose rules do not have it.
    laps: Option<u16>,
    pause_ends: Option<u32>,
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
            is_spectator: false,
            results: None,
            death: None,
            laps: None,
            pause_ends: None,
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

    /// The pilot's marker says how long a pause must last. It is out of sight while the view
    /// follows another, so it is read as the pause begins.
    pub(crate) fn note_pause(&mut self, view: &View, tick_rate: f32) {
        let own = view
            .paused
            .iter()
            .find(|it| it.position.distance(view.centre) < 2.0);
        let shown = own.map(|it| view.tick.saturating_add(it.ticks_left.into()));
        let usual = view.tick.saturating_add((PAUSE_SECONDS * tick_rate) as u32);
        self.pause_ends = (view.hud.paused).then(|| shown.or(self.pause_ends).unwrap_or(usual));
    }

    pub(crate) fn note_message(&mut self, text: &str, dialect: Dialect) {
        let text = printable(text);
        if !dialect.uses(Extensions::RESULTS) {
            self.laps = old_news::laps(&text).or(self.laps);
            if let Some((contest, winner)) = old_news::winner(&text, &self.players) {
                let (tallies, tick) = (Vec::new(), self.tick);
                self.results = Some(Arc::new(Results {
                    contest,
                    winner,
                    tallies,
                    tick,
                }));
            }
        }
        self.say(text);
    }

    fn note_results(&mut self, mut results: Results) {
        results.tick = self.tick;
        if let Winner::Pilot(_, nick) = &mut results.winner {
            *nick = printable(nick);
        }
        (results.tallies.iter_mut()).for_each(|it| it.nick = printable(&it.nick));
        self.results = Some(Arc::new(results));
    }

    pub(crate) fn own_team(&self) -> Option<Team> {
        self.player(self.me?)?.team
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
            StreamPacket::Spectator => (self.me, self.is_spectator) = (Some(PilotId::NOBODY), true),
            StreamPacket::Results(results) => self.note_results(results),
            StreamPacket::Death(killer, cause) => {
                let (cause, tick) = (printable(&cause), self.tick);
                self.death = Some(Death {
                    killer,
                    cause,
                    tick,
                });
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
            let worded = Vec::from_iter(worded.map(|line| line.trim()));
            let is_cut = worded.len() > GREETING_LINES
                || (worded.iter()).any(|line| line.chars().count() > GREETING_WIDTH);
            let more = is_cut.then_some("The menu has the whole message.");
            for line in worded.into_iter().take(GREETING_LINES).chain(more) {
                self.say(format!("{line:.GREETING_WIDTH$} [*Message of the day*]"));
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
        watching: Option<Watching>,
    ) -> Option<Game> {
        let (mut view, mut me) = (latest.view.clone(), self.me?);
        if let Some(watching) = &watching {
            me = watching.followed.unwrap_or(PilotId::NOBODY);
            // A server without spectators has sent our own status.
            (view.hud.paused, view.hud.game_over) = (false, false);
            view.hud.flying = view.ships.iter().any(|ship| ship.pilot == me);
        }
        let rules = prediction
            .rules()
            .filter(|_| dialect.uses(Extensions::RESULTS));
        let laps = rules.and_then(|it| u16::try_from(it.race_laps.max(1)).ok());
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
            watching,
            results: self.results.clone(),
            death: self.death.clone(),
            laps: laps
                .or(self.laps)
                .filter(|_| setup.map.mode() == Mode::Race),
            pause_ends: self.pause_ends,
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

    pub(crate) fn player(&self, id: PilotId) -> Option<&Player> {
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
