//! Either kind of recording, as a viewer needs it.

use std::sync::Arc;
use std::time::Duration;

use xpilot_formats::Map;
use xpilot_formats::map::Team;
use xpilot_pilot::{GameView, PilotId, Player, Viewport};

use crate::{Error, Playback, Recording, RecordingKind, ViewPlayback};

/// A recording that is being played. The methods do what those of [`Playback`] do.
#[derive(Debug)]
#[non_exhaustive]
pub enum Replay {
    Game(Box<Playback>),
    Views(Box<ViewPlayback>),
}

impl Replay {
    pub fn new(recording: Recording) -> Result<Self, Error> {
        Ok(match recording.header().kind {
            RecordingKind::Game => Self::Game(Playback::new(recording)?.into()),
            RecordingKind::Views => Self::Views(ViewPlayback::new(recording)?.into()),
        })
    }

    pub fn recording(&self) -> &Recording {
        match self {
            Self::Game(it) => it.recording(),
            Self::Views(it) => it.recording(),
        }
    }

    pub fn time(&self) -> Duration {
        match self {
            Self::Game(it) => it.time(),
            Self::Views(it) => it.time(),
        }
    }

    pub fn step(&mut self) -> Result<bool, Error> {
        match self {
            Self::Game(it) => it.step(),
            Self::Views(it) => it.step(),
        }
    }

    pub fn approach(&mut self, time: Duration) -> bool {
        match self {
            Self::Game(it) => it.approach(time),
            Self::Views(it) => {
                it.seek(time);
                true
            }
        }
    }

    pub fn map(&self) -> &Arc<Map> {
        match self {
            Self::Game(it) => it.world().map(),
            Self::Views(it) => &it.game_view().map,
        }
    }

    /// How long the step that is shown took. A pilot's recording has one step for each tick.
    pub fn period(&self) -> Duration {
        match self {
            Self::Game(it) => it.period(),
            Self::Views(it) => it.period(),
        }
    }

    /// Those through whose eyes the game can be seen.
    pub fn witnesses(&self) -> Vec<Player> {
        match self {
            Self::Game(it) => it.players(),
            Self::Views(it) => {
                let GameView { players, me, .. } = it.game_view();
                Vec::from_iter(players.iter().find(|player| player.id == *me).cloned())
            }
        }
    }

    /// What one of the [witnesses](Self::witnesses) sees. A pilot's recording keeps its own viewport.
    pub fn game_view(&self, me: PilotId, viewport: Viewport) -> Option<GameView> {
        let playback = match self {
            Self::Game(it) => it,
            Self::Views(it) => return Some(it.game_view().clone()),
        };
        let (world, mut players) = (playback.world(), playback.players());
        let mine = world.standing(me)?.alliance;
        for standing in players.iter_mut().map(|player| &mut player.standing) {
            standing.allied = mine.is_some() && standing.alliance == mine;
        }
        let teams = Team::all().filter(|&team| players.iter().any(|it| it.team == Some(team)));
        Some(GameView {
            map: Arc::clone(world.map()),
            tick_rate: world.rules().ticks_per_second(),
            limited_lives: world.rules().limited_lives,
            me,
            team_scores: teams.map(|team| (team, world.team_score(team))).collect(),
            players: Arc::new(players),
            view: world.view(me, viewport)?,
            messages: playback.messages().to_vec(),
            awards: playback.awards(me).cloned().collect(),
        })
    }
}
