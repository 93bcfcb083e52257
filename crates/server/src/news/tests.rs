use xpilot_formats::Source;
use xpilot_formats::map::{self, Team};
use xpilot_formats::options::Layers;
use xpilot_pilot::{Item, Message, Modifiers, PilotId};
use xpilot_sim::{
    Cause, Crash, Deadliest, Denial, Obstacle, Outcome, Reason, Victory, Weapon, WeaponKind,
};

use super::*;
use crate::roster::Roster;

const A: PilotId = PilotId(1);
const B: PilotId = PilotId(2);
const C: PilotId = PilotId(3);
const D: PilotId = PilotId(4);

fn team(number: u8) -> Team {
    Team::new(number).unwrap()
}

/// In a game of five rounds, where A and B of team 1 and C and D of team 2 have 1 to 4 points.
fn lines(event: &Event) -> Vec<(Audience, String)> {
    let text = "teamPlay: yes\nroundsToPlay: 5\nmapData: 1!x2";
    let loaded = map::load(&Source::new("test", text), &Layers::default());
    let mut roster = Roster::default();
    for (nick, side) in [("A", 1), ("B", 1), ("C", 2), ("D", 2)] {
        let id = roster.enrol_nick(nick);
        let player = roster.arrive(id).unwrap();
        (player.team, player.standing.score) = (Some(team(side)), id.0.into());
    }
    Reporter {
        roster: &roster,
        map: &loaded.map.unwrap(),
        rules: &loaded.rules,
    }
    .lines(event)
}

fn public(event: &Event) -> Vec<String> {
    let (audiences, texts): (Vec<_>, _) = lines(event).into_iter().unzip();
    assert!(
        audiences
            .iter()
            .all(|&audience| audience == Audience::Everyone)
    );
    texts
}

fn assert_news(event: &Event, text: &str) {
    assert_eq!(public(event), [text]);
    assert!(
        !Message {
            text: text.to_owned(),
            tick: 0
        }
        .is_talk()
    );
}

fn weapon(kind: WeaponKind, modifiers: &str) -> Weapon {
    Weapon {
        kind,
        modifiers: Modifiers::parse(modifiers),
    }
}

fn crash(obstacle: Obstacle, how: Crash, head_first: bool, pushers: &[PilotId]) -> Cause {
    Cause::Crash {
        obstacle,
        how,
        head_first,
        pushers: pushers.to_vec(),
    }
}

#[test]
fn deaths_have_the_forms_that_other_clients_match() {
    let (by, laser, shot) = (
        Some(B),
        weapon(WeaponKind::Laser, ""),
        weapon(WeaponKind::Shot, ""),
    );
    for (cause, text) in [
        (Cause::Shot { by }, "A was killed by a shot from B."),
        (
            Cause::Shot { by: Some(A) },
            "A was killed by a shot from A. How strange!",
        ),
        (Cause::RunOver { by: B }, "B ran over A."),
        (Cause::Ball { by }, "A was killed by a ball owned by B."),
        (
            Cause::Explosion { by },
            "A succumbed to an explosion from B.",
        ),
        (
            Cause::Weapon { weapon: laser, by },
            "A got roasted alive by B's laser.",
        ),
        (Cause::Collision { with: B }, "A and B crashed."),
        (Cause::SelfDestruct, "A has committed suicide."),
        (Cause::Ball { by: None }, "A was killed by a ball."),
        (
            Cause::Explosion { by: None },
            "A succumbed to an explosion.",
        ),
        (
            Cause::CannonFire {
                weapon: shot,
                team: None,
            },
            "A was hit by cannonfire.",
        ),
    ] {
        assert_news(&Event::Killed { victim: A, cause }, text);
    }
    assert_eq!(
        lines(&Event::Killed {
            victim: B,
            cause: Cause::Collision { with: A }
        }),
        []
    );
}

#[test]
fn crashes_have_the_forms_that_other_clients_match() {
    use {Crash::*, Obstacle::*};
    for (cause, text) in [
        (
            crash(Wall, Smashed, false, &[]),
            "A smashed against a wall.",
        ),
        (
            crash(Wall, Smacked, true, &[B]),
            "A smacked head first against a wall with help from B.",
        ),
        (
            crash(Wall, Embedded, false, &[B, C]),
            "A crashed against a wall with help from B and C.",
        ),
        (
            crash(Wall, Trashed, false, &[B, C, D]),
            "A was trashed against a wall with help from B, C and D.",
        ),
        (
            crash(Cannon, Smashed, true, &[]),
            "A smashed head first against a cannon.",
        ),
        (
            crash(Target, Trashed, false, &[]),
            "A smashed against a target.",
        ),
        (
            crash(Treasure, Embedded, false, &[]),
            "A smashed against a treasure.",
        ),
    ] {
        assert_news(&Event::Killed { victim: A, cause }, text);
    }
}

#[test]
fn balls_have_the_forms_that_other_clients_match() {
    assert_eq!(
        public(&Event::BallReplaced {
            pilot: A,
            team: team(1)
        }),
        [" < A (team 1) has replaced the treasure >"]
    );
    assert_eq!(
        public(&Event::BallCashed {
            pilot: A,
            team: team(1),
            loser: team(2),
            ticks_loose: 21
        }),
        [
            " < A's (1) team has destroyed team 2 treasure >",
            " < The ball was loose for 21 frames (1.50 s) >"
        ]
    );
}

#[test]
fn the_end_of_a_round_has_the_forms_that_other_clients_match() {
    for (pilots, text) in [
        (vec![], "There is no Deadly Player."),
        (
            vec![A],
            "A is the Deadliest Player with a kill ratio of 3/1.",
        ),
        (
            vec![A, B],
            "A and B are the Deadly Players with a kill ratio of 3/1.",
        ),
        (
            vec![A; 900],
            "A, A, A, A, A, A and 894 others are the Deadly Players with a kill ratio of 3/1.",
        ),
    ] {
        let deadliest = (!pilots.is_empty()).then_some(Deadliest {
            pilots,
            kills: 3,
            deaths: 1,
        });
        let outcome = Outcome::Team(team(1), Victory::StayedAlive);
        assert_eq!(
            public(&Event::RoundEnded {
                outcome,
                deadliest,
                played: 2
            }),
            [
                " < Team 1 has won the round by staying alive >",
                text,
                " < Round 2 of 5 is over >"
            ]
        );
    }
}

#[test]
fn the_end_of_a_game_names_the_best_and_the_worst() {
    assert_eq!(
        public(&Event::GameOver { time_up: true }),
        [
            " < Game over: the time is up >",
            "Best team: team 2 (7.00). Worst team: team 1 (3.00).",
            "Best human: D (4.00). Worst human: A (1.00)."
        ]
    );
}

#[test]
fn other_deaths_name_the_weapon() {
    use WeaponKind::*;
    let killed = |kind, modifiers, by| Cause::Weapon {
        weapon: weapon(kind, modifiers),
        by,
    };
    for (cause, text) in [
        (
            killed(Torpedo, "FN X2 B1", Some(B)),
            "A was killed by a modified mini full nuclear torpedo from B.",
        ),
        (
            killed(HeatSeeker, "I", None),
            "A was killed by an imploding heatseeker.",
        ),
        (
            killed(Fragment, "C", Some(A)),
            "A was killed by cluster debris from A. How strange!",
        ),
        (
            Cause::CannonFire {
                weapon: weapon(Laser, ""),
                team: None,
            },
            "A was burnt by a cannon's laser.",
        ),
        (Cause::Asteroid, "A was crushed by an asteroid."),
        (Cause::TeamBeaten, "A went down with the team."),
    ] {
        assert_news(&Event::Killed { victim: A, cause }, text);
    }
}

#[test]
fn hits_and_races_are_news() {
    let (pilot, by) = (A, Some(B));
    let tripped = |laid_by, controlled_by| Event::MineTripped {
        pilot,
        weapon: weapon(WeaponKind::Mine, ""),
        laid_by,
        controlled_by,
    };
    let robbed = |by, item, amount| Event::Robbed {
        victim: A,
        by,
        item,
        amount,
    };
    for (event, text) in [
        (
            Event::NukeLaunched {
                pilot,
                weapon: weapon(WeaponKind::Bomb, "N"),
            },
            "A has launched a nuclear bomb!",
        ),
        (
            Event::Absorbed {
                pilot,
                weapon: weapon(WeaponKind::SmartMissile, ""),
                by,
            },
            "A survived a smart missile from B.",
        ),
        (tripped(by, by), "A set off a mine laid by B."),
        (
            tripped(by, Some(C)),
            "A set off a mine laid by B and reprogrammed by C.",
        ),
        (
            Event::Stunned { pilot, by },
            "A was stunned by a laser from B.",
        ),
        (robbed(by, Item::Missile, 3), "B stole 3 missiles from A."),
        (robbed(None, Item::Ecm, 1), "A cannon stole an ECM from A."),
        (
            Event::TargetDestroyed { index: 0, by: C },
            "C destroyed a target of team 1.",
        ),
        (Event::RaceStarted(A), "A starts lap 1 of 3."),
        (
            Event::LapCompleted {
                pilot,
                lap: 2,
                ticks: 150,
                best: 140,
            },
            "A completed lap 2 in 10.71 s (best 10.00 s).",
        ),
        (
            Event::Finished {
                pilot,
                position: 1,
                ticks: 420,
                points: 14.0,
            },
            "A finished in position 1 after 30.00 s, for 14 points.",
        ),
        (
            Event::FastestLap {
                pilots: vec![A, B],
                ticks: 7,
            },
            "A and B flew the fastest lap, in 0.50 s.",
        ),
    ] {
        assert_news(&event, text);
    }
}

#[test]
fn only_the_pilot_hears_why_a_key_did_nothing() {
    let denial = Denial::TooFew {
        item: Item::Mine,
        needed: 4,
    };
    assert_eq!(
        lines(&Event::Denied { pilot: B, denial }),
        [(Audience::Pilot(B), "A nuke takes 4 mines.".to_owned())]
    );
}

#[test]
fn awards_have_their_labels() {
    for (reason, text) in [
        (Reason::Crash(Obstacle::Cannon), "[Cannon]"),
        (Reason::CannonFire, "Cannon"),
        (Reason::Asteroid, "[Asteroid]"),
        (Reason::Treasure, "Treasure: "),
        (Reason::Deadliest, "[Deadliest]"),
        (Reason::Deadly, "[Deadly]"),
        (Reason::Winner, "[Winner]"),
        (Reason::Position(2), "[Position 2]"),
        (Reason::FastestLap { shared: true }, "[Joint fastest lap]"),
    ] {
        assert_eq!(label(reason, &Roster::default()), text);
    }
}

#[test]
fn the_games_of_ng_have_their_news() {
    let (pilot, from, ticks) = (A, Some(C), 280);
    assert_eq!(
        public(&Event::Tagged { pilot, from }),
        [" < A is 'it' now. >"]
    );
    assert_news(
        &Event::Survived { pilot, ticks },
        "A lasted 20.00 s with no shield.",
    );
    assert_news(
        &Event::Eliminated(B),
        "B was last in the lap, and is out of the race.",
    );
    let denial = Denial::NoFreeBase;
    let excuse = "You can play on when your team has a free base.".to_owned();
    assert_eq!(
        lines(&Event::Denied { pilot, denial }),
        [(Audience::Pilot(A), excuse)]
    );
}
