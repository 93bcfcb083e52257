//! What the pilot's own ship and instruments sound like.

use xpilot_formats::map::Mode;
use xpilot_pilot::view::BeamKind;
use xpilot_pilot::{Hud, Item, Meter, View};

use super::{Change, Cue, Sound};
use crate::coach::LOW_FUEL;

/// In pixels a tick: a change of velocity that gravity does not explain, and one at full volume.
const SOFT_BOUNCE: f32 = 3.0;
const HARD_BOUNCE: f32 = 20.0;
/// More than a station gives in a few ticks.
const FUEL_PACK: u16 = 100;

/// For a change of velocity in so many ticks, unless gravity may explain it.
pub(super) fn bounce_cue(push: f32, ticks: f32) -> Option<Cue> {
    (push > SOFT_BOUNCE * ticks).then(|| Cue {
        volume: (push / HARD_BOUNCE).min(1.0),
        ..Sound::Bounce.into()
    })
}

impl Change<'_> {
    pub(super) fn engines(&mut self) {
        let now = self.now;
        if !now.hud.flying {
            return;
        }
        if self.thrusting {
            self.hear(Sound::Thrust);
        }
        let mut hoses = now.beams.iter().filter(|it| it.kind == BeamKind::Refuel);
        if hoses.any(|it| {
            self.distance(it.from, now.centre)
                .min(self.distance(it.to, now.centre))
                < 4.0
        }) {
            self.hear(Sound::Refuel);
        }
    }

    pub(super) fn own_ship(&mut self, jumped: bool) {
        let (before, now) = (&self.before.hud, &self.now.hud);
        if self.countdown(now).is_some() && self.countdown(now) != self.countdown(before) {
            self.hear(Sound::Count);
        }
        if !now.flying || now.paused || now.game_over {
            return;
        }
        if !before.flying || jumped {
            return self.hear(Sound::Warp);
        }
        self.bounce();
        let tows = |view: &View| view.balls.iter().any(|ball| ball.towed_by == Some(self.me));
        if now
            .items
            .held()
            .any(|(item, count)| count > before.items[item])
            || now.fuel.saturating_sub(before.fuel) > FUEL_PACK
            || tows(self.now) && !tows(self.before)
        {
            self.hear(Sound::Pickup);
        }
        if now.items[Item::Mine] < before.items[Item::Mine] {
            self.hear(Sound::Mine);
        }
        if now.fuel < LOW_FUEL && before.fuel >= LOW_FUEL {
            self.hear(Sound::LowFuel);
        }
        if self.map.mode() == Mode::Race && now.next_checkpoint != before.next_checkpoint {
            self.hear(Sound::Checkpoint);
        }
    }

    /// The seconds that a sign shows.
    fn countdown(&self, hud: &Hud) -> Option<u16> {
        let mut running = hud.countdowns.iter().filter(|it| it.ticks_left > 0);
        let shown = running.find(|it| matches!(it.meter, Meter::RoundDelay | Meter::SelfDestruct));
        shown.map(|it| it.ticks_left.div_ceil(self.fps))
    }

    /// A push against the ship's motion that is not its engine's.
    fn bounce(&mut self) {
        let (before, now) = (self.before, self.now);
        let push = now.velocity - before.velocity;
        let ahead = push.normalize_or_zero().dot(now.hud.heading.unit());
        let by_engine = (now.hud.thrusting || before.hud.thrusting) && ahead > 0.7;
        let is_explained =
            by_engine || self.has(Sound::Hit) || self.sounded.contains(&Sound::Bounce);
        if push.dot(before.velocity) < 0.0 && !is_explained {
            self.cues.extend(bounce_cue(push.length(), self.ticks));
        }
    }
}
