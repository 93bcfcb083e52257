//! What a visitor may know before joining. It tells nobody's address.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use glam::vec2;
use serde::Serialize;
use tokio::task::spawn_blocking;
use xpilot_client::inquiry;
use xpilot_formats::map::{Mode, Team};
use xpilot_formats::{Map, printable};
use xpilot_pilot::Player;
use xpilot_scene::Picture;
use xpilot_server::{Board, Summary};

use crate::Upstream;
use crate::assets::Asset;
use crate::limits::lock;

/// A server that has not ticked for this long is not well.
const STALL: Duration = Duration::from_secs(5);
/// Another's server is asked how it is no more often than this.
const INQUIRY_PERIOD: Duration = Duration::from_secs(10);

pub(crate) struct Lobby {
    /// Our server's count of ticks, and when that last grew.
    progress: Mutex<(u64, Instant)>,
    /// Another's server shows its map only to those who join.
    seen: Mutex<Option<Arc<Map>>>,
    report: tokio::sync::Mutex<Option<(Instant, Result<String, String>)>>,
    picture: tokio::sync::Mutex<Option<(Arc<Map>, Asset)>>,
}

/// `/status.json`. Fields may be added, and none may change.
#[derive(Serialize)]
pub(crate) struct Status {
    version: &'static str,
    state: &'static str,
    browsers: usize,
    map: Option<MapStatus>,
    #[serde(flatten)]
    game: Option<GameStatus>,
    /// Another's server in its own words, or why it has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    report: Option<String>,
}

#[derive(Serialize)]
struct MapStatus {
    name: String,
    author: String,
    width: i32,
    height: i32,
    mode: &'static str,
    teams: Vec<u8>,
}

#[derive(Serialize)]
struct GameStatus {
    fps: u16,
    seats: usize,
    people: usize,
    waiting: usize,
    spectators: usize,
    allows_viewing: bool,
    can_watch: bool,
    is_full: bool,
    open_teams: Vec<u8>,
    assigns_teams: bool,
    /// Then anyone may ask and only members may know, so the rest is empty.
    is_private: bool,
    players: Vec<PlayerStatus>,
    motd: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    ranking: Option<Board>,
}

#[derive(Serialize)]
struct PlayerStatus {
    name: String,
    team: Option<u8>,
    score: f32,
    status: &'static str,
}

impl Lobby {
    pub(crate) fn new(now: Instant) -> Self {
        Self {
            progress: Mutex::new((0, now)),
            seen: Mutex::default(),
            report: Default::default(),
            picture: Default::default(),
        }
    }

    pub(crate) fn note_progress(&self, upstream: &Upstream, now: Instant) {
        if let Upstream::Own(server) = upstream {
            let (ticks, mut progress) = (server.summary().counts.ticks, lock(&self.progress));
            if ticks != progress.0 {
                *progress = (ticks, now);
            }
        }
    }

    pub(crate) fn saw(&self, map: &Arc<Map>) {
        *lock(&self.seen) = Some(Arc::clone(map));
    }

    pub(crate) async fn health(&self, upstream: &Upstream) -> Result<(), String> {
        match upstream {
            Upstream::Own(_) if lock(&self.progress).1.elapsed() < STALL => Ok(()),
            Upstream::Own(_) => Err("the game has stopped".to_owned()),
            &Upstream::Foreign(server) => self.report(server).await.map(drop),
        }
    }

    pub(crate) async fn status(&self, upstream: &Upstream, browsers: usize) -> Status {
        let (state, game, report) = match upstream {
            Upstream::Own(server) => {
                let summary = server.summary();
                (state(&summary), Some(GameStatus::of(&summary)), None)
            }
            &Upstream::Foreign(server) => match self.report(server).await {
                Ok(report) => ("ok", None, Some(report)),
                Err(why) => ("unreachable", None, Some(why)),
            },
        };
        Status {
            version: env!("CARGO_PKG_VERSION"),
            state,
            browsers,
            map: self.map(upstream).as_deref().map(MapStatus::of),
            game,
            report,
        }
    }

    pub(crate) async fn picture(&self, upstream: &Upstream) -> Option<Asset> {
        let mut picture = self.picture.lock().await;
        let map = self.map(upstream)?;
        if !picture.as_ref().is_some_and(|it| Arc::ptr_eq(&it.0, &map)) {
            let drawn = spawn_blocking(move || {
                let png = Picture::thumbnail(&map, vec2(960.0, 720.0)).to_png()?;
                Some((map, Asset::new("map.png", png.into())))
            });
            *picture = drawn.await.ok()?;
        }
        picture.as_ref().map(|(_, asset)| asset.clone())
    }

    fn map(&self, upstream: &Upstream) -> Option<Arc<Map>> {
        match upstream {
            Upstream::Own(server) => Some(Arc::clone(&server.summary().map)),
            Upstream::Foreign(_) => lock(&self.seen).clone(),
        }
    }

    async fn report(&self, server: SocketAddr) -> Result<String, String> {
        let mut last = self.report.lock().await;
        if let Some((_, report)) = last.as_ref().filter(|it| it.0.elapsed() < INQUIRY_PERIOD) {
            return report.clone();
        }
        let answer = spawn_blocking(move || inquiry::status(server)).await;
        let answer = answer.map_err(|error| error.to_string())?;
        let report = answer.map(|it| it.text).map_err(|why| why.to_string());
        last.insert((Instant::now(), report)).1.clone()
    }
}

fn state(summary: &Summary) -> &'static str {
    match (summary.is_shutting_down, summary.is_locked) {
        (true, _) => "shutting down",
        (false, true) => "locked",
        (false, false) => "ok",
    }
}

impl MapStatus {
    fn of(map: &Map) -> Self {
        let has_base = |&team: &Team| map.bases().iter().any(|base| base.team == Some(team));
        let teams = Team::all().filter(|team| map.mode() == Mode::Teams && has_base(team));
        Self {
            name: printable(map.name()),
            author: printable(map.author()),
            width: map.extent().blocks().x,
            height: map.extent().blocks().y,
            mode: match map.mode() {
                Mode::FreeForAll => "free for all",
                Mode::Teams => "teams",
                Mode::Race => "race",
            },
            teams: teams.map(Team::number).collect(),
        }
    }
}

impl GameStatus {
    fn of(summary: &Summary) -> Self {
        let public = Some(summary).filter(|it| !it.is_private);
        let players = public.iter().flat_map(|it| &it.players);
        Self {
            fps: summary.fps,
            seats: summary.seats,
            people: summary.people,
            waiting: summary.waiting,
            spectators: summary.spectators,
            allows_viewing: summary.allows_viewing,
            can_watch: summary.can_watch,
            is_full: summary.is_full,
            open_teams: summary.open_teams.iter().map(|it| it.number()).collect(),
            assigns_teams: summary.assigns_teams,
            is_private: summary.is_private,
            players: players.map(PlayerStatus::of).collect(),
            motd: public.map_or_else(String::new, |it| it.motd.to_string()),
            ranking: public.and_then(|it| it.ranking.as_deref().cloned()),
        }
    }
}

impl PlayerStatus {
    fn of(player: &Player) -> Self {
        use xpilot_pilot::Status::{Dead, Paused, Robot, Waiting};
        Self {
            name: printable(&player.nick),
            team: player.team.map(Team::number),
            score: player.standing.score,
            status: match player.standing.status {
                Robot => "robot",
                Paused => "paused",
                Dead => "dead",
                Waiting => "waiting",
                _ => "playing",
            },
        }
    }
}
