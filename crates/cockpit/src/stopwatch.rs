//! Following the pilot's laps.
//!
//! A lap's time is the one in the server's news. Frames can be lost, and the last lap of a race may
//! end in the same step as the race, so frames give only the way that the lap was flown.

use xpilot_client::Game;
use xpilot_records::{Ghost, Lap, Pose};

/// How far a trail's length may be from its lap's time, in seconds.
const TOLERANCE: f32 = 1.0;
/// At one for each tick, that is over half an hour.
const MOST_POSES: usize = 30_000;

/// Poses, each with its ticks since the start of the lap.
#[derive(Default)]
struct Trail {
    poses: Vec<(f32, Pose)>,
    /// As at the server, the clock stands while the ship is away.
    ticks: f32,
}

#[derive(Default)]
pub(crate) struct Stopwatch {
    current: Option<Trail>,
    /// The news of a lap may come before or after the frame that ends it.
    previous: Option<Trail>,
}

impl Stopwatch {
    /// Of the lap that is being flown, at the latest frame.
    pub(crate) fn ticks(&self) -> Option<f32> {
        self.current.as_ref().map(|it| it.ticks)
    }

    /// `last` is the game that came before, on the same map. Gives a lap that has just been flown.
    pub(crate) fn follow(&mut self, last: &Game, game: &Game) -> Option<Lap> {
        self.trace(last, game);
        let nick = &game.player(game.me)?.nick;
        let news = game.new_messages(&mut last.message_count.clone());
        let seconds = news.iter().find_map(|it| lap_time(&it.text, nick))?;
        let ticks = (seconds * game.tick_rate).round();
        let fits = |it: &&Trail| (it.ticks - ticks).abs() < TOLERANCE * game.tick_rate;
        let trail = self.current.iter().chain(&self.previous).find(fits);
        let ghost = trail.and_then(|it| Ghost::new(&it.poses, ticks, game.map.extent()));
        Some(Lap { seconds, ghost })
    }

    fn trace(&mut self, last: &Game, game: &Game) {
        let (view, hud) = (&game.view, &game.view.hud);
        let steps = view.steps().saturating_sub(last.view.steps());
        if let Some(trail) = self.current.as_mut().filter(|_| hud.flying) {
            trail.ticks += steps as f32 * view.step.pace().share();
        }
        let lap = |game: &Game| game.player(game.me).map_or(0, |it| it.standing.lap);
        let is_ended = hud.game_over || hud.paused || lap(game) < lap(last);
        let is_begun = last.view.hud.next_checkpoint == 0 && hud.next_checkpoint == 1;
        if (is_ended || is_begun) && self.current.is_some() {
            self.previous = self.current.take();
        }
        if is_begun && hud.flying && !is_ended {
            self.current = Some(Trail::default());
        }
        if let Some(Trail { poses, ticks }) = &mut self.current
            && poses.len() < MOST_POSES
            && poses.last().is_none_or(|it| *ticks >= it.0 + 1.0)
        {
            let (position, heading) = (view.centre, hud.heading.steps().into());
            poses.push((*ticks, Pose { position, heading }));
        }
    }
}

/// From `Ace completed lap 2 in 10.71 s (best 10.00 s).` No pilot can say that, since chat ends in `]`.
fn lap_time(news: &str, nick: &str) -> Option<f32> {
    let rest = news.strip_suffix(" s).")?.strip_prefix(nick)?;
    let (_, rest) = rest.strip_prefix(" completed lap ")?.split_once(" in ")?;
    let seconds = rest.split_once(" s ")?.0.parse().ok();
    seconds.filter(|it: &f32| it.is_finite() && *it > 0.0)
}

#[cfg(test)]
mod tests {
    use super::lap_time;

    #[test]
    fn only_the_server_s_news_of_one_s_own_lap_has_a_time() {
        let news = "Ace completed lap 2 in 10.71 s (best 10.00 s).";
        assert_eq!(lap_time(news, "Ace"), Some(10.71));
        assert_eq!(lap_time(news, "A"), None);
        assert_eq!(lap_time(&format!("{news} [Joker]"), "Ace"), None);
        assert_eq!(lap_time(&news.replace("10.71", "NaN"), "Ace"), None);
    }
}
