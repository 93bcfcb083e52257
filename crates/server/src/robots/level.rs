//! The skill of robots that adjust to the people in the game.

use xpilot_formats::options::Rules;

/// In half skills. The best is the highest at which a robot sometimes fails to notice a shot.
const GENTLEST: u8 = 2;
const FIRST: u8 = 4;
const BEST: u8 = 16;

/// A loss takes off twice what a win adds, so it settles where people win two fights in three.
#[derive(Clone, Copy, Debug)]
pub(super) struct Level(u8);

/// How something has gone for the people.
#[derive(Clone, Copy, Debug)]
pub(super) enum Bout {
    FightWon,
    /// Races are few, so one counts for more than a fight.
    RaceWon,
    Lost,
}

impl Default for Level {
    fn default() -> Self {
        Self(FIRST)
    }
}

impl Level {
    /// A skill that the rules give stays fixed.
    pub(super) fn skill(self, rules: &Rules) -> u8 {
        match rules.robot_skill {
            0 => self.0 / 2,
            fixed => fixed as u8,
        }
    }

    pub(super) fn after(self, bout: Bout) -> Self {
        let halves = match bout {
            Bout::FightWon => self.0 + 1,
            Bout::RaceWon => self.0 + 2,
            Bout::Lost => self.0 - 2,
        };
        Self(halves.clamp(GENTLEST, BEST))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_skill_follows_the_results_within_its_bounds_unless_it_is_fixed() {
        use Bout::{FightWon, Lost, RaceWon};
        let mut rules = Rules::default();
        for (bouts, skill) in [
            (&[][..], 2),
            (&[Lost; 9], 1),
            (&[Lost, Lost, FightWon, FightWon], 2),
            (&[FightWon, FightWon, Lost], 2),
            (&[RaceWon], 3),
            (&[FightWon; 30], 8),
        ] {
            let level = bouts.iter().copied().fold(Level::default(), Level::after);
            rules.robot_skill = 0;
            assert_eq!(level.skill(&rules), skill, "{bouts:?}");
            rules.robot_skill = 4;
            assert_eq!(level.skill(&rules), 4);
        }
    }
}
