//! What the viewer's keys and buttons do. It has no clock and no window.

use std::time::Duration;

use xpilot_pilot::{PilotId, Player, Status};
use xpilot_replay::Replay;

const SPEEDS: [f32; 9] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0];
const USUAL_SPEED: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ViewerAction {
    TogglePause,
    Faster,
    Slower,
    Back(Duration),
    On(Duration),
    GoTo(Duration),
    StepBack,
    StepOn,
    NextPilot,
    PreviousPilot,
}

pub(super) struct Playhead<'a> {
    pub(super) playback: &'a mut Replay,
    /// Where the playback is to be.
    pub(super) clock: Duration,
    /// The playback has yet to get there, and the clock waits for it.
    pub(super) is_seeking: bool,
    /// How often the clock has been set.
    pub(super) jumps: u32,
    is_paused: bool,
    speed: usize,
    /// A nick lasts through changes of map, as an id does not.
    chosen: Option<(PilotId, String)>,
}

impl<'a> Playhead<'a> {
    pub(super) fn new(playback: &'a mut Replay) -> Self {
        Self {
            clock: playback.time(),
            playback,
            is_seeking: false,
            jumps: 0,
            is_paused: false,
            speed: USUAL_SPEED,
            chosen: None,
        }
    }

    pub(super) fn duration(&self) -> Duration {
        self.playback.recording().duration()
    }

    pub(super) fn speed(&self) -> f32 {
        SPEEDS[self.speed]
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.clock >= self.duration()
    }

    pub(super) fn is_playing(&self) -> bool {
        !self.is_paused && !self.is_at_end()
    }

    pub(super) fn apply(&mut self, action: ViewerAction) {
        let (now, period, clock) = (self.playback.time(), self.playback.period(), self.clock);
        match action {
            ViewerAction::TogglePause if self.is_at_end() => {
                (self.clock, self.is_paused) = (Duration::ZERO, false)
            }
            ViewerAction::TogglePause => self.is_paused ^= true,
            ViewerAction::Faster => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            ViewerAction::Slower => self.speed = self.speed.saturating_sub(1),
            ViewerAction::Back(time) => self.clock = self.clock.saturating_sub(time),
            ViewerAction::On(time) => self.clock += time,
            ViewerAction::GoTo(time) => self.clock = time,
            ViewerAction::StepBack => {
                let within_the_last = now.saturating_sub(period + Duration::from_micros(1));
                (self.clock, self.is_paused) = (within_the_last, true)
            }
            ViewerAction::StepOn => {
                (self.clock, self.is_paused) = (now + Duration::from_micros(1), true)
            }
            ViewerAction::NextPilot => self.choose(1),
            ViewerAction::PreviousPilot => self.choose(-1),
        }
        self.clock = self.clock.min(self.duration());
        self.jumps = self.jumps.wrapping_add((self.clock != clock).into());
    }

    /// Lets `elapsed` pass, and follows the clock for as long as `has_time` allows.
    pub(super) fn run(&mut self, elapsed: Duration, mut has_time: impl FnMut() -> bool) {
        if self.is_playing() && !self.is_seeking {
            self.clock += elapsed.mul_f32(self.speed());
        }
        self.is_seeking = true;
        while self.is_seeking && has_time() {
            self.is_seeking = !self.playback.approach(self.clock);
        }
        self.clock = self.clock.min(self.duration());
    }

    /// By what share of a step to carry the picture on. One that stands still is exact.
    pub(super) fn progress(&self) -> f32 {
        if !self.is_playing() || self.is_seeking {
            return 0.0;
        }
        let left = self.playback.time().saturating_sub(self.clock);
        (1.0 - left.div_duration_f32(self.playback.period())).max(0.0)
    }

    /// The chosen pilot while it is in the game, or else the first person, or else anyone.
    pub(super) fn eyes<'p>(&self, players: &'p [Player]) -> Option<&'p Player> {
        let rank = |player: &&Player| {
            let chosen = self
                .chosen
                .as_ref()
                .filter(|(_, nick)| *nick == player.nick);
            match (chosen, player.standing.status) {
                (Some(&(id, _)), _) => u8::from(id != player.id),
                (_, Status::Robot | Status::Tank) => 3,
                _ => 2,
            }
        };
        players.iter().min_by_key(rank)
    }

    fn choose(&mut self, step: isize) {
        let mut pilots = self.playback.witnesses();
        pilots.retain(|player| player.standing.status != Status::Tank);
        let eyes = self.eyes(&pilots).map(|player| player.id);
        if let Some(at) = pilots.iter().position(|player| Some(player.id) == eyes) {
            let next = &pilots[(at as isize + step).rem_euclid(pilots.len() as isize) as usize];
            self.chosen = Some((next.id, next.nick.clone()));
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use xpilot_replay::Recording;

    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    pub(in crate::viewer) fn playback() -> Replay {
        let file = include_bytes!("../../../replay/fixtures/rules-1.xpr");
        Replay::new(Recording::new(file.to_vec()).unwrap()).unwrap()
    }

    /// It begins with 400 steps each at 14 ticks of four steps, and 12.5 ticks of one and of four.
    pub(in crate::viewer) fn fine_playback() -> Replay {
        let file = include_bytes!("../../../replay/fixtures/rules-2.xpr");
        Replay::new(Recording::new(file.to_vec()).unwrap()).unwrap()
    }

    fn step_after(playhead: &mut Playhead, actions: &[ViewerAction], elapsed: Duration) -> u64 {
        actions.iter().for_each(|&action| playhead.apply(action));
        playhead.run(elapsed, || true);
        let Replay::Game(playback) = &playhead.playback else {
            panic!("the fixture is a whole game");
        };
        playback.world().steps()
    }

    #[test]
    fn it_plays_pauses_seeks_and_changes_speed() {
        let mut playback = playback();
        let playhead = &mut Playhead::new(&mut playback);
        for (actions, tick) in [
            (&[][..], 14),
            (&[ViewerAction::Faster], 42),
            (&[ViewerAction::TogglePause], 42),
            (&[ViewerAction::On(10 * SECOND)], 182),
            (&[ViewerAction::Back(SECOND)], 168),
            (&[ViewerAction::StepBack], 167),
            (&[ViewerAction::StepOn], 168),
            (&[ViewerAction::GoTo(Duration::MAX)], 400),
            (
                &[
                    ViewerAction::Slower,
                    ViewerAction::Slower,
                    ViewerAction::TogglePause,
                ],
                7,
            ),
        ] {
            assert_eq!(step_after(playhead, actions, SECOND), tick, "{actions:?}");
        }
    }

    #[test]
    fn it_keeps_time_and_goes_by_single_steps_through_changes_of_pace() {
        use ViewerAction::*;
        let mut playback = fine_playback();
        let playhead = &mut Playhead::new(&mut playback);
        for (actions, step) in [
            (&[][..], 56),
            (&[Faster], 168),
            (&[StepBack], 167),
            (&[StepOn], 168),
            (&[GoTo(Duration::from_millis(7140))], 400),
            (&[StepOn], 1),
            (&[StepBack], 400),
            (&[StepBack], 399),
            (&[GoTo(Duration::from_millis(9140))], 25),
            (&[TogglePause], 50),
            (&[On(28 * SECOND)], 100),
            (&[Slower], 150),
        ] {
            assert_eq!(step_after(playhead, actions, SECOND), step, "{actions:?}");
        }
    }

    #[test]
    fn the_clock_waits_for_a_long_seek() {
        let mut playback = playback();
        let mut playhead = Playhead::new(&mut playback);
        playhead.apply(ViewerAction::GoTo(20 * SECOND));
        let mut turns = 0..5;
        playhead.run(Duration::ZERO, || turns.next().is_some());
        assert!(playhead.is_seeking && playhead.playback.time() < SECOND);
        assert_eq!(step_after(&mut playhead, &[], SECOND), 280);
    }

    #[test]
    fn the_chosen_pilot_is_followed_to_the_next_map() {
        let mut playback = playback();
        let playhead = &mut Playhead::new(&mut playback);
        let mut nick_after = |actions: &[ViewerAction]| {
            step_after(playhead, actions, SECOND);
            playhead
                .eyes(&playhead.playback.witnesses())
                .unwrap()
                .nick
                .clone()
        };
        assert_eq!(nick_after(&[]), "Øy 1");
        assert_eq!(nick_after(&[ViewerAction::PreviousPilot]), "Øy 5");
        assert_eq!(
            nick_after(&[ViewerAction::NextPilot, ViewerAction::NextPilot]),
            "Øy 2"
        );
        assert_eq!(nick_after(&[ViewerAction::GoTo(50 * SECOND)]), "Øy 2");
    }
}
