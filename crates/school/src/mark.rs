//! The place that an exercise is about just now.

use glam::Vec2;
use xpilot_formats::map::Site;
use xpilot_goals::Goal;
use xpilot_motion::clicks::to_pixels;
use xpilot_pilot::{PilotId, View};
use xpilot_sim::{ObjectClass, World};

use crate::{Exercise, Supply};

/// In pixels: the ring round a pack, and how near its home a ball counts as being there.
const SMALL_RADIUS: f32 = 35.0;

/// Where to go, or to point. Its place and radius are in the map's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub kind: MarkKind,
    pub place: Vec2,
    pub radius: f32,
    /// From 0 to 1: how much of the time for which the goal must be held has passed.
    pub held: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    /// To fly into.
    Ring,
    /// To land on. Its place is the middle of a ship that has landed, and its radius half its width.
    Pad,
    /// To point or to shoot at.
    Cross,
}

impl Mark {
    fn new(kind: MarkKind, place: Vec2, radius: f32) -> Self {
        Self {
            kind,
            place,
            radius,
            held: 0.0,
        }
    }

    pub(crate) fn of_supply(supply: Supply, world: &World, view: &View) -> Self {
        // Exhaust can push a pack away from where it was put.
        let packs = (world.objects()).filter(|it| it.class == ObjectClass::Pack(supply.item));
        let place = nearest(packs.map(|it| it.position), world, view).unwrap_or(supply.place);
        Self::new(MarkKind::Ring, place, SMALL_RADIUS)
    }

    pub(crate) fn of_goal(
        exercise: &Exercise,
        world: &World,
        me: PilotId,
        view: &View,
    ) -> Option<Self> {
        let (map, team) = (world.map(), world.team(me));
        let place_of = |site: &Site| to_pixels(site.position);
        let mut own_treasures = (map.treasures().iter())
            .filter(|it| team.is_some() && it.team == team)
            .map(place_of);
        let tows = world.ship_state(me).is_some_and(|ship| ship.ball.is_some());
        let (kind, found) = match exercise.goal {
            Goal::Land { place, .. } => (MarkKind::Pad, Some(place)),
            Goal::Face { place } => (MarkKind::Cross, Some(place)),
            // The first and not the nearest, so that the mark stays put as the ship drifts.
            Goal::Destroy(_) => {
                let standing = view.targets.iter().filter(|it| it.standing);
                let mut sites = standing.map(|it| &map.targets()[usize::from(it.index)]);
                (
                    MarkKind::Cross,
                    sites.find(|it| it.team != team).map(place_of),
                )
            }
            Goal::ShootDown(_) => {
                let foes = world.pilots().filter(|&id| id != me);
                let places = foes.filter_map(|id| Some(world.placement(id)?.position));
                (MarkKind::Cross, nearest(places, world, view))
            }
            Goal::Cash(_) if tows => (MarkKind::Ring, own_treasures.next()),
            Goal::Tow | Goal::Cash(_) => {
                let is_loot = |&ball: &Vec2| {
                    own_treasures
                        .clone()
                        .all(|it| it.distance(ball) > SMALL_RADIUS)
                };
                let ball = nearest(world.balls().filter(is_loot), world, view)?;
                return Some(Self::new(
                    MarkKind::Ring,
                    ball,
                    world.rules().ball_connector_length,
                ));
            }
            Goal::Finish => {
                let next = map.checkpoints().get(usize::from(view.hud.next_checkpoint));
                (MarkKind::Ring, next.map(place_of))
            }
            Goal::Refuel(_) => {
                let stations = map.fuel_stations().iter().map(place_of);
                (MarkKind::Ring, nearest(stations, world, view))
            }
            _ => (MarkKind::Ring, exercise.goal.place()),
        };
        Some(Self::new(kind, exercise.mark.or(found)?, exercise.radius))
    }
}

fn nearest(places: impl Iterator<Item = Vec2>, world: &World, view: &View) -> Option<Vec2> {
    places.min_by_key(|&place| world.map().extent().offset(view.centre, place).length() as u32)
}
