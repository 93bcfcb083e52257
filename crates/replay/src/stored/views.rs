//! What a block of a pilot's recording holds: one [`SeenMap`] if it has no ticks, and otherwise a
//! [`StoredFrame`] for each tick. As in the rest of this module, **these types are the format**.

use std::sync::Arc;

use glam::IVec2;
use serde::{Deserialize, Serialize};
use xpilot_formats::map::{Mode, Team, Terrain};
use xpilot_formats::{Map, printable};
use xpilot_pilot::view::{Cannon, Restyled, Station, Target};
use xpilot_pilot::{Award, GameView, Message, PilotId, Player, Status, View};
use xpilot_wire::{Dialect, Downlink, Extensions, FrameWriter, MAX_DATAGRAM, Version};

use super::order::shape;
use super::polygons::StoredPolygons;
use super::tiles::Tiles;
use super::{StoredTerrain, clipped, team};

/// A mode goes by its place in this list.
const MODES: [Mode; 3] = [Mode::FreeForAll, Mode::Teams, Mode::Race];
/// As many as a client keeps.
const MAX_PLAYERS: usize = 4096;
/// Of messages, and of awards.
const MAX_NEWS: usize = 64;

/// Part of the format, so it must not grow with the protocol.
fn dialect(map: &Map) -> Dialect {
    let extensions = Extensions::UTF8 | Extensions::MOTION | Extensions::WIDE_VIEW;
    let version = match map.terrain() {
        Terrain::Blocks(_) => Version(0x4501),
        Terrain::Polygons(_) => Version(0x4f15),
    };
    Dialect::new(version, Some(extensions))
}

/// A map, as a client knows it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SeenMap {
    name: String,
    mode: u8,
    terrain: SeenTerrain,
}

#[derive(Debug, Serialize, Deserialize)]
enum SeenTerrain {
    Blocks(Tiles),
    Polygons(StoredPolygons),
}

impl SeenMap {
    pub(crate) fn store(map: &Map) -> Result<Self, String> {
        let mode = MODES.iter().position(|&it| it == map.mode());
        Ok(Self {
            name: clipped(map.name()),
            mode: mode.ok_or("the map's mode is unknown")? as u8,
            terrain: match map.terrain() {
                Terrain::Blocks(grid) => SeenTerrain::Blocks(Tiles::store(grid)?),
                Terrain::Polygons(it) => SeenTerrain::Polygons(StoredPolygons::store(it)),
            },
        })
    }

    pub(crate) fn restore(&self) -> Result<Map, String> {
        let mode = MODES.get(usize::from(self.mode));
        let terrain: &dyn StoredTerrain = match &self.terrain {
            SeenTerrain::Blocks(tiles) => tiles,
            SeenTerrain::Polygons(polygons) => polygons,
        };
        terrain.restore(
            tidy(&self.name),
            String::new(),
            *mode.ok_or("the map's mode is unknown")?,
        )
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct StoredFrame {
    /// Each of these two is left out while it is the same as in the block's last frame.
    pub(crate) score_list: Option<ScoreList>,
    pub(crate) news: Option<StoredNews>,
    /// The view as the protocol sends it, without the rest of these fields. The protocol would
    /// leave those out, or send only their changes.
    datagram: Vec<u8>,
    blinded: u8,
    friends: Vec<u16>,
    /// Each begins with its index. Then come the fuel; whether it stands; and that and its strength.
    stations: Vec<(u16, u16)>,
    cannons: Vec<(u16, bool)>,
    targets: Vec<(u16, bool, u16)>,
    /// Each polygon that is not in its own style, and the style that it has.
    restyled: Vec<(u16, u8)>,
}

impl StoredFrame {
    /// It has neither a score list nor news yet.
    pub(crate) fn store(view: &View, map: &Map) -> Self {
        let (mut rest, mut datagram) = (view.clone(), Vec::new());
        let friends = view.ships.iter().filter(|ship| ship.friend);
        let mut frame = Self {
            score_list: None,
            news: None,
            datagram: Vec::new(),
            blinded: std::mem::take(&mut rest.blinded),
            friends: friends.map(|ship| ship.pilot.0).collect(),
            stations: rest
                .stations
                .drain(..)
                .map(|it| (it.index, it.fuel))
                .collect(),
            cannons: rest
                .cannons
                .drain(..)
                .map(|it| (it.index, it.standing))
                .collect(),
            targets: rest
                .targets
                .drain(..)
                .map(|it| (it.index, it.standing, it.strength))
                .collect(),
            restyled: Vec::from_iter(rest.restyled.drain(..).map(|it| (it.polygon, it.style))),
        };
        FrameWriter::new(dialect(map), map).write(&mut datagram, &rest, 0, None);
        frame.datagram = datagram;
        frame
    }

    /// Brings the game view of the last tick up to this one.
    pub(crate) fn restore(self, game_view: &mut GameView) -> Result<(), String> {
        if self.datagram.len() > MAX_DATAGRAM || self.friends.len() > MAX_PLAYERS {
            return Err("a frame is too large".into());
        }
        let map = &game_view.map;
        let mut view = match Downlink::read(&self.datagram, dialect(map), Some(map.extent())) {
            Ok(Downlink::Frame(frame, None)) => frame.view,
            _ => return Err("a frame cannot be read".into()),
        };
        view.blinded = self.blinded;
        for ship in &mut view.ships {
            ship.friend = self.friends.contains(&ship.pilot.0);
        }
        view.stations = things(self.stations, map.fuel_stations().len(), |(index, fuel)| {
            (
                index,
                Station {
                    index,
                    fuel: fuel.min(Station::FULL),
                },
            )
        })?;
        view.cannons = things(self.cannons, map.cannons().len(), |(index, standing)| {
            (index, Cannon { index, standing })
        })?;
        view.targets = things(
            self.targets,
            map.targets().len(),
            |(index, standing, strength)| {
                (
                    index,
                    Target {
                        index,
                        standing,
                        strength: strength.min(Target::INTACT),
                    },
                )
            },
        )?;
        let (polygons, styles) =
            (map.polygons()).map_or((0, 0), |it| (it.polygons.len(), it.styles.fills.len()));
        view.restyled = things(self.restyled, polygons, |(polygon, style)| {
            (polygon, Restyled { polygon, style })
        })?;
        let is_known = |style: u8| usize::from(style) < styles;
        view.restyled.retain(|it| is_known(it.style));
        for ball in &mut view.balls {
            ball.style = ball.style.filter(|&style| is_known(style));
        }
        game_view.view = view;
        self.score_list
            .map_or(Ok(()), |score_list| score_list.restore(game_view))?;
        self.news.map_or(Ok(()), |news| news.restore(game_view))
    }
}

/// `restore` gives each thing with its index, which must be under the map's `count` of them.
fn things<S, T>(
    stored: Vec<S>,
    count: usize,
    restore: impl Fn(S) -> (u16, T),
) -> Result<Vec<T>, &'static str> {
    let fits = stored.len() <= count;
    let things = stored.into_iter().map(restore);
    let things = things.map(|(index, thing)| (fits && usize::from(index) < count).then_some(thing));
    things
        .collect::<Option<_>>()
        .ok_or("a frame shows something that is not on the map")
}

/// The score list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScoreList {
    me: u16,
    limited_lives: bool,
    rows: Vec<ScoreRow>,
    team_scores: Vec<(u8, f32)>,
}

/// It has no place for a user's name or a host's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ScoreRow {
    id: u16,
    nick: String,
    team: Option<u8>,
    /// As the protocol has it: every point spelled out, and neither name nor author.
    ship: String,
    /// The letter in the score list.
    status: char,
    score: f32,
    lives: i16,
    base: Option<u16>,
    alliance: Option<u8>,
    allied: bool,
    lap: u16,
    checkpoint: u8,
}

impl ScoreList {
    pub(crate) fn store(game_view: &GameView) -> Self {
        let row = |player @ Player { standing, .. }: &Player| ScoreRow {
            id: player.id.0,
            nick: clipped(&player.nick),
            team: player.team.map(Team::number),
            ship: player.ship.to_wire().concat(),
            status: standing.status.mark(),
            score: standing.score,
            lives: standing.lives,
            base: standing.base,
            alliance: standing.alliance,
            allied: standing.allied,
            lap: standing.lap,
            checkpoint: standing.checkpoint,
        };
        let team_scores = game_view.team_scores.iter();
        Self {
            me: game_view.me.0,
            limited_lives: game_view.limited_lives,
            rows: game_view
                .players
                .iter()
                .take(MAX_PLAYERS)
                .map(row)
                .collect(),
            team_scores: team_scores
                .map(|&(team, score)| (team.number(), score))
                .collect(),
        }
    }

    fn restore(self, game_view: &mut GameView) -> Result<(), String> {
        if self.rows.len() > MAX_PLAYERS || self.team_scores.len() > Team::COUNT {
            return Err("the score list is too long".into());
        }
        let bases = game_view.map.bases().len();
        // A block map has letters for 26, whichever of them it uses.
        let last_checkpoint = (game_view.map.checkpoints().len().clamp(26, 256) - 1) as u8;
        let player = |row: ScoreRow| {
            // A client shows the default ship for one that it cannot read, too.
            let ship = shape(&row.ship).unwrap_or_default();
            let mut player = Player::new(PilotId(row.id), tidy(&row.nick), team(row.team)?, ship);
            let it = &mut player.standing;
            it.status = Status::from_mark(row.status).ok_or("a pilot's status is unknown")?;
            it.base = row.base.filter(|&base| usize::from(base) < bases);
            (it.score, it.lives) = (row.score, row.lives);
            (it.alliance, it.allied) = (row.alliance, row.allied);
            (it.lap, it.checkpoint) = (row.lap, row.checkpoint.min(last_checkpoint));
            Ok::<_, String>(player)
        };
        let players: Result<_, _> = self.rows.into_iter().map(player).collect();
        game_view.players = Arc::new(players?);
        let scores = self.team_scores.into_iter();
        let scores = scores.map(|(team, score)| Some((Team::new(team)?, score)));
        game_view.team_scores = scores.collect::<Option<_>>().ok_or("a team is unknown")?;
        (game_view.me, game_view.limited_lives) = (PilotId(self.me), self.limited_lives);
        Ok(())
    }
}

/// Oldest first, and each after the tick at which it came.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredNews {
    messages: Vec<(u32, String)>,
    /// The points, the block and the label.
    awards: Vec<(u32, f32, (u16, u16), String)>,
}

impl StoredNews {
    pub(crate) fn store(messages: &[Message], awards: &[Award]) -> Self {
        let messages = messages[messages.len().saturating_sub(MAX_NEWS)..].iter();
        let awards = awards[awards.len().saturating_sub(MAX_NEWS)..].iter();
        let award = |it: &Award| {
            let cell = (it.cell.x as u16, it.cell.y as u16);
            (it.tick, it.points, cell, clipped(&it.label))
        };
        Self {
            messages: messages.map(|it| (it.tick, clipped(&it.text))).collect(),
            awards: awards.map(award).collect(),
        }
    }

    fn restore(self, game_view: &mut GameView) -> Result<(), String> {
        if self.messages.len().max(self.awards.len()) > MAX_NEWS {
            return Err("a frame has too many messages".into());
        }
        let message = |(tick, text): (_, String)| Message {
            text: tidy(&text),
            tick,
        };
        let award = |(tick, points, at, label): (_, _, _, String)| Award {
            points,
            cell: cell(at),
            label: tidy(&label),
            tick,
        };
        game_view.messages = self.messages.into_iter().map(message).collect();
        game_view.awards = self.awards.into_iter().map(award).collect();
        Ok(())
    }
}

fn cell((x, y): (u16, u16)) -> IVec2 {
    IVec2::new(x.into(), y.into())
}

/// A recording may come from anyone.
fn tidy(text: &str) -> String {
    printable(&clipped(text))
}
