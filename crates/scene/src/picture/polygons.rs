//! Pictures of a polygon map.

use glam::Vec2;
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Mode, Polygons, Team, ThingKind};

use super::flat::SPECK;
use super::{Camera, Picture};
use crate::art::Art;
use crate::art::polygons::{Look, PolygonArt};
use crate::places::in_pixels;
use crate::rect::Rect;
use crate::{Colour, Texture};

impl Picture {
    /// The map's polygons that the camera sees. With no `look`, each is in its own style.
    fn polygons(&mut self, map: &Polygons, camera: Camera, look: Option<Look>) {
        self.aim(camera);
        let seen = Rect::around(camera.centre, self.size / camera.zoom);
        let seen = seen.within(Rect::of_map(map.extent()));
        if seen.size().min_element() <= 0.0 {
            return;
        }
        let mut art = PolygonArt::new(map);
        for piece in art.pieces(map, seen) {
            let look = look.unwrap_or(Look::Styled(map.polygons[piece.polygon].style));
            let sketch = art.sketch(map, piece, look);
            if !sketch.is_blank() {
                let shape = self.scrap(sketch);
                self.world().place(shape, seen.min, Colour::WHITE);
            }
        }
    }

    /// With every thing on it, and also those that only their polygons show in a game.
    pub(super) fn polygon_map(&mut self, map: &Map, polygons: &Polygons, camera: Camera) {
        self.polygons(polygons, camera, None);
        let owner = |team: Option<_>| team.filter(|_| map.mode() == Mode::Teams);
        let mut checkpoints = 0..=u8::MAX;
        for thing in &polygons.things {
            let at = in_pixels(thing.position);
            match thing.kind {
                ThingKind::Base {
                    direction, team, ..
                } => self.base(at, direction, team),
                ThingKind::Ball { team, .. } => self.ball_at_home(at, owner(team)),
                ThingKind::Target { team } => self.team_digit(owner(team), at, 13.0),
                ThingKind::Cannon { .. } => {}
                ThingKind::Fuel { team } => self.fixture(Block::Fuel { team }, at),
                ThingKind::Wormhole(kind) if kind.is_entrance() => {
                    self.fixture(Block::Wormhole(kind), at);
                }
                ThingKind::Wormhole(_) => {
                    self.world().put(Art::WormholeExit, at, Colour::WHITE);
                }
                ThingKind::Checkpoint => {
                    if let Some(place) = checkpoints.next() {
                        self.fixture(Block::Checkpoint(place), at);
                    }
                }
                ThingKind::ItemConcentrator => self.fixture(Block::ItemConcentrator, at),
                ThingKind::AsteroidConcentrator => self.fixture(Block::AsteroidConcentrator, at),
                ThingKind::Gravity { kind, .. } => {
                    self.world().put(Art::Gravity(kind), at, Colour::WHITE);
                }
            }
        }
    }

    fn ball_at_home(&mut self, at: Vec2, team: Option<Team>) {
        let colour = team.map_or(Colour::WHITE, Colour::of_team);
        self.world().put(Art::BallHome, at, colour);
        self.world().put(Art::Ball, at, colour);
        self.team_digit(team, at, 11.0);
    }

    fn whole(map: &Polygons, size: Vec2, look: Option<Look>) -> Self {
        let pixels = map.size.as_vec2();
        let (centre, zoom) = (pixels / 2.0, (size / pixels).max_element());
        let mut picture = Self::new(size);
        picture.polygons(map, Camera { centre, zoom }, look);
        picture
    }

    /// What pilots look for is marked with a speck.
    pub(super) fn polygon_thumbnail(map: &Map, polygons: &Polygons, size: Vec2) -> Self {
        let mut picture = Self::whole(polygons, size, None);
        let colour = |team: Option<_>, neutral| team.map_or(neutral, Colour::of_team);
        let bases = (map.bases().iter()).map(|it| (it.position, colour(it.team, Colour::WHITE)));
        let balls = (map.treasures().iter()).map(|it| (it.position, colour(it.team, Colour::RED)));
        let checkpoints = (map.checkpoints().iter()).map(|it| (it.position, Colour::AMBER));
        for (position, colour) in bases.chain(balls).chain(checkpoints) {
            let at = (picture.frame.world).locate(in_pixels(position), Vec2::ZERO, 0.0);
            let speck = Rect::new((at - SPECK / 2.0).round(), Vec2::splat(SPECK));
            picture.overlay().fill(speck, colour);
        }
        picture
    }

    /// The radar's chart as an image, which costs a frame the same however much is on the map.
    pub(crate) fn radar_chart(map: &Polygons, size: Vec2) -> Option<Texture> {
        /// Many displays have two pixels to a unit.
        const DENSITY: f32 = 2.0;
        let pixels = Self::whole(map, size * DENSITY, Some(Look::Radar)).rasterise()?;
        Some(Texture { pixels, size })
    }
}
