//! Finding the sounds in successive views. The protocol need carry none, so any server will do.

mod foreseen;
mod others;
mod own;

use glam::Vec2;
use xpilot_client::{Forecast, Game};
use xpilot_formats::Map;
use xpilot_pilot::{Award, Message, PilotId, View};

use self::foreseen::Foreseen;
use super::{Cue, Sound};

/// Across a longer gap in the ticks, a difference could have any cause.
const LONGEST_GAP: u32 = 4;
/// In pixels: where a sound has half its volume, and where it is farthest to the side.
const HALF_VOLUME: f32 = 220.0;
const FULL_PAN: f32 = 450.0;
/// More of one sound in a tick would be louder and say no more.
const MOST_ALIKE: usize = 2;

/// Gathers the cues for one pilot on one map.
#[derive(Debug, Default)]
pub struct Ears {
    cues: Vec<Cue>,
    /// The loops that the last tick had.
    loops: Vec<Sound>,
    award: Option<Award>,
    /// The view that was last listened to, once later steps of its tick have come.
    heard: Option<View>,
    foreseen: Foreseen,
    /// For what no view shows. These wait until they are taken.
    chime: Option<Sound>,
}

impl Ears {
    /// `last` is the game that came before, on the same map.
    pub(crate) fn listen(&mut self, last: &Game, game: &Game) {
        self.hear_views(&last.view, &game.view, &game.map, game.me, game.fps);
        // These come on the reliable stream, also between ticks.
        let count = game.message_count.saturating_sub(last.message_count);
        self.hear_news(game.awards.last(), game.messages.iter().rev().take(count));
    }

    /// A new map counts its steps anew.
    pub(crate) fn change_map(&mut self) {
        (self.heard, self.foreseen) = Default::default();
    }

    /// Makes the pilot's own thrust, shots and bounces sound as soon as they are drawn.
    pub(crate) fn foresee(&mut self, forecast: &Forecast) {
        self.foreseen.hear(forecast);
    }

    /// It listens once a tick, however many views that has. A new tick replaces the cues that have
    /// not been taken.
    pub fn hear_views(&mut self, before: &View, now: &View, map: &Map, me: PilotId, fps: u16) {
        if before.tick == now.tick {
            if before.step != now.step {
                self.heard.get_or_insert_with(|| before.clone());
            }
            return;
        }
        let heard = self.heard.take().filter(|it| it.tick == before.tick);
        let before = heard.as_ref().unwrap_or(before);
        let mut change = Change::new(before, now, map, me, fps);
        change.sounded = self.foreseen.between(before, now);
        change.thrusting = self.foreseen.thrusting.take().unwrap_or(now.hud.thrusting);
        self.cues = change.cues();
        let loops = self
            .cues
            .iter()
            .map(|cue| cue.sound)
            .filter(|it| it.is_loop());
        for sound in std::mem::replace(&mut self.loops, loops.collect()) {
            if !self.loops.contains(&sound) {
                let volume = 0.0;
                self.cues.push(Cue {
                    volume,
                    ..sound.into()
                });
            }
        }
    }

    /// The pilot's latest award, which sounds only once, and the messages that are new.
    pub fn hear_news<'a>(
        &mut self,
        award: Option<&Award>,
        mut new: impl Iterator<Item = &'a Message>,
    ) {
        if let Some(award) = award.filter(|&it| Some(it) != self.award.as_ref()) {
            self.award = Some(award.clone());
            if award.points != 0.0 {
                let sound = if award.points > 0.0 {
                    Sound::Score
                } else {
                    Sound::Loss
                };
                self.cues.push(sound.into());
            }
        }
        // What a server says in its own name ends in `*]`.
        if new.any(|message| message.is_talk() && !message.text.ends_with("*]")) {
            self.cues.push(Sound::Talk.into());
        }
    }

    pub(crate) fn chime(&mut self, sound: Sound) {
        self.chime = Some(sound);
    }

    pub fn take_cues(&mut self) -> Vec<Cue> {
        self.cues.extend(self.chime.take().map(Cue::from));
        self.cues.append(&mut self.foreseen.cues);
        std::mem::take(&mut self.cues)
    }
}

/// Two views, and what has been heard between them.
struct Change<'a> {
    before: &'a View,
    now: &'a View,
    map: &'a Map,
    me: PilotId,
    fps: u16,
    ticks: f32,
    /// The sounds of the pilot's own ship that have been played ahead of the views.
    sounded: Vec<Sound>,
    thrusting: bool,
    cues: Vec<Cue>,
}

impl<'a> Change<'a> {
    fn new(before: &'a View, now: &'a View, map: &'a Map, me: PilotId, fps: u16) -> Self {
        Self {
            before,
            now,
            map,
            me,
            fps: fps.max(1),
            ticks: now.steps().wrapping_sub(before.steps()) as f32 * now.step.pace().share(),
            sounded: Vec::new(),
            thrusting: now.hud.thrusting,
            cues: Vec::new(),
        }
    }

    fn cues(mut self) -> Vec<Cue> {
        self.engines();
        if self.ticks <= LONGEST_GAP as f32 && self.before.blinded == 0 && self.now.blinded == 0 {
            let jumped = self.distance(
                self.later(self.before.centre, self.before.velocity),
                self.now.centre,
            ) > 150.0;
            self.explosions();
            if !jumped {
                self.weapons();
            }
            self.own_ship(jumped);
        }
        self.cues
    }

    fn distance(&self, from: Vec2, to: Vec2) -> f32 {
        self.map.extent().offset(from, to).length()
    }

    /// Where something that was seen before should be now.
    fn later(&self, position: Vec2, velocity: Vec2) -> Vec2 {
        position + velocity * self.ticks
    }

    fn has(&self, sound: Sound) -> bool {
        self.cues.iter().any(|cue| cue.sound == sound)
    }

    fn hear(&mut self, sound: Sound) {
        self.cues.push(sound.into());
    }

    /// Of one sound, the nearest are kept.
    fn hear_at(&mut self, sound: Sound, places: impl IntoIterator<Item = Vec2>) {
        let offset = |place| self.map.extent().offset(self.now.centre, place);
        let mut offsets: Vec<_> = places.into_iter().map(offset).collect();
        offsets.sort_by(|one, other| one.length().total_cmp(&other.length()));
        self.cues
            .extend(offsets.iter().take(MOST_ALIKE).map(|offset| Cue {
                sound,
                volume: HALF_VOLUME / (HALF_VOLUME + offset.length()),
                pan: (offset.x / FULL_PAN).clamp(-0.9, 0.9),
            }));
    }
}

#[cfg(test)]
mod tests;
