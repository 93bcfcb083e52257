//! The sounds of the pilot's own doings, which come with the picture and not with the server's word.

use xpilot_client::{Forecast, OwnEvent};
use xpilot_pilot::View;

use super::{Cue, Sound, own};

#[derive(Debug, Default)]
pub(super) struct Foreseen {
    /// Whether the engine runs, if a picture has shown that since the last tick.
    pub(super) thrusting: Option<bool>,
    was_thrusting: bool,
    /// What has sounded lately, each with the number of its step.
    sounded: Vec<(u64, Sound)>,
    /// Up to this step the server's views have been listened to.
    heard_until: u64,
    pub(super) cues: Vec<Cue>,
}

impl Foreseen {
    pub(super) fn hear(&mut self, forecast: &Forecast) {
        let (view, thrusting) = (&forecast.view, forecast.view.hud.thrusting);
        self.thrusting = Some(thrusting);
        if std::mem::replace(&mut self.was_thrusting, thrusting) != thrusting {
            self.cues.push(Cue {
                volume: f32::from(u8::from(thrusting)),
                ..Sound::Thrust.into()
            });
        }
        // The next forecast may put the same event a step or two later.
        let tick = u64::from(view.step.pace().steps());
        (self.sounded).retain(|it| it.0.abs_diff(view.steps()) < 64 * tick);
        for &(step, event) in forecast.events.iter().filter(|it| it.0 > self.heard_until) {
            let cue = match event {
                OwnEvent::Volley => Some(Sound::Shot.into()),
                OwnEvent::Bounce(push) => own::bounce_cue(push, 1.0),
            };
            if let Some(cue) = cue
                && !(self.sounded.iter()).any(|it| it.1 == cue.sound && it.0.abs_diff(step) < tick)
            {
                self.sounded.push((step, cue.sound));
                self.cues.push(cue);
            }
        }
    }

    /// What has sounded already of that which happened between two views.
    pub(super) fn between(&mut self, before: &View, now: &View) -> Vec<Sound> {
        self.heard_until = now.steps();
        let tick = u64::from(now.step.pace().steps());
        let steps = (before.steps() + 2).saturating_sub(tick)..now.steps() + tick;
        let sounded = self.sounded.iter().filter(|it| steps.contains(&it.0));
        sounded.map(|it| it.1).collect()
    }
}
