//! Whether the game is over, and who has won it. A frame only says that its own pilot is out of play.

use xpilot_formats::map::{Mode, Team};
use xpilot_pilot::{Player, Status};

use crate::Situation;

/// How the game has ended for the pilot.
pub(crate) struct TopScore {
    pub(crate) has_won: bool,
    pub(crate) words: String,
}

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
        (hud.game_over || hud.paused)
            && self.view.ships.is_empty()
            && (all_are_out || announced() == Some(true))
    }

    /// By the scores in the list.
    pub(crate) fn top_score(&self, mode: Mode) -> TopScore {
        let pilots = self.players.iter();
        let pilots = pilots.filter(|player| player.standing.status != Status::Tank);
        if mode != Mode::Teams {
            let side = |it: &Player| (it.nick.clone(), it.standing.score, it.id == self.me);
            return TopScore::among(pilots.map(side).collect(), "You have the top score");
        }
        let side = |team| {
            let members = pilots.clone().filter(|player| player.team == Some(team));
            let sum = members.map(|it| it.standing.score).reduce(|a, b| a + b)?;
            // Servers before XPilot 4.5 keep no score for a team.
            let kept = self.team_scores.iter().find(|it| it.0 == team);
            let score = kept.map_or(sum, |it| it.1);
            Some((format!("Team {team}"), score, self.is_my_team(Some(team))))
        };
        let teams = Team::all().filter_map(side).collect();
        TopScore::among(teams, "Your team has the top score")
    }
}

impl TopScore {
    /// Each side has a name and a score, and may be the pilot's own.
    fn among(mut sides: Vec<(String, f32, bool)>, victory: &str) -> Self {
        let best = sides.iter().map(|it| it.1).fold(f32::MIN, f32::max);
        sides.retain(|it| it.1 == best);
        let words = match &sides[..] {
            [(_, _, true)] => victory.to_owned(),
            [(name, ..)] => format!("{name} has the top score"),
            _ if sides.iter().any(|it| it.2) => "You share the top score".to_owned(),
            _ => "Others share the top score".to_owned(),
        };
        let has_won = matches!(sides[..], [(_, _, true)]);
        Self { has_won, words }
    }
}
