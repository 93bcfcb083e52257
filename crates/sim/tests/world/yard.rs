//! A map on which pilots can be killed to order, for the tests of rules and scores.

use xpilot_formats::map::Team;
use xpilot_pilot::{Key, PilotId, Standing, Status};
use xpilot_sim::{Command, Entrant, Event, Outcome, Reason};

use crate::game::*;

pub(crate) const D: PilotId = PilotId(4);
pub(crate) const ONE_LIFE: &str = "limitedLives=yes worldLives=0";
pub(crate) const TWO_LIVES: &str = "limitedLives=yes worldLives=1";

/// A pit along the bottom keeps the debris from the ships above.
pub(crate) fn bare_yard() -> Plan {
    (0..60).fold(space(60, 40).floor(), |plan, x| plan.put('x', x, 6))
}

pub(crate) fn yard(options: &str) -> Plan {
    let plan = bare_yard().with(options);
    (1..=4).fold(plan, |plan, n| plan.put('_', 10 * n, 35))
}

/// Team 2 has the lower bases, and team 1 the upper.
pub(crate) fn team_yard(options: &str) -> Plan {
    let plan = bare_yard().with("teamPlay=yes").with(options);
    [20, 23]
        .into_iter()
        .fold(plan, |plan, x| plan.put('2', x, 10).put('1', x, 18))
}

pub(crate) fn team(number: u8) -> Team {
    Team::new(number).expect("a digit")
}

/// The rating of a win, written out once more.
pub(crate) fn rate(winner: f32, loser: f32) -> f32 {
    let q = 10240.0 / ((loser - winner).abs() + 1024.0);
    if loser > winner { 20.0 - q } else { q }
}

impl Plan {
    /// One tick into a game of these humans.
    pub(crate) fn seat(&self, pilots: &[PilotId]) -> Game {
        let mut game = self.start();
        for &pilot in pilots {
            game.join(pilot);
        }
        game.run(1);
        game
    }

    pub(crate) fn seat_teams(&self, ones: &[PilotId], twos: &[PilotId]) -> Game {
        let mut game = self.start();
        for (number, pilots) in [(1, ones), (2, twos)] {
            for &pilot in pilots {
                game.join_team(pilot, number);
            }
        }
        game.run(1);
        game
    }
}

impl Game {
    pub(crate) fn join_robot(&mut self, pilot: PilotId, team: Option<Team>) -> &mut Self {
        self.send(Command::Join(
            pilot,
            Entrant::robot(Default::default(), team),
        ))
    }

    pub(crate) fn leave(&mut self, pilot: PilotId) -> &mut Self {
        self.send(Command::Leave(pilot))
    }

    /// Puts a ship out of everything's way.
    pub(crate) fn park(&mut self, pilot: PilotId) -> &mut Self {
        self.place(pilot, at(1500.0 + 100.0 * f32::from(pilot.0), 1000.0))
    }

    /// It crashes in the next tick.
    pub(crate) fn doom(&mut self, pilot: PilotId) -> &mut Self {
        self.place(
            pilot,
            at(1000.0 + 200.0 * f32::from(pilot.0), 50.0).moving(0.0, -30.0),
        )
    }

    /// Runs up to the kill by `key`. The killer then leaves the pit, if it still flies.
    pub(crate) fn slay_with(&mut self, killer: PilotId, victim: PilotId, key: Key) -> &mut Self {
        self.place(killer, at(100.0, 120.0))
            .place(victim, at(200.0, 120.0))
            .tap(killer, key)
            .run_until(|game| !game.is_flying(victim));
        if self.is_flying(killer) {
            self.park(killer);
        }
        self
    }

    pub(crate) fn slay(&mut self, killer: PilotId, victim: PilotId) -> &mut Self {
        self.slay_with(killer, victim, Key::FireShot)
    }

    pub(crate) fn listing(&self, pilot: PilotId) -> Standing {
        self.world.standing(pilot).expect("a pilot")
    }

    pub(crate) fn status(&self, pilot: PilotId) -> Status {
        self.listing(pilot).status
    }

    pub(crate) fn has_told(&self, event: Event) -> bool {
        self.events.contains(&event)
    }

    /// Of all rounds so far.
    pub(crate) fn outcomes(&self) -> Vec<Outcome> {
        let outcome = |event: &Event| match event {
            Event::RoundEnded { outcome, .. } => Some(*outcome),
            _ => None,
        };
        self.events.iter().filter_map(outcome).collect()
    }

    /// All that a pilot has won for one reason.
    pub(crate) fn won(&self, who: PilotId, why: Reason) -> f32 {
        let points = |event: &Event| match *event {
            Event::Scored {
                pilot,
                points,
                reason,
                ..
            } if (pilot, reason) == (who, why) => points,
            _ => 0.0,
        };
        self.events.iter().map(points).sum()
    }

    /// Who was the deadliest in the last round to end, with how many kills.
    pub(crate) fn deadliest(&self) -> Option<(Vec<PilotId>, u16)> {
        self.events.iter().rev().find_map(|event| match event {
            Event::RoundEnded { deadliest, .. } => {
                Some(deadliest.clone().map(|best| (best.pilots, best.kills)))
            }
            _ => None,
        })?
    }

    pub(crate) fn locked_by(&self, pilot: PilotId) -> Option<PilotId> {
        self.view(pilot).hud.lock.map(|lock| lock.pilot)
    }
}
