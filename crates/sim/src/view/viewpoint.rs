//! Where a pilot looks from, and what there is to look at.

use glam::{IVec2, Vec2};
use xpilot_formats::map::BLOCK;
use xpilot_motion::{Body, clicks};
use xpilot_pilot::{Step, Viewport};

use super::index::{Index, LazyIndex};
use crate::pilots::lock;
use crate::plot::{Plot, PlotArea};
use crate::ruleset::Ruleset;
use crate::stage::Stage;
use crate::state::{Bench, Pilot, Pilots, Presence, Seat, WorldState};

/// The rectangle around the pilot through whose eyes the world is seen.
pub(crate) struct Viewpoint<'a> {
    pub(super) stage: &'a Stage,
    pub(super) rules: &'a Ruleset,
    pub(super) state: &'a WorldState,
    pub(super) pilots: &'a Pilots,
    pub(super) index: &'a Index,
    pub(super) tick: u32,
    pub(super) step: Step,
    /// The pilot whose view it is, and the one that it follows.
    pub(super) viewer: &'a Pilot,
    pub(super) eyes: &'a Pilot,
    pub(super) seat: Seat,
    is_public: bool,
    pub(super) viewport: Viewport,
    pub(super) centre: Vec2,
    pub(super) area: PlotArea,
    half: Vec2,
    /// The pixels after which the world repeats.
    period: Vec2,
}

/// Whom a view is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Onlooker {
    /// The pilot. One who is out of play looks through the ship that it has locked, if it `may_spy`
    /// or that is a friend's.
    Pilot { may_spy: bool },
    /// Anyone at all, who may be the pilot's foe, and so must not learn what a cloak hides.
    Spectator,
}

impl<'a> Viewpoint<'a> {
    pub(crate) fn new(
        (stage, rules, state): (&'a Stage, &'a Ruleset, &'a WorldState),
        index: &'a LazyIndex,
        own: Seat,
        viewport: Viewport,
        onlooker: Onlooker,
    ) -> Self {
        let (pilots, (tick, step)) = (&state.entities.pilots, state.time(rules.pace));
        let viewer = &pilots[own];
        let is_public = onlooker == Onlooker::Spectator;
        let may_spy = onlooker == Onlooker::Pilot { may_spy: true };
        let may_follow = |&other: &Seat| match (viewer.presence, viewer.bench) {
            _ if is_public => false,
            (Presence::Paused { .. }, _) => {
                may_spy || rules.are_friends(viewer.team, pilots[other].team)
            }
            // A pilot sees its own last ship go.
            (_, None) | (Presence::Returning { ticks_left: 1.. }, Some(Bench::Dead)) => false,
            _ => lock::may_lock(rules, pilots, own, other),
        };
        let seat = pilots.locked_by(own).filter(may_follow).unwrap_or(own);
        let (eyes, half) = (&pilots[seat], viewport.size.as_vec2() / 2.0);
        Self {
            stage,
            rules,
            state,
            pilots,
            index: index.get(stage, rules, &state.entities),
            tick,
            step,
            viewer,
            eyes,
            seat,
            is_public,
            viewport,
            centre: eyes.body().exact(),
            area: (stage.stations).area(eyes.body().position, half, viewport.sparks),
            half,
            period: match stage.extent().wraps() {
                true => stage.extent().size().as_vec2(),
                false => Vec2::INFINITY,
            },
        }
    }

    /// Whether a cloak keeps that ship from this view, though the followed pilot may see it.
    #[inline]
    pub(super) fn is_secret(&self, other: Seat) -> bool {
        self.is_public && self.pilots[other].ship.cloak
    }

    /// Whether the followed pilot's alliance is a secret from the onlooker.
    #[inline]
    pub(super) fn hides_allies(&self) -> bool {
        self.is_public && self.eyes.alliance.is_some() && !self.rules.announce_alliances
    }

    #[inline]
    pub(super) fn holds(&self, position: Vec2) -> bool {
        self.is_within(self.half, position)
    }

    #[inline]
    fn is_within(&self, half: Vec2, position: Vec2) -> bool {
        let gap = (position - self.centre).abs();
        gap.min((self.period - gap).abs()).cmplt(half).all()
    }

    pub(super) fn gap_to(&self, body: &Body) -> Vec2 {
        self.eyes.body().offset_to(body, self.stage.extent())
    }

    /// A number from 0 up to 1 that changes with each tick and each `thing`, for what flickers.
    pub(super) fn flicker(&self, thing: usize) -> f32 {
        let mixed =
            (self.tick ^ (thing as u32).wrapping_mul(0x85eb_ca6b)).wrapping_mul(0x9e37_79b9);
        ((mixed ^ mixed >> 15).wrapping_mul(0xc2b2_ae35) >> 8) as f32 / (1 << 24) as f32
    }

    /// The indices of the fixtures that show, even in part.
    pub(super) fn fixtures<T>(
        &self,
        plot: &'a Plot,
        list: &'a [T],
        position: impl Fn(&T) -> IVec2,
    ) -> impl Iterator<Item = usize> {
        let half = self.half + BLOCK as f32;
        let near = plot.sift(list, plot.area(self.eyes.body().position, half, 0));
        near.filter_map(move |(index, it)| {
            self.is_within(half, clicks::to_pixels(position(it)))
                .then_some(index)
        })
    }

    /// The things that show, with their indices.
    pub(super) fn among<T>(
        &self,
        plot: &'a Plot,
        list: &'a [T],
        body: impl Fn(&T) -> &Body,
    ) -> impl Iterator<Item = (usize, &'a T)> {
        (plot.sift(list, self.area)).filter(move |(_, it)| self.holds(body(it).exact()))
    }
}
