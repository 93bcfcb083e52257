//! From one tick of a game to its picture.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;
use xpilot_formats::Map;
use xpilot_formats::map::Team;
use xpilot_pilot::{
    Award, Death, GameView, Looks, Message, Meter, PilotId, Player, Results, View, Watching,
};

use crate::art::Catalogue;
use crate::hud::{Instruments, help};
use crate::pen::Pen;
use crate::world::{Effects, MapChunks, VisibleArea, WorldLayer};
use crate::{Colour, Frame, Guide, Layout, Picture, Shape};

/// All that a pilot knows at one tick.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Situation<'a> {
    pub view: &'a View,
    /// For a spectator, the pilot who is followed.
    pub me: PilotId,
    pub watching: Option<&'a Watching>,
    pub players: &'a [Player],
    pub team_scores: &'a [(Team, f32)],
    pub limited_lives: bool,
    /// How many a race has.
    pub laps: Option<u16>,
    /// The latest of each, however old.
    pub results: Option<&'a Results>,
    pub death: Option<&'a Death>,
    /// Ticks in a second.
    pub fps: u32,
    /// Oldest first, as are the awards.
    pub messages: &'a [Message],
    pub awards: &'a [Award],
    pub guide: Guide<'a>,
    /// A ship that has none keeps its heading through the tick.
    pub turns: &'a [Turn],
    pub looks: Looks,
    /// The hour and the minute, for the clock.
    pub time_of_day: Option<(u8, u8)>,
    /// Whether the pilot is recording what they see.
    pub is_recording: bool,
    pub is_muted: bool,
    /// The readings of these two meters, if they are to be shown. The loss is a share.
    pub ping: Option<Duration>,
    pub loss: Option<f32>,
    pub show_messages: bool,
    /// Whether the HUD lists the items on board.
    pub show_items: bool,
    /// Whether the score list gives `nick=user@host` in place of the figures.
    pub show_logins: bool,
}

impl<'a> Situation<'a> {
    pub fn new(view: &'a View, me: PilotId, players: &'a [Player]) -> Self {
        Self {
            view,
            me,
            players,
            team_scores: &[],
            limited_lives: false,
            watching: None,
            laps: None,
            results: None,
            death: None,
            fps: 14,
            messages: &[],
            awards: &[],
            guide: Guide::default(),
            turns: &[],
            looks: Looks::default(),
            time_of_day: None,
            is_recording: false,
            is_muted: false,
            ping: None,
            loss: None,
            show_messages: true,
            show_items: true,
            show_logins: false,
        }
    }

    pub fn of(game: &'a GameView) -> Self {
        Self {
            team_scores: &game.team_scores,
            limited_lives: game.limited_lives,
            fps: game.tick_rate.round() as u32,
            messages: &game.messages,
            awards: &game.awards,
            ..Self::new(&game.view, game.me, &game.players)
        }
    }

    pub(crate) fn player(&self, id: PilotId) -> Option<&'a Player> {
        self.players.iter().find(|player| player.id == id)
    }

    pub(crate) fn is_my_team(&self, team: Option<Team>) -> bool {
        team.is_some() && self.player(self.me).is_some_and(|me| me.team == team)
    }

    /// The colour of what a team owns.
    pub(crate) fn side(&self, team: Option<Team>) -> Colour {
        if self.is_my_team(team) {
            Colour::FRIEND
        } else {
            Colour::RED
        }
    }

    /// A racer's count of laps goes one past the last.
    pub(crate) fn has_finished(&self, player: &Player) -> bool {
        self.laps.is_some_and(|laps| player.standing.lap > laps)
    }

    /// A team mate or an ally.
    pub(crate) fn is_friend(&self, player: &Player) -> bool {
        player.standing.allied || self.is_my_team(player.team)
    }

    /// Whose view a pilot who is out of play has been given. That ship is at its very centre.
    pub(crate) fn watched(&self) -> Option<&'a Player> {
        let view = self.view;
        let mut ships = view.ships.iter();
        let ship = ships.find(|ship| ship.position.distance(view.centre) < 2.0)?;
        self.player(ship.pilot)
            .filter(|_| view.hud.game_over || view.hud.paused)
    }

    /// The ticks left, if it is running.
    pub(crate) fn countdown(&self, meter: Meter) -> Option<u16> {
        let mut countdowns = self.view.hud.countdowns.iter();
        Some(
            countdowns
                .find(|it| it.meter == meter && it.ticks_left > 0)?
                .ticks_left,
        )
    }

    /// Rounded up.
    pub(crate) fn seconds(&self, ticks: u16) -> u32 {
        u32::from(ticks).div_ceil(self.fps.max(1))
    }

    /// The opacity of something that throbs once a second, whatever the game's rate.
    pub(crate) fn throb(&self) -> f32 {
        let fps = self.fps.max(1);
        let share = (self.view.tick % fps) as f32 / fps as f32;
        0.5 + (share - 0.5).abs()
    }

    /// The time in ticks, with the steps of this one, for what turns or crawls. It starts again
    /// from 0 when all those are back where they began.
    pub(crate) fn ticks(&self) -> f32 {
        (self.view.tick % 384) as f32 + self.view.step.span()[0]
    }

    /// Ticks since something arrived.
    pub(crate) fn age(&self, tick: u32) -> u32 {
        self.view.tick.saturating_sub(tick)
    }
}

/// How a ship's heading is drawn between two ticks, in steps to the left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    pub pilot: PilotId,
    /// From the view's heading, at the start of the tick.
    pub offset: f32,
    /// In a tick.
    pub rate: f32,
}

impl Turn {
    /// For a recording: through a step, each ship turns from its last heading to its new one.
    pub fn between(before: &View, view: &View) -> Vec<Self> {
        let follows = view.steps() == before.steps() + 1;
        let turn = |ship: &xpilot_pilot::view::Ship| {
            let was = before.ships.iter().find(|it| it.pilot == ship.pilot)?;
            let turned = was.heading.turn_to(ship.heading) as f32;
            follows.then_some(Self {
                pilot: ship.pilot,
                offset: -turned,
                rate: turned / view.step.pace().share(),
            })
        };
        view.ships.iter().filter_map(turn).collect()
    }
}

/// The picture of a game on one map.
pub struct Scene {
    map: Arc<Map>,
    catalogue: Catalogue,
    chunks: MapChunks,
    effects: Effects,
    instruments: Instruments,
    frame: Frame,
}

impl Scene {
    /// This is cheap: nothing is drawn until it is seen.
    pub fn new(map: Arc<Map>) -> Self {
        Self {
            map,
            catalogue: Catalogue::default(),
            chunks: MapChunks::default(),
            effects: Effects::default(),
            instruments: Instruments::default(),
            frame: Frame::default(),
        }
    }

    pub fn map(&self) -> &Arc<Map> {
        &self.map
    }

    /// The list only grows, so a remote back end needs just the shapes beyond those that it has.
    pub fn shapes(&self) -> &[Shape] {
        self.catalogue.shapes()
    }

    /// What was last drawn.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// What was last drawn, for a canvas of the size that its layout had.
    pub fn into_picture(self, size: Vec2) -> Picture {
        Picture::of_frame(size, self.catalogue, self.frame)
    }

    /// The same, as it is `t` ticks later, from a scene that goes on.
    pub fn picture(&self, size: Vec2, t: f32) -> Picture {
        let mut frame = self.frame.clone();
        frame.world.carry_on(t);
        frame.hud.carry_on(t);
        Picture::of_frame(size, Catalogue::of(self.shapes()), frame)
    }

    /// Replaces the frame.
    pub fn draw(&mut self, situation: &Situation, layout: &Layout) {
        let Frame {
            world,
            hud,
            own_ship,
        } = &mut self.frame;
        let view = situation.view;

        hud.restart(Vec2::ZERO, Vec2::ZERO, layout.scale);
        let pen = Pen {
            catalogue: &mut self.catalogue,
            layer: hud,
        };
        let taken = self.instruments.draw(pen, &self.map, situation, layout);
        let pen = Pen {
            catalogue: &mut self.catalogue,
            layer: hud,
        };
        help::draw(pen, &situation.guide, layout);

        let magnification = layout.magnification(view.size);
        let zoom = layout.scale * magnification;
        let middle = layout.view.centre();
        self.effects.watch(&self.map, situation);
        let (shake, shaking) = self.effects.shake(situation);
        let origin = middle * layout.scale - (view.centre - shake) * zoom;
        world.restart(origin, (shaking - view.velocity) * zoom, zoom);
        let mut world = WorldLayer {
            pen: Pen {
                catalogue: &mut self.catalogue,
                layer: world,
            },
            map: &self.map,
            situation,
            visible: VisibleArea::new(self.map.extent(), view, layout.view.size() / magnification),
            labels: Default::default(),
        };
        for mut rect in taken {
            rect.min = view.centre + (rect.min - middle) / magnification;
            rect.max = view.centre + (rect.max - middle) / magnification;
            world.labels.keep_clear(rect);
        }
        *own_ship =
            (world.draw(&mut self.chunks, &self.effects)).filter(|_| situation.watching.is_none());
    }
}
