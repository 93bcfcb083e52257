//! What a server without typed results says in fixed words. No pilot can say these, since chat ends in `]`.

use xpilot_formats::map::Team;
use xpilot_pilot::{Contest, Player, Winner};

/// The originals before NG call a round a game.
pub(crate) fn winner(message: &str, players: &[Player]) -> Option<(Contest, Winner)> {
    let pilot = |nick: &str| {
        let player = players.iter().find(|it| it.nick == nick)?;
        Some(Winner::Pilot(player.id, player.nick.clone()))
    };
    let Some(headline) = message
        .strip_prefix(" < ")
        .and_then(|it| it.strip_suffix(" >"))
    else {
        let (nick, rest) = news(message)?.split_once(" finishes ")?;
        let place = rest
            .split_once("in position ")?
            .1
            .split([' ', '.'])
            .next()?;
        return Some((Contest::Race, pilot(nick).filter(|_| place == "1")?));
    };
    let side = headline.split_once(" has won the ").map(|(side, _)| side);
    let team = |side: &str| Team::new(side.strip_prefix("Team ")?.parse::<u8>().ok()?);
    let winner = match side {
        Some(side) => pilot(side).or(team(side).map(Winner::Team))?,
        None if headline.starts_with("The robots have won") => Winner::Robots,
        None if headline.starts_with("We have a draw") => Winner::Nobody,
        None => return None,
    };
    Some((Contest::Round, winner))
}

pub(crate) fn laps(message: &str) -> Option<u16> {
    let (_, laps) = news(message)?.rsplit_once(" starts lap 1 of ")?;
    laps.trim_end_matches('.').parse().ok()
}

fn news(message: &str) -> Option<&str> {
    (!message.ends_with(']')).then_some(message)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use xpilot_pilot::PilotId;

    use super::*;

    #[test]
    fn the_originals_winners_and_laps_are_read_but_not_from_chat() {
        let players = [Player::new(PilotId(3), "Bob", None, Arc::default())];
        let bob = || Winner::Pilot(PilotId(3), "Bob".into());
        let round = |winner| Some((Contest::Round, winner));
        for (text, expected) in [
            (" < Bob has won the game! >", round(bob())),
            (
                " < Team 4 has won the round by staying alive! >",
                round(Winner::Team(Team::new(4).unwrap())),
            ),
            (" < The robots have won the game! >", round(Winner::Robots)),
            (" < We have a draw! >", round(Winner::Nobody)),
            (
                "Bob finishes in position 1 scoring 14.00 points.",
                Some((Contest::Race, bob())),
            ),
            ("Bob finishes in position 12.", None),
            ("Bob finishes in position 1. [Bob]", None),
            (" < Bob has won the game! > [Bob]", None),
        ] {
            assert_eq!(winner(text, &players), expected, "{text}");
        }
        let texts = [
            "Bob starts lap 1 of 3",
            "Bob starts lap 1 of 12.",
            "Bob starts lap 1 of 3 [Bob]",
        ];
        assert_eq!(texts.map(laps), [Some(3), Some(12), None]);
    }
}
