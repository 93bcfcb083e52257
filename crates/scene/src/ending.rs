//! Whether the game is over, and who has won it. A frame only says that its own pilot is out of play.

use xpilot_formats::map::{Mode, Team};
use xpilot_pilot::{Player, Status, Winner};

use crate::Situation;

impl Situation<'_> {
    /// Whether the whole game has ended, rather than the pilot's part in a round.
    pub fn is_game_over(&self) -> bool {
        let (hud, statuses) = (&self.view.hud, self.players.iter());
        let statuses = statuses.map(|player| player.standing.status);
        let is_out = |status| matches!(status, Status::Dead | Status::Waiting | Status::Paused);
        let all_are_out =
            statuses.clone().all(is_out) && statuses.into_iter().any(|it| it == Status::Dead);
        // The score list lags by up to a second, and an original server does not change it at all.
        let announced = || {
            let news = self.messages.iter().rev().map(|it| it.text.as_str());
            let mut news = news.filter(|text| !text.ends_with(']'));
            news.find_map(|text| match text.trim_start_matches([' ', '<']) {
                text if text.starts_with("Game over") => Some(true),
                text => text.contains(" reset by ").then_some(false),
            })
        };
        (hud.game_over || hud.paused || self.watching.is_some())
            && self.view.ships.is_empty()
            && (all_are_out || announced() == Some(true))
    }

    /// By the scores in the list, for a game whose server has named no winner.
    pub(crate) fn top_scorer(&self, mode: Mode) -> Winner {
        let pilots = self.players.iter();
        let pilots = pilots.filter(|player| player.standing.status != Status::Tank);
        let pilot = |it: &Player| (Winner::Pilot(it.id, it.nick.clone()), it.standing.score);
        let team = |team| {
            let members = pilots.clone().filter(|player| player.team == Some(team));
            let sum = members.map(|it| it.standing.score).reduce(|a, b| a + b)?;
            // Servers before XPilot 4.5 keep no score for a team.
            let kept = self.team_scores.iter().find(|it| it.0 == team);
            Some((Winner::Team(team), kept.map_or(sum, |it| it.1)))
        };
        let mut sides: Vec<_> = match mode {
            Mode::Teams => Team::all().filter_map(team).collect(),
            Mode::FreeForAll | Mode::Race => pilots.clone().map(pilot).collect(),
        };
        let best = sides.iter().map(|it| it.1).fold(f32::MIN, f32::max);
        sides.retain(|it| it.1 == best);
        match &sides[..] {
            [(winner, _)] => winner.clone(),
            _ => Winner::Nobody,
        }
    }
}
