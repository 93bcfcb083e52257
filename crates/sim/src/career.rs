//! What a pilot who leaves can come back with.

use xpilot_pilot::PilotId;

use crate::World;
use crate::pilot::{Bench, Seat};

/// [`World::career`] gives it, and an [`Entrant`](crate::Entrant) brings it back. The score holds
/// until a new game starts, and the rest until a new round does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Career {
    /// The world's tick when the pilot left.
    pub tick: u32,
    pub score: f32,
    pub lives: i16,
    /// In this round.
    pub deaths: u16,
    /// Whether the pilot must wait for the next round.
    pub is_out: bool,
}

impl World {
    /// What the pilot would take along by leaving now. Once a round with limited lives is under
    /// way, a ship that is left in flight counts as lost, so that leaving is no escape from a death.
    pub fn career(&self, pilot: PilotId) -> Option<Career> {
        let pilot = self.pilots.by_id(pilot).filter(|it| !it.is_tank())?;
        let is_under_way = self.is_under_way(|_| true);
        let loses_ship = is_under_way && pilot.is_flying();
        Some(Career {
            tick: self.tick,
            score: pilot.score,
            lives: pilot.lives - i16::from(loses_ship && pilot.lives > 0),
            deaths: pilot.round_deaths.saturating_add(loses_ship.into()),
            is_out: pilot.bench.is_some()
                || (is_under_way && pilot.is_paused())
                || (loses_ship && pilot.lives == 0),
        })
    }

    /// Takes the place of [`admit`](Self::admit) for a pilot who comes back.
    pub(crate) fn readmit(&mut self, seat: Seat, career: Career) {
        if career.tick >= self.game_began {
            self.pilots[seat].score = career.score;
            // A shared score has left the team with its pilot.
            if self.arena.rules.team_share_score {
                self.add_to_team(self.pilots[seat].team, career.score);
            }
        }
        if career.tick < self.round_began || self.is_game_over() {
            return self.admit(seat);
        }
        let pilot = &mut self.pilots[seat];
        (pilot.lives, pilot.round_deaths) = (career.lives, career.deaths);
        if career.is_out {
            self.bench(seat, Bench::Waiting);
        }
    }
}
