//! What the pilot who is followed heard.

use std::sync::Arc;

use xpilot_cockpit::sound::{Cue, Ears};
use xpilot_formats::Map;
use xpilot_pilot::{GameView, Message, PilotId, View};

use super::playhead::Playhead;

/// Slower, the engine would stutter; faster, all would be one noise.
const SPEEDS: std::ops::RangeInclusive<f32> = 0.25..=2.0;

#[derive(Default)]
pub(super) struct Hearing {
    ears: Ears,
    /// Whose view came last, on which map, and after how many jumps of the playhead.
    last: Option<(PilotId, Arc<Map>, u32)>,
    latest_message: Option<Message>,
}

impl Hearing {
    /// Give it every view. Only one that follows from the last, in play, has sounds.
    pub(super) fn cues(&mut self, playhead: &Playhead, before: &View, now: &GameView) -> Vec<Cue> {
        let GameView {
            me, map, messages, ..
        } = now;
        let last = self.last.replace((*me, map.clone(), playhead.jumps));
        let follows = last.is_some_and(|(pilot, last_map, jumps)| {
            (pilot, jumps) == (*me, playhead.jumps) && Arc::ptr_eq(&last_map, map)
        });
        let is_heard = follows && playhead.is_playing() && !playhead.is_seeking;
        if is_heard {
            let fps = now.tick_rate.round() as u16;
            self.ears.hear_views(before, &now.view, map, *me, fps);
        }
        // Also while deaf, so that old news is not heard later.
        let heard = std::mem::replace(&mut self.latest_message, messages.last().cloned());
        let new = (messages.iter().rev()).take_while(|&it| Some(it) != heard.as_ref());
        self.ears.hear_news(now.awards.last(), new);

        let mut cues = self.ears.take_cues();
        cues.retain(|_| is_heard && SPEEDS.contains(&playhead.speed()));
        cues
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use xpilot_cockpit::sound::Sound;
    use xpilot_pilot::Viewport;
    use xpilot_replay::Replay;

    use super::super::playhead::{ViewerAction, tests};
    use super::*;

    /// In seven seconds, with `action` applied before each repaint.
    fn heard(
        mut playback: Replay,
        repaints_a_second: u32,
        action: Option<ViewerAction>,
    ) -> Vec<Sound> {
        let mut hearing = Hearing::default();
        let (mut playhead, mut before) = (Playhead::new(&mut playback), View::default());
        let repaint = |_| {
            action.into_iter().for_each(|action| playhead.apply(action));
            playhead.run(Duration::from_secs(1) / repaints_a_second, || true);
            let eyes = playhead.eyes(&playhead.playback.witnesses()).unwrap().id;
            let now = playhead
                .playback
                .game_view(eyes, Viewport::default())
                .unwrap();
            let last = std::mem::replace(&mut before, now.view.clone());
            hearing.cues(&playhead, &last, &now)
        };
        (0..7 * repaints_a_second)
            .flat_map(repaint)
            .map(|cue| cue.sound)
            .collect()
    }

    #[test]
    fn a_fine_pace_is_heard_once_a_tick_however_fast_the_display_is() {
        for repaints in [30, 56, 144] {
            let sounds = heard(tests::fine_playback(), repaints, None);
            let count = |sound| sounds.iter().filter(|&&it| it == sound).count();
            assert!((10..=98).contains(&count(Sound::Thrust)), "{sounds:?}");
            assert!(count(Sound::Shot) >= 3, "{sounds:?}");
        }
    }

    #[test]
    fn play_is_heard_and_jumps_are_not() {
        let sounds = heard(tests::playback(), 14, None);
        assert!(sounds.contains(&Sound::Thrust) && sounds.contains(&Sound::Shot));
        let skip = ViewerAction::On(Duration::from_millis(100));
        for action in [skip, ViewerAction::StepOn, ViewerAction::NextPilot] {
            assert_eq!(heard(tests::playback(), 14, Some(action)), [], "{action:?}");
        }
    }
}
